//! What can be asked of the document.

use crate::viewer::dialog::Next;
use crate::workspace::Side;
use bevy::ecs::prelude::*;
use std::path::PathBuf;

#[derive(Event, Clone, Debug)]
pub enum DocumentAction {
    /// Asks about unsaved work first, if there is any.
    LeaveFor(Next),
    GoTo(Next),
    /// Saves, asking where if need be, and then goes on.
    Save(Option<Next>),
    /// Reads the model files again, and takes in what others have saved. The side wins any conflict.
    Reload(Option<Side>),
    /// Takes the model with this key out of the open project.
    RemoveModel(String),
    /// Opens the work that waits, without the model with this key, whose file is gone.
    OpenWithout(String),
    /// Whether the work that waits on doubts about its models is to be opened.
    SettleDoubts(bool),
    /// Files were dropped on the window.
    Receive(Vec<PathBuf>),
    CancelTask,
    /// The files that changed on disk are to be left as they were loaded.
    KeepModels,
    DiscardAutosave(PathBuf),
}
