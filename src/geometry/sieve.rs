//! Rough tests in `f32`, four at a time, which keep pairs away from the exact ones in `f64`.
//!
//! A sieve holds back only pairs that the exact test is certain to refuse, whatever the rounding. So it changes how
//! long a search takes, and never what it finds. `sieve_tests.rs` compares each with the exact test of every pair.

use super::lanes::{COSINE_SLACK, Heading, Lanes, Vec3x4, f32x4, range, rounded_up, squared_gap};
use super::packs::Triangles;
use super::sweep::passage::EDGE_ON;
use super::triangle::SAME_WAY;
use super::{SKIN, Vec3};

/// One of the two meshes, or its frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    A,
    B,
}

impl Side {
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

/// Unless a sieve says otherwise, its bounds are on the distance between two triangles.
pub trait Sieve {
    /// No pair from two boxes has a value below this. `offset` is A's centre less B's, and `half` the summed half
    /// sizes with room for rounding, both in `frame`.
    #[inline]
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4, _frame: Side) -> f32x4 {
        axis_gap(offset, half)
    }

    /// The same where one of the two is the plane with this normal.
    #[inline]
    fn plane_bound(&self, offset: Vec3x4, half: Vec3x4, normal: Vec3x4, _frame: Side) -> f32x4 {
        offset.dot(normal).abs() - half.dot(normal.abs())
    }

    /// Those of one mesh's triangles, in its own frame, that can be in a wanted pair.
    #[inline]
    fn singles(&self, lanes: Lanes, _triangles: &Triangles, _side: Side) -> Lanes {
        lanes
    }

    /// The lanes in which a triangle of each mesh, both in `frame`, can be a wanted pair.
    #[inline]
    fn pairs(&self, lanes: Lanes, _one: &Triangles, _other: &Triangles, _frame: Side) -> Lanes {
        lanes
    }
}

#[inline]
pub fn axis_gap(offset: Vec3x4, half: Vec3x4) -> f32x4 {
    (offset.abs() - half).max_element()
}

/// Pairs by their distance.
pub struct Nearest;

impl Sieve for Nearest {
    #[inline]
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4, _: Side) -> f32x4 {
        squared_gap(offset, half).sqrt()
    }
}

/// Pairs that can have a [`meeting`](super::triangle::meeting).
pub struct Meetings {
    pub slack: f32,
}

impl Sieve for Meetings {
    /// Each must reach the other's plane, and either go behind it or lie in it facing the same way. Unless they may be
    /// flush, their stretches of the line in which the planes meet must also overlap.
    #[inline]
    fn pairs(&self, lanes: Lanes, one: &Triangles, other: &Triangles, _: Side) -> Lanes {
        let most_skin = f32x4::splat(SKIN as f32 + self.slack);
        let least_skin = f32x4::splat(SKIN as f32 - self.slack);
        let is_alike = one.normal.dot(other.normal).simd_gt(f32x4::splat(SAME_WAY as f32 - COSINE_SLACK));
        let qualifies = |[low, high]: [f32x4; 2]| {
            high.simd_ge(-most_skin) & (low.simd_le(-least_skin) | (high.simd_le(most_skin) & is_alike))
        };
        let heights = [one.heights_over(other), other.heights_over(one)];
        let lanes = lanes.such_that(qualifies(range(heights[0])) & qualifies(range(heights[1])));
        if lanes.is_empty() {
            return lanes;
        }
        let line = one.normal.cross(other.normal);
        let of_one = stretch_within(one.along(line), heights[0], most_skin);
        let of_other = stretch_within(other.along(line), heights[1], most_skin);
        let shared = of_one[1].fast_min(of_other[1]) - of_one[0].fast_max(of_other[0]);
        lanes.such_that(is_alike | shared.simd_ge(f32x4::splat(-2.0 * self.slack)))
    }
}

/// The range of `places` over the part of a triangle whose height is within `margin` of zero.
#[inline]
fn stretch_within(places: [f32x4; 3], heights: [f32x4; 3], margin: f32x4) -> [f32x4; 2] {
    let [mut low, mut high] = [f32x4::splat(f32::MAX), f32x4::splat(f32::MIN)];
    for from in 0..3 {
        let to = (from + 1) % 3;
        let rise = heights[to] - heights[from];
        let run = f32x4::ONE / rise.abs().fast_max(f32x4::splat(1e-20));
        let start = heights[from].flipsign(rise);
        let enter = ((-margin - start) * run).fast_max(f32x4::ZERO);
        let leave = ((margin - start) * run).fast_min(f32x4::ONE);
        let is_near = enter.simd_le(leave);
        let place = |share: f32x4| places[from] + (places[to] - places[from]) * share;
        low = is_near.select(low.fast_min(place(enter)).fast_min(place(leave)), low);
        high = is_near.select(high.fast_max(place(enter)).fast_max(place(leave)), high);
    }
    [low, high]
}

/// Pairs by how far A must travel to bring them within a reach.
pub struct Approaches {
    /// In A's frame and in B's, as are the headings.
    directions: [Vec3x4; 2],
    headings: [Heading; 2],
    reach: f32x4,
}

impl Approaches {
    /// `directions` is the unit direction of the move, in A's frame and in B's.
    pub fn new([in_a, in_b]: [Vec3; 2], reach: f64) -> Self {
        Self {
            directions: [Vec3x4::splat(in_a), Vec3x4::splat(in_b)],
            headings: [Heading::new(in_a), Heading::new(in_b)],
            reach: f32x4::splat(rounded_up(reach)),
        }
    }
}

