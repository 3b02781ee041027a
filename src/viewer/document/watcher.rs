//! Noticing that a model or the project has changed on disk.

use bevy::ecs::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

const WATCH_EVERY: Duration = Duration::from_secs(1);

type Stamp = Option<(SystemTime, u64)>;

struct WatchedFile {
    path: PathBuf,
    /// As it was loaded, or last reported.
    known: Stamp,
    at_last_look: Stamp,
}

impl WatchedFile {
    fn new(path: PathBuf) -> Self {
        let now = stamp(&path);
        Self { path, known: now, at_last_look: now }
    }
}

#[derive(Default)]
struct Watched {
    files: Vec<WatchedFile>,
    changed: Vec<PathBuf>,
}

impl Watched {
    /// Returns whether another file has changed.
    fn look(&mut self) -> bool {
        let before = self.changed.len();
        for file in &mut self.files {
            let now = stamp(&file.path);
            // A file that is still being written differs at every look, and is left until it rests.
            let is_at_rest = now.is_some() && now == file.at_last_look;
            file.at_last_look = now;
            if is_at_rest && now != file.known {
                file.known = now;
                if !self.changed.contains(&file.path) {
                    self.changed.push(file.path.clone());
                }
            }
        }
        self.changed.len() > before
    }
}

/// Looks at the files' dates on a thread of its own, so that an idle window need not wake.
#[derive(Resource, Default)]
pub struct Watcher(Arc<Mutex<Watched>>);

fn stamp(path: &Path) -> Stamp {
    let about = std::fs::metadata(path).ok()?;
    Some((about.modified().ok()?, about.len()))
}

impl Watcher {
    fn state(&self) -> std::sync::MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts looking. `wake` is called when there is a change to show.
    pub fn start(&self, wake: impl Fn() + Send + 'static) {
        let watcher = Self(self.0.clone());
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(WATCH_EVERY);
                if watcher.state().look() {
                    wake();
                }
            }
        });
    }

    pub(super) fn watch(&self, paths: impl Iterator<Item = PathBuf>) {
        *self.state() = Watched { files: paths.map(WatchedFile::new).collect(), changed: Vec::new() };
    }

    /// The project has been saved as `path`, which is watched in place of `old`. That change is our own.
    pub(super) fn note_saved(&self, old: Option<&Path>, path: &Path) {
        let mut state = self.state();
        state.files.retain(|file| Some(file.path.as_path()) != old);
        state.changed.retain(|changed| Some(changed.as_path()) != old);
        state.files.push(WatchedFile::new(path.into()));
    }

    pub fn changed(&self) -> Vec<PathBuf> {
        self.state().changed.clone()
    }

    pub(super) fn dismiss(&self) {
        self.state().changed.clear();
    }
}
