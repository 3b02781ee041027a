//! Changing runs: connected moves, new centrelines by hand or by suggestion, and resolving a whole building.

mod anchoring;
pub mod batch;
pub mod changes;
mod composing;
mod connected;
mod constraints;
pub mod corridor;
mod device;
pub mod editing;
pub mod fit_map;
pub mod fixes;
mod foundations;
mod intake;
mod kept_room;
mod limit;
mod may_move;
mod plan;
mod precedence;
pub mod reroute;
pub mod route;
mod router;
mod seating;
pub mod slide;
mod targets;

pub use anchoring::LooseEnds;
pub use device::Device;
pub use foundations::rests_on;
pub use limit::{Cause, Limit, Mode};
pub use may_move::MayMove;
pub use plan::{Plan, count_tears, opened_joints, removal, with_their_runs};
pub use router::{AllowedKind, free_axes};
pub use seating::{is_terminal, tile_steps, tiles_under};
pub use targets::{movable, targets};

#[cfg(test)]
mod tests;
