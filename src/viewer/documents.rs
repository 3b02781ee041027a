//! Opening, saving, importing and exporting.

use super::dialogs::Dialog;
use super::job::Job;
use super::session::Session;
use super::shell::Viewer;
use super::{fonts, recovery};
use crate::error::{Error, Result};
use crate::formats::ifc::{self, Loader};
use crate::formats::{Report, bcf, csv, files, html};
use crate::model::length::counted;
use crate::review::groups::Grouping;
use crate::workspace::{Draft, Workspace};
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
            Next::Recover(path) => self.load(Lineage::Recovered(Some(path.clone())), move || recovery::recover(&path)),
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
        let demo = crate::formats::folders::data().join("demo");
        let has_own_work = building.files.iter().any(|file| !file.path.starts_with(&demo));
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
            Err(error) => {
                self.need_letters(error.to_string().chars());
                self.report(Err(error));
            }
        }
    }

    fn install(&mut self, workspace: Workspace, lineage: Lineage) {
        let building = workspace.scene.building().clone();
        self.need_letters(fonts::unusual_letters(&building));
        self.need_letters(
            workspace
                .ledger
                .records
                .iter()
                .flat_map(|record| &record.comments)
                .flat_map(|comment| comment.text.chars()),
        );
        self.watcher.watch(building.files.iter().filter(|file| !file.is_typed()).map(|file| file.path.clone()));
        let summary = workspace.summary;
        self.report(Ok(summary.map(|summary| format!("Since the last export: {summary}.")).unwrap_or_default()));
        let old = std::mem::replace(&mut self.session, Session::new(workspace));
        self.autosave.clear();
        self.classroom = None;
        match &lineage {
            Lineage::Fresh(paths) if !paths.is_empty() => {
                self.settings.remember(paths);
                self.welcome = false;
            }
            Lineage::Continued if !old.workspace.scene.building().elements.is_empty() => {
                self.session.take_over_from(&old)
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
                    recovery::discard(path);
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
            Purpose::Add => return self.reload(move |draft| paths.iter().try_for_each(|path| draft.add(path))),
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
            Purpose::Ifc => {
                let scene = scene.frozen();
                let done = move |written: Vec<PathBuf>, folder: &Path| {
                    Outcome::Done(format!("Wrote {} into {}", counted(written.len(), "model"), folder.display()))
                };
                self.task = Some(Job::start(move |progress| {
                    progress.set("Writing edited copies", 0.0);
                    ifc::edit::export(&scene, &path).map(|written| done(written, &path))
                }));
                return;
            }
            Purpose::Picture => return self.screenshot = Some((path, 3)),
            Purpose::Changes => files::write_output(&path, &csv::change_list(scene)).map(|()| wrote(&path)),
            Purpose::Lesson => self
                .classroom
                .as_ref()
                .map_or(Err(Error::Cancelled), |classroom| classroom.save(&path))
                .map(|()| wrote(&path)),
            Purpose::ImportBcf => self.session.workspace.import_bcf(&path).map(|imported| {
                self.session.mark_changed();
                self.session.list.shows_topics |= imported.other_topics > 0;
                std::iter::once(imported.to_string()).chain(imported.warnings).collect::<Vec<_>>().join(". ")
            }),
            Purpose::Save(next) => self.session.workspace.save(&path).map(|()| {
                (self.session.is_dirty, self.session.has_news) = (false, false);
                self.autosave.clear();
                self.settings.remember(&paths);
                next.into_iter().for_each(|next| self.go(next));
                wrote(&path)
            }),
        };
        self.report(outcome);
    }

    /// Writes a report on the clashes that the list shows, from a copy of the scene.
    fn export(
        &mut self,
        path: PathBuf,
        grouping: Grouping,
        write: impl FnOnce(&Report) -> Result<Vec<u8>> + Send + 'static,
    ) {
        let workspace = &self.session.workspace;
        let Report { groups, warnings, .. } =
            workspace.report(self.session.list.filter.apply(&workspace.ledger, workspace.scene.building()), grouping);
        let (scene, ledger, author) =
            (workspace.scene.frozen(), workspace.ledger.clone(), self.settings.author.clone());
        self.task = Some(Job::start(move |progress| {
            let count = groups.iter().map(|group| group.records.len()).sum();
            let report = Report {
                scene: &scene,
                ledger: &ledger,
                groups,
                warnings,
                most_pictures: usize::MAX,
                author,
                progress: progress.clone(),
            };
            files::write_output(&path, &write(&report)?)?;
            Ok(Outcome::Done(format!("Wrote {} to {}", counted(count, "clash"), path.display())))
        }));
    }
}
