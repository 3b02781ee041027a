//! The rules that keep their clearance only straight up or down: above, below, and headroom.

use super::checker::{Checker, Finding};
use super::headroom;
use super::settings::Keep;
use crate::geometry::{Aabb, Obb, Solid, Vec3};
use crate::model::rooms::Room;
use crate::model::{Building, ElementId};
use crate::narrow_phase::Gap;

impl Checker {
    /// Which way the clearance of a finding is kept.
    pub fn keeps(&self, finding: &Finding) -> Keep {
        self.keep_of(if finding.lower.is_some() { finding.rule } else { None })
    }

    /// The upright rules that have an element in their first set, or with `side` 1 in their second.
    fn upright_rules_of(&self, id: ElementId, side: usize) -> impl Iterator<Item = usize> {
        self.rules_in(if self.upright_rules == 0 { 0 } else { self.mask(id)[side] & self.upright_rules })
    }

    /// How far a rule keeps room above its first set, or less than zero below it.
    fn rise(&self, rule: usize) -> f64 {
        let clearance = self.limits_of(Some(rule)).clearance;
        if self.rules.rules[rule].keeps == Keep::Below { -clearance } else { clearance }
    }

    /// The bounds of an element, with the room that is kept above or below it.
    pub fn with_kept_room(&self, id: ElementId, bounds: Aabb) -> Aabb {
        self.upright_rules_of(id, 0).fold(bounds, |all, rule| all.union(&bounds.moved(Vec3::Z * self.rise(rule))))
    }

    /// The same, and with wherever something could stand that it must keep room above or below.
    pub fn with_upright_reach(&self, id: ElementId, bounds: Aabb) -> Aabb {
        let kept = self.with_kept_room(id, bounds);
        self.upright_rules_of(id, 1).fold(kept, |all, rule| all.union(&bounds.moved(Vec3::NEG_Z * self.rise(rule))))
    }

    /// Whether a rule asks for room between two elements, if they stand one over the other in this order.
    fn stacks(&self, rule: usize, [lower, upper]: [ElementId; 2]) -> bool {
        let [first, second] = if self.rules.rules[rule].keeps == Keep::Below { [upper, lower] } else { [lower, upper] };
        (self.mask(first)[0] & self.mask(second)[1]) >> rule & 1 == 1
    }

    /// The gap by which two elements break an upright rule, with the lower of them.
    pub(super) fn upright_gap(
        &self,
        building: &Building,
        rule: usize,
        [a, b]: [ElementId; 2],
        [of_a, of_b]: [&Solid; 2],
    ) -> Option<(ElementId, Gap)> {
        if of_a.is_zone() || of_b.is_zone() {
            return None;
        }
        let limits = self.limits_of(Some(rule));
        let orders = [([a, b], [of_a, of_b]), ([b, a], [of_b, of_a])];
        orders.into_iter().filter(|(both, _)| self.stacks(rule, *both)).find_map(|(both, solids)| {
            let gap = match self.rules.rules[rule].keeps {
                Keep::Headroom => {
                    let is_checked = |floor: ElementId| {
                        self.stacks(rule, [floor, both[1]])
                            && self.bits_for(building, [floor, both[1]]) >> rule & 1 == 1
                    };
                    headroom::least(building, both, solids, self.rooms[rule].as_deref(), limits.clearance, is_checked)
                }
                _ => Gap::between(solids[0], solids[1], limits),
            };
            Some((both[0], gap?))
        })
    }

    /// Boxes round the room that a rule keeps above or below an element, which stands as `solid`.
    fn boxes_of(&self, rule: usize, solid: &Solid, rise: f64) -> Vec<Obb> {
        let Some(rooms) = &self.rooms[rule] else { return vec![solid.obb.swept_upright(rise)] };
        let top = solid.obb.aabb().max.z + rise;
        let cut_to_height = |room: &Room| {
            let up = room.obb.local_direction(Vec3::Z).abs();
            let half = room.obb.half * (1.0 - up) + up * (top - room.bottom) / 2.0;
            Obb { center: room.obb.center.with_z(room.bottom.midpoint(top)), half, ..room.obb }
        };
        rooms.iter().filter(|room| headroom::carries(solid, room)).map(cut_to_height).collect()
    }

    pub fn keeps_room_by(&self, id: ElementId) -> bool {
        self.upright_rules_of(id, 0).next().is_some()
    }

    /// Boxes round all the room that is kept above or below an element. Headroom is left out.
    pub fn kept_boxes(&self, id: ElementId, solid: &Solid) -> Vec<Obb> {
        let rules = self.upright_rules_of(id, 0).filter(|&rule| self.rules.rules[rule].keeps != Keep::Headroom);
        rules.map(|rule| solid.obb.swept_upright(self.rise(rule))).collect()
    }

    /// Boxes round where the first element must not be on account of the second. They stand as `solids`.
    pub fn boxes_to_avoid(&self, building: &Building, [own, other]: [ElementId; 2], solids: [&Solid; 2]) -> Vec<Obb> {
        let mut boxes = Vec::new();
        if self.upright_rules == 0 {
            return boxes;
        }
        for rule in self.rules_in(self.bits_for(building, [own, other]) & self.upright_rules) {
            let clearance = self.rise(rule).abs();
            let is_headroom = self.rules.rules[rule].keeps == Keep::Headroom;
            if self.stacks(rule, [other, own]) && (!is_headroom || solids[0].obb.center.z > solids[1].obb.center.z) {
                boxes.extend(self.boxes_of(rule, solids[1], clearance));
            }
            if self.stacks(rule, [own, other]) && !is_headroom {
                boxes.extend(self.boxes_of(rule, solids[1], -clearance));
            }
        }
        boxes
    }

    /// For each headroom rule, its height and its rooms. With none, it holds everywhere.
    pub fn headrooms(&self) -> impl Iterator<Item = (f64, Option<&[Room]>)> {
        let rules = self.rules_in(self.upright_rules).filter(|&rule| self.rules.rules[rule].keeps == Keep::Headroom);
        rules.map(|rule| (self.rise(rule), self.rooms[rule].as_deref()))
    }
}
