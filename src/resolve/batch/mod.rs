//! Resolving many conflicts at once, by large neighbourhood search.
//!
//! An `Order` has the goals, and `jobs` gathers those of each run. The `solver` goes over the jobs in passes. It gives each to a
//! `Draft`, which plans in a fork of the layout: directly, by `take_back` of earlier fixes, or with `make_way`. The `Board`
//! holds the fixes that stand, and what is left becomes `questions`. `PendingFixes` keeps the fixes until the user decides.

mod advice;
mod board;
#[cfg(test)]
mod coordination_tests;
mod draft;
mod goal;
mod jobs;
mod make_way;
mod order;
mod packing;
mod pending;
mod planned;
mod questions;
mod solver;
mod summary;
mod take_back;
#[cfg(test)]
mod tests;

pub use advice::advise;
pub use goal::Goal;
pub use order::{Order, Unresolved, Why};
pub use pending::{Entry, PendingFixes};
pub use planned::PlannedFix;
pub use questions::Question;
pub use solver::{Resolution, resolve};
pub use summary::work_by_trade;
