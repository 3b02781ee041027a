//! Shapes, which copies of an element share, and solids, which are shapes in place.

use super::convex::Convex;
use super::fit::{enclose, fit_box};
use super::triangle::{Triangle, area_vector};
use super::{Aabb, Mat3, Mesh, Obb, Pose, Vec3};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// The triangles on a side of a box cover it a whole number of times, to within this.
const COVER_SLACK: f64 = 1e-4;
/// A mesh within this distance of its box is treated as the box.
const BOX_SLACK: f64 = 1e-5;
/// Vertices are merged on a grid of this many cells a metre.
const WELD_GRID: f64 = 1e6;

/// Triangles as a file gives them: vertices may repeat and faces may point any way.
#[derive(Clone, Debug, Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    #[cfg(test)]
    pub fn append(&mut self, other: &Self) {
        let base = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|i| i + base)));
    }

    /// Merges repeated vertices, and drops unused ones and collapsed triangles.
    fn welded(&self) -> Self {
        let mut known = FxHashMap::with_capacity_and_hasher(self.vertices.len() / 2, Default::default());
        let mut renumbered = vec![u32::MAX; self.vertices.len()];
        let mut out = Self { vertices: Vec::new(), triangles: Vec::with_capacity(self.triangles.len()) };
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|i| {
                let (slot, vertex) = (&mut renumbered[i as usize], self.vertices[i as usize]);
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

/// How much of a shape its box tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A rectangle of a plan scene. It has a height only so that it can be drawn.
    Plan,
    /// The box is the whole shape.
    Box,
    /// The box only bounds the triangles.
    Mesh,
}

/// Triangles in the frame of their box. Whatever else a query needs is built on first use.
#[derive(Debug)]
pub struct Shape {
    pub form: Form,
    pub vertices: Arc<[Vec3]>,
    pub triangles: Arc<[[u32; 3]]>,
    mesh: OnceLock<Box<Mesh>>,
    convex: OnceLock<Option<Box<Convex>>>,
}

impl Shape {
    fn new(form: Form, vertices: Arc<[Vec3]>, triangles: Arc<[[u32; 3]]>) -> Arc<Self> {
        Arc::new(Self { form, vertices, triangles, mesh: OnceLock::new(), convex: OnceLock::new() })
    }

    /// The shells and their hierarchy.
    pub fn mesh(&self) -> &Mesh {
        self.mesh.get_or_init(|| Box::new(Mesh::new(self.vertices.clone(), &self.triangles)))
    }

    /// The shape as faces and edges, if it is convex.
    pub fn convex(&self) -> Option<&Convex> {
        self.convex.get_or_init(|| Convex::of_mesh(self.mesh()).map(Box::new)).as_deref()
    }

    pub fn local_triangles(&self) -> impl Iterator<Item = Triangle> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.vertices[i as usize]))
    }
}

/// A shape placed in the world by its box.
#[derive(Clone, Debug)]
pub struct Solid {
    pub obb: Obb,
    pub shape: Arc<Shape>,
}

impl Solid {
    pub fn cuboid(obb: Obb) -> Self {
        Self::of_box(obb, Form::Box)
    }

    pub fn of_box(obb: Obb, form: Form) -> Self {
        let soup = super::primitives::cuboid(&Obb::aligned(Aabb::around(Vec3::ZERO, obb.half)));
        Self { obb, shape: Shape::new(form, soup.vertices.into(), soup.triangles.into()) }
    }

    /// `None` if no triangle is left once collapsed ones are dropped.
    pub fn from_soup(soup: &Soup) -> Option<Self> {
        // Working about a vertex keeps full precision at survey coordinates.
        let origin = *soup.vertices.first()?;
        let Soup { mut vertices, triangles } = soup.welded();
        if triangles.is_empty() {
            return None;
        }
        vertices.iter_mut().for_each(|vertex| *vertex -= origin);
        let obb = fit_box(&vertices, &triangles);
        vertices.iter_mut().for_each(|vertex| *vertex = obb.local_point(*vertex));
        if fills_box(&vertices, &triangles, obb.half) {
            return Some(Self::cuboid(obb.moved(origin)));
        }
        Some(Self { obb: obb.moved(origin), shape: Shape::new(Form::Mesh, vertices.into(), triangles.into()) })
    }

