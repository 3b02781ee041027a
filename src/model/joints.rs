//! Which elements their files join into runs.

use super::spine::settle_spine;
use super::{Building, Edit, Element, ElementId, Pair, Role, infer, insulation, pair};
use crate::geometry::{Solid, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A port further than this from either of its elements has not been placed.
const PORT_SLACK: f64 = 0.25;
/// Two ends this close are joined.
pub const JOINT_REACH: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub elements: [ElementId; 2],
    /// Where it is on each element, as that stands without any edit.
    pub points: [Vec3; 2],
    /// The second element is a straight and the first sits on its side.
    pub on_side: bool,
    pub inferred: bool,
}

impl Joint {
    pub fn pair(&self) -> Pair {
        pair(self.elements[0], self.elements[1])
    }

    pub fn point_on(&self, id: ElementId) -> Vec3 {
        self.points[usize::from(self.elements[1] == id)]
    }

    /// Whether the joint still holds its elements together under their edits.
    pub fn holds(&self, building: &Building, edits: [Edit; 2]) -> bool {
        let is_as_made = edits == [Edit::NONE; 2] && self.points[0] == self.points[1];
        is_as_made || (edits.iter().all(|edit| !edit.removed) && self.opening(building, edits) <= JOINT_REACH)
    }

    pub fn other(&self, id: ElementId) -> ElementId {
        self.elements[usize::from(self.elements[0] == id)]
    }

    /// How far the edits of its two elements have pulled the joint apart. A takeoff may slide along
    /// its host, but not off the end.
    pub fn opening(&self, building: &Building, edits: [Edit; 2]) -> f64 {
        let elements = self.elements.map(|id| building.element(id));
        let [first, second] = [0, 1].map(|k| edits[k].point(elements[k], self.points[k]));
        match edits[1].spine(elements[1]).filter(|_| self.on_side) {
            Some(host) => {
                let along = (first - host.ends[0]).dot(host.axis());
                let overhang = (-along).max(along - host.length()).max(0.0);
                (first - second).reject_from_normalized(host.axis()).length().hypot(overhang)
            }
            None => first.distance(second),
        }
    }
}

#[derive(Debug, Default)]
pub struct Joints {
    pub all: Vec<Joint>,
    /// By element, indices into `all`.
    at: Vec<SmallVec<[u32; 4]>>,
    /// By element, the lowest id in its run.
    runs: Vec<ElementId>,
    riders: FxHashMap<ElementId, Vec<ElementId>>,
}

impl Joints {
    /// The joints of one element, each with its index.
    pub fn of(&self, id: ElementId) -> impl Iterator<Item = (u32, &Joint)> {
        self.at.get(id.index()).into_iter().flatten().map(|&index| (index, &self.all[index as usize]))
    }

    pub fn joins(&self, a: ElementId, b: ElementId) -> bool {
        self.of(a).any(|(_, joint)| joint.other(a) == b)
    }

    pub(super) fn run(&self, id: ElementId) -> ElementId {
        self.runs.get(id.index()).copied().unwrap_or(id)
    }

    pub(super) fn riders(&self, id: ElementId) -> &[ElementId] {
        self.riders.get(&id).map_or(&[], Vec::as_slice)
    }
}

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
        settle_spine(element, &own.iter().map(|&index| all[index as usize].points[0]).collect::<SmallVec<[Vec3; 4]>>());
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
