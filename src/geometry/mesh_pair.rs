//! Queries on two meshes.

use super::lanes::slack;
use super::pair_search::PairSearch;
use super::sieve::{Approaches, Leaving, Meetings, Nearest, Passing, Sieve, Sight};
use super::tree::Node;
use super::triangle::{self, Meeting, Triangle};
use super::{Mat3, Mesh, Obb, SKIN, Solid, Vec3};
use smallvec::{SmallVec, smallvec};

pub use super::pair_search::STOP;

/// Two meshes in B's frame, where coordinates are small wherever the building stands.
#[derive(Clone, Copy)]
pub struct MeshPair<'a> {
    pub a: &'a Mesh,
    pub b: &'a Mesh,
    /// A's box, and so its frame, as seen from B.
    pub a_frame: Obb,
    /// B's box in the world.
    pub world: Obb,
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

/// One step of a descent.
#[derive(Clone, Copy, Debug)]
pub struct BoxTest {
    pub level: usize,
    pub nodes: [u32; 2],
    pub meets: bool,
}

impl<'a> MeshPair<'a> {
    pub fn new(a: &'a Solid, b: &'a Solid) -> Self {
        let axes = b.obb.axes.transpose() * a.obb.axes;
        let a_frame = Obb { center: b.obb.local_point(a.obb.center), axes, half: a.obb.half };
        Self { a: a.shape.mesh(), b: b.shape.mesh(), a_frame, world: b.obb }
    }

    /// The pair with A moved by `by`, given in B's frame.
    pub fn shifted(&self, by: Vec3) -> Self {
        Self { a_frame: self.a_frame.moved(by), ..*self }
    }

    /// B's box in its own frame.
    pub fn b_frame(&self) -> Obb {
        Obb { center: Vec3::ZERO, axes: Mat3::IDENTITY, half: self.world.half }
    }

    #[inline]
    pub fn triangle_a(&self, index: usize) -> Triangle {
        let [a, b, c] = self.a.triangle(index);
        [self.a_frame.world_point(a), self.a_frame.world_point(b), self.a_frame.world_point(c)]
    }

    /// How wrong a length between the two can be in `f32`.
    fn slack(&self) -> f32 {
        slack(self.a.extent + self.b.extent.max(self.a_frame.center.length()))
    }

    /// A direction in B's frame, as it is in A's and in B's.
    fn in_both(&self, direction: Vec3) -> [Vec3; 2] {
        [self.a_frame.local_direction(direction), direction]
    }

    /// Visits the triangle pairs that pass the sieve, least bound first, while their bound is within the limit.
    /// `visit` returns the new limit.
    #[inline]
    fn search(&self, sieve: impl Sieve, limit: f64, mut visit: impl FnMut(Visit) -> f64) {
        PairSearch::run([self.a, self.b], &self.a_frame, self.slack(), sieve, limit, |indices| {
            visit(Visit { a: &self.triangle_a(indices[0]), b: &self.b.triangle(indices[1]), indices })
        });
    }

    /// Visits the triangle pairs that A can bring within `reach` by travelling up to `limit` along
    /// the unit `direction`, earliest first. `visit` returns the new limit.
    pub fn along(&self, direction: Vec3, reach: f64, limit: f64, visit: impl FnMut(Visit) -> f64) {
        self.search(Approaches::new(self.in_both(direction), reach), limit, visit);
    }

    /// The same, but it may pass over pairs that have no passage, or by which A does not leave B.
    pub fn leaving_along(&self, direction: Vec3, graze: f64, limit: f64, visit: impl FnMut(Visit) -> f64) {
        let directions = self.in_both(direction);
        let sight = Sight::new(directions, graze, self.slack());
        self.search(Leaving { sight, approaches: Approaches::new(directions, 0.0) }, limit, visit);
    }

    /// Visits the triangle pairs that may be within `reach` now, and have a passage along the unit `direction`,
    /// until `visit` returns true.
    pub fn any_passing(&self, direction: Vec3, graze: f64, reach: f64, mut visit: impl FnMut(Visit) -> bool) {
        let sight = Sight::new(self.in_both(direction), graze, self.slack());
        let sieve = Passing { sight, margin: reach as f32 + self.slack() };
        self.search(sieve, reach, |pair| if visit(pair) { STOP } else { reach });
    }

    /// Calls `visit` with each meeting that can bound shared material, until it returns true.
    pub fn any_meeting(&self, mut visit: impl FnMut(&Meeting, [usize; 2]) -> bool) -> bool {
        let mut stopped = false;
        self.search(Meetings { slack: self.slack() }, SKIN, |pair| {
            stopped = triangle::meeting(pair.a, pair.b).is_some_and(|found| visit(&found, pair.indices));
            if stopped { STOP } else { SKIN }
        });
        stopped
    }

    /// The closest point on each surface, in B's frame, if they are less than `limit` apart. The
    /// search ends early once they are within `enough`.
    pub fn closest_points(&self, mut limit: f64, enough: f64) -> Option<[Vec3; 2]> {
        let mut best = None;
        self.search(Nearest, limit, |pair| {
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

    /// The widest gap between two nodes' shadows, on the axes of either frame.
    fn node_gap(&self, a: &Node, b: &Node) -> f64 {
        let spread = self.a_frame.axes.abs();
        let offset = self.a_frame.world_point(a.center()) - b.center();
        let in_b = offset.abs() - (spread * a.half() + b.half());
        let in_a = self.a_frame.local_direction(offset).abs() - (spread.transpose() * b.half() + a.half());
        in_b.max(in_a).max_element()
    }

    /// Descends both trees level by level, at most `depth` levels, keeping boxes within `reach`.
    pub fn descend(&self, depth: usize, reach: f64) -> Descent {
        self.descend_showing(depth, reach, |_| {})
    }

    /// The same, showing each test to `show` as it is made.
    pub fn descend_showing(&self, depth: usize, reach: f64, mut show: impl FnMut(BoxTest)) -> Descent {
        let mut found = Descent { box_tests: 0, meeting: vec![[0, 0]] };
        let below = |mesh: &Mesh, node: u32| -> SmallVec<[u32; 2]> {
            mesh.nodes[node as usize].children().map_or(smallvec![node], SmallVec::from_buf)
        };
        let mut meets = |level: usize, nodes: [u32; 2]| {
            found.box_tests += 1;
            let meets = self.node_gap(&self.a.nodes[nodes[0] as usize], &self.b.nodes[nodes[1] as usize]) <= reach;
            show(BoxTest { level, nodes, meets });
            meets
        };
        found.meeting.retain(|&roots| meets(0, roots));
        for level in 1..=depth {
            let mut next = Vec::new();
            for &[a, b] in &found.meeting {
                let (under_a, under_b) = (below(self.a, a), below(self.b, b));
                let pairs = under_a.iter().flat_map(|&p| under_b.iter().map(move |&q| [p, q]));
                next.extend(pairs.filter(|&pair| pair == [a, b] || meets(level, pair)));
            }
            found.meeting = next;
        }
        found
    }

    /// Whether some shell of one mesh starts within the other's box, and so might be buried in it.
    pub fn might_nest(&self) -> bool {
        let within = |point: Vec3, half: Vec3| point.abs().cmple(half + SKIN).all();
        let a = self.a;
        let b = self.b;
        let frame = &self.a_frame;
        a.shells.iter().any(|shell| within(frame.world_point(a.surface_point(shell)), self.world.half))
            || b.shells.iter().any(|shell| within(frame.local_point(b.surface_point(shell)), frame.half))
    }
}
