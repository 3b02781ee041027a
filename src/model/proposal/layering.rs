//! Laying a new change over the proposals, and taking one out from among them.
//!
//! A change to a proposal's own run goes into that proposal. A change to a branch that has only followed it becomes a
//! proposal of its own, which rests on the first and covers what that did to the branch.

use super::operations::{Operation, net_operations};
use super::proposals::{Exchange, Proposal, Proposals};
use crate::model::network::{Graph, Joint, Run};
use crate::model::{Building, ElementId, Role};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A joint that has moved by less than this is where its file has it.
const IN_PLACE: f64 = 1e-6;

/// The wholes that an operation belongs to. A joint belongs to its new parts, if it has any.
fn wholes_of(building: &Building, operation: &Operation) -> Vec<ElementId> {
    let mut ids = operation.elements();
    if ids.iter().any(|&id| building.is_part(id)) {
        ids.retain(|id| building.is_part(*id));
    }

    ids.into_iter().map(|id| building.whole(id)).collect()
}

/// The wholes that `operations` change, and those that cannot be parted from them: the parts of one new route, and all that
/// it passes over.
fn wholes_to_cover(building: &Building, operations: &[Operation], earlier: &[&Proposal]) -> BTreeSet<ElementId> {
    let is_of_a_part = |operation: &&Operation| operation.elements().iter().any(|&id| building.is_part(id));
    let mut wholes = BTreeSet::from_iter(operations.iter().filter_map(Operation::changed).map(|id| building.whole(id)));
    wholes.extend(operations.iter().filter(is_of_a_part).flat_map(|operation| wholes_of(building, operation)));

    let mut links: Vec<Vec<ElementId>> = Vec::new();
    for proposal in earlier {
        let is_removed = |id: &ElementId| proposal.operations.contains(&Operation::Remove(*id));
        for operation in &proposal.operations {
            match *operation {
                Operation::Join(_) => links.push(wholes_of(building, operation)),
                Operation::Remove(id) => {
                    links.extend(building.neighbours(id).filter(is_removed).map(|other| vec![id, other]))
                }
                _ => {}
            }
        }
    }

    while let Some(place) = links.iter().position(|link| link.iter().any(|id| wholes.contains(id))) {
        wholes.extend(links.swap_remove(place));
    }

    wholes
}

impl Proposal {
    /// Whether one of these wholes is in its own run, which is that of its largest straight.
    fn has_run_among(&self, building: &Building, wholes: &BTreeSet<ElementId>) -> bool {
        let straights =
            self.changed().map(|id| building.whole(id)).filter(|&id| building.element(id).role == Role::Straight);
        let volume = |id: &ElementId| building.element(*id).solid.obb.half.element_product();
        let largest = straights.max_by(|a, b| volume(a).total_cmp(&volume(b)));
        let run = largest.and_then(|id| Run::through(building, id));
        run.is_none_or(|run| run.members().any(|id| wholes.contains(&id)))
    }
}

