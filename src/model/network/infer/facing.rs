//! What each open end touches, enters or points at. No joint could be made of it, but a fix must not part the two.

use super::draft::{Draft, Opening};
use super::kinship::{can_be_plant, could_serve, is_electrical_terminal};
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Aabb, Solid};
use crate::model::network::chosen::Tie;
use crate::model::network::loaded::Facing;
use crate::model::spine::JOINT_REACH;
use crate::model::{ElementId, Role};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// An open end faces what lies no further ahead than this.
const AHEAD: f64 = 0.3;
/// A run that crosses in front of an open end, more than this many of its radii away, has nothing to do with it.
const BRANCH_RADII: f64 = 3.0;

/// By element, the facings that it is on either side of.
pub(super) fn find(draft: &Draft, open: &[Opening]) -> FxHashMap<ElementId, Vec<Facing>> {
    let all: Vec<Facing> = open.par_iter().flat_map_iter(|end| faced_by(draft, end)).collect();
    let mut by_element = FxHashMap::<ElementId, Vec<Facing>>::default();
    for facing in all {
        by_element.entry(facing.owner).or_default().push(facing);
        by_element.entry(facing.faced).or_default().push(facing);
    }
    by_element
}

fn is_before(solid: &Solid, Opening { face, .. }: &Opening) -> bool {
    solid.contains(face.center) || solid.cast(face.center, face.normal, [-JOINT_REACH, AHEAD]).is_some()
}

/// The nearest last.
fn faced_by(draft: &Draft, end: &Opening) -> Vec<Facing> {
    let building = draft.building;
    let face = end.face;
    let path = Aabb::of([face.center, face.center + face.normal * AHEAD]).grown(JOINT_REACH);
    let mut found = Vec::new();
    for faced in building.search(|node| node.overlaps(&path)) {
        let element = building.element(faced);
        let both = [end.owner, faced];
        let is_service = element.role.is_part() || can_be_plant(building, faced);
        if !is_service || faced == end.owner || draft.tie(both) == Some(Tie::Parted) || draft.are_linked(both) {
            continue;
        }
        // A light can have an air connection. The box of a pendant is mostly air, so its real shape counts.
        if is_electrical_terminal(building, faced)
            && !could_serve(building, end.owner, faced)
            && !is_before(&element.solid, end)
        {
            continue;
        }
        let Some([enter, leave]) = element.solid.obb.grown(JOINT_REACH).clip_line(face.center, face.normal) else {
            continue;
        };
        let (point, reach) = match (element.role, element.spine) {
            (Role::Straight, Some(spine)) => {
                let hit = face.center + face.normal * enter.max(0.0);
                (closest_on_segment(hit, spine.ends), AHEAD.min(BRANCH_RADII * face.radius))
            }
            _ => (element.solid.obb.center, AHEAD),
        };
        if leave >= 0.0 && enter <= reach {
            found.push((enter, Facing { owner: end.owner, end: face.center, faced, point }));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.faced.cmp(&b.1.faced)));
    found.into_iter().map(|(_, facing)| facing).collect()
}
