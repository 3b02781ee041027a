//! The separating axis test for any two convex solids.

use super::convex::{Convex, Edge};
use super::sat::{PARALLEL, Shadows};
use super::{Obb, Vec3, shadow_of};

/// The shadows on every axis that can separate the pair or give its depth: the face normals, and
/// the cross products of those edge pairs that make a face of the Minkowski difference (Gregorius,
/// "The Separating Axis Test between Convex Polyhedra", 2013). `a_frame` places A in B's frame.
pub fn shadows<'a>(a: &'a Convex, a_frame: &'a Obb, b: &'a Convex) -> impl Iterator<Item = Shadows> + 'a {
    let normals = a.faces.iter().map(|face| a_frame.axes * face.normal).chain(b.faces.iter().map(|face| face.normal));
    let crosses = a.edges.iter().flat_map(move |edge| {
        let arc = edge.faces.map(|face| a_frame.axes * a.faces[face].normal);
        let pole = arc[1].cross(arc[0]);
        let along = a_frame.axes * (edge.ends[1] - edge.ends[0]);
        b.edges.iter().filter(move |other| arcs_cross(arc, pole, b, other)).filter_map(move |other| {
            let cross = along.normalize().cross((other.ends[1] - other.ends[0]).normalize());
            (cross.length() > PARALLEL).then(|| cross.normalize())
        })
    });
    normals.chain(crosses).map(|direction| {
        let middle = a_frame.center.dot(direction);
        let of_a = shadow_of(&a.vertices, a_frame.local_direction(direction)).map(|end| end + middle);
        Shadows { direction, a: of_a, b: shadow_of(&b.vertices, direction) }
    })
}

/// Whether the arc between an edge's two normals crosses the mirrored arc of B's `edge` on the sphere.
#[inline]
fn arcs_cross(arc: [Vec3; 2], pole: Vec3, b: &Convex, edge: &Edge) -> bool {
    let [c, d] = edge.faces.map(|face| -b.faces[face].normal);
    let (c_side, d_side) = (c.dot(pole), d.dot(pole));
    c_side * d_side < 0.0 && {
        let other_pole = d.cross(c);
        let (first, second) = (arc[0].dot(other_pole), arc[1].dot(other_pole));
        first * second < 0.0 && c_side * second > 0.0
    }
}
