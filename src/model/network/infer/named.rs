//! The pairs that ports or the user say are joined, and where their shapes put each joint.

use super::contact::{distance_to, join_each};
use super::draft::{Draft, Match, Named, Opening};
use super::faces::{GASKET, openings};
use crate::geometry::faces::FlatFace;
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Aabb, DisjointSets, Vec3};
use crate::model::network::chosen::Tie;
use crate::model::network::joint::{Evidence, Fit};
use crate::model::spine::JOINT_REACH;
use crate::model::{Building, ElementId, Pair, Role, pair};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A port further than this from either of its elements has not been placed.
const PORT_SLACK: f64 = 0.25;
/// Two families that the user has joined are joined wherever an open end of one is this near to the other.
const FAMILY_REACH: f64 = 0.3;

pub(super) fn pairs(building: &Building, by_entity: &FxHashMap<(u32, u32), ElementId>) -> Vec<Named> {
    let mut found = Vec::new();
    for (index, file) in (0..).zip(&building.files) {
        for port in &file.model.ports {
            let [Some(&a), Some(&b)] = port.entities.map(|entity| by_entity.get(&(index, entity))) else { continue };
            let is_near_both = |point: &Vec3| {
                building.both([a, b]).iter().all(|element| element.solid.obb.aabb().grown(PORT_SLACK).contains(*point))
            };
            let given = port.point.map(|point| file.world_from_file().transform_point(Vec3::from_array(point)));
            found.push(Named { pair: pair(a, b), evidence: Evidence::Ports, point: given.filter(is_near_both) });
        }
    }
    let joined = building.chosen_joints().pairs.iter().filter(|(_, tie)| **tie == Tie::Joined);
    found.extend(joined.map(|(&pair, _)| Named { pair, evidence: Evidence::User, point: None }));
    found
}

/// The pairs whose shapes touch, though no two of their faces match. The user's are taken wherever they are.
pub(super) fn join_those_that_meet(draft: &mut Draft, named: &[Named]) {
    let place = |named: &Named| {
        if !draft.may_join(named.pair) {
            return None;
        }
        let do_meet = do_meet(draft.building, named.pair);
        let found = (do_meet || named.evidence == Evidence::User).then(|| placed(draft, named))?;
        Some(if do_meet { found } else { Match { fit: Fit::Apart, ..found } })
    };
    let matches: Vec<Match> = named.par_iter().filter_map(place).collect();
    for found in matches {
        draft.add(found);
    }
}

fn do_meet(building: &Building, both: Pair) -> bool {
    let [a, b] = building.both(both).map(|element| &element.solid);
    a.obb.aabb().grown(GASKET).overlaps(&b.obb.aabb())
        && (MeshPair::new(a, b).closest_points(GASKET, GASKET).is_some()
            || a.contains(b.obb.center)
            || b.contains(a.obb.center))
}

/// The free face of `own` that is nearest to `other`, and how near. The port decides between those that touch it.
fn nearest_face(draft: &Draft, [own, other]: [ElementId; 2], port: Option<Vec3>) -> Option<(Opening, f64)> {
    let solid = &draft.building.element(other).solid;
    let target = port.unwrap_or(solid.obb.center);
    let measured = |end: Opening| {
        let distance = (distance_to(solid, end.face.center) - end.face.radius).max(0.0);
        (end, distance)
    };
    let free = openings(draft.building, own).into_iter().filter(|end| draft.is_free(end));
    let from_target = |end: &Opening| end.face.center.distance(target);
    free.map(measured).min_by(|a, b| a.1.total_cmp(&b.1).then(from_target(&a.0).total_cmp(&from_target(&b.0))))
}

