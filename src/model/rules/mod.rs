//! What is checked against what, and the limits that natures, openings and fixes keep to.

pub(super) mod aside;
pub mod checker;
pub(super) mod fix_limits;
pub(super) mod nature;
pub mod pattern;
pub(super) mod set;
pub(super) mod settings;

pub use set::Set;
pub use settings::{Ignore, IgnoreRules, MAX_RULES, Rule, Rules};
