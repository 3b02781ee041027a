//! Collars, actuators, sensors and the like, which go wherever the part that they are mounted on goes.

use super::draft::{Draft, Match, Opening};
use super::faces::flat_faces;
use super::free_ends;
use crate::geometry::Vec3;
use crate::geometry::faces::FlatFace;
use crate::geometry::mesh_pair::MeshPair;
use crate::model::network::joint::Fit;
use crate::model::spine::JOINT_REACH;
use crate::model::{Building, ElementId, Pair, Role};
use crate::narrow_phase;
use rayon::prelude::*;

/// Something with no class that touches a damper or a valve is its actuator if it is no larger than this.
const LARGEST_ACTUATOR: f64 = 0.4;
/// What only its shape speaks for may be sunk this far into its host. Any deeper, and it stays a clash.
const SUNK: f64 = 0.01;
/// A collar's face is within about 18° of square to its run, and off the axis by at most this share of its radius.
const PARALLEL: f64 = 0.95;
const OFF_AXIS: f64 = 0.15;
/// Along its run it is at most this share as long as it is wide.
const LONGEST_COLLAR: f64 = 0.9;

/// A fitting that lies round the end of another part and has no joint, as a grooved coupling does. With `at_joints`, only
/// an end that is joined counts, since a free one may yet be found to end in the fitting.
pub(super) fn join_collars(draft: &mut Draft, neighbours: &[Pair], at_joints: bool) {
    let building = draft.building;
    let either_way = neighbours.par_iter().flat_map_iter(|&[a, b]| [[a, b], [b, a]]);
    let is_possible = |&[own, host]: &[ElementId; 2]| {
        building.element(own).role == Role::Fitting
            && draft.is_loose(own)
            && building.element(host).role.is_part()
            && !draft.is_loose(host)
    };
    let collar = |[own, host]: [ElementId; 2]| {
        let mut ends: Vec<FlatFace> = draft.joined_ends(host).map(|(face, _)| face).collect();
        if !at_joints {
            ends.extend(free_ends::of(draft, host).iter().map(|end| end.face));
        }
        let face = ends.into_iter().find(|end| lies_round(building, own, end))?;
        Some(Match::ending_in(Opening { owner: own, face }, host, Fit::Mounted))
    };
    let mut matches: Vec<Match> = either_way.filter(is_possible).filter_map(collar).collect();
    // A straight can be cut or stretched, so a fitting is the steadier host.
    matches.sort_by_key(|found| building.element(found.ends[1].owner).role == Role::Straight);
    for found in matches {
        if draft.is_loose(found.ends[0].owner) {
            draft.add(found);
        }
    }
}

fn lies_round(building: &Building, collar: ElementId, end: &FlatFace) -> bool {
    let obb = &building.element(collar).solid.obb;
    let is_round_it = |face: FlatFace| {
        let aside = (face.center - end.center).reject_from_normalized(end.normal).length();
        let is_wider = face.radius >= end.radius - JOINT_REACH;
        face.normal.dot(end.normal).abs() > PARALLEL && aside <= JOINT_REACH.max(OFF_AXIS * face.radius) && is_wider
    };
    let is_short = obb.radius(end.normal) <= obb.half.max_element() * LONGEST_COLLAR;
    is_short && obb.grown(JOINT_REACH).contains(end.center) && flat_faces(building, collar).any(is_round_it)
}

pub(super) fn join_devices(draft: &mut Draft, neighbours: &[Pair]) {
    let building = draft.building;

    let is_in_run = |id: ElementId| building.element(id).role.is_part() || !draft.is_loose(id);
    let either_way = neighbours.par_iter().flat_map_iter(|&[a, b]| [[a, b], [b, a]]);
    let possible = either_way
        .filter(|&[own, host]| !building.element(own).role.is_part() && draft.is_loose(own) && is_in_run(host));
    let mut matches: Vec<(bool, Match)> = possible.filter_map(|both| mounting(building, both)).collect();
    matches.sort_by_key(|(is_its_part, _)| !is_its_part);
    for (_, found) in matches {
        if draft.is_loose(found.ends[0].owner) {
            draft.add(found);
        }
    }
}

/// The joint, and whether the file makes the one a part of the other.
fn mounting(building: &Building, [own, host]: [ElementId; 2]) -> Option<(bool, Match)> {
    let [device, bearer] = building.both([own, host]);
    let whole = building.facts(own).assembly;
    let is_its_part = device.file == bearer.file && whole == Some(building.facts(host).entity);
    let is_control = building.class(own).is("IfcDistributionControlElement");
    let is_small = 2.0 * device.solid.obb.half.max_element() <= LARGEST_ACTUATOR;
    let could_be_actuator = is_small && device.role == Role::Other && building.class(host).is("IfcFlowController");
    if !(is_its_part || is_control || could_be_actuator) {
        return None;
    }
    let middle = device.solid.obb.center;
    let center = bearer.solid.closest_surface_point(middle);
    let normal = (center - middle).normalize_or(Vec3::Z);
    let touches = || MeshPair::new(&device.solid, &bearer.solid).closest_points(JOINT_REACH, JOINT_REACH).is_some();
    let is_shallow = || !narrow_phase::penetrates(&device.solid.moved(-normal * SUNK), &bearer.solid);
    if !(is_its_part || (touches() && is_shallow())) {
        return None;
    }
    let end = Opening { owner: own, face: FlatFace { center, normal, radius: JOINT_REACH, is_round: false } };
    Some((is_its_part, Match { on_side: bearer.role == Role::Straight, ..Match::ending_in(end, host, Fit::Mounted) }))
}
