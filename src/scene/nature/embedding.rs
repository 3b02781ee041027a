//! Whether a pipe or conduit is laid within the thickness of a wall or floor.

use super::host_faces::{HostFaces, flat_hosts_near};
use super::parts;
use super::passage::{FLUSH, LEAST_CROSSING, host_faces_met};
use super::reason::Witnesses;
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Aabb, Vec3};
use crate::model::network::{Onward, Run, walk};
use crate::model::{Construct, ElementId, Spine, Trade};
use crate::scene::layout::Layout;

/// A run turns out through a face within this many parts of what is laid.
const MOST_TURNING_PARTS: usize = 8;
/// A slab that is this thick, and not this many times as wide, is a footing.
const THINNEST_FOOTING: f64 = 0.4;
const NARROWEST_FLOOR: f64 = 10.0;
/// A bent run in one element is laid in a wall or slab if this share of its vertices is. The rest turn out.
const LEAST_SHARE_WITHIN: f64 = 0.85;
/// Where the section of a straight is tried, as shares of its length in the host.
const STATIONS: [f64; 3] = [0.1, 0.5, 0.9];

/// Where walls and floors overlap, what is laid in one is in the other too.
pub fn is_embedded(layout: &Layout, service: ElementId, host: ElementId, rests_on: &mut Witnesses) -> bool {
    if !can_be_laid(layout, service) || !takes_pipes(layout, host) {
        return false;
    }
    if is_embedded_in(layout, service, host, rests_on) {
        return true;
    }
    let [own, theirs] = [service, host].map(|id| layout.solid(id).obb.aabb());
    let shared = own.intersection(&theirs).center();
    let place =
        parts::straight_spine(layout, service).map_or(own.center(), |spine| closest_on_segment(shared, spine.ends));
    let others: Vec<ElementId> = hosts_at(layout, place, rests_on).filter(|&other| other != host).collect();
    others.into_iter().any(|other| is_embedded_in(layout, service, other, rests_on))
}

fn can_be_laid(layout: &Layout, service: ElementId) -> bool {
    let building = &layout.building;
    let is_round = |id: ElementId| building.element(id).size.map(|size| size.is_round);
    let bare = building.host_or_self(service);
    match building.element(bare).trade {
        Trade::Pipes => true,
        Trade::Electrical if building.class(bare).is_any(&["IfcCableSegment", "IfcCableFitting"]) => true,
        Trade::Electrical => is_round(bare)
            .or_else(|| Run::through(layout, bare)?.path.into_iter().find_map(is_round))
            .unwrap_or(building.facts(bare).predefined_type == "CONDUITSEGMENT"),
        _ => false,
    }
}

fn takes_pipes(layout: &Layout, host: ElementId) -> bool {
    let [thickness, width, _] = layout.solid(host).obb.sorted_sizes();
    match layout.building.element(host).construct {
        Construct::Wall | Construct::Finish => true,
        Construct::Slab => thickness < THINNEST_FOOTING || width >= NARROWEST_FLOOR * thickness,
        _ => false,
    }
}

/// The walls and floors that have material at a point.
fn hosts_at(layout: &Layout, point: Vec3, rests_on: &mut Witnesses) -> impl Iterator<Item = ElementId> {
    let near: Vec<ElementId> = flat_hosts_near(layout, &Aabb::around(point, Vec3::splat(FLUSH))).collect();
    rests_on.extend(near.iter().copied());
    near.into_iter().filter(move |&id| takes_pipes(layout, id) && layout.solid(id).contains(point))
}

fn is_embedded_in(layout: &Layout, service: ElementId, host: ElementId, rests_on: &mut Witnesses) -> bool {
    let crossings = host_faces_met(layout.solid(service), layout.solid(host), parts::outside_size(layout, service));
    crossings.is_some_and(|crossings| {
        crossings.into_iter().all(|faces| Bed { layout, host, faces }.holds(service, rests_on))
    })
}

/// One crossing of a wall or floor.
struct Bed<'a> {
    layout: &'a Layout,
    host: ElementId,
    faces: HostFaces,
}

impl Bed<'_> {
    /// Whether the part is laid in it, or turns out from something that is.
    fn holds(&self, service: ElementId, rests_on: &mut Witnesses) -> bool {
        let layout = self.layout;
        if self.spine_along(service).is_some() || parts::is_long_and_bent(layout, service) {
            return self.is_laid(service, rests_on);
        }
        let around = self.faces.grown(parts::outside_size(layout, service) / 2.0);
        let mut count = 0;
        let reached = walk(layout, [layout.building.host_or_self(service)], |next, joint| {
            let is_in_host = around.holds(layout.joint_point(joint, next.element));
            if count == MOST_TURNING_PARTS || !is_in_host || !parts::is_part_of_run(layout, next.element) {
                return Onward::Skip;
            }
            count += 1;
            if self.spine_along(next.element).is_some() { Onward::Stop } else { Onward::Continue }
        });
        rests_on.extend(reached.iter().map(|part| part.element));
        reached.iter().any(|part| self.is_laid(part.element, rests_on))
    }

    fn spine_along(&self, id: ElementId) -> Option<Spine> {
        parts::straight_spine(self.layout, id)
            .filter(|spine| spine.axis().dot(self.faces.normal).abs() < LEAST_CROSSING)
    }

    fn is_laid(&self, id: ElementId, rests_on: &mut Witnesses) -> bool {
        match self.spine_along(id) {
            Some(spine) => self.covers_section(&spine, parts::outside_size(self.layout, id) / 2.0, rests_on),
            None => parts::is_long_and_bent(self.layout, id) && self.share_within(id) >= LEAST_SHARE_WITHIN,
        }
    }

    /// The next layer of a wall or floor covers what stands out of this one.
    fn covers_section(&self, spine: &Spine, radius: f64, rests_on: &mut Witnesses) -> bool {
        let host = &self.layout.solid(self.host).obb;
        let Some([enter, leave]) = host.grown(radius).clip_line(spine.ends[0], spine.axis()) else { return false };
        let [from, to] = [enter, leave].map(|along| spine.ends[0] + spine.axis() * along.clamp(0.0, spine.length()));
        let normal = self.faces.normal;
        let aside = normal.cross(spine.axis()).normalize();
        let is_within =
            |edge: Vec3| self.faces.holds(edge) && (edge - host.center).dot(aside).abs() <= host.radius(aside);
        let outs = [normal, -normal, aside, -aside].map(|way| way * (radius - FLUSH).max(0.0));
        let mut edges = STATIONS.into_iter().flat_map(|share| outs.map(|out| from.lerp(to, share) + out));
        edges.all(|edge| is_within(edge) || hosts_at(self.layout, edge, rests_on).next().is_some())
    }

    fn share_within(&self, id: ElementId) -> f64 {
        let solid = self.layout.solid(id);
        let within = solid.vertices().filter(|&vertex| self.faces.grown(FLUSH).holds(vertex)).count();
        within as f64 / solid.shape.vertices.len() as f64
    }
}
