//! Whether new fittings stand too thickly for a fitter to want them: the roller-coaster.

use crate::model::network::{Onward, walk};
use crate::model::{Edit, ElementId, PartKind, Role, Trade};
use crate::resolve::constraints::ONE_PLACE;
use crate::resolve::reroute::Tracks;
use crate::scene::Layout;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// One dip has this many fittings.
const MOST_FITTINGS: usize = 4;
/// A branch that leaves from within a dip needs this many to get back to its level.
const OF_BRANCH: usize = 2;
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

/// One straight may dip and step aside at once. With `may_gather`, several runs may each have a dip at one place.
fn are_too_many(layout: &Layout, tracks: &mut Tracks, fittings: &[ElementId], may_gather: bool) -> bool {
    if fittings.len() <= MOST_FITTINGS {
        return false;
    }
    let is_one_straight = fittings.iter().all(|&id| layout.building.origin(id) == layout.building.origin(fittings[0]));
    // A tray's branch has no drop or flexible piece to take up a dip, and must follow it.
    let is_tray = layout.building.element(fittings[0]).trade == Trade::Electrical;
    let is_dip_with_branch = is_tray && fittings.len() <= MOST_FITTINGS + OF_BRANCH;
    !(may_gather || is_one_straight || is_dip_with_branch) || are_a_roller_coaster(layout, tracks, fittings)
}

/// The first of the `changed` elements that is a new fitting at a place with too many.
pub(super) fn first_crowded(layout: &Layout, changed: &[ElementId], may_gather: bool) -> Option<ElementId> {
    let middle = |id: ElementId| layout.solid(id).obb.aabb().center();
    let mut tracks = Tracks::of(layout);
    let mut seen = FxHashSet::default();
    for &start in changed {
        if !is_new_fitting(layout, start) || seen.contains(&start) {
            continue;
        }
        let mut fittings = rework_of(layout, start);
        fittings.retain(|&id| is_new_fitting(layout, id));
        for &centre in &fittings {
            let mut near = fittings.clone();
            near.retain(|&other| middle(other).distance(middle(centre)) < ONE_PLACE);
            if let Some(&own) = changed.iter().find(|id| near.contains(id))
                && are_too_many(layout, &mut tracks, &near, may_gather)
            {
                return Some(own);
            }
        }
        seen.extend(fittings);
    }
    None
}
