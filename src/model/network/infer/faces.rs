//! Joints where two faces oppose each other on one axis: they butt, stand a gasket apart, or one is pushed into the other.

use super::draft::{Draft, Match, Opening};
use super::kinship::{are_alike, could_serve, has_ends};
use crate::geometry::faces::FlatFace;
use crate::model::network::joint::Fit;
use crate::model::spine::JOINT_REACH;
use crate::model::{Building, ElementId, Pair, Role};
use rayon::prelude::*;
use smallvec::SmallVec;

/// Ends that are no further apart than this have only a gasket or a coupling's gap between them.
pub(super) const GASKET: f64 = 0.015;
/// Faces oppose each other when their normals are within about 18° of opposite.
const OPPOSED: f64 = -0.95;
/// Faces are of like size when the larger is at most this many times as wide.
const LIKE_SIZE: f64 = 1.6;
/// The same for a round socket or hub, which can be much wider than its pipe.
pub(super) const WIDEST_HUB: f64 = 2.6;
/// A socket is at least this many times as wide as what is pushed into it.
const NARROWEST_SOCKET: f64 = 1.02;
/// Two machines are flanged together only where their faces agree as closely as this.
const SAME_SIZE: f64 = 1.1;
/// Round ends may be off each other's axis by this share of the smaller radius.
const OFF_AXIS: f64 = 0.15;
/// A straight may be pushed into another by this share of its section.
const DEEPEST_SLIP: f64 = 0.55;
/// No socket is deeper than this.
const DEEPEST_SOCKET: f64 = 0.125;

/// The faces of an element that is no straight, in the world.
pub(super) fn flat_faces(building: &Building, id: ElementId) -> impl Iterator<Item = FlatFace> {
    let solid = &building.element(id).solid;
    solid.shape.end_faces().iter().map(|face| face.placed(&solid.obb))
}

/// The two ends of a straight, or each flat face of anything else.
pub(super) fn openings(building: &Building, owner: ElementId) -> SmallVec<[Opening; 2]> {
    let element = building.element(owner);
    match (element.spine, element.size) {
        (Some(spine), Some(size)) => spine.end_faces(size).map(|face| Opening { owner, face }).into(),
        _ => flat_faces(building, owner).map(|face| Opening { owner, face }).collect(),
    }
}

pub(super) fn size_ratio(a: &FlatFace, b: &FlatFace) -> f64 {
    a.radius.max(b.radius) / a.radius.min(b.radius)
}

/// How far `b` lies ahead of `a`, if the two oppose each other on one axis. It is negative where they have passed.
pub(super) fn gap_between(a: &FlatFace, b: &FlatFace) -> Option<f64> {
    if a.normal.dot(b.normal) > OPPOSED {
        return None;
    }
    let offset = b.center - a.center;
    let aside = [a, b].map(|face| offset.reject_from_normalized(face.normal).length());
    let most_aside = JOINT_REACH.max(OFF_AXIS * a.radius.min(b.radius));
    (aside[0].min(aside[1]) <= most_aside).then(|| offset.dot(a.normal))
}

/// Whether two faces of like size lie against each other, or nearly.
pub(super) fn butt(a: &FlatFace, b: &FlatFace) -> bool {
    size_ratio(a, b) <= LIKE_SIZE && gap_between(a, b).is_some_and(|gap| gap.abs() <= GASKET)
}

/// Whether nothing of its own element stands before a face, as the rest of a fitting does before the back of its rim.
pub(super) fn is_outermost(building: &Building, end: &Opening) -> bool {
    let solid = &building.element(end.owner).solid;
    let center = solid.obb.local_point(end.face.center);
    let normal = solid.obb.local_direction(end.face.normal);
    !solid.shape.vertices.iter().any(|&vertex| {
        let offset = vertex - center;
        let ahead = offset.dot(normal);
        let is_just_ahead = ahead > JOINT_REACH / 2.0 && ahead < 4.0 * end.face.radius;
        is_just_ahead && (offset - normal * ahead).length() <= end.face.radius * SAME_SIZE
    })
}

/// Takes the best matches first. What a match would join is often linked already, as two pipes are by their coupling.
pub(super) fn join(draft: &mut Draft, neighbours: &[Pair]) {
    let mut matches: Vec<Ranked> = neighbours.par_iter().filter_map(|&pair| best_match(draft, pair)).collect();
    matches.par_sort_by(|a, b| a.order.cmp(&b.order).then(a.misfit.total_cmp(&b.misfit)));

    for Ranked { found, .. } in matches {
        let is_free = found.ends.iter().all(|end| draft.is_free(end)) && !draft.are_linked(found.elements());
        if is_free || draft.is_named(found.elements()) {
            draft.add(found);
        }
    }
}

