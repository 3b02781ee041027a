//! Descending one hierarchy from a point, four boxes or four triangles at a time.

use super::lanes::{COSINE_SLACK, Heading, Lanes, Vec3x4, f32x4, rounded_up, slack, squared_gap};
use super::packs::Boxes;
use super::pending::Pending;
use super::sieve::axis_gap;
use super::{Mesh, Vec3};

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

/// Visits the triangles under `root`, least bound first, while their bound is within the limit. `visit` returns the
/// new limit.
#[inline]
pub fn search(mesh: &Mesh, root: u32, point: Vec3, aim: impl Aim, limit: f64, mut visit: impl FnMut(usize) -> f64) {
    let slack = f32x4::splat(slack(mesh.extent + point.abs().element_sum()));
    let point = Vec3x4::splat(point);
    let of_boxes = |boxes: &Boxes| aim.box_bound(point - boxes.center, boxes.half.grown(slack));
    let mut limit = rounded_up(limit);
    let mut pending = Pending::from(root);
    while let Some(index) = pending.next_within(limit) {
        let node = &mesh.nodes[index as usize];
        if !node.is_leaf() {
            let under = mesh.branches(index);
            pending.add(under.lanes(), of_boxes(&under.boxes), limit, |lane| under.nodes[lane]);
            continue;
        }
        let triangles = mesh.leaf(index);
        let height = (point - triangles.corners[0]).dot(triangles.normal);
        let bounds =
            of_boxes(&triangles.boxes()).fast_max(aim.plane_bound(height.abs() - slack, height, triangles.normal));
        for lane in Lanes::first(node.triangles().len()).such_that(bounds.simd_le(f32x4::splat(limit))) {
            if bounds.as_array()[lane] <= limit {
                limit = rounded_up(visit(node.triangles().start + lane));
            }
        }
    }
}
