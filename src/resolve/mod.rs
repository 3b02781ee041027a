//! Moving elements: connected runs, sliding to contact, routes, offsets and resizes, suggested fixes, and
//! resolving a whole building.

mod anchoring;
pub mod campaign;
pub mod changes;
mod conduct;
mod connected;
pub mod fit_map;
pub mod fixes;
mod limit;
mod openings;
mod plan;
mod precedence;
pub mod reroute;
pub mod route;
pub mod slide;
mod targets;
mod trial;

pub use anchoring::LooseEnds;
pub use fixes::suggest;
pub use limit::{Cause, Limit, Mode};
pub use plan::{Plan, count_tears, opened_joints, removal, with_their_runs};
pub use targets::{movable, targets};
pub use trial::{Outcome, Trial};

#[cfg(test)]
mod tests;
