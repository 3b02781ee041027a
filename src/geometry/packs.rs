//! The nodes of a hierarchy in the form that tests four at a time. A mesh packs each node when it is first visited.

use super::lanes::{Lanes, Mat3x4, Vec3x4, f32x4};
use super::tree::Node;
use super::triangle::{self, Triangle};

/// Four boxes, or one box four times.
#[derive(Clone, Copy, Debug, Default)]
pub struct Boxes {
    pub center: Vec3x4,
    pub half: Vec3x4,
}

impl Boxes {
    #[inline]
    pub fn of(node: &Node) -> Self {
        Self { center: Vec3x4::splat_f32(node.center), half: Vec3x4::splat_f32(node.half) }
    }

    #[inline]
    pub fn only(&self, lane: usize) -> Self {
        Self { center: self.center.only(lane), half: self.half.only(lane) }
    }
}

/// Up to four nodes that together hold all that is under an inner node.
#[derive(Debug)]
pub struct Branches {
    pub boxes: Boxes,
    pub nodes: [u32; 4],
    count: usize,
}

impl Branches {
    /// Opens the largest inner node until there are four.
    pub fn under(nodes: &[Node], parent: u32) -> Self {
        let mut found = Self { boxes: Boxes::default(), nodes: [parent; 4], count: 1 };
        while found.count < 4 {
            let node = |lane: usize| &nodes[found.nodes[lane] as usize];
            let inner = (0..found.count).filter_map(|lane| Some((lane, node(lane).children()?)));
            let largest = inner.max_by(|a, b| node(a.0).size().total_cmp(&node(b.0).size()));
            let Some((lane, [left, right])) = largest else { break };
            found.nodes[lane] = left;
            found.nodes[found.count] = right;
            found.count += 1;
        }
        for lane in found.lanes() {
            let node = &nodes[found.nodes[lane] as usize];
            found.boxes.center.set(lane, node.center);
            found.boxes.half.set(lane, node.half);
        }
        found
    }

    #[inline]
    pub fn lanes(&self) -> Lanes {
        Lanes::first(self.count)
    }
}

/// The triangles of a leaf, or one triangle four times.
#[derive(Clone, Copy, Debug, Default)]
pub struct Triangles {
    pub corners: [Vec3x4; 3],
    /// Rounded from `f64`, since `f32` corners would give a thin triangle a useless one. Zero for a sliver.
    pub normal: Vec3x4,
    /// The longest side.
    pub span: f32x4,
}

impl Triangles {
    pub fn of(triangles: impl Iterator<Item = Triangle>) -> Self {
        let mut packed = Self::default();
        for (lane, triangle) in triangles.enumerate() {
            for (corners, corner) in packed.corners.iter_mut().zip(triangle) {
                corners.set(lane, corner.as_vec3().to_array());
            }
            packed.normal.set(lane, triangle::normal(&triangle).unwrap_or_default().as_vec3().to_array());
            let [a, b, c] = triangle;
            let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
            packed.span.as_mut_array()[lane] = longest as f32;
        }
        Self { span: packed.span.sqrt(), ..packed }
    }

    #[inline]
    pub fn placed(&self, axes: &Mat3x4, origin: Vec3x4) -> Self {
        let [a, b, c] = self.corners;
        let corners = [axes.times(a) + origin, axes.times(b) + origin, axes.times(c) + origin];
        Self { corners, normal: axes.times(self.normal), span: self.span }
    }

    /// The inverse of [`Triangles::placed`].
    #[inline]
    pub fn seen_from(&self, axes: &Mat3x4, origin: Vec3x4) -> Self {
        let [a, b, c] = self.corners;
        let local = |corner: Vec3x4| axes.transposed_times(corner - origin);
        Self { corners: [local(a), local(b), local(c)], normal: axes.transposed_times(self.normal), span: self.span }
    }

    #[inline]
    pub fn only(&self, lane: usize) -> Self {
        let [a, b, c] = &self.corners;
        let span = f32x4::splat(self.span.as_array()[lane]);
        Self { corners: [a.only(lane), b.only(lane), c.only(lane)], normal: self.normal.only(lane), span }
    }

    #[inline]
    pub fn boxes(&self) -> Boxes {
        let [a, b, c] = self.corners;
        let [min, max] = [a.min(b).min(c), a.max(b).max(c)];
        Boxes { center: (min + max).scaled(f32x4::HALF), half: (max - min).scaled(f32x4::HALF) }
    }

    /// Where each corner is along an axis.
    #[inline]
    pub fn along(&self, axis: Vec3x4) -> [f32x4; 3] {
        [self.corners[0].dot(axis), self.corners[1].dot(axis), self.corners[2].dot(axis)]
    }

    /// The heights of each triangle's corners over the plane of the one in the same lane of `other`.
    #[inline]
    pub fn heights_over(&self, other: &Self) -> [f32x4; 3] {
        let [a, b, c] = self.along(other.normal);
        let level = other.corners[0].dot(other.normal);
        [a - level, b - level, c - level]
    }
}
