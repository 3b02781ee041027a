//! Opening and saving, and what each file that is asked for is used for.

use super::autosave;
use super::dialogs::Dialog;
use super::job::Job;
use super::session::Session;
use super::shell::Viewer;
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::formats::{bcf, csv, files, html};
use crate::review::groups::Grouping;
use crate::workspace::{Draft, Workspace, is_demo_model};
use std::path::{Path, PathBuf};

/// Something that replaces the open work, and so may have to wait for a question about saving it.
#[derive(Clone, Debug)]
pub enum Next {
    Empty,
    Demo,
    Open(Vec<PathBuf>),
    Recover(PathBuf),
    Quit,
}

/// Why a file is being asked for.
#[derive(Clone, Debug)]
pub enum Purpose {
    Open,
    Add,
    /// A new export of the model with this key.
    Replace(String),
    /// The new place of a model that a draft could not find.
    Locate(Box<Draft>, String),
    Save(Option<Next>),
    ImportBcf,
    Bcf(bcf::Version),
    Html,
    Csv,
    Changes,
    Ifc,
    Picture,
    Lesson,
}

/// What the work being opened has to do with the work that is open.
#[derive(Clone, Debug)]
pub enum Lineage {
    Fresh(Vec<PathBuf>),
    /// The same project with other models.
    Continued,
    Recovered(Option<PathBuf>),
}

pub enum Outcome {
    Opened(Box<Workspace>, Lineage),
    Lost(Box<Draft>, PathBuf, String),
    Done(String),
}

/// Long work that the window waits for, with progress and cancel.
pub type Task = Job<Result<Outcome>>;

impl Viewer {
    pub fn leave_for(&mut self, next: Next) {
        if self.session.is_dirty { self.dialog = Some(Dialog::Unsaved(next)) } else { self.go(next) }
    }

    pub fn go(&mut self, next: Next) {
        match next {
            Next::Empty => self.load(Lineage::Fresh(Vec::new()), || Ok(Draft::default())),
            Next::Demo => self.load(Lineage::Fresh(Vec::new()), Draft::demo),
            Next::Open(paths) => self.load(Lineage::Fresh(paths.clone()), move || Draft::of_files(&paths)),
            Next::Recover(path) => self.load(Lineage::Recovered(Some(path.clone())), move || autosave::recover(&path)),
            Next::Quit => self.is_closing = true,
        }
    }

    fn load(&mut self, lineage: Lineage, draft: impl FnOnce() -> Result<Draft> + Send + 'static) {
        self.session.cancel_drag();
        let loader = self.loader.clone();
        self.task = Some(Job::start(move |progress| {
            progress.set("Opening", 0.0);
            let draft = draft()?;
            match Workspace::open(draft.clone(), &Loader { progress: progress.clone(), ..loader }) {
                Err(Error::ModelMoved { path, key }) => Ok(Outcome::Lost(Box::new(draft), path, key)),
                opened => opened.map(|workspace| {
                    // Building the index here spares the first click the wait.
                    workspace.scene.building().search(|_| false).count();
                    Outcome::Opened(Box::new(workspace), lineage)
                }),
            }
        }));
    }

    /// Opens the present work again, changed by `change`, with whatever its model files now hold.
    pub fn reload(&mut self, change: impl FnOnce(&mut Draft) -> Result<()> + Send + 'static) {
        self.session.settle();
        let mut draft = Draft::of_workspace(&self.session.workspace);
        self.load(Lineage::Continued, move || change(&mut draft).map(|()| draft));
    }

    /// Files dropped on the window: BCF is imported, models join those that are open, and a project
    /// replaces them.
    pub fn receive(&mut self, paths: Vec<PathBuf>) {
        let building = self.session.workspace.scene.building();
        let has_own_work = building.files.iter().any(|file| !is_demo_model(&file.path));
        self.welcome = false;
        match &paths[..] {
            [path] if files::extension(path).starts_with("bcf") => self.use_paths(Purpose::ImportBcf, paths),
            _ if has_own_work && !paths.iter().any(|path| files::is_project(path)) => {
                self.use_paths(Purpose::Add, paths)
            }
            _ => self.leave_for(Next::Open(paths)),
        }
    }

