//! Keeping unsaved work safe from a crash.

use crate::error::{InFile, Result};
use crate::formats::files::resolved;
use crate::formats::project::Project;
use crate::formats::{folders, writing};
use crate::words::abridged;
use crate::workspace::{Draft, Source, Work};
use bevy::ecs::prelude::*;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Unsaved work is written this long after the first change that is not yet safe.
const AUTOSAVE_AFTER: Duration = Duration::from_secs(3);
/// Work with no project is named by this many of its models.
const NAMED_MODELS: usize = 3;

/// An autosave is `NAME.plenum`, with the path of its own project in `NAME.origin`, and that project as
/// it was opened in `NAME.base`, to merge with others' saves by. A running viewer holds
/// a lock on `NAME.lock`, so an autosave without one was left by a crash.
#[derive(Resource, Default)]
pub struct Autosave {
    own: Option<(PathBuf, std::fs::File)>,
    due: Option<Instant>,
    writing: Option<std::thread::JoinHandle<Result<()>>>,
}

fn folder() -> PathBuf {
    folders::data().join("autosave")
}

impl Autosave {
    pub fn note_change(&mut self) {
        self.due.get_or_insert_with(|| Instant::now() + AUTOSAVE_AFTER);
    }

    pub fn is_waiting(&self) -> bool {
        self.due.is_some()
    }

    pub fn is_due(&self) -> bool {
        self.due.is_some_and(|due| due <= Instant::now())
    }

    /// Starts writing. Returns what went wrong with the previous autosave, if anything did.
    pub(super) fn write(&mut self, work: Work) -> Result<()> {
        self.due = None;
        let previous = self.finish();
        let path = self.claim()?;
        let project = work.project();
        let origin = work.document.path.as_deref().map(resolved).unwrap_or_default();
        let base = Source::among(&work.document.sources, &origin).map(|source| source.project.clone());
        self.writing = Some(std::thread::spawn(move || {
            if let Some(base) = base {
                writing::write(&path.with_extension("base"), &base.to_bytes(&folder()))?;
            }
            std::fs::write(path.with_extension("origin"), origin.to_string_lossy().as_bytes()).in_file(&path)?;
            project.save(&path)
        }));
        previous
    }

    /// The path of this viewer's autosave, which is locked on first use.
    fn claim(&mut self) -> Result<PathBuf> {
        if let Some((path, _)) = &self.own {
            return Ok(path.clone());
        }
        let path = folder().join(format!("{}-{}.plenum", jiff::Timestamp::now().as_millisecond(), std::process::id()));
        std::fs::create_dir_all(folder()).in_file(&path)?;
        let lock = std::fs::File::create(path.with_extension("lock")).in_file(&path)?;
        lock.try_lock().ok();
        self.own = Some((path.clone(), lock));
        Ok(path)
    }

    fn finish(&mut self) -> Result<()> {
        self.writing.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }

    /// The work has been saved, or knowingly given up.
    pub fn clear(&mut self) {
        self.finish().ok();
        self.due = None;
        if let Some((path, lock)) = self.own.take() {
            drop(lock);
            discard(&path);
        }
    }
}

/// Writes the autosave and waits for it. Returns its path.
pub fn write_now(world: &mut World) -> Result<PathBuf> {
    world.resource_scope(|world, mut autosave: Mut<Autosave>| {
        autosave.finish().ok();
        autosave.write(Work::of(world))?;
        autosave.finish()?;
        autosave.claim()
    })
}

/// The newest autosave that no running viewer owns.
pub fn abandoned() -> Option<PathBuf> {
    let is_abandoned =
        |path: &PathBuf| std::fs::File::open(path.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
    let saves = std::fs::read_dir(folder()).ok()?.flatten().map(|entry| entry.path());
    saves.filter(|path| path.extension().is_some_and(|ending| ending == "plenum")).filter(is_abandoned).max()
}

fn origin(path: &Path) -> Option<PathBuf> {
    std::fs::read_to_string(path.with_extension("origin")).ok().filter(|origin| !origin.is_empty()).map(PathBuf::from)
}

/// What work an autosave holds, and when it was written, in words.
pub fn describe(path: &Path) -> String {
    let models = || {
        let models = Project::read(path).map(|project| project.models).unwrap_or_default();
        let names: Vec<String> =
            models.iter().filter_map(|model| Some(model.path.file_name()?.display().to_string())).collect();
        if names.is_empty() { "a scene of typed-in elements".into() } else { abridged(&names, NAMED_MODELS) }
    };
    let name = origin(path).map_or_else(models, |origin| origin.display().to_string());
    let written = path
        .metadata()
        .and_then(|about| about.modified())
        .ok()
        .and_then(|time| jiff::ZonedDateTime::try_from(time).ok());
    written.map_or(name.clone(), |time| format!("{name}, as of {}", time.strftime("%F %R")))
}

pub fn recover(path: &Path) -> Result<Draft> {
    let mut draft = Draft::of_project(Project::read(path)?, origin(path));
    // With no base, as in an autosave of version 1, whatever differs from the project's file is asked about.
    let project = Project::read(&path.with_extension("base")).unwrap_or_default();
    draft.sources.extend(origin(path).map(|path| Source::new(&path, project)));
    Ok(draft)
}

pub fn discard(path: &Path) {
    for ending in ["plenum", "origin", "base", "lock"] {
        std::fs::remove_file(path.with_extension(ending)).ok();
    }
}
