//! What is under the pointer in the view.

use crate::geometry::{Aabb, Vec3};
use crate::model::ElementId;
use crate::viewer::camera::Lens;
use crate::viewer::paint::Paint;
use crate::viewer::selection::SelectionContext;
use bevy_egui::egui::{Pos2, Vec2};

/// Further than any building reaches.
const FAR: f64 = 1e7;
/// A ray is this far into the section box when it is asked what it is inside.
const PAST_THE_CUT: f64 = 1e-3;

/// A click this many points from a corner means the corner.
const SNAP: f32 = 14.0;

/// The element that is seen at `position`, and the point on it. Ghosts cannot be picked. What is solid is
/// picked before see-through fabric, and what stands in an access zone before the zone.
pub fn pick(context: &SelectionContext, paint: &Paint, lens: &Lens, position: Pos2) -> Option<(ElementId, Vec3)> {
    let layout = &context.layout;
    let is_faint = |id: ElementId| {
        context.cutaway.is_see_through() && layout.building.element(id).trade.is_fabric() && !paint.is_in_front(id)
    };
    let solid = pick_among(context, paint, lens, position, |id| !is_faint(id));
    let first = solid.or_else(|| pick_among(context, paint, lens, position, is_faint))?;
    let zone = layout.solid(first.0);
    if !zone.is_zone() {
        return Some(first);
    }
    // The floor under a zone is seen within it too, and would leave nowhere to click on the zone itself.
    let is_within =
        |&(id, point): &(ElementId, Vec3)| !layout.building.element(id).trade.is_fabric() && zone.contains(point);
    pick_among(context, paint, lens, position, |id| !layout.solid(id).is_zone()).filter(is_within).or(Some(first))
}

/// A place, and eight near it. A corner is on the outline, so a click that is aimed at it misses half of the time.
fn round(position: Pos2) -> [Pos2; 9] {
    std::array::from_fn(|step| match step {
        0 => position,
        _ => position + Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4) * SNAP / 2.0,
    })
}

/// What is seen at `position`, or else just beside it.
pub fn pick_near(context: &SelectionContext, paint: &Paint, lens: &Lens, position: Pos2) -> Option<(ElementId, Vec3)> {
    round(position).into_iter().find_map(|place| pick(context, paint, lens, place))
}

/// The point that is seen at `position` on an element that `wanted` passes, or its corner if one is near.
pub fn pick_corner(
    context: &SelectionContext,
    paint: &Paint,
    lens: &Lens,
    position: Pos2,
    wanted: impl Fn(ElementId) -> bool,
) -> Option<Vec3> {
    let hits = round(position).map(|place| pick_among(context, paint, lens, place, &wanted));
    let corners = hits.iter().flatten().flat_map(|&(id, hit)| {
        let reach = lens.scale_at(hit) * f64::from(SNAP) * 4.0;
        context.layout.solid(id).vertices().filter(move |corner| corner.distance(hit) <= reach)
    });
    let measured = corners.map(|corner| (lens.project(corner).distance(position), corner));
    let nearest = measured.filter(|(gap, _)| *gap <= SNAP).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|(_, corner)| corner).or(hits[0].map(|(_, point)| point))
}

fn pick_among(
    context: &SelectionContext,
    paint: &Paint,
    lens: &Lens,
    position: Pos2,
    wanted: impl Fn(ElementId) -> bool,
) -> Option<(ElementId, Vec3)> {
    let layout = &context.layout;
    let (origin, direction) = lens.ray(position);
    let near = if lens.camera.orthographic { -FAR } else { lens.near() };
    let [from, to] =
        context.cutaway.section.map_or(Some([near, FAR]), |section| section.clip_line(origin, direction))?;
    let is_in_backdrop =
        |id: ElementId| !context.cutaway.ghosts && paint.backdrop.get(id.index()).is_some_and(Option::is_some);
    let admit = |id: ElementId| wanted(id) && context.is_visible(id) && (is_in_backdrop(id) || paint.is_in_front(id));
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
