//! The flat faces of a shape, for finding joints.

use super::shells::for_each_edge;
use super::triangle::{area_vector, centroid};
use super::{Mesh, Obb, SKIN, Soup, Vec3, stored};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Some exports round vertices to a millimetre, so a flat face can be this uneven.
const UNEVENNESS: f64 = 0.0015;
/// Faces that meet at more than about 32° show an edge. The facets of a round duct do not.
pub(super) const CREASE_COSINE: f64 = 0.85;

/// A flat face, or the mouth of an open mesh.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FlatFace {
    #[serde(with = "stored::vector")]
    pub center: Vec3,
    #[serde(with = "stored::vector")]
    pub normal: Vec3,
    /// From the centre to the furthest corner.
    pub radius: f64,
    pub is_round: bool,
}

impl FlatFace {
    /// A face of a shape, where that stands in `frame`.
    pub fn placed(&self, frame: &Obb) -> Self {
        Self { center: frame.world_point(self.center), normal: frame.axes * self.normal, ..*self }
    }
}

/// The faces that could be the end of a duct or pipe: flat, and bounded by sharp edges.
pub(super) fn end_faces(mesh: &Mesh) -> Vec<FlatFace> {
    // Each side points to the next that shares its edge, round in a ring. Shells that start on the
    // same face, as in Revit's round takeoffs, put more than two on an edge.
    let mut ring = vec![0; mesh.indices.len() * 3];
    for_each_edge(mesh.vertices.len(), &mesh.indices, |uses| {
        let mut before = uses[uses.len() - 1].slot as usize;
        for edge in uses {
            ring[before] = edge.slot as usize;
            before = edge.slot as usize;
        }
    });
    let sharing = |side: usize| {
        std::iter::successors(Some(ring[side]), |&slot| Some(ring[slot])).take_while(move |&slot| slot != side)
    };
    let areas: Vec<Vec3> = (0..mesh.indices.len()).map(|i| area_vector(&mesh.triangle(i))).collect();
    let normals: Vec<Vec3> = areas.iter().map(|area| area.normalize_or_zero()).collect();
    let mut order: Vec<usize> = (0..areas.len()).collect();
    order.sort_by_cached_key(|&i| std::cmp::Reverse((areas[i].length_squared() as f32).to_bits()));
    let (mut taken, mut members, mut found) = (vec![false; areas.len()], Vec::new(), Vec::new());
    for seed in order {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        members.clear();
        members.push(seed);
        let mut next = 0;
        let mut area = areas[seed];
        while let Some(&here) = members.get(next) {
            next += 1;
            for other in (here * 3..here * 3 + 3).flat_map(sharing).map(|slot| slot / 3) {
                if !taken[other]
                    && (normals[other].dot(normals[here]) > CREASE_COSINE || is_sliver(mesh, other, normals[seed]))
                {
                    taken[other] = true;
                    area += areas[other];
                    members.push(other);
                }
            }
        }
        let Some(normal) = area.try_normalize() else { continue };
        let weighted: Vec3 = members.iter().map(|&i| centroid(&mesh.triangle(i)) * areas[i].dot(normal)).sum();
        found.extend(flat_face(weighted / area.length(), normal, members.iter().flat_map(|&i| mesh.triangle(i))));
    }
    found.extend(mouths(mesh, &ring));
    found
}

/// Whether a triangle is too thin, and too nearly across `normal`, for its own normal to count.
fn is_sliver(mesh: &Mesh, index: usize, normal: Vec3) -> bool {
    let corners = mesh.triangle(index);
    let [low, high] = super::shadow_of(&corners, normal);
    let longest = || super::lines::sides(&corners).map(|[p, q]| p.distance_squared(q)).fold(0.0, f64::max).sqrt();
    high - low < UNEVENNESS && area_vector(&corners).length() < longest() * UNEVENNESS / 2.0
}

