//! Questions that the window waits on, and asking for files. `ui/dialogs` draws them.

mod answers;
mod question;
pub mod system;

pub use answers::{ChosenFiles, DialogAction, FilesChosen};
pub use question::{
    BulkDecision, BulkLine, Dialog, Naming, NewIssue, Next, PathRequest, Purpose, Retry, Verdict, Wanted, Welcome,
};

use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

/// Chosen files are handed over in this set, which is part of [`Stage::Input`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandedOver;

pub fn plugin(app: &mut App) {
    app.init_resource::<Welcome>().init_resource::<ChosenFiles>().add_observer(answers::act);
    app.add_systems(Update, answers::hand_over_files.in_set(HandedOver).in_set(Stage::Input));
}
