//! Questions that the window waits on, and asking for files. `ui/dialogs` draws them.

mod answers;
mod question;
pub mod system;

pub use answers::{ChosenFiles, DialogAction, FilesChosen};
pub use question::{Dialog, Naming, NewIssue, Next, PathRequest, Purpose, Retry, Wanted, Welcome};

use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Welcome>().init_resource::<ChosenFiles>().add_observer(answers::act);
    app.add_systems(Update, answers::hand_over_files.in_set(Stage::Input));
}
