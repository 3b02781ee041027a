//! Where a grille, a diffuser or a light may go: it stays on what carries it, in its room, and on the ceiling's grid.

use super::device::is_light;
use super::limit::{Cause, Limit, STILL};
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::sat::Shadows;
use crate::geometry::{Aabb, Obb, Solid, Vec3};
use crate::model::network::Graph;
use crate::model::{Construct, Edit, ElementId, Role, Trade};
use crate::scene::Layout;

const METRIC_TILE: f64 = 0.6;
const TWO_FEET: f64 = 0.6096;
/// A terminal is made for a tile if a side of it is within this of whole ones.
const FITS_TILE: f64 = 0.004;
/// The same for telling whether a ceiling has tiles at all. Many terminals are a little smaller than theirs.
const ABOUT_A_TILE: f64 = 0.03;
/// The terminals within this distance show whether a ceiling has tiles.
const SAME_CEILING: f64 = 3.0;
/// A terminal is in a ceiling that is within this of it.
const IN_CEILING: f64 = 0.05;
/// A terminal is fixed to a wall or a ceiling that is within this of it.
const FIXED_TO: f64 = 0.006;
/// A terminal's room is looked at this far below it, since a partition can stop at the ceiling.
const BELOW_CEILING: f64 = 0.1;
/// A duct that is no further than this under a light shades it.
pub(super) const SHADES_WITHIN: f64 = 1.0;
/// A light that moves keeps this far from the others.
const BETWEEN_LIGHTS: f64 = 0.3;
/// The cosine of about 8°.
pub(super) const SQUARE_ON: f64 = 0.99;

pub fn is_terminal(layout: &Layout, id: ElementId) -> bool {
    layout.building.element(id).role == Role::Equipment && layout.building.class(id).is("IfcFlowTerminal")
}

/// Whether it is a light, or another terminal that no run is joined to.
pub(super) fn is_unfed(layout: &Layout, id: ElementId) -> bool {
    is_terminal(layout, id) && layout.neighbours(id).next().is_none()
}

pub(super) fn is_unfed_light(layout: &Layout, id: ElementId) -> bool {
    is_unfed(layout, id) && is_light(layout, id)
}

/// Whether what moves needs room for installing beside `other`. A light that fills its tiles needs none from the terminal in the next,
/// unless that is to be connected anew.
pub(super) fn needs_gap(layout: &Layout, [mover, other]: [ElementId; 2]) -> bool {
    let is_settled = is_unfed(layout, other) || (is_terminal(layout, other) && layout.edit(other) == Edit::NONE);
    let is_its_wall = layout.building.element(other).construct == Construct::Wall && is_wall_light(layout, mover);
    !(is_its_wall || (is_settled && is_unfed(layout, mover) && is_tile_sized(layout, mover)))
}

/// Whether it is a flat light that has its back to a wall.
pub(super) fn is_wall_light(layout: &Layout, id: ElementId) -> bool {
    if !is_unfed_light(layout, id) {
        return false;
    }
    let solid = layout.solid(id);
    let facing = |obb: &Obb| obb.axis(obb.half.min_position());
    let is_behind = |&other: &ElementId| {
        layout.building.element(other).construct == Construct::Wall
            && facing(&layout.solid(other).obb).dot(facing(&solid.obb)).abs() > SQUARE_ON
    };
    facing(&solid.obb).z.abs() < 1.0 - SQUARE_ON && fixings(layout, solid).iter().any(is_behind)
}

/// The two sides of an element's box that are most nearly level, each with its direction and its size.
pub(super) fn level_sides(layout: &Layout, id: ElementId) -> [(Vec3, f64); 2] {
    let obb = layout.solid(id).obb;
    let upright = obb.local_direction(Vec3::Z).abs().max_position();
    [(upright + 1) % 3, (upright + 2) % 3].map(|side| (obb.axis(side).with_z(0.0).normalize(), 2.0 * obb.half[side]))
}

/// The directions of those sides. The first runs more nearly along X, and each points to the positive side of its axis.
pub(super) fn level_axes(layout: &Layout, id: ElementId) -> [Vec3; 2] {
    let mut ways = level_sides(layout, id).map(|(way, _)| way);
    ways.sort_by(|a, b| b.x.abs().total_cmp(&a.x.abs()));
    [ways[0] * ways[0].x.signum(), ways[1] * ways[1].y.signum()]
}

fn is_whole(size: f64, tile: f64, within: f64) -> bool {
    size > tile / 2.0 && (size - (size / tile).round() * tile).abs() < within
}

