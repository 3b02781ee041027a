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

    /// Whether any faces meet, or else one holds the other whole.
    pub fn meets(&self, obstacle: &Convex) -> bool {
        self.faces.iter().any(|face| obstacle.surface_cuts(face).next().is_some())
            || obstacle.contains(self.faces[0].corners[0])
            || self.faces.iter().all(|face| face.height(obstacle.vertices[0]) <= 0.0)
    }
}
