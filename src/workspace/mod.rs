//! An open project: the scene, its review, and where it is saved. The command line and the viewer
//! both work through this.

mod demo;
mod draft;
mod history;
mod moves;
mod open;
mod typed;

pub use demo::is_demo_model;
pub use draft::Draft;

use crate::error::{Error, InFile, Result};
use crate::formats::project::{ModelEntry, MoveEntry, Project, TypedElement};
use crate::formats::{Report, bcf, files};
use crate::model::ElementId;
use crate::model::rules::Rules;
use crate::progress::Progress;
use crate::review::groups::{self, Grouping};
use crate::review::{Identity, Ledger, Record, Status, Summary};
use crate::scene::{Layout, Locks, Scene};
use crate::words::counted;
use history::History;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Workspace {
    pub scene: Scene,
    pub ledger: Ledger,
    pub locks: Locks,
    pub history: History,
    /// The project file, once there is one.
    pub path: Option<PathBuf>,
    /// What a new export changed, if this opening met one.
    pub summary: Option<Summary>,
    /// How long reading took, and how long fitting boxes and finding joints.
    pub load_time: Duration,
    pub prepare_time: Duration,
    /// Typed-in elements as they were typed.
    definitions: FxHashMap<ElementId, TypedElement>,
    /// Saved moves that cannot be applied to the present models. They are kept, not lost.
    held_moves: Vec<MoveEntry>,
    /// Saved locks whose elements are not in the present models.
    held_locks: Vec<Identity>,
    notes: Vec<String>,
}

impl Workspace {
    pub fn layout(&self) -> Layout {
        self.scene.layout(&self.locks)
    }

    /// Finishes the check, and brings the review up to date with it.
    pub fn settle(&mut self) {
        self.scene.settle();
        self.sync();
    }

    /// Brings the review up to date with a scene that has no verdict pending.
    pub fn sync(&mut self) {
        self.ledger.sync(&self.scene);
        self.scene.set_accepted(self.ledger.approved_pairs());
    }

    /// Whether every element was checked, and every rule had something to check.
    pub fn is_complete(&self) -> bool {
        let building = self.scene.building();
        !building.elements.is_empty() && building.skipped_count() == 0 && self.scene.shortfalls().is_empty()
    }

    /// Everything that the user should know before trusting the result.
    pub fn warnings(&self) -> Vec<String> {
        let building = self.scene.building();
        let mut all = self.scene.shortfalls();
        all.extend(building.elements.is_empty().then(|| "there are no elements, so nothing was checked".into()));
        for file in &building.files {
            let skipped = Some(file.model.skipped.len())
                .filter(|&count| count > 0)
                .map(|count| format!("{} could not be checked", counted(count, "element")));
            all.extend(
                skipped.iter().chain(&file.model.warnings).map(|warning| format!("{}: {warning}", file.path.display())),
            );
        }
        let is_claimed_gone = |record: &Record| record.status > Status::Approved && record.was.is_none();
        let claimed = self.ledger.listed().filter(|(_, record)| is_claimed_gone(record)).map(|(_, record)| record);
        all.extend(claimed.map(|record| {
            format!("clash {} is marked {}, but is still in the models", record.number, record.status.name())
        }));
        all.extend(building.distant_files.iter().chain(&self.notes).cloned());
        all
    }

    /// A report on the records at `indices`.
    pub fn report(&self, indices: impl IntoIterator<Item = usize>, grouping: Grouping) -> Report<'_> {
        let groups = groups::group(&self.ledger, self.scene.building(), indices, grouping);
        let (scene, ledger, warnings) = (&self.scene, &self.ledger, self.warnings());
        Report {
            scene,
            ledger,
            groups,
            warnings,
            revision: self.summary,
            most_pictures: usize::MAX,
            author: user_name(),
            progress: Progress::default(),
        }
    }

    pub fn import_bcf(&mut self, path: &Path) -> Result<bcf::Imported> {
        let topics = bcf::read(&files::read(path)?).in_file(path)?;
        let (all, mut imported) = (Vec::from_iter(0..self.ledger.records.len()), bcf::Imported::default());
        self.review("Import BCF", &all, |ledger| imported = bcf::merge(ledger, topics));
        Ok(imported)
    }

    /// Everything that a project file holds.
    pub fn project(&self) -> Project {
        let building = self.scene.building();
        let mut project = Project::default();
        for (index, file) in (0..).zip(&building.files) {
            let locked = self.locks.files.contains(&index);
            match file.fingerprint {
                Some(hash) => project.models.push(ModelEntry {
                    key: file.key.clone(),
                    path: file.path.clone(),
                    fingerprint: open::hex(hash),
                    locked,
                }),
                None if locked => project.locked.extend(
                    building
                        .ids()
                        .filter(|&id| building.element(id).file == index)
                        .map(|id| Identity::of(building, id)),
                ),
                None => {}
            }
        }
        project.elements = self.typed_elements().collect();
        project.set_rules(self.scene.rules());
        project.locked.extend(
            self.locks.elements.iter().map(|&id| Identity::of(building, id)).chain(self.held_locks.iter().cloned()),
        );
        project.moves = self.saved_moves();
        project.clashes = self
            .ledger
            .records
            .iter()
            .filter(|record| !(record.dormant && record.made_here) || record.has_decisions())
            .cloned()
            .collect();
        project.last_clash_number = self.ledger.last_number;
        project.topics.clone_from(&self.ledger.topics);
        project
    }

    /// Saves as `path`. Another project is replaced only if nothing of it would be lost.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let project = self.project();
        let is_own = self.path.as_ref().is_some_and(|own| files::same_file(own, path));
        if !is_own
            && path.is_file()
            && files::is_project(path)
            && std::fs::metadata(path).is_ok_and(|about| about.len() > 0)
        {
            let refuse = |why: &str| Error::file(path, format!("{why}; open it to add to it, or choose another name"));
            let old = Project::read(path).map_err(|_| {
                Error::file(path, "it exists and is not a project that Plenum can read; choose another name")
            })?;
            if old.has_decisions() {
                return Err(refuse("it already holds decisions or moves, which saving would discard"));
            }
            let kept = |id: &String| project.elements.iter().any(|element| element.id == *id);
            let has_model =
                |old: &ModelEntry| project.models.iter().any(|model| files::same_file(&model.path, &old.path));
            let loses_rules = ![Rules::default(), project.rule_set()].contains(&old.rule_set());
            if loses_rules || !old.elements.iter().all(|element| kept(&element.id)) || !old.models.iter().all(has_model)
            {
                return Err(refuse("it already holds other models, elements or rules, which saving would discard"));
            }
        }
        project.save(path)?;
        self.path = Some(path.into());
        Ok(())
    }
}

/// The name that comments are signed with unless the user gives another.
pub fn user_name() -> String {
    ["USER", "USERNAME"].iter().find_map(|name| std::env::var(name).ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests;