/// For a terminal in a ceiling, one tile along each of its two level sides. The first runs more nearly along X.
pub fn tile_steps(layout: &Layout, id: ElementId) -> Option<[Vec3; 2]> {
    let is_ceiling = |&other: &ElementId| layout.building.element(other).construct == Construct::Ceiling;
    let is_seated =
        is_terminal(layout, id) && layout.near(&layout.solid(id).obb.aabb().grown(IN_CEILING)).iter().any(is_ceiling);
    is_seated.then(|| one_tile(layout, id))
}

/// For a terminal that fills whole tiles, a corner of those, and one tile along each of its sides.
pub fn tiles_under(layout: &Layout, id: ElementId) -> Option<(Vec3, [Vec3; 2])> {
    if !is_tile_sized(layout, id) {
        return None;
    }
    let steps = one_tile(layout, id);
    let obb = layout.solid(id).obb;
    let half = |step: Vec3| step * (2.0 * obb.radius(step.normalize()) / step.length()).round() / 2.0;
    Some((obb.center - half(steps[0]) - half(steps[1]), steps))
}

fn is_tile_sized(layout: &Layout, id: ElementId) -> bool {
    let fits = |size: f64| [METRIC_TILE, TWO_FEET].iter().any(|&tile| is_whole(size, tile, ABOUT_A_TILE));
    is_terminal(layout, id) && level_sides(layout, id).iter().all(|&(_, size)| fits(size))
}

fn one_tile(layout: &Layout, id: ElementId) -> [Vec3; 2] {
    let is_imperial = level_sides(layout, id).iter().any(|&(_, size)| is_whole(size, TWO_FEET, FITS_TILE));
    let tile = if is_imperial { TWO_FEET } else { METRIC_TILE };
    level_axes(layout, id).map(|way| way * tile)
}

/// The tile by which a terminal must move, if its ceiling is tiled: it, or a terminal beside it, is the size of tiles.
/// A light of that size is in such a ceiling even where no model has one.
pub(super) fn grid_of(layout: &Layout, id: ElementId) -> Option<[Vec3; 2]> {
    if is_unfed(layout, id) && is_tile_sized(layout, id) {
        return Some(one_tile(layout, id));
    }
    let steps = tile_steps(layout, id)?;
    let mut around = layout.solid(id).obb.aabb();
    around.min -= Vec3::new(SAME_CEILING, SAME_CEILING, 0.0);
    around.max += Vec3::new(SAME_CEILING, SAME_CEILING, 0.0);
    layout.near(&around).into_iter().any(|other| is_tile_sized(layout, other)).then_some(steps)
}

/// Those that are within `distance` of a solid, of the elements that `admit` passes.
fn within(layout: &Layout, solid: &Solid, distance: f64, admit: impl Fn(ElementId) -> bool) -> Vec<ElementId> {
    let mut near = layout.near(&solid.obb.aabb().grown(distance));
    near.retain(|&other| {
        admit(other) && MeshPair::new(solid, layout.solid(other)).closest_points(distance, distance).is_some()
    });
    near
}

/// The ceilings that carry a terminal: those that it touches, or else the one in whose hole it sits.
pub(super) fn ceilings_of(layout: &Layout, id: ElementId) -> Vec<ElementId> {
    let is_ceiling = |other: ElementId| layout.building.element(other).construct == Construct::Ceiling;
    let touched = within(layout, layout.solid(id), FIXED_TO, is_ceiling);
    if touched.is_empty() { within(layout, layout.solid(id), IN_CEILING, is_ceiling) } else { touched }
}

/// The walls and ceilings that a solid lies against or in.
pub(super) fn fixings(layout: &Layout, solid: &Solid) -> Vec<ElementId> {
    within(layout, solid, FIXED_TO, |id| {
        matches!(layout.building.element(id).construct, Construct::Wall | Construct::Ceiling)
    })
}

fn is_duct(layout: &Layout, id: ElementId) -> bool {
    let element = layout.building.element(id);
    element.trade == Trade::Ducts && element.role.is_part()
}

fn is_unfed_air_terminal(layout: &Layout, id: ElementId) -> bool {
    layout.building.element(id).trade == Trade::Ducts && is_unfed(layout, id)
}

/// A duct that touches an air terminal with no joint is probably its own.
fn duct_at(layout: &Layout, id: ElementId) -> Option<ElementId> {
    if !is_unfed_air_terminal(layout, id) {
        return None;
    }
    within(layout, layout.solid(id), FIXED_TO, |other| is_duct(layout, other)).first().copied()
}

