//! Oriented boxes.

use super::{Aabb, Mat3, Pose, Quat, Vec2, Vec3};

/// An oriented box. It is also an element's pose: the element's shape is stored in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    pub center: Vec3,
    /// Right-handed unit axes, as columns.
    pub axes: Mat3,
    pub half: Vec3,
}

impl Obb {
    /// Pairs of indices into [`Obb::corners`].
    pub const EDGES: [[usize; 2]; 12] =
        [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];
    /// Indices into [`Obb::corners`], anticlockwise from outside, for −X, +X, −Y, +Y, −Z, +Z.
    pub const FACES: [[usize; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

    pub fn new(center: Vec3, half: Vec3, turn: Quat) -> Self {
        Self { center, axes: Mat3::from_quat(turn), half }
    }

    pub fn aligned(bounds: Aabb) -> Self {
        Self { center: bounds.center(), axes: Mat3::IDENTITY, half: bounds.size() * 0.5 }
    }

    #[inline]
    pub fn axis(&self, index: usize) -> Vec3 {
        self.axes.col(index)
    }

    /// Half the length of the box's shadow on `axis`: Σ hᵢ |uᵢ · axis|.
    #[inline]
    pub fn radius(&self, axis: Vec3) -> f64 {
        self.radius_terms(axis).element_sum()
    }

    /// The three terms of [`Obb::radius`].
    #[inline]
    pub fn radius_terms(&self, axis: Vec3) -> Vec3 {
        self.half * self.local_direction(axis).abs()
    }

    #[inline]
    pub fn world_point(&self, local: Vec3) -> Vec3 {
        self.center + self.axes * local
    }

    #[inline]
    pub fn local_point(&self, world: Vec3) -> Vec3 {
        self.local_direction(world - self.center)
    }

    #[inline]
    pub fn local_direction(&self, world: Vec3) -> Vec3 {
        self.axes.transpose() * world
    }

    /// The lengths of its sides, shortest first.
    pub fn sorted_sizes(&self) -> [f64; 3] {
        let mut sizes = (2.0 * self.half).to_array();
        sizes.sort_by(f64::total_cmp);
        sizes
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.local_point(point).abs().cmple(self.half).all()
    }

    /// In plan, from its middle to the end of whichever of its axes reaches furthest there.
    pub fn reach_in_plan(&self) -> Vec2 {
        let in_plan = (0..3).map(|index| self.axis(index).truncate() * self.half[index]);
        in_plan.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }

    /// How far along a line it is entered and left.
    pub fn clip_line(&self, origin: Vec3, direction: Vec3) -> Option<[f64; 2]> {
        Aabb::around(Vec3::ZERO, self.half).clip_line(self.local_point(origin), self.local_direction(direction))
    }

    pub fn aabb(&self) -> Aabb {
        Aabb::around(self.center, self.axes.abs() * self.half)
    }

    /// Bit `k` of a corner's index is set on the positive side of axis `k`.
    pub fn corners(&self) -> [Vec3; 8] {
        let sign = |corner: usize, bit: usize| if corner >> bit & 1 == 1 { 1.0 } else { -1.0 };
        std::array::from_fn(|i| self.world_point(self.half * Vec3::new(sign(i, 0), sign(i, 1), sign(i, 2))))
    }

    /// The centre, the axes and the half sizes.
    pub fn to_columns(self) -> [[f64; 3]; 5] {
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        [self.center.into(), x_axis.into(), y_axis.into(), z_axis.into(), self.half.into()]
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { center: self.center + by, ..*self }
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { half: self.half + by, ..*self }
    }

    /// A box round all that it covers on its way up by `rise`, or down if that is negative.
    pub fn swept_upright(&self, rise: f64) -> Self {
        const UPRIGHT: f64 = 0.9999;
        let up = self.local_direction(Vec3::Z).abs();
        if up.max_element() < UPRIGHT {
            return Self::aligned(self.aabb().swept(Vec3::Z * rise));
        }
        Self { center: self.center + Vec3::Z * rise / 2.0, half: self.half + up * rise.abs() / 2.0, ..*self }
    }

    /// In plan, the outline of the places at which the centre of `other` makes the two meet: their Minkowski sum.
    pub fn grown_in_plan(&self, other: &Self) -> Vec<Vec3> {
        let reaches = other.corners().map(|corner| corner - other.center);
        let sums = self.corners().map(|corner| reaches.map(|reach| (corner + reach).with_z(self.center.z)));
        super::lines::outline(sums.as_flattened(), Vec3::Z, super::SKIN)
    }

    pub fn placed(&self, pose: &Pose) -> Self {
        Self { center: pose.transform_point(self.center), axes: Mat3::from_quat(pose.rotation) * self.axes, ..*self }
    }
}
