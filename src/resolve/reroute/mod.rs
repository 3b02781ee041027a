//! Offsets and resizes: moving a stretch of a run, and making the fittings that keep it joined.
//!
//! A `Line` is a straight as it stands, with any parts that it has been cut into. A `Course` is what it is to
//! become. `spread` passes the change along the run, the `Router` stops it with a cut in a straight wherever it must
//! not go on, `links` designs the fittings for each cut, and `assembly` makes a [`Plan`](super::Plan) of it all.

mod assembly;
mod by_hand;
mod course;
mod fitting;
mod insulating;
mod line;
mod links;
mod request;
mod room;
mod router;
mod spread;
#[cfg(test)]
mod tests;

pub use by_hand::{Held, Size, Stretch, bow, go_on, offset, resize};
pub use line::Line;
pub use request::{Freedom, Pull, Request};
pub use router::Router;
