//! Fixes that an engineer would sign: moves, reroutes, resizes and bends, ranked together.
//!
//! `precedence` says who gives way. `search` has the router propose from outlines alone. `conduct` and the `validator` then
//! confirm each proposal with the real narrow phase, and `effect` counts what it does.

mod brief;
mod crowding;
mod effect;
mod flexible;
mod hole;
mod levels;
mod ranking;
mod reasons;
mod search;
mod terminals;
mod validator;

#[cfg(test)]
mod tests;

pub use brief::{Brief, DEFAULT_REACH, Gap, Purpose};
pub use effect::Fix;
#[cfg(test)]
pub use effect::FixKind;
pub(super) use hole::Hole;
pub use ranking::{Ranking, rank};
pub(super) use reasons::reasons;
pub(super) use validator::Validator;
