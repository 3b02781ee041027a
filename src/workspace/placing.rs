//! Placing a model by hand. Its proposals and its clashes' records go with it.

use crate::geometry::{Pose, Vec3};
use crate::model::network::Joint;
use crate::model::{Building, ElementId, Exchange, Movement, Operation, Placement, Proposal, Proposals};
use crate::review::Ledger;
use crate::scene::Layout;
use std::sync::Arc;

pub(super) fn place(
    layout: &mut Layout,
    proposals: &mut Proposals,
    ledger: &mut Ledger,
    file: u32,
    by_hand: Option<Placement>,
) {
    let before = layout.building.clone();
    let after = before.with_placement(file, by_hand);
    let [old, new] = [&before, &after].map(|building| building.files[file as usize].world_from_file());
    let restater = Restater { before: &before, after: &after, file, motion: new * old.inverse() };

    let carry = |proposal: &Proposal| {
        let mut carried = proposal.clone();
        for operation in carried.operations.iter_mut().chain(carried.covered.values_mut().flatten()) {
            *operation = restater.operation(operation);
        }

        Arc::new(carried)
    };
    let in_force = Exchange { withdrawn: Vec::new(), made: proposals.iter().map(carry).collect() };
    proposals.carry_out(&in_force);
    if old != new {
        ledger.follow_placement([&before, &after], file, &restater.motion);
    }
    layout.rebuild(after, &in_force);
}

/// Restates what was said about a model's elements for their new place.
struct Restater<'a> {
    before: &'a Building,
    after: &'a Building,
    file: u32,
    motion: Pose,
}

impl Restater<'_> {
    fn has(&self, id: ElementId) -> bool {
        self.before.element(id).file == self.file
    }

    fn operation(&self, operation: &Operation) -> Operation {
        match *operation {
            Operation::Move(id, movement) if self.has(id) => Operation::Move(id, self.movement(id, movement)),
            Operation::Join(joint) => {
                let point = |k: usize| {
                    if self.has(joint.elements[k]) { self.motion * joint.points[k] } else { joint.points[k] }
                };
                Operation::Join(Joint { points: [0, 1].map(point), ..joint })
            }
            other => other,
        }
    }

    fn movement(&self, id: ElementId, Movement { stretch, bow, turn, offset }: Movement) -> Movement {
        let frame = self.motion.rotation;
        let turned = crate::geometry::Quat::from_axis_angle(frame * turn.to_axis_angle().0, turn.to_axis_angle().1);
        let movement = Movement { stretch: frame * stretch, bow: frame * bow, turn: turned, offset: frame * offset };
        // The ends of a flexible duct are ordered along a fixed direction, so a turn can exchange them.
        let [old, new] = [self.before, self.after]
            .map(|building| building.element(id).spine.map_or(Vec3::ZERO, |spine| spine.axis()));
        if (frame * old).dot(new) < 0.0 {
            return Movement {
                stretch: -movement.stretch,
                offset: movement.offset + turned * movement.stretch,
                ..movement
            };
        }
        movement
    }
}
