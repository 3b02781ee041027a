//! The swept volume of a convex solid, which says whether a move hits anything.

use crate::geometry::Vec3;
use crate::geometry::convex::{Convex, Face};

/// All the space that a convex solid passes through.
pub struct SweptVolume {
    pub faces: Vec<Face>,
}

impl SweptVolume {
    /// Leaves the trailing faces in place, shifts the leading ones, and joins the two along their rim.
    pub fn new(solid: &Convex, by: Vec3) -> Self {
        let leads = |face: &Face| face.normal.dot(by) > 0.0;
        let mut faces: Vec<Face> =
            solid.faces.iter().map(|face| if leads(face) { face.moved(by) } else { face.clone() }).collect();
        for edge in &solid.edges {
            let [p, q] = match edge.faces.map(|face| leads(&solid.faces[face])) {
                [true, false] => edge.ends,
                [false, true] => [edge.ends[1], edge.ends[0]],
                _ => continue,
            };
            faces.extend(Face::new(vec![p, q, q + by, p + by]));
        }
        Self { faces }
    }

    /// The segments in which its faces cut the obstacle's.
    pub fn cuts<'a>(&'a self, obstacle: &'a Convex) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        self.faces.iter().flat_map(|face| obstacle.surface_cuts(face))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.faces.iter().all(|face| face.height(point) <= 0.0)
    }

    /// Whether any faces meet, or else one holds the other whole.
    pub fn meets(&self, obstacle: &Convex) -> bool {
        self.cuts(obstacle).next().is_some()
            || obstacle.contains(self.faces[0].corners[0])
            || self.contains(obstacle.vertices[0])
    }
}
