//! Whether a run passes right through a sheet, and where.

use super::parts;
use super::reason::{Reason, Witnesses};
use super::seat::is_plant;
use super::sheet::Sheet;
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Aabb, Solid, Vec3, across, shadow_of};
use crate::model::ElementId;
use crate::model::network::{Graph, JOINT_REACH, Onward, ends, walk};
use crate::scene::layout::Layout;

/// The cosine of 70°. A straight that is further than that from square on runs along the sheet.
pub(super) const LEAST_CROSSING: f64 = 0.34;
/// At that angle an opening is this many times as long as the run is wide, and the sheet is thick.
const MOST_STRETCH: f64 = 3.0;
/// A straight in the plane of the sheet that is no more than this many girths long is part of a jog.
const LONGEST_JOG: f64 = 2.0;
/// So many parts in one sheet are no simple crossing.
const MOST_PARTS: usize = 12;
/// One run crosses one host at no more places than this, as with the two sides of a shaft.
const MOST_CROSSINGS: usize = 6;
/// An outline that is flush with the edge of a sheet is still within it.
pub(super) const FLUSH: f64 = 0.002;
/// Places that are this near to one sheet belong to one crossing.
const SAME_CROSSING: f64 = 0.03;

/// Each sheet of `host` that `service` meets. `None` where the host is no sheet at one of those places.
pub(super) fn sheets_met(service: &Solid, host: &Solid, girth: f64) -> Option<Vec<Sheet>> {
    if let Some(flat) = Sheet::of_flat(host) {
        return Some(vec![flat]);
    }
    let meshes = MeshPair::new(service, host);
    let mut places = Vec::new();
    meshes.any_meeting(|meeting, _| {
        places.push(host.obb.world_point(meeting.middle()));
        false
    });
    if places.is_empty() {
        places.push(host.obb.world_point(meshes.closest_points(f64::MAX, 0.0)?[1]));
    }
    let mut sheets = Vec::new();
    while let Some(place) = places.pop() {
        // Starting from the middle of a crossing gives a curved sheet its true direction there.
        let around: Vec<Vec3> = places.iter().copied().filter(|other| other.distance(place) <= 1.5 * girth).collect();
        let middle = (place + around.iter().sum::<Vec3>()) / (around.len() + 1) as f64;
        let sheet =
            Sheet::at(host, host.closest_surface_point(middle), girth).filter(|_| sheets.len() < MOST_CROSSINGS)?;
        places.retain(|other| !sheet.grown(SAME_CROSSING).holds(*other));
        sheets.push(sheet);
    }
    Some(sheets)
}

pub fn judge(layout: &Layout, service: ElementId, host: ElementId, gap: f64, rests_on: &mut Witnesses) -> Reason {
    let carrier = layout.building.carrier(service);
    rests_on.push(carrier);
    let girth = parts::girth(layout, service);
    let Some(sheets) = sheets_met(layout.solid(service), layout.solid(host), girth) else { return Reason::RunsAlong };
    let mut reasons = sheets.into_iter().map(|sheet| Crossing { layout, service, host, sheet, gap }.judge(rests_on));
    reasons.find(|reason| *reason != Reason::PassesThrough).unwrap_or(Reason::PassesThrough)
}

/// For each sheet of `host` that `service` is in, the corners of its part between the faces. The user can call any
/// clash a penetration, so a host that is no sheet is taken across the axis of its box that suits the service.
pub fn cuts_for(layout: &Layout, service: ElementId, host: ElementId) -> Vec<(Sheet, Vec<Vec3>)> {
    let [own, other] = [service, host].map(|id| layout.solid(id));
    let girth = parts::girth(layout, service);
    let by_box = || {
        let along = parts::straight_spine(layout, service).map(|spine| other.obb.local_direction(spine.axis()));
        vec![Sheet::across_box(&other.obb, along.map_or(other.obb.half.min_position(), |way| way.abs().max_position()))]
    };
    let is_sheet = layout.building.element(host).construct.is_sheet();
    let sheets = is_sheet.then(|| sheets_met(own, other, girth)).flatten().unwrap_or_else(by_box);
    let mut cuts = Vec::new();
    for sheet in sheets {
        let covered = [service].into_iter().chain(layout.riders(service));
        let pieces = covered.flat_map(|id| pieces_in(layout, &sheet, id, other, girth));
        if parts::is_long_and_bent(layout, service) {
            cuts.extend(pieces.map(|corners| (sheet, corners)));
        } else {
            cuts.push((sheet, pieces.flatten().collect()));
        }
    }
    cuts.retain(|(_, corners)| !corners.is_empty());
    cuts
}

/// The corners of a part between the faces, for each place at which it is there. One that bends can come back to
/// the plane of the sheet far from the host, and that does not count.
fn pieces_in(layout: &Layout, sheet: &Sheet, part: ElementId, host: &Solid, girth: f64) -> Vec<Vec<Vec3>> {
    if !parts::is_long_and_bent(layout, part) {
        return vec![sheet.clip(layout.solid(part))];
    }
    let around = host.obb.grown(girth);
    let is_by_host = |corner: &Vec3| around.contains(*corner);
    let mut pieces = sheet.clip_in_pieces(layout.solid(part));
    pieces.retain(|corners| corners.iter().any(is_by_host));
    pieces
}

struct Crossing<'a> {
    layout: &'a Layout,
    service: ElementId,
    host: ElementId,
    sheet: Sheet,
    gap: f64,
}