    /// The convex hull of `points`, or `None` if they lie in a plane.
    pub fn hull(points: &[Vec3]) -> Option<Self> {
        let origin = *points.first()?;
        let near: Vec<Vec3> = points.iter().map(|&point| point - origin).collect();
        let (vertices, triangles) = parry3d::transformation::try_convex_hull(&near).ok()?;
        let solid = Self::from_soup(&Soup { vertices, triangles })?;
        (solid.obb.half.min_element() > super::SKIN).then(|| solid.moved(origin))
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { obb: self.obb.moved(by), shape: self.shape.clone() }
    }

    pub fn placed(&self, pose: &Pose) -> Self {
        Self { obb: self.obb.placed(pose), shape: self.shape.clone() }
    }

    /// The solid with each vertex shifted by `shift` of its world position. The box keeps its axes.
    pub fn deformed(&self, shift: impl Fn(Vec3) -> Vec3) -> Self {
        let frame = &self.obb;
        let shifted = |&local: &Vec3| local + frame.local_direction(shift(frame.world_point(local)));
        let mut vertices: Vec<Vec3> = self.shape.vertices.iter().map(shifted).collect();
        let inner = enclose(&vertices, Mat3::IDENTITY);
        vertices.iter_mut().for_each(|vertex| *vertex -= inner.center);
        let keeps_form = self.shape.form != Form::Mesh && fills_box(&vertices, &self.shape.triangles, inner.half);
        let form = if keeps_form { self.shape.form } else { Form::Mesh };
        let obb = Obb { center: frame.world_point(inner.center), axes: frame.axes, half: inner.half };
        Self { obb, shape: Shape::new(form, vertices.into(), self.shape.triangles.clone()) }
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.shape.vertices.iter().map(|&vertex| self.obb.world_point(vertex))
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + '_ {
        self.shape.local_triangles().map(|triangle| triangle.map(|corner| self.obb.world_point(corner)))
    }

    /// The exact bounds of the vertices, which can be tighter than those of the box.
    pub fn tight_bounds(&self) -> Aabb {
        if self.obb.axes == Mat3::IDENTITY { self.obb.aabb() } else { Aabb::of(self.vertices()) }
    }

    /// The convex solid in world coordinates, if the shape is convex.
    pub fn convex(&self) -> Option<Convex> {
        self.shape.convex().map(|convex| convex.placed(&self.obb))
    }

    /// How far along the unit `direction`, within `range`, the line from `origin` first meets the surface.
    pub fn cast(&self, origin: Vec3, direction: Vec3, range: [f64; 2]) -> Option<f64> {
        let (origin, direction) = (self.obb.local_point(origin), self.obb.local_direction(direction));
        let [enter, leave] = Aabb::around(Vec3::ZERO, self.obb.half + BOX_SLACK).clip_line(origin, direction)?;
        let [from, to] = [range[0].max(enter), range[1].min(leave)];
        if from > to {
            return None;
        }
        match self.shape.convex() {
            Some(convex) => {
                let hits = convex.segment_hits([origin + direction * from, origin + direction * to]);
                hits.first().map(|&hit| (hit - origin).dot(direction))
            }
            None => self.shape.mesh().cast(origin, direction, [from, to]),
        }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let local = self.obb.local_point(point);
        match self.shape.convex() {
            Some(convex) => convex.contains(local),
            None => self.shape.mesh().contains(local),
        }
    }

    pub fn closest_surface_point(&self, point: Vec3) -> Vec3 {
        self.obb.world_point(self.shape.mesh().closest_point(self.obb.local_point(point)))
    }
}

/// Whether the triangles lie on the faces of the box and cover each of them. Revit's rectangular
/// takeoffs cover them two or three times over.
fn fills_box(vertices: &[Vec3], triangles: &[[u32; 3]], half: Vec3) -> bool {
    let mut covered = [0.0; 6];
    for triangle in triangles {
        let corners = triangle.map(|i| vertices[i as usize]);
        let on_face = |&face: &usize| {
            let level = if face % 2 == 0 { -half[face / 2] } else { half[face / 2] };
            corners.iter().all(|corner| (corner[face / 2] - level).abs() <= BOX_SLACK)
        };
        let Some(face) = (0..6).find(on_face) else { return false };
        covered[face] += area_vector(&corners).length() / 2.0;
    }
    let full = |face: usize| 4.0 * half[(face / 2 + 1) % 3] * half[(face / 2 + 2) % 3];
    half.min_element() > BOX_SLACK
        && (0..6)
            .map(|face| covered[face] / full(face))
            .all(|times| (times - times.round().max(1.0)).abs() <= COVER_SLACK)
}
