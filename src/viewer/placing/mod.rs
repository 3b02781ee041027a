//! Placing a model that is in the wrong place: by a suggestion, by typing, or by picking matching points.

mod actions;
mod state;

pub use actions::PlaceAction;
pub use state::Placer;

use bevy::app::App;

pub fn plugin(app: &mut App) {
    app.add_observer(actions::act).add_observer(state::refresh).add_observer(state::close_for_meeting);
}
