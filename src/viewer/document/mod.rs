//! Opening, saving and reloading the project, and keeping unsaved work safe.

mod action;
mod arrival;
pub mod autosave;
mod opening;
mod saving;
mod task;
mod watcher;

use crate::viewer::dialog::HandedOver;
pub use action::DocumentAction;
pub use arrival::ProjectOpened;
pub use autosave::Autosave;
pub use opening::{LessonFound, ModelLoader, Patience};
pub use saving::Saving;
pub use task::{Outcome, Task};
pub use watcher::Watcher;

use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<ModelLoader>()
        .init_resource::<Patience>()
        .init_resource::<Task>()
        .init_resource::<saving::Saved>()
        .init_resource::<Autosave>()
        .init_resource::<Watcher>();
    app.add_observer(opening::act).add_observer(opening::open_files).add_observer(saving::save);
    app.add_systems(Update, arrival::finish_task.in_set(Stage::Input));
    // A second task would cancel the first.
    app.configure_sets(Update, HandedOver.after(arrival::finish_task).run_if(|task: Res<Task>| !task.is_running()));
    app.add_systems(Update, arrival::announce_rebuilding.in_set(Stage::Highlight));
    app.add_systems(Update, saving::autosave.in_set(Stage::Review).after(crate::workspace::Reviewed));
}
