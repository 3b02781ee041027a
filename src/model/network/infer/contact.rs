//! Joints where an end lies on or in a fitting or plant that has no face to match it.

use super::draft::{Draft, Match, Opening};
use super::faces::{GASKET, is_outermost, openings};
use super::free_ends;
use super::kinship::{are_alike, could_serve};
use crate::geometry::{Solid, Vec3};
use crate::model::network::joint::Fit;
use crate::model::spine::JOINT_REACH;
use crate::model::{ElementId, Pair, Role};
use rayon::prelude::*;

/// A straight that runs further than this within the box of plant does more than end in it.
const DEEPEST_ENTRY: f64 = 0.75;
/// An end in the box of plant is at it when its material is this near, as a tail in the bowl of a basin is.
const WITHIN_PLANT: f64 = 0.15;

/// How far a point is from the material of a solid.
pub(super) fn distance_to(solid: &Solid, point: Vec3) -> f64 {
    if solid.contains(point) { 0.0 } else { solid.closest_surface_point(point).distance(point) }
}

/// Makes the joint that `find` gives for each end that is still free, and leaves the others in `free`.
pub(super) fn join_each(
    draft: &mut Draft,
    free: &mut Vec<Opening>,
    find: impl Fn(&Draft, &Opening) -> Option<Match> + Sync,
) {
    let matches: Vec<Match> = free.par_iter().filter_map(|end| find(draft, end)).collect();
    for found in matches {
        if draft.is_free(&found.ends[0]) {
            draft.add(found);
        }
    }
    draft.keep_free(free);
}

/// The elements in whose boxes an end lies, and that it could yet be joined to.
pub(super) fn around<'a>(draft: &'a Draft, end: &'a Opening) -> impl Iterator<Item = ElementId> + 'a {
    let point = end.face.center;
    draft.building.search(move |node| node.grown(GASKET).contains(point)).filter(move |&other| {
        draft.building.element(other).solid.obb.grown(GASKET).contains(point) && draft.may_join([end.owner, other])
    })
}

/// Ends that touch a fitting or plant, or are in its material. A hollow spigot is a radius away from the middle of an end.
pub(super) fn join_touching(draft: &mut Draft, free: &mut Vec<Opening>) {
    join_each(draft, free, |draft, end| nearest(draft, end, end.face.radius + JOINT_REACH, true));
}

pub(super) fn join_within_plant(draft: &mut Draft, free: &mut Vec<Opening>) {
    join_each(draft, free, |draft, end| nearest(draft, end, end.face.radius + WITHIN_PLANT, false));
}

fn nearest(draft: &Draft, end: &Opening, reach: f64, takes_fittings: bool) -> Option<Match> {
    let building = draft.building;
    let measured = |other: ElementId| {
        let element = building.element(other);
        let is_possible = match element.role {
            Role::Fitting | Role::Flexible => takes_fittings && has_room_for(draft, end, other),
            _ => could_serve(building, end.owner, other) && only_enters(draft, end, other),
        };
        let distance = is_possible.then(|| distance_to(&element.solid, end.face.center))?;
        (distance <= reach).then_some((!element.role.is_part(), distance, other))
    };
    let (_, _, other) = around(draft, end)
        .filter_map(measured)
        .min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)))?;
    Some(Match::ending_in(*end, other, Fit::EndsIn))
}

/// Whether a fitting could take this end: nothing else comes to it from there, as a duplicate of the end's part would.
fn has_room_for(draft: &Draft, end: &Opening, fitting: ElementId) -> bool {
    let both = [end.owner, fitting];

    let is_taken = !draft.is_free(&Match::ending_in(*end, fitting, Fit::EndsIn).ends[1]);
    end.is_sure(draft.building) && !is_taken && are_alike(draft.building, both) && !draft.are_linked(both)
}

fn only_enters(draft: &Draft, end: &Opening, plant: ElementId) -> bool {
    let length = draft.building.element(end.owner).spine.map_or(0.0, |spine| spine.length());
    let within = draft.building.element(plant).solid.obb.clip_line(end.face.center, -end.face.normal);
    within.is_none_or(|[_, leave]| leave.min(length) <= DEEPEST_ENTRY)
}

/// A fitting that sits straight on plant. Which of its faces is an end shows only by that.
pub(super) fn join_fittings_to_plant(draft: &mut Draft, neighbours: &[Pair]) {
    let either_way = neighbours.par_iter().flat_map_iter(|&[a, b]| [[a, b], [b, a]]);
    let matches: Vec<Match> = either_way.filter_map(|[fitting, plant]| face_on_plant(draft, fitting, plant)).collect();
    for found in matches {
        if !free_ends::of(draft, found.ends[0].owner).is_empty() && draft.is_free(&found.ends[0]) {
            draft.add(found);
        }
    }
}

fn face_on_plant(draft: &Draft, fitting: ElementId, plant: ElementId) -> Option<Match> {
    let building = draft.building;
    let needs_an_end = building.element(fitting).role == Role::Fitting && draft.joined_ends(fitting).count() < 2;
    if !needs_an_end || !could_serve(building, fitting, plant) || !draft.may_join([fitting, plant]) {
        return None;
    }
    let solid = &building.element(plant).solid;
    let lies_on_it = |end: &Opening| {
        let is_at_it = solid.obb.grown(JOINT_REACH).contains(end.face.center) && draft.is_free(end);
        is_at_it
            && solid.cast(end.face.center, end.face.normal, [-JOINT_REACH, JOINT_REACH]).is_some()
            && is_outermost(building, end)
    };
    let end = openings(building, fitting).into_iter().find(lies_on_it)?;
    Some(Match::ending_in(end, plant, Fit::EndsIn))
}
