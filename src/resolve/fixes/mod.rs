//! Fixes that an engineer would sign: moves, reroutes, resizes and bends, ranked together.
//!
//! `precedence` says who gives way. `search` has the router propose from outlines alone. `constraints` and the `validator` then
//! confirm each proposal with the real narrow phase, and `effect` counts what it does.

mod crowding;
mod effect;
mod fix_request;
mod flexible;
mod hole;
mod levels;
mod ranking;
mod reasons;
mod search;
mod terminals;
mod through_wall;
mod unseen;
mod validator;

#[cfg(test)]
mod tests;

pub use effect::{Fix, FixKind};
pub use fix_request::{DEFAULT_REACH, FixRequest, Gap, Purpose};
pub(super) use hole::Hole;
pub use ranking::{Ranking, rank};
pub(super) use reasons::reasons;
pub(super) use validator::Validator;
