//! Whether a run passes right through a wall or slab, and where.

use super::host_faces::HostFaces;
use super::parts;
use super::reason::{Reason, Witnesses};
use super::seat::is_plant;
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Aabb, Solid, Vec3, across, shadow_of};
use crate::model::ElementId;
use crate::model::network::{Graph, JOINT_REACH, Onward, ends, walk};
use crate::scene::layout::Layout;

/// The cosine of 70°. A straight that is further than that from square on runs along the wall or slab.
pub(super) const LEAST_CROSSING: f64 = 0.34;
/// At that angle an opening is this many times as long as the run is wide, and the wall or slab is thick.
const MOST_STRETCH: f64 = 3.0;
/// A straight in the plane of the wall or slab that is no more than this many outside sizes long is part of a jog.
const LONGEST_JOG: f64 = 2.0;
/// So many parts in one wall or slab are no simple crossing.
const MOST_PARTS: usize = 12;
/// One run crosses one host at no more places than this, as with the two sides of a shaft.
const MOST_CROSSINGS: usize = 6;
/// An outline that is flush with the edge of a wall or slab is still within it.
pub(super) const FLUSH: f64 = 0.002;
/// Places that are this near to one wall or slab belong to one crossing.
const SAME_CROSSING: f64 = 0.03;

/// The faces of `host` at each place where `service` meets it. `None` where the host is no wall or slab at one of those places.
pub(super) fn host_faces_met(service: &Solid, host: &Solid, outside_size: f64) -> Option<Vec<HostFaces>> {
    if let Some(flat) = HostFaces::of_flat(host) {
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
    let mut crossings = Vec::new();
    while let Some(place) = places.pop() {
        // Starting from the middle of a crossing gives a curved wall or slab its true direction there.
        let around: Vec<Vec3> =
            places.iter().copied().filter(|other| other.distance(place) <= 1.5 * outside_size).collect();
        let middle = (place + around.iter().sum::<Vec3>()) / (around.len() + 1) as f64;
        if crossings.len() >= MOST_CROSSINGS {
            return None;
        }
        let faces = HostFaces::at(host, host.closest_surface_point(middle), outside_size)?;
        places.retain(|other| !faces.grown(SAME_CROSSING).holds(*other));
        crossings.push(faces);
    }
    Some(crossings)
}

pub fn judge(layout: &Layout, service: ElementId, host: ElementId, gap: f64, rests_on: &mut Witnesses) -> Reason {
    let bare = layout.building.host_or_self(service);
    rests_on.push(bare);
    let outside_size = parts::outside_size(layout, service);
    let Some(crossings) = host_faces_met(layout.solid(service), layout.solid(host), outside_size) else {
        return Reason::RunsAlong;
    };
    let mut reasons = crossings.into_iter().map(|faces| Crossing { layout, service, host, faces, gap }.judge(rests_on));
    reasons.find(|reason| *reason != Reason::PassesThrough).unwrap_or(Reason::PassesThrough)
}

/// For each place where `service` is in `host`, the corners of its part between the faces. The user can call any
/// clash a penetration, so a host that is no wall or slab is taken across the axis of its box that suits the service.
pub fn cuts_for(layout: &Layout, service: ElementId, host: ElementId) -> Vec<(HostFaces, Vec<Vec3>)> {
    let [own, other] = [service, host].map(|id| layout.solid(id));
    let outside_size = parts::outside_size(layout, service);
    let by_box = || {
        let along = parts::straight_spine(layout, service).map(|spine| other.obb.local_direction(spine.axis()));
        vec![HostFaces::across_box(
            &other.obb,
            along.map_or(other.obb.half.min_position(), |way| way.abs().max_position()),
        )]
    };
    let is_flat_host = layout.building.element(host).construct.is_flat_host();
    let crossings = is_flat_host.then(|| host_faces_met(own, other, outside_size)).flatten().unwrap_or_else(by_box);
    let mut cuts = Vec::new();
    for faces in crossings {
        let covered = [service].into_iter().chain(layout.insulation_on(service));
        let pieces = covered.flat_map(|id| pieces_in(layout, &faces, id, other, outside_size));
        if parts::is_long_and_bent(layout, service) {
            cuts.extend(pieces.map(|corners| (faces, corners)));
        } else {
            cuts.push((faces, pieces.flatten().collect()));
        }
    }
    cuts.retain(|(_, corners)| !corners.is_empty());
    cuts
}

/// The corners of a part between the faces, for each place at which it is there. One that bends can come back to
/// the plane of the wall or slab far from the host, and that does not count.
fn pieces_in(layout: &Layout, faces: &HostFaces, part: ElementId, host: &Solid, outside_size: f64) -> Vec<Vec<Vec3>> {
    if !parts::is_long_and_bent(layout, part) {
        return vec![faces.clip(layout.solid(part))];
    }
    let around = host.obb.grown(outside_size);
    let is_by_host = |corner: &Vec3| around.contains(*corner);
    let mut pieces = faces.clip_in_pieces(layout.solid(part));
    pieces.retain(|corners| corners.iter().any(is_by_host));
    pieces
}

struct Crossing<'a> {
    layout: &'a Layout,
    service: ElementId,
    host: ElementId,
    faces: HostFaces,
    gap: f64,
}

