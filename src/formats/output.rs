//! Writing an export, which may not take the place of a model or a project.

use super::files::{extension, is_project, refuse_model};
use super::project::Project;
use super::writing::write;
use crate::error::{Error, Result};
use std::path::Path;

/// Writes a report or a picture. It may replace an earlier one, but never a model or a project.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    refuse_model(path)?;
    if extension(path) == "plenum" || (is_project(path) && path.is_file() && Project::read(path).is_ok()) {
        return Err(Error::file(path, "a report may not take the place of a project; choose another name"));
    }
    write(path, bytes)
}
