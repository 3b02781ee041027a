//! Noticing that a move takes a run out of the opening made for it.

use super::Plan;
use crate::geometry::{Aabb, Vec3};
use crate::model::{Edit, ElementId, Role};
use crate::narrow_phase::{self, Kind};
use crate::scene::Layout;

/// The walls and slabs that a straight of the plan passes through cleanly now, and would not afterwards.
pub(super) fn openings_left(layout: &Layout, plan: &Plan) -> Vec<ElementId> {
    let building = &layout.building;
    let mut walls = Vec::new();
    for (id, edit) in plan.edits.iter().filter(|(id, _)| building.element(*id).role == Role::Straight) {
        let passes = |edit: &Edit, wall: ElementId| {
            let obb = layout.solid(wall).obb;
            let solid = layout.solid_under(*id, edit);
            let through_box = edit.spine(building.element(*id)).is_some_and(|spine| {
                let [from, to] = spine.ends.map(|end| obb.local_point(end));
                Aabb::around(Vec3::ZERO, obb.half)
                    .clip_line(from, to - from)
                    .is_some_and(|[enter, leave]| enter < 1.0 && leave > 0.0)
            });
            through_box
                && narrow_phase::verdict(&solid, layout.solid(wall), false, layout.checker.rules.limits)
                    .is_none_or(|found| found.kind != Kind::Hard)
        };
        let near = layout
            .near(&layout.solid(*id).obb.aabb())
            .into_iter()
            .filter(|&wall| building.class(wall).is_any(&["IfcWall", "IfcSlab"]));
        walls.extend(near.filter(|&wall| passes(&layout.edit(*id), wall) && !passes(edit, wall)));
    }
    walls.sort_unstable();
    walls.dedup();
    walls
}
