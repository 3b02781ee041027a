//! Deciding the colour of every element, and how much of the picture a change spoils.

mod backdrop;
mod colours;
mod foreground;
mod hover;
mod legend;
mod state;
mod surroundings;

pub use colours::Scheme;
pub use hover::{Hover, Hovered, ShownSets};
pub use state::{Damage, Paint, Patch};

use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

/// The colours are decided in this set, which is part of [`Stage::Paint`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Painted;

pub fn plugin(app: &mut App) {
    app.init_resource::<Paint>().init_resource::<Damage>().init_resource::<Hovered>();
    app.init_resource::<colours::Scheme>().init_resource::<backdrop::SetApart>();
    app.init_resource::<surroundings::Surroundings>();
    app.add_observer(backdrop::start_afresh).add_observer(hover::hover).add_observer(hover::forget);
    app.configure_sets(Update, Painted.in_set(Stage::Paint));
    app.add_systems(
        Update,
        (colours::choose_scheme, surroundings::find, backdrop::paint, foreground::paint).chain().in_set(Painted),
    );
}
