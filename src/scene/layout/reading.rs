//! What a layout can be asked.

use super::changing::Layout;
use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::network::{Fit, Graph, JOINT_REACH, Joint, ServiceKind};
use crate::model::rules::Rules;
use crate::model::{Asides, Building, Edit, ElementId, Nature, Pair, Part, PartKind};
use crate::scene::rejoining::JointKey;
use rustc_hash::{FxHashMap, FxHashSet};

/// A ray that passes this close to a box is tested against what is in it.
const RAY_SLACK: f64 = 1e-6;

impl Layout {
    pub fn rules(&self) -> &Rules {
        &self.checker.rules
    }

    #[inline]
    pub fn edit(&self, id: ElementId) -> Edit {
        self.overlay.get(id).map_or(Edit::NONE, |placed| placed.edit)
    }

    /// The elements that are added, or that differ from their files, in no particular order.
    pub fn edits(&self) -> impl Iterator<Item = (ElementId, Edit)> {
        self.overlay.iter().map(|(id, placed)| (id, placed.edit))
    }

    pub fn is_present(&self, id: ElementId) -> bool {
        self.overlay.get(id).is_none_or(|placed| !placed.edit.removed)
    }

    pub fn present(&self) -> impl Iterator<Item = ElementId> {
        self.building.ids().filter(|&id| self.is_present(id))
    }

    pub fn present_count(&self) -> usize {
        self.building.id_count() - self.overlay.absent_count()
    }

    #[inline]
    pub fn solid(&self, id: ElementId) -> &Solid {
        self.overlay.get(id).map_or_else(|| &self.building.element(id).solid, |placed| &placed.solid)
    }

    /// A new part as it stands; `None` for any other element.
    pub fn part(&self, id: ElementId) -> Option<Part> {
        self.building.part(id, &self.edit(id))
    }

    /// What is present of an element's origin: that itself, or the parts that it has been cut into.
    pub fn pieces(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        let origin = self.building.origin(id);
        self.building.parts_of(origin).chain([origin]).filter(|&piece| self.is_present(piece))
    }

