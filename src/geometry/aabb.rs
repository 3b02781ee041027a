//! Axis-aligned boxes.

use super::Vec3;

const HAIR: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    /// Holds nothing and overlaps nothing; the identity of [`Aabb::union`].
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(center: Vec3, half: Vec3) -> Self {
        Self { min: center - half, max: center + half }
    }

    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(&Self { min: point, max: point }))
    }

    pub fn of_boxes(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, |all, one| all.union(&one))
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        // A comparison compiles to one vector instruction, where `min` must also mind NaN.
        Self {
            min: Vec3::select(other.min.cmplt(self.min), other.min, self.min),
            max: Vec3::select(other.max.cmpgt(self.max), other.max, self.max),
        }
    }

    /// For boxes that are apart it is inside out, and its middle lies between them.
    pub fn intersection(&self, other: &Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Whether all of `other` is within it.
    pub fn holds(&self, other: &Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Everything the box covers on its way along `by`.
    pub fn swept(&self, by: Vec3) -> Self {
        self.union(&self.moved(by))
    }

    /// Whether the insides meet. Boxes that only touch do not overlap.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.y < other.max.y)
            & (other.min.y < self.max.y)
            & (self.min.z < other.max.z)
            & (other.min.z < self.max.z)
            & (self.min.x < other.max.x)
            & (other.min.x < self.max.x)
    }

    /// On each axis, from the end of the one to the start of the other. It is negative where they overlap.
    pub fn gaps(&self, other: &Self) -> Vec3 {
        self.min.max(other.min) - self.max.min(other.max)
    }

    /// A flat box counts as a hair thick, so that two in one place still share their volume.
    pub fn volume(&self) -> f64 {
        (self.size() + HAIR).max(Vec3::ZERO).element_product()
    }

    pub fn shared_volume(&self, other: &Self) -> f64 {
        self.intersection(other).volume()
    }

    /// Zero for a point inside.
    pub fn distance_to(&self, point: Vec3) -> f64 {
        point.max(self.min).min(self.max).distance(point)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The furthest that any side is from the same side of `other`.
    pub fn difference(&self, other: &Self) -> f64 {
        (self.min - other.min).abs().max((self.max - other.max).abs()).max_element()
    }

    /// The range of `t` for which `origin + t * direction` is in the box.
    #[inline]
    pub fn clip_line(&self, origin: Vec3, direction: Vec3) -> Option<[f64; 2]> {
        let inverse = reciprocal(direction);
        let [enter, leave] = slab_range(origin - self.center(), self.size() * 0.5, inverse);
        (enter <= leave).then_some([enter, leave])
    }
}

/// `1 / direction`, kept finite so that slab tests never multiply zero by infinity.
#[inline]
fn reciprocal(direction: Vec3) -> Vec3 {
    direction.map(|part| if part.abs() < 1e-30 { 1e30 } else { 1.0 / part })
}

/// When a point starting `offset` from a box's centre enters and leaves it. Reversed for a miss.
#[inline]
fn slab_range(offset: Vec3, half: Vec3, inverse_direction: Vec3) -> [f64; 2] {
    let middle = -offset * inverse_direction;
    let spread = half * inverse_direction.abs();
    [(middle - spread).max_element(), (middle + spread).min_element()]
}
