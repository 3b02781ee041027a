//! What is under the pointer in the view.

use crate::geometry::{Aabb, Vec3};
use crate::model::ElementId;
use crate::viewer::camera::Lens;
use crate::viewer::paint::Paint;
use crate::viewer::selection::Sight;
use bevy_egui::egui::{Pos2, Vec2};

/// Further than any building reaches.
const FAR: f64 = 1e7;
/// A ray is this far into the section box when it is asked what it is inside.
const PAST_THE_CUT: f64 = 1e-3;

/// A click this many points from a corner means the corner.
const SNAP: f32 = 14.0;

/// The element that is seen at `position`, and the point on it. Ghosts cannot be picked. What stands in an access
/// zone is picked before the zone.
pub fn pick(sight: &Sight, paint: &Paint, lens: &Lens, position: Pos2) -> Option<(ElementId, Vec3)> {
    let layout = &sight.layout;
    let first = pick_among(sight, paint, lens, position, |_| true)?;
    let zone = layout.solid(first.0);
    if !zone.is_zone() {
        return Some(first);
    }
    // The floor under a zone is seen within it too, and would leave nowhere to click on the zone itself.
    let is_within =
        |&(id, point): &(ElementId, Vec3)| !layout.building.element(id).trade.is_fabric() && zone.contains(point);
    pick_among(sight, paint, lens, position, |id| !layout.solid(id).is_zone()).filter(is_within).or(Some(first))
}

/// The point that is seen at `position` on an element that `wanted` passes, or its corner if one is near.
pub fn pick_corner(
    sight: &Sight,
    paint: &Paint,
    lens: &Lens,
    position: Pos2,
    wanted: impl Fn(ElementId) -> bool,
) -> Option<Vec3> {
    // A corner is on the outline, so a click that is aimed at it misses the element half of the time.
    let nearby = [
        [0.0, 0.0],
        [1.0, 0.0],
        [-1.0, 0.0],
        [0.0, 1.0],
        [0.0, -1.0],
        [0.7, 0.7],
        [-0.7, 0.7],
        [0.7, -0.7],
        [-0.7, -0.7],
    ];
    let hits = nearby.map(|way| pick_among(sight, paint, lens, position + Vec2::from(way) * SNAP / 2.0, &wanted));
    let corners = hits.iter().flatten().flat_map(|&(id, hit)| {
        let reach = lens.scale_at(hit) * f64::from(SNAP) * 4.0;
        sight.layout.solid(id).vertices().filter(move |corner| corner.distance(hit) <= reach)
    });
    let measured = corners.map(|corner| (lens.project(corner).distance(position), corner));
    let nearest = measured.filter(|(gap, _)| *gap <= SNAP).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|(_, corner)| corner).or(hits[0].map(|(_, point)| point))
}

fn pick_among(
    sight: &Sight,
    paint: &Paint,
    lens: &Lens,
    position: Pos2,
    wanted: impl Fn(ElementId) -> bool,
) -> Option<(ElementId, Vec3)> {
    let layout = &sight.layout;
    let (origin, direction) = lens.ray(position);
    let near = if lens.camera.orthographic { -FAR } else { lens.near() };
    let [from, to] = sight.cutaway.section.map_or(Some([near, FAR]), |section| section.clip_line(origin, direction))?;
    let admit = |id: ElementId| wanted(id) && sight.is_visible(id) && (!sight.cutaway.ghosts || paint.is_in_front(id));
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