    /// The element if it is present, or else the piece of the same straight that is nearest to `point`.
    pub fn stand_in(&self, id: ElementId, point: Vec3) -> Option<ElementId> {
        if self.is_present(id) {
            return Some(id);
        }
        let distance = |&other: &ElementId| {
            let obb = &self.solid(other).obb;
            (obb.local_point(point).abs() - obb.half).max(Vec3::ZERO).length()
        };
        self.pieces(id).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The new straight that answers to the id of one that has been cut: the longest of those that have one of its ends, or
    /// else the longest of all. A stub, which is wider than it is long, comes after any other.
    pub fn successor(&self, id: ElementId) -> Option<ElementId> {
        let building = &self.building;
        if self.is_present(id) {
            return None;
        }
        let spine = building.element(id).spine?;
        let pieces = building.parts_of(id).filter(|&piece| self.is_present(piece));
        let straights =
            pieces.filter_map(|piece| Some((piece, self.part(piece).filter(|part| part.kind == PartKind::Straight)?)));
        let claim = |part: &Part| {
            let has_an_end =
                part.ports.iter().any(|port| spine.ends.iter().any(|end| end.distance(port.center) < JOINT_REACH));
            // In millimetres, so that rounding does not decide between equals.
            let is_stub = part.length() < part.ports[0].profile.size().max_element();
            (has_an_end && !is_stub, (part.length() * 1000.0).round() as u64)
        };
        straights.max_by_key(|(_, part)| claim(part)).map(|(piece, _)| piece)
    }

    /// The insulation that is on an element.
    pub fn insulation_on(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        self.building.insulation_on(id).iter().copied().filter(|&insulation| self.is_present(insulation))
    }

    /// Where a point of the element as its file has it is now.
    pub fn point(&self, id: ElementId, point: Vec3) -> Vec3 {
        self.edit(id).point(self.building.element(id), point)
    }

    /// The joints of an element that no move has torn open.
    pub fn intact_joints(&self, id: ElementId) -> impl Iterator<Item = (JointKey, &Joint)> {
        self.joints_of(id).filter(|(_, joint)| {
            joint.holds(self.building.both(joint.elements), joint.elements.map(|id| self.edit(id)))
        })
    }

    /// How the element would stand under another edit. Its shape is shared where it can be.
    pub fn solid_under(&self, id: ElementId, edit: &Edit) -> Solid {
        let element = self.building.element(id);
        let now = self.edit(id);
        if edit.same_shape(&Edit::NONE) || !edit.same_shape(&now) || edit.turn != now.turn {
            edit.solid(element)
        } else {
            // Keeping a stretched shape keeps its hierarchy.
            self.solid(id).moved(edit.offset - now.offset)
        }
    }

    pub fn bounds_of(&self, ids: impl IntoIterator<Item = ElementId>) -> Aabb {
        Aabb::of_boxes(ids.into_iter().map(|id| self.solid(id).obb.aabb()))
    }

    /// The joints of an element, whether they still hold or a move has torn them.
    pub fn joints_of(&self, id: ElementId) -> impl Iterator<Item = (JointKey, &Joint)> {
        self.rejoining.joints_of(&self.building.network, id)
    }

    /// Where a joint is now on one of its elements.
    pub fn joint_point(&self, joint: &Joint, id: ElementId) -> Vec3 {
        joint.point_under(id, self.building.element(id), &self.edit(id))
    }

    pub fn service_kind(&self, id: ElementId) -> ServiceKind {
        self.building.service_kind(id, self.rules().fixes.drain_fall)
    }

    /// Whether a joint holds two elements together, and accounts for their contact.
    pub fn joins(&self, a: ElementId, b: ElementId) -> bool {
        self.joins_under(a, b, |id| self.edit(id))
    }

    /// The same, if each element had the edit that `edit` gives.
    pub fn joins_under(&self, a: ElementId, b: ElementId, edit: impl Fn(ElementId) -> Edit) -> bool {
        let mut between = self.joints_of(a).filter(|(_, joint)| joint.other(a) == b && joint.fit != Fit::Overlaps);
        between.any(|(_, joint)| joint.holds(self.building.both(joint.elements), joint.elements.map(&edit)))
    }

    pub fn accepted(&self) -> &FxHashSet<Pair> {
        &self.accepted
    }

    pub fn overruled(&self) -> &FxHashMap<Pair, Nature> {
        &self.overruled
    }

    pub fn asides(&self) -> &Asides {
        &self.asides
    }

    pub fn is_accepted(&self, pair: Pair) -> bool {
        self.accepted.contains(&pair) || self.accepted.contains(&self.building.origins(pair))
    }

    pub fn is_locked(&self, id: ElementId) -> bool {
        self.locks.holds(&self.building, id)
    }

    /// The elements that stand in a box which `accept` passes. It must pass every box around those, too.
    pub fn search(&self, accept: impl Fn(&Aabb) -> bool) -> Vec<ElementId> {
        let mut found: Vec<ElementId> = self.overlay.search(&accept).collect();
        found.extend(self.building.search(&accept).filter(|&id| self.overlay.get(id).is_none()));
        found.sort_unstable();
        found
    }

    pub fn near(&self, bounds: &Aabb) -> Vec<ElementId> {
        self.search(|other| other.overlaps(bounds))
    }

    /// The elements that `id` might clash with if it stood as `solid`.
    pub fn candidates(&self, id: ElementId, solid: &Solid) -> Vec<ElementId> {
        if self.checker.widest_clearance(id).is_none() {
            return Vec::new();
        }
        let mut found = self.near(&self.checker.surroundings(id, solid.reach()));
        found.retain(|&other| other != id);
        found
    }

    /// The first element that `admit` passes on a ray along the unit `direction` within `range`,
    /// and how far along it is.
    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: [f64; 2],
        admit: impl Fn(ElementId) -> bool,
    ) -> Option<(ElementId, f64)> {
        let entry = |bounds: &Aabb| {
            let [enter, leave] = bounds.grown(RAY_SLACK).clip_line(origin, direction)?;
            (enter <= range[1] && leave >= range[0]).then_some(enter)
        };
        let crossed = self.search(|bounds| entry(bounds).is_some()).into_iter().filter(|&id| admit(id));
        let mut crossed: Vec<(f64, ElementId)> =
            crossed.filter_map(|id| Some((entry(&self.solid(id).obb.aabb())?, id))).collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut first = None;
        for (enter, id) in crossed {
            let limit = first.map_or(range[1], |(_, distance)| distance);
            if enter > limit {
                break;
            }
            first = self.solid(id).cast(origin, direction, [range[0], limit]).map(|distance| (id, distance)).or(first);
        }
        first
    }
}

impl Graph for Layout {
    fn building(&self) -> &Building {
        &self.building
    }

    fn edit(&self, id: ElementId) -> Edit {
        Layout::edit(self, id)
    }

    fn holding_joints(&self, id: ElementId) -> impl Iterator<Item = &Joint> {
        self.intact_joints(id).map(|(_, joint)| joint)
    }
}
