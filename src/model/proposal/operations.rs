//! Changes to a building. The loaded models never change; proposals lie on top of them.
//!
//! An element is changed by at most one proposal: a new proposal absorbs the earlier ones that change the same element, or
//! that have put one of its joints where it is. So each can be withdrawn, saved and confirmed alone, and no joint is torn by that.

use crate::geometry::Vec3;
use crate::model::network::Joint;
use crate::model::{Building, Edit, ElementId, Movement, Pair};
use bevy_ecs::prelude::Resource;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A joint that has moved by less than this is where its file has it.
const IN_PLACE: f64 = 1e-6;

/// One change. It is stated against the loaded model, and not against the change before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Move(ElementId, Movement),
    /// Brings in an element that [`Building::add`] has given an id, or brings back a removed one.
    Add(ElementId),
    Remove(ElementId),
    /// New half sizes for a box.
    Reshape(ElementId, Vec3),
    Join(Joint),
}

impl Operation {
    /// The operations that give elements the places and sizes of `edits`.
    pub fn for_edits(edits: impl IntoIterator<Item = (ElementId, Edit)>) -> Vec<Self> {
        let mut operations = Vec::new();
        for (id, edit) in edits {
            operations.push(Self::Move(id, edit.movement()));
            operations.extend(edit.half.map(|half| Self::Reshape(id, half)));
        }
        operations
    }

    /// The operations that give an element back its own place and size.
    pub fn resetting(building: &Building, id: ElementId) -> [Self; 2] {
        [Self::Move(id, Edit::NONE.movement()), Self::Reshape(id, building.element(id).solid.obb.half)]
    }

    /// The element that it changes. A joint changes neither of its two.
    pub fn changed(&self) -> Option<ElementId> {
        match *self {
            Self::Move(id, _) | Self::Add(id) | Self::Remove(id) | Self::Reshape(id, _) => Some(id),
            Self::Join(_) => None,
        }
    }

    pub fn elements(&self) -> SmallVec<[ElementId; 2]> {
        match *self {
            Self::Move(id, _) | Self::Add(id) | Self::Remove(id) | Self::Reshape(id, _) => smallvec![id],
            Self::Join(Joint { elements, .. }) => elements.into(),
        }
    }
}

/// The unit of preview, undo, saving and export.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub number: u32,
    /// In order of element, with the joints last. Never empty.
    pub operations: Vec<Operation>,
}

impl Proposal {
    /// An element can come more than once.
    pub fn changed(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.operations.iter().filter_map(Operation::changed)
    }
}

/// One proposal put in the place of others. Read backwards, it is its own undo.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub withdrawn: Vec<Arc<Proposal>>,
    pub made: Vec<Arc<Proposal>>,
}

impl Exchange {
    pub fn changes_nothing(&self) -> bool {
        self.withdrawn == self.made
    }

    pub fn reversed(&self) -> Self {
        Self { withdrawn: self.made.clone(), made: self.withdrawn.clone() }
    }
}

/// The proposals in force.
#[derive(Resource, Clone, Debug, Default)]
pub struct Proposals {
    by_number: BTreeMap<u32, Arc<Proposal>>,
    owners: FxHashMap<ElementId, u32>,
    /// Numbers up to this one may belong to proposals that are saved but not in force.
    reserved: u32,
}

impl Proposals {
    pub fn numbered_after(reserved: u32) -> Self {
        Self { reserved, ..Self::default() }
    }

    /// In order of number.
    pub fn iter(&self) -> impl Iterator<Item = &Proposal> {
        self.by_number.values().map(Arc::as_ref)
    }

    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    pub fn number_of(&self, id: ElementId) -> Option<u32> {
        self.owners.get(&id).copied()
    }

    /// All that the proposals do to one element, apart from adding it.
    pub fn edit(&self, id: ElementId) -> Edit {
        let mut net = Net::default();
        let operations = self.number_of(id).into_iter().flat_map(|number| &self.by_number[&number].operations);
        for operation in operations.filter(|operation| operation.elements()[..] == [id]) {
            net.take(operation);
        }
        net.edit
    }

    pub fn next_number(&self) -> u32 {
        self.by_number.keys().next_back().map_or(self.reserved, |&last| last.max(self.reserved)) + 1
    }

