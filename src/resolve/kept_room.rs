//! The room that rules keep above and below things, as obstacles to a search. The validator has the last word.

use crate::geometry::{Solid, sat};
use crate::model::{ElementId, pair};
use crate::resolve::limit::STILL;
use crate::scene::Layout;

/// The boxes that `mover` must keep out of on account of `obstacle`. One that it is in without a clash holds more than the
/// rule asks for, and is left out.
pub(super) fn kept_free(layout: &Layout, [mover, obstacle]: [ElementId; 2]) -> Vec<Solid> {
    let solids = [mover, obstacle].map(|id| layout.solid(id));
    let mut boxes = layout.checker.boxes_to_avoid(&layout.building, [mover, obstacle], solids);
    let is_in = |obb: &_| sat::pushes_exceed(&solids[0].obb, obb, sat::AxisSet::Space, STILL);
    let needs_mending = |id: ElementId| super::targets::needs_mending(layout, pair(id, obstacle));
    if boxes.iter().any(is_in) && !layout.riders(mover).chain([mover]).any(needs_mending) {
        boxes.retain(|obb| !is_in(obb));
    }
    boxes.into_iter().map(Solid::cuboid).collect()
}

/// What `mover` has to get past: the nearest such box, or else the obstacle itself.
pub(super) fn bulk(layout: &Layout, [mover, obstacle]: [ElementId; 2]) -> Solid {
    let own = layout.solid(mover).obb.aabb();
    let gap = |solid: &Solid| solid.obb.aabb().gaps(&own).max_element();
    let nearest = kept_free(layout, [mover, obstacle]).into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
    nearest.unwrap_or_else(|| layout.solid(obstacle).clone())
}
