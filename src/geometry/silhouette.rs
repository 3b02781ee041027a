//! How much of a box another solid takes up.

use super::lines::clip_polygon;
use super::sat::{self, AxisSet};
use super::{Aabb, Obb, Solid, Vec3};
use smallvec::SmallVec;

/// The bounds, in the window's own frame, of all of the solid's surface that lies in it.
pub fn silhouette(solid: &Solid, window: &Obb) -> Option<Aabb> {
    if !sat::pushes_exceed(&solid.obb, window, AxisSet::Space, 0.0) {
        return None;
    }
    let inside = Aabb::around(Vec3::ZERO, window.half);
    let vertices: Vec<Vec3> = solid.vertices().map(|vertex| window.local_point(vertex)).collect();
    let mut found = Aabb::EMPTY;
    for &[a, b, c] in solid.shape.triangles.iter() {
        let corners @ [a, b, c] = [vertices[a as usize], vertices[b as usize], vertices[c as usize]];
        let bounds = Aabb { min: a.min(b).min(c), max: a.max(b).max(c) };
        if !bounds.overlaps(&inside) || found.holds(&bounds.intersection(&inside)) {
            continue;
        }
        let mut polygon = SmallVec::<[Vec3; 9]>::from_slice(&corners);
        for axis in 0..3 {
            for (side, furthest) in [(-1.0, bounds.min[axis]), (1.0, bounds.max[axis])] {
                if side * furthest > window.half[axis] {
                    polygon = clip_polygon(&polygon, |point| side * point[axis] - window.half[axis]);
                }
            }
        }
        found = found.union(&Aabb::of(polygon));
    }
    (!found.is_empty()).then_some(found)
}
