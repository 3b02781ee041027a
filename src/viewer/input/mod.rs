//! From the pointer and the keys to actions.
//!
//! This reads the frame's events before egui does, so a drag in the view is checked in the same frame.

mod inbox;
mod keyboard;
mod pick;
mod pointer;

pub use inbox::Inbox;

use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Inbox>();
    let systems = (inbox::deal_events, keyboard::clear_news, keyboard::read, pointer::read);
    app.add_systems(Update, systems.chain().in_set(Stage::Input));
}
