//! Four `f32` vectors side by side, so that one instruction works on four boxes or triangles.
//!
//! Four lanes are what every x86-64 and Arm processor has, so nothing is detected at run time.

use super::{Mat3, Vec3};
use std::ops::{Add, Mul, Sub};
pub use wide::f32x4;

/// The tests on lanes round a few times, each by half an epsilon of the largest coordinate. This covers them all.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

/// The product of two unit vectors is out by less than this.
pub const COSINE_SLACK: f32 = ROUNDING as f32;

/// How wrong a length that is worked out in lanes can be, where no coordinate is larger than `extent`.
#[inline]
pub fn slack(extent: f64) -> f32 {
    (extent * ROUNDING + 1e-9) as f32
}

/// A limit in `f32` that is finite, and no less than `limit`.
#[inline]
pub fn rounded_up(limit: f64) -> f32 {
    ((limit + limit.abs() * ROUNDING) as f32).min(f32::MAX)
}

/// One bit for each lane.
#[derive(Clone, Copy)]
pub struct Lanes(u32);

impl Lanes {
    #[inline]
    pub const fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    /// Those of them in which a comparison came out true.
    #[inline]
    pub fn such_that(self, comparison: f32x4) -> Self {
        Self(self.0 & comparison.to_bitmask())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lane % 4)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Vec3x4 {
    pub x: f32x4,
    pub y: f32x4,
    pub z: f32x4,
}

impl Vec3x4 {
    /// The same vector in every lane.
    #[inline]
    pub fn splat(vector: Vec3) -> Self {
        Self::splat_f32(vector.as_vec3().to_array())
    }

    #[inline]
    pub fn splat_f32([x, y, z]: [f32; 3]) -> Self {
        Self { x: f32x4::splat(x), y: f32x4::splat(y), z: f32x4::splat(z) }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, [x, y, z]: [f32; 3]) {
        self.x.as_mut_array()[lane] = x;
        self.y.as_mut_array()[lane] = y;
        self.z.as_mut_array()[lane] = z;
    }

    /// One of its vectors, in every lane.
    #[inline]
    pub fn only(&self, lane: usize) -> Self {
        Self::splat_f32([self.x.as_array()[lane], self.y.as_array()[lane], self.z.as_array()[lane]])
    }

    #[inline]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.fast_min(other.x), y: self.y.fast_min(other.y), z: self.z.fast_min(other.z) }
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.fast_max(other.x), y: self.y.fast_max(other.y), z: self.z.fast_max(other.z) }
    }

    #[inline]
    pub fn min_element(self) -> f32x4 {
        self.x.fast_min(self.y).fast_min(self.z)
    }

    #[inline]
    pub fn max_element(self) -> f32x4 {
        self.x.fast_max(self.y).fast_max(self.z)
    }

    #[inline]
    pub fn grown(self, by: f32x4) -> Self {
        Self { x: self.x + by, y: self.y + by, z: self.z + by }
    }

    #[inline]
    pub fn scaled(self, by: f32x4) -> Self {
        Self { x: self.x * by, y: self.y * by, z: self.z * by }
    }
}

impl Add for Vec3x4 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Vec3x4 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul for Vec3x4 {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }
}

/// The same matrix in every lane, as columns.
#[derive(Clone, Copy)]
pub struct Mat3x4([Vec3x4; 3]);

impl Mat3x4 {
    #[inline]
    pub fn splat(matrix: &Mat3) -> Self {
        Self([Vec3x4::splat(matrix.x_axis), Vec3x4::splat(matrix.y_axis), Vec3x4::splat(matrix.z_axis)])
    }

    #[inline]
    pub fn times(&self, vector: Vec3x4) -> Vec3x4 {
        self.0[0].scaled(vector.x) + self.0[1].scaled(vector.y) + self.0[2].scaled(vector.z)
    }

    #[inline]
    pub fn transposed_times(&self, vector: Vec3x4) -> Vec3x4 {
        Vec3x4 { x: self.0[0].dot(vector), y: self.0[1].dot(vector), z: self.0[2].dot(vector) }
    }
}

#[inline]
pub fn first_three(lanes: f32x4) -> [f32; 3] {
    let [x, y, z, _] = lanes.to_array();
    [x, y, z]
}

/// The least and the greatest of three.
#[inline]
pub fn range([a, b, c]: [f32x4; 3]) -> [f32x4; 2] {
    [a.fast_min(b).fast_min(c), a.fast_max(b).fast_max(c)]
}

/// The square of the distance to each box from a point that is `offset` from its centre.
#[inline]
pub fn squared_gap(offset: Vec3x4, half: Vec3x4) -> f32x4 {
    let outside = (offset.abs() - half).max(Vec3x4::default());
    outside.dot(outside)
}

/// A direction to cast along, as the reciprocals that a slab test takes.
#[derive(Clone, Copy)]
pub struct Heading {
    signs: Vec3x4,
    slowness: Vec3x4,
}

impl Heading {
    #[inline]
    pub fn new(direction: Vec3) -> Self {
        /// Keeps a reciprocal finite, so that a slab test never multiplies zero by infinity.
        const SLOWEST: f32 = 1e-30;
        let parts = f32x4::from_array([direction.x as f32, direction.y as f32, direction.z as f32, 1.0]);
        let spread = |lanes: f32x4| Vec3x4::splat_f32(first_three(lanes));
        let slowness = f32x4::ONE / parts.abs().fast_max(f32x4::splat(SLOWEST));
        Self { signs: spread(f32x4::ONE.flipsign(parts)), slowness: spread(slowness) }
    }

    /// When a point that starts `offset` from each box's centre enters it. Zero if it is in it, and infinite if it misses.
    #[inline]
    pub fn entry(&self, offset: Vec3x4, half: Vec3x4) -> f32x4 {
        // Subtracting before scaling keeps a huge reciprocal from making infinity less infinity.
        let ahead = offset * self.signs;
        let enter = (-((half + ahead) * self.slowness).min_element()).fast_max(f32x4::ZERO);
        let leave = ((half - ahead) * self.slowness).min_element();
        enter.simd_le(leave).select(enter, f32x4::splat(f32::INFINITY))
    }
}
