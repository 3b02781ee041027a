//! Writing a hospital into a folder, without replacing anything that a person made or changed.

use super::site::TRADES;
use super::{Hospital, author};
use crate::error::{Error, InFile, Result};
use crate::formats::fingerprint::{fingerprint, fingerprint_text};
use crate::formats::{files, ifc, json, writing};
use std::path::{Path, PathBuf};

/// Holds the fingerprints of the models last written into its folder.
const RECEIPT: &str = ".plenum-generated";

fn receipt_line(bytes: &[u8]) -> String {
    fingerprint_text(fingerprint(bytes)) + "\n"
}

impl Hospital {
    /// Writes the models and `planted.txt`, and returns the models' paths.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        std::fs::create_dir_all(folder).in_file(folder)?;
        let receipt = std::fs::read_to_string(folder.join(RECEIPT)).ok();
        let is_untouched = |old: &[u8]| match &receipt {
            Some(receipt) => receipt.contains(&receipt_line(old)),
            None => old.starts_with(author::HEADER.as_bytes()) && !ifc::is_edited_copy(old),
        };
        let mut changed = Vec::new();
        for name in TRADES.map(|trade| format!("{trade}.ifc")) {
            let path = folder.join(&name);
            let old = path.exists().then(|| files::read(&path)).transpose()?;
            let new = self.files.iter().find(|(own, _)| *own == name).map(|(_, text)| text.as_bytes());
            match (old.as_deref(), new) {
                (Some(old), Some(new)) if old == new => {}
                (Some(old), Some(_)) if !is_untouched(old) => {
                    return Err(Error::file(&path, "Plenum never writes over a model file; choose another folder"));
                }
                (_, Some(new)) => changed.push((path, new)),
                // A small hospital has no elements in some trades, and must not be mixed with an earlier one's.
                (Some(old), None) if old.starts_with(author::HEADER.as_bytes()) => {
                    return Err(Error::file(&path, "it belongs to an earlier, larger hospital; choose another folder"));
                }
                (_, None) => {}
            }
        }
        // The receipt goes first and keeps its old lines, so that a run cut short can be repeated.
        let known = receipt.unwrap_or_default();
        let lines = self.files.iter().map(|(_, text)| receipt_line(text.as_bytes()));
        let added: String = lines.filter(|line| !known.contains(line)).collect();
        if !added.is_empty() {
            writing::write(&folder.join(RECEIPT), (known + &added).as_bytes())?;
        }
        changed.into_iter().try_for_each(|(path, bytes)| writing::write(&path, bytes))?;
        writing::write(&folder.join("planted.txt"), &json::to_bytes(&self.planted, 1))?;
        Ok(self.files.iter().map(|(name, _)| folder.join(name)).collect())
    }
}
