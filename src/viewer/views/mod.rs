//! The view that an issue remembers, views with names, and the marks that are drawn on both.

mod look;
mod markup;
mod saving;
mod visit;

pub use markup::{MarkAction, Sketch};
pub use saving::ViewAction;
pub use visit::Visit;

use crate::scene::Stage;
use crate::viewer::measure::Measured;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Visit>().init_resource::<Sketch>();
    app.add_observer(visit::arrive).add_observer(visit::remember).add_observer(visit::forget);
    app.add_observer(visit::overlook_jump).add_observer(saving::act).add_observer(markup::act);
    app.add_systems(Update, visit::watch.in_set(Stage::Review).after(Measured));
}