struct Ranked {
    found: Match,
    /// What has no port, what is in two files, and how sure its fit is, each the later the higher.
    order: (bool, bool, u8),
    /// How far the two faces differ in place and size.
    misfit: f64,
}

fn best_match(draft: &Draft, both: Pair) -> Option<Ranked> {
    let building = draft.building;
    if !draft.is_named(both) && !could_meet(building, both) {
        return None;
    }
    let [own, theirs] = [[both[0], both[1]], [both[1], both[0]]].map(|[id, other]| {
        let around = building.element(other).solid.obb.grown(GASKET);
        let mut near = openings(building, id);
        near.retain(|end| around.contains(end.face.center));
        near
    });
    let [a, b] = building.both(both);
    let mut best: Option<Ranked> = None;
    for ends in own.iter().flat_map(|&one| theirs.iter().map(move |&other| [one, other])) {
        let Some(fit) = fit_of(building, &ends) else { continue };
        let [one, other] = ends.map(|end| end.face);
        let point = match [a, b].map(|element| element.role == Role::Straight) {
            [true, false] => one.center,
            [false, true] => other.center,
            _ => one.center.midpoint(other.center),
        };
        let is_socket = [a.role, b.role] != [Role::Straight; 2] && size_ratio(&one, &other) > NARROWEST_SOCKET;
        let sureness = match fit {
            Fit::PushedIn if is_socket => 0,
            Fit::Butts => 1,
            Fit::PushedIn | Fit::Gasket => 2,
            _ => 3,
        };
        let ranked = Ranked {
            found: Match { ends, point, fit, on_side: false },
            order: (!draft.is_named(both), a.file != b.file, sureness),
            misfit: one.center.distance(other.center) + (one.radius - other.radius).abs(),
        };
        if best.as_ref().is_none_or(|best| ranked.misfit < best.misfit) {
            best = Some(ranked);
        }
    }
    best
}

fn could_meet(building: &Building, [a, b]: Pair) -> bool {
    match [a, b].map(|id| building.element(id).role.is_part()) {
        [true, true] => true,
        [true, false] => could_serve(building, a, b),
        [false, true] => could_serve(building, b, a),
        // Two terminals, or two machines of a kind, that touch only stand side by side.
        [false, false] => {
            let are_terminals = [a, b].iter().all(|&id| building.class(id).is("IfcFlowTerminal"));
            let are_of_a_kind = building.family(a) == building.family(b);
            has_ends(building, a)
                && has_ends(building, b)
                && are_alike(building, [a, b])
                && !are_terminals
                && !are_of_a_kind
        }
    }
}

fn fit_of(building: &Building, ends: &[Opening; 2]) -> Option<Fit> {
    let [a, b] = ends.map(|end| end.face);
    let gap = gap_between(&a, &b)?;
    let roles = ends.map(|end| building.element(end.owner).role);
    let are_round = a.is_round && b.is_round;
    let are_straights = roles == [Role::Straight; 2];
    let are_machines = !roles.iter().any(|role| role.is_part());
    let widest = if are_machines {
        SAME_SIZE
    } else if are_round && !are_straights {
        WIDEST_HUB
    } else {
        LIKE_SIZE
    };
    if size_ratio(&a, &b) > widest {
        return None;
    }
    if gap.abs() <= JOINT_REACH {
        return Some(Fit::Butts);
    }
    // Any flat side of a rectangular fitting could pass for an end, so two of those must touch.
    let has_sure_end = are_round || roles.contains(&Role::Straight);
    let are_akin = roles.contains(&Role::Equipment) || are_alike(building, ends.map(|end| end.owner));
    if are_machines || !has_sure_end || !are_akin || gap > GASKET {
        return None;
    }
    if are_straights && (-DEEPEST_SOCKET..0.0).contains(&gap) {
        let is_slip = ends.iter().all(|end| -gap <= DEEPEST_SLIP * least_side(building, end.owner));
        return Some(if is_slip { Fit::PushedIn } else { Fit::Overlaps });
    }
    let is_port = |end: &Opening| building.element(end.owner).role == Role::Straight || is_outermost(building, end);
    let fit = match -gap {
        ..0.0 => Fit::Gasket,
        ..=DEEPEST_SOCKET => Fit::PushedIn,
        _ => Fit::Overlaps,
    };
    ends.iter().all(is_port).then_some(fit)
}

fn least_side(building: &Building, straight: ElementId) -> f64 {
    building.element(straight).size.map_or(0.0, |size| size.width.min(size.height))
}
