//! Hangers and sleeves. They are exported under any class and name, so only their shapes tell.

use super::host_faces::{HostFaces, flat_hosts_near, is_flat_host};
use super::parts;
use super::passage::LEAST_CROSSING;
use super::reason::{Reason, Witnesses};
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Mat3, Obb, Solid, Vec3};
use crate::model::network::JOINT_REACH;
use crate::model::{Construct, ElementId, Role, Section, Side};
use crate::narrow_phase::penetrates;
use crate::scene::layout::Layout;

/// A hanger is no longer than this along its run, and no wider than this across it.
const LONGEST_HANGER: f64 = 0.3;
const WIDEST_HANGER: f64 = 3.0;
/// It may be drawn this far into what it grips, which is tried in this many directions.
const BITE: f64 = 0.01;
const SPOKES: u32 = 32;
/// Insulation and play leave up to this much between a service and its hanger or sleeve.
const WIDEST_PLAY: f64 = 0.15;
/// Seen along the run, a hanger fills no more than this share of its box, when tried on a grid of this many rows.
const MOST_FILLED: f64 = 0.6;
const ROWS: i32 = 7;
/// A sleeve may stop this short of a face, and stand out by this much.
const SLEEVE_OVERHANG: [f64; 2] = [-0.03, 0.4];
/// A hollow sleeve for several services leaves up to this much beside one.
const WIDEST_SHARED_PLAY: f64 = 0.6;

/// Where a straight goes through the box of something else.
struct Threading {
    straight: ElementId,
    point: Vec3,
    /// The directions of its width, its height and its length.
    axes: Mat3,
    section: Section,
}

/// `None` unless one is a hanger or a sleeve that belongs in the other. That one is then put first in `both`.
pub fn judge(layout: &Layout, both: &mut [ElementId; 2], rests_on: &mut Witnesses) -> Option<Reason> {
    for [own, other] in [*both, [both[1], both[0]]] {
        if !could_be_accessory(layout, own) {
            continue;
        }
        for threading in threadings(layout, own) {
            rests_on.push(threading.straight);
            let reason =
                threading.as_sleeve(layout, own, other, rests_on).or_else(|| threading.as_hanger(layout, own, other));
            if reason.is_some() {
                *both = [own, other];
                return reason;
            }
        }
    }
    None
}

fn could_be_accessory(layout: &Layout, id: ElementId) -> bool {
    let element = layout.building.element(id);
    let class = layout.building.class(id);
    match element.role {
        Role::Other => {
            let is_loose = element.construct == Construct::Other
                && class.is_any(&["IfcBuildingElementProxy", "IfcElementComponent"]);
            !element.solid.is_zone() && (is_loose || class.is_any(&["IfcMechanicalFastener", "IfcMember"]))
        }
        Role::Straight | Role::Fitting => layout.joints_of(id).all(|(_, joint)| joint.is_hosted_by(joint.other(id))),
        _ => false,
    }
}

fn threadings(layout: &Layout, id: ElementId) -> impl Iterator<Item = Threading> {
    let obb = layout.solid(id).obb;
    layout.near(&obb.aabb()).into_iter().filter_map(move |straight| {
        let is_straight = straight != id && layout.building.element(straight).role == Role::Straight;
        if !is_straight {
            return None;
        }
        let spine = parts::straight_spine(layout, straight)?;
        let point = closest_on_segment(obb.center, spine.ends);
        if !obb.contains(point) {
            return None;
        }
        let section = parts::section(layout, straight)?;
        let axes = Mat3::from_cols(section.across, spine.axis().cross(section.across), spine.axis());
        Some(Threading { straight, point, axes, section })
    })
}

impl Threading {
    fn half_section(&self) -> [f64; 2] {
        [self.section.width / 2.0, self.section.height / 2.0]
    }

    fn as_sleeve(
        &self,
        layout: &Layout,
        sleeve: ElementId,
        other: ElementId,
        rests_on: &mut Witnesses,
    ) -> Option<Reason> {
        let obb = &layout.solid(sleeve).obb;
        if !self.is_within(layout.solid(sleeve)) {
            return None;
        }
        if is_flat_host(layout, other) {
            return self.lines(layout, obb, other).then_some(Reason::LinesOpening);
        }
        let mut hosts = flat_hosts_near(layout, &obb.aabb()).inspect(|&host| rests_on.push(host));
        let is_its_service = layout.building.host_or_self(other) == self.straight;
        (is_its_service && hosts.any(|host| self.lines(layout, obb, host))).then_some(Reason::Sleeves)
    }

