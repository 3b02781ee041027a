//! The demo. Its models are real files, so that it can be saved and exported like any other.

use super::draft::Draft;
use crate::error::Result;
use crate::formats::folders;
use crate::formats::generate::Hospital;
use std::path::{Path, PathBuf};

/// Its usual folder, and the one that serves when that cannot be written.
fn places() -> [PathBuf; 2] {
    [folders::data().join("demo"), std::env::temp_dir().join("plenum-demo")]
}

pub fn is_demo_model(path: &Path) -> bool {
    places().iter().any(|folder| path.starts_with(folder))
}

impl Draft {
    pub fn demo() -> Result<Self> {
        let hospital = Hospital::demo();
        let [usual, spare] = places();
        Self::of_files(&hospital.write(&usual).or_else(|_| hospital.write(&spare))?)
    }
}
