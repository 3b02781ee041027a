//! What to open, before any model is read.

use super::document::Source;
use super::merge::{Side, combine, merge};
use super::work::Work;
use crate::broad_phase::Method;
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::project::ProposalEntry;
use crate::formats::project::{ModelEntry, Project};
use crate::formats::writing::Turn;
use crate::model::rules::MAX_RULES;
use crate::words::abridged;
use std::mem::take;
use std::path::{Path, PathBuf};

/// A note names this many new numbers.
const NAMED: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub project: Project,
    /// The project file that it came from.
    pub path: Option<PathBuf>,
    pub method: Method,
    pub sources: Vec<Source>,
    /// The keys of the models that were taken out of the project.
    pub(super) removed: Vec<String>,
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
        take(&mut draft.project.models).into_iter().for_each(|model| draft.add_model(model));
        draft
    }

    /// The project as it stands, to be opened again with other files.
    pub fn of_work(work: Work) -> Self {
        Self { sources: work.document.sources.clone(), ..Self::of_project(work.project(), work.document.path.clone()) }
    }

    /// Takes in what others have saved to the project's file. `prefer` settles what both have changed.
    pub fn take_in_saved(&mut self, prefer: Option<Side>) -> Result<()> {
        let base =
            self.path.as_deref().filter(|path| path.is_file()).and_then(|path| Source::among(&self.sources, path));
        let Some(base) = base else { return Ok(()) };
        let path = base.path.clone();
        if let Some(theirs) = base.changed(&path)? {
            let merged = merge(&base.project, &self.project, &theirs.project, prefer, &path)?.project;
            *self = Self { sources: vec![theirs], method: self.method, ..Self::of_project(merged, Some(path)) };
        }
        Ok(())
    }

    /// Adds the files, and those that any wildcards among them match. Templates count last, wherever they are named.
    pub fn add_all(&mut self, paths: &[PathBuf]) -> Result<()> {
        let mut templates = Vec::new();
        for path in files::expanded(paths)? {
            self.add(&path, &mut templates)?;
        }
        templates.into_iter().try_for_each(|(template, path)| self.take_in(template, &path))
    }

    /// A template is only put among `templates`.
    fn add(&mut self, path: &Path, templates: &mut Vec<(Project, PathBuf)>) -> Result<()> {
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
        let source = Source::read(path)?;
        let other = Project::clone(&source.project);
        if other.template {
            templates.push((other, path.into()));
            return Ok(());
        }
        self.sources.push(source);
        self.path.get_or_insert_with(|| path.into());
        self.take_in(other, path)
    }

    /// Takes what a template holds. Of a project, it takes what a template of that would hold.
    pub fn use_template(&mut self, path: &Path) -> Result<()> {
        let template = Project::read(path)?.to_template();
        self.take_in(template, path)
    }

    fn take_in(&mut self, mut other: Project, path: &Path) -> Result<()> {
        let own = &mut self.project;
        if !other.clashes.is_empty() && own.is_reviewed() {
            return Err(Error::file(
                path,
                "it holds a review, and so does a project opened with it; open one at a time",
            ));
        }

        own.frame = own.frame.take().or(other.frame.take());

        own.natures
            .retain(|set| other.natures.iter().all(|new| !new.is_for(set.families.each_ref().map(String::as_str))));
        own.natures.append(&mut other.natures);
        own.opening_oversize = other.opening_oversize.or(own.opening_oversize);
        own.opening_merge = other.opening_merge.or(own.opening_merge);
        own.fix_limits = other.fix_limits.take().or(own.fix_limits.take());
        own.tolerance = other.tolerance.or(own.tolerance);
        own.clearance = other.clearance.or(own.clearance);
        own.ignore = other.ignore.or(own.ignore);
        self.typed_sources.push((path.into(), other.elements.len()));
        own.elements.append(&mut other.elements);
        own.take_rules(&mut other);
        if !other.levels.is_empty() {
            own.levels = take(&mut other.levels);
        }
        own.locked.append(&mut other.locked);
        // Where both have decided about one family, the later decision stands.
        own.trades.retain(|known| known.element.is_some() || other.trades.iter().all(|new| new.family != known.family));
        own.trades.append(&mut other.trades);
        own.joints.append(&mut other.joints);
        own.aside.append(&mut other.aside);
        own.moves.append(&mut other.moves);
        let numbers =
            ProposalEntry::numbers_to_part(&Vec::from_iter(&own.proposals), &Vec::from_iter(&other.proposals));
        other.proposals.iter_mut().for_each(|proposal| proposal.renumber(&numbers));
        own.proposals.append(&mut other.proposals);
        own.confirmed_removals.append(&mut other.confirmed_removals);
        own.coarse_moves.append(&mut other.coarse_moves);
        if own.rules.len() > MAX_RULES {
            return Err(Error::file(path, "together the projects have more rules than the limit"));
        }
        for model in take(&mut other.models) {
            self.add_model(model);
        }
        let renaming = combine(&mut self.project, other);
        if !renaming.is_empty() {
            self.notes.push(format!(
                "{}: it and a project opened with it use the same numbers, so some have new ones: {}",
                path.display(),
                abridged(&renaming.sentences(), NAMED).replace(".,", ",")
            ));
        }
        Ok(())
    }

    fn add_model(&mut self, mut model: ModelEntry) {
        let models = &mut self.project.models;
        if let Some(known) = models.iter_mut().find(|known| files::same_file(&known.path, &model.path)) {
            if model.key.is_empty() && known.fingerprint.is_empty() {
                self.notes.push(format!("{}: it was given twice, and is opened once", model.path.display()));
            } else if !model.key.is_empty() {
                for side in self.project.clashes.iter_mut().flat_map(|record| [&mut record.a, &mut record.b]) {
                    if side.model == known.key {
                        side.model.clone_from(&model.key);
                    }
                }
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

    /// The index of the one model that `name` is the path, file name or key of.
    pub fn model_named(&self, name: &Path) -> Result<usize> {
        let models = &self.project.models;
        let tests: [&dyn Fn(&ModelEntry) -> bool; 3] =
            [&|model| name.as_os_str() == model.key.as_str(), &|model| files::same_file(&model.path, name), &|model| {
                model.path.file_name() == name.file_name()
            }];
        let passing = |test: &dyn Fn(&ModelEntry) -> bool| {
            Vec::from_iter((0..models.len()).filter(|&index| test(&models[index])))
        };
        if let Some(&[index]) = tests.into_iter().map(passing).find(|found| !found.is_empty()).as_deref() {
            return Ok(index);
        }
        let known: Vec<String> =
            models.iter().map(|model| format!("{} ({})", model.key, model.path.display())).collect();
        Err(Error::file(name, format!("this does not name one model of the project, which has: {}", known.join(", "))))
    }

    /// Points the model known by `old` at another file.
    pub fn replace(&mut self, old: &Path, new: &Path) -> Result<()> {
        std::fs::metadata(new).map_err(|cause| Error::file(new, cause))?;
        let index = self.model_named(old)?;
        let models = &mut self.project.models;
        if (0..models.len()).any(|other| other != index && files::same_file(&models[other].path, new)) {
            let cause = "this is already another model of the project; if two were merged into it, remove the second";
            return Err(Error::file(new, cause));
        }
        models[index].path = new.into();
        Ok(())
    }

    /// Takes a model out, whether or not its file is there. Decisions about its elements stay.
    pub fn remove(&mut self, name: &Path) -> Result<()> {
        let index = self.model_named(name)?;
        self.removed.push(self.project.models.remove(index).key);
        Ok(())
    }

    /// The models whose files are not there.
    pub fn lost_models(&self) -> impl Iterator<Item = &ModelEntry> {
        self.project.models.iter().filter(|model| !model.path.exists())
    }

    /// Saves it to its own file without opening it, as one must while a model is lost. The next opening finds out what has changed.
    pub fn save_unopened(mut self, path: &Path) -> Result<()> {
        let _turn = Turn::wait_for(path)?;
        self.take_in_saved(None)?;
        self.project.save(path)
    }

    /// Carries on from the project at `path`, if each of its models is among these.
    pub fn continue_from(&mut self, path: &Path) -> Result<()> {
        if self.path.is_some() || !path.is_file() || !files::is_project(path) {
            return Ok(());
        }
        let mut old = Self::of_files(&[path.into()])?;
        let mut pairings = Vec::new();
        for (old_index, model) in old.project.models.iter().enumerate() {
            for (new_index, new) in self.project.models.iter().enumerate() {
                pairings
                    .extend(likeness(model, new).map(|likeness| (std::cmp::Reverse(likeness), old_index, new_index)));
            }
        }
        pairings.sort_unstable();
        let mut is_paired = vec![false; old.project.models.len()];
        let mut unpaired: Vec<Option<&ModelEntry>> = self.project.models.iter().map(Some).collect();
        for (_, old_index, new_index) in pairings {
            if let Some(new) = unpaired[new_index].take_if(|_| !is_paired[old_index]) {
                old.project.models[old_index].path.clone_from(&new.path);
                is_paired[old_index] = true;
            }
        }
        if !is_paired.is_empty() && !is_paired.contains(&false) {
            for model in unpaired.into_iter().flatten() {
                old.add_model(model.clone());
            }
            *self = old;
        }
        Ok(())
    }
}

/// How surely a file is the next export of a model, if at all. Files of one name are told apart by their
/// folders' names, and only then by the order that gave them their keys.
fn likeness(old: &ModelEntry, new: &ModelEntry) -> Option<(bool, usize, bool)> {
    let [old_path, new_path] = [old, new].map(|model| files::resolved(&model.path));
    let has_key = old.key == new.key;
    let steps = old_path.components().rev().zip(new_path.components().rev());
    let shared_steps = steps.filter(|(a, b)| a == b).count();
    (has_key || old_path.file_name() == new_path.file_name()).then_some((old_path == new_path, shared_steps, has_key))
}
