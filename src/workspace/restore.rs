//! Putting saved proposals back in force.
//!
//! What an export has adopted is dropped. The rest of a proposal applies whole, or is held whole, with all that rests on it.

use super::document::Held;
use super::fates::{Fate, Restorer};
use super::federate::Typed;
use crate::formats::project::{ConfirmedRemoval, CoveredEntry, MoveEntry, OperationEntry, ProposalEntry};
use crate::geometry::{Obb, Quat};
use crate::model::network::{Onward, walk};
use crate::model::{Building, Edit, ElementId, Exchange, Operation, Proposal, Proposals, Refit};
use crate::review::{Identity, look_alikes};
use crate::scene::Layout;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

const CHANGED_SINCE: &str = "another fix changes it too";

/// Operations that fit, some of them before their new parts have ids.
#[derive(Clone, Default)]
struct Fitting {
    operations: Vec<Operation>,
    refits: Vec<Refit>,
}

impl Fitting {
    fn changed(&self) -> impl Iterator<Item = ElementId> + '_ {
        let removed = self.refits.iter().flat_map(|refit| refit.removed.iter().copied());
        self.operations.iter().filter_map(Operation::changed).chain(removed)
    }

    fn reserved_in(&self, layout: &mut Layout) -> Vec<Operation> {
        let mut operations = self.operations.clone();
        for refit in &self.refits {
            operations.extend(layout.reserve_refit(refit).1);
        }

        Operation::net(&layout.building, &operations)
    }
}

#[derive(Default)]
struct Applying {
    /// `None` if the file gives it none.
    number: Option<u32>,
    own: Fitting,
    rests_on: BTreeSet<u32>,
    covered: Vec<(u32, Fitting)>,
}

/// What becomes of a list of saved operations.
#[derive(Clone, Default)]
struct Judged {
    on_typed: Vec<Operation>,
    on_models: Fitting,
    /// The first that does not fit, in words, and why not.
    misfit: Option<(String, &'static str)>,
    /// All that are not adopted, with their moves.
    kept: Vec<OperationEntry>,
    kept_moves: Vec<MoveEntry>,
    adopted: Vec<OperationEntry>,
}

impl Judged {
    /// Where the designer has rebuilt the run, what had to follow it stands as the designer wants it.
    fn fault(&self) -> Option<&(String, &'static str)> {
        let is_rebuilt = self.adopted.iter().any(|operation| matches!(operation, OperationEntry::Refit(_)));
        if is_rebuilt { None } else { self.misfit.as_ref() }
    }

    fn is_made(&self) -> bool {
        !self.adopted.is_empty() && self.fault().is_none() && self.on_models.changed().next().is_none()
    }

    fn take_in(&mut self, other: &Self) {
        self.on_models.operations.extend(&other.on_models.operations);
        self.on_models.refits.extend_from_slice(&other.on_models.refits);
        self.misfit = self.misfit.take().or(other.misfit.clone());
        self.adopted.extend_from_slice(&other.adopted);
    }
}

/// A saved proposal with its own operations judged, and those that others cover.
struct Saved<'a> {
    entry: &'a ProposalEntry,
    own: Judged,
    covered: Vec<Judged>,
}

/// The numbers of the saved proposals.
#[derive(Default)]
struct Standing {
    in_force: BTreeSet<u32>,
    /// An export has all of these.
    made: BTreeSet<u32>,
}

