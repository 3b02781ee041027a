//! Putting saved proposals back in force, and telling whether a new export has adopted them.
//!
//! What an export has adopted is dropped. The rest of a proposal applies whole, or is held whole.

use super::document::Held;
use super::federate::Typed;
use super::refits;
use crate::formats::fingerprint::fingerprint_text;
use crate::formats::project::{ConfirmedRemoval, MoveEntry, OperationEntry, Project, ProposalEntry, RefitEntry};
use crate::geometry::{Obb, Quat, Vec3, turn_from_degrees};
use crate::model::network::{Joint, Onward, walk};
use crate::model::{Building, Edit, ElementId, Movement, Operation, Proposals, Refit};
use crate::review::{Finder, Identity, SAME_PLACE, look_alikes};
use crate::scene::Layout;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, VecDeque};

const ELSEWHERE: &str = "its model now has it somewhere else";
const CHANGED_SINCE: &str = "another fix changes it too";
const ABSENT: &str = "it is not in its model any more";

/// What becomes of one saved operation.
enum Fate {
    Applies(Vec<Operation>),
    Refits(Refit),
    /// The models already have it.
    Adopted,
    /// It does not fit the models. The words say what it is and why not.
    Misfit {
        what: String,
        why: &'static str,
    },
}

#[derive(Default)]
struct Applying {
    /// `None` if the file gives it none.
    number: Option<u32>,
    operations: Vec<Operation>,
    refits: Vec<Refit>,
}

#[derive(Default)]
pub(super) struct Restored {
    applying: Vec<Applying>,
    /// The elements of the models that those change.
    changed: FxHashSet<ElementId>,
    pub held: Vec<Held>,
    pub notes: Vec<String>,
    pub adopted_moves: usize,
    pub removed: Vec<ConfirmedRemoval>,
    /// The straights in whose place an export has made a fix with elements of its own.
    pub replaced: Vec<Identity>,
}

impl Restored {
    /// Puts the proposals that fit in force in `layout`.
    pub fn apply(&self, layout: &mut Layout) -> Proposals {
        let held = self.held.iter().filter_map(|held| Some(held.proposal.as_ref()?.number));
        let mut proposals = Proposals::numbered_after(held.clone().max().unwrap_or_default());
        let mut taken: FxHashSet<u32> = held.collect();
        // Projects that are opened together can use the same numbers. The later ones get new numbers.
        let keeps_number = |applying: &&Applying| applying.number.is_some_and(|number| taken.insert(number));
        let (numbered, others): (Vec<_>, Vec<_>) = self.applying.iter().partition(keeps_number);
        let numbered = numbered.into_iter().map(|applying| (applying.number, applying));
        for (number, applying) in numbered.chain(others.into_iter().map(|applying| (None, applying))) {
            let mut operations = applying.operations.clone();
            for refit in &applying.refits {
                operations.extend(layout.reserve_refit(refit).1);
            }
            let exchange =
                proposals.proposing(&layout.building, number.unwrap_or(proposals.next_number()), &operations);
            layout.carry_out([&exchange]);
            proposals.carry_out(&exchange);
        }
        proposals
    }
}

pub(super) struct Restorer<'a> {
    pub building: &'a Building,
    pub finder: &'a Finder<'a>,
    /// The keys of the models that were exported anew.
    pub exported: &'a [&'a str],
    /// The keys of those that are all there, in a new export or among new models. Only they confirm a removal.
    pub confirming: &'a [&'a str],
    pub project: &'a Project,
}

