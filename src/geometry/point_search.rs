//! What a search of one hierarchy from a point is after, and the bounds on that, four boxes or four triangles at a time.

use super::Vec3;
use super::lanes::{COSINE_SLACK, Heading, Vec3x4, f32x4, squared_gap};
use super::sieve::axis_gap;

/// What a search is after. Its bounds are never above the true value, whatever the rounding.
pub trait Aim {
    /// `offset` is the point less each box's centre. `half` has room for rounding.
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4) -> f32x4;

    /// The point is at least `gap` from each plane, on the side that the sign of `height` gives.
    #[inline]
    fn plane_bound(&self, _gap: f32x4, _height: f32x4, _normal: Vec3x4) -> f32x4 {
        f32x4::splat(f32::MIN)
    }
}

/// The square of the distance.
pub struct Closest;

impl Aim for Closest {
    #[inline]
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4) -> f32x4 {
        squared_gap(offset, half)
    }

    #[inline]
    fn plane_bound(&self, gap: f32x4, _: f32x4, _: Vec3x4) -> f32x4 {
        gap * gap.abs()
    }
}

/// The gap to a box about the point, which has these half sizes.
pub struct Around(pub Vec3x4);

impl Aim for Around {
    #[inline]
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4) -> f32x4 {
        axis_gap(offset, half + self.0)
    }
}

/// How far a ray goes from the point.
pub struct Ray {
    direction: Vec3x4,
    heading: Heading,
}

impl Ray {
    #[inline]
    pub fn along(direction: Vec3) -> Self {
        Self { direction: Vec3x4::splat(direction), heading: Heading::new(direction) }
    }
}

impl Aim for Ray {
    #[inline]
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4) -> f32x4 {
        self.heading.entry(offset, half)
    }

    #[inline]
    fn plane_bound(&self, gap: f32x4, height: f32x4, normal: Vec3x4) -> f32x4 {
        let closing = COSINE_SLACK - normal.dot(self.direction).flipsign(height);
        gap / closing.fast_max(f32x4::splat(f32::MIN_POSITIVE))
    }
}
