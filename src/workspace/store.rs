//! Turning proposals into the entries of a project file. `restore` is the way back.

use super::document::Held;
use super::refits;
use super::work::Work;
use crate::formats::project::{CoveredEntry, MoveEntry, OperationEntry, ProposalEntry, TypedElement};
use crate::geometry::{Quat, Solid, Vec3, degrees_from_turn};
use crate::model::length::round_to;
use crate::model::{Edit, ElementId, Operation, Proposal};
use crate::review::{Identity, look_alikes};
use rustc_hash::FxHashSet;

/// Lengths are saved to the nanometre, and angles as finely.
const DECIMALS: usize = 9;

#[derive(Default)]
pub(super) struct Stored {
    pub elements: Vec<TypedElement>,
    /// In the order in which the proposals refer to them.
    pub moves: Vec<MoveEntry>,
    pub proposals: Vec<ProposalEntry>,
}

impl Stored {
    pub fn of(work: Work) -> Self {
        let mut stored = Self { elements: typed_elements(work), ..Self::default() };
        for proposal in work.proposals.iter() {
            stored.push(work, proposal);
        }
        // A held change is dropped only once all of it has been made anew.
        let changed: FxHashSet<(&str, &str)> = named_elements(work).collect();
        let is_superseded =
            |held: &&Held| held.elements().next().is_some() && held.elements().all(|name| changed.contains(&name));
        for held in work.document.held.iter().filter(|held| !is_superseded(held)) {
            stored.moves.extend(held.moves.iter().cloned());
            stored.proposals.extend(held.proposal.clone());
        }
        stored
    }

    fn push(&mut self, work: Work, proposal: &Proposal) {
        let operations = entries_of(work, &proposal.operations, &mut self.moves);
        let mut covered = Vec::new();
        for (&by, operations) in &proposal.covered {
            let mut moves = Vec::new();
            covered.push(CoveredEntry { by, operations: entries_of(work, operations, &mut moves), moves });
        }

        if !operations.is_empty() || !covered.is_empty() {
            let rests_on = proposal.rests_on.iter().copied().collect();
            self.proposals.push(ProposalEntry { number: proposal.number, rests_on, operations, covered });
        }
    }
}

/// `moves` gains the entries that they refer to.
fn entries_of(work: Work, own: &[Operation], moves: &mut Vec<MoveEntry>) -> Vec<OperationEntry> {
    let building = &work.layout.building;
    let identity = |id: ElementId| Identity::of(building, id);
    let (refit, others) = refits::store(building, own, tidy);
    let mut operations = Vec::from_iter(refit.map(OperationEntry::Refit));
    for operation in &others {
        operations.push(match *operation {
            // A resized box is saved as it now stands, so it has no move.
            Operation::Move(id, _) if work.proposals.edit(id).half.is_some() => continue,
            Operation::Move(id, _) => {
                moves.push(move_entry(work, id, Operation::edit_of(own, id)));
                OperationEntry::Move { model: building.file(id).key.clone(), id: building.facts(id).id.clone() }
            }
            Operation::Add(id) => OperationEntry::Add { id: building.facts(id).id.clone() },
            // A typed-in element that is deleted simply leaves the project.
            Operation::Remove(id) if building.file(id).is_typed() => continue,
            Operation::Remove(id) => {
                let element = identity(id);
                let stays = |twin: &ElementId| !work.proposals.edit(*twin).removed;
                let twins = look_alikes(building, &element).into_iter().filter(stays).count();
                OperationEntry::Remove { element, twins }
            }
            Operation::Reshape(id, _) => OperationEntry::Reshape { from: Box::new(definition(work, id)) },
            Operation::Join(joint) => OperationEntry::Join {
                between: Box::new(joint.elements.map(identity)),
                points: joint.points.map(tidy),
                on_side: joint.on_side,
            },
        });
    }

    operations
}

impl Held {
    /// The model and id of each element that it would move or remove.
    fn elements(&self) -> impl Iterator<Item = (&str, &str)> {
        let operations = self.proposal.iter().flat_map(|proposal| &proposal.operations);
        let removed = operations.flat_map(OperationEntry::taken_out);
        let moved = self.moves.iter().map(|entry| &entry.element);
        moved.chain(removed).map(|element| (element.model.as_str(), element.id.as_str()))
    }
}

/// The model and id of each element in a proposal.
fn named_elements(work: Work<'_>) -> impl Iterator<Item = (&str, &str)> {
    let building = &work.layout.building;
    let ids = work.proposals.iter().flat_map(Proposal::changed);
    ids.map(|id| (building.file(id).key.as_str(), building.facts(id).id.as_str()))
}

fn tidy(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|part| round_to(part, DECIMALS))
}

fn move_entry(work: Work, id: ElementId, edit: Edit) -> MoveEntry {
    MoveEntry {
        element: Identity::of(&work.layout.building, id),
        by: tidy(edit.offset),
        rotation: (edit.turn != Quat::IDENTITY).then(|| tidy(degrees_from_turn(edit.turn).into())),
        stretch: (edit.stretch != Vec3::ZERO).then(|| tidy(edit.stretch)),
        bow: (edit.bow != Vec3::ZERO).then(|| tidy(edit.bow)),
        to: Some(Identity::flatten(&work.layout.solid_under(id, &edit).tight_bounds())),
    }
}

fn typed_entry(work: Work, id: ElementId, solid: &Solid) -> TypedElement {
    let building = &work.layout.building;
    let facts = building.facts(id);
    TypedElement::of(&facts.id, &facts.name, &building.class(id).name, solid)
}

/// A typed-in element as it was typed or drawn.
fn definition(work: Work, id: ElementId) -> TypedElement {
    let as_typed = work.document.definitions.get(&id).cloned();
    as_typed.unwrap_or_else(|| typed_entry(work, id, &work.layout.building.element(id).solid))
}

/// The typed-in elements that are present.
fn typed_elements(work: Work) -> Vec<TypedElement> {
    let building = &work.layout.building;
    let mut elements = Vec::new();
    for id in building.ids().filter(|&id| building.file(id).is_typed()) {
        let is_never_added = building.is_added(id) && work.proposals.number_of(id).is_none();
        match work.proposals.edit(id) {
            edit if edit.removed || is_never_added => {}
            edit @ Edit { half: Some(_), .. } => {
                elements.push(typed_entry(work, id, &edit.solid(building.element(id))))
            }
            _ => elements.push(definition(work, id)),
        }
    }
    elements
}
