//! The line along which a straight stretches or a flexible duct bends.

use crate::geometry::triangle::area_vector;
use crate::geometry::{Form, Solid, Vec3, shadow_of};

/// Two ends this close are joined.
pub const JOINT_REACH: f64 = 0.005;
/// A prism may have this share of its area facing along it away from its ends, as seams and rounding give.
const STRAY_SHARE: f64 = 0.02;
/// A sheet thinner than twice this has no axis across it.
const SHORTEST_HALF: f64 = 1e-4;
/// A joint this near to the middle of an end is on that end. Ports often lie a little inside a socket.
const END_ZONE: f64 = 4.0 * JOINT_REACH;
/// A flexible duct shorter than this many of its radii has no length left to bend.
const SHORTEST_FLEXIBLE: f64 = 1.5;
/// The ends of a flexible duct are ordered along this. Saved bends depend on it, so it must not change.
const END_ORDER: Vec3 = Vec3::new(0.53, 0.33, 0.78);
/// Some exports round vertices to a millimetre, so an end face can be this deep.
const END_DEPTH: f64 = 0.002;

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

    pub fn nearest_end(&self, point: Vec3) -> usize {
        usize::from(point.distance_squared(self.ends[1]) < point.distance_squared(self.ends[0]))
    }
}

/// The axes of the solid's box along which it has one cross-section, longest first.
pub(super) fn prism_axes(solid: &Solid) -> smallvec::SmallVec<[usize; 3]> {
    let half = solid.obb.half;
    let is_prism = |&axis: &usize| {
        let mut stray = 0.0;
        let mut total = 0.0;
        for triangle in solid.shape.local_triangles() {
            let (area, [low, high]) = (area_vector(&triangle), shadow_of(&triangle, Vec3::AXES[axis]));
            let at_end = high < END_DEPTH - half[axis] || low > half[axis] - END_DEPTH;
            total += area.length();
            stray += if at_end { 0.0 } else { area[axis].abs() };
        }
        stray <= STRAY_SHARE * total
    };
    let mut axes: smallvec::SmallVec<[usize; 3]> = (0..3)
        .filter(|axis| half[*axis] > SHORTEST_HALF && (solid.shape.form != Form::Mesh || is_prism(axis)))
        .collect();
    axes.sort_by(|&a, &b| half[b].total_cmp(&half[a]));
    axes
}

/// Of the axes along which the solid is a prism, the one with most of these joints at its ends.
pub(super) fn straight_spine(solid: &Solid, joints: &[Vec3]) -> Option<Spine> {
    let spines = prism_axes(solid).into_iter().rev().map(|axis| Spine::along_axis(solid, axis));
    let at_an_end = |spine: &Spine, point: Vec3| spine.ends.iter().any(|end| end.distance(point) < END_ZONE);
    spines.max_by_key(|spine| joints.iter().filter(|&&point| at_an_end(spine, point)).count())
}

pub(super) fn flexible_spine(solid: &Solid, joints: &[Vec3]) -> Option<Spine> {
    let faces = solid.shape.end_faces();
    let from = |point: Vec3| faces.iter().map(move |face| (solid.obb.world_point(face.center).distance(point), face));
    let radius = |point: Vec3| from(point).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, face)| face.radius);
    // With one joint, the loose end is taken to be tied to something that was not recognised.
    let loose_end =
        || from(joints[0]).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, face)| solid.obb.world_point(face.center));
    let mut ends = [joints[0], joints.get(1).copied().or_else(loose_end)?];
    ends.sort_by(|a, b| a.dot(END_ORDER).total_cmp(&b.dot(END_ORDER)));
    let cuffs = ends.map(|end| radius(end) + JOINT_REACH);
    (ends[0].distance(ends[1]) > cuffs[0].max(cuffs[1]) * SHORTEST_FLEXIBLE)
        .then_some(Spine { ends, cuffs: Some(cuffs) })
}
