//! The line along which a straight stretches or a flexible duct bends.

use super::section::{NominalSize, STATIONS, cut_across};
use crate::geometry::faces::FlatFace;
use crate::geometry::triangle::area_vector;
use crate::geometry::{Aabb, Form, Solid, Vec3, shadow_of};
use smallvec::SmallVec;

/// Two ends this close are joined.
pub const JOINT_REACH: f64 = 0.005;
/// A prism may have this share of its area facing along it away from its ends, as seams and rounding give.
const STRAY_SHARE: f64 = 0.02;
/// A sheet thinner than twice this has no axis across it.
const SHORTEST_HALF: f64 = 1e-4;
/// A flexible duct shorter than this many of its radii has no length left to bend.
const SHORTEST_FLEXIBLE: f64 = 1.5;
/// The ends of a flexible duct are ordered along this. Saved bends depend on it, so it must not change.
const END_ORDER: Vec3 = Vec3::new(0.53, 0.33, 0.78);
/// Some exports round vertices to a millimetre, so an end face can be this deep.
const END_DEPTH: f64 = 0.002;
/// The spigot of a straight has at least this share of its size.
const LEAST_END: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spine {
    pub ends: [Vec3; 2],
    /// For a flexible duct, how far about each end it stays rigid, so that its end faces stay flat.
    pub cuffs: Option<[f64; 2]>,
}

impl Spine {
    fn along_axis(solid: &Solid, axis: usize) -> Self {
        let reach = solid.obb.axis(axis) * solid.obb.half[axis];
        Self { ends: [solid.obb.center - reach, solid.obb.center + reach], cuffs: None }
    }

    pub fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn axis(&self) -> Vec3 {
        (self.ends[1] - self.ends[0]).normalize_or(Vec3::X)
    }

    /// How much of the second end's movement a point takes: 0 at the first end and 1 at the second.
    pub fn weight(&self, point: Vec3) -> f64 {
        match self.share(point) {
            Some(share) => share * share * (3.0 - 2.0 * share),
            None => (point - self.ends[0]).dot(self.axis()) / self.length(),
        }
    }

    /// How much of the middle's movement a point of a flexible duct takes: 0 at both ends.
    pub fn sag(&self, point: Vec3) -> f64 {
        self.share(point).map_or(0.0, |share| (share * std::f64::consts::PI).sin().powi(2))
    }

    /// The length of a flexible duct that is free to bend.
    pub fn slack(&self) -> f64 {
        (self.length() - self.cuffs.map_or(0.0, |[first, second]| first.max(second))).max(0.0)
    }

    /// How far a point is from the first cuff of a flexible duct toward the second.
    fn share(&self, point: Vec3) -> Option<f64> {
        let cuffs = self.cuffs?;
        let [first, second] = [0, 1].map(|end| (point.distance(self.ends[end]) - cuffs[end]).max(0.0) + 1e-12);
        Some(first / (first + second))
    }

    /// The two ends of the straight that has this spine.
    pub(super) fn end_faces(&self, size: NominalSize) -> [FlatFace; 2] {
        let radius = if size.is_round { size.width / 2.0 } else { size.width.hypot(size.height) / 2.0 };
        let face = |center: Vec3, normal: Vec3| FlatFace { center, normal, radius, is_round: size.is_round };
        [face(self.ends[0], -self.axis()), face(self.ends[1], self.axis())]
    }

    pub fn nearest_end(&self, point: Vec3) -> usize {
        usize::from(point.distance_squared(self.ends[1]) < point.distance_squared(self.ends[0]))
    }
}

/// Whether a solid has one cross-section from end to end along an axis of its box.
fn is_prism(solid: &Solid, axis: usize) -> bool {
    let half = solid.obb.half[axis];
    let mut stray = 0.0;
    let mut total = 0.0;
    for triangle in solid.shape.local_triangles() {
        let area = area_vector(&triangle);
        let [low, high] = shadow_of(&triangle, Vec3::AXES[axis]);
        let at_end = high < END_DEPTH - half || low > half - END_DEPTH;
        total += area.length();
        stray += if at_end { 0.0 } else { area[axis].abs() };
    }
    stray <= STRAY_SHARE * total
}

/// Whether it keeps one outline round that axis, apart from flanges, sockets or rungs, and has square ends.
fn keeps_its_outline(solid: &Solid, axis: usize, is_tray: bool) -> bool {
    let flat = |point: Vec3| point.reject_from_normalized(Vec3::AXES[axis]);
    let outlines = STATIONS.map(|station| Aabb::of(cut_across(solid, axis, station).into_iter().map(flat)));
    let agree = |a: &Aabb, b: &Aabb| !a.is_empty() && !b.is_empty() && a.difference(b) <= END_DEPTH;
    let is_usual = |own: &&Aabb| outlines.iter().filter(|other| agree(own, other)).count() + 1 >= STATIONS.len();
    let Some(usual) = outlines.iter().find(is_usual) else { return false };
    let is_full_at = |side: f64| {
        let at_end =
            solid.shape.vertices.iter().filter(|vertex| vertex[axis] * side > solid.obb.half[axis] - END_DEPTH);
        Aabb::of(at_end.copied().map(flat)).size().cmpge(usual.size() * LEAST_END - END_DEPTH).all()
    };
    // The two legs of a U keep one outline too, but do not lie all round its middle.
    let surrounds_axis = || {
        let ways = [1, 2].map(|step| solid.obb.axis((axis + step) % 3)).into_iter().flat_map(|way| [way, -way]);
        ways.into_iter().all(|way| solid.cast(solid.obb.center, way, [0.0, f64::MAX]).is_some())
    };
    usual.center().length() <= END_DEPTH && is_full_at(1.0) && is_full_at(-1.0) && (is_tray || surrounds_axis())
}

/// The lines along which a segment could run, longest first. There is none for one that is bent.
pub(super) fn straight_spines(solid: &Solid, is_tray: bool) -> SmallVec<[Spine; 1]> {
    let half = solid.obb.half;
    let possible = || (0..3).filter(|&axis| half[axis] > SHORTEST_HALF);
    let mut axes: SmallVec<[usize; 3]> =
        possible().filter(|&axis| solid.shape.form != Form::Mesh || is_prism(solid, axis)).collect();
    if axes.is_empty() {
        axes.extend(possible().filter(|&axis| keeps_its_outline(solid, axis, is_tray)));
    }
    axes.sort_by(|&a, &b| half[b].total_cmp(&half[a]));
    axes.into_iter().map(|axis| Spine::along_axis(solid, axis)).collect()
}

pub(super) fn flexible_spine(solid: &Solid, mut ends: [Vec3; 2]) -> Option<Spine> {
    let radius = |point: Vec3| {
        let faces = solid.shape.end_faces().iter().map(|face| face.placed(&solid.obb));
        faces
            .min_by(|a, b| a.center.distance(point).total_cmp(&b.center.distance(point)))
            .map_or(0.0, |face| face.radius)
    };
    ends.sort_by(|a, b| a.dot(END_ORDER).total_cmp(&b.dot(END_ORDER)));
    let cuffs = ends.map(|end| radius(end) + JOINT_REACH);
    (ends[0].distance(ends[1]) > cuffs[0].max(cuffs[1]) * SHORTEST_FLEXIBLE)
        .then_some(Spine { ends, cuffs: Some(cuffs) })
}
