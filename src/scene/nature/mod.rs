//! Judging the nature of a clash from geometry, class and connection. `docs/natures.md` gives the rules.

mod fabric;
mod joint;
mod judge;
mod parts;
mod passage;
mod reason;
mod seat;
mod sheet;
mod systems;
#[cfg(test)]
mod tests;

pub use judge::judge;
pub use passage::cuts_for;
pub use reason::Judgement;
pub use sheet::Sheet;
pub(super) use systems::judge_again;
