//! The sketch of a fix that is only suggested.

use super::sketch::{Ink, Sketch};
use crate::geometry::{Vec3, across, shadow_of};
use crate::model::length::Units;
use crate::model::{ElementId, Role};
use crate::resolve::fixes::Fix;
use crate::scene::Layout;

/// It is seen across both the way that it goes and the straight that gives way.
pub fn sketch_of_fix(layout: &Layout, fix: &Fix, units: Units) -> Sketch {
    let building = &layout.building;
    let plan = &fix.plan;
    let is_bare = |id: &ElementId| building.element(*id).host.is_none();
    let spine = |id: ElementId| {
        layout.edit(id).spine(building.element(id)).filter(|_| building.element(id).role == Role::Straight)
    };
    let beside = layout.intact_joints(fix.element).map(|(_, joint)| joint.other(fix.element));
    let axes = [fix.element].into_iter().chain(beside).filter_map(spine).map(|spine| spine.axis());
    let way = plan.by.normalize_or(Vec3::Z);
    let axis = Vec::from_iter(axes).into_iter().find(|axis| axis.dot(way).abs() < 0.9).unwrap_or(across(way)[0]);
    let center = layout.solid(fix.element).obb.center;
    let mut sketch = Sketch::new(center, axis, plan.by);

    let moved = plan.edits.iter().filter(|(id, _)| is_bare(id)).map(|(id, edit)| layout.solid_under(*id, edit));
    let moved = Vec::from_iter(moved);
    let made = plan.refit.parts.iter().filter(|new| new.is_shifted()).map(|new| &new.solid);
    let corners =
        Vec::from_iter(made.chain(&moved).flat_map(|solid| solid.obb.corners()).map(|corner| corner - center));
    sketch.crop(shadow_of(&corners, axis).map(|along| center + axis * along));

    let mut obstacles =
        Vec::from_iter(fix.cleared.iter().flatten().copied().filter(|&id| plan.touched().all(|own| own != id)));
    obstacles.sort_unstable();
    obstacles.dedup();
    for id in plan.touched().filter(is_bare) {
        let clashes = fix.cleared.iter().filter(|clash| clash.iter().any(|&own| building.carrier(own) == id));
        let own = Vec::from_iter(clashes.flatten().copied().filter(|other| obstacles.contains(other)));
        sketch.add_obstacles(layout, &own, &layout.solid(id).obb);
        sketch.add_bounds(Ink::Before, layout.solid(id).vertices());
    }
    moved.iter().for_each(|solid| sketch.add_bounds(Ink::After, solid.vertices()));
    plan.refit.bare_parts().for_each(|part| sketch.add_part(part));
    sketch.measure_rise([center, center + plan.by], units);
    sketch
}