    /// What proposing `operations` would do. The result has the lowest number of those that it
    /// absorbs, or else `number`.
    pub fn proposing(&self, building: &Building, number: u32, operations: &[Operation]) -> Exchange {
        let mut elements = Vec::from_iter(operations.iter().filter_map(Operation::changed));
        for operation in operations {
            if let Operation::Join(joint) = operation {
                elements.extend(joint.elements.into_iter().filter(|&id| self.has_placed(building, joint, id)));
            }
        }
        let absorbed: BTreeSet<u32> = elements.into_iter().filter_map(|id| self.number_of(id)).collect();
        let withdrawn: Vec<Arc<Proposal>> = absorbed.iter().map(|number| self.by_number[number].clone()).collect();
        let earlier = withdrawn.iter().flat_map(|proposal| &proposal.operations);
        let operations = net_operations(building, earlier.chain(operations));
        let number = absorbed.first().copied().unwrap_or(number);
        let made = if operations.is_empty() { Vec::new() } else { vec![Arc::new(Proposal { number, operations })] };
        Exchange { withdrawn, made }
    }

    /// Whether a proposal has made one element of a joint, or has moved it at that joint.
    fn has_placed(&self, building: &Building, joint: &Joint, id: ElementId) -> bool {
        let now = joint.point_under(id, building.element(id), &self.edit(id));
        building.is_added(id) || now.distance(joint.point_on(id)) > IN_PLACE
    }

    /// The exchange that makes them all.
    pub fn in_force(&self) -> Exchange {
        Exchange { withdrawn: Vec::new(), made: self.by_number.values().cloned().collect() }
    }

    pub fn withdrawing(&self, numbers: &[u32]) -> Exchange {
        let withdrawn = self.by_number.values().filter(|proposal| numbers.contains(&proposal.number));
        Exchange { withdrawn: withdrawn.cloned().collect(), made: Vec::new() }
    }

    pub fn carry_out(&mut self, exchange: &Exchange) {
        for proposal in &exchange.withdrawn {
            self.by_number.remove(&proposal.number);
            for id in proposal.changed() {
                self.owners.remove(&id);
            }
        }
        for proposal in &exchange.made {
            self.by_number.insert(proposal.number, proposal.clone());
            self.owners.extend(proposal.changed().map(|id| (id, proposal.number)));
        }
    }
}

/// All that some operations do to one element.
#[derive(Default)]
struct Net {
    added: bool,
    edit: Edit,
}

impl Net {
    fn take(&mut self, operation: &Operation) {
        match *operation {
            Operation::Move(_, movement) => self.edit.set_movement(movement),
            Operation::Add(_) => {
                self.added = true;
                self.edit.removed = false;
            }
            Operation::Remove(_) => self.edit.removed = true,
            Operation::Reshape(_, half) => self.edit.half = Some(half),
            Operation::Join(_) => {}
        }
    }
}

/// The fewest operations with the effect of `operations` in turn. What is moved back, or added and
/// then removed, leaves none.
fn net_operations<'a>(building: &Building, operations: impl Iterator<Item = &'a Operation>) -> Vec<Operation> {
    let mut elements = BTreeMap::<ElementId, Net>::new();
    let mut joined = BTreeMap::<Pair, Joint>::new();

    for operation in operations {
        match *operation {
            Operation::Move(id, _) | Operation::Add(id) | Operation::Remove(id) | Operation::Reshape(id, _) => {
                elements.entry(id).or_default().take(operation);
            }
            Operation::Join(joint) => {
                joined.insert(joint.pair(), joint);
            }
        }
    }

    let mut net = Vec::new();
    for (&id, &Net { added, edit }) in &elements {
        let added = added && building.is_added(id);
        if edit.removed {
            net.extend((!added).then_some(Operation::Remove(id)));
            continue;
        }
        net.extend(added.then_some(Operation::Add(id)));
        let new_size = edit.half.filter(|&half| half != building.element(id).solid.obb.half);
        net.extend(new_size.map(|half| Operation::Reshape(id, half)));
        net.extend((edit.movement() != Edit::NONE.movement()).then_some(Operation::Move(id, edit.movement())));
    }
    let both_stay = |both: &Pair| both.iter().all(|id| elements.get(id).is_none_or(|net| !net.edit.removed));

    net.extend(joined.into_values().filter(|joint| both_stay(&joint.elements)).map(Operation::Join));
    net
}
