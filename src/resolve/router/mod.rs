//! Finding a new centreline for a run, by A* over the lanes beside its legs.
//!
//! A `Request` has what is wanted: places that the user has chosen, or obstacles to come clear of. `lanes` draws a sparse grid
//! from the faces of the obstacles, `needs` lays the request on one track, and `search` finds the cheapest way along it
//! by the `moves` that stock fittings allow. Whatever branches that takes along are then routed in the same way, by `tree`.

mod costs;
mod lanes;
mod links;
mod moves;
mod needs;
mod offsets;
mod request;
mod search;
mod space;
mod tree;
mod window;

pub use costs::{NEW_SECTION, PER_LOSS, PER_MACHINE, PER_OPEN_END};
pub use lanes::{Pool, free_axes, rounded_up};
pub use request::{AllowedKind, Demand, Effort, Extent, Request, Target};
pub use tree::Router;
pub use window::{distance_past, taken_by};
