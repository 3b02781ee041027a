//! What a person could judge and accept, and is not to be made unseen as one fix of many.

use super::crowding::first_crowded;
use super::validator::Validated;
use crate::geometry::Vec3;
use crate::model::network::Graph;
use crate::model::{ElementId, Role};
use crate::resolve::Cause;
use crate::resolve::anchoring::{adrift, pointing_at};
use crate::resolve::constraints::{Violation, is_below_headroom};
use crate::resolve::device::{Device, is_standing};
use crate::resolve::intake::intakes;
use crate::resolve::limit::STILL;
use crate::resolve::seating::SQUARE_ON;
use crate::scene::Layout;
use std::collections::BTreeSet;

/// Where people are, a riser that steps further aside than this has probably left its chase.
const WITHIN_CHASE: f64 = 0.3;

impl Validated<'_> {
    pub fn unfit_for_batch(&self) -> Vec<Violation> {
        let changed = Vec::from_iter(self.changed.keys().copied());
        let of_one = |id: Option<ElementId>, cause: Cause| id.map(|id| self.violation([id, id], cause));
        let found = [
            of_one(adrift(&self.layout, changed.iter().copied()), Cause::Adrift),
            of_one(first_crowded(&self.layout, &changed), Cause::TooManyFittings),
            of_one(self.kept().find(|&id| self.is_stretched_box(id)), Cause::Equipment),
            of_one(changed.iter().copied().find(|&id| self.is_out_of_chase(id)), Cause::Headroom),
            self.end_left_behind(),
            self.intake_taken_out(),
        ];
        found.into_iter().flatten().collect()
    }

    /// Those that were there before, and are moved or stretched.
    fn kept(&self) -> impl Iterator<Item = ElementId> {
        self.changed.iter().filter(|(id, ancestors)| ancestors.contains(id)).map(|(id, _)| *id)
    }

    /// A duct on standing plant that is wider than it is long is a box of that plant, and keeps its size.
    fn is_stretched_box(&self, id: ElementId) -> bool {
        let before = self.validator.layout;
        let element = before.building.element(id);
        let is_standing_plant =
            |other: ElementId| Device::of(before, other) == Some(Device::Machine) && is_standing(before, other);
        element.spine.zip(element.size).is_some_and(|(spine, size)| spine.length() < size.width.min(size.height))
            && self.layout.edit(id).stretch.distance(before.edit(id).stretch) > STILL
            && before.neighbours(id).any(is_standing_plant)
    }

    /// Whether a new part of a riser stands out in a room. Many models have no walls to tell by.
    fn is_out_of_chase(&self, id: ElementId) -> bool {
        let building = &self.layout.building;
        let Some((part, riser)) = self.layout.part(id).zip(building.element(building.origin(id)).spine) else {
            return false;
        };
        let is_astray = |point: Vec3| {
            let aside = (point - riser.ends[0]).truncate().length();
            aside > WITHIN_CHASE && is_below_headroom(&self.layout, id, point)
        };
        riser.axis().z.abs() > SQUARE_ON && part.ports.iter().map(|port| port.center).any(is_astray)
    }

    fn end_left_behind(&self) -> Option<Violation> {
        let before = self.validator.layout;
        let stays = |id: ElementId| !self.changed.contains_key(&id) && !self.removed.contains(&id);
        let mut fittings = self.kept().filter(|&id| before.building.element(id).role == Role::Fitting);
        fittings.find_map(|id| Some(self.violation([id, pointing_at(before, id, stays)?], Cause::Unjoined)))
    }

    /// An intake that is let into a partition draws from the room beyond, and must go on doing so.
    fn intake_taken_out(&self) -> Option<Violation> {
        let before = self.validator.layout;
        let walls_of = |layout: &Layout, id: ElementId| {
            intakes(layout, id).into_iter().filter_map(|intake| Some(intake.partition?.wall))
        };
        let mut walls = Vec::from_iter(self.changed.keys().flat_map(|&id| walls_of(&self.layout, id)));
        for &old in self.changed.values().flatten().chain(&self.removed).collect::<BTreeSet<_>>() {
            for wall in walls_of(before, old) {
                match walls.iter().position(|&own| own == wall) {
                    Some(place) => walls.swap_remove(place),
                    None => return Some(self.violation([old, wall], Cause::Unseats)),
                };
            }
        }
        None
    }
}
