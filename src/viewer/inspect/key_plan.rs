//! The walls of the storey that the view is on, for the key plan.

use crate::geometry::{Aabb, Vec2};
use crate::model::{Construct, Element};
use crate::viewer::camera::View;
use crate::viewer::selection::{Sight, heights_of};
use bevy::ecs::prelude::*;

/// More than this many would only blacken so small a plan. The longest are kept.
const MOST_WALLS: usize = 500;
/// With fewer walls than this, the beams and the runs say more.
const LEAST_WALLS: usize = 4;
/// What only stands on the floor, or hangs under the next, by this much belongs to another storey.
const OVERLAP: f64 = 0.3;

#[derive(Resource)]
pub struct KeyPlan {
    storey: Option<usize>,
    pub name: String,
    /// Their middle lines.
    pub walls: Vec<[Vec2; 2]>,
    /// Of the whole building, so that the scale is the same on every storey.
    pub bounds: Aabb,
}

impl Default for KeyPlan {
    fn default() -> Self {
        Self { storey: None, name: String::new(), walls: Vec::new(), bounds: Aabb::EMPTY }
    }
}

pub(super) fn follow(sight: Sight, view: Res<View>, mut plan: ResMut<KeyPlan>) {
    let building = &sight.layout.building;
    let storey = sight.storey(view.camera.target);
    // A new building resets what is hidden.
    if plan.storey == Some(storey) && !sight.hidden.is_changed() {
        return;
    }
    let bounds = building.bounds();
    let [floor, next] = heights_of(building, storey).unwrap_or([bounds.min.z, bounds.max.z]);
    let is_on_storey = |element: &&Element| {
        let own = element.solid.obb.aabb();
        own.max.z > floor + OVERLAP && own.min.z < next - OVERLAP
    };
    let lines = |is_wanted: fn(Construct) -> bool| -> Vec<[Vec2; 2]> {
        building
            .loaded()
            .iter()
            .filter(|element| is_wanted(element.construct))
            .filter(is_on_storey)
            .map(middle_line)
            .collect()
    };
    let mut walls = lines(|construct| construct == Construct::Wall);
    if walls.len() < LEAST_WALLS {
        walls = lines(|construct| construct == Construct::Wall || !construct.is_sheet());
    }
    walls.sort_by(|a, b| b[0].distance(b[1]).total_cmp(&a[0].distance(a[1])));
    walls.truncate(MOST_WALLS);
    let name = building.floors.distinct().get(storey).map(|floor| floor.name.clone()).unwrap_or_default();
    *plan = KeyPlan { storey: Some(storey), name, walls, bounds };
}

fn middle_line(element: &Element) -> [Vec2; 2] {
    let obb = &element.solid.obb;
    let half = obb.reach_in_plan();
    [obb.center.truncate() - half, obb.center.truncate() + half]
}
