//! Descending two hierarchies together.

use super::aabb::{reciprocal, slab_range};
use super::tree::{LEAF_SIZE, Node};
use super::triangle::{self, Meeting, Triangle};
use super::{Aabb, Mat3, Mesh, Obb, SKIN, Solid, Vec3};
use smallvec::{SmallVec, smallvec};

/// Returned by a visitor to end the search.
pub const STOP: f64 = f64::NEG_INFINITY;

/// Two meshes in B's frame, where coordinates are small wherever the building stands.
#[derive(Clone, Copy)]
pub struct MeshPair<'a> {
    pub a: &'a Mesh,
    pub b: &'a Mesh,
    /// A's box, and so its frame, as seen from B.
    pub a_frame: Obb,
    /// B's box in the world.
    pub world: Obb,
    spread: Mat3,
}

/// A triangle of each mesh, in B's frame.
pub struct Visit<'a> {
    pub a: &'a Triangle,
    pub b: &'a Triangle,
    pub indices: [usize; 2],
}

/// What a depth-limited descent found.
#[derive(Debug, Default)]
pub struct Descent {
    pub box_tests: u64,
    /// The nodes of A and B that still meet at the last level.
    pub meeting: Vec<[u32; 2]>,
}

impl<'a> MeshPair<'a> {
    pub fn new(a: &'a Solid, b: &'a Solid) -> Self {
        let axes = b.obb.axes.transpose() * a.obb.axes;
        let a_frame = Obb { center: b.obb.local_point(a.obb.center), axes, half: a.obb.half };
        Self { a: a.shape.mesh(), b: b.shape.mesh(), a_frame, world: b.obb, spread: axes.abs() }
    }

    /// The pair with A moved by `by`, given in B's frame.
    pub fn shifted(&self, by: Vec3) -> Self {
        Self { a_frame: self.a_frame.moved(by), ..*self }
    }

    /// B's box in its own frame.
    pub fn b_frame(&self) -> Obb {
        Obb { center: Vec3::ZERO, axes: Mat3::IDENTITY, half: self.world.half }
    }

    pub fn triangle_a(&self, index: usize) -> Triangle {
        self.a.triangle(index).map(|corner| self.a_frame.world_point(corner))
    }

    /// The greater of `bound` in B's frame and in A's. `bound` takes A's centre less B's, the summed
    /// half sizes, and 0 for B's frame or 1 for A's.
    #[inline]
    fn node_bound(&self, a: &Node, b: &Node, limit: f64, bound: &impl Fn(Vec3, Vec3, usize) -> f64) -> f64 {
        let offset = self.a_frame.world_point(a.center()) - b.center();
        let in_b = bound(offset, self.spread * a.half() + b.half(), 0);
        if in_b > limit {
            return in_b;
        }
        in_b.max(bound(self.a_frame.local_direction(offset), self.spread.transpose() * b.half() + a.half(), 1))
    }

    /// Visits triangle pairs, least bound first, while their bound is within the limit. `visit`
    /// returns the new limit.
    #[inline]
    fn search(&self, mut limit: f64, bound: impl Fn(Vec3, Vec3, usize) -> f64, mut visit: impl FnMut(Visit) -> f64) {
        let entry = |a: u32, b: u32, limit: f64| {
            (self.node_bound(&self.a.nodes[a as usize], &self.b.nodes[b as usize], limit, &bound), a, b)
        };
        let mut stack: SmallVec<[(f64, u32, u32); 64]> = smallvec![entry(0, 0, limit)];
        while let Some((least, a, b)) = stack.pop() {
            if least > limit {
                continue;
            }
            let (node_a, node_b) = (&self.a.nodes[a as usize], &self.b.nodes[b as usize]);
            let a_is_larger = || node_a.half().element_sum() > node_b.half().element_sum();
            let (first, second) = match (node_a.children(), node_b.children()) {
                (Some([p, q]), other) if other.is_none() || a_is_larger() => (entry(p, b, limit), entry(q, b, limit)),
                (_, Some([p, q])) => (entry(a, p, limit), entry(a, q, limit)),
                _ => {
                    limit = self.visit_leaves(node_a, node_b, limit, &bound, &mut visit);
                    if limit == STOP {
                        return;
                    }
                    continue;
                }
            };
            for next in if first.0 <= second.0 { [second, first] } else { [first, second] } {
                if next.0 <= limit {
                    stack.push(next);
                }
            }
        }
    }

