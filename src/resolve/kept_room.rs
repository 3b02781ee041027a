//! The room that rules keep above and below things, as obstacles to a search. The validator has the last word.

use crate::geometry::{Obb, Solid, Vec3, sat};
use crate::model::{ElementId, pair};
use crate::resolve::limit::STILL;
use crate::resolve::targets::needs_mending;
use crate::scene::Layout;

/// A search lets a part touch what it goes round, and a slope that touches the side of such a box is still over its element.
const AT_SIDES: f64 = 0.01;

/// The boxes that `mover` must keep out of on account of `obstacle`. One that it is in without a clash holds more than the
/// rule asks for, and is left out.
pub(super) fn kept_free(layout: &Layout, [mover, obstacle]: [ElementId; 2]) -> Vec<Solid> {
    let solids = [mover, obstacle].map(|id| layout.solid(id));
    let mut boxes = layout.checker.boxes_to_avoid(&layout.building, [mover, obstacle], solids);
    let is_in = |obb: &_| sat::pushes_exceed(&solids[0].obb, obb, sat::AxisSet::Space, STILL);
    let is_at_fault = |id: ElementId| needs_mending(layout, pair(id, obstacle));
    if boxes.iter().any(is_in) && !layout.insulation_on(mover).chain([mover]).any(is_at_fault) {
        boxes.retain(|obb| !is_in(obb));
    }
    let widened = |obb: Obb| Obb { half: obb.half + (1.0 - obb.local_direction(Vec3::Z).abs()) * AT_SIDES, ..obb };
    boxes.into_iter().map(widened).map(Solid::cuboid).collect()
}

/// What `mover` has to get past: the nearest such box, or else the obstacle itself.
pub(super) fn bulk(layout: &Layout, [mover, obstacle]: [ElementId; 2]) -> Solid {
    let own = layout.solid(mover).obb.aabb();
    let gap = |solid: &Solid| solid.obb.aabb().gaps(&own).max_element();
    let nearest = kept_free(layout, [mover, obstacle]).into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
    nearest.unwrap_or_else(|| layout.solid(obstacle).clone())
}
