//! The ends that no joint has taken. A straight's are plain to see; a fitting's are told from its other faces.

use super::draft::{Draft, Opening};
use super::faces::{WIDEST_HUB, is_outermost, openings, size_ratio};
use crate::geometry::Form;
use crate::geometry::faces::FlatFace;
use crate::geometry::lines::closest_on_lines;

use crate::model::spine::JOINT_REACH;
use crate::model::trades::vocabulary::has_word;
use crate::model::{Building, ElementId, Role};
use rayon::prelude::*;

/// Faces within about 25° of opposite are in line.
const IN_LINE: f64 = -0.9;
/// A branch of a tee is at least this share as wide as its main. A smaller disc is the head of a bolt.
const NARROWEST_BRANCH: f64 = 0.15;
/// The axes of two ends of one fitting miss each other by no more than this share of the larger radius.
const MOST_MISS: f64 = 0.3;
/// Sizes within this factor are equal.
const EQUAL: f64 = 1.05;
/// After a bend, an end is at least this share of its radius on from the last.
const LEAST_BEND: f64 = 0.4;
/// A cap is no longer than this share of its radius.
const LONGEST_CAP: f64 = 0.6;
const CAP_WORDS: &str =
    "cap endcap plug blank blind enddeckel* endkappe* endboden* *kappe *stopfen deksel* bouchon tapon";

const CONNECTOR_WORDS: &str = "transition reducer union coupling connector flange ubergang* reduzier* muffe* flansch*";

/// In order of element.
pub(super) fn of_all(draft: &Draft, members: &[ElementId]) -> Vec<Opening> {
    members.par_iter().flat_map_iter(|&id| of(draft, id)).collect()
}

/// Those that are left at the end, without the closed sides of caps.
pub(super) fn open(draft: &Draft, free: &[Opening]) -> Vec<Opening> {
    let is_closed = |id: ElementId| {
        let mut known = draft.joined_ends(id);
        match (known.next(), known.next()) {
            (Some((only, _)), None) => {
                draft.building.element(id).role == Role::Fitting && is_cap(draft.building, id, &only)
            }
            _ => false,
        }
    };
    let mut owners: Vec<ElementId> = free.iter().map(|end| end.owner).collect();
    owners.dedup();
    owners.retain(|&id| !is_closed(id));
    of_all(draft, &owners)
}

pub(super) fn of(draft: &Draft, id: ElementId) -> Vec<Opening> {
    let building = draft.building;
    let role = building.element(id).role;

    let known: Vec<FlatFace> = draft.joined_ends(id).map(|(face, _)| face).collect();
    if !role.is_part() || draft.is_mounted(id) || (role != Role::Fitting && known.len() > 1) {
        return Vec::new();
    }
    let mut free = openings(building, id).into_vec();
    free.retain(|end| draft.is_free(end));
    if role == Role::Straight {
        return free;
    }
    match known[..] {
        [] => ends_of_loose_part(building, id, &free),

        [only] => {
            let round = round_ends(building, &only, &free);
            if round.is_empty() { vec![far_end(building, id, &only, &free)] } else { round }
        }
        [first, ..] => {
            let mut branches = round_ends(building, &first, &free);
            // A tee has two ends in line. Without that, the face is a facet of an elbow.
            let is_in_line = |face: &FlatFace| known.iter().any(|other| other.normal.dot(face.normal) < IN_LINE);
            let has_main = known.iter().any(is_in_line);
            branches.retain(|end| {
                first.is_round && is_on_its_axis(&first, &end.face) && (has_main || is_in_line(&end.face))
            });
            branches
        }
    }
}

/// The round faces that stand free and are wide enough to be ends, one for each direction.
fn round_ends(building: &Building, known: &FlatFace, faces: &[Opening]) -> Vec<Opening> {
    let mut ends: Vec<Opening> = Vec::new();
    for end in faces.iter().filter(|end| end.face.is_round && end.face.radius >= NARROWEST_BRANCH * known.radius) {
        let is_new = ends.iter().all(|other| other.face.normal.dot(end.face.normal) < -IN_LINE);
        let could_belong = is_on_its_axis(known, &end.face) || size_ratio(known, &end.face) <= WIDEST_HUB;
        if is_new && could_belong && is_outermost(building, end) {
            ends.push(*end);
        }
    }
    ends
}

