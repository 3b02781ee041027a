//! What is known about the open project's file, beyond what the scene and the review hold.

use crate::error::Result;
use crate::formats::files;
use crate::formats::fingerprint::fingerprint;
use crate::formats::project::{
    AsideEntry, ConfirmedRemoval, ModelEntry, MoveEntry, Project, ProposalEntry, TieEntry, TradeEntry, TypedElement,
};
use crate::model::{ElementId, MapConversion};
use crate::review::{Identity, Summary};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Saved changes that do not fit the present models. They are kept, not lost.
#[derive(Clone, Debug)]
pub(super) struct Held {
    /// `None` for a move that the file has in no proposal.
    pub proposal: Option<ProposalEntry>,
    pub moves: Vec<MoveEntry>,
}

/// A project file that the work came from, as it was then. What differs from this is someone's change.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub project: Arc<Project>,
    /// Of the bytes that it was read from, if it was.
    fingerprint: Option<u64>,
}

impl Source {
    pub fn new(path: &Path, project: Project) -> Self {
        Self { path: path.into(), project: Arc::new(project), fingerprint: None }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::of_file(path, &files::read(path)?)
    }

    fn of_file(path: &Path, bytes: &[u8]) -> Result<Self> {
        Ok(Self { fingerprint: Some(fingerprint(bytes)), ..Self::new(path, Project::of_file(path, bytes)?) })
    }

    /// What its file, at `path`, holds now, if someone has changed that.
    pub fn changed(&self, path: &Path) -> Result<Option<Self>> {
        let bytes = files::read(path)?;
        if path == self.path && self.fingerprint == Some(fingerprint(&bytes)) {
            return Ok(None);
        }
        Ok(Some(Self::of_file(path, &bytes)?).filter(|now| now.project != self.project))
    }

    pub fn among<'a>(sources: &'a [Self], path: &Path) -> Option<&'a Self> {
        sources.iter().find(|source| files::same_file(&source.path, path))
    }
}

#[derive(Resource, Clone, Default)]
pub struct Document {
    /// The project file, once there is one.
    pub path: Option<PathBuf>,
    pub sources: Vec<Source>,
    /// A sentence on each model that matched almost nothing of what the project remembers.
    pub doubts: Vec<String>,
    /// Where on the map the building's coordinates are, if the models say.
    pub(super) frame: Option<MapConversion>,
    /// What its round of exports has changed, if this opening met a new export.
    pub summary: Option<Summary>,
    /// How long reading took.
    pub load_time: Duration,
    /// How long placing the elements and finding their joints took.
    pub prepare_time: Duration,
    /// Typed-in elements as they were typed.
    pub(super) definitions: FxHashMap<ElementId, TypedElement>,
    pub(super) held: Vec<Held>,
    /// Saved locks whose elements are not in the present models.
    pub(super) held_locks: Vec<Identity>,
    /// The same for trades.
    pub(super) held_trades: Vec<TradeEntry>,
    /// And for joints.
    pub(super) held_joints: Vec<TieEntry>,
    /// And for elements that are set aside.
    pub(super) held_asides: Vec<AsideEntry>,
    /// The saved entries of the models that seem to lack much, while a removal in them waits to be confirmed.
    pub(super) partial_models: Vec<ModelEntry>,
    pub(super) confirmed_removals: Vec<ConfirmedRemoval>,
    /// Warnings from opening it.
    pub(super) notes: Vec<String>,
}

impl Document {
    /// The work has been saved, and that file is its own from now on.
    pub fn adopt(&mut self, source: Source) {
        self.path = Some(source.path.clone());
        self.sources = vec![source];
    }
}
