//! The project file. `docs/files.md` describes it.

mod aside;
mod clashes;
mod contents;
mod faults;
mod file;
mod joints;
mod lesson;
mod levels;
mod migration;
mod models;
mod parts;
mod proposals;
mod rules;
mod template;
mod trades;
mod typed;
mod validation;
mod values;

pub use aside::AsideEntry;
pub use contents::Project;
pub use joints::TieEntry;
pub use lesson::LessonEntry;
pub use levels::LevelEntry;
pub use models::ModelEntry;
pub use parts::{HolderEntry, JointEntry, PartEntry, RefitEntry};
pub use proposals::{ConfirmedRemoval, CoveredEntry, MoveEntry, OperationEntry, ProposalEntry};
pub use rules::{RuleEntry, SetEntry};
pub use trades::TradeEntry;
pub use typed::{TYPED_COLOUR, TypedElement, typed_model};
pub use values::Length;

#[cfg(test)]
mod tests;
