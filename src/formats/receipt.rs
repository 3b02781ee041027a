//! Remembering which models Plenum has written into a folder, so that it replaces no other.

use super::fingerprint::{fingerprint, fingerprint_text};
use super::{files, writing};
use crate::error::{Error, InFile, Result};
use std::path::{Path, PathBuf};

/// A hidden file that holds the fingerprint of each model that one command has written beside it.
pub struct Receipt {
    path: PathBuf,
    lines: String,
}

fn line_for(bytes: &[u8]) -> String {
    fingerprint_text(fingerprint(bytes)) + "\n"
}

impl Receipt {
    pub fn read(path: PathBuf) -> Self {
        Self { lines: std::fs::read_to_string(&path).unwrap_or_default(), path }
    }

    /// Writes each model to its path. If that would replace a file which was not written here, or which has been changed
    /// since, it writes none.
    pub fn write(mut self, models: &[(&Path, &[u8])]) -> Result<()> {
        let mut due = Vec::new();
        for &(path, new) in models {
            let old = if path.exists() { Some(files::read(path)?) } else { None };
            match old {
                Some(old) if old == new => {}
                Some(old) if !self.lines.contains(&line_for(&old)) => {
                    let cause = "Plenum never writes over a model file that it did not write here, or that has been \
                                 changed since; move it away, or choose another place";
                    return Err(Error::file(path, cause));
                }
                _ => due.push((path, new)),
            }
        }
        let Some(&(first, _)) = due.first() else { return Ok(()) };
        for (_, new) in &due {
            let line = line_for(new);
            if !self.lines.contains(&line) {
                self.lines += &line;
            }
        }
        // The receipt goes first and keeps its old lines, so that a run cut short can be repeated.
        match writing::write(&self.path, self.lines.as_bytes()) {
            Err(Error::File { cause, .. }) => Err(cause).in_file(first),
            _ => due.into_iter().try_for_each(|(path, bytes)| writing::write(path, bytes)),
        }
    }
}
