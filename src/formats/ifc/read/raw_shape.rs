//! The welded triangles of a product, before a box is fitted to them, and how copies are told.

use crate::geometry::{Quat, Solid, Soup, Substance, Vec3};

/// Shapes whose vertices round alike to this are copies.
const SAME_VERTEX: f64 = 1e-7;

/// The shape of an element, about one of its own vertices.
pub struct RawShape {
    body: Soup,
    zone: Soup,
    substance: Substance,
}

impl RawShape {
    /// The shape, and where its origin is. `turn` is taken out of it.
    pub fn new(body: &Soup, zone: &Soup, substance: Substance, turn: Quat) -> (Self, Vec3) {
        let origin = body.corners().next().map_or(Vec3::ZERO, |triangle| triangle[0]);
        let local = |soup: &Soup| {
            let mut welded = soup.welded();
            for vertex in &mut welded.vertices {
                *vertex = turn.inverse() * (*vertex - origin);
            }
            welded
        };
        (Self { body: local(body), zone: local(zone), substance }, origin)
    }

    /// The same for copies.
    pub fn key(&self) -> u128 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        hasher.update(&[self.substance as u8]);
        let steps = |part: f64| (part / SAME_VERTEX + 0.5f64.copysign(part)) as i64;
        for soup in [&self.body, &self.zone] {
            let rounded: Vec<[i64; 3]> =
                soup.vertices.iter().map(|vertex| [steps(vertex.x), steps(vertex.y), steps(vertex.z)]).collect();
            hasher.update(bytemuck::cast_slice(&rounded));
            hasher.update(bytemuck::cast_slice(&soup.triangles));
        }
        hasher.digest128()
    }

    /// `None` if it turns out to have no surface.
    pub fn into_solid(self) -> Option<Solid> {
        let body = Solid::from_welded(self.body)?;
        match Solid::from_welded(self.zone) {
            None if self.substance == Substance::Material => Some(body),
            zone => Some(body.made_of(self.substance, zone.map(|zone| zone.made_of(Substance::Zone, None)))),
        }
    }
}
