//! Decisions about clashes, and how they outlive moves and new exports.

pub mod framing;
pub mod instructions;
pub mod key_plan;
mod ledger;
pub mod listing;
mod matching;
pub mod meeting;
pub mod openings;
pub mod viewpoint;

pub use ledger::approval::Approval;
pub use ledger::attachment::{Attachment, Snippet};
pub use ledger::comment::{Comment, Stamp, gather_comments, is_default, this_second};
pub use ledger::decided::Decided;
pub use ledger::following::approval_holds;
pub use ledger::heading::Heading;
pub use ledger::history::{Cause, Choice, Entry};
pub use ledger::hole::Hole;
pub use ledger::issue::{Issue, Issues};
pub use ledger::record::{Decisions, Record};
pub use ledger::records::Ledger;
pub use ledger::rounds::{Export, Revision, Round, Summary};
pub use ledger::seen::Seen;
pub use ledger::status::Status;
pub use ledger::topic::{Details, Fields, Topic, TopicFile, gather_viewpoints};
pub use matching::finder::{Finder, Remembered};
pub use matching::identity::{Identity, SAME_PLACE, look_alikes};

#[cfg(test)]
mod issue_tests;
#[cfg(test)]
mod pattern_tests;
#[cfg(test)]
mod tests;
