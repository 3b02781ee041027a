//! Starting to open other work, or the same work with other models.

use super::action::DocumentAction;
use super::arrival;
use super::autosave::{self, Autosave};
use super::saving::Saving;
use super::task::{Lineage, Outcome, Stranded, Task};
use super::watcher::Watcher;
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::ifc::Loader;
use crate::formats::project::{LessonEntry, Project};
use crate::scene::Search;
use crate::viewer::dialog::{Dialog, DialogAction, FilesChosen, Next, Purpose, Retry};
use crate::viewer::notice::Notice;
use crate::workspace::{Draft, FirstCheck, OpenProject, Opened, is_demo_model};
use bevy::app::AppExit;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// No lesson's scene has more bytes than this. A larger project is read only once, on another thread.
const LARGEST_SCENE: u64 = 1 << 19;

#[derive(Resource, Default)]
pub struct ModelLoader(pub Loader);

/// A first check that takes longer than this goes on while its building is shown.
#[derive(Resource)]
pub struct Patience(pub Duration);

impl Default for Patience {
    fn default() -> Self {
        Self(Duration::from_millis(150))
    }
}

/// The file that was to be opened is a lesson's scene. It leaves the open work as it is.
#[derive(Event)]
pub struct LessonFound {
    pub path: PathBuf,
    pub entry: LessonEntry,
}

impl LessonFound {
    fn among(paths: &[PathBuf]) -> Option<Self> {
        let [path] = paths else { return None };
        let is_small = path.metadata().is_ok_and(|about| about.len() <= LARGEST_SCENE);
        let project = (is_small && files::is_project(path)).then(|| Project::read(path).ok())??;
        Some(Self { path: path.clone(), entry: project.lesson()?.clone() })
    }
}

#[derive(SystemParam)]
pub(super) struct Loading<'w> {
    project: OpenProject<'w>,
    search: Res<'w, Search>,
    loader: Res<'w, ModelLoader>,
    patience: Res<'w, Patience>,
    stranded: Option<Res<'w, Stranded>>,
    task: ResMut<'w, Task>,
}

impl Loading<'_> {
    /// Loads and checks on another thread. The open work stays until that has succeeded, or until other work has
    /// loaded and the [`Patience`] with its check is spent.
    fn load(&mut self, lineage: Lineage, draft: impl FnOnce() -> Result<Draft> + Send + 'static) {
        let loader = self.loader.0.clone();
        let patience = self.patience.0;
        self.task.start(move |progress| {
            progress.set("Opening", 0.0);
            let draft = match draft() {
                Err(Error::Conflict { what, .. }) => {
                    return Ok(Outcome::Asks(Dialog::Conflict { what, retry: Retry::Reload }));
                }
                draft => draft?,
            };
            match Opened::load(draft.clone(), &Loader { progress: progress.clone(), ..loader }) {
                Err(Error::ModelMoved { path, key }) => {
                    Ok(Outcome::Lost { work: Box::new(Stranded { draft, lineage }), path, key })
                }
                loaded => {
                    let opened = match lineage {
                        Lineage::Fresh(_) => loaded?.checked_for(patience, progress)?,
                        _ => loaded?.checked(progress)?,
                    };
                    Ok(Outcome::Opened(Box::new(opened), lineage))
                }
            }
        });
    }

    /// Opens the present work again, changed by `change`, with whatever its model files now hold.
    fn reload(&mut self, lineage: Lineage, change: impl FnOnce(&mut Draft) -> Result<()> + Send + 'static) {
        let mut draft = Draft::of_work(self.project.work());
        draft.method = self.search.0;
        self.load(lineage, move || change(&mut draft).map(|()| draft));
    }

    /// Goes on with the work that waits for a lost model, changed by `change`.
    fn resume(&mut self, change: impl FnOnce(&mut Draft) -> Result<()> + Send + 'static) {
        let Some(stranded) = &self.stranded else { return };
        let mut draft = stranded.draft.clone();
        self.load(stranded.lineage.clone().mended(), move || change(&mut draft).map(|()| draft));
    }
}

