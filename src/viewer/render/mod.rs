//! Drawing the building within a frame budget.
//!
//! The building is drawn into a layer that is kept between frames. When the view changes, the layer
//! starts afresh with the chunks that are worth most, and the rest follow once the view is still.
//! An element that appears or changes colour is drawn into it alone. The selection and whatever is moving
//! are drawn over a copy of it, so a drag redraws only those.

mod batch;
mod caps;
mod chunks;
mod frame;
pub mod frame_times;
mod gpu;
mod ground;
mod loose;
mod occlusion;
mod renderer;
mod systems;
mod zones;

pub use gpu::COLOUR_FORMAT;
pub use renderer::Renderer;
pub use systems::{GraphicsFault, PictureWanted, ViewTexture};

use crate::scene::Stage;
use crate::viewer::paint::Painted;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

/// It draws only once the window has given it a [`Renderer`].
pub fn plugin(app: &mut App) {
    app.init_resource::<GraphicsFault>().add_observer(systems::want_picture);
    app.add_systems(Update, systems::draw.in_set(Stage::Paint).after(Painted));
}
