//! Saving moves, and telling whether a new export has adopted them.

use super::Workspace;
use crate::formats::project::MoveEntry;
use crate::geometry::{Quat, Vec3, degrees_from_turn, turn_from_degrees};
use crate::model::length::round_to;
use crate::model::{Building, Edit, ElementId};
use crate::review::{Identity, SAME_PLACE};

#[derive(Default)]
pub(super) struct Restored {
    pub edits: Vec<(ElementId, Edit)>,
    pub adopted: usize,
    pub held: Vec<MoveEntry>,
    pub notes: Vec<String>,
}

/// Sorts saved moves into those to apply, those already made in the model, and those that no longer
/// fit it. `changed` has the keys of the models that were exported anew.
pub(super) fn restore(
    moves: &[MoveEntry],
    building: &Building,
    changed: &[&str],
    find: impl Fn(&Identity) -> Option<ElementId>,
) -> Restored {
    let mut restored = Restored::default();
    for entry in moves {
        let id = find(&entry.element);
        let bounds = id.map(|id| building.element(id).solid.tight_bounds());
        let off = |place: Option<[f64; 6]>| {
            place.zip(bounds).map(|(place, bounds)| bounds.difference(&Identity::unflatten(&place)))
        };
        let (from, to) = (off(entry.element.bounds).unwrap_or_default(), off(entry.to).unwrap_or(f64::INFINITY));
        let is_new = changed.contains(&entry.element.model.as_str());
        match id {
            Some(_) if to <= SAME_PLACE && to < from && (is_new || from > SAME_PLACE) => restored.adopted += 1,
            Some(id) if from <= SAME_PLACE => {
                let (stretch, turn) = (
                    entry.stretch.map_or(Vec3::ZERO, Vec3::from_array),
                    entry.rotation.map_or(Quat::IDENTITY, turn_from_degrees),
                );
                restored.edits.push((id, Edit { offset: entry.by.into(), stretch, turn, ..Edit::NONE }));
            }
            _ => {
                let why = if id.is_some() {
                    "its model now has it somewhere else"
                } else {
                    "it is not in its model any more"
                };
                restored
                    .notes
                    .push(format!("the proposed move of {} is kept but not applied: {why}", entry.element.label()));
                restored.held.push(entry.clone());
            }
        }
    }
    restored
}

impl Workspace {
    pub(super) fn saved_moves(&self) -> Vec<MoveEntry> {
        let building = self.scene.building();
        let tidy = |parts: [f64; 3]| parts.map(|part| round_to(part, 9));
        let entry = |(&id, edit): (&ElementId, &Edit)| MoveEntry {
            element: Identity::of(building, id),
            by: tidy(edit.offset.to_array()),
            rotation: (edit.turn != Quat::IDENTITY).then(|| tidy(degrees_from_turn(edit.turn))),
            stretch: (edit.stretch != Vec3::ZERO).then(|| tidy(edit.stretch.to_array())),
            to: Some(Identity::flatten(&self.scene.solid(id).tight_bounds())),
        };
        // A resized box is saved as it now stands, so it has no move.
        let mut edits: Vec<_> =
            self.scene.edits().iter().filter(|(_, edit)| !edit.removed && edit.half.is_none()).collect();
        edits.sort_by_key(|(id, _)| **id);
        let mut saved: Vec<MoveEntry> = edits.into_iter().map(entry).collect();
        let superseded = |old: &&MoveEntry| {
            saved.iter().any(|new| (&new.element.model, &new.element.id) == (&old.element.model, &old.element.id))
        };
        let held: Vec<MoveEntry> = self.held_moves.iter().filter(|old| !superseded(old)).cloned().collect();
        saved.extend(held);
        saved
    }
}
