//! Decisions about clashes, and how they outlive moves and new exports.

pub mod groups;
mod identity;
mod ledger;
pub mod list;
mod record;
pub mod viewpoint;

pub use identity::{Finder, Identity, SAME_PLACE, look_alikes};
pub use ledger::{Ledger, Summary};
pub use record::{Comment, Record, Status, Topic};

#[cfg(test)]
mod tests;
