//! The view that an issue remembers, views with names, and the marks that are drawn on both.

mod active_viewpoint;
mod look;
mod markup;
mod saving;

pub use active_viewpoint::ActiveViewpoint;
pub use markup::{MarkAction, Sketch};
pub use saving::ViewAction;

use crate::scene::Stage;
use crate::viewer::measure::Measured;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<ActiveViewpoint>().init_resource::<Sketch>();
    app.add_observer(active_viewpoint::arrive)
        .add_observer(active_viewpoint::remember)
        .add_observer(active_viewpoint::forget);
    app.add_observer(active_viewpoint::overlook_jump).add_observer(saving::act).add_observer(markup::act);
    app.add_systems(Update, active_viewpoint::watch.in_set(Stage::Review).after(Measured));
}
