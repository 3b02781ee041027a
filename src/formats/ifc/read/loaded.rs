//! A model with its shapes: what the cache holds, and what the reading process sends.

use crate::geometry::{Pose, Quat, Solid, Vec3};
use crate::model::Model;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Loaded {
    pub model: Model,
    /// Each stands about one of its own vertices. Copies of a shape share one entry.
    pub shapes: Vec<Solid>,
    /// For each of the model's facts, its shape and where that shape's origin is.
    pub placements: Vec<(u32, [f64; 3])>,
    /// The turn of all shapes, as a quaternion. It is the site's, so that boxes are fitted square to the building.
    pub turn: [f64; 4],
    pub fingerprint: u64,
}

impl Loaded {
    /// The solid of each of the model's facts, in the file's coordinates.
    pub fn into_solids(self) -> (Model, Vec<Solid>) {
        let turn = Quat::from_array(self.turn);
        let place = |&(shape, origin): &(u32, [f64; 3])| {
            self.shapes[shape as usize].placed(&Pose::from_parts(Vec3::from_array(origin), turn))
        };
        let solids = self.placements.iter().map(place).collect();
        (self.model, solids)
    }
}
