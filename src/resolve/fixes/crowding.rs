//! Whether new fittings stand too thickly for a fitter to want them: the roller-coaster.

use crate::geometry::Vec3;
use crate::geometry::lines::closest_on_segment;
use crate::model::network::{Graph, Onward, walk};
use crate::model::{Edit, ElementId, PartKind, Role, Trade};
use crate::resolve::reroute::{SAME_LINE, Tracks};
use crate::resolve::router::taken_by;
use crate::scene::Layout;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// One dip has this many fittings, and one place is this far round a fitting.
const MOST_FITTINGS: usize = 4;
const ONE_PLACE: f64 = 3.0;
/// A branch that leaves from within a dip needs this many to get back to its level.
const OF_BRANCH: usize = 2;
/// A run that would be back on its line for less than this had better stay off it.
const SHORTEST_RETURN: f64 = 2.0;
/// A bend changes the run's level if its two ends differ in slope by more than this.
const CHANGES_LEVEL: f64 = 0.1;

fn is_new_fitting(layout: &Layout, id: ElementId) -> bool {
    layout.part(id).is_some_and(|part| part.kind != PartKind::Straight) && layout.building.element(id).host.is_none()
}

/// All that is reworked in one piece with an element. That goes on through plant that has moved, and ends at each straight
/// that is as its file has it.
fn rework_of(layout: &Layout, id: ElementId) -> Vec<ElementId> {
    let building = &layout.building;
    let reached = walk(layout, [id], |next, _| {
        let is_changed = building.is_part(next.element) || layout.edit(next.element) != Edit::NONE;
        if is_changed || building.element(next.element).role == Role::Fitting { Onward::Continue } else { Onward::Skip }
    });
    reached.iter().map(|reached| reached.element).collect()
}

/// Whether those of one run change its level, or its line and its section, more than once each way.
fn are_a_roller_coaster(layout: &Layout, tracks: &mut Tracks, fittings: &[ElementId]) -> bool {
    let mut counts = BTreeMap::<_, usize>::new();
    for (id, part) in fittings.iter().filter_map(|&id| Some((id, layout.part(id)?))) {
        let changes_level = (part.ports[0].direction.z - part.ports[1].direction.z).abs() > CHANGES_LEVEL;
        *counts.entry((tracks.through(id).and_then(|track| track.key()), changes_level)).or_default() += 1;
    }
    counts.into_values().any(|count| count > MOST_FITTINGS)
}

/// One straight may dip and step aside at once.
fn are_too_many(layout: &Layout, tracks: &mut Tracks, fittings: &[ElementId]) -> bool {
    if fittings.len() <= MOST_FITTINGS {
        return false;
    }
    let is_one_straight = fittings.iter().all(|&id| layout.building.origin(id) == layout.building.origin(fittings[0]));
    // A tray's branch has no drop or flexible piece to take up a dip, and must follow it.
    let is_tray = layout.building.element(fittings[0]).trade == Trade::Electrical;
    let is_dip_with_branch = is_tray && fittings.len() <= MOST_FITTINGS + OF_BRANCH;
    !(is_one_straight || is_dip_with_branch) || are_a_roller_coaster(layout, tracks, fittings)
}

/// Whether a run comes back to its old level between two new bends, only to leave it again with nothing to pass over.
fn is_hump(layout: &Layout, id: ElementId) -> bool {
    let building = &layout.building;
    let Some((part, spine)) = layout.part(id).zip(building.element(building.origin(id)).spine) else { return false };
    let is_on_old_line = closest_on_segment(part.middle(), spine.ends).distance(part.middle()) < SAME_LINE;
    if part.kind != PartKind::Straight || !is_on_old_line || part.length() > SHORTEST_RETURN {
        return false;
    }
    let leads_down = |next: ElementId| {
        layout.part(next).is_some_and(|bend| bend.is_bend() && bend.middle().z < part.middle().z - SAME_LINE)
    };
    let beside = Vec::from_iter(layout.neighbours(id));
    let body = layout.solid(id).obb;
    let below = body.moved(Vec3::NEG_Z * body.radius(Vec3::Z) * 2.0).grown(-SAME_LINE);
    let is_passed_over = |other: ElementId| {
        building.system(other) != building.system(id)
            && !building.element(other).trade.is_fabric()
            && taken_by(layout.solid(other), &below).is_some()
    };
    beside.len() == 2
        && beside.into_iter().all(leads_down)
        && !layout.near(&below.aabb()).into_iter().any(is_passed_over)
}

/// The first of the `changed` elements that is a hump, or a new fitting at a place with too many.
pub(super) fn first_crowded(layout: &Layout, changed: &[ElementId]) -> Option<ElementId> {
    let middle = |id: ElementId| layout.solid(id).obb.aabb().center();
    let mut tracks = Tracks::of(layout);
    let mut seen = FxHashSet::default();
    for &start in changed {
        if is_hump(layout, start) {
            return Some(start);
        }
        if !is_new_fitting(layout, start) || seen.contains(&start) {
            continue;
        }
        let mut fittings = rework_of(layout, start);
        fittings.retain(|&id| is_new_fitting(layout, id));
        for &centre in &fittings {
            let mut near = fittings.clone();
            near.retain(|&other| middle(other).distance(middle(centre)) < ONE_PLACE);
            if let Some(&own) = changed.iter().find(|id| near.contains(id))
                && are_too_many(layout, &mut tracks, &near)
            {
                return Some(own);
            }
        }
        seen.extend(fittings);
    }
    None
}
