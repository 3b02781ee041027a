//! A project's first check, which recalls what earlier runs found and keeps what it finds.

use crate::formats::cache::{self, Contents, Entry};
use crate::formats::ifc::fingerprint;
use crate::model::Building;
use crate::narrow_phase::memo::Memo;
use crate::scene::{Check, Recall};
use bevy_ecs::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

/// It is in the world for as long as a project that has arrived there is still having its first check. The review
/// waits for all of that, since issues are formed by where the clashes are measured to be.
#[derive(Resource, Default)]
pub struct FirstCheck {
    results: Option<Entry>,
}

impl FirstCheck {
    /// A new export keeps the id of its `IfcProject`, whatever its file is called, so the results are filed under those.
    pub(super) fn of(building: &Building, cache: Option<&Path>) -> Self {
        let models = building.files.iter().filter(|file| !file.is_typed());
        let projects: BTreeSet<&str> = models.map(|file| file.model.project.as_str()).collect();
        let key = fingerprint(Vec::from_iter(projects.iter().copied()).join(" ").as_bytes());
        let cache = cache.filter(|_| !projects.is_empty());
        Self { results: cache.map(|folder| Entry::new(folder, key, Contents::Results)) }
    }

    pub(super) fn recall(&self) -> Recall {
        Recall(self.results.as_ref().map(|entry| Memo::knowing(entry.fetch().unwrap_or_default())).unwrap_or_default())
    }

    pub(super) fn keep(&self, recall: &mut Recall) {
        if let Some((entry, answers)) = self.results.as_ref().zip(std::mem::take(&mut recall.0).into_news()) {
            entry.store(&cache::encode(&answers));
        }
    }
}

pub(super) fn finish(first: Res<FirstCheck>, check: Check, mut recall: ResMut<Recall>, mut commands: Commands) {
    if !check.is_busy() {
        first.keep(&mut recall);
        commands.remove_resource::<FirstCheck>();
    }
}
