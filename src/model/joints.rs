//! Which elements their files join into runs.

pub use super::spine::JOINT_REACH;
use super::{Edit, Element, ElementId, Pair, pair};
use crate::geometry::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
    pub fn holds(&self, elements: [&Element; 2], edits: [Edit; 2]) -> bool {
        let is_as_made = edits == [Edit::NONE; 2] && self.points[0] == self.points[1];
        is_as_made || (edits.iter().all(|edit| !edit.removed) && self.opening(elements, edits) <= JOINT_REACH)
    }

    pub fn other(&self, id: ElementId) -> ElementId {
        self.elements[usize::from(self.elements[0] == id)]
    }

    /// How far the edits of its two elements have pulled the joint apart. A takeoff may slide along
    /// its host, but not off the end.
    pub fn opening(&self, elements: [&Element; 2], edits: [Edit; 2]) -> f64 {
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
    pub(super) at: Vec<SmallVec<[u32; 4]>>,
    /// By element, the lowest id in its run.
    pub(super) runs: Vec<ElementId>,
    pub(super) riders: FxHashMap<ElementId, Vec<ElementId>>,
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
