//! The camera on the building, and the lens that maps between the world and the screen.

mod gesture;
mod lens;
mod view;

pub use gesture::Gesture;
pub use lens::{Camera, Lens};
pub use view::{CameraAction, View};

use bevy::app::App;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>().add_observer(view::act).add_observer(view::frame_new_building);
}