/// A joint is at the end of a straight that comes to the other element, or else on its side.
fn placed(draft: &Draft, named: &Named) -> Match {
    let building = draft.building;
    let rank = |id: ElementId| match building.element(id).role {
        Role::Straight => 0,
        role if role.is_part() => 1,
        _ => 2,
    };
    let mut both = named.pair;
    both.sort_by_key(|&id| rank(id));
    let [first, second] = both;
    let own = nearest_face(draft, [first, second], named.point);
    let theirs = nearest_face(draft, [second, first], named.point);
    let is_on_side_of = |host: ElementId, end: &Opening| {
        building.element(host).spine.is_some_and(|spine| {
            let along = (end.face.center - spine.ends[0]).dot(spine.axis());
            let is_across = end.face.normal.dot(spine.axis()).abs() < 0.9;
            is_across && along > 2.0 * JOINT_REACH && along < spine.length() - 2.0 * JOINT_REACH
        })
    };
    match (own, theirs) {
        (Some((end, distance)), Some((_, other_distance)))
            if is_on_side_of(second, &end) && distance <= other_distance =>
        {
            Match::on_side_of(end, second)
        }
        (own, Some((end, distance))) if is_on_side_of(first, &end) && own.is_none_or(|own| distance <= own.1) => {
            Match::on_side_of(end, first)
        }
        (Some((end, _)), Some((other, _))) if rank(second) < 2 => {
            Match { ends: [end, other], point: end.face.center, fit: Fit::EndsIn, on_side: false }
        }
        (Some((end, _)), _) if is_on_side_of(second, &end) => Match::on_side_of(end, second),
        (Some((end, _)), _) => Match::ending_in(end, second, Fit::EndsIn),
        (None, _) => without_faces(building, both, named.point),
    }
}

/// For shapes that show no end, the joint is at the port, or else where their boxes meet.
fn without_faces(building: &Building, [first, second]: [ElementId; 2], port: Option<Vec3>) -> Match {
    let [a, b] = building.both([first, second]).map(|element| element.solid.tight_bounds());
    let center = port.unwrap_or(a.intersection(&b).center());
    let normal = (center - b.center()).normalize_or(Vec3::Z);
    let end = Opening { owner: second, face: FlatFace { center, normal, radius: JOINT_REACH, is_round: false } };
    let is_beside = building.element(first).spine.is_some_and(|spine| {
        let along = (center - spine.ends[0]).dot(spine.axis());
        along > 2.0 * JOINT_REACH && along < spine.length() - 2.0 * JOINT_REACH
    });
    if is_beside { Match::on_side_of(end, first) } else { Match::ending_in(end, first, Fit::EndsIn) }
}

/// The families that the user has joined, and then the ports whose parts do not meet.
pub(super) fn join_the_rest(draft: &mut Draft, named: &[Named], free: &mut Vec<Opening>) {
    if draft.building.chosen_joints().families().next().is_some() {
        join_each(draft, free, nearest_of_joined_family);
    }
    if named.iter().all(|named| !draft.may_join(named.pair)) {
        return;
    }
    // Some exporters connect the ports at the two ends of a pipe that has none, or of a riser that they have split.
    let mut linked = DisjointSets::new(draft.building.loaded().len());
    for id in draft.building.loaded_ids() {
        for joint in draft.joints_of(id) {
            linked.join(id.index(), joint.other(id).index());
        }
    }
    for named in named {
        let [a, b] = named.pair.map(ElementId::index);
        if linked.leader(a) != linked.leader(b) {
            linked.join(a, b);
            let found = placed(draft, named);
            draft.add(Match { fit: Fit::Apart, ..found });
        }
    }
    draft.keep_free(free);
}

fn nearest_of_joined_family(draft: &Draft, end: &Opening) -> Option<Match> {
    let building = draft.building;
    let reach = Aabb::around(end.face.center, Vec3::splat(FAMILY_REACH));
    let is_wanted = |&other: &ElementId| {
        let both = [end.owner, other];
        draft.tie(both) == Some(Tie::Joined) && draft.may_join(both) && !draft.are_linked(both)
    };
    let near = building.search(|node| node.overlaps(&reach)).filter(is_wanted);
    let measured = near.map(|other| (distance_to(&building.element(other).solid, end.face.center), other));
    let (distance, other) = measured.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
    let named = Named { pair: pair(end.owner, other), evidence: Evidence::User, point: Some(end.face.center) };
    let mut found = placed(draft, &named);
    if !found.on_side && found.ends[0].owner != end.owner {
        found.ends.reverse();
    }
    (distance <= FAMILY_REACH).then_some(Match { fit: if distance > GASKET { Fit::Apart } else { found.fit }, ..found })
}
