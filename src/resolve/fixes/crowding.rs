//! Whether new fittings stand too thickly for a fitter to want them: the roller-coaster.

use crate::geometry::{Aabb, Vec3};
use crate::model::{ElementId, Part, PartKind};
use crate::resolve::reroute::Tracks;
use crate::scene::Layout;
use std::collections::BTreeMap;

/// One dip has this many fittings, and one place is this far round a fitting.
pub(super) const MOST_FITTINGS: usize = 4;
const ONE_PLACE: f64 = 3.0;
/// A bend changes the run's level if its two ends differ in slope by more than this.
const CHANGES_LEVEL: f64 = 0.1;

fn new_fitting(layout: &Layout, id: ElementId) -> Option<Part> {
    layout.part(id).filter(|part| part.kind != PartKind::Straight && layout.building.element(id).host.is_none())
}

/// The new fittings of the same system at the place of this one, with itself.
fn at_place_of(layout: &Layout, id: ElementId) -> Vec<ElementId> {
    let middle = |id: ElementId| layout.solid(id).obb.aabb().center();
    let mut near = layout.near(&Aabb::around(middle(id), Vec3::splat(ONE_PLACE)));
    near.retain(|&other| {
        new_fitting(layout, other).is_some()
            && layout.building.system(other) == layout.building.system(id)
            && middle(other).distance(middle(id)) < ONE_PLACE
    });
    near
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

/// The first of the `changed` elements that is a new fitting at a place with too many. One straight may dip and step aside at
/// once. Several runs may have no more than `most` fittings at one place.
pub(super) fn first_crowded(layout: &Layout, changed: &[ElementId], most: usize) -> Option<ElementId> {
    let mut tracks = Tracks::of(layout);
    let mut are_too_many = |fittings: &[ElementId]| {
        let is_one_straight =
            fittings.iter().all(|&id| layout.building.origin(id) == layout.building.origin(fittings[0]));
        fittings.len() > MOST_FITTINGS
            && ((fittings.len() > most && !is_one_straight) || are_a_roller_coaster(layout, &mut tracks, fittings))
    };
    let mut fittings = changed.iter().copied().filter(|&id| new_fitting(layout, id).is_some());
    fittings.find(|&id| at_place_of(layout, id).into_iter().any(|near| are_too_many(&at_place_of(layout, near))))
}
