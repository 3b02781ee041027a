//! Moving elements: connected runs, sliding to contact, routes, offsets and resizes, and suggested fixes.

pub mod changes;
mod connected;
pub mod fit_map;
pub mod fix_all;
pub mod fixes;
mod openings;
mod plan;
pub mod reroute;
pub mod route;
pub mod slide;
pub mod suggest;
mod trial;

pub use plan::{Cause, Limit, Mode, Plan, opened_joints, removal, with_their_runs};
pub use trial::{Outcome, Trial};

#[cfg(test)]
mod tests;