impl Saved<'_> {
    /// Its own operations, and those that are covered by a proposal which is neither in force nor made.
    fn due(&self, standing: &Standing) -> Judged {
        let mut due = self.own.clone();
        for (entry, judged) in self.entry.covered.iter().zip(&self.covered) {
            if !standing.in_force.contains(&entry.by) && !standing.made.contains(&entry.by) {
                due.take_in(judged);
            }
        }

        due
    }

    /// Why it cannot be in force, in words.
    fn objection(&self, standing: &Standing) -> Option<String> {
        let number = self.entry.number;
        if let Some((what, why)) = self.due(standing).fault() {
            let rest = if self.own.kept.len() > 1 {
                format!("; the rest of fix {number} waits with it")
            } else {
                String::new()
            };
            return Some(format!("the proposed {what} is kept but not applied: {why}{rest}"));
        }

        let is_missing = |other: &&u32| !standing.in_force.contains(other) && !standing.made.contains(other);
        let missing = self.entry.rests_on.iter().find(is_missing)?;
        Some(format!("fix {number} is kept but not applied: it rests on fix {missing}, which is not in force"))
    }
}

#[derive(Default)]
pub(super) struct Restored {
    applying: Vec<Applying>,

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
        // A file that was edited by hand can use a number twice. The later one gets a new number.
        let keeps_number = |applying: &&Applying| applying.number.is_some_and(|number| taken.insert(number));
        let (numbered, others): (Vec<_>, Vec<_>) = self.applying.iter().partition(keeps_number);
        let numbered = numbered.into_iter().map(|applying| (applying.number, applying));
        for (number, applying) in numbered.chain(others.into_iter().map(|applying| (None, applying))) {
            let number = number.unwrap_or(proposals.next_number());
            let operations = applying.own.reserved_in(layout);
            let covered = BTreeMap::from_iter(applying.covered.iter().map(|(by, own)| (*by, own.reserved_in(layout))));
            let exchange = if applying.number.is_none() {
                proposals.proposing(&layout.building, number, &operations)
            } else if operations.is_empty() && covered.is_empty() {
                continue;
            } else {
                let proposal = Proposal { number, operations, rests_on: applying.rests_on.clone(), covered };
                Exchange { withdrawn: Vec::new(), made: vec![Arc::new(proposal)] }
            };
            layout.carry_out([&exchange]);
            proposals.carry_out(&exchange);
        }
        proposals
    }
}

