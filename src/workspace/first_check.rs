//! A project's first check, which recalls what earlier runs found and keeps what it finds.

use super::check_thread::CheckThread;
use crate::formats::cache::{self, Contents, Entry};
use crate::formats::fingerprint::fingerprint;
use crate::formats::ifc::Loaded;
use crate::geometry::faces::FlatFace;
use crate::model::Building;
use crate::narrow_phase::memo::{Answers, Memo};
use crate::scene::{Check, Recall};
use bevy_ecs::prelude::*;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

/// What the cache holds of a check. Each part is filed by the shapes that it came from, so none can be stale.
#[derive(Default, Serialize, Deserialize)]
struct Results {
    answers: Answers,
    /// By a shape's digest. Joints are inferred from these.
    end_faces: FxHashMap<u128, Vec<FlatFace>>,
}

/// It is in the world for as long as a project that has arrived there is still having its first check. The review
/// waits until the conflicts are measured, since issues are formed by where those are. The other clashes come after.
#[derive(Resource, Default)]
pub struct FirstCheck {
    /// Every verdict is in and every conflict is measured, so the issues can be listed.
    pub has_issues: bool,
    results: Option<Entry>,
    pub(super) thread: Option<CheckThread>,
}

impl FirstCheck {
    /// A new export keeps the id of its `IfcProject`, whatever its file is called, so the results are filed under those.
    pub(super) fn of(models: &[Loaded], cache: Option<&Path>) -> (Self, Recall) {
        let projects: BTreeSet<&str> = models.iter().map(|loaded| loaded.model.project.as_str()).collect();
        let folder = match cache {
            Some(folder) if !projects.is_empty() => folder,
            _ => return (Self::default(), Recall(Memo::for_one_check().into())),
        };
        let entry = Entry::new(folder, fingerprint(Vec::from_iter(projects).join(" ").as_bytes()), Contents::Results);
        let Results { answers, end_faces } = entry.fetch().unwrap_or_default();
        if !end_faces.is_empty() {
            models.par_iter().flat_map(|loaded| &loaded.shapes).for_each(|solid| {
                if let Some(faces) = end_faces.get(&solid.shape.digest()) {
                    solid.shape.known_end_faces.get_or_init(|| faces.clone());
                }
            });
        }
        (Self { results: Some(entry), ..Self::default() }, Recall(Memo::knowing(answers).into()))
    }

    pub(super) fn keep(&self, recall: &mut Recall, building: &Building) {
        let news = Arc::into_inner(std::mem::take(&mut recall.0)).and_then(Memo::into_news);
        let Some((entry, answers)) = self.results.as_ref().zip(news) else { return };
        let mut end_faces = FxHashMap::default();
        for shape in building.loaded().iter().map(|element| &element.solid.shape) {
            if let Some(faces) = shape.known_end_faces.get() {
                end_faces.entry(shape.digest()).or_insert_with(|| faces.clone());
            }
        }
        entry.store(&cache::encode(&Results { answers, end_faces }));
    }
}

/// The thread is dropped once the world has the check again, whether that is done or has been started afresh.
pub(super) fn drop_thread(mut first: ResMut<FirstCheck>, check: Check) {
    if !check.is_elsewhere() {
        first.thread = None;
    }
}

pub(super) fn look_in(world: &mut World) {
    world.resource_scope(|world, mut first: Mut<FirstCheck>| {
        if let Some(thread) = &mut first.thread {
            thread.look_in(world);
        }
    });
}

pub(super) fn finish(mut first: ResMut<FirstCheck>, check: Check, mut recall: ResMut<Recall>, mut commands: Commands) {
    first.has_issues = check.has_all_conflicts();
    if !check.is_busy() {
        first.keep(&mut recall, &check.layout.building);
        commands.remove_resource::<FirstCheck>();
    }
}