    pub fn poll_task(&mut self) {
        let Some(task) = &mut self.task else { return };
        let crashed = || Err(Error::Request("That stopped on an internal error. The open work is unchanged.".into()));
        let Some(outcome) = task.poll().or_else(|| task.is_finished().then(crashed)) else { return };
        self.task = None;
        match outcome {
            Ok(Outcome::Opened(workspace, lineage)) => self.install(*workspace, lineage),
            Ok(Outcome::Lost(draft, path, key)) => self.dialog = Some(Dialog::Lost(draft, path, key)),
            Ok(Outcome::Done(message)) => self.report(Ok(message)),
            Err(error) => self.report(Err(error)),
        }
    }

    fn install(&mut self, workspace: Workspace, lineage: Lineage) {
        let building = workspace.scene.building().clone();
        self.watcher.watch(building.files.iter().filter(|file| !file.is_typed()).map(|file| file.path.clone()));
        let summary = workspace.summary;
        self.report(Ok(summary.map(|summary| format!("Since the last export: {summary}.")).unwrap_or_default()));
        let old = std::mem::replace(&mut self.session, Session::new(workspace));
        self.session.list.grouping = self.settings.grouping;
        self.autosave.clear();
        self.classroom = None;
        match &lineage {
            Lineage::Fresh(paths) if !paths.is_empty() => {
                self.settings.remember(paths);
                self.welcome = false;
            }
            Lineage::Continued if !old.workspace.scene.building().elements.is_empty() => {
                self.session.take_over_from(&old, &self.settings)
            }
            Lineage::Recovered(Some(path)) => {
                // The old autosave goes only once a new one holds the work.
                let workspace = &self.session.workspace;
                if self
                    .autosave
                    .write(workspace.project(), workspace.path.as_deref())
                    .and_then(|()| self.autosave.finish())
                    .is_ok()
                {
                    autosave::discard(path);
                }
                self.welcome = false;
            }
            _ => {}
        }
        if summary.is_some() || !matches!(lineage, Lineage::Fresh(_)) {
            self.session.mark_changed();
        }
        // Freeing a large building takes long enough to be felt.
        std::thread::spawn(move || drop(old));
    }

    /// Saves, asking where if need be, and then goes on to `next`.
    pub fn save(&mut self, next: Option<Next>) {
        match self.session.workspace.path.clone() {
            Some(path) => self.use_paths(Purpose::Save(next), vec![path]),
            None => self.ask_for_file(Purpose::Save(next)),
        }
    }

    /// Does what the files were asked for.
    pub fn use_paths(&mut self, purpose: Purpose, paths: Vec<PathBuf>) {
        let Some(path) = paths.first().cloned() else { return };
        self.session.settle();
        let wrote = |path: &Path| format!("Saved {}", path.display());
        let scene = &self.session.workspace.scene;
        let outcome = match purpose {
            Purpose::Open => return self.leave_for(Next::Open(paths)),
            Purpose::Add => return self.reload(move |draft| draft.add_all(&paths)),
            Purpose::Replace(key) => return self.reload(move |draft| draft.replace(Path::new(&key), &path)),
            Purpose::Locate(mut draft, key) => {
                return self
                    .load(Lineage::Recovered(None), move || draft.replace(Path::new(&key), &path).map(|()| *draft));
            }
            Purpose::Bcf(version) => {
                return self.export(path, self.session.list.grouping, move |report| bcf::write(report, version));
            }
            Purpose::Csv => return self.export(path, self.session.list.grouping, |report| Ok(csv::clashes(report))),
            Purpose::Html => {
                let grouping = Some(self.session.list.grouping).filter(|&chosen| chosen != Grouping::None);
                return self.export(path, grouping.unwrap_or(Grouping::Cause), html::write);
            }
            Purpose::Ifc => return self.export_models(path),
            Purpose::Picture => return self.screenshot = Some((path, 3)),
            Purpose::Changes => files::write_output(&path, &csv::change_list(scene)).map(|()| wrote(&path)),
            Purpose::Lesson => self
                .classroom
                .as_ref()
                .map_or(Err(Error::Cancelled), |classroom| classroom.save(&path))
                .map(|()| wrote(&path)),
            Purpose::ImportBcf => self.session.workspace.import_bcf(&path).map(|imported| {
                self.session.mark_decided();
                self.session.list.shows_topics |= imported.other_topics > 0;
                std::iter::once(imported.to_string()).chain(imported.warnings).collect::<Vec<_>>().join("; ") + "."
            }),
            Purpose::Save(next) => self.session.workspace.save(&path).map(|()| {
                (self.session.is_dirty, self.session.has_news) = (false, false);
                self.autosave.clear();
                self.settings.remember(&paths);
                if let Some(next) = next {
                    self.go(next);
                }
                wrote(&path)
            }),
        };
        self.report(outcome);
    }
}
