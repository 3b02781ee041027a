//! Decisions about clashes, and how they outlive moves and new exports.

mod comment;
mod finder;
pub mod framing;
pub mod groups;
pub mod headline;
mod history;
mod identity;
pub mod instructions;
mod issues;
mod ledger;
pub mod list;
pub mod openings;
mod pieces;
mod record;
mod rounds;
pub mod severity;
mod status;
mod succession;
mod topic;
pub mod viewpoint;

pub use comment::{Comment, Stamp, gather_comments, this_second};
pub use finder::{Finder, Remembered};
pub use history::{Cause, Choice, Entry};
pub use identity::{Identity, SAME_PLACE, look_alikes};
pub use ledger::Ledger;
pub use record::Record;
pub use rounds::{Export, Revision, Round, Summary};
pub use status::Status;
pub use topic::{Details, Topic, TopicFile, gather_viewpoints};

#[cfg(test)]
mod issue_tests;
#[cfg(test)]
mod tests;
