//! Resolving many conflicts: one confirmed fix after another, each planned on top of those before it.
//!
//! An `Order` has the goals. `jobs` gathers those that one fix should clear, and the `solver` works through them in
//! rounds, with `make_way` for a run that has no other path. Each fix becomes a `Step`, which can be made later, in
//! another layout. A `Slate` keeps the steps until the user decides, and `summary` adds them up.

mod goal;
mod jobs;
mod make_way;
mod order;
mod slate;
mod solver;
mod step;
mod summary;
#[cfg(test)]
mod tests;

pub use goal::Goal;
pub use make_way::advise;
pub use order::{Order, Unresolved, Why};
pub use slate::{Entry, Slate};
pub use solver::resolve;
pub use step::Step;
pub use summary::work_by_trade;
