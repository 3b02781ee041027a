//! The heights at which a building has floors, by its slabs and doors.

use super::floors::SAME_FLOOR;
use super::length::round_to;
use super::{Building, Construct, Element, ElementId};
use std::collections::BTreeMap;

/// A door says as much as this many square metres of slab.
const DOOR_AREA: f64 = 10.0;
/// A floor has this share of the largest one's area. Landings, plinths and canopies have less.
const LEAST_SHARE: f64 = 0.04;
/// A finish or a screed counts as the floor if it covers this share of what the slab does.
const FINISH_SHARE: f64 = 0.5;
/// Of two heights that are nearer than this, one is a step or an upstand.
const LOWEST_STOREY: f64 = 1.2;
/// The least upright part of the normal of a level slab.
const LEVEL: f64 = 0.999;

#[derive(Clone, Copy, Default)]
struct Signs {
    area: f64,
    doors: f64,
}

impl Signs {
    fn weight(&self) -> f64 {
        self.area + DOOR_AREA * self.doors
    }
}

/// Whether it is a slab, a flat roof or a flooring, and lies level.
pub(super) fn is_deck(element: &Element) -> bool {
    let obb = &element.solid.obb;
    matches!(element.construct, Construct::Slab | Construct::Roof | Construct::Finish)
        && obb.axis(obb.half.min_position()).z.abs() > LEVEL
}

fn millimetres(height: f64) -> i64 {
    (height * 1000.0).round() as i64
}

/// By world Z in millimetres. The feet of walls stand in where there is no slab and no door.
fn signs(building: &Building, ids: &[ElementId]) -> BTreeMap<i64, Signs> {
    let mut signs = BTreeMap::<i64, Signs>::new();
    let mut of_walls = BTreeMap::<i64, Signs>::new();
    for element in ids.iter().map(|&id| building.element(id)) {
        let obb = &element.solid.obb;
        if is_deck(element) {
            let [_, width, length] = obb.sorted_sizes();
            signs.entry(millimetres(obb.aabb().max.z)).or_default().area += width * length;
        } else if element.construct == Construct::Door {
            signs.entry(millimetres(obb.aabb().min.z)).or_default().doors += 1.0;
        } else if element.construct == Construct::Wall {
            of_walls.entry(millimetres(obb.aabb().min.z)).or_default().doors += 1.0;
        }
    }
    if signs.is_empty() { of_walls } else { signs }
}

/// Where most doors begin, or else the highest surface that covers much of the floor.
fn walking_level(near: &[(i64, Signs)]) -> Option<i64> {
    let with_doors = near.iter().filter(|(_, signs)| signs.doors > 0.0);
    if let Some((height, _)) = with_doors.max_by(|a, b| a.1.doors.total_cmp(&b.1.doors)) {
        return Some(*height);
    }
    let largest = near.iter().map(|(_, signs)| signs.area).fold(0.0, f64::max);
    near.iter().rfind(|(_, signs)| signs.area >= FINISH_SHARE * largest).map(|(height, _)| *height)
}

/// The world Z of each floor that these elements show, the best founded first.
pub(super) fn find(building: &Building, ids: &[ElementId]) -> Vec<f64> {
    let mut signs = signs(building, ids);
    let mut heights = Vec::new();
    let mut largest: f64 = 0.0;
    while let Some((&middle, _)) = signs.iter().max_by(|a, b| a.1.weight().total_cmp(&b.1.weight())) {
        let reach = millimetres(SAME_FLOOR);
        let near = Vec::from_iter(signs.extract_if(middle - reach..=middle + reach, |_, _| true));
        let weight: f64 = near.iter().map(|(_, signs)| signs.weight()).sum();
        largest = largest.max(weight);
        let height = round_to(walking_level(&near).unwrap_or(middle) as f64 / 1000.0, 3);
        let is_apart = heights.iter().all(|known: &f64| (known - height).abs() >= LOWEST_STOREY);
        if is_apart && weight >= LEAST_SHARE * largest {
            heights.push(height);
        }
    }
    heights
}
