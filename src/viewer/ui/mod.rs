//! Everything that egui draws. A panel is a read-only system: it changes nothing, and sends actions.

mod controls;
mod fonts;
mod levels;
mod look;
mod section_view;

mod dialogs;
mod lesson_bar;
mod meeting_bar;
mod menu;
mod notices;
mod panels;
mod proposal_pane;
mod section_pane;
mod status;
mod toolbar;
mod view;

mod frame;

pub use fonts::Fonts;

use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Fonts>().init_resource::<controls::Offered>();
    app.add_systems(Update, (look::dress, frame::run_pass).chain().in_set(Stage::Draw));
}
