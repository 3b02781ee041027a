//! Triangles before anything is known about them.

use super::triangle::{Triangle, area_vector, gather};
use super::{Aabb, Affine, Vec3};
use rustc_hash::FxHashMap;

/// Vertices are merged on a grid of this many cells a metre.
const WELD_GRID: f64 = 1e6;

/// Triangles as a file gives them: vertices may repeat and faces may point any way.
#[derive(Clone, Debug, Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    pub fn of_all<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.append(part));
        all
    }

    pub fn append(&mut self, other: &Self) {
        let base = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|i| i + base)));
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.vertices.iter().copied())
    }

    pub fn corners(&self) -> impl Iterator<Item = Triangle> + '_ {
        self.triangles.iter().map(|triangle| gather(&self.vertices, triangle))
    }

    /// Negative if it is inside out.
    pub fn volume(&self) -> f64 {
        self.corners().map(|triangle| area_vector(&triangle).dot(triangle[0] - self.vertices[0])).sum::<f64>() / 6.0
    }

    #[cfg(test)]
    pub fn area(&self) -> f64 {
        self.corners().map(|triangle| area_vector(&triangle).length()).sum::<f64>() / 2.0
    }

    pub fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        self
    }

    pub fn outward(self) -> Self {
        if self.volume() < 0.0 { self.inside_out() } else { self }
    }

    /// A mirror image still faces outward.
    pub fn mapped(mut self, map: &Affine) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = map.transform_point3(*vertex));
        if map.matrix3.determinant() < 0.0 { self.inside_out() } else { self }
    }

    /// Halves each edge that is longer than `longest`, in all of its triangles alike, until none is.
    pub fn divided(mut self, longest: f64) -> Self {
        let mut middles = FxHashMap::default();
        let mut open = std::mem::take(&mut self.triangles);
        while let Some(mut triangle) = open.pop() {
            let length =
                |k: usize| self.vertices[triangle[k] as usize].distance(self.vertices[triangle[(k + 1) % 3] as usize]);
            let side = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or_default();
            if length(side) <= longest {
                self.triangles.push(triangle);
                continue;
            }
            triangle.rotate_left(side);
            let [a, b, c] = triangle;
            let middle = *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                self.vertices.push(self.vertices[a as usize].midpoint(self.vertices[b as usize]));
                self.vertices.len() as u32 - 1
            });
            open.extend([[a, middle, c], [middle, b, c]]);
        }
        self
    }

    /// Merges repeated vertices, and drops unused ones and collapsed triangles.
    pub fn welded(&self) -> Self {
        let mut known = FxHashMap::with_capacity_and_hasher(self.vertices.len() / 2, Default::default());
        let mut renumbered = vec![u32::MAX; self.vertices.len()];
        let mut out = Self { vertices: Vec::new(), triangles: Vec::with_capacity(self.triangles.len()) };
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|i| {
                let slot = &mut renumbered[i as usize];
                let vertex = self.vertices[i as usize];
                if *slot == u32::MAX {
                    let cell = (vertex * WELD_GRID).to_array().map(|part| (part + 0.5f64.copysign(part)) as i64);
                    *slot = *known.entry(cell).or_insert_with(|| {
                        out.vertices.push(vertex);
                        out.vertices.len() as u32 - 1
                    });
                }
                *slot
            });
            if a != b && b != c && c != a {
                out.triangles.push([a, b, c]);
            }
        }
        out.vertices.shrink_to_fit();
        out
    }
}
