//! Whether two services overlap only because they are neighbours in a run.

use super::parts;
use super::reason::{Reason, Witnesses};

use crate::model::network::{Graph, JOINT_REACH};
use crate::model::{ElementId, Role, pair};
use crate::narrow_phase::{self, Kind};
use crate::scene::layout::Layout;

/// "About half" of the section.
const MOST_OVERLAP: f64 = 0.55;
/// Straights within about 25° of each other are in line.
const IN_LINE: f64 = 0.9;

pub fn judge(layout: &Layout, both: [ElementId; 2], gap: f64, rests_on: &mut Witnesses) -> Reason {
    let building = &layout.building;
    let [a, b] = both.map(|id| building.carrier(id));
    rests_on.extend([a, b]);
    if a == b {
        return Reason::Meets;
    }
    if !layout.neighbours(a).any(|other| other == b) {
        let was_joined = building.network.joins(a, b) || layout.joints_of(a).any(|(_, joint)| joint.other(a) == b);
        if was_joined {
            return Reason::Torn;
        }
        if !share_a_short_neighbour(layout, [a, b], gap, rests_on) {
            return Reason::Unrelated;
        }
        if have_moved_apart(layout, [a, b]) {
            return Reason::Torn;
        }
    }
    // Insulation laps further than its host does, so it is the hosts that are measured.
    let [first, second] = [a, b].map(|id| least_section(layout, id));
    // A branch is often drawn to the centre line of its main.
    let section = if is_branch(layout, [a, b]) { first.max(second) } else { first.min(second) };
    if gap > 0.0 || is_freed_by(layout, pair(a, b), MOST_OVERLAP * section) {
        Reason::Meets
    } else {
        Reason::PushedTooFar
    }
}

/// Whether a move of this length parts the two. Nearly always it is one along a straight or off its side, and
/// trying those takes a small part of the time that measuring the depth does.
fn is_freed_by(layout: &Layout, both: [ElementId; 2], length: f64) -> bool {
    let [a, b] = both.map(|id| layout.solid(id));
    let away = a.obb.center - b.obb.center;
    let axes = both.into_iter().filter_map(|id| parts::straight_spine(layout, id)).map(|spine| spine.axis());
    let ways = axes.flat_map(|axis| [away.project_onto_normalized(axis), away.reject_from_normalized(axis)]);
    let mut moves = ways.chain([away]).map(|way| way.normalize_or_zero() * length);
    moves.any(|by| !narrow_phase::penetrates(&a.moved(by), b))
        || narrow_phase::measure(a, b, Kind::Hard).size() <= length
}

fn is_branch(layout: &Layout, both: [ElementId; 2]) -> bool {
    match both.map(|id| parts::straight_spine(layout, id)) {
        [Some(a), Some(b)] => a.axis().dot(b.axis()).abs() < IN_LINE,
        _ => layout.joints_of(both[0]).any(|(_, joint)| joint.on_side && joint.other(both[0]) == both[1]),
    }
}

fn least_section(layout: &Layout, id: ElementId) -> f64 {
    match parts::section(layout, id) {
        Some(section) => section.width.min(section.height),
        None if layout.building.element(id).role == Role::Flexible => parts::girth(layout, id),
        // A flange is thinner along its run than across it.
        None => layout.solid(id).obb.sorted_sizes()[1],
    }
}

/// As a pipe and an elbow do that have only a coupling between them.
fn share_a_short_neighbour(layout: &Layout, [a, b]: [ElementId; 2], gap: f64, rests_on: &mut Witnesses) -> bool {
    rests_on.extend(layout.joints_of(a).map(|(_, joint)| joint.other(a)));
    let reach = || parts::girth(layout, a).max(parts::girth(layout, b)) + gap;
    let of_b = layout.links(b);
    layout
        .links(a)
        .iter()
        .any(|own| of_b.iter().any(|theirs| theirs.other == own.other && own.at.distance(theirs.at) <= reach()))
}

/// Parts that no joint holds together are neighbours only as their file has them.
fn have_moved_apart(layout: &Layout, both: [ElementId; 2]) -> bool {
    let [a, b] = both.map(|id| layout.building.element(id).solid.obb.aabb());
    let meeting = a.min.max(b.min).midpoint(a.max.min(b.max));
    let [here, there] = both.map(|id| layout.edit(id).point(layout.building.element(id), meeting));
    here.distance(there) > JOINT_REACH
}
