//! Slide to contact: a move that stops at the first obstacle and carries on along it.

use super::{Mode, Plan};
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::sweep::{self, Impact};
use crate::geometry::{SKIN, Solid, Vec3};
use crate::model::rules::IgnoreRules;
use crate::model::{Edit, ElementId, Role};
use crate::narrow_phase::{self, Kind, Limits};
use crate::scene::Layout;
use rustc_hash::FxHashMap;

/// A corner has three faces, so after three contacts nothing is left of a move.
const MAX_CONTACTS: usize = 3;

#[derive(Clone, Debug)]
pub struct Contact {
    pub obstacle: ElementId,
    pub impact: Impact,
}

/// Goes from the offset `from` toward `to`, and returns how far it got and what it touches.
/// `confine` keeps the slide within the axis or plane of a handle.
pub fn slide(
    layout: &Layout,
    selection: &[ElementId],
    mode: Mode,
    [from, to]: [Vec3; 2],
    confine: impl Fn(Vec3) -> Vec3,
) -> (Plan, Option<Contact>) {
    let plan = |by: Vec3| Plan::furthest(layout, selection, by, mode);
    let mut here = plan(from);
    let mut wanted = to;
    let mut contact = None;
    for _ in 0..MAX_CONTACTS {
        let goal = plan(wanted);
        let step = goal.by - here.by;
        let Some((share, found)) = first_contact(layout, &here, &goal) else { return (goal, contact) };
        here = plan(here.by + step * share);
        let rest = step * (1.0 - share);
        let normal = confine(found.impact.normal).normalize_or_zero();
        wanted = here.by + rest - normal * rest.dot(normal);
        contact = Some(found);
        if wanted.distance(here.by) < SKIN || normal == Vec3::ZERO {
            break;
        }
    }
    (here, contact)
}

/// The share of the way from one plan to another at which something that moves first touches.
fn first_contact(layout: &Layout, start: &Plan, end: &Plan) -> Option<(f64, Contact)> {
    let [before, after] = [start, end].map(|plan| plan.edits.iter().copied().collect::<FxHashMap<ElementId, Edit>>());
    let moves = |id: &ElementId| before.contains_key(id) || after.contains_key(id);
    let edit_at_end = |id: ElementId| after.get(&id).copied().unwrap_or_else(|| layout.edit(id));
    let stays_joined = |a: ElementId, b: ElementId| layout.joins_under(a, b, edit_at_end);
    let building = &layout.building;
    let mut first: Option<(f64, Contact)> = None;
    for id in end.moved().chain(start.moved().filter(|id| !after.contains_key(id))) {
        let edits = [&before, &after].map(|edits| edits.get(&id).copied().unwrap_or_else(|| layout.edit(id)));
        let [solid, arrived] = edits.map(|edit| layout.solid_under(id, &edit));
        let Some(reach) = layout.checker.widest_clearance(id) else { continue };
        for other in layout
            .near(&solid.obb.aabb().union(&arrived.obb.aabb()).grown(reach))
            .into_iter()
            .filter(|other| !moves(other))
        {
            let obstacle = layout.solid(other);
            let Some(limits) = layout.limits([id, other]) else { continue };
            let is_hard =
                narrow_phase::verdict(&solid, obstacle, false, limits).is_some_and(|found| found.kind == Kind::Hard);
            // What it is in already does not hold it, or it could never be pulled free.
            if is_hard || layout.rules().ignore.dropping(building, [id, other], stays_joined).is_some() {
                continue;
            }
            let hit = if edits[0].same_shape(&edits[1]) {
                swept(&solid, edits[1].offset - edits[0].offset, obstacle, limits)
            } else {
                deforming(layout, id, edits, obstacle, limits)
            };
            if let Some((share, impact)) =
                hit.filter(|(share, _)| first.as_ref().is_none_or(|(least, _)| share < least))
            {
                first = Some((share, Contact { obstacle: other, impact }));
            }
        }
    }
    first
}

