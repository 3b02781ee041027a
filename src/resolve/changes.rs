//! The list of changes that a designer takes back to the authoring tool.

use crate::geometry::{SKIN, Vec3, degrees_from_turn};
use crate::model::floors::likely_floor;
use crate::model::length::Units;
use crate::model::{Edit, ElementId};
use crate::scene::Scene;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Change {
    pub element: ElementId,
    /// How far its middle moved.
    pub by: Vec3,
    /// One of its ends stayed, so it was only stretched, though its middle moved.
    pub is_anchored: bool,
    /// Degrees about X, Y and Z.
    pub turn: [f64; 3],
    /// How much further apart its ends are.
    pub lengthening: f64,
    /// Its underside, before and after, above its storey's floor or else above world Z = 0.
    pub bottom: [f64; 2],
    /// The same for its top.
    pub top: [f64; 2],
    pub above_storey: bool,
    /// Where the storey gives no elevation, the world Z that its doors or walls suggest.
    pub likely_floor: Option<f64>,
}

impl Change {
    /// Its move in words.
    pub fn show_move(&self, units: Units) -> String {
        if self.is_anchored { "one end stays".into() } else { units.show_move(self.by) }
    }
}

/// One change for each element that was moved, turned or stretched.
pub fn changes(scene: &Scene) -> Vec<Change> {
    let (building, mut floors) = (scene.building(), FxHashMap::default());
    let change = |(&id, edit): (&ElementId, &Edit)| {
        let (element, floor) = (building.element(id), building.floor_level(id));
        let bounds = [element.solid.tight_bounds(), scene.solid(id).tight_bounds()];
        let center = element.solid.obb.center;
        Change {
            element: id,
            by: edit.point(element, center) - center,
            is_anchored: element
                .spine
                .is_some_and(|spine| spine.ends.iter().any(|&end| edit.point(element, end).distance(end) < SKIN)),
            turn: degrees_from_turn(edit.turn),
            lengthening: edit
                .spine(element)
                .zip(element.spine)
                .map_or(0.0, |(now, before)| now.length() - before.length()),
            bottom: bounds.map(|bounds| bounds.min.z - floor.unwrap_or_default()),
            top: bounds.map(|bounds| bounds.max.z - floor.unwrap_or_default()),
            above_storey: floor.is_some(),
            likely_floor: floor
                .is_none()
                .then(|| *floors.entry(building.storey_name(id)).or_insert_with(|| likely_floor(building, id)))
                .flatten(),
        }
    };
    let mut list: Vec<Change> = scene.edits().iter().filter(|(_, edit)| !edit.removed).map(change).collect();
    list.sort_by_key(|change| change.element);
    list
}