impl Restorer<'_> {
    pub fn restore(&self, typed: &[Typed]) -> Restored {
        let project = self.project;
        let mut restored = Restored::default();
        let mut moves = UnclaimedMoves::new(&project.moves);
        let mut typed = TypedOperations::new(self.building, typed);
        for proposal in &project.proposals {
            self.restore_proposal(proposal, &mut moves, &mut typed, &mut restored);
        }
        self.restore_lone_moves(moves.rest(), &mut restored);
        restored
    }

    fn restore_proposal(
        &self,
        proposal: &ProposalEntry,
        moves: &mut UnclaimedMoves,
        typed: &mut TypedOperations,
        restored: &mut Restored,
    ) {
        let mut on_typed = Vec::new();
        let mut on_models = Vec::new();
        let mut kept = ProposalEntry { number: proposal.number, operations: Vec::new() };
        let mut kept_moves = Vec::new();
        let mut misfit = None;
        let mut refits = Vec::new();
        let mut is_rebuilt = false;
        for operation in &proposal.operations {
            let mut own_move = None;
            let fate = match operation {
                OperationEntry::Add { id } => {
                    on_typed.extend(typed.added.get_mut(id.as_str()).and_then(Vec::pop));
                    continue;
                }
                OperationEntry::Reshape { from } => {
                    on_typed.extend(typed.reshaped.remove(from.id.as_str()).unwrap_or_default());
                    continue;
                }
                OperationEntry::Move { model, id } => {
                    // A script may have taken the entry out of `moves`. Then there is no such move.
                    let Some(entry) = moves.claim(model, id) else { continue };
                    own_move = Some(entry);
                    self.fate_of_move(entry)
                }
                OperationEntry::Remove { element, twins } => self.fate_of_removal(element, *twins),
                OperationEntry::Join { between, points, on_side } => self.fate_of_join(between, points, *on_side),
                // Reading the file has made it an entry of `joints`.
                OperationEntry::Unjoin { .. } => continue,
                OperationEntry::Refit(entry) => self.fate_of_refit(entry),
            };
            match fate {
                Fate::Applies(operations) => on_models.extend(operations),
                Fate::Refits(refit) => refits.push(refit),
                Fate::Misfit { what, why } => misfit = misfit.or(Some((what, why))),
                Fate::Adopted => {
                    restored.adopted_moves += usize::from(own_move.is_some());
                    match operation {
                        OperationEntry::Remove { element, .. } => {
                            let twins = look_alikes(self.building, element).len();
                            restored.removed.push(ConfirmedRemoval { element: element.clone(), twins });
                        }
                        OperationEntry::Refit(entry) => {
                            is_rebuilt = true;
                            restored.adopted_moves += 1;
                            restored.replaced.extend(entry.replaces.iter().cloned());
                        }
                        _ => {}
                    }
                    continue;
                }
            }
            kept.operations.push(operation.clone());
            kept_moves.extend(own_move.cloned());
        }

        let mut changed = Vec::from_iter(on_models.iter().filter_map(Operation::changed));
        changed.extend(refits.iter().flat_map(|refit| &refit.removed));
        if let Some(&id) = changed.iter().find(|id| restored.changed.contains(id)) {
            misfit = misfit.or(Some((format!("change to {}", self.building.label(id)), CHANGED_SINCE)));
        }
        // Where the designer has rebuilt the run, what had to follow it stands as the designer wants it.
        let Some((what, why)) = misfit.filter(|_| !is_rebuilt) else {
            restored.changed.extend(changed);
            on_typed.extend(on_models);
            restored.applying.push(Applying { number: Some(proposal.number), operations: on_typed, refits });
            return;
        };
        let mut note = format!("the proposed {what} is kept but not applied: {why}");
        if kept.operations.len() > 1 {
            note += &format!("; the rest of fix {} waits with it", kept.number);
        }
        restored.notes.push(note);
        restored.held.push(Held { proposal: Some(kept), moves: kept_moves });
        // No export has a say in a box that was drawn here, so that stays.
        restored.applying.push(Applying { operations: on_typed, ..Applying::default() });
    }

    /// Moves in no proposal, as scripts write them. Each is judged alone, and those of
    /// elements that hang together become one proposal.
    fn restore_lone_moves<'m>(&self, moves: impl Iterator<Item = &'m MoveEntry>, restored: &mut Restored) {
        let mut applying = BTreeMap::<ElementId, Vec<Operation>>::new();
        for entry in moves {
            match self.fate_of_move(entry) {
                Fate::Applies(operations) => _ = applying.insert(operations[0].elements()[0], operations),
                Fate::Adopted | Fate::Refits(_) => restored.adopted_moves += 1,
                Fate::Misfit { what, why } => {
                    restored.notes.push(format!("the proposed {what} is kept but not applied: {why}"));
                    restored.held.push(Held { proposal: None, moves: vec![entry.clone()] });
                }
            }
        }
        let building = self.building;
        while let Some(&first) = applying.keys().next() {
            let onward = |id: ElementId| if applying.contains_key(&id) { Onward::Continue } else { Onward::Skip };
            let together = walk(building, [building.carrier(first)], |next, _| onward(next.element));
            let covered = together
                .iter()
                .flat_map(|part| [part.element].into_iter().chain(building.riders(part.element).iter().copied()));
            let operations = covered.filter_map(|id| applying.remove(&id)).flatten().collect();
            restored.applying.push(Applying { operations, ..Applying::default() });
        }
    }

    fn is_new_export(&self, element: &Identity) -> bool {
        self.exported.contains(&element.model.as_str())
    }

    /// How far the file now has an element from where it was remembered.
    fn drift(&self, id: ElementId, element: &Identity) -> f64 {
        element.bounds.map_or(0.0, |bounds| self.finder.distance(id, &bounds))
    }

    /// Whether the element's box differs from the remembered one only because it is meshed or aligned better now.
    fn is_only_remeshed(&self, id: ElementId, element: &Identity) -> bool {
        let fingerprint = self.building.file(id).fingerprint.map(fingerprint_text);
        let mut coarse =
            self.project.coarse_moves.iter().filter(|coarse| Some(&coarse.fingerprint) == fingerprint.as_ref());
        let Some(coarse) = coarse.find(|coarse| coarse.id == element.id && coarse.id == self.building.facts(id).id)
        else {
            return false;
        };
        // With no clash to tell, a box that has kept its size was moved by an export.
        let size = self.building.element(id).solid.tight_bounds().size();
        coarse.was_in_force
            || element.bounds.is_some_and(|old| !Identity::unflatten(&old).size().abs_diff_eq(size, SAME_PLACE))
    }

    fn fate_of_move(&self, entry: &MoveEntry) -> Fate {
        let misfit = |why| Fate::Misfit { what: format!("move of {}", entry.element.label()), why };
        let Some(id) = self.finder.find(&entry.element) else { return misfit(ABSENT) };
        let from_old_place =
            if self.is_only_remeshed(id, &entry.element) { 0.0 } else { self.drift(id, &entry.element) };
        let from_new_place = entry.to.map_or(f64::INFINITY, |to| self.finder.distance(id, &to));
        let has_left = from_old_place > SAME_PLACE;
        let has_arrived = from_new_place <= SAME_PLACE && from_new_place < from_old_place;
        if has_arrived && (has_left || self.is_new_export(&entry.element)) {
            return Fate::Adopted;
        }
        if has_left {
            return misfit(ELSEWHERE);
        }
        let stretch = entry.stretch.map_or(Vec3::ZERO, Vec3::from_array);
        let bow = entry.bow.map_or(Vec3::ZERO, Vec3::from_array);
        let turn = entry.rotation.map_or(Quat::IDENTITY, turn_from_degrees);
        Fate::Applies(vec![Operation::Move(id, Movement { stretch, bow, turn, offset: entry.by.into() })])
    }

    fn fate_of_removal(&self, element: &Identity, twins: usize) -> Fate {
        let misfit = |why| Fate::Misfit { what: format!("removal of {}", element.label()), why };
        let file = self.building.files.iter().find(|file| file.key == element.model);
        if file.is_some_and(|file| file.model.skipped.iter().any(|skipped| skipped.id == element.id)) {
            return misfit("it is still in its model, but could not be loaded");
        }
        // Removing the one that is left of a pair of duplicates would leave none.
        let only_twins_are_left = twins > 0 && look_alikes(self.building, element).len() <= twins;
        let in_place = |id: ElementId| self.drift(id, element) <= SAME_PLACE;
        match self.finder.find(element) {
            Some(id) if !in_place(id) => misfit(ELSEWHERE),
            Some(id) if !only_twins_are_left => Fate::Applies(vec![Operation::Remove(id)]),
            _ if self.confirming.contains(&element.model.as_str()) => Fate::Adopted,
            _ => misfit(
                "it is not in its model, but neither is much else, as if this were the wrong file or only a part",
            ),
        }
    }

    fn fate_of_join(&self, between: &[Identity; 2], points: &[[f64; 3]; 2], on_side: bool) -> Fate {
        let misfit = |why| Fate::Misfit { what: format!("joint at {}", between[0].label()), why };
        let [Some(a), Some(b)] = between.each_ref().map(|element| self.finder.find(element)) else {
            return misfit(ABSENT);
        };
        if between.iter().any(|element| self.is_new_export(element)) && self.building.network.joins(a, b) {
            return Fate::Adopted;
        }
        if a == b || self.drift(a, &between[0]).max(self.drift(b, &between[1])) > SAME_PLACE {
            return misfit(ELSEWHERE);
        }
        let joint = Joint::made([a, b], points.map(Vec3::from_array), on_side);
        Fate::Applies(vec![Operation::Join(joint)])
    }

    fn fate_of_refit(&self, entry: &RefitEntry) -> Fate {
        let in_place =
            |element: &Identity| self.finder.find(element).filter(|&id| self.drift(id, element) <= SAME_PLACE);
        let is_exported_anew = entry.replaces.iter().any(|element| self.is_new_export(element));
        match refits::restore(entry, in_place) {
            Ok(refit) => Fate::Refits(refit),
            Err(_) if is_exported_anew && refits::is_adopted(entry, self.building) => Fate::Adopted,
            Err(element) => {
                let why = if self.finder.find(element).is_some() { ELSEWHERE } else { ABSENT };
                Fate::Misfit { what: format!("rerouting at {}", element.label()), why }
            }
        }
    }
}

