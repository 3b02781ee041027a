//! Writing an edited copy of each model into a folder.

use super::edit::{self, FileEdits};
use crate::error::{Error, InFile, Result};
use crate::formats::fingerprint::fingerprint;
use crate::formats::ifc::read::source::unwrap;
use crate::formats::{files, writing};
use crate::progress::Progress;
use crate::scene::Layout;
use std::path::{Path, PathBuf};

/// Returns the paths of the copies. All are made before any is written, so a fault or a cancel writes none.
pub fn export(layout: &Layout, folder: &Path, progress: &Progress) -> Result<Vec<PathBuf>> {
    let building = &layout.building;
    let mut copies: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for (index, file) in (0..).zip(&building.files).filter(|(_, file)| !file.is_typed()) {
        progress.proceed()?;
        progress.set(&format!("Editing a copy of {}", file.name()), index as f32 / building.files.len() as f32);
        let mut target = folder.join(file.name()).with_extension("ifc");
        if copies.iter().any(|(taken, _)| *taken == target) {
            target = folder.join(format!("{}.ifc", file.key));
        }
        let bytes = files::read(&file.path)?;
        if Some(fingerprint(&bytes)) != file.fingerprint {
            return Err(Error::file(&file.path, "it has changed since it was opened; reload it first"));
        }
        let source = unwrap(&file.path, bytes).in_file(&file.path)?;
        let copy = edit::edited(&source, layout, &FileEdits::of(layout, index)).in_file(&file.path)?;
        let is_source = building.files.iter().any(|other| files::same_file(&other.path, &target));
        let replaceable = |old: Vec<u8>| old == source || edit::is_edited_copy(&old);
        if is_source || (target.exists() && !replaceable(files::read(&target)?)) {
            return Err(Error::file(&target, "Plenum never writes over a model file; choose another folder"));
        }
        copies.push((target, copy));
    }
    if copies.is_empty() {
        let cause = "there is no IFC model to export; typed-in elements are saved in the project";
        return Err(Error::Request(cause.into()));
    }
    progress.proceed()?;
    std::fs::create_dir_all(folder).in_file(folder)?;
    copies.into_iter().map(|(path, bytes)| writing::write(&path, &bytes).map(|()| path)).collect()
}
