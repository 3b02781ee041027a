//! Joints on the side of a straight: takeoffs, saddles, tees that are strapped round it, grilles, and branches that butt.

use super::contact::{around, join_each};
use super::draft::{Draft, Match, Opening};
use super::faces::{GASKET, WIDEST_HUB, is_outermost, openings};
use super::kinship::are_alike;
use crate::geometry::faces::FlatFace;
use crate::geometry::{Aabb, Vec3};
use crate::model::network::joint::Fit;
use crate::model::spine::JOINT_REACH;
use crate::model::{Building, ElementId, Pair, Role, Section, Spine};
use rayon::prelude::*;

/// The two ends of a takeoff face within about 53° of opposite, which admits a 45° shoe.
const BEHIND: f64 = -0.6;
/// A takeoff's face lies within about 26° of the side that it sits on.
const SQUARE_ON: f64 = 0.9;
/// A branch leaves at least about 25° off the axis of its main.
const MOST_ALONG: f64 = 0.9;
/// The largest face of a takeoff with no branch is at most this many times as wide as the one that it sits on.
const LIKE_SIZE: f64 = 1.6;
/// A branch can be this much wider than its main.
const WIDEST_BRANCH: f64 = 1.1;
/// Revit sinks a takeoff 6 mm into a flat side.
const SUNK: f64 = 0.01;

/// A missing takeoff is no longer than this, nor than this many radii of its branch.
const LONGEST_TAKEOFF: f64 = 0.2;
const TAKEOFF_RADII: f64 = 3.0;

/// A straight, as something to sit on.
struct Host {
    id: ElementId,
    spine: Spine,
    section: Section,
}

impl Host {
    fn of(building: &Building, id: ElementId) -> Option<Self> {
        let element = building.element(id);
        Some(Self { id, section: element.section()?, spine: element.spine? })
    }

    fn off_axis(&self, point: Vec3) -> Vec3 {
        (point - self.spine.ends[0]).reject_from_normalized(self.spine.axis())
    }

    fn is_beside(&self, point: Vec3) -> bool {
        (0.0..=self.spine.length()).contains(&(point - self.spine.ends[0]).dot(self.spine.axis()))
    }

    /// How far a point is outside its section. It is negative within.
    fn height_of(&self, point: Vec3) -> f64 {
        let offset = self.off_axis(point);
        if self.section.is_round {
            return offset.length() - self.section.width / 2.0;
        }
        let up = self.spine.axis().cross(self.section.across);
        let beyond_side = offset.dot(self.section.across).abs() - self.section.width / 2.0;
        beyond_side.max(offset.dot(up).abs() - self.section.height / 2.0)
    }

    /// Whether a face comes to it from the side, and lies between its near wall and its middle.
    fn is_entered_by(&self, face: &FlatFace, reach: f64) -> bool {
        let is_across = face.normal.dot(self.spine.axis()).abs() < MOST_ALONG;
        let is_short_of_middle = self.off_axis(face.center).dot(face.normal) <= JOINT_REACH;
        is_across && is_short_of_middle && self.is_beside(face.center) && self.height_of(face.center) <= reach
    }

    fn is_square_to(&self, face: &FlatFace) -> bool {
        let up = self.spine.axis().cross(self.section.across);
        let on_flat_side = [self.section.across, up].iter().any(|side| side.dot(face.normal).abs() > SQUARE_ON);
        on_flat_side || (self.section.is_round && face.normal.dot(self.spine.axis()).abs() < 1.0 - SQUARE_ON)
    }
}

/// Fittings and terminals that sit on a straight.
pub(super) fn seat_fittings(draft: &mut Draft, neighbours: &[Pair]) {
    let either_way = neighbours.par_iter().flat_map_iter(|&[a, b]| [[a, b], [b, a]]);
    let matches: Vec<Match> = either_way.filter_map(|[own, host]| seat(draft, own, host)).collect();
    for found in matches {
        let own = found.ends[0].owner;
        if draft.joints_of(own).all(|joint| !joint.on_side) {
            draft.add(found);
        }
    }
}

fn seat(draft: &Draft, own: ElementId, host: ElementId) -> Option<Match> {
    let building = draft.building;
    let role = building.element(own).role;
    let joined = draft.joined_ends(own).count();
    let could_sit = match role {
        Role::Fitting => joined < 2,
        Role::Equipment => joined == 0 && building.class(own).is_any(&["IfcAirTerminal", "IfcFireSuppressionTerminal"]),
        _ => false,
    };
    let both = [own, host];
    if !could_sit || !are_alike(building, both) || draft.are_linked(both) {
        return None;
    }
    let host = Host::of(building, host)?;
    let mut free = openings(building, own).into_vec();
    free.retain(|end| draft.is_free(end));
    let end = match role {
        Role::Fitting => {
            takeoff(draft, &free, &host).or_else(|| strap(&free, &host)).or_else(|| saddle(draft, own, &host))
        }
        _ => grille(building, &free, &host),
    };
    Some(Match::on_side_of(end?, host.id))
}

