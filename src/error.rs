//! The one error type. Every message names the file and the cause.

use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// A project names a model that is not where it was.
    #[error("{0}: the model is not there any more; if it has moved, run `plenum review PROJECT --replace {0} NEW.ifc`, or `--remove` it", path.display())]
    ModelMoved { path: PathBuf, key: String },
    /// Someone else has saved the project since it was opened, and both have changed these things.
    #[error("{}: it was saved by someone else meanwhile, and both of you changed {}; nothing was saved", path.display(), what.join("; "))]
    Conflict { path: PathBuf, what: Vec<String> },
    #[error("{0}")]
    Request(String),
    #[error("cancelled")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// Names the file in an error that gives only the cause.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: ToString> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::file(path, cause))
    }
}
