//! Building meshes: boxes, and profiles swept along paths.

use super::{Obb, Soup, Vec2, Vec3, across};
use std::f64::consts::TAU;

pub fn cuboid(obb: &Obb) -> Soup {
    let halves = |[a, b, c, d]: [usize; 4]| [[a, b, c], [a, c, d]].map(|triangle| triangle.map(|i| i as u32));
    Soup { vertices: obb.corners().to_vec(), triangles: Obb::FACES.into_iter().flat_map(halves).collect() }
}

/// A cross-section: an anticlockwise outline, and the triangles that fill it.
#[derive(Clone, Debug)]
pub struct Profile {
    pub outline: Vec<Vec2>,
    fill: Vec<[u32; 3]>,
}

impl Profile {
    fn convex(outline: Vec<Vec2>) -> Self {
        Self { fill: (1..outline.len() as u32 - 1).map(|i| [0, i, i + 1]).collect(), outline }
    }

    pub fn rectangle(width: f64, height: f64) -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        Self::convex(corners.map(|(x, y)| Vec2::new(x * width, y * height) / 2.0).to_vec())
    }

    pub fn circle(radius: f64, sides: usize) -> Self {
        Self::convex((0..sides).map(|i| Vec2::from_angle(TAU * i as f64 / sides as f64) * radius).collect())
    }

    pub fn i_section(width: f64, height: f64, web: f64, flange: f64) -> Self {
        let (x, y, w, f) = (width / 2.0, height / 2.0, web / 2.0, height / 2.0 - flange);
        let right = [(x, -y), (x, -f), (w, -f), (w, f), (x, f), (x, y)].map(|(x, y)| Vec2::new(x, y));
        let outline = right.into_iter().chain(right.map(|corner| -corner)).collect();
        let fill = [[0, 1, 2], [11, 0, 2], [11, 2, 9], [11, 9, 10], [9, 2, 3]];
        Self { outline, fill: fill.into_iter().chain(fill.map(|triangle| triangle.map(|i| (i + 6) % 12))).collect() }
    }

    /// A closed solid through `stations`, each an origin with the profile's X and Y directions.
    /// The path must run along X × Y.
    pub fn loft(&self, stations: &[[Vec3; 3]]) -> Soup {
        let count = self.outline.len() as u32;
        let ring = |&[origin, x, y]: &[Vec3; 3]| self.outline.iter().map(move |p| origin + x * p.x + y * p.y);
        let mut soup = Soup { vertices: stations.iter().flat_map(ring).collect(), triangles: Vec::new() };
        let last = (stations.len() as u32 - 1) * count;
        for base in (0..last).step_by(count as usize) {
            for (p, q) in (0..count).map(|i| (base + i, base + (i + 1) % count)) {
                soup.triangles.extend([[p, q, q + count], [p, q + count, p + count]]);
            }
        }
        for &[a, b, c] in &self.fill {
            soup.triangles.extend([[a, c, b], [last + a, last + b, last + c]]);
        }
        soup
    }

    /// A straight length with the profile's Y as near to vertical as it can be.
    pub fn extrude(&self, from: Vec3, to: Vec3) -> Soup {
        let [x, y] = profile_axes((to - from).normalize());
        self.loft(&[[from, x, y], [to, x, y]])
    }
}

/// The directions of a profile's X and Y on a straight that runs along the unit `axis`.
pub fn profile_axes(axis: Vec3) -> [Vec3; 2] {
    let [_, up] = across(axis);
    [up.cross(axis), up]
}