impl Restorer<'_> {
    pub fn restore(&self, typed: &[Typed]) -> Restored {
        let project = self.project;
        let mut restored = Restored::default();
        let mut moves = UnclaimedMoves::new(&project.moves);
        let mut typed = TypedOperations::new(self.building, typed);
        let mut all = Vec::new();
        let mut changed = FxHashSet::default();
        for entry in &project.proposals {
            let mut own = self.judge(&entry.operations, &mut moves, &mut typed);
            if let Some(id) = own.on_models.changed().find(|id| changed.contains(id)) {
                own.misfit = own.misfit.or(Some((format!("change to {}", self.building.label(id)), CHANGED_SINCE)));
            }

            if own.fault().is_none() {
                changed.extend(own.on_models.changed());
            }

            let judge = |covered: &CoveredEntry| {
                self.judge(
                    &covered.operations,
                    &mut UnclaimedMoves::new(&covered.moves),
                    &mut TypedOperations::default(),
                )
            };
            all.push(Saved { entry, own, covered: entry.covered.iter().map(judge).collect() });
        }

        let standing = standing_of(&all);
        for saved in &all {
            self.restore_proposal(saved, &standing, &mut restored);
        }

        self.restore_lone_moves(moves.rest(), &mut restored);
        restored
    }

    fn judge(&self, operations: &[OperationEntry], moves: &mut UnclaimedMoves, typed: &mut TypedOperations) -> Judged {
        let mut judged = Judged::default();
        for operation in operations {
            let mut own_move = None;
            let fate = match operation {
                OperationEntry::Add { id } => {
                    judged.on_typed.extend(typed.added.get_mut(id.as_str()).and_then(Vec::pop));
                    continue;
                }
                OperationEntry::Reshape { from } => {
                    judged.on_typed.extend(typed.reshaped.remove(from.id.as_str()).unwrap_or_default());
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
                Fate::Applies(operations) => judged.on_models.operations.extend(operations),
                Fate::Refits(refit) => judged.on_models.refits.push(refit),
                Fate::Misfit { what, why } => judged.misfit = judged.misfit.or(Some((what, why))),
                Fate::Adopted => {
                    judged.adopted.push(operation.clone());
                    continue;
                }
            }

            judged.kept.push(operation.clone());
            judged.kept_moves.extend(own_move.cloned());
        }

        judged
    }

    fn restore_proposal(&self, saved: &Saved, standing: &Standing, restored: &mut Restored) {
        let Saved { entry, own, covered } = saved;
        let due = saved.due(standing);
        self.note_adopted(&due.adopted, restored);
        let rests_on = entry.rests_on.iter().copied().filter(|number| !standing.made.contains(number));
        let mut fitting = due.on_models;
        let objection = if standing.made.contains(&entry.number) { None } else { saved.objection(standing) };
        match objection {
            None => {
                fitting.operations.extend(&own.on_typed);
                let covered =
                    entry.covered.iter().zip(covered).filter(|(entry, _)| standing.in_force.contains(&entry.by));
                restored.applying.push(Applying {
                    number: Some(entry.number),
                    own: fitting,
                    rests_on: rests_on.collect(),
                    covered: covered.map(|(entry, judged)| (entry.by, judged.on_models.clone())).collect(),
                });
            }
            Some(note) => {
                let covered = entry.covered.iter().filter(|covered| !standing.made.contains(&covered.by));
                let proposal = ProposalEntry {
                    number: entry.number,
                    rests_on: rests_on.collect(),
                    operations: own.kept.clone(),
                    covered: covered.cloned().collect(),
                };
                restored.notes.push(note);
                restored.held.push(Held { proposal: Some(proposal), moves: own.kept_moves.clone() });
                // No export has a say in a box that was drawn here, so that stays.
                let own = Fitting { operations: own.on_typed.clone(), refits: Vec::new() };
                restored.applying.push(Applying { own, ..Applying::default() });
            }
        }
    }

    fn note_adopted(&self, adopted: &[OperationEntry], restored: &mut Restored) {
        for operation in adopted {
            match operation {
                OperationEntry::Move { .. } => restored.adopted_moves += 1,
                OperationEntry::Remove { element, .. } => {
                    let twins = look_alikes(self.building, element).len();
                    restored.removed.push(ConfirmedRemoval { element: element.clone(), twins });
                }
                OperationEntry::Refit(entry) => {
                    restored.adopted_moves += 1;
                    restored.replaced.extend(entry.replaces.iter().cloned());
                }
                _ => {}
            }
        }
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
            let together = walk(building, [building.host_or_self(first)], |next, _| onward(next.element));
            let covered = together.iter().flat_map(|part| {
                [part.element].into_iter().chain(building.insulation_on(part.element).iter().copied())
            });
            let operations = covered.filter_map(|id| applying.remove(&id)).flatten().collect();
            restored.applying.push(Applying { own: Fitting { operations, refits: Vec::new() }, ..Applying::default() });
        }
    }
}

/// A proposal that drops out uncovers operations of those beneath it, and takes away the footing of those above.
fn standing_of(all: &[Saved]) -> Standing {
    let mut standing =
        Standing { in_force: all.iter().map(|saved| saved.entry.number).collect(), ..Standing::default() };
    loop {
        let mut open = all.iter().filter(|saved| !standing.made.contains(&saved.entry.number));
        let is_made = |saved: &&Saved| {
            saved.due(&standing).is_made()
                && saved.entry.covered.iter().all(|covered| !standing.in_force.contains(&covered.by))
        };
        if let Some(saved) = open.clone().find(is_made) {
            standing.in_force.remove(&saved.entry.number);
            standing.made.insert(saved.entry.number);
            continue;
        }

        let drops_out =
            |saved: &&Saved| standing.in_force.contains(&saved.entry.number) && saved.objection(&standing).is_some();
        match open.find(drops_out) {
            Some(saved) => standing.in_force.remove(&saved.entry.number),
            None => return standing,
        };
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