impl Crossing<'_> {
    fn judge(&self, rests_on: &mut Witnesses) -> Reason {
        let Self { layout, sheet, .. } = self;
        let carrier = layout.building.carrier(self.service);
        if self.runs_along(carrier) {
            return Reason::RunsAlong;
        }
        if parts::is_long_and_bent(layout, carrier) {
            let girth = parts::girth(layout, self.service);
            let pieces = pieces_in(layout, sheet, self.service, layout.solid(self.host), girth);
            if pieces.len() > 1 && pieces.iter().all(|corners| self.is_spanned_by(corners)) {
                let mut reasons = pieces.iter().map(|corners| self.judge_outline(corners, girth, rests_on));
                return reasons.find(|reason| *reason != Reason::PassesThrough).unwrap_or(Reason::PassesThrough);
            }
        }
        let Some((chain, ends)) = self.chain(carrier, rests_on) else { return Reason::RunsAlong };
        if !self.is_spanned_by(&ends) {
            return Reason::StopsShort;
        }
        let members = || chain.iter().copied().chain((carrier != self.service).then_some(self.service));
        let girth = members().map(|id| parts::girth(layout, id)).fold(0.0, f64::max);
        let pieces = members().flat_map(|id| pieces_in(layout, sheet, id, layout.solid(self.host), girth));
        self.judge_outline(&Vec::from_iter(pieces.flatten()), girth, rests_on)
    }

    fn is_spanned_by(&self, points: &[Vec3]) -> bool {
        let [low, high] = shadow_of(points, self.sheet.normal);
        low <= self.sheet.levels[0] + JOINT_REACH && high >= self.sheet.levels[1] - JOINT_REACH
    }

    /// `corners` are those of all that is between the faces at one crossing.
    fn judge_outline(&self, corners: &[Vec3], girth: f64, rests_on: &mut Witnesses) -> Reason {
        let Self { layout, sheet, .. } = self;
        let spans = across(sheet.normal).map(|way| shadow_of(corners, way)).map(|[low, high]| high - low);
        let width = spans[0].max(spans[1]);
        if width > MOST_STRETCH * (girth + sheet.thickness()) {
            return Reason::RunsAlong;
        }
        let host = layout.solid(self.host);
        let is_within = |point: Vec3| sheet.spans(host, point, width) || sheet.goes_on_at(layout, point, rests_on);
        if self.extremes(corners).all(is_within) { Reason::PassesThrough } else { Reason::ClipsEdge }
    }

    fn runs_along(&self, id: ElementId) -> bool {
        parts::straight_spine(self.layout, id).is_some_and(|spine| {
            let is_jog = || {
                let is_short = spine.length() <= LONGEST_JOG * parts::girth(self.layout, id);
                is_short && self.sheet.holds(spine.ends[0].midpoint(spine.ends[1]))
            };
            spine.axis().dot(self.sheet.normal).abs() < LEAST_CROSSING && !is_jog()
        })
    }

    fn reaches_sheet(&self, id: ElementId) -> bool {
        let solid = self.layout.solid(id);
        let reach = self.sheet.grown(self.gap);
        reach.overhangs(&solid.obb).iter().all(|overhang| *overhang > FLUSH - reach.thickness())
    }

    /// The parts of the run that cross together with `first`, and the ends of their centre lines. A terminal on
    /// one of them carries that line as far as it reaches itself. Plant does not, since it has no place in the sheet.
    fn chain(&self, first: ElementId, rests_on: &mut Witnesses) -> Option<(Vec<ElementId>, Vec<Vec3>)> {
        let layout = self.layout;
        let mut points = Vec::new();
        let mut count = 1;
        let reached = walk(layout, [first], |next, joint| {
            let id = next.element;
            let here = joint.other(id);
            // A joint that is outside the sheet by more than the run's girth leads away from this crossing.
            let around = self.sheet.grown(self.gap + parts::girth(layout, here) / 2.0);
            if count > MOST_PARTS || !around.holds(layout.joint_point(joint, here)) || !self.reaches_sheet(id) {
                return Onward::Skip;
            }
            if !parts::is_part_of_run(layout, id) {
                let device = layout.solid(id).obb;
                if !is_plant(layout, id, 2.0 * device.radius(self.sheet.normal)) {
                    points.extend(device.corners());
                }
                return Onward::Skip;
            }
            if self.runs_along(id) {
                return Onward::Skip;
            }
            count += 1;
            Onward::Continue
        });
        let chain: Vec<ElementId> = reached.iter().map(|part| part.element).collect();
        for &id in &chain {
            rests_on.extend(layout.joints_of(id).map(|(_, joint)| joint.other(id)));
            points.extend(ends(layout, id).iter().map(|end| end.at));
            if !layout.building.element(id).role.is_part() {
                points.extend(layout.links(id).iter().map(|link| link.at));
            }
        }
        (chain.len() <= MOST_PARTS).then_some((chain, points))
    }

    /// The furthest of the corners in each of eight directions, each drawn in a little.
    fn extremes(&self, corners: &[Vec3]) -> impl Iterator<Item = Vec3> {
        let [side, up] = across(self.sheet.normal);
        let middle = Aabb::of(corners.iter().copied()).center();
        let ways = [side, up, side + up, side - up].into_iter().flat_map(|way| [way, -way]);
        ways.filter_map(move |way| {
            let corner = corners.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))?;
            let inward = (middle - corner).reject_from_normalized(self.sheet.normal);
            let step = |axis: Vec3| axis * inward.dot(axis).clamp(-FLUSH, FLUSH);
            Some(corner + step(side) + step(up))
        })
    }
}
