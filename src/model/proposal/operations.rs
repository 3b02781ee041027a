//! Changes to a building. The loaded models never change; operations lie on top of them.

use crate::geometry::Vec3;
use crate::model::network::Joint;
use crate::model::{Building, Edit, ElementId, Movement, Pair};
use smallvec::{SmallVec, smallvec};
use std::collections::BTreeMap;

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

    /// The fewest operations with the effect of `operations` in turn.
    pub fn net(building: &Building, operations: &[Self]) -> Vec<Self> {
        net_operations(building, operations.iter())
    }

    /// All that `operations` do to one element, apart from adding it.
    pub fn edit_of(operations: &[Self], id: ElementId) -> Edit {
        let mut net = Net::default();
        for operation in operations.iter().filter(|operation| operation.changed() == Some(id)) {
            net.take(operation);
        }

        net.edit
    }

    pub fn elements(&self) -> SmallVec<[ElementId; 2]> {
        match *self {
            Self::Move(id, _) | Self::Add(id) | Self::Remove(id) | Self::Reshape(id, _) => smallvec![id],
            Self::Join(Joint { elements, .. }) => elements.into(),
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
pub(super) fn net_operations<'a>(
    building: &Building,
    operations: impl Iterator<Item = &'a Operation>,
) -> Vec<Operation> {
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
