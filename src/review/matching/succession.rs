//! Keeping a clash's record when one of its elements is cut in two, or joined with another.
//!
//! The GlobalId may stay with the part that no longer clashes, so this goes by the clash and not by the element.

use super::identity::Identity;
use crate::geometry::Vec3;
use crate::model::{Building, ElementId, Pair};
use crate::review::ledger::record::Record;

/// The successor must reach to within this of where the clash was.
const REACH: f64 = 0.25;
/// Or to within this, where the run has been rerouted.
const REROUTED_REACH: f64 = 0.75;
/// The part must have this much of its box within that of the whole.
const LEAST_WITHIN: f64 = 0.5;

/// Whether an element is a part of the remembered one at `point`, or that a part of it.
fn succeeds(building: &Building, id: ElementId, old: &Identity, point: Vec3) -> bool {
    let Some(old_box) = old.bounds.as_ref().map(Identity::unflatten) else { return false };
    let new_box = building.element(id).solid.tight_bounds();
    building.class(id).name == old.class
        && new_box.grown(REACH).contains(point)
        && old_box.shared_volume(&new_box) >= LEAST_WITHIN * old_box.volume().min(new_box.volume())
}

/// Whether an element is a part of the run that now stands at `point`, where a proposal had taken the remembered one.
fn rebuilds(building: &Building, id: ElementId, old: &Identity, point: Vec3) -> bool {
    let element = building.element(id);
    let is_alike = if element.host.is_some() { building.class(id).name == old.class } else { element.role.is_in_run() };
    is_alike && building.file(id).key == old.model && element.solid.tight_bounds().grown(REROUTED_REACH).contains(point)
}

/// The elements, as A and B, of a pair that `is_free` passes and that carries on the clash of `saved`.
/// `found` are the elements that its identities led to, and `rebuilt` says which a fix had cut or moved, so that the
/// export may have rerouted it in any way.
pub(in crate::review) fn successors(
    building: &Building,
    saved: &Record,
    found: [Option<ElementId>; 2],
    rebuilt: [bool; 2],
    is_free: impl Fn(Pair) -> bool,
) -> Option<[ElementId; 2]> {
    let point = Vec3::from_array(saved.seen.point);
    let candidates = |side: usize| -> Vec<ElementId> {
        let old = [&saved.a, &saved.b][side];
        let is_successor =
            |id| succeeds(building, id, old, point) || (rebuilt[side] && rebuilds(building, id, old, point));
        let around = building.search(|node| node.grown(REROUTED_REACH).contains(point));
        let parts = around.filter(|&id| (!old.removed || rebuilt[side]) && Some(id) != found[side] && is_successor(id));
        found[side].into_iter().chain(parts).collect()
    };
    let of_b = candidates(1);
    let pairs = candidates(0).into_iter().flat_map(|a| of_b.iter().map(move |&b| [a, b]));
    let distance = |both: &[ElementId; 2]| -> f64 {
        let boxes = both.map(|id| building.element(id).solid.tight_bounds());
        boxes.iter().map(|bounds| bounds.distance_to(point)).sum()
    };
    pairs
        .filter(|&[a, b]| a != b && is_free(crate::model::pair(a, b)))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