impl Sieve for Approaches {
    #[inline]
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4, frame: Side) -> f32x4 {
        self.headings[frame as usize].entry(offset, half.grown(self.reach))
    }

    #[inline]
    fn plane_bound(&self, offset: Vec3x4, half: Vec3x4, normal: Vec3x4, frame: Side) -> f32x4 {
        let height = offset.dot(normal);
        let gap = height.abs() - half.dot(normal.abs()) - self.reach;
        let closing = COSINE_SLACK - normal.dot(self.directions[frame as usize]).flipsign(height);
        gap / closing.fast_max(f32x4::splat(f32::MIN_POSITIVE))
    }
}

/// Looking along a move, to tell which triangles can have a [`passage`](super::sweep::passage::passage).
pub struct Sight {
    /// In A's frame and in B's: the direction, and two axes across it.
    views: [[Vec3x4; 3]; 2],
    /// Outlines that seem to overlap by no more than this do only graze.
    least_overlap: f32x4,
}

/// A triangle as seen along a move.
type Outline = [[f32x4; 2]; 3];

impl Sight {
    pub fn new(directions: [Vec3; 2], graze: f64, slack: f32) -> Self {
        let view = |direction: Vec3| {
            let (side, up) = direction.any_orthonormal_pair();
            [Vec3x4::splat(direction), Vec3x4::splat(side), Vec3x4::splat(up)]
        };
        Self { views: [view(directions[0]), view(directions[1])], least_overlap: f32x4::splat(graze as f32 - slack) }
    }

    /// How squarely each triangle faces along the move.
    #[inline]
    fn cosine(&self, triangles: &Triangles, side: Side) -> f32x4 {
        triangles.normal.dot(self.views[side as usize][0])
    }

    /// An outline is no wider than its longest side times the cosine.
    #[inline]
    fn is_wide(cosine: f32x4, triangles: &Triangles) -> f32x4 {
        ((cosine + COSINE_SLACK) * triangles.span).simd_gt(f32x4::splat(EDGE_ON as f32))
    }

    #[inline]
    fn outline(&self, triangles: &Triangles, frame: Side) -> Outline {
        let [a, b, c] = triangles.corners;
        let [_, side, up] = self.views[frame as usize];
        [[a.dot(side), a.dot(up)], [b.dot(side), b.dot(up)], [c.dot(side), c.dot(up)]]
    }

    /// Whether the shadows overlap across each side of `one`. A rounded side still gives an axis, and two convex
    /// outlines overlap no more than they do on any axis.
    #[inline]
    fn overlap_across_sides(&self, one: &Outline, other: &Outline) -> f32x4 {
        let mut overlaps = !f32x4::ZERO;
        for side in 0..3 {
            let [from, to] = [one[side], one[(side + 1) % 3]];
            let axis = [to[1] - from[1], from[0] - to[0]];
            let along = |point: [f32x4; 2]| point[0] * axis[0] + point[1] * axis[1];
            let [edge, tip] = [along(from), along(one[(side + 2) % 3])];
            let [low, high] = range([along(other[0]), along(other[1]), along(other[2])]);
            let shared = (edge.fast_max(tip) - low).fast_min(high - edge.fast_min(tip));
            overlaps &= shared.simd_ge(self.least_overlap * along(axis).sqrt());
        }
        overlaps
    }

    #[inline]
    fn overlapping(&self, lanes: Lanes, one: &Triangles, other: &Triangles, frame: Side) -> Lanes {
        let [one, other] = [self.outline(one, frame), self.outline(other, frame)];
        let lanes = lanes.such_that(self.overlap_across_sides(&one, &other));
        if lanes.is_empty() { lanes } else { lanes.such_that(self.overlap_across_sides(&other, &one)) }
    }
}

/// Pairs that are passing through each other now.
pub struct Passing {
    pub sight: Sight,
    /// How far apart they may seem to be.
    pub margin: f32,
}

impl Sieve for Passing {
    #[inline]
    fn singles(&self, lanes: Lanes, triangles: &Triangles, side: Side) -> Lanes {
        lanes.such_that(Sight::is_wide(self.sight.cosine(triangles, side).abs(), triangles))
    }

    #[inline]
    fn pairs(&self, lanes: Lanes, one: &Triangles, other: &Triangles, frame: Side) -> Lanes {
        let margin = f32x4::splat(self.margin);
        let reaches = |[low, high]: [f32x4; 2]| low.simd_le(margin) & high.simd_ge(-margin);
        let lanes = lanes.such_that(reaches(range(one.heights_over(other))) & reaches(range(other.heights_over(one))));
        if lanes.is_empty() { lanes } else { self.sight.overlapping(lanes, one, other, frame) }
    }
}

/// Pairs in which A's back goes out through B's far side, by how far A must travel to them.
pub struct Leaving {
    pub sight: Sight,
    pub approaches: Approaches,
}

impl Sieve for Leaving {
    #[inline]
    fn box_bound(&self, offset: Vec3x4, half: Vec3x4, frame: Side) -> f32x4 {
        self.approaches.box_bound(offset, half, frame)
    }

    #[inline]
    fn plane_bound(&self, offset: Vec3x4, half: Vec3x4, normal: Vec3x4, frame: Side) -> f32x4 {
        self.approaches.plane_bound(offset, half, normal, frame)
    }

    #[inline]
    fn singles(&self, lanes: Lanes, triangles: &Triangles, side: Side) -> Lanes {
        let cosine = self.sight.cosine(triangles, side);
        lanes.such_that(Sight::is_wide(if side == Side::A { -cosine } else { cosine }, triangles))
    }

    #[inline]
    fn pairs(&self, lanes: Lanes, one: &Triangles, other: &Triangles, frame: Side) -> Lanes {
        self.sight.overlapping(lanes, one, other, frame)
    }
}