fn swept(solid: &Solid, by: Vec3, obstacle: &Solid, limits: Limits) -> Option<(f64, Impact)> {
    // An element that is already too close may go no closer.
    let closer = |clearance: f64| {
        MeshPair::new(solid, obstacle).closest_points(clearance, 0.0).map_or(clearance, |[p, q]| p.distance(q))
    };
    let impact = match Some(limits.clearance).filter(|&clearance| clearance > SKIN).map(closer) {
        Some(clearance) if clearance > SKIN => sweep::meshes::first_approach(solid, by, obstacle, clearance),
        _ => sweep::first_impact(solid, by, obstacle, limits.tolerance),
    }?;
    Some((impact.distance / by.length(), impact))
}

/// A shape that changes on the way has no single sweep. No point of it moves faster than its faster
/// end, so it can safely go on by the gap that is left, again and again (conservative advancement).
fn deforming(
    layout: &Layout,
    id: ElementId,
    [from, to]: [Edit; 2],
    obstacle: &Solid,
    limits: Limits,
) -> Option<(f64, Impact)> {
    /// Steps would shrink without end beside a surface. Nothing that moves is thin enough to jump it in this.
    const LEAST_STEP: f64 = 0.002;
    let first_end = to.offset - from.offset;
    let speed = first_end.length().max((first_end + to.turn * (to.stretch - from.stretch)).length());
    let at = |share: f64| {
        let edit = Edit {
            offset: from.offset.lerp(to.offset, share),
            stretch: from.stretch.lerp(to.stretch, share),
            bow: from.bow.lerp(to.bow, share),
            ..to
        };
        layout.solid_under(id, &edit)
    };
    let clash = |solid: &Solid| narrow_phase::verdict(solid, obstacle, false, limits).map(|found| found.kind);
    let at_start = clash(&at(0.0));
    // A straight that deforms is changing length, behind a fitting that meets any obstacle first.
    let least_step = if layout.building.element(id).role == Role::Straight { 5.0 * LEAST_STEP } else { LEAST_STEP };
    let mut safe = 0.0;
    let mut share = 0.0;
    loop {
        let solid = at(share);
        if clash(&solid).is_some_and(|kind| Some(kind) != at_start) {
            let [on_mover, on_obstacle] = narrow_phase::measure(&at(safe), obstacle, Kind::Clearance).contacts;
            let normal = (on_mover - on_obstacle).try_normalize().unwrap_or(-first_end.normalize_or_zero());
            return Some((safe, Impact { distance: safe * speed, normal, region: vec![on_obstacle] }));
        }
        if share >= 1.0 {
            return None;
        }
        let left = speed * (1.0 - share) + limits.clearance;
        let [p, q] = MeshPair::new(&solid, obstacle).closest_points(left, 0.0)?;
        safe = share;
        share = (share + (p.distance(q) - limits.clearance).max(least_step) / speed).min(1.0);
    }
}

/// The nearest obstacle straight up or down from an element, within `range`, and the gap to it.
pub fn headroom(layout: &Layout, id: ElementId, direction: Vec3, range: f64) -> Option<(ElementId, f64)> {
    let solid = layout.solid(id);
    let own_run = |other: ElementId| {
        other == id
            || IgnoreRules::default().dropping(&layout.building, [id, other], |a, b| layout.joins(a, b)).is_some()
    };
    // One ray from the middle finds the slab, which bounds the sweeps that find everything else.
    let middle = solid.obb.center;
    let ray = layout.cast(middle, direction, [solid.obb.radius(direction), range], |other| !own_run(other));
    let mut limit = ray.map_or(range, |(_, distance)| distance + solid.obb.radius(direction));
    let tolerance = Limits::default().tolerance;
    let mut nearest = None;
    for other in layout.near(&solid.obb.aabb().swept(direction * limit)).into_iter().filter(|&other| !own_run(other)) {
        if let Some(impact) =
            sweep::first_impact(solid, direction * (limit + 2.0 * tolerance), layout.solid(other), tolerance)
            && impact.distance <= limit
            && layout.clash(id, other).is_none_or(|found| found.verdict.kind == Kind::Clearance)
        {
            limit = impact.distance;
            nearest = Some((other, impact.distance));
        }
    }
    nearest
}
