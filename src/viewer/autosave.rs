//! Keeping unsaved work safe from a crash.

use crate::error::{InFile, Result};
use crate::formats::files::resolved;
use crate::formats::folders;
use crate::formats::project::Project;
use crate::workspace::Draft;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Unsaved work is written this long after the first change that is not yet safe.
const AUTOSAVE_AFTER: Duration = Duration::from_secs(3);

/// An autosave is `NAME.plenum`, with the path of its own project in `NAME.origin`. A running viewer
/// holds a lock on `NAME.lock`, so an autosave without one was left by a crash.
#[derive(Default)]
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
    pub fn write(&mut self, project: Project, origin: Option<&Path>) -> Result<()> {
        self.due = None;
        let previous = self.finish();
        if self.own.is_none() {
            let path =
                folder().join(format!("{}-{}.plenum", jiff::Timestamp::now().as_millisecond(), std::process::id()));
            let lock = std::fs::create_dir_all(folder())
                .and_then(|()| std::fs::File::create(path.with_extension("lock")))
                .in_file(&path)?;
            lock.try_lock().ok();
            self.own = Some((path, lock));
        }
        if let Some((path, _)) = &self.own {
            let (path, origin) = (path.clone(), origin.map(resolved).unwrap_or_default());
            let write = move || {
                std::fs::write(path.with_extension("origin"), origin.to_string_lossy().as_bytes())
                    .in_file(&path)
                    .and_then(|()| project.save(&path))
            };
            self.writing = Some(std::thread::spawn(write));
        }
        previous
    }

    pub fn finish(&mut self) -> Result<()> {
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

/// The newest autosave that no running viewer owns.
pub fn abandoned() -> Option<PathBuf> {
    let is_abandoned =
        |path: &PathBuf| std::fs::File::open(path.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
    let saves = std::fs::read_dir(folder()).ok()?.flatten().map(|entry| entry.path());
    saves.filter(|path| path.extension().is_some_and(|ending| ending == "plenum")).filter(is_abandoned).max()
}

pub fn recover(path: &Path) -> Result<Draft> {
    let origin = std::fs::read_to_string(path.with_extension("origin")).ok().filter(|origin| !origin.is_empty());
    Ok(Draft::of_project(Project::read(path)?, origin.map(PathBuf::from)))
}

pub fn discard(path: &Path) {
    for ending in ["plenum", "origin", "lock"] {
        std::fs::remove_file(path.with_extension(ending)).ok();
    }
}
