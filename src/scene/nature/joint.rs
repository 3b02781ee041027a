//! Whether two services overlap only because they belong together: in a run, at its plant, or in its tray.

use super::parts;
use super::reason::{Reason, Witnesses};

use crate::model::network::{Graph, JOINT_REACH, Joint, Onward, ends, walk};
use crate::model::{ElementId, Role, Spine, Trade, pair};
use crate::narrow_phase::{self, Kind};
use crate::scene::layout::Layout;

/// "About half" of the section.
const MOST_OVERLAP: f64 = 0.55;
/// Straights within about 25° of each other are in line.
const IN_LINE: f64 = 0.9;
/// An end that is this near to the box of plant is in it.
const AT_PLANT: f64 = 0.025;
/// A straight may go this far into plant, and through this share of it, or through all of something as small as this.
const DEEPEST_ENTRY: f64 = 0.75;
const MOST_OF_PLANT: f64 = 0.9;
const SMALL_PLANT: f64 = 0.3;
/// A run goes on for no more than this within its plant before it is connected.
const LONGEST_TAIL: f64 = 1.0;
/// A coupling is no longer than this share of its width, and its bolts reach fittings up to this many widths away.
const LONGEST_COUPLING: f64 = 0.5;
const COUPLING_REACH: f64 = 1.5;
/// A conduit within about 5° of its tray lies along it.
const ALONG_TRAY: f64 = 0.996;

