//! Choosing, grouping and wording what the list and the exports show.

pub mod filter;
pub mod groups;
pub mod headline;
pub mod issue_fields;
pub mod list;
pub(super) mod parties;
pub mod patterns;
pub(super) mod rows;
mod search;
pub mod severity;
pub mod trend;

pub use rows::{Item, Scope};
