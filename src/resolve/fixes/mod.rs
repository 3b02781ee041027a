//! Fixes that an engineer would sign: moves, offsets, resizes and bends, ranked together.
//!
//! `precedence` says who gives way, and a `Crew` is what moves as one. `search` proposes from outlines alone.
//! `conduct` and `audit` then confirm each proposal with the real narrow phase, and `effect` counts what it does.
//! `suggest` searches a lattice of plain moves, for what is in no run.

mod audit;
mod brief;
mod crew;
mod effect;
mod hole;
mod ranking;
mod search;
pub mod suggest;
#[cfg(test)]
mod tests;

pub(super) use audit::Audit;
pub use brief::{Brief, Means};
pub use effect::Fix;
#[cfg(test)]
pub use effect::FixKind;
pub use ranking::{Ranking, rank};