/// The entries of `moves` that no proposal has referred to yet.
struct UnclaimedMoves<'a> {
    all: &'a [MoveEntry],
    /// Indices into `all`, by model and id.
    by_element: FxHashMap<(String, String), VecDeque<usize>>,
}

impl<'a> UnclaimedMoves<'a> {
    fn new(all: &'a [MoveEntry]) -> Self {
        let mut by_element = FxHashMap::<_, VecDeque<usize>>::default();
        for (index, MoveEntry { element, .. }) in all.iter().enumerate() {
            by_element.entry((element.model.clone(), element.id.clone())).or_default().push_back(index);
        }
        Self { all, by_element }
    }

    fn claim(&mut self, model: &str, id: &str) -> Option<&'a MoveEntry> {
        Some(&self.all[self.by_element.get_mut(&(model.into(), id.into()))?.pop_front()?])
    }

    /// In the order of the file.
    fn rest(self) -> impl Iterator<Item = &'a MoveEntry> {
        let mut indices: Vec<usize> = self.by_element.into_values().flatten().collect();
        indices.sort_unstable();
        indices.into_iter().map(|index| &self.all[index])
    }
}

/// The operations on typed-in elements that the proposals have still to take, by id.
#[derive(Default)]
struct TypedOperations<'a> {
    added: FxHashMap<&'a str, Vec<Operation>>,
    reshaped: FxHashMap<&'a str, Vec<Operation>>,
}

impl<'a> TypedOperations<'a> {
    fn new(building: &Building, typed: &'a [Typed]) -> Self {
        let mut operations = Self::default();
        for Typed { id, definition, reshaped } in typed {
            if building.is_added(*id) {
                operations.added.entry(&definition.id).or_default().push(Operation::Add(*id));
            }
            if let Some(obb) = reshaped {
                operations.reshaped.insert(&definition.id, Operation::for_edits([(*id, edit_to(building, *id, obb))]));
            }
        }
        operations
    }
}

/// The edit that makes a box of `obb` from an element that is a box.
fn edit_to(building: &Building, id: ElementId, obb: &Obb) -> Edit {
    let element = building.element(id);
    let before = element.solid.obb;
    let turn = Quat::from_mat3(&(obb.axes * before.axes.transpose()));
    Edit { half: Some(obb.half), ..Edit::NONE }.turned(element, turn, before.center).moved(obb.center - before.center)
}
