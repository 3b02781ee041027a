//! What is known about the open project's file, beyond what the scene and the review hold.

use crate::formats::project::{MoveEntry, ProposalEntry, TypedElement};
use crate::model::ElementId;
use crate::review::{Identity, Summary};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::time::Duration;

/// Saved changes that do not fit the present models. They are kept, not lost.
#[derive(Clone, Debug)]
pub(super) struct Held {
    /// `None` for a move that the file has in no proposal.
    pub proposal: Option<ProposalEntry>,
    pub moves: Vec<MoveEntry>,
}

#[derive(Resource, Clone, Default)]
pub struct Document {
    /// The project file, once there is one.
    pub path: Option<PathBuf>,
    /// What a new export changed, if this opening met one.
    pub summary: Option<Summary>,
    /// How long reading took.
    pub load_time: Duration,
    /// How long fitting boxes and finding joints took.
    pub prepare_time: Duration,
    /// Typed-in elements as they were typed.
    pub(super) definitions: FxHashMap<ElementId, TypedElement>,
    pub(super) held: Vec<Held>,
    /// Saved locks whose elements are not in the present models.
    pub(super) held_locks: Vec<Identity>,
    /// Warnings from opening it.
    pub(super) notes: Vec<String>,
}
