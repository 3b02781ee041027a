//! The changes to a run that a user makes by hand. Each states where something is to be, and the router finds the fittings.

mod level;
mod offset;
mod redraw;
mod repeat;
mod resize;
mod stretch;
mod tiles;

#[cfg(test)]
mod random_tests;
#[cfg(test)]
mod tests;

pub use level::{Face, Height, Levelled, Scope, level};
pub use offset::{bow, go_on, offset, remove_corner};
pub use redraw::{redraw, snapped};
pub use repeat::on_like_floors;
pub use resize::{Held, resize, resize_run};
pub use stretch::Stretch;
pub use tiles::move_terminals;
