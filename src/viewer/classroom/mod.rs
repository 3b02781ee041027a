//! The lessons. Every figure in them comes from the functions that `plenum check` uses.
//!
//! A lesson owns its own small scene and edits it as it is drawn. It never touches the project.

mod cached;
mod lesson;
mod navigate;
mod stage;

mod axes;
mod blocks;
mod boxes_lie;
mod clearance;
mod depth;
mod hierarchies;
mod moving;
mod plan;
mod sweep_and_prune;

mod room;
mod screen;

pub use room::{Classroom, LessonAction, Screen};
pub use screen::show;

use bevy::app::App;
use bevy::state::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>().init_resource::<Classroom>();
    app.add_observer(room::act).add_observer(room::save).add_observer(room::make_way);
    app.add_systems(OnExit(Screen::Lesson), room::clear_away);
}
