//! What is checked against what, and the limits that natures, openings and fixes keep to.

pub(super) mod aside;
pub mod checker;
pub(super) mod fix_limits;
pub mod headroom;
pub(super) mod nature;
pub mod pattern;
pub mod room_to_build;
pub(super) mod set;
pub(super) mod settings;
mod shortfalls;
mod upright;

pub use set::{Field, NamedSets, Set};
pub use settings::{Ignore, IgnoreRules, Keep, MAX_RULES, Rule, Rules};

#[cfg(test)]
mod tests;
