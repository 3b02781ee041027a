//! Reading and inferring the joints of a building as it is made.

use super::joints::{JOINT_REACH, Joint, Joints};
use super::{Building, Element, ElementId, Role, infer, insulation};
use crate::geometry::{Solid, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A port further than this from either of its elements has not been placed.
const PORT_SLACK: f64 = 0.25;

/// Reads and infers the joints, and gives each element its spine and host.
pub(super) fn connect(building: &mut Building) -> Joints {
    let is_related = |id: &ElementId| building.element(*id).role != Role::Other;
    let entity = |id: ElementId| ((building.element(id).file, building.facts(id).entity), id);
    let by_entity: FxHashMap<(u32, u32), ElementId> = building.ids().filter(is_related).map(entity).collect();
    let mut all = port_joints(building, &by_entity);
    all.extend(infer::infer_joints(building, |id| building.file(id).model.ports.is_empty()));

    let mut at = vec![SmallVec::new(); building.id_count()];
    for (index, joint) in (0..).zip(&all) {
        for id in joint.elements {
            at[id.index()].push(index);
        }
    }
    building.loaded_mut().par_iter_mut().zip(&at).for_each(|(element, own): (_, &SmallVec<[u32; 4]>)| {
        element.settle_spine(&own.iter().map(|&index| all[index as usize].points[0]).collect::<SmallVec<[Vec3; 4]>>());
    });
    for joint in &mut all {
        let [first, second] = joint.elements.map(|id| is_on_side(building.element(id), joint.point_on(id)));
        joint.on_side = first != second;
        if first {
            joint.elements.reverse();
        }
    }
    let mut joints = Joints { all, at, runs: Vec::new(), riders: FxHashMap::default() };
    joints.runs = runs(building, &joints);
    for (rider, host) in insulation::hosts(building, &by_entity) {
        let Element { spine, trade, .. } = *building.element(host);
        let element = &mut building.loaded_mut()[rider.index()];
        element.host = Some(host);
        element.spine = spine;
        element.trade = trade;
        element.role = Role::Insulation;
        joints.runs[rider.index()] = joints.run(host);
        joints.riders.entry(host).or_default().push(rider);
    }
    joints
}

fn port_joints(building: &Building, by_entity: &FxHashMap<(u32, u32), ElementId>) -> Vec<Joint> {
    let mut found = Vec::new();
    for (index, file) in (0..).zip(&building.files) {
        for port in &file.model.ports {
            let [Some(&a), Some(&b)] = port.entities.map(|entity| by_entity.get(&(index, entity))) else { continue };
            let [one, other] = [a, b].map(|id| &building.element(id).solid);
            // Some exporters leave ports at the origin; then the elements themselves say where they meet.
            let near_both =
                |point: &Vec3| [one, other].iter().all(|solid| solid.obb.aabb().grown(PORT_SLACK).contains(*point));
            let given = port.point.map(|point| file.world_from_file().transform_point(Vec3::from_array(point)));
            let point = given.filter(near_both).unwrap_or_else(|| meeting_point(one, other));
            found.push(Joint { elements: [a, b], points: [point; 2], on_side: false, inferred: false });
        }
    }
    found
}

fn meeting_point(a: &Solid, b: &Solid) -> Vec3 {
    let (a, b) = (a.tight_bounds(), b.tight_bounds());
    a.min.max(b.min).midpoint(a.max.min(b.max))
}

fn is_on_side(element: &Element, point: Vec3) -> bool {
    element.spine.filter(|_| element.role == Role::Straight).is_some_and(|spine| {
        let along = (point - spine.ends[0]).dot(spine.axis());
        along > 2.0 * JOINT_REACH && along < spine.length() - 2.0 * JOINT_REACH
    })
}

fn runs(building: &Building, joints: &Joints) -> Vec<ElementId> {
    let mut runs: Vec<ElementId> = building.ids().collect();
    let passes = |id: ElementId| building.element(id).role != Role::Equipment;
    for seed in building.ids().filter(|&id| passes(id)) {
        let mut open: SmallVec<[ElementId; 8]> = (runs[seed.index()] == seed).then_some(seed).into_iter().collect();
        while let Some(here) = open.pop() {
            for other in joints.of(here).map(|(_, joint)| joint.other(here)) {
                if other > seed && passes(other) && std::mem::replace(&mut runs[other.index()], seed) != seed {
                    open.push(other);
                }
            }
        }
    }
    runs
}
