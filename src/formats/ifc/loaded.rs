//! A model as raw triangles: what the cache holds, and what the reading process sends.

use crate::geometry::{Pose, Quat, Solid, Soup, Substance, Vec3};
use crate::model::{Model, Skipped};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Shapes whose vertices round alike to this are copies.
const SAME_VERTEX: f64 = 1e-7;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Triangles {
    vertices: Vec<[f64; 3]>,
    indices: Vec<[u32; 3]>,
}

impl Triangles {
    fn of(soup: &Soup, local: impl Fn(Vec3) -> Vec3) -> Self {
        let Soup { vertices, triangles } = soup.welded();
        Self { vertices: vertices.into_iter().map(|vertex| local(vertex).to_array()).collect(), indices: triangles }
    }

    fn into_solid(self) -> Option<Solid> {
        let vertices = self.vertices.into_iter().map(Vec3::from_array).collect();
        Solid::from_soup(&Soup { vertices, triangles: self.indices })
    }
}

/// The shape of an element, about one of its own vertices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RawShape {
    body: Triangles,
    zone: Triangles,
    substance: Substance,
}

impl RawShape {
    /// The shape, and where its origin is. `turn` is taken out of it.
    pub(super) fn new(body: &Soup, zone: &Soup, substance: Substance, turn: Quat) -> (Self, Vec3) {
        let origin = body.triangles.first().map_or(Vec3::ZERO, |triangle| body.vertices[triangle[0] as usize]);
        let local = |vertex: Vec3| turn.inverse() * (vertex - origin);
        (Self { body: Triangles::of(body, local), zone: Triangles::of(zone, local), substance }, origin)
    }

    /// The same for copies.
    pub(super) fn key(&self) -> u128 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        hasher.update(&[self.substance as u8]);
        for part in [&self.body, &self.zone] {
            let rounded: Vec<i64> =
                part.vertices.iter().flatten().map(|part| (part / SAME_VERTEX).round() as i64).collect();
            hasher.update(bytemuck::cast_slice(&rounded));
            hasher.update(bytemuck::cast_slice(&part.indices));
        }
        hasher.digest128()
    }

    fn into_solid(self) -> Option<Solid> {
        let body = self.body.into_solid()?;
        match self.zone.into_solid() {
            None if self.substance == Substance::Material => Some(body),
            zone => Some(body.made_of(self.substance, zone.map(|zone| zone.made_of(Substance::Zone, None)))),
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Loaded {
    pub model: Model,
    /// Copies of a shape share one entry.
    pub shapes: Vec<RawShape>,
    /// For each of the model's facts, its shape and where that shape's origin is.
    pub placements: Vec<(u32, [f64; 3])>,
    /// The turn of all shapes, as a quaternion. It is the site's, so that boxes are fitted square to the building.
    pub turn: [f64; 4],
    pub fingerprint: u64,
}

impl Loaded {
    /// Fits boxes to the shapes. Elements that turn out to have no surface are listed as skipped.
    pub fn into_solids(self) -> (Model, Vec<Solid>) {
        let shapes: Vec<Option<Solid>> = self.shapes.into_par_iter().map(RawShape::into_solid).collect();
        let turn = Quat::from_array(self.turn);
        let mut model = self.model;
        let mut solids = Vec::new();
        for (facts, (shape, origin)) in std::mem::take(&mut model.facts).into_iter().zip(self.placements) {
            match &shapes[shape as usize] {
                Some(solid) => {
                    solids.push(solid.placed(&Pose::from_parts(Vec3::from_array(origin), turn)));
                    model.facts.push(facts);
                }
                None => model.skipped.push(Skipped {
                    id: facts.id,
                    name: facts.name,
                    reason: "its shape has no surface".into(),
                }),
            }
        }
        (model, solids)
    }
}
