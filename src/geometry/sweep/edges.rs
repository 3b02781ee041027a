//! Swept edges, which say how far a solid gets and where it touches.

use super::Impact;
use crate::geometry::convex::Convex;
use crate::geometry::convex_sat::shadows;
use crate::geometry::lines::{clip_segment, sides};
use crate::geometry::sat::least_push;
use crate::geometry::{Obb, Quat, SKIN, Vec3};

/// A flat convex polygon and its unit normal.
pub type Polygon<'a> = (&'a [Vec3], Vec3);

/// Extrudes the mover's edges forward to meet the obstacle's face, and the obstacle's edges backward
/// to meet the mover's. Each meeting gives a distance travelled and the point of contact.
pub fn meetings(mover: Polygon, direction: Vec3, obstacle: Polygon, found: &mut Vec<(f64, Vec3)>) {
    extrude(mover.0, direction, obstacle, |distance, on_edge| found.push((distance, on_edge + direction * distance)));
    extrude(obstacle.0, -direction, mover, |distance, on_edge| found.push((distance, on_edge)));
}

/// The surface swept by an edge meets a face in a segment. Reports both ends of each such segment,
/// as the distance swept and the point of the edge that gets there.
pub fn extrude(edges: &[Vec3], direction: Vec3, (face, normal): Polygon, mut report: impl FnMut(f64, Vec3)) {
    let closing = normal.dot(direction);
    if closing.abs() < 1e-9 {
        return;
    }
    for edge in sides(edges) {
        let over_face = sides(face).try_fold(edge, |part, [from, to]| {
            let outward = (to - from).cross(direction).normalize_or_zero() * closing.signum();
            clip_segment(part, |point| outward.dot(point - from) - 1e-10)
        });
        for point in over_face.into_iter().flatten() {
            report(normal.dot(face[0] - point) / closing, point);
        }
    }
}

/// The first contact of two convex solids that start apart.
pub fn first_impact(mover: &Convex, by: Vec3, obstacle: &Convex) -> Option<Impact> {
    let direction = by.try_normalize()?;
    let mut found = Vec::new();
    for leading in mover.faces.iter().filter(|face| face.faces(direction)) {
        for opposing in obstacle.faces.iter().filter(|face| face.faces(-direction)) {
            meetings((&leading.corners, leading.normal), direction, (&opposing.corners, opposing.normal), &mut found);
        }
    }
    let distance = found.iter().map(|meeting| meeting.0).reduce(f64::min)?;
    if !(-SKIN..=by.length()).contains(&distance) {
        return None;
    }
    let arrived = Obb::new(direction * distance, Vec3::ZERO, Quat::IDENTITY);
    let (touching, _) = least_push(shadows(mover, &arrived, obstacle));
    Impact::earliest(&found, touching.way_out())
}