    #[inline]
    fn visit_leaves(
        &self,
        leaf_a: &Node,
        leaf_b: &Node,
        mut limit: f64,
        bound: &impl Fn(Vec3, Vec3, usize) -> f64,
        visit: &mut impl FnMut(Visit) -> f64,
    ) -> f64 {
        let boxed = |corners: Triangle| {
            let bounds = Aabb::of(corners);
            (corners, bounds.center(), bounds.size() * 0.5 + 1e-9)
        };
        // Most of A's triangles miss the whole leaf, so B's are fetched only when one does not.
        let mut of_b = None;
        for i in leaf_a.triangles() {
            let (a, center_a, half_a) = boxed(self.triangle_a(i));
            if bound(center_a - leaf_b.center(), half_a + leaf_b.half(), 0) > limit {
                continue;
            }
            let range = leaf_b.triangles();
            let of_b: &[_; LEAF_SIZE] = of_b.get_or_insert_with(|| {
                std::array::from_fn(|k| boxed(self.b.triangle((range.start + k).min(range.end - 1))))
            });
            for (j, (b, center_b, half_b)) in range.zip(of_b) {
                if bound(center_a - *center_b, half_a + *half_b, 0) <= limit {
                    limit = visit(Visit { a: &a, b, indices: [i, j] });
                    if limit == STOP {
                        return STOP;
                    }
                }
            }
        }
        limit
    }

    /// Visits the triangle pairs whose boxes are within `reach` on every axis, until `visit` says stop
    /// by returning true.
    #[inline]
    pub fn any_near(&self, reach: f64, mut visit: impl FnMut(Visit) -> bool) -> bool {
        let mut stopped = false;
        self.search(reach, axis_gap, |pair| {
            stopped = visit(pair);
            if stopped { STOP } else { reach }
        });
        stopped
    }

    /// Visits the triangle pairs that A can bring within `reach` by travelling up to `limit` along
    /// the unit `direction`, earliest first. `visit` returns the new limit.
    #[inline]
    pub fn along(&self, direction: Vec3, reach: f64, limit: f64, visit: impl FnMut(Visit) -> f64) {
        let inverse = [direction, self.a_frame.local_direction(direction)].map(reciprocal);
        let bound = |offset: Vec3, half: Vec3, frame: usize| {
            let [enter, leave] = slab_range(offset, half + reach, inverse[frame]);
            if enter <= leave && leave >= 0.0 { enter.max(0.0) } else { f64::INFINITY }
        };
        self.search(limit.min(f64::MAX), bound, visit);
    }

    /// Calls `visit` with each meeting that can bound shared material, until it returns true.
    pub fn any_meeting(&self, mut visit: impl FnMut(&Meeting, [usize; 2]) -> bool) -> bool {
        self.any_near(SKIN, |pair| triangle::meeting(pair.a, pair.b).is_some_and(|found| visit(&found, pair.indices)))
    }

    /// The closest point on each surface, in B's frame, if they are less than `limit` apart. The
    /// search ends early once they are within `enough`.
    pub fn closest_points(&self, mut limit: f64, enough: f64) -> Option<[Vec3; 2]> {
        let mut best = None;
        let bound = |offset: Vec3, half: Vec3, _| (offset.abs() - half).max(Vec3::ZERO).length();
        self.search(limit, bound, |pair| {
            if triangle::plane_gap(pair.a, pair.b) < limit {
                let points = triangle::closest_points(pair.a, pair.b);
                let distance = points[0].distance(points[1]);
                if distance < limit {
                    // Parallel faces tie by the hundred; only a real improvement is worth a visit.
                    (best, limit) = (Some(points), distance - 1e-8);
                }
            }
            if best.is_some() && limit <= enough { STOP } else { limit }
        });
        best
    }

    /// Descends both trees level by level, at most `depth` levels, keeping boxes within `reach`.
    pub fn descend(&self, depth: usize, reach: f64) -> Descent {
        let mut found = Descent { box_tests: 0, meeting: vec![[0, 0]] };
        let below = |mesh: &Mesh, node: u32| -> SmallVec<[u32; 2]> {
            mesh.nodes[node as usize].children().map_or(smallvec![node], SmallVec::from_buf)
        };
        let mut meets = |[a, b]: [u32; 2]| {
            found.box_tests += 1;
            self.node_bound(&self.a.nodes[a as usize], &self.b.nodes[b as usize], reach, &axis_gap) <= reach
        };
        found.meeting.retain(|&roots| meets(roots));
        for _ in 0..depth {
            let mut next = Vec::new();
            for &[a, b] in &found.meeting {
                let (under_a, under_b) = (below(self.a, a), below(self.b, b));
                let pairs = under_a.iter().flat_map(|&p| under_b.iter().map(move |&q| [p, q]));
                next.extend(pairs.filter(|&pair| pair == [a, b] || meets(pair)));
            }
            found.meeting = next;
        }
        found
    }

    /// Whether some shell of one mesh starts within the other's box, and so might be buried in it.
    pub fn might_nest(&self) -> bool {
        let within = |point: Vec3, half: Vec3| point.abs().cmple(half + SKIN).all();
        let (a, b, frame) = (self.a, self.b, &self.a_frame);
        a.shells.iter().any(|shell| within(frame.world_point(a.surface_point(shell)), self.world.half))
            || b.shells.iter().any(|shell| within(frame.local_point(b.surface_point(shell)), frame.half))
    }
}

#[inline]
fn axis_gap(offset: Vec3, half: Vec3, _frame: usize) -> f64 {
    (offset.abs() - half).max_element()
}