fn flat_face(center: Vec3, normal: Vec3, corners: impl Iterator<Item = Vec3> + Clone) -> Option<FlatFace> {
    let mut radius = 0.0f64;
    for corner in corners.clone() {
        if (corner - center).dot(normal).abs() > UNEVENNESS {
            return None;
        }
        radius = radius.max(corner.distance_squared(center));
    }
    let radius = radius.sqrt();
    Some(FlatFace { center, normal, radius, is_round: is_round(normal, radius, corners.map(|corner| corner - center)) })
}

/// Whether its furthest corners lie all round it, as a hexagon's do and a square's do not. They are measured from its centre.
fn is_round(normal: Vec3, radius: f64, corners: impl Iterator<Item = Vec3>) -> bool {
    const SECTORS: u32 = 32;
    /// Between the corners of a hexagon, fewer sectors than this are empty in a row.
    const WIDEST_GAP: u32 = 6;
    const OUT_OF_ROUND: f64 = 0.05;
    let (x, y) = normal.any_orthonormal_pair();
    let least = radius - UNEVENNESS.max(OUT_OF_ROUND * radius);
    let mut sectors = 0u32;
    for corner in corners.filter(|corner| corner.length() >= least) {
        let turns = corner.dot(y).atan2(corner.dot(x)) / std::f64::consts::TAU;
        sectors |= 1 << (((turns + 1.0) * f64::from(SECTORS)) as u32 % SECTORS);
    }
    (0..SECTORS).all(|first| sectors.rotate_right(first).trailing_zeros() < WIDEST_GAP)
}

/// The flat loops of unpaired edges, each as the cap that would close it.
fn mouths(mesh: &Mesh, sharing: &[usize]) -> Vec<FlatFace> {
    let unpaired = (0..sharing.len()).filter(|&slot| sharing[slot] == slot);
    let step_back = |slot: usize| (mesh.indices[slot / 3][(slot + 1) % 3], mesh.indices[slot / 3][slot % 3]);
    let mut next: BTreeMap<u32, u32> = unpaired.map(step_back).collect();
    let mut found = Vec::new();
    while let Some((start, mut here)) = next.pop_first() {
        let mut ring = vec![mesh.vertices[start as usize]];
        while let Some(after) = next.remove(&here) {
            ring.push(mesh.vertices[here as usize]);
            here = after;
        }
        let fan = || super::lines::sides(&ring).map(|[p, q]| [ring[0], p, q]);
        let area: Vec3 = fan().map(|triangle| area_vector(&triangle)).sum();
        if let Some(normal) = area.try_normalize()
            && here == start
        {
            let center = fan().map(|t| centroid(&t) * area_vector(&t).dot(normal)).sum::<Vec3>() / area.length();
            found.extend(flat_face(center, normal, ring.iter().copied()));
        }
    }
    found
}

/// Whether a mesh is two or more flat pieces that do not touch, as the ends of a duct are when its wall is lost.
pub fn is_only_flat_pieces(soup: &Soup) -> bool {
    /// Fewer planes than this enclose nothing.
    const PLANES_OF_A_SOLID: usize = 4;
    let mut planes: Vec<(Vec3, Vec3)> = Vec::new();
    for triangle in soup.corners() {
        let holds = |(origin, normal): &(Vec3, Vec3)| {
            triangle.iter().all(|corner| normal.dot(*corner - *origin).abs() < UNEVENNESS)
        };
        if !planes.iter().any(holds) {
            planes.extend(super::triangle::normal(&triangle).map(|normal| (triangle[0], normal)));
        }
        if planes.len() == PLANES_OF_A_SOLID {
            return false;
        }
    }
    // The sides of an open tray are few and flat too, but they share their edges.
    let on_planes =
        |vertex: &Vec3| planes.iter().filter(|(origin, normal)| normal.dot(*vertex - *origin).abs() < SKIN).count();
    planes.len() > 1 && soup.vertices.iter().all(|vertex| on_planes(vertex) < 2)
}