pub(super) fn act(
    action: On<DocumentAction>,
    mut commands: Commands,
    mut loading: Loading,
    saving: Saving,
    watcher: Res<Watcher>,
    mut autosave: ResMut<Autosave>,
    first_check: Option<Res<FirstCheck>>,
) {
    if let DocumentAction::LeaveFor(Next::Open(paths)) | DocumentAction::GoTo(Next::Open(paths)) = action.event()
        && let Some(found) = LessonFound::among(paths)
    {
        return commands.trigger(found);
    }
    match action.event().clone() {
        // What a reload changes is counted against the review, which is not there yet.
        DocumentAction::Reload(_) | DocumentAction::RemoveModel(_) if first_check.is_some() => {
            commands.trigger(Notice::wait_for_check())
        }
        DocumentAction::LeaveFor(next) if saving.is_dirty() => {
            commands.trigger(DialogAction::Open(Dialog::Unsaved(next)))
        }
        DocumentAction::LeaveFor(next) | DocumentAction::GoTo(next) => match next {
            Next::Empty => loading.load(Lineage::Fresh(Vec::new()), || Ok(Draft::default())),
            Next::Demo => loading.load(Lineage::Fresh(Vec::new()), Draft::demo),
            Next::Open(paths) => loading.load(Lineage::Fresh(paths.clone()), move || Draft::of_files(&paths)),
            Next::Recover(path) => loading.load(Lineage::Recovered(path.clone()), move || autosave::recover(&path)),
            Next::Quit => {
                autosave.clear();
                commands.write_message(AppExit::Success);
            }
        },
        DocumentAction::Save(next) => commands.trigger(match loading.project.document.path.clone() {
            Some(path) => DialogAction::Use(Purpose::Save(next), vec![path]),
            None => DialogAction::Open(Dialog::System(Purpose::Save(next))),
        }),
        DocumentAction::Reload(prefer) => {
            watcher.dismiss();
            let lineage = if saving.is_dirty() { Lineage::Continued } else { Lineage::Refreshed };
            loading.reload(lineage, move |draft| draft.take_in_saved(prefer));
        }
        DocumentAction::RemoveModel(key) => {
            loading.reload(Lineage::Continued, move |draft| draft.remove(Path::new(&key)))
        }
        DocumentAction::OpenWithout(key) => loading.resume(move |draft| draft.remove(Path::new(&key))),
        DocumentAction::SettleDoubts(is_wanted) => {
            commands.queue(move |world: &mut World| arrival::settle_doubts(world, is_wanted))
        }
        DocumentAction::Receive(paths) => {
            commands.trigger(DialogAction::ShowWelcome(false));
            commands.trigger(DialogAction::Use(purpose_of_dropped(&paths, &loading.project), paths));
        }
        DocumentAction::CancelTask => loading.task.cancel(),
        DocumentAction::KeepModels => watcher.dismiss(),
        DocumentAction::DiscardAutosave(path) => autosave::discard(&path),
    }
}

/// BCF is imported, models join those that are open, and a project replaces them.
fn purpose_of_dropped(paths: &[PathBuf], project: &OpenProject) -> Purpose {
    let has_own_work = project.layout.building.files.iter().any(|file| !is_demo_model(&file.path));
    if paths.iter().all(|path| files::extension(path).starts_with("bcf")) {
        Purpose::ImportBcf
    } else if has_own_work && !paths.iter().any(|path| files::is_project(path)) {
        Purpose::Add
    } else {
        Purpose::Open
    }
}

pub(super) fn open_files(chosen: On<FilesChosen>, mut commands: Commands, mut loading: Loading) {
    let FilesChosen { purpose, paths } = chosen.event().clone();
    match purpose {
        Purpose::Open => commands.trigger(DocumentAction::LeaveFor(Next::Open(paths))),
        Purpose::Add => loading.reload(Lineage::Continued, move |draft| draft.add_all(&paths)),
        Purpose::UseTemplate => loading.reload(Lineage::Continued, move |draft| draft.use_template(&paths[0])),
        Purpose::Replace(key) => {
            loading.reload(Lineage::Continued, move |draft| draft.replace(Path::new(&key), &paths[0]))
        }
        Purpose::Locate(key) => loading.resume(move |draft| draft.replace(Path::new(&key), &paths[0])),
        _ => {}
    }
}
