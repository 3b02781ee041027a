//! The line along which a straight stretches or a flexible duct bends.

use crate::geometry::triangle::area_vector;
use crate::geometry::{Form, Solid, Vec3, shadow_of};

/// Some exports round vertices to a millimetre.
const ROUNDING: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spine {
    pub ends: [Vec3; 2],
    /// For a flexible duct, how far about each end it stays rigid, so that its end faces stay flat.
    pub cuffs: Option<[f64; 2]>,
}

impl Spine {
    pub(super) fn along_axis(solid: &Solid, axis: usize) -> Self {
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
        let Some(cuffs) = self.cuffs else {
            return (point - self.ends[0]).dot(self.axis()) / self.length();
        };
        let [first, second] = [0, 1].map(|end| (point.distance(self.ends[end]) - cuffs[end]).max(0.0) + 1e-12);
        let share = first / (first + second);
        share * share * (3.0 - 2.0 * share)
    }

    pub fn nearest_end(&self, point: Vec3) -> usize {
        usize::from(point.distance_squared(self.ends[1]) < point.distance_squared(self.ends[0]))
    }
}

/// The axes of the solid's box along which it has one cross-section, longest first.
pub(super) fn prism_axes(solid: &Solid) -> smallvec::SmallVec<[usize; 3]> {
    let half = solid.obb.half;
    let is_prism = |&axis: &usize| {
        let (mut stray, mut total) = (0.0, 0.0);
        for triangle in solid.shape.local_triangles() {
            let (area, [low, high]) = (area_vector(&triangle), shadow_of(&triangle, Vec3::AXES[axis]));
            let at_end = high < ROUNDING - half[axis] || low > half[axis] - ROUNDING;
            total += area.length();
            stray += if at_end { 0.0 } else { area[axis].abs() };
        }
        stray <= 0.02 * total
    };
    let mut axes: smallvec::SmallVec<[usize; 3]> =
        (0..3).filter(|axis| half[*axis] > 1e-4 && (solid.shape.form != Form::Mesh || is_prism(axis))).collect();
    axes.sort_by(|&a, &b| half[b].total_cmp(&half[a]));
    axes
}
