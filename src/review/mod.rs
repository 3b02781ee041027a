//! Decisions about clashes, and how they outlive moves and new exports.

mod comment;
mod deciding;
pub mod filter;
mod finder;
mod following;
pub mod framing;
pub mod groups;
pub mod headline;
mod history;
mod identity;
pub mod instructions;
mod issues;
pub mod key_plan;
mod ledger;
pub mod list;
pub mod listing;
pub mod meeting;
pub mod openings;
pub mod particulars;
mod pieces;
mod record;
mod rounds;
pub mod severity;
mod status;
mod subjects;
mod succession;
mod topic;
pub mod trend;
pub mod viewpoint;

pub use comment::{Comment, Stamp, gather_comments, this_second};
pub use finder::{Finder, Remembered};
pub use history::{Cause, Choice, Entry};
pub use identity::{Identity, SAME_PLACE, look_alikes};
pub use ledger::Ledger;
pub use record::Record;
pub use rounds::{Export, Revision, Round, Summary};
pub use status::Status;
pub use topic::{Details, Fields, Topic, TopicFile, gather_viewpoints};

#[cfg(test)]
mod issue_tests;
#[cfg(test)]
mod tests;
