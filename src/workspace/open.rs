//! From a draft to a project as plain data, which any world can take.

use super::asides;
use super::check_thread::{CheckThread, SLICE};
use super::document::Document;
use super::draft::Draft;
use super::editor::Preview;
use super::fates::Restorer;
use super::federate::federate;
use super::first_check::FirstCheck;
use super::history::History;
use super::{landmarks, removals, ties};
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::formats::project::{LevelEntry, ModelEntry, Project, TradeEntry};
use crate::model::{Building, ChosenTrades, File, Proposals};
use crate::progress::Progress;
use crate::review::{Export, Finder, Ledger, Record, Revision, Status};
use crate::scene::{Layout, Locks, Scene, SceneData};
use crate::words::counted;
use bevy_ecs::prelude::*;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A project that is loaded and belongs to no world yet. It can cross threads.
pub struct Opened {
    scene: SceneData,
    proposals: Proposals,
    ledger: Ledger,
    document: Document,
    /// Until the first check has counted it.
    revision: Option<Revision>,
    /// Until it is done.
    first_check: Option<FirstCheck>,
}

impl Opened {
    /// Loads the draft's models and applies its proposals, but looks for no clashes yet.
    pub fn load(mut draft: Draft, loader: &Loader) -> Result<Self> {
        let started = Instant::now();
        if let Some(lost) = draft.lost_models().next() {
            return Err(Error::ModelMoved { path: lost.path.clone(), key: lost.key.clone() });
        }
        let paths: Vec<&Path> = draft.project.models.iter().map(|model| model.path.as_path()).collect();
        let loaded = loader.load_all(&paths)?;
        let (first_check, recall) = FirstCheck::of(&loaded, loader.cache.as_deref());
        let load_time = started.elapsed();
        loader.progress.set("Preparing shapes", 0.0);
        let (building, typed) = federate(&mut draft, loaded)?;
        let prepare_time = started.elapsed() - load_time;
        loader.progress.proceed()?;

        let mut project = draft.project;
        let changed = changed_models(&project, &building);
        let is_new = |file: &&Arc<File>| {
            project.models.iter().any(|model| model.key == file.key && model.fingerprint.is_empty())
        };
        let fresh: Vec<&str> =
            building.files.iter().filter(is_new).chain(changed.iter().copied()).map(|file| file.key.as_str()).collect();
        let returns = removals::propose_again(&mut project, &building);
        // Natures need the index, and whichever thread first asked for it would hold up the others.
        let remembered = project.remembered();
        let (finder, _) = rayon::join(|| Finder::new(&building, &remembered, &fresh), || building.build_index());
        // That an element is not in a file which is probably the wrong one does not show that it was removed.
        let is_trusted =
            |key: &&str| finder.mismatched_files.iter().all(|mismatched_file| mismatched_file.model != *key);
        let exported: Vec<&str> = changed.iter().map(|file| file.key.as_str()).filter(is_trusted).collect();
        let (whole, partial_models) = by_wholeness(&project, &finder);
        let whole = whole.iter().filter(|model| {
            exported.contains(&model.key.as_str()) || (!fresh.is_empty() && !model.landmarks.is_empty())
        });
        let confirming: Vec<&str> = whole.map(|model| model.key.as_str()).filter(is_trusted).collect();
        let (chosen_joints, held_joints) = ties::restore(&project.joints, &finder);
        let mut tied = if chosen_joints == *building.chosen_joints() {
            building.clone()
        } else {
            building.with_joints(chosen_joints)
        };
        let restorer = Restorer {
            building: &tied,
            finder: &finder,
            exported: &exported,
            confirming: &confirming,
            project: &project,
        };
        let restored = restorer.restore(&typed);

        let mut records = std::mem::take(&mut project.clashes);
        records.sort_by_key(|record| record.number);
        for element in records.iter_mut().flat_map(|record| [&mut record.a, &mut record.b]) {
            element.removed |= restored.removed.iter().any(|removal| finder.went_with(element, &removal.element));
        }
        // A clash that the fix did not clear goes on with whichever of the designer's parts now has it.
        let cleared = records.iter_mut().filter(|record| record.status == Status::FixProposed);
        for element in cleared.flat_map(|record| [&mut record.a, &mut record.b]) {
            element.removed |= restored.replaced.iter().any(|replaced| finder.went_with(element, replaced));
        }
        let mut exports: Vec<Export> =
            changed.iter().map(|file| Export { model: file.key.clone(), file: file.name() }).collect();
        exports.extend(draft.removed.into_iter().map(|model| Export { model, file: String::new() }));
        let revision = (!exports.is_empty()).then(|| Revision {
            exports,
            adopted_moves: restored.adopted_moves,
            adopted_removals: restored.removed.len(),
            rebuilt: restored.replaced.clone(),
            saved: records.clone(),
        });
        let ledger = ledger_of(records, &mut project, &finder);

        let (chosen, held_trades) = chosen_trades(&project, &finder);
        tied.choose_trades(chosen);
        if !project.levels.is_empty() {
            tied.choose_levels(project.levels.iter().map(LevelEntry::to_level).collect());
        }
        let mut layout = Layout::new(tied, project.rule_set());
        layout.locks = locks(&project, &building, &finder);
        let (set_aside, held_asides) = asides::restore(&project.aside, &finder);
        layout.set_asides(set_aside);
        layout.set_overruled(ledger.overruled_pairs());
        layout.set_accepted(ledger.approved_pairs());
        let proposals = restored.apply(&mut layout);
        let document = Document {
            path: draft.path,
            sources: draft.sources,
            doubts: doubts(&building, &finder),
            frame: project.frame.take(),
            summary: None,
            load_time,
            prepare_time,
            definitions: typed.into_iter().map(|typed| (typed.id, typed.definition)).collect(),
            held: restored.held,
            held_locks: project
                .locked
                .iter()
                .filter(|element| finder.find_surely(element).is_none())
                .cloned()
                .collect(),
            held_trades,
            held_joints,
            held_asides,
            partial_models,
            confirmed_removals: [project.confirmed_removals.clone(), restored.removed].concat(),
            notes: [draft.notes, returns, restored.notes].concat(),
        };
        let mut scene = SceneData::unchecked(layout, draft.method);
        scene.recall = recall;
        Ok(Self { scene, proposals, ledger, document, revision, first_check: Some(first_check) })
    }

