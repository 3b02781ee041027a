//! Moving elements: connected runs, sliding to contact, routes, offsets and resizes, suggested fixes, and
//! resolving a whole building.

pub mod campaign;
pub mod changes;
mod connected;
pub mod fit_map;
pub mod fixes;
mod openings;
mod plan;
pub mod reroute;
pub mod route;
pub mod slide;
pub mod suggest;
mod targets;
mod trial;

pub use plan::{Cause, Limit, Mode, Plan, opened_joints, removal, with_their_runs};
pub use targets::{movable, targets};
pub use trial::{Outcome, Trial};

#[cfg(test)]
mod tests;
