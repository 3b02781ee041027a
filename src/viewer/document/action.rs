//! What can be asked of the document.

use crate::viewer::dialog::Next;
use bevy::ecs::prelude::*;
use std::path::PathBuf;

#[derive(Event, Clone, Debug)]
pub enum DocumentAction {
    /// Asks about unsaved work first, if there is any.
    LeaveFor(Next),
    GoTo(Next),
    /// Saves, asking where if need be, and then goes on.
    Save(Option<Next>),
    /// Reads the model files again.
    Reload,
    /// Files were dropped on the window.
    Receive(Vec<PathBuf>),
    CancelTask,
    /// The models that changed on disk are to be left as they were loaded.
    KeepModels,
    DiscardAutosave(PathBuf),
}