    /// Whether its whole section is within the outline of the sleeve, and not lost in it.
    fn is_within(&self, sleeve: &Solid) -> bool {
        let obb = &sleeve.obb;
        let most_play = if sleeve.contains(self.point) { WIDEST_PLAY } else { WIDEST_SHARED_PLAY };
        let along = obb.local_direction(self.axes.z_axis).abs().max_position();
        let sides = [(along + 1) % 3, (along + 2) % 3];
        let offset = obb.local_point(self.point).abs();
        let could_be_round = (obb.half[sides[0]] - obb.half[sides[1]]).abs() <= JOINT_REACH;
        let [width, height] = self.half_section();
        let outline = Obb { center: self.point, axes: self.axes, half: Vec3::new(width, height, 0.0) };
        sides.into_iter().all(|side| {
            let play = obb.half[side] - if self.section.is_round { width } else { outline.radius(obb.axis(side)) };
            let off_centre = if could_be_round { offset[sides[0]].hypot(offset[sides[1]]) } else { offset[side] };
            (0.0..=most_play).contains(&play) && off_centre <= play + JOINT_REACH
        })
    }

    /// Whether the straight crosses the host, and the sleeve reaches from face to face.
    fn lines(&self, layout: &Layout, sleeve: &Obb, host: ElementId) -> bool {
        let solid = layout.solid(host);
        let Some(faces) = HostFaces::at(solid, solid.closest_surface_point(self.point), 0.0) else { return false };
        let [least, most] = SLEEVE_OVERHANG;
        faces.normal.dot(self.axes.z_axis).abs() >= LEAST_CROSSING
            && faces.overhangs(sleeve).iter().all(|overhang| (least..=most).contains(overhang))
            && faces.spans(solid, self.point, sleeve.sorted_sizes()[2])
    }

    fn as_hanger(&self, layout: &Layout, hanger: ElementId, other: ElementId) -> Option<Reason> {
        let building = &layout.building;
        let construct = building.element(other).construct;
        let bears = construct.is_flat_host() || matches!(construct, Construct::Beam | Construct::Column);
        // A coupling is a ring round its pipe too, but has no rod to one side.
        let has_rod = layout.solid(hanger).obb.center.distance(self.point) > self.section.height / 2.0;
        let could_be_fixed =
            building.side(hanger) != Side::Fabric && (has_rod || building.element(hanger).role == Role::Other);
        let reason = if building.host_or_self(other) == self.straight {
            Reason::Grips
        } else if bears && building.side(other) == Side::Fabric && could_be_fixed {
            Reason::Anchored
        } else {
            return None;
        };
        (building.element(hanger).role != Role::Straight && self.is_gripped_by(layout.solid(hanger))).then_some(reason)
    }

    /// A hanger is short and open, lies close under or round the straight, and keeps out of its bore.
    fn is_gripped_by(&self, hanger: &Solid) -> bool {
        let length = 2.0 * hanger.obb.radius(self.axes.z_axis);
        let [width, height] = self.half_section();
        let is_beside = |way: Vec3, half: f64| hanger.cast(self.point, way, [0.0, half + WIDEST_PLAY]).is_some();
        let is_on_both_sides = is_beside(self.axes.x_axis, width) && is_beside(-self.axes.x_axis, width);
        let is_held = is_beside(Vec3::NEG_Z, height) || is_on_both_sides;
        let inscribed = if self.section.is_round { std::f64::consts::FRAC_1_SQRT_2 } else { 1.0 };
        let bore = (Vec3::new(width - BITE, height - BITE, length) * inscribed).max(Vec3::splat(BITE / 4.0));
        let bites = |spoke: u32| {
            let (sine, cosine) = (std::f64::consts::TAU * f64::from(spoke) / f64::from(SPOKES)).sin_cos();
            hanger.cast(self.point, self.axes * Vec3::new(cosine, sine, 0.0), [0.0, width.min(height) - BITE]).is_some()
        };
        length <= LONGEST_HANGER
            && hanger.obb.reach_in_plan().max_element() <= WIDEST_HANGER / 2.0
            && is_held
            && !(0..SPOKES).any(bites)
            && !penetrates(&Solid::cuboid(Obb { center: self.point, axes: self.axes, half: bore }), hanger)
            && self.share_filled(hanger) <= MOST_FILLED
    }

    fn share_filled(&self, hanger: &Solid) -> f64 {
        let offset = |side: usize, row: i32| {
            let way = self.axes.col(side);
            way * hanger.obb.radius(way) * f64::from(2 * row + 1 - ROWS) / f64::from(ROWS)
        };
        let cells = (0..ROWS).flat_map(|x| (0..ROWS).map(move |y| hanger.obb.center + offset(0, x) + offset(1, y)));
        let filled =
            cells.filter(|&cell| hanger.cast(cell, self.axes.z_axis, [-LONGEST_HANGER, LONGEST_HANGER]).is_some());
        filled.count() as f64 / f64::from(ROWS * ROWS)
    }
}
