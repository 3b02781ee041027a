//! Moving, turning and resizing with the pointer.
//!
//! A drag is planned afresh at each step from where it began, and shown as a preview. So it can be
//! cancelled exactly, and it ends as one proposal.

mod actions;
mod drawing;
mod handle;
mod handles;
mod rerouter;
mod run_handles;
mod state;

pub use actions::DragAction;
pub use handle::{Form, Handle, Handles, Hold};
pub use run_handles::of_centreline;
pub use state::{Drag, Grip, Reach};

use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

/// A drag is planned and previewed in this set, which is part of [`Stage::Act`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Steered;

pub fn plugin(app: &mut App) {
    app.init_resource::<Handles>().add_observer(actions::act).add_observer(actions::forget);
    app.configure_sets(Update, Steered.in_set(Stage::Act));
    app.add_systems(Update, (actions::show_plan, actions::set_budget).in_set(Steered));
    app.add_systems(Update, (actions::announce, handles::place).in_set(Stage::Review));
}
