//! The sharp edges of a shape, for drawing.

use super::faces::CREASE_COSINE;
use super::shells::{EdgeUse, for_each_edge};
use super::triangle::area_vector;
use super::{Shape, Vec3};

/// The edges worth drawing, as pairs of vertex indices: creases and open borders.
pub fn sharp_edges(shape: &Shape) -> Vec<[u32; 2]> {
    let normals: Vec<Vec3> = shape.local_triangles().map(|t| area_vector(&t).normalize_or_zero()).collect();
    let mut edges = Vec::new();
    for_each_edge(shape.vertices.len(), &shape.triangles, |uses| {
        let slot = uses[0].slot as usize;
        let bends = |other: &EdgeUse| normals[slot / 3].dot(normals[other.slot as usize / 3]).abs() < CREASE_COSINE;
        if uses.len() == 1 || uses[1..].iter().any(bends) {
            edges.push([slot % 3, (slot + 1) % 3].map(|corner| shape.triangles[slot / 3][corner]));
        }
    });
    edges
}
