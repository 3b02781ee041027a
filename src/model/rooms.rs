//! The rooms of a building, from its `IfcSpace`s, and which of them a point is in.

use super::RawSpace;
use crate::geometry::lines::{closest_on_segment, sides};
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{BoxIndex, Obb, Pose, Solid, Soup, Vec3};
use std::cmp::Reverse;

/// A point in a wall belongs to a room that is within this of it.
const THROUGH_WALL: f64 = 0.3;
/// The void above a room's ceiling belongs to it, up to the next level or else this far.
const TALLEST_VOID: f64 = 2.5;
/// A point this little below a room's floor is on it.
const ON_FLOOR: f64 = 0.02;
/// A floor that is less than this above another is on the same storey.
const LOWEST_STOREY: f64 = 1.0;
/// The least upright part of the normal of a floor.
const LEVEL: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Room {
    /// Such as `Hallway A201`.
    pub name: String,
    pub obb: Obb,
    /// The world Z of its floor and of its top.
    pub bottom: f64,
    pub top: f64,
    /// Its floor, each triangle anticlockwise from above.
    pub floor: Vec<Triangle>,
}

impl Room {
    pub(super) fn new(raw: &RawSpace, pose: &Pose) -> Option<Self> {
        let vertices = raw.vertices.iter().copied().map(Vec3::from_array).collect();
        let solid = Solid::from_soup(&Soup { vertices, triangles: raw.triangles.clone() })?.placed(pose);
        let bounds = solid.tight_bounds();
        let mut floor = Vec::new();
        for mut corners in solid.triangles() {
            let rise = triangle::normal(&corners).map_or(0.0, |normal| normal.z);
            if rise.abs() > LEVEL && triangle::centroid(&corners).z < bounds.min.z + LOWEST_STOREY {
                if rise < 0.0 {
                    corners.reverse();
                }
                floor.push(corners);
            }
        }
        Some(Self { name: raw.name.clone(), obb: solid.obb, bottom: bounds.min.z, top: bounds.max.z, floor })
    }

    /// How far a point is outside it in plan.
    pub fn distance_in_plan(&self, point: Vec3) -> f64 {
        let point = point.with_z(0.0);
        let mut least = f64::INFINITY;
        for corners in &self.floor {
            let flat = corners.map(|corner| corner.with_z(0.0));
            if sides(&flat).all(|[from, to]| (to - from).cross(point - from).z >= 0.0) {
                return 0.0;
            }
            least = sides(&flat).map(|side| closest_on_segment(point, side).distance(point)).fold(least, f64::min);
        }
        least
    }

    pub fn area(&self) -> f64 {
        self.floor.iter().map(|corners| triangle::area_vector(corners).z / 2.0).sum()
    }
}

#[derive(Clone, Default)]
pub struct Rooms {
    /// Those of the architect's model first, since a services model often repeats them under names of its own.
    all: Vec<Room>,
    index: BoxIndex<usize>,
}

impl std::fmt::Debug for Rooms {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.all.iter().map(|room| &room.name)).finish()
    }
}

impl Rooms {
    pub(super) fn new(all: Vec<Room>) -> Self {
        let mut index = BoxIndex::default();
        for (place, room) in all.iter().enumerate() {
            index.insert(&room.obb.swept_upright(TALLEST_VOID).aabb().grown(THROUGH_WALL), place);
        }
        Self { all, index }
    }

    /// The room that a point is in, in the wall of, or in the ceiling void of. `level` is that of the floor under the point.
    pub(super) fn at(&self, point: Vec3, level: Option<f64>) -> Option<&Room> {
        let mut found = Vec::new();
        for place in self.index.search(|bounds| bounds.contains(point)) {
            let room = &self.all[place];
            let is_storey_above = level.is_some_and(|level| level > room.bottom + LOWEST_STOREY);
            let is_at_height = point.z >= room.bottom - ON_FLOOR && (point.z <= room.top || !is_storey_above);
            let distance = room.distance_in_plan(point);
            if is_at_height && distance <= THROUGH_WALL {
                found.push((place, distance));
            }
        }
        let highest = found.iter().map(|&(place, _)| self.all[place].bottom).fold(f64::MIN, f64::max);
        let (place, _) = found.into_iter().min_by_key(|&(place, distance)| {
            let is_on_highest = self.all[place].bottom > highest - LOWEST_STOREY;
            (Reverse(is_on_highest), (distance * 100.0).round() as u32, place)
        })?;
        Some(&self.all[place])
    }

    pub fn all(&self) -> &[Room] {
        &self.all
    }

    /// Each once, in alphabetical order.
    pub fn names(&self) -> Vec<&str> {
        let names = std::collections::BTreeSet::from_iter(self.all.iter().map(|room| room.name.as_str()));
        names.into_iter().collect()
    }
}
