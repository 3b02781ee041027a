//! The storey that a place is on, and its walls, for a key plan.

use super::Record;
use crate::geometry::{Aabb, Vec2, Vec3};
use crate::model::{Building, Construct, Element};
use crate::scene::Layout;

/// What is this near under a floor is on it.
pub const ON_FLOOR: f64 = 0.02;
/// The middle of a run is no further than this from where it meets a slab.
const INTO_SLAB: f64 = 0.4;
/// More than this many would only blacken so small a plan. The longest are kept.
const MOST_WALLS: usize = 500;
/// With fewer walls than this, the beams and the runs say more.
const LEAST_WALLS: usize = 12;
/// What only stands on the floor, or hangs under the next, by this much belongs to another storey.
const OVERLAP: f64 = 0.3;

#[derive(Clone)]
pub struct KeyPlan {
    /// An index into the distinct floors.
    pub storey: usize,
    pub name: String,
    /// Their middle lines.
    pub walls: Vec<[Vec2; 2]>,
    /// Of the whole building, so that the scale is the same on every storey.
    pub bounds: Aabb,
}

impl KeyPlan {
    /// Of the distinct floor with this index.
    pub fn of(building: &Building, storey: usize) -> Self {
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
            walls = lines(|construct| construct == Construct::Wall || !construct.is_flat_host());
        }
        walls.sort_by(|a, b| b[0].distance(b[1]).total_cmp(&a[0].distance(a[1])));
        walls.truncate(MOST_WALLS);
        let name = building.floors.distinct().get(storey).map(|floor| floor.name.clone()).unwrap_or_default();
        Self { storey, name, walls, bounds }
    }
}

fn middle_line(element: &Element) -> [Vec2; 2] {
    let obb = &element.solid.obb;
    let half = obb.reach_in_plan();
    [obb.center.truncate() - half, obb.center.truncate() + half]
}

/// The index of the distinct floor that a point is over.
pub fn storey_at(building: &Building, point: Vec3) -> usize {
    building.floors.distinct().iter().rposition(|floor| floor.level <= point.z + ON_FLOOR).unwrap_or_default()
}

/// That of a clash. A duct that reaches into the slab above it is still on its own storey.
pub fn storey_of(layout: &Layout, record: &Record) -> usize {
    let point = Vec3::from_array(record.seen.point);
    let middle = record.both().map_or(point, |both| layout.solid(layout.building.movable_first(both)[0]).obb.center);
    storey_at(&layout.building, point.with_z(middle.z.clamp(point.z - INTO_SLAB, point.z + INTO_SLAB)))
}

/// From a distinct floor's level to the next one's.
pub fn heights_of(building: &Building, storey: usize) -> Option<[f64; 2]> {
    let floors = building.floors.distinct();
    Some([floors.get(storey)?.level, floors.get(storey + 1).map_or(building.bounds().max.z, |next| next.level)])
}
