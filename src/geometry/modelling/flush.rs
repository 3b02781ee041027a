//! Making faces that miss each other by microns lie in one plane.
//!
//! Two such faces cross at a glancing angle, along a line that rounding puts anywhere. The slivers between them are
//! thinner than the points that a cut can tell apart.

use crate::geometry::triangle::{Triangle, area_vector, gather};
use crate::geometry::{Soup, Vec3};
use smallvec::SmallVec;

/// The smallest faces of a mesh with more planes than this are left as they are.
const MOST_PLANES: usize = 2000;
/// Planes that meet at a smaller sine than this would draw their corner far along their edge.
const LEAST_SINE: f64 = 0.1;

#[derive(Clone, Copy)]
struct Plane {
    normal: Vec3,
    offset: f64,
}

impl Plane {
    fn of(triangle: &Triangle) -> Option<Self> {
        let normal = area_vector(triangle).try_normalize()?;
        Some(Self { normal, offset: normal.dot(triangle[0]) })
    }

    fn height(&self, point: Vec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    fn holds(&self, triangle: &Triangle, slack: f64) -> bool {
        triangle.iter().all(|&corner| self.height(corner).abs() <= slack)
    }
}

/// Moves each corner onto the planes of its faces. A face that is all within `slack` of an earlier plane takes that.
/// The first soup gives the planes that it has, and then larger faces give theirs to smaller ones.
pub(super) fn make_flush(soups: &mut [Soup], slack: f64) {
    let mut faces: Vec<(usize, [u32; 3], Triangle)> = Vec::new();
    for (owner, soup) in soups.iter().enumerate() {
        faces.extend(soup.triangles.iter().map(|indices| (owner, *indices, gather(&soup.vertices, indices))));
    }
    faces.sort_by_cached_key(|(owner, _, triangle)| {
        (*owner > 0, std::cmp::Reverse(area_vector(triangle).length().to_bits()))
    });
    let mut planes: Vec<Plane> = Vec::new();
    let mut of_corners: Vec<Vec<SmallVec<[Plane; 6]>>> =
        soups.iter().map(|soup| vec![SmallVec::new(); soup.vertices.len()]).collect();
    for (owner, indices, triangle) in faces {
        let plane = match (planes.iter().find(|plane| plane.holds(&triangle, slack)), Plane::of(&triangle)) {
            (Some(&known), _) => known,
            (None, Some(own)) if planes.len() < MOST_PLANES => *planes.push_mut(own),
            _ => continue,
        };
        for index in indices {
            of_corners[owner][index as usize].push(plane);
        }
    }
    for (soup, of_corners) in soups.iter_mut().zip(of_corners) {
        for (corner, planes) in soup.vertices.iter_mut().zip(of_corners) {
            *corner = onto(*corner, &planes);
        }
    }
}

/// The point in as many of the planes as can meet, taken in order. Each step keeps within the planes before it.
fn onto(mut point: Vec3, planes: &[Plane]) -> Vec3 {
    let mut fixed = SmallVec::<[Vec3; 3]>::new();
    for plane in planes {
        let free = fixed.iter().fold(plane.normal, |way, &axis| way.reject_from_normalized(axis));
        let sine = free.length();
        if sine >= LEAST_SINE {
            point -= free * plane.height(point) / (sine * sine);
            fixed.push(free / sine);
        }
    }
    point
}