/// A fitting with a flat face on the side. Revit sinks one into a round duct as far as its middle.
fn takeoff(draft: &Draft, free: &[Opening], host: &Host) -> Option<Opening> {
    let sits = |end: &&Opening| {
        let middle = draft.building.element(end.owner).solid.obb.center;
        let stands_out = host.off_axis(middle).dot(end.face.normal) < 0.0;
        let is_its_foot = match draft.joined_ends(end.owner).next() {
            Some((far, _)) => far.normal.dot(end.face.normal) < BEHIND,
            None => free.iter().all(|other| other.face.radius <= end.face.radius * LIKE_SIZE),
        };
        host.is_entered_by(&end.face, JOINT_REACH) && host.is_square_to(&end.face) && stands_out && is_its_foot
    };
    free.iter().find(sits).copied()
}

/// A tee or a valve round a pipe that is drawn through it unbroken.
fn strap(free: &[Opening], host: &Host) -> Option<Opening> {
    let radius = host.section.width / 2.0;
    let is_round_it = |end: &&Opening| {
        end.face.normal.dot(host.spine.axis()).abs() > SQUARE_ON
            && host.off_axis(end.face.center).length() <= JOINT_REACH
            && host.is_beside(end.face.center)
            && (radius - JOINT_REACH..=WIDEST_HUB * radius).contains(&end.face.radius)
    };
    let first = free.iter().find(is_round_it)?;
    free.iter().filter(is_round_it).any(|other| other.face.normal.dot(first.face.normal) < 0.0).then_some(*first)
}

/// A fitting whose foot is cut to the curve of its main, so that it has no flat face there.
fn saddle(draft: &Draft, own: ElementId, host: &Host) -> Option<Opening> {
    let (far, _) = draft.joined_ends(own).next()?;
    let solid = &draft.building.element(own).solid;
    let depth = solid.vertices().map(|vertex| (far.center - vertex).dot(far.normal)).fold(0.0, f64::max);
    let foot = FlatFace { center: far.center - far.normal * depth, normal: -far.normal, ..far };
    let aims_at_axis = host.off_axis(foot.center).cross(foot.normal).dot(host.spine.axis()).abs() <= far.radius / 2.0;
    let stands_out = host.height_of(far.center) > 0.0;
    (aims_at_axis && stands_out && host.is_entered_by(&foot, JOINT_REACH)).then_some(Opening { owner: own, face: foot })
}

/// A terminal that nothing else feeds, with a face on the middle of a side.
fn grille(building: &Building, free: &[Opening], host: &Host) -> Option<Opening> {
    let sits = |end: &&Opening| {
        let FlatFace { center, normal, radius, .. } = end.face;
        let is_central = host.off_axis(center).reject_from_normalized(normal).length() <= radius / 2.0;
        let is_shallow = host.section.is_round || host.height_of(center) >= -SUNK;
        is_central
            && is_shallow
            && host.is_entered_by(&end.face, JOINT_REACH)
            && host.is_square_to(&end.face)
            && is_outermost(building, end)
    };
    free.iter().find(sits).copied()
}

/// Straights and flexible ducts that end on or in the side of a straight, with no fitting.
pub(super) fn join_branches(draft: &mut Draft, free: &mut Vec<Opening>) {
    join_each(draft, free, |draft, end| {
        let hosts = around(draft, end).filter_map(|id| Host::of(draft.building, id));
        let entered = hosts.filter(|host| host.is_entered_by(&end.face, GASKET) && could_branch(draft, end, host));
        Some(Match::on_side_of(*end, entered.map(|host| host.id).min()?))
    });
}

/// Branches that stop short of the side which they point at, by about the length of a takeoff.
pub(super) fn join_across_missing_takeoffs(draft: &mut Draft, free: &mut Vec<Opening>) {
    join_each(draft, free, |draft, end| {
        let building = draft.building;
        let face = end.face;
        let reach = LONGEST_TAKEOFF.min(TAKEOFF_RADII * face.radius);
        let path = Aabb::of([face.center, face.center + face.normal * reach]);
        let gap_to = |host: Host| {
            let gap = host.height_of(face.center);
            let ahead = FlatFace { center: face.center + face.normal * gap, ..face };
            let is_central =
                host.off_axis(face.center).reject_from_normalized(face.normal).length() <= face.radius / 2.0;
            let is_aimed = is_central && host.is_square_to(&face) && host.is_entered_by(&ahead, GASKET);
            (is_aimed && gap > 0.0 && gap <= reach && could_branch(draft, end, &host)).then_some((gap, host.id))
        };
        let hosts = building.search(|node| node.overlaps(&path)).filter_map(|id| Host::of(building, id));
        let (_, host) = hosts.filter_map(gap_to).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        Some(Match { fit: Fit::MissingTakeoff, ..Match::on_side_of(*end, host) })
    });
}

fn could_branch(draft: &Draft, end: &Opening, host: &Host) -> bool {
    let building = draft.building;
    let both = [end.owner, host.id];
    let width = building.element(end.owner).size.map_or(2.0 * end.face.radius, |size| size.width.min(size.height));
    end.is_sure(building)
        && width <= WIDEST_BRANCH * host.section.width.max(host.section.height)
        && are_alike(building, both)
        && draft.may_join(both)
        && !draft.are_linked(both)
}
