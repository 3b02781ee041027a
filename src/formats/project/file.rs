//! Reading and saving the project file.

use super::Project;
use super::faults;
use super::migration::migrate;
use crate::error::{Error, InFile, Result};
use crate::formats::{files, json, writing};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::path::Path;

pub const VERSION: u32 = 3;

impl Project {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of_file(path, &files::read(path)?)
    }

    /// `bytes` are those of the file at `path`.
    pub fn of_file(path: &Path, bytes: &[u8]) -> Result<Self> {
        if let Some(what) = files::foreign(path, bytes) {
            return Err(Error::file(path, what));
        }
        let text = files::decode(bytes, encoding_rs::UTF_8).in_file(path)?;
        let mut project = Self::parse(&text).in_file(path)?;
        // A save goes to the file that a link leads to, and gives the models' paths from there.
        let real = if path.is_symlink() { files::resolved(path) } else { path.into() };
        let folder = real.parent().unwrap_or(Path::new(""));
        for model in &mut project.models {
            // A project typed on Windows must open elsewhere too.
            model.path = folder.join(model.path.to_string_lossy().replace('\\', "/"));
        }
        Ok(project)
    }

    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        // The version is read alone first, so that a newer file is called that, and not misspelt.
        #[derive(Deserialize)]
        struct Header {
            version: Option<u32>,
            stats: Option<serde::de::IgnoredAny>,
        }
        let explain = |error: serde_json::Error| faults::explain(&error, text);
        if !text.trim_start().starts_with('{') {
            return Err("this is not a project: it does not start with `{`".into());
        }
        let header = serde_json::from_str::<Header>(text).map_err(explain)?;
        match header.version {
            _ if header.stats.is_some() => {
                return Err("this is a report from `plenum check`, not a project; make one with --save".into());
            }
            None | Some(1..=VERSION) => {}
            Some(0) => return Err("there is no project version 0; the first is 1".into()),
            Some(newer) => {
                return Err(format!(
                    "it is a version {newer} project, from a newer Plenum; this one reads up to version {VERSION}"
                ));
            }
        }
        let mut project: Self = serde_json::from_str(text).map_err(explain)?;
        project.settle()?;
        let version = project.version.take();
        migrate(&mut project, version);
        // A script may have put a clash in an issue of its own.
        project.issues.enter_new(&project.clashes);
        Ok(project)
    }

    /// The file's contents, with model paths relative to `folder`.
    pub fn to_bytes(&self, folder: &Path) -> Vec<u8> {
        let mut saved = Self { version: Some(VERSION), units: Some("m".into()), ..self.clone() };
        saved.models.iter_mut().for_each(|model| model.path = files::relative(&model.path, folder).into());
        json::to_bytes(&saved, 2)
    }

    /// Refuses a path that no project may be saved as.
    pub fn check_name(path: &Path) -> Result<()> {
        files::refuse_model(path)?;
        if files::is_project(path) {
            Ok(())
        } else {
            Err(Error::file(path, "a project's name must end in .plenum or .json"))
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        Self::check_name(path)?;
        let mut ids = FxHashSet::default();
        if let Some(twice) = self.elements.iter().find(|element| !ids.insert(&element.id)) {
            return Err(Error::file(
                path,
                format!("two of the open projects have an element `{}`, so they cannot be saved as one", twice.id),
            ));
        }
        writing::write(path, &self.to_bytes(files::resolved(path).parent().unwrap_or(Path::new(""))))
    }
}
