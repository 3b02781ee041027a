//! What is under the pointer in the view.

use crate::geometry::{Aabb, Vec3};
use crate::model::ElementId;
use crate::viewer::camera::Lens;
use crate::viewer::paint::Paint;
use crate::viewer::selection::Sight;
use bevy_egui::egui::Pos2;

/// Further than any building reaches.
const FAR: f64 = 1e7;
/// A ray is this far into the section box when it is asked what it is inside.
const PAST_THE_CUT: f64 = 1e-3;

/// The element that is seen at `position`, and the point on it. Ghosts cannot be picked.
pub fn pick(sight: &Sight, paint: &Paint, lens: &Lens, position: Pos2) -> Option<(ElementId, Vec3)> {
    let layout = &sight.layout;
    let (origin, direction) = lens.ray(position);
    let near = if lens.camera.orthographic { -FAR } else { lens.near() };
    let [from, to] = sight.cutaway.section.map_or(Some([near, FAR]), |section| section.clip_line(origin, direction))?;
    let admit = |id: ElementId| sight.is_visible(id) && (!sight.cutaway.ghosts || paint.is_in_front(id));
    // A cap belongs to the element that the ray is inside as it enters the box.
    if from > near {
        let entry = origin + direction * (from + PAST_THE_CUT);
        let around = layout.near(&Aabb::around(entry, Vec3::splat(PAST_THE_CUT)));
        if let Some(id) = around.into_iter().find(|&id| admit(id) && layout.solid(id).contains(entry)) {
            return Some((id, entry));
        }
    }
    let (id, distance) = layout.cast(origin, direction, [from.max(near), to], admit)?;
    Some((id, origin + direction * distance))
}
