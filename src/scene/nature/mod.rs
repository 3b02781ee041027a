//! Judging the nature of a clash from geometry, class and connection. `docs/natures.md` gives the rules.

mod accessories;
mod embedding;
mod fabric;
mod host_faces;
#[cfg(test)]
mod intent_tests;
mod joint;
mod judge;
mod kept_room;
mod parts;
mod passage;
mod reason;
mod seat;
mod systems;
#[cfg(test)]
mod tests;

pub use host_faces::HostFaces;
pub(super) use judge::is_conflict;
pub use judge::judge;
pub use passage::cuts_for;
pub use reason::Judgement;
pub(super) use systems::judge_again;
