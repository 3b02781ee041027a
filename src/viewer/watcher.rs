//! Noticing that a model has changed on disk.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

const WATCH_EVERY: Duration = Duration::from_secs(1);

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct Watched {
    /// Each file as it was loaded, and as it was at the last look.
    files: Vec<(PathBuf, [Stamp; 2])>,
    changed: Vec<PathBuf>,
}

/// Looks at the models' dates on a thread of its own, so that an idle window need not wake.
#[derive(Default)]
pub struct Watcher(Arc<Mutex<Watched>>);

fn stamp(path: &Path) -> Stamp {
    let about = std::fs::metadata(path).ok()?;
    Some((about.modified().ok()?, about.len()))
}

impl Watcher {
    fn state(&self) -> std::sync::MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start(&self, wake: Arc<dyn Fn() + Send + Sync>) {
        let watcher = Self(self.0.clone());
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(WATCH_EVERY);
                let Watched { files, changed } = &mut *watcher.state();
                for (path, [known, last]) in files {
                    // A file that is still being written differs at every look, and is left until it rests.
                    let now = stamp(path);
                    if std::mem::replace(last, now) == now
                        && now.is_some()
                        && std::mem::replace(known, now) != now
                        && !changed.contains(path)
                    {
                        changed.push(path.clone());
                        wake();
                    }
                }
            }
        });
    }

    pub fn watch(&self, paths: impl Iterator<Item = PathBuf>) {
        *self.state() =
            Watched { files: paths.map(|path| (path.clone(), [stamp(&path); 2])).collect(), changed: Vec::new() };
    }

    pub fn changed(&self) -> Vec<PathBuf> {
        self.state().changed.clone()
    }

    pub fn dismiss(&self) {
        self.state().changed.clear();
    }
}
