//! The distance that is meant between two things.

use crate::geometry::lines::{closest_on_lines, closest_on_segment};
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Solid, Vec3};

/// Directions within about 1° of each other are parallel.
const PARALLEL: f64 = 0.9998;
/// An edge that leaves a face by less than about 1° runs along it.
const ALONG: f64 = 0.02;

/// `at` is where it was picked.
#[derive(Clone, Debug)]
pub enum Mark {
    Point(Vec3),
    Edge { ends: [Vec3; 2], at: Vec3 },
    Face { at: Vec3, normal: Vec3 },
    Solid(Solid),
}

impl Mark {
    pub fn place(&self) -> Vec3 {
        match self {
            Self::Point(at) | Self::Edge { at, .. } | Self::Face { at, .. } => *at,
            Self::Solid(solid) => solid.obb.center,
        }
    }

    /// Its point that is square across from `point`. An edge and a face go on without end.
    fn foot_of(&self, point: Vec3) -> Vec3 {
        match self {
            Self::Point(at) => *at,
            Self::Edge { ends, at } => at + (point - at).project_onto(ends[1] - ends[0]),
            Self::Face { at, normal } => at + (point - at).reject_from_normalized(*normal),
            Self::Solid(solid) => solid.closest_surface_point(point),
        }
    }
}

/// The two ends of the measurement. It is square to an edge or a face wherever the two have one distance. Faces that
/// slant toward each other have none, so they are measured from where they were picked.
pub fn between(a: &Mark, b: &Mark) -> [Vec3; 2] {
    let square = |from: &Mark, to: &Mark| [from.place(), to.foot_of(from.place())];
    let direction = |ends: &[Vec3; 2]| (ends[1] - ends[0]).normalize_or_zero();
    match (a, b) {
        (Mark::Point(_), _) => square(a, b),
        (Mark::Edge { ends, at }, Mark::Edge { ends: theirs, at: other }) => {
            let [u, v] = [ends, theirs].map(direction);
            let nearest = if u.dot(v).abs() < PARALLEL { closest_on_lines(*at, u, *other, v) } else { None };
            nearest.map_or_else(
                || square(a, b),
                |[own, _]| {
                    let point = closest_on_segment(at + u * own, *ends);
                    [point, closest_on_segment(point, *theirs)]
                },
            )
        }
        (Mark::Edge { ends, .. }, Mark::Face { normal, .. }) if direction(ends).dot(*normal).abs() < ALONG => {
            square(a, b)
        }
        (Mark::Face { normal, .. }, Mark::Face { normal: other, .. }) if normal.dot(*other).abs() > PARALLEL => {
            square(a, b)
        }
        (Mark::Edge { .. } | Mark::Face { .. }, Mark::Face { .. }) => [a.place(), b.place()],
        (Mark::Edge { .. } | Mark::Face { .. }, Mark::Solid(_)) => square(a, b),
        (Mark::Solid(own), Mark::Solid(other)) => {
            let furthest = own.obb.center.distance(other.obb.center) + own.obb.half.length() + other.obb.half.length();
            let nearest = MeshPair::new(own, other).closest_points(furthest, 0.0);
            let nearest = nearest.map_or([a.place(), b.place()], |ends| ends.map(|end| other.obb.world_point(end)));
            // One that is buried in the other has no gap to it.
            if other.contains(nearest[0]) || own.contains(nearest[1]) { [nearest[0]; 2] } else { nearest }
        }
        _ => {
            let [to, from] = between(b, a);
            [from, to]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Vec2;
    use crate::testing::{assert_near, block};

    #[test]
    fn a_distance_is_square_to_edges_and_faces_whichever_comes_first() {
        let edge = |from: [f64; 3], to: [f64; 3]| Mark::Edge { ends: [from.into(), to.into()], at: from.into() };
        let floor = Mark::Face { at: Vec3::new(9.0, 9.0, 0.0), normal: Vec3::Z };
        let rail = edge([0.0, 0.0, 2.0], [4.0, 0.0, 2.0]);
        let cases = [
            (Mark::Point(Vec3::new(1.0, 2.0, 3.0)), floor.clone(), 3.0),
            (Mark::Point(Vec3::new(7.0, 3.0, 6.0)), rail.clone(), 5.0),
            (rail.clone(), floor.clone(), 2.0),
            (rail.clone(), edge([3.0, 0.0, 2.5], [8.0, 0.0, 2.5]), 0.5),
            (rail, edge([2.0, -1.0, 3.0], [2.0, 1.0, 3.0]), 1.0),
            (floor, Mark::Face { at: Vec3::Z * 2.5, normal: Vec3::NEG_Z }, 2.5),
            (Mark::Solid(block([0.0; 3], [1.0; 3])), Mark::Solid(block([4.0, 5.0, 0.0], [6.0; 3])), 5.0),
            (Mark::Solid(block([1.0; 3], [2.0; 3])), Mark::Solid(block([0.0; 3], [6.0; 3])), 0.0),
        ];
        let [from, to] = between(&cases[6].0, &cases[6].1);
        assert!(from.truncate().distance(Vec2::ONE) + to.truncate().distance(Vec2::new(4.0, 5.0)) < 1e-9);
        for (a, b, distance) in cases {
            for [from, to] in [between(&a, &b), between(&b, &a)] {
                assert_near(from.distance(to), distance, 1e-9);
            }
        }
    }
}
