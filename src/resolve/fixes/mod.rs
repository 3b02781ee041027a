//! Fixes that an engineer would sign: moves, offsets, resizes and bends, ranked together.
//!
//! `precedence` says who gives way, and a `Crew` is what moves as one. `search` proposes from outlines alone.
//! `conduct` and `audit` then confirm each proposal with the real narrow phase, and `effect` counts what it does.

mod audit;
mod brief;
mod conduct;
mod crew;
mod effect;
mod hole;
mod precedence;
mod ranking;
mod search;
#[cfg(test)]
mod tests;

pub(super) use audit::Audit;
pub use brief::{Brief, Means};
pub(super) use conduct::breaches;
pub use effect::Fix;
#[cfg(test)]
pub use effect::FixKind;
pub(super) use precedence::{area, is_fixed, outranks, yielder_first};
pub use ranking::{Ranking, rank};
