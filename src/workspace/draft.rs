//! What to open, before any model is read.

use super::work::Work;
use crate::broad_phase::Method;
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::project::{ModelEntry, Project};
use crate::model::rules::MAX_RULES;
use crate::review::Record;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub project: Project,
    /// The project file that it came from.
    pub path: Option<PathBuf>,
    pub method: Method,
    /// The files that the project's typed-in elements came from, each with how many it gave.
    pub(super) typed_sources: Vec<(PathBuf, usize)>,
    pub(super) notes: Vec<String>,
}

impl Draft {
    /// Any mix of models and projects.
    pub fn of_files(paths: &[PathBuf]) -> Result<Self> {
        let mut draft = Self::default();
        draft.add_all(paths).map(|()| draft)
    }

    pub fn of_project(project: Project, path: Option<PathBuf>) -> Self {
        let typed_sources = vec![(path.clone().unwrap_or_default(), project.elements.len())];
        let mut draft = Self { project, path, typed_sources, ..Self::default() };
        std::mem::take(&mut draft.project.models).into_iter().for_each(|model| draft.add_model(model));
        draft
    }

    /// The project as it stands, to be opened again with other files.
    pub fn of_work(work: Work) -> Self {
        Self::of_project(work.project(), work.document.path.clone())
    }

    /// Adds the files, and those that any wildcards among them match.
    pub fn add_all(&mut self, paths: &[PathBuf]) -> Result<()> {
        files::expanded(paths)?.iter().try_for_each(|path| self.add(path))
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        if !files::is_project(path) {
            // A model named here and not found is a plain error, not a project's model that has moved.
            std::fs::metadata(path).map_err(|cause| Error::file(path, cause))?;
            self.add_model(ModelEntry { path: path.into(), ..ModelEntry::default() });
            return Ok(());
        }
        if self.typed_sources.iter().any(|(known, _)| files::same_file(known, path)) {
            self.notes.push(format!("{}: it was given twice, and is opened once", path.display()));
            return Ok(());
        }
        let other = Project::read(path)?;
        let own = &mut self.project;
        if !other.clashes.is_empty() && own.clashes.iter().any(Record::has_decisions) {
            return Err(Error::file(
                path,
                "it holds a review, and so does a project opened with it; open one at a time",
            ));
        }
        if !other.clashes.is_empty() {
            own.clashes = other.clashes;
        }
        own.last_clash_number = own.last_clash_number.max(other.last_clash_number);
        own.tolerance = other.tolerance.or(own.tolerance);
        own.clearance = other.clearance.or(own.clearance);
        own.ignore = other.ignore.or(own.ignore);
        self.typed_sources.push((path.into(), other.elements.len()));
        own.elements.extend(other.elements);
        own.rules.extend(other.rules);
        own.locked.extend(other.locked);
        own.moves.extend(other.moves);
        own.proposals.extend(other.proposals);
        own.topics.extend(other.topics);
        if own.rules.len() > MAX_RULES {
            return Err(Error::file(path, "together the projects have more rules than the limit"));
        }
        other.models.into_iter().for_each(|model| self.add_model(model));
        self.path.get_or_insert_with(|| path.into());
        Ok(())
    }

    fn add_model(&mut self, mut model: ModelEntry) {
        let models = &mut self.project.models;
        if let Some(known) = models.iter_mut().find(|known| files::same_file(&known.path, &model.path)) {
            if model.key.is_empty() && known.fingerprint.is_empty() {
                self.notes.push(format!("{}: it was given twice, and is opened once", model.path.display()));
            } else if !model.key.is_empty() {
                *known = ModelEntry { path: known.path.clone(), ..model };
            }
            return;
        }
        let stem = if model.key.is_empty() {
            model.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        } else {
            model.key
        };
        let keys = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        model.key = keys
            .into_iter()
            .find(|key| !key.is_empty() && models.iter().all(|known| known.key != *key))
            .unwrap_or_default();
        models.push(model);
    }

    /// Points the model known by `old` (its path, file name or key) at another file.
    pub fn replace(&mut self, old: &Path, new: &Path) -> Result<()> {
        std::fs::metadata(new).map_err(|cause| Error::file(new, cause))?;
        let models = &mut self.project.models;
        let tests: [&dyn Fn(&ModelEntry) -> bool; 3] =
            [&|model| old.as_os_str() == model.key.as_str(), &|model| files::same_file(&model.path, old), &|model| {
                model.path.file_name() == old.file_name()
            }];
        let matches = |test: &dyn Fn(&ModelEntry) -> bool| {
            (0..models.len()).filter(|&index| test(&models[index])).collect::<Vec<_>>()
        };
        let Some(&[index]) = tests.into_iter().map(matches).find(|found| !found.is_empty()).as_deref() else {
            let known: Vec<String> =
                models.iter().map(|model| format!("{} ({})", model.key, model.path.display())).collect();
            return Err(Error::file(
                old,
                format!("this does not name one model of the project, which has: {}", known.join(", ")),
            ));
        };
        if (0..models.len()).any(|other| other != index && files::same_file(&models[other].path, new)) {
            return Err(Error::file(new, "this is already another model of the project"));
        }
        models[index].path = new.into();
        Ok(())
    }

    /// Carries on from the project at `path`, if it is one about these same models.
    pub fn continue_from(&mut self, path: &Path) -> Result<()> {
        if self.path.is_some() || !path.is_file() || !files::is_project(path) {
            return Ok(());
        }
        let mut old = Self::of_files(&[path.into()])?;
        let given = &self.project.models;
        let counterpart = |model: &ModelEntry| {
            given
                .iter()
                .find(|new| files::same_file(&new.path, &model.path))
                .or_else(|| given.iter().find(|new| new.key == model.key))
        };
        if let Some(paths) =
            old.project.models.iter().map(|model| Some(counterpart(model)?.path.clone())).collect::<Option<Vec<_>>>()
            && !paths.is_empty()
        {
            old.project.models.iter_mut().zip(paths).for_each(|(model, path)| model.path = path);
            let added: Vec<ModelEntry> = given
                .iter()
                .filter(|new| old.project.models.iter().all(|model| model.path != new.path))
                .cloned()
                .collect();
            added.into_iter().for_each(|model| old.add_model(model));
            *self = old;
        }
        Ok(())
    }
}