impl Crossing<'_> {
    fn judge(&self, rests_on: &mut Witnesses) -> Reason {
        let Self { layout, faces, .. } = self;
        let bare = layout.building.host_or_self(self.service);
        if self.runs_along(bare) {
            return Reason::RunsAlong;
        }
        if parts::is_long_and_bent(layout, bare) {
            let outside_size = parts::outside_size(layout, self.service);
            let pieces = pieces_in(layout, faces, self.service, layout.solid(self.host), outside_size);
            if pieces.len() > 1 && pieces.iter().all(|corners| self.is_spanned_by(corners)) {
                let mut reasons = pieces.iter().map(|corners| self.judge_outline(corners, outside_size, rests_on));
                return reasons.find(|reason| *reason != Reason::PassesThrough).unwrap_or(Reason::PassesThrough);
            }
        }
        let Some((chain, ends)) = self.chain(bare, rests_on) else { return Reason::RunsAlong };
        if !self.is_spanned_by(&ends) {
            return Reason::StopsShort;
        }
        let members = || chain.iter().copied().chain((bare != self.service).then_some(self.service));
        let outside_size = members().map(|id| parts::outside_size(layout, id)).fold(0.0, f64::max);
        let pieces = members().flat_map(|id| pieces_in(layout, faces, id, layout.solid(self.host), outside_size));
        self.judge_outline(&Vec::from_iter(pieces.flatten()), outside_size, rests_on)
    }

    fn is_spanned_by(&self, points: &[Vec3]) -> bool {
        let [low, high] = shadow_of(points, self.faces.normal);
        low <= self.faces.levels[0] + JOINT_REACH && high >= self.faces.levels[1] - JOINT_REACH
    }

    /// `corners` are those of all that is between the faces at one crossing.
    fn judge_outline(&self, corners: &[Vec3], outside_size: f64, rests_on: &mut Witnesses) -> Reason {
        let Self { layout, faces, .. } = self;
        let spans = across(faces.normal).map(|way| shadow_of(corners, way)).map(|[low, high]| high - low);
        let width = spans[0].max(spans[1]);
        if width > MOST_STRETCH * (outside_size + faces.thickness()) {
            return Reason::RunsAlong;
        }
        let host = layout.solid(self.host);
        let is_within = |point: Vec3| faces.spans(host, point, width) || faces.goes_on_at(layout, point, rests_on);
        if self.extremes(corners).all(is_within) { Reason::PassesThrough } else { Reason::ClipsEdge }
    }

    fn runs_along(&self, id: ElementId) -> bool {
        parts::straight_spine(self.layout, id).is_some_and(|spine| {
            let is_jog = || {
                let is_short = spine.length() <= LONGEST_JOG * parts::outside_size(self.layout, id);
                is_short && self.faces.holds(spine.ends[0].midpoint(spine.ends[1]))
            };
            spine.axis().dot(self.faces.normal).abs() < LEAST_CROSSING && !is_jog()
        })
    }

    fn reaches_host(&self, id: ElementId) -> bool {
        let solid = self.layout.solid(id);
        let reach = self.faces.grown(self.gap);
        reach.overhangs(&solid.obb).iter().all(|overhang| *overhang > FLUSH - reach.thickness())
    }

    /// The parts of the run that cross together with `first`, and the ends of their centre lines. A terminal on
    /// one of them carries that line as far as it reaches itself. Plant does not, since it has no place in the wall or slab.
    fn chain(&self, first: ElementId, rests_on: &mut Witnesses) -> Option<(Vec<ElementId>, Vec<Vec3>)> {
        let layout = self.layout;
        let mut points = Vec::new();
        let mut count = 1;
        let reached = walk(layout, [first], |next, joint| {
            let id = next.element;
            let here = joint.other(id);
            // A joint that is outside the wall or slab by more than the run's outside size leads away from this crossing.
            let around = self.faces.grown(self.gap + parts::outside_size(layout, here) / 2.0);
            if count > MOST_PARTS || !around.holds(layout.joint_point(joint, here)) || !self.reaches_host(id) {
                return Onward::Skip;
            }
            if !parts::is_part_of_run(layout, id) {
                let device = layout.solid(id).obb;
                if !is_plant(layout, id, 2.0 * device.radius(self.faces.normal)) {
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
        let [side, up] = across(self.faces.normal);
        let middle = Aabb::of(corners.iter().copied()).center();
        let ways = [side, up, side + up, side - up].into_iter().flat_map(|way| [way, -way]);
        ways.filter_map(move |way| {
            let corner = corners.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))?;
            let inward = (middle - corner).reject_from_normalized(self.faces.normal);
            let step = |axis: Vec3| axis * inward.dot(axis).clamp(-FLUSH, FLUSH);
            Some(corner + step(side) + step(up))
        })
    }
}
