//! A run as something to reroute, and the parts for its new centreline.
//!
//! A `Track` is a run as it stands: straight legs, with a junction of fittings between each two. A `Route` is its new
//! centreline. The `Catalogue` has the stock fittings for the corners, and `build` makes a [`Plan`](super::Plan) of it all.

mod build;
mod catalogue;
mod cluster;
mod insulating;
mod reading;
mod route;
mod track;

pub use build::build;
pub use catalogue::{Catalogue, Style, loss_of};
pub use reading::Tracks;
pub use route::{Piece, Route, RouteStep};
pub use track::{Connection, Junction, Lane, Leg, Outlet, SAME_LINE, Takeoff, Track};
