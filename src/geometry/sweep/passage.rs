//! One triangle passing through another: the swept volume test at the leaves of two hierarchies.

use crate::geometry::triangle::{Triangle, area_vector};
use crate::geometry::{SKIN, Vec3};

/// Lengths below this are rounding.
const ROUNDING: f64 = 1e-12;
/// A triangle this thin, seen along the move, slides and pushes nothing.
pub const EDGE_ON: f64 = SKIN / 5.0;
/// Below this squared cosine an axis lies across the move, and does not bound it.
const ACROSS: f64 = 1e-14;
/// The cross product of parallel edges gives a speed below this.
const NO_AXIS: f64 = 1e-18;

/// The stretch of a move during which two triangles meet.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub enter: f64,
    pub leave: f64,
    /// Unit contact normals at those moments, from B to A.
    pub enter_normal: Vec3,
    pub leave_normal: Vec3,
}

/// How the two triangles face, for a move of A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// A's front comes at B's front: the solids start to share material here.
    Entering,
    /// A's back goes out through B's far side: the solids stop sharing material here.
    Leaving,
    /// Both face the same way, so material is shared before and after.
    Within,
}

#[inline]
pub fn facing(a: &Triangle, b: &Triangle, direction: Vec3) -> Facing {
    match (area_vector(a).dot(direction) > 0.0, area_vector(b).dot(direction) > 0.0) {
        (true, false) => Facing::Entering,
        (false, true) => Facing::Leaving,
        _ => Facing::Within,
    }
}

/// When A, moving along the unit `direction`, meets B. `None` unless, seen along the move, they
/// overlap by more than `graze`, so faces that slide along each other never meet.
pub fn passage(a: &Triangle, b: &Triangle, direction: Vec3, graze: f64) -> Option<Passage> {
    passage_in(a, b, direction, graze, [f64::NEG_INFINITY, f64::INFINITY])
}

/// The same, but `None` as soon as it is known to end by `from` or to start after `to`.
pub fn passage_in(a: &Triangle, b: &Triangle, direction: Vec3, graze: f64, [from, to]: [f64; 2]) -> Option<Passage> {
    let (enter, leave) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut found = Passage { enter, leave, enter_normal: -direction, leave_normal: direction };
    let is_outside = |found: &Passage| found.leave <= from || found.enter > to;
    found.narrow(a, b, direction, area_vector(a));
    found.narrow(a, b, direction, area_vector(b));
    if is_outside(&found) {
        return None;
    }
    let [sides_a, sides_b] = [side_vectors(a), side_vectors(b)];
    for side_a in sides_a {
        for side_b in sides_b {
            found.narrow(a, b, direction, side_a.cross(side_b));
        }
        if is_outside(&found) {
            return None;
        }
    }
    let overlaps_across = |side: &Vec3| {
        let axis = side.cross(direction);
        let length = axis.length();
        let (on_a, on_b) = (shadow(a, axis), shadow(b, axis));
        let least = graze * length;
        let thinnest = EDGE_ON * length;
        length >= ROUNDING
            && (on_a[1] - on_b[0] > least) & (on_b[1] - on_a[0] > least)
            && (on_a[1] - on_a[0] > thinnest) & (on_b[1] - on_b[0] > thinnest)
    };
    let overlaps = sides_a.iter().all(overlaps_across) && sides_b.iter().all(overlaps_across);
    (overlaps && found.enter.is_finite() && found.leave.is_finite()).then(|| Passage {
        enter_normal: found.enter_normal.normalize(),
        leave_normal: found.leave_normal.normalize(),
        ..found
    })
}

impl Passage {
    /// Leaves only the stretch in which the shadows on `axis` overlap.
    #[inline(always)]
    fn narrow(&mut self, a: &Triangle, b: &Triangle, direction: Vec3, axis: Vec3) {
        let speed = axis.dot(direction);
        if speed * speed <= ACROSS * axis.length_squared() || speed.abs() < NO_AXIS {
            return;
        }
        let axis = axis * 1f64.copysign(speed);
        let speed = speed.abs();
        let (on_a, on_b) = (shadow(a, axis), shadow(b, axis));
        let (to_enter, to_leave) = (on_b[0] - on_a[1], on_b[1] - on_a[0]);
        if to_enter > (self.enter + ROUNDING) * speed {
            (self.enter, self.enter_normal) = (to_enter / speed, -axis);
        }
        if to_leave < (self.leave - ROUNDING) * speed {
            (self.leave, self.leave_normal) = (to_leave / speed, axis);
        }
    }
}

#[inline]
fn side_vectors(&[a, b, c]: &Triangle) -> [Vec3; 3] {
    [b - a, c - b, a - c]
}

/// As `shadow_of`, without its start from infinity.
#[inline(always)]
fn shadow(triangle: &Triangle, axis: Vec3) -> [f64; 2] {
    let [a, b, c] = [triangle[0].dot(axis), triangle[1].dot(axis), triangle[2].dot(axis)];
    let less = |p: f64, q: f64| if p < q { p } else { q };
    let more = |p: f64, q: f64| if p > q { p } else { q };
    [less(less(a, b), c), more(more(a, b), c)]
}
