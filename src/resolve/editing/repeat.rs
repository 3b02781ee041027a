//! Making a fix again on each floor that has the same run in the same place.

use crate::geometry::{Aabb, Vec3};
use crate::model::{Edit, ElementId, Holder, NewJoint, NewPart, Operation, Proposal};
use crate::resolve::Plan;
use crate::scene::Layout;
use std::collections::BTreeMap;

/// Two elements are alike if their boxes agree to this.
const ALIKE: f64 = 0.005;
/// Floors are further apart than this.
const LEAST_STOREY: f64 = 2.0;

/// The loaded elements that are like `id` and stand straight above or below it, each with how far above.
fn twins(layout: &Layout, id: ElementId) -> Vec<(ElementId, f64)> {
    let building = &layout.building;
    let own = building.element(id).solid.tight_bounds();
    let column = Aabb { min: own.min.with_z(f64::MIN), max: own.max.with_z(f64::MAX) };
    let mut twins = Vec::new();
    for other in building.search(|node| node.overlaps(&column)).filter(|&other| building.same_class([id, other])) {
        let theirs = building.element(other).solid.tight_bounds();
        let rise = theirs.min.z - own.min.z;
        if rise.abs() > LEAST_STOREY && theirs.difference(&own.moved(Vec3::Z * rise)) <= ALIKE {
            twins.push((other, rise));
        }
    }
    twins.sort_by(|a, b| a.1.total_cmp(&b.1));
    twins
}

/// A plan for each floor on which all that the proposal involves has a twin that is unchanged and unlocked, from the lowest up.
pub fn on_like_floors(layout: &Layout, proposal: &Proposal) -> Vec<Plan> {
    let building = &layout.building;
    let involved = proposal.operations.iter().flat_map(Operation::elements).map(|id| building.origin(id));
    let all: BTreeMap<ElementId, Vec<(ElementId, f64)>> = involved.map(|id| (id, twins(layout, id))).collect();
    let mut plans = Vec::new();
    for &(_, rise) in all.values().next().into_iter().flatten() {
        let twin_of = |id: ElementId| {
            let (twin, _) = all.get(&id)?.iter().find(|(_, own)| (own - rise).abs() <= ALIKE)?;
            Some(*twin).filter(|&twin| layout.edit(twin) == Edit::NONE && !layout.is_locked(twin))
        };
        plans.extend(copied(layout, proposal, Vec3::Z * rise, twin_of));
    }
    plans
}

fn copied(
    layout: &Layout,
    proposal: &Proposal,
    up: Vec3,
    twin_of: impl Fn(ElementId) -> Option<ElementId>,
) -> Option<Plan> {
    let building = &layout.building;
    let added = proposal
        .operations
        .iter()
        .filter_map(|operation| if let Operation::Add(id) = operation { Some(*id) } else { None });
    let parts = Vec::from_iter(added.filter(|&id| building.is_part(id)));
    let place_of = |id: ElementId| parts.iter().position(|&part| part == id);
    let mut plan = Plan::default();
    for &id in &parts {
        let part = layout.part(id)?.moved(up);
        let host = building.element(id).host.and_then(place_of);
        let origin = twin_of(building.origin(id))?;
        plan.refit.parts.push(NewPart { part, solid: part.solid()?, origin, host, shift: Vec3::ZERO });
    }
    for operation in &proposal.operations {
        match *operation {
            Operation::Move(id, _) if !parts.contains(&id) => {
                plan.edits.push((twin_of(id)?, edit_for_twin(layout, [id, twin_of(id)?], up)));
            }
            Operation::Remove(id) => plan.refit.removed.push(twin_of(id)?),
            Operation::Join(joint) => {
                let [first, second] =
                    joint.elements.map(|id| place_of(id).map(Holder::New).or_else(|| twin_of(id).map(Holder::Old)));
                let point = |id: ElementId| {
                    if parts.contains(&id) { layout.joint_point(&joint, id) } else { joint.point_on(id) }
                };
                let points = joint.elements.map(|id| point(id) + up);
                plan.refit.joints.push(NewJoint { holders: [first?, second?], points, on_side: joint.on_side });
            }
            Operation::Move(..) | Operation::Add(_) | Operation::Reshape(..) => {}
        }
    }
    Some(plan)
}

/// The twin's spine may run the other way.
fn edit_for_twin(layout: &Layout, [id, twin]: [ElementId; 2], up: Vec3) -> Edit {
    let edit = layout.edit(id);
    let [own, theirs] = [id, twin].map(|id| layout.building.element(id).spine);
    match own.zip(theirs) {
        Some((own, theirs)) if theirs.nearest_end(own.ends[0] + up) == 1 => {
            Edit { stretch: -edit.stretch, offset: edit.offset + edit.turn * edit.stretch, ..edit }
        }
        _ => edit,
    }
}