    /// Runs the first check for about `patience`. Whatever is left is done on a thread while it is shown. A new
    /// export is checked to the end, since what it has changed is counted before anything else can happen.
    pub fn checked_for(mut self, patience: Duration, progress: &Progress) -> Result<Self> {
        if self.revision.is_some() {
            return self.checked(progress);
        }
        let started = Instant::now();
        let mut scene = Scene::of(self.scene);
        scene.update(patience);
        while scene.is_busy() && started.elapsed() < patience {
            scene.update(patience.saturating_sub(started.elapsed()));
        }
        let is_done = !scene.is_busy();
        self.scene = SceneData::take(scene.app.world_mut());
        if is_done {
            return self.checked(progress);
        }
        let stand_in = self.scene.stand_in();
        let thread = CheckThread::for_scene(std::mem::replace(&mut self.scene, stand_in));
        self.first_check.get_or_insert_default().thread = Some(thread);
        Ok(self)
    }

    /// Runs the first check, with progress. It is the one that notices a new export.
    pub fn checked(mut self, progress: &Progress) -> Result<Self> {
        let mut scene = Scene::of(self.scene);
        let share = |left: usize, all: usize| 1.0 - left as f32 / all.max(1) as f32;
        while scene.is_busy() {
            progress.proceed()?;
            scene.update(SLICE);
            match scene.pending_tests() {
                0 => progress.set("Measuring clashes", share(scene.clashes().unmeasured(), scene.clashes().len())),
                left => progress.set("Checking", share(left, scene.stats().candidates as usize)),
            }
        }
        match self.revision.take() {
            Some(revision) => {
                self.document.summary = Some(self.ledger.sync_revision(scene.layout(), scene.clashes(), &revision))
            }
            None => self.ledger.sync(scene.layout(), scene.clashes()),
        }
        // A new export can pass a record, with the nature that was set for it, to another pair.
        if self.ledger.overruled_pairs() != *scene.layout().overruled() {
            scene.app.world_mut().resource_mut::<Layout>().set_overruled(self.ledger.overruled_pairs());
            scene.settle();
            self.ledger.sync(scene.layout(), scene.clashes());
        }
        self.scene = SceneData::take(scene.app.world_mut());
        self.scene.layout.set_accepted(self.ledger.approved_pairs());
        if let Some(first_check) = self.first_check.take() {
            first_check.keep(&mut self.scene.recall, &self.scene.layout.building);
        }
        Ok(self)
    }

