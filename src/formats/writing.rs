//! Writing a file without ever losing the old one, and taking turns at it.

use super::files::resolved;
use crate::error::{Error, Result};
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A file is written under a name of this and six random letters, and then renamed.
const DRAFT_PREFIX: &str = ".plenum-";
const DRAFT_LETTERS: usize = 6;
/// An empty draft may be one whose writer is about to lock it, until it is this old.
const FRESH_DRAFT: Duration = Duration::from_secs(60);
/// No save takes this long, so whoever holds the lock is stuck.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const RETRY_AFTER: Duration = Duration::from_millis(5);

/// On Windows a virus scanner or an indexer holds a file for a moment, and a rename fails meanwhile.
const RENAME_PATIENCE: Duration = Duration::from_secs(if cfg!(windows) { 5 } else { 0 });

/// Writes beside `path` and then renames, so that a crash or a full disk leaves the old file whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

fn not_written(path: &Path, cause: std::io::Error) -> Error {
    Error::file(path, format!("could not be written ({cause}); any earlier file is unchanged"))
}

pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
    let attempt = || {
        let old = std::fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe cannot be replaced, only written to.
            return fill(&mut File::options().write(true).open(path)?);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(std::io::Error::other("the file is read-only"));
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(Path::new("."));
        remove_dead_drafts(folder);
        let create = |name: &Path| File::create_new(name);
        let mut draft =
            tempfile::Builder::new().prefix(DRAFT_PREFIX).rand_bytes(DRAFT_LETTERS).make_in(folder, create)?;
        // The lock marks the draft as alive. Where there are no locks, no draft is ever taken for dead.
        draft.as_file().lock().ok();
        fill(draft.as_file_mut())?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        match draft.as_file().sync_all() {
            // macOS asks for a full flush, which an SMB share refuses. What was written is there all the same.
            Err(cause) if is_unsupported(&cause) => {}
            other => other?,
        }
        let mut draft = Some(draft);
        patiently(RENAME_PATIENCE, || match draft.take().map(|file| file.persist(&target)) {
            Some(Err(failure)) => {
                draft = Some(failure.file);
                Err(failure.error)
            }
            _ => Ok(()),
        })
    };
    attempt().map_err(|cause| not_written(path, cause))
}

/// Whether the file system has no such operation, as against having failed at it.
pub(super) fn is_unsupported(cause: &std::io::Error) -> bool {
    /// `ENOTTY` and `ENOTSUP` on macOS, to which Rust gives no kind.
    const CODES: [i32; 2] = [25, 45];
    let has_code = cfg!(target_os = "macos") && cause.raw_os_error().is_some_and(|code| CODES.contains(&code));
    has_code || matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// Tries again while another program seems to hold the file.
pub(super) fn patiently(patience: Duration, mut attempt: impl FnMut() -> std::io::Result<()>) -> std::io::Result<()> {
    /// `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION` on Windows.
    const CODES: [i32; 2] = [32, 33];
    let is_held = |cause: &std::io::Error| {
        cause.kind() == ErrorKind::PermissionDenied || cause.raw_os_error().is_some_and(|code| CODES.contains(&code))
    };
    let started = Instant::now();
    loop {
        match attempt() {
            Err(cause) if is_held(&cause) && started.elapsed() < patience => std::thread::sleep(RETRY_AFTER),
            outcome => return outcome,
        }
    }
}

/// Removes what writers that were killed have left in a folder.
fn remove_dead_drafts(folder: &Path) {
    let is_dead = |entry: &std::fs::DirEntry| -> Option<bool> {
        let name = entry.file_name();
        let letters = name.to_str()?.strip_prefix(DRAFT_PREFIX)?;
        let about = entry.metadata().ok().filter(|about| about.is_file() && letters.len() == DRAFT_LETTERS)?;
        let was_begun = about.len() > 0 || about.modified().ok()?.elapsed().ok()? > FRESH_DRAFT;
        Some(was_begun && File::open(entry.path()).ok()?.try_lock().is_ok())
    };
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_dead(&entry) == Some(true) {
            std::fs::remove_file(entry.path()).ok();
        }
    }
}

/// The right to read a file and then replace it, with nobody else doing so in between.
///
/// Replacing a file would lose a lock on it, so the lock is on a second file, which is there only meanwhile.
pub struct Turn {
    path: PathBuf,
    lock: File,
}

impl Turn {
    pub fn wait_for(target: &Path) -> Result<Self> {
        let real = resolved(target);
        let path = real.with_file_name(format!(".{}.lock", real.file_name().unwrap_or_default().display()));
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT {
            let lock = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(&path)
                .map_err(|cause| not_written(target, cause))?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => {}
                // The last holder has taken this one away since it was opened.
                Ok(()) if lock.metadata().is_ok_and(|about| about.len() > 0) => {}
                // On a file system with no locks, merging is still far better than not saving.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Self { path, lock }),
            }
            std::thread::sleep(RETRY_AFTER);
        }
        Err(Error::file(target, format!("another program has held {} for too long; nothing was saved", path.display())))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if std::fs::remove_file(&self.path).is_ok() {
            self.lock.write_all(b"spent").ok();
        }
    }
}
