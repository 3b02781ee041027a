//! Descending two hierarchies together, four boxes or four triangles at a time.
//!
//! The larger of two nodes is opened first. Once that is a leaf, each of its triangles goes down the other hierarchy
//! alone: a wall's triangle has a box that holds everything near it, and a plane that misses nearly all of it.

use super::lanes::{Lanes, Mat3x4, Vec3x4, f32x4, rounded_up};
use super::packs::{Boxes, Triangles};
use super::pending::Pending;
use super::sieve::{Side, Sieve};
use super::{Mesh, Obb};
use std::ops::ControlFlow;

/// Returned by a visitor to end the search.
pub const STOP: f64 = f64::NEG_INFINITY;

pub struct PairSearch<'a, S, V> {
    meshes: [&'a Mesh; 2],
    /// A's axes and origin in B's frame.
    axes: Mat3x4,
    origin: Vec3x4,
    /// Takes half sizes from A's frame to B's.
    spread: Mat3x4,
    slack: f32x4,
    sieve: S,
    limit: f32,
    visit: V,
}

impl<'a, S: Sieve, V: FnMut([usize; 2]) -> f64> PairSearch<'a, S, V> {
    /// Calls `visit` with the indices of each pair that passes the sieve within the limit. It returns the new limit.
    #[inline]
    pub fn run(meshes: [&'a Mesh; 2], a_frame: &Obb, slack: f32, sieve: S, limit: f64, visit: V) {
        let mut search = Self {
            meshes,
            axes: Mat3x4::splat(&a_frame.axes),
            origin: Vec3x4::splat(a_frame.center),
            spread: Mat3x4::splat(&a_frame.axes.abs()),
            slack: f32x4::splat(slack),
            sieve,
            limit: rounded_up(limit),
            visit,
        };
        _ = search.descend_both();
    }

    fn descend_both(&mut self) -> ControlFlow<()> {
        let [mesh_a, mesh_b] = self.meshes;
        let mut pending = Pending::from([0, 0]);
        while let Some([a, b]) = pending.next_within(self.limit) {
            let [node_a, node_b] = [&mesh_a.nodes[a as usize], &mesh_b.nodes[b as usize]];
            match node_a.size() > node_b.size() {
                true if node_a.is_leaf() => self.send_down(Side::A, a, b)?,
                false if node_b.is_leaf() => self.send_down(Side::B, b, a)?,
                true => {
                    let under = mesh_a.branches(a);
                    let bounds = self.bounds(&under.boxes, &Boxes::of(node_b));
                    pending.add(under.lanes(), bounds, self.limit, |lane| [under.nodes[lane], b]);
                }
                false => {
                    let under = mesh_b.branches(b);
                    let bounds = self.bounds(&Boxes::of(node_a), &under.boxes);
                    pending.add(under.lanes(), bounds, self.limit, |lane| [a, under.nodes[lane]]);
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// For boxes that are each in their own frame, the greater of the bounds in the two frames.
    #[inline(always)]
    fn bounds(&self, a: &Boxes, b: &Boxes) -> f32x4 {
        let offset = self.axes.times(a.center) + self.origin - b.center;
        let half_in_b = (self.spread.times(a.half) + b.half).grown(self.slack);
        let half_in_a = (self.spread.transposed_times(b.half) + a.half).grown(self.slack);
        let in_b = self.sieve.box_bound(offset, half_in_b, Side::B);
        in_b.fast_max(self.sieve.box_bound(self.axes.transposed_times(offset), half_in_a, Side::A))
    }

    /// Sends each triangle of a leaf on one side down the other side's hierarchy, from `root`.
    #[inline(always)]
    fn send_down(&mut self, side: Side, leaf: u32, root: u32) -> ControlFlow<()> {
        let [own, other] = [self.meshes[side as usize], self.meshes[side.other() as usize]];
        let indices = own.nodes[leaf as usize].triangles();
        let triangles = own.leaf(leaf);
        let lanes = self.sieve.singles(Lanes::first(indices.len()), triangles, side);
        if lanes.is_empty() {
            return ControlFlow::Continue(());
        }
        let triangles = match side {
            Side::A => triangles.placed(&self.axes, self.origin),
            Side::B => triangles.seen_from(&self.axes, self.origin),
        };
        let boxes = triangles.boxes();
        let bounds = self.visitor_bounds(side, &triangles, &boxes, &Boxes::of(&other.nodes[root as usize]));
        for lane in lanes.such_that(bounds.simd_le(f32x4::splat(self.limit))) {
            self.descend_one(side, indices.start + lane, &triangles.only(lane), &boxes.only(lane), root)?;
        }
        ControlFlow::Continue(())
    }

    /// The bounds between triangles of `side`, with their own boxes, and boxes of the other side, all in its frame.
    #[inline(always)]
    fn visitor_bounds(&self, side: Side, visitors: &Triangles, own: &Boxes, hosts: &Boxes) -> f32x4 {
        let half = hosts.half.grown(self.slack);
        let toward_a = |own: Vec3x4| if side == Side::A { own - hosts.center } else { hosts.center - own };
        let by_box = self.sieve.box_bound(toward_a(own.center), own.half + half, side.other());
        let normal = visitors.normal;
        by_box.fast_max(self.sieve.plane_bound(toward_a(visitors.corners[0]), half, normal, side.other()))
    }

    /// `visitor` is the triangle of `side` at `index`, in the other side's frame.
    #[inline(always)]
    fn descend_one(
        &mut self,
        side: Side,
        index: usize,
        visitor: &Triangles,
        own: &Boxes,
        root: u32,
    ) -> ControlFlow<()> {
        let host = self.meshes[side.other() as usize];
        let mut pending = Pending::from(root);
        while let Some(node) = pending.next_within(self.limit) {
            if !host.nodes[node as usize].is_leaf() {
                let under = host.branches(node);
                let bounds = self.visitor_bounds(side, visitor, own, &under.boxes);
                pending.add(under.lanes(), bounds, self.limit, |lane| under.nodes[lane]);
                continue;
            }
            let indices = host.nodes[node as usize].triangles();
            let hosts = host.leaf(node);
            let lanes = self.sieve.singles(Lanes::first(indices.len()), hosts, side.other());
            let bounds = self.visitor_bounds(side, visitor, own, &hosts.boxes());
            let lanes = lanes.such_that(bounds.simd_le(f32x4::splat(self.limit)));
            if lanes.is_empty() {
                continue;
            }
            for lane in self.sieve.pairs(lanes, visitor, hosts, side.other()) {
                let other = indices.start + lane;
                let limit = (self.visit)(if side == Side::A { [index, other] } else { [other, index] });
                if limit == STOP {
                    return ControlFlow::Break(());
                }
                self.limit = rounded_up(limit);
            }
        }
        ControlFlow::Continue(())
    }
}
