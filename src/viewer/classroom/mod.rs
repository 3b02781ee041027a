//! The lessons. Every figure in them comes from the functions that `plenum check` uses.
//!
//! A lesson owns its own small scene and edits it as it is drawn. It never touches the project. `lesson.rs` says what
//! each must have, `lessons` has them, and `screen.rs` lays one out. Their working is written in `crate::lessons`.

mod cached;
mod controls;
mod framing;
mod inputs;
mod lesson;
mod navigate;
mod question;
mod stage;
mod turning;

mod lessons;

mod board;
mod room;
mod scene_file;
mod screen;

pub use room::{Classroom, LessonAction, Screen};
pub use screen::show;

use super::projector::Projector;
use bevy::app::App;
use bevy::state::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>().init_resource::<Classroom>().init_resource::<Projector>();
    app.add_observer(room::act).add_observer(room::make_way);
    app.add_observer(scene_file::save).add_observer(scene_file::reopen);
    app.add_systems(OnExit(Screen::Lesson), room::clear_away);
}

#[cfg(test)]
mod tests;
