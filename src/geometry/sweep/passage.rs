//! One triangle passing through another: the swept volume test at the leaves of two hierarchies.

use crate::geometry::lines::sides;
use crate::geometry::triangle::{Triangle, area_vector};
use crate::geometry::{SKIN, Vec3, shadow_of};

/// Lengths below this are rounding.
const ROUNDING: f64 = 1e-12;
/// A triangle this thin, seen along the move, slides and pushes nothing.
const EDGE_ON: f64 = SKIN / 5.0;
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
    for [from, to] in sides(a).chain(sides(b)) {
        let axis = (to - from).cross(direction);
        let length = axis.length();
        if length < ROUNDING {
            return None;
        }
        let (on_a, on_b) = (shadow_of(a, axis), shadow_of(b, axis));
        let thinnest = (on_a[1] - on_a[0]).min(on_b[1] - on_b[0]);
        if (on_a[1] - on_b[0]).min(on_b[1] - on_a[0]) <= graze * length || thinnest <= EDGE_ON * length {
            return None;
        }
    }
    let (enter, leave) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut found = Passage { enter, leave, enter_normal: -direction, leave_normal: direction };
    let mut narrow = |axis: Vec3| {
        let speed = axis.dot(direction);
        if speed * speed <= ACROSS * axis.length_squared() || speed.abs() < NO_AXIS {
            return;
        }
        let (axis, speed) = (axis * speed.signum(), speed.abs());
        let (on_a, on_b) = (shadow_of(a, axis), shadow_of(b, axis));
        let (enter, leave) = ((on_b[0] - on_a[1]) / speed, (on_b[1] - on_a[0]) / speed);
        if enter > found.enter + ROUNDING {
            (found.enter, found.enter_normal) = (enter, -axis);
        }
        if leave < found.leave - ROUNDING {
            (found.leave, found.leave_normal) = (leave, axis);
        }
    };
    narrow(area_vector(a));
    narrow(area_vector(b));
    for [p, q] in sides(a) {
        sides(b).for_each(|[r, s]| narrow((q - p).cross(s - r)));
    }
    (found.enter.is_finite() && found.leave.is_finite()).then(|| Passage {
        enter_normal: found.enter_normal.normalize(),
        leave_normal: found.leave_normal.normalize(),
        ..found
    })
}