/// Puts the one that the reason is about first in `both`.
pub fn judge(layout: &Layout, both: &mut [ElementId; 2], gap: f64, rests_on: &mut Witnesses) -> Reason {
    let building = &layout.building;
    let [a, b] = both.map(|id| building.host_or_self(id));
    rests_on.extend([a, b]);
    let joint = layout.holding_joints(a).find(|joint| joint.other(a) == b);
    if a == b || joint.is_some_and(|joint| joint.fit.is_snug()) {
        return Reason::Meets;
    }
    if joint.is_none() && (building.network.joins(a, b) || layout.joints_of(a).any(|(_, joint)| joint.other(a) == b)) {
        return Reason::Torn;
    }
    let is_at_plant = building.element(a).role.is_part() && building.element(b).role == Role::Equipment;
    if is_at_plant && joint.is_none_or(|joint| !joint.on_side) && leads_to_plant(layout, a, b, rests_on) {
        let is_joined_fitting = joint.is_some() && building.element(a).role != Role::Straight;
        return if is_joined_fitting || ends_in(layout, a, b, gap) { Reason::EndsAt } else { Reason::GoesOnThrough };
    }
    if joint.is_none() {
        if lies_in_tray(layout, a, b, rests_on) {
            return Reason::LiesInTray;
        }
        if lies_in_tray(layout, b, a, rests_on) {
            both.reverse();
            return Reason::LiesInTray;
        }
        let is_coupled =
            is_within_reach_of_collar(layout, [a, b], rests_on) || is_within_reach_of_collar(layout, [b, a], rests_on);
        if !is_coupled && !share_a_short_neighbour(layout, [a, b], gap, rests_on) {
            return Reason::Unrelated;
        }
        if have_moved_apart(layout, [a, b]) {
            return Reason::Torn;
        }
        if is_coupled {
            return Reason::Meets;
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

/// Whether an end of the part is in the box of the plant, and it has not come all the way through that to get there.
fn ends_in(layout: &Layout, part: ElementId, plant: ElementId, gap: f64) -> bool {
    let obb = &layout.solid(plant).obb;
    let is_shallow = |spine: Spine| {
        obb.clip_line(spine.ends[0], spine.axis()).is_none_or(|[enter, leave]| {
            let within = leave.min(spine.length()) - enter.max(0.0);
            within <= SMALL_PLANT || within <= DEEPEST_ENTRY.min(MOST_OF_PLANT * (leave - enter))
        })
    };
    let around = obb.grown(AT_PLANT + gap);
    ends(layout, part).iter().any(|end| around.contains(end.at))
        && parts::straight_spine(layout, part).is_none_or(is_shallow)
}

/// Whether the part is joined to the plant, or reaches its connection through a few parts that stay at the plant.
fn leads_to_plant(layout: &Layout, part: ElementId, plant: ElementId, rests_on: &mut Witnesses) -> bool {
    let around = layout.solid(plant).obb.aabb().grown(AT_PLANT);
    let reached = walk(layout, [part], |next, _| {
        let is_at_plant = around.overlaps(&layout.solid(next.element).obb.aabb()) && next.distance <= LONGEST_TAIL;
        match (is_at_plant, layout.building.element(next.element).role.is_part()) {
            _ if next.element == plant => Onward::Stop,
            (true, true) => Onward::Continue,
            _ => Onward::Skip,
        }
    });
    rests_on.extend(reached.iter().map(|part| part.element));
    reached.iter().any(|part| part.element == plant)
}

/// The couplings round one tee or elbow are drawn with their bolts in each other.
fn is_within_reach_of_collar(layout: &Layout, [collar, other]: [ElementId; 2], rests_on: &mut Witnesses) -> bool {
    let obb = &layout.solid(collar).obb;
    let [length, width, _] = obb.sorted_sizes();
    let is_collar = layout.mount(collar).is_some() || length <= LONGEST_COUPLING * width;
    let are_pipe_fittings = layout
        .building
        .both([collar, other])
        .iter()
        .all(|element| element.role == Role::Fitting && element.trade == Trade::Pipes);
    if !(is_collar && are_pipe_fittings) {
        return false;
    }
    let reach = COUPLING_REACH * parts::outside_size(layout, collar).max(parts::outside_size(layout, other));
    let is_near = |joint: &Joint, id: ElementId| layout.joint_point(joint, id).distance(obb.center) <= reach;
    let reached = walk(
        layout,
        [collar],
        |next, joint| if is_near(joint, next.element) { Onward::Continue } else { Onward::Skip },
    );
    rests_on.extend(reached.iter().map(|part| part.element));
    reached.iter().any(|part| part.element == other)
}

/// Whether a cable or conduit, or its elbow, lies along in a tray, or in the length of tray next to a fitting.
fn lies_in_tray(layout: &Layout, cable: ElementId, tray: ElementId, rests_on: &mut Witnesses) -> bool {
    if layout
        .building
        .both([cable, tray])
        .iter()
        .any(|element| element.trade != Trade::Electrical || !element.role.is_part())
    {
        return false;
    }
    let [cables, trays] = [cable, tray].map(|id| match layout.building.element(id).role {
        Role::Straight => vec![id],
        _ => layout.neighbours(id).collect(),
    });
    rests_on.extend(cables.iter().chain(&trays).copied());
    cables.iter().any(|&cable| trays.iter().any(|&tray| is_along_in(layout, cable, tray)))
}

fn is_along_in(layout: &Layout, cable: ElementId, tray: ElementId) -> bool {
    let [Some(own), Some(theirs)] = [cable, tray].map(|id| parts::straight_spine(layout, id)) else { return false };
    let [is_round, is_conduit] =
        [cable, tray].map(|id| layout.building.element(id).size.is_some_and(|size| size.is_round));
    let within = layout.solid(tray).obb.clip_line(own.ends[0], own.axis());
    let is_in_it = within.is_some_and(|[enter, leave]| enter < own.length() && leave > 0.0);
    is_round && !is_conduit && own.axis().dot(theirs.axis()).abs() > ALONG_TRAY && is_in_it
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
        None if layout.building.element(id).role == Role::Flexible => parts::outside_size(layout, id),
        // A flange is thinner along its run than across it.
        None => layout.solid(id).obb.sorted_sizes()[1],
    }
}

/// As a pipe and an elbow do that have only a coupling between them.
fn share_a_short_neighbour(layout: &Layout, [a, b]: [ElementId; 2], gap: f64, rests_on: &mut Witnesses) -> bool {
    rests_on.extend(layout.joints_of(a).map(|(_, joint)| joint.other(a)));
    let reach = || parts::outside_size(layout, a).max(parts::outside_size(layout, b)) + gap;
    let of_b = layout.links(b);
    layout
        .links(a)
        .iter()
        .any(|own| of_b.iter().any(|theirs| theirs.other == own.other && own.at.distance(theirs.at) <= reach()))
}

/// Parts that no joint holds together are neighbours only as their file has them.
fn have_moved_apart(layout: &Layout, both: [ElementId; 2]) -> bool {
    let [a, b] = both.map(|id| layout.building.element(id).solid.obb.aabb());
    let meeting = a.intersection(&b).center();
    let [here, there] = both.map(|id| layout.edit(id).point(layout.building.element(id), meeting));
    here.distance(there) > JOINT_REACH
}
