//! From a draft to a checked workspace.

use super::{Draft, History, Workspace, moves};
use crate::error::{Error, InFile, Result};
use crate::formats::ifc::{Loaded, Loader};
use crate::formats::project::{Project, typed_model};
use crate::geometry::Pose;
use crate::model::{Building, File, MapConversion};
use crate::progress::Progress;
use crate::review::{Finder, Identity, Ledger, Summary};
use crate::scene::{Locks, Scene};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long the schedule runs between looks at the cancel flag.
const SLICE: Duration = Duration::from_millis(200);

pub(super) fn hex(fingerprint: u64) -> String {
    format!("{fingerprint:016x}")
}

impl Workspace {
    /// Loads the draft's models and checks them.
    pub fn open(draft: Draft, loader: &Loader) -> Result<Self> {
        let mut workspace = Self::load(draft, loader)?;
        workspace.first_check(&loader.progress)?;
        Ok(workspace)
    }

    /// Loads the draft's models and applies its moves, but looks for no clashes yet.
    pub fn load(mut draft: Draft, loader: &Loader) -> Result<Self> {
        let started = Instant::now();
        if let Some(lost) = draft.project.models.iter().find(|model| !model.path.exists()) {
            return Err(Error::ModelMoved { path: lost.path.clone(), key: lost.key.clone() });
        }
        let paths: Vec<&Path> = draft.project.models.iter().map(|model| model.path.as_path()).collect();
        let loaded = loader.load_all(&paths)?;
        let load_time = started.elapsed();
        loader.progress.set("Preparing shapes", 0.0);
        let building = Arc::new(federate(&mut draft, loaded)?);
        let (prepare_time, mut project) = (started.elapsed() - load_time, draft.project);
        loader.progress.proceed()?;

        let is_changed = |file: &File| {
            let entry = project.models.iter().find(|model| model.key == file.key);
            entry
                .zip(file.fingerprint)
                .is_some_and(|(entry, hash)| !entry.fingerprint.is_empty() && entry.fingerprint != hex(hash))
        };
        let changed: Vec<&str> =
            building.files.iter().filter(|file| is_changed(file)).map(|file| file.key.as_str()).collect();
        let records = std::mem::take(&mut project.clashes);
        let of_moves = project.moves.iter().map(|entry| &entry.element);
        let finder = Finder::new(
            &building,
            records.iter().flat_map(|record| [&record.a, &record.b]).chain(of_moves).chain(&project.locked),
        );
        // An element with new ids that has also taken its proposed place is found by that place.
        let find = |identity: &Identity| {
            let proposed = || {
                project
                    .moves
                    .iter()
                    .find(|entry| entry.element.id == identity.id && entry.element.model == identity.model)?
                    .to
            };
            finder.find(identity).or_else(|| finder.at(identity, &proposed()?))
        };
        let restored = moves::restore(&project.moves, &building, &changed, find);
        let (locks, held_locks) = locks(&project, &building, find);
        let ledger = Ledger::new(records, project.last_clash_number, project.topics.clone(), &building, find);
        let summary = (!changed.is_empty()).then(|| Summary { adopted_moves: restored.adopted, ..Summary::default() });
        draft.notes.extend(restored.notes);

        let mut scene = Scene::new(building.clone(), project.rule_set(), draft.method);
        scene.request(restored.edits);
        scene.apply_edits();
        let typed = building.ids().filter(|&id| building.file(id).is_typed());
        let definitions = typed.zip(project.elements).collect();
        let (path, notes, held_moves) = (draft.path, draft.notes, restored.held);
        Ok(Self {
            scene,
            ledger,
            locks,
            history: History::default(),
            path,
            summary,
            load_time,
            prepare_time,
            definitions,
            held_moves,
            held_locks,
            notes,
        })
    }

    /// The first check after loading, with progress. It is the one that notices a new export.
    pub fn first_check(&mut self, progress: &Progress) -> Result<()> {
        while self.scene.is_busy() {
            progress.proceed()?;
            self.scene.update(SLICE);
            let (scene, share) = (&self.scene, |left: usize, all: usize| 1.0 - left as f32 / all.max(1) as f32);
            match scene.pending_tests() {
                0 => progress.set("Measuring clashes", share(scene.clashes().unmeasured(), scene.clashes().len())),
                left => progress.set("Checking", share(left, scene.stats().candidates as usize)),
            }
        }
        match &mut self.summary {
            Some(summary) => {
                *summary = Summary { adopted_moves: summary.adopted_moves, ..self.ledger.sync_revision(&self.scene) }
            }
            None => self.ledger.sync(&self.scene),
        }
        self.scene.set_accepted(self.ledger.approved_pairs());
        self.scene.settle();
        Ok(())
    }
}

/// Puts the models in the first one's frame, and the typed-in elements after them.
fn federate(draft: &mut Draft, loaded: Vec<Loaded>) -> Result<Building> {
    let maps: Vec<_> = loaded.iter().map(|one| one.model.map.clone()).collect();
    let aligned: Option<Vec<_>> = maps.iter().cloned().collect();
    let elsewhere = |maps: &[MapConversion]| maps.iter().any(|map| !map.system.eq_ignore_ascii_case(&maps[0].system));
    if aligned.as_deref().is_some_and(elsewhere) {
        draft.notes.push("the models name different map systems, and are aligned as if those were one".into());
    } else if aligned.is_none() && maps.iter().any(Option::is_some) {
        draft.notes.push("only some of the models have a map conversion, so none is applied".into());
    }
    let mut files = Vec::new();
    for (index, (entry, loaded)) in draft.project.models.iter().zip(loaded).enumerate() {
        let world_from_file = aligned.as_ref().map_or(Pose::IDENTITY, |maps| maps[index].relative_to(&maps[0]));
        let (fingerprint, (model, solids)) = (Some(loaded.fingerprint), loaded.into_solids());
        files.push((
            File { key: entry.key.clone(), path: entry.path.clone(), model, world_from_file, fingerprint },
            solids,
        ));
    }
    let mut rest = &draft.project.elements[..];
    for (path, count) in draft.typed_sources.iter().filter(|(_, count)| *count > 0) {
        let (model, solids) = typed_model(rest.split_off(..*count).unwrap_or_default()).in_file(path)?;
        files.push((File::typed(path.clone(), model), solids));
    }
    Ok(Building::new(files))
}

/// The project's locks, and those of them whose elements cannot be found.
fn locks(project: &Project, building: &Building, find: impl Fn(&Identity) -> Option<u32>) -> (Locks, Vec<Identity>) {
    let is_locked = |file: &File| project.models.iter().any(|model| model.locked && model.key == file.key);
    let files = (0..).zip(&building.files).filter(|(_, file)| is_locked(file)).map(|(index, _)| index).collect();
    let lost = project.locked.iter().filter(|identity| find(identity).is_none()).cloned().collect();
    (Locks { files, elements: project.locked.iter().filter_map(find).collect() }, lost)
}
