//! Writing a hospital into a folder, without replacing anything that a person made or changed.

use super::site::TRADES;
use super::{Hospital, author};
use crate::error::{Error, InFile, Result};
use crate::formats::receipt::Receipt;
use crate::formats::{files, json, writing};
use std::path::{Path, PathBuf};

/// Holds the fingerprints of the models last written into its folder.
const RECEIPT: &str = ".plenum-generated";

impl Hospital {
    /// Writes the models and `planted.txt`, and returns the models' paths.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        std::fs::create_dir_all(folder).in_file(folder)?;
        for name in TRADES.map(|trade| format!("{trade}.ifc")) {
            // A small hospital has no elements in some trades, and must not be mixed with an earlier one's.
            let path = folder.join(&name);
            let is_left_over = self.files.iter().all(|(own, _)| *own != name) && path.exists();
            if is_left_over && files::read(&path)?.starts_with(author::HEADER.as_bytes()) {
                return Err(Error::file(&path, "it belongs to an earlier, larger hospital; choose another folder"));
            }
        }
        let paths: Vec<PathBuf> = self.files.iter().map(|(name, _)| folder.join(name)).collect();
        let models = paths.iter().zip(&self.files).map(|(path, (_, text))| (path.as_path(), text.as_bytes()));
        Receipt::read(folder.join(RECEIPT)).write(&Vec::from_iter(models))?;
        writing::write(&folder.join("planted.txt"), &json::to_bytes(&self.planted, 1))?;
        Ok(paths)
    }
}