    pub fn doubts(&self) -> &[String] {
        &self.document.doubts
    }

    /// Takes the place of whatever project is open in a world that has the
    /// [`WorkspacePlugin`](super::WorkspacePlugin).
    pub fn spawn(self, world: &mut World) {
        self.scene.spawn(world);
        world.insert_resource(self.proposals);
        world.insert_resource(self.ledger);
        world.insert_resource(self.document);
        world.insert_resource(Preview::default());
        world.insert_resource(History::default());
        match self.first_check {
            Some(first_check) => world.insert_resource(first_check),
            None => _ = world.remove_resource::<FirstCheck>(),
        }
    }
}

/// Takes the review out of the project.
fn ledger_of(records: Vec<Record>, project: &mut Project, finder: &Finder) -> Ledger {
    let mut ledger = Ledger::of(records, finder);
    ledger.issues = std::mem::take(&mut project.issues);
    ledger.topics = std::mem::take(&mut project.topics);
    ledger.meeting = std::mem::take(&mut project.meeting);
    ledger.views = std::mem::take(&mut project.views);
    ledger.rounds = std::mem::take(&mut project.rounds);
    ledger.started = project.started;
    ledger.last_number = ledger.last_number.max(project.last_clash_number);
    let issue_numbers = ledger.topics.iter().map(|topic| topic.number).chain([project.last_issue_number]);
    let issue_numbers = issue_numbers.chain(ledger.issues.all().iter().map(|issue| issue.number));
    ledger.last_issue = issue_numbers.fold(ledger.last_issue, u32::max);
    ledger
}

/// The models whose files are not those that the project was saved with.
fn changed_models<'a>(project: &Project, building: &'a Building) -> Vec<&'a Arc<File>> {
    let is_changed = |file: &File| {
        let saved = project.models.iter().find(|model| model.key == file.key);
        saved.zip(file.fingerprint).is_some_and(|(saved, now)| saved.is_outdated_by(now))
    };
    building.files.iter().filter(|file| is_changed(file)).collect()
}

/// The models that have a removal proposed: those that are all there, and those that are not.
fn by_wholeness(project: &Project, finder: &Finder) -> (Vec<ModelEntry>, Vec<ModelEntry>) {
    let with_removals = project.models.iter().filter(|model| landmarks::has_removal(project, &model.key));
    with_removals.cloned().partition(|model| landmarks::is_whole(project, model, finder))
}

fn doubts(building: &Building, finder: &Finder) -> Vec<String> {
    let mut doubts = Vec::new();
    for mismatched_file in &finder.mismatched_files {
        doubts.extend(building.files.iter().find(|file| file.key == mismatched_file.model).map(|file| {
            format!(
                "{}: it may be the wrong file, since it matches almost nothing: {} of the {} that the project \
                remembers in `{}`. Decisions are kept, and come back with the right file",
                file.path.display(),
                mismatched_file.found,
                counted(mismatched_file.expected, "element"),
                mismatched_file.model
            )
        }));
    }
    doubts
}

/// Those that apply, and those for elements that are not in the present models.
fn chosen_trades(project: &Project, finder: &Finder) -> (ChosenTrades, Vec<TradeEntry>) {
    let files = (0..).zip(&project.models).filter_map(|(index, model)| Some((index, model.trade?))).collect();
    let mut chosen = ChosenTrades { files, ..ChosenTrades::default() };
    let mut held = Vec::new();
    for entry in &project.trades {
        match entry.element.as_ref().map(|element| finder.find_surely(element)) {
            None => _ = chosen.families.insert(entry.family.clone(), entry.trade),
            Some(Some(id)) => _ = chosen.elements.insert(id, entry.trade),
            Some(None) => held.push(entry.clone()),
        }
    }
    (chosen, held)
}

fn locks(project: &Project, building: &Building, finder: &Finder) -> Locks {
    let is_locked = |file: &File| project.models.iter().any(|model| model.locked && model.key == file.key);
    Locks {
        files: (0..).zip(&building.files).filter(|(_, file)| is_locked(file)).map(|(index, _)| index).collect(),
        elements: project.locked.iter().filter_map(|element| finder.find_surely(element)).collect(),
    }
}
