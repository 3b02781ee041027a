//! Writing an edited copy of each model into a folder.

use super::edit::{self, FileEdits};
use crate::error::{Error, InFile, Result};
use crate::formats::files;
use crate::formats::fingerprint::fingerprint;
use crate::formats::ifc::read::source::unwrap;
use crate::formats::receipt::Receipt;
use crate::model::File;
use crate::progress::Progress;
use crate::scene::Layout;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

const RECEIPT: &str = ".plenum-exported";

/// Returns the paths of the copies. All are made before any is written, so a fault or a cancel writes none.
pub fn export(layout: &Layout, folder: &Path, progress: &Progress) -> Result<Vec<PathBuf>> {
    let building = &layout.building;
    let mut copies: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    let mut names = FxHashSet::default();
    for (index, file) in (0..).zip(&building.files).filter(|(_, file)| !file.is_typed()) {
        progress.proceed()?;
        progress.set(&format!("Editing a copy of {}", file.name()), index as f32 / building.files.len() as f32);
        let target = folder.join(free_name(file, &mut names));
        let bytes = files::read(&file.path)?;
        if Some(fingerprint(&bytes)) != file.fingerprint {
            return Err(Error::file(&file.path, "it has changed since it was opened; reload it first"));
        }
        let source = unwrap(&file.path, bytes).in_file(&file.path)?;
        let copy = edit::edited(&source, layout, &FileEdits::of(layout, index)).in_file(&file.path)?;
        if building.files.iter().any(|other| files::same_file(&other.path, &target)) {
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
    let models = copies.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()));
    Receipt::read(folder.join(RECEIPT)).write(&Vec::from_iter(models))?;
    Ok(copies.into_iter().map(|(path, _)| path).collect())
}

/// The name of a model's copy. `taken` has the others' in small letters, since Windows and macOS ignore the case.
fn free_name(file: &File, taken: &mut FxHashSet<String>) -> String {
    let own = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let key = file.key.replace(['/', '\\', ':'], "-");
    let numbered = (2..).map(|number| format!("{key}-{number}"));
    let stem = [own, key.clone()].into_iter().chain(numbered).find(|stem| taken.insert(stem.to_lowercase()));
    stem.unwrap_or_default() + ".ifc"
}