impl Proposals {
    /// What proposing `operations` would do. The result has the lowest number of those that it absorbs, or else `number`.
    pub fn proposing(&self, building: &Building, number: u32, operations: &[Operation]) -> Exchange {
        let touched = self.touched_by(building, operations);
        let wholes = wholes_to_cover(building, operations, &touched);
        let is_covered = |operation: &Operation| wholes_of(building, operation).iter().any(|id| wholes.contains(id));
        let is_absorbed = |proposal: &&&Proposal| {
            proposal.operations.iter().all(is_covered) || proposal.has_run_among(building, &wholes)
        };
        let mut absorbed = BTreeSet::from_iter(touched.iter().filter(is_absorbed).map(|proposal| proposal.number));
        // Others count on a proposal staying as it is.
        let candidates = absorbed.clone();
        absorbed.retain(|&own| self.with_dependents(&[own]).is_subset(&candidates));

        let mut new = Proposal { number: absorbed.first().copied().unwrap_or(number), ..Proposal::default() };
        let mut earlier = Vec::new();
        for proposal in &touched {
            let is_whole = absorbed.contains(&proposal.number);
            earlier.extend(proposal.operations.iter().filter(|operation| is_whole || is_covered(operation)));
            new.rests_on.insert(proposal.number);
            if is_whole {
                new.rests_on.extend(&proposal.rests_on);
            }
        }

        new.rests_on.retain(|other| !absorbed.contains(other));
        new.operations = net_operations(building, earlier.into_iter().chain(operations));
        let mut exchange = Exchange { withdrawn: self.numbered(&absorbed), made: Vec::new() };
        for old in self.numbered(&new.rests_on) {
            let mut rest = Proposal::clone(&old);
            let mut covered = Vec::from_iter(rest.operations.extract_if(.., |operation| is_covered(operation)));
            covered.extend(absorbed.iter().filter_map(|number| rest.covered.remove(number)).flatten());
            if !covered.is_empty() && !new.operations.is_empty() {
                rest.covered.insert(new.number, net_operations(building, covered.iter()));
            }

            exchange.replace(old, rest);
        }

        if !new.operations.is_empty() {
            exchange.made.push(Arc::new(new));
        }

        exchange
    }

    /// Those that rest on them go too.
    pub fn withdrawing(&self, building: &Building, numbers: &[u32]) -> Exchange {
        let gone = self.with_dependents(numbers);
        let mut exchange = Exchange { withdrawn: self.numbered(&gone), made: Vec::new() };
        for old in self.by_number.values().filter(|proposal| !gone.contains(&proposal.number)) {
            let mut whole = Proposal::clone(old);
            let uncovered = Vec::from_iter(gone.iter().filter_map(|number| whole.covered.remove(number)).flatten());
            if !uncovered.is_empty() {
                whole.operations = net_operations(building, old.operations.iter().chain(&uncovered));
                exchange.replace(old.clone(), whole);
            }
        }

        exchange
    }

    /// These numbers, and those of all the proposals that rest on them, however indirectly.
    pub fn with_dependents(&self, numbers: &[u32]) -> BTreeSet<u32> {
        let mut found = BTreeSet::from_iter(numbers.iter().copied());
        while let Some(next) =
            self.iter().find(|other| !found.contains(&other.number) && !other.rests_on.is_disjoint(&found))
        {
            found.insert(next.number);
        }

        found
    }

    fn numbered(&self, numbers: &BTreeSet<u32>) -> Vec<Arc<Proposal>> {
        numbers.iter().filter_map(|number| self.by_number.get(number).cloned()).collect()
    }

    /// The proposals that change one of the same elements, or that have put one of the new joints where it is.
    fn touched_by(&self, building: &Building, operations: &[Operation]) -> Vec<&Proposal> {
        let mut elements = Vec::from_iter(operations.iter().filter_map(Operation::changed));
        for operation in operations {
            if let Operation::Join(joint) = operation {
                elements.extend(joint.elements.into_iter().filter(|&id| self.has_placed(building, joint, id)));
            }
        }

        let numbers = BTreeSet::from_iter(elements.into_iter().filter_map(|id| self.number_of(id)));
        numbers.into_iter().filter_map(|number| self.get(number)).collect()
    }

    /// Whether a proposal has made one element of a joint, or has moved it at that joint.
    fn has_placed(&self, building: &Building, joint: &Joint, id: ElementId) -> bool {
        let now = joint.point_under(id, building.element(id), &self.edit(id));
        building.is_added(id) || now.distance(joint.point_on(id)) > IN_PLACE
    }
}

impl Exchange {
    fn replace(&mut self, old: Arc<Proposal>, new: Proposal) {
        if *old == new {
            return;
        }

        self.withdrawn.push(old);
        if !new.operations.is_empty() || !new.covered.is_empty() {
            self.made.push(Arc::new(new));
        }
    }
}