/// Whether the axes of two faces cross or coincide.
fn is_on_its_axis(a: &FlatFace, b: &FlatFace) -> bool {
    let miss = match closest_on_lines(a.center, a.normal, b.center, b.normal) {
        Some([s, t]) if a.normal.dot(b.normal).abs() < -IN_LINE => {
            (a.center + a.normal * s).distance(b.center + b.normal * t)
        }
        _ => (b.center - a.center).reject_from_normalized(a.normal).length(),
    };
    miss <= MOST_MISS * a.radius.max(b.radius)
}

/// The likeliest second end of a fitting: a face of the same size, or else the one in line.
fn far_end(building: &Building, owner: ElementId, known: &FlatFace, faces: &[Opening]) -> Opening {
    let solid = &building.element(owner).solid;
    let is_in_line = |face: &FlatFace| face.normal.dot(known.normal) < IN_LINE;
    let is_side = |face: &FlatFace| {
        let is_close = (face.center - known.center).dot(known.normal).abs() < known.radius * LEAST_BEND;
        !is_in_line(face) && (is_close || solid.shape.form != Form::Mesh)
    };
    let likeness = |end: &&Opening| (size_ratio(known, &end.face) <= EQUAL, is_in_line(&end.face));
    let possible = faces.iter().filter(|end| !is_side(&end.face) && size_ratio(known, &end.face) <= WIDEST_HUB);
    possible.max_by_key(likeness).copied().unwrap_or_else(|| {
        let depth = solid.obb.radius(known.normal) + (known.center - solid.obb.center).dot(known.normal);
        Opening {
            owner,
            face: FlatFace { center: known.center - known.normal * depth, normal: -known.normal, ..*known },
        }
    })
}

/// With no joint to start from, a round face is taken, or else a face of the size that most have.
fn ends_of_loose_part(building: &Building, id: ElementId, faces: &[Opening]) -> Vec<Opening> {
    let mut by_size = faces.to_vec();
    by_size.sort_by(|a, b| a.face.radius.total_cmp(&b.face.radius));
    let round = by_size.iter().rfind(|end| end.face.is_round && is_outermost(building, end));
    let obb = &building.element(id).solid.obb;
    let [thickness, width, _] = obb.sorted_sizes();
    let of_plate = if thickness < LONGEST_CAP * width / 2.0 { by_size.last() } else { None };
    let usual = round.or(of_plate).or(by_size.get(by_size.len().saturating_sub(1) / 4));
    let first = usual.copied().unwrap_or_else(|| {
        let normal = obb.axis(obb.half.max_position());
        let center = obb.center + normal * obb.half.max_element();
        Opening { owner: id, face: FlatFace { center, normal, radius: width / 2.0, is_round: false } }
    });
    by_size.retain(|end| end.face.normal.dot(first.face.normal) < -IN_LINE);
    let mut ends = round_ends(building, &first.face, &by_size);
    if ends.is_empty() {
        ends.push(far_end(building, id, &first.face, &by_size));
    }
    ends.push(first);
    ends
}

/// Whether a fitting with one joint closes its run: it is a thin plate with no hole, or it is called a cap.
fn is_cap(building: &Building, id: ElementId, known: &FlatFace) -> bool {
    let solid = &building.element(id).solid;
    let facts = building.facts(id);
    let length = 2.0 * solid.obb.radius(known.normal);
    let is_closed = || solid.cast(known.center, -known.normal, [-length, length + JOINT_REACH]).is_some();
    let narrows = || {
        let mut far = openings(building, id).into_iter().filter(|end| end.face.normal.dot(known.normal) < IN_LINE);
        far.all(|end| end.face.radius * EQUAL < known.radius)
    };
    let is_called = |words: &str| {
        [&facts.name, &facts.type_name, &facts.predefined_type].into_iter().any(|name| has_word(name, words))
    };
    is_called(CAP_WORDS)
        || (length <= LONGEST_CAP * known.radius && !narrows() && is_closed() && !is_called(CONNECTOR_WORDS))
}
