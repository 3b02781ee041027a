//! The joints and ends of the loaded models.

use super::joint::Joint;
use crate::geometry::Vec3;
use crate::geometry::faces::FlatFace;
use crate::model::ElementId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An open end that touches, enters or points at another service.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facing {
    pub owner: ElementId,
    pub end: Vec3,
    pub faced: ElementId,
    /// Where on that: on the centre line of a straight, or the middle of anything else.
    pub point: Vec3,
}

#[derive(Debug, Default)]
pub struct Network {
    pub joints: Vec<Joint>,
    /// By element, indices into `joints`.
    pub(super) at: Vec<SmallVec<[u32; 4]>>,
    /// The ends of each fitting and flexible duct, joined or open. A straight's follow from its spine.
    pub(super) ends: FxHashMap<ElementId, Vec<FlatFace>>,
    /// Each is listed under both of its elements.
    pub(super) facings: FxHashMap<ElementId, Vec<Facing>>,
    /// By element, the lowest id in its system.
    pub(super) systems: Vec<ElementId>,
    pub(super) insulation: FxHashMap<ElementId, Vec<ElementId>>,
}

impl Network {
    /// The joints of one element, each with its index.
    pub fn joints_of(&self, id: ElementId) -> impl Iterator<Item = (u32, &Joint)> {
        self.at.get(id.index()).into_iter().flatten().map(|&index| (index, &self.joints[index as usize]))
    }

    pub fn between(&self, a: ElementId, b: ElementId) -> Option<&Joint> {
        self.joints_of(a).map(|(_, joint)| joint).find(|joint| joint.other(a) == b)
    }

    pub fn joins(&self, a: ElementId, b: ElementId) -> bool {
        self.between(a, b).is_some()
    }

    pub(in crate::model) fn system(&self, id: ElementId) -> ElementId {
        self.systems.get(id.index()).copied().unwrap_or(id)
    }

    pub(in crate::model) fn insulation_on(&self, id: ElementId) -> &[ElementId] {
        self.insulation.get(&id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn facings(&self, id: ElementId) -> &[Facing] {
        self.facings.get(&id).map_or(&[], Vec::as_slice)
    }
}
