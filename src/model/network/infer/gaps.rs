//! Joints across a fitting that the export has left out.

use super::draft::{Draft, Match, Opening};
use super::faces::{WIDEST_HUB, gap_between, size_ratio};
use super::kinship::are_alike;
use crate::broad_phase::{BroadPhase, Method};
use crate::geometry::lines::closest_on_lines;
use crate::geometry::{Aabb, Vec3};
use crate::model::Role;
use crate::model::network::joint::Fit;
use crate::model::spine::JOINT_REACH;

/// The corner of an elbow lies up to this many radii from its ends, and this much more for its sockets.
const ELBOW_RADII: f64 = 3.5;
const SOCKET: f64 = 0.03;
/// A missing damper, coupling or tee is no longer than this, or than this many radii.
const LONGEST_GAP: f64 = 0.3;
const GAP_RADII: f64 = 4.0;
/// Axes within about 10° of each other make no corner.
const STRAIGHT_ON: f64 = 0.985;
/// The axes at a corner miss each other by no more than this share of the smaller radius.
const MOST_MISS: f64 = 0.3;
/// Two ends whose radii are within this factor are of one size.
const ONE_SIZE: f64 = 1.1;

fn corner_reach(radius: f64) -> f64 {
    ELBOW_RADII * radius + SOCKET
}

fn longest_gap(radius: f64) -> f64 {
    LONGEST_GAP.max(GAP_RADII * radius)
}

/// How far ahead of an end the other side of a gap can be.
pub(super) fn reach(radius: f64) -> f64 {
    longest_gap(radius).max(corner_reach(radius))
}

/// What `test` makes of each two free ends whose axes come near each other, the shortest gap first.
fn matches(draft: &Draft, free: &[Opening], test: impl Fn([Opening; 2]) -> Option<Match>) -> Vec<Match> {
    let ahead = |end: &Opening| {
        let reach = reach(end.face.radius);
        Aabb::of([end.face.center, end.face.center + end.face.normal * reach]).grown(end.face.radius + JOINT_REACH)
    };
    let boxes: Vec<(u32, Aabb)> = (0..)
        .zip(free)
        .filter(|(_, end)| end.is_sure(draft.building))
        .map(|(index, end)| (index, ahead(end)))
        .collect();
    let mut pairs = BroadPhase::new(Method::Grid).update(&boxes).pairs;
    pairs.sort_unstable();
    let mut found = Vec::new();
    for ends in pairs.into_iter().map(|pair| pair.map(|index| free[index as usize])) {
        let both = ends.map(|end| end.owner);
        if size_ratio(&ends[0].face, &ends[1].face) <= WIDEST_HUB
            && draft.may_join(both)
            && are_alike(draft.building, both)
        {
            found.extend(test(ends));
        }
    }
    let span = |found: &Match| found.ends.iter().map(|end| end.face.center.distance(found.point)).sum::<f64>();
    found.sort_by(|a, b| span(a).total_cmp(&span(b)));
    found
}

/// Ends that point at one corner. At a missing tee there are three.
pub(super) fn join_corners(draft: &mut Draft, free: &mut Vec<Opening>) {
    for found in matches(draft, free, corner) {
        if is_in_another_straight(draft, &found) || found.ends.iter().any(|end| is_cut_off(draft, end, &found)) {
            continue;
        }
        let reach = found.ends[0].face.radius.max(JOINT_REACH);
        let taken: Vec<_> = found.ends.iter().filter_map(|end| draft.joint_at(end)).collect();
        let is_at_same_corner = taken.iter().all(|joint| joint.points[0].distance(found.point) <= reach);
        if taken.len() < 2 && is_at_same_corner {
            draft.add(found);
        }
    }
    draft.keep_free(free);
}

/// Two branches of one main can point at one place within it.
fn is_in_another_straight(draft: &Draft, corner: &Match) -> bool {
    let building = draft.building;
    let own = corner.elements();
    building.search(|bounds| bounds.contains(corner.point)).any(|id| {
        let element = building.element(id);
        element.role == Role::Straight
            && !own.contains(&id)
            && are_alike(building, [own[0], id])
            && element.solid.obb.grown(-JOINT_REACH).contains(corner.point)
    })
}

/// Whether another straight lies in line between an end and the corner. It is then that one which turns there.
fn is_cut_off(draft: &Draft, end: &Opening, corner: &Match) -> bool {
    let building = draft.building;
    let way = Aabb::of([end.face.center, corner.point]);
    building.search(|bounds| bounds.overlaps(&way)).any(|id| {
        let element = building.element(id);
        let is_between = |point: Vec3| {
            let along = (point - end.face.center).dot(end.face.normal);
            let aside = point.distance(end.face.center + end.face.normal * along);
            (0.0..end.face.center.distance(corner.point)).contains(&along) && aside < MOST_MISS * end.face.radius
        };
        element.role == Role::Straight
            && !corner.elements().contains(&id)
            && are_alike(building, [end.owner, id])
            && element.spine.is_some_and(|spine| spine.ends.into_iter().all(is_between))
    })
}

pub(super) fn corner(ends: [Opening; 2]) -> Option<Match> {
    let [a, b] = ends.map(|end| end.face);
    if a.normal.dot(b.normal).abs() > STRAIGHT_ON {
        return None;
    }
    let [s, t] = closest_on_lines(a.center, a.normal, b.center, b.normal)?;
    let [p, q] = [a.center + a.normal * s, b.center + b.normal * t];
    let radius = a.radius.max(b.radius);
    let within = -radius - JOINT_REACH..=corner_reach(radius);
    let do_cross = p.distance(q) <= JOINT_REACH.max(MOST_MISS * a.radius.min(b.radius));
    // A smaller run that points at a straight before its end is a branch of it.
    let is_branch = s.min(t) < -JOINT_REACH && size_ratio(&a, &b) > ONE_SIZE;
    (do_cross && !is_branch && within.contains(&s) && within.contains(&t)).then(|| Match {
        ends,
        point: p.midpoint(q),
        fit: Fit::MissingBend,
        on_side: false,
    })
}

pub(super) fn join_in_line(draft: &mut Draft, free: &mut Vec<Opening>) {
    for found in matches(draft, free, in_line) {
        if found.ends.iter().all(|end| draft.is_free(end)) && !draft.are_linked(found.elements()) {
            draft.add(found);
        }
    }
    draft.keep_free(free);
}

pub(super) fn in_line(ends: [Opening; 2]) -> Option<Match> {
    let [a, b] = ends.map(|end| end.face);
    let gap = gap_between(&a, &b)?;
    (0.0..=longest_gap(a.radius.max(b.radius))).contains(&gap).then(|| Match {
        ends,
        point: a.center.midpoint(b.center),
        fit: Fit::MissingLength,
        on_side: false,
    })
}