/// Whether a duct goes square through the face of an air terminal that has no other. It is then meant to feed that, and is
/// only drawn too long.
pub(super) fn is_drawn_through(layout: &Layout, duct: ElementId, terminal: ElementId) -> bool {
    if !is_duct(layout, duct) || !is_unfed_air_terminal(layout, terminal) {
        return false;
    }
    let Some(spine) = layout.edit(duct).spine(layout.building.element(duct)) else { return false };
    let obb = &layout.solid(terminal).obb;
    spine.axis().dot(obb.axis(obb.half.min_position())).abs() > SQUARE_ON
        && obb.clip_line(spine.ends[0], spine.axis()).is_some()
}

/// The duct or tray that would shade a light which stands as `solid`.
fn run_under(layout: &Layout, solid: &Solid) -> Option<ElementId> {
    let is_wide_run = |id: ElementId| {
        let element = layout.building.element(id);
        element.role.is_part() && element.trade != Trade::Pipes
    };
    let underside = solid.obb.radius(Vec3::Z);
    layout.cast(solid.obb.center, Vec3::NEG_Z, [underside, underside + SHADES_WITHIN], is_wide_run).map(|(id, _)| id)
}

/// Another light that one which stands as `after` has come to crowd, in plan. Those in tiles are as far apart as their tiles.
pub(super) fn light_beside(layout: &Layout, id: ElementId, after: &Solid) -> Option<ElementId> {
    if !is_unfed_light(layout, id) || is_tile_sized(layout, id) {
        return None;
    }
    let ways = level_axes(layout, id);
    let apart = |own: &Solid, other: ElementId| {
        let [first, second] = ways.map(|way| -Shadows::of_boxes(&own.obb, &layout.solid(other).obb, way).push());
        first.max(second)
    };
    let around = Aabb::around(
        after.obb.center,
        after.obb.aabb().size() / 2.0 + Vec3::new(2.0 * BETWEEN_LIGHTS, 2.0 * BETWEEN_LIGHTS, SHADES_WITHIN),
    );
    layout.near(&around).into_iter().find(|&other| {
        other != id
            && is_unfed_light(layout, other)
            && apart(after, other) < apart(layout.solid(id), other).min(BETWEEN_LIGHTS) - STILL
    })
}

/// What would be wrong with a terminal coming to stand as `moved`.
pub(super) fn breach(layout: &Layout, id: ElementId, moved: &Solid) -> Option<Limit> {
    let solid = layout.solid(id);
    let by = moved.obb.center - solid.obb.center;
    if let Some(element) = light_beside(layout, id, moved) {
        return Some(Limit { element, cause: Cause::Crowds });
    }
    if let Some(steps) = grid_of(layout, id) {
        let on_grid: Vec3 = steps.iter().map(|&step| step * (by.dot(step) / step.length_squared()).round()).sum();
        if on_grid.distance(by) > STILL {
            return Some(Limit { element: id, cause: Cause::OffGrid });
        }
    }
    if is_unfed(layout, id) && by.z.abs() > STILL {
        return Some(Limit { element: id, cause: Cause::OffLevel });
    }
    if let Some(element) = duct_at(layout, id) {
        return Some(Limit { element, cause: Cause::Unjoined });
    }
    if is_unfed(layout, id)
        && let [None, Some(element)] = [solid, moved].map(|solid| run_under(layout, solid))
    {
        return Some(Limit { element, cause: Cause::InTheWay });
    }
    let construct = |other: ElementId| layout.building.element(other).construct;
    let [before, after] = [solid, moved].map(|solid| fixings(layout, solid));
    // One that is in a ceiling and touches a wall as well is carried by the ceiling.
    let seat = before.iter().find(|&&other| construct(other) == Construct::Ceiling).or(before.first());
    if let Some(&element) = seat
        && (after.iter().all(|&other| construct(other) != construct(element))
            || (construct(element) == Construct::Ceiling && by.z.abs() > STILL))
    {
        return Some(Limit { element, cause: Cause::Unseats });
    }
    let from = solid.obb.center - Vec3::Z * (solid.obb.radius(Vec3::Z) + BELOW_CEILING);
    let (way, length) = by.normalize_and_length();
    let is_partition = |other: ElementId| construct(other) == Construct::Wall && !layout.solid(other).contains(from);
    layout.cast(from, way, [0.0, length], is_partition).map(|(element, _)| Limit { element, cause: Cause::Jumps })
}
