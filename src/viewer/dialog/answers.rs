//! Taking the answers to dialogs, and handing chosen files to the features that asked for them.

use super::question::{Dialog, PathRequest, Purpose, Wanted, Welcome};
use crate::error::{Error, InFile, Result};
use crate::formats::files;
use crate::scene::Check;
use crate::workspace::Preview;
use bevy::ecs::prelude::*;
use std::collections::VecDeque;
use std::path::PathBuf;

#[derive(Event, Clone, Debug)]
pub enum DialogAction {
    Open(Dialog),
    Close,
    /// The paths in the request are complete.
    Enter(PathRequest),
    /// The system's dialog has given these paths.
    Answer(Purpose, Vec<PathBuf>),
    /// These paths are to be used, with no further question.
    Use(Purpose, Vec<PathBuf>),
    ShowWelcome(bool),
}

/// Each feature observes this for its own purposes.
#[derive(Event, Clone, Debug)]
pub struct FilesChosen {
    pub purpose: Purpose,
    /// Never empty.
    pub paths: Vec<PathBuf>,
}

/// Files that are chosen and not yet handed over.
#[derive(Resource, Default)]
pub struct ChosenFiles(VecDeque<FilesChosen>);

impl ChosenFiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops those that were waiting for a project which has gone. Returns whether there were any.
    pub fn drop_waiting(&mut self) -> bool {
        let before = self.0.len();
        self.0.retain(|files| !files.purpose.needs_finished_check());
        self.0.len() < before
    }
}

pub(super) fn act(
    action: On<DialogAction>,
    mut commands: Commands,
    mut welcome: ResMut<Welcome>,
    mut chosen: ResMut<ChosenFiles>,
) {
    match action.event().clone() {
        DialogAction::Open(dialog) => commands.insert_resource(dialog),
        DialogAction::Close => commands.remove_resource::<Dialog>(),
        DialogAction::ShowWelcome(is_shown) => welcome.0 = is_shown,
        DialogAction::Enter(request) => match paths_in(&request.typed, &request.purpose.wanted()) {
            Ok(paths) => commands.trigger(checked_for_replacing(request.purpose, paths, true)),
            Err(fault) => {
                commands.insert_resource(Dialog::Path(PathRequest { fault: Some(fault.to_string()), ..request }))
            }
        },
        DialogAction::Answer(purpose, paths) => commands.trigger(checked_for_replacing(purpose, paths, false)),
        DialogAction::Use(purpose, paths) => {
            commands.remove_resource::<Dialog>();
            if !paths.is_empty() {
                chosen.0.push_back(FilesChosen { purpose, paths });
            }
        }
    }
}

/// What is saved or exported must be whole, so that waits for the frames that finish the check.
pub(super) fn hand_over_files(
    mut commands: Commands,
    mut chosen: ResMut<ChosenFiles>,
    check: Check,
    preview: Res<Preview>,
) {
    let is_finished = !check.is_busy() && !preview.is_showing();
    let next = chosen.0.iter().position(|files| is_finished || !files.purpose.needs_finished_check());
    if let Some(files) = next.and_then(|place| chosen.0.remove(place)) {
        commands.trigger(files);
    }
}

/// Gives a new file's name the usual ending if it has none, and asks before a file is replaced.
fn checked_for_replacing(purpose: Purpose, mut paths: Vec<PathBuf>, was_typed: bool) -> DialogAction {
    if let (Wanted::NewFile(usual), [path]) = (purpose.wanted(), &mut paths[..]) {
        let lacks_ending = path.extension().is_none();
        if lacks_ending {
            path.set_extension(usual.rsplit('.').next().unwrap_or_default());
        }
        // The system's dialog has asked about replacing the file, but only under the name that it saw.
        if (was_typed || lacks_ending) && path.is_file() {
            return DialogAction::Open(Dialog::Replace(purpose, path.clone()));
        }
    }
    DialogAction::Use(purpose, paths)
}

/// The paths that were typed. Files to be read must exist, so that a slip can be mended on the spot.
fn paths_in(typed: &str, wanted: &Wanted) -> Result<Vec<PathBuf>> {
    let from_home = |part: &str| match (part.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(part),
    };
    let is_separator = |letter: char| letter == ';' && matches!(wanted, Wanted::Files(_));
    let parts = typed.split(is_separator).map(|part| part.trim().trim_matches('"')).filter(|part| !part.is_empty());
    let paths: Vec<PathBuf> = parts.map(from_home).collect();
    let existing = |path: PathBuf| std::fs::metadata(&path).in_file(&path).map(|_| path);
    match wanted {
        Wanted::NewFile(usual) if paths.is_empty() => Ok(vec![usual.into()]),
        _ if paths.is_empty() => Err(Error::Request("Type a path first.".into())),
        Wanted::Files(_) => files::expanded(&paths)?.into_iter().map(existing).collect(),
        Wanted::File(_) => match &files::expanded(&paths)?[..] {
            [path] => Ok(vec![existing(path.clone())?]),
            several => Err(Error::Request(format!("That names {} files, and only one is wanted.", several.len()))),
        },
        Wanted::NewFile(_) | Wanted::Folder => Ok(paths),
    }
}
