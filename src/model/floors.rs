//! The levels of the floors, and which storey a point is in.

use super::{Building, ElementId};
use crate::geometry::{Aabb, Vec3};
use rustc_hash::FxHashMap;

/// The classes that stand on a floor, the more telling first.
const STANDING: [&str; 2] = ["IfcDoor", "IfcWall"];
/// Two files' levels for one floor can differ by this, as a slab's top and its finish do.
const SAME_FLOOR: f64 = 0.3;
/// A point this little below a floor is on it.
const ON_FLOOR: f64 = 0.001;
/// A file's storeys hold for this far beyond its elements in plan.
const BEYOND_EXTENT: f64 = 2.0;

/// A storey whose level is known.
#[derive(Clone, Debug)]
pub struct Floor {
    pub name: String,
    /// World Z.
    pub level: f64,
    /// No file gives the level. It is where most doors, or else most walls, of storeys with its name begin.
    pub is_guessed: bool,
    file: u32,
    /// Its index among its file's storeys.
    storey: u32,
    /// In plan, the building that it is a floor of, as far as its file has it.
    plan: Aabb,
}

/// Lowest first.
#[derive(Debug, Default)]
pub struct Floors(Vec<Floor>);

impl Floors {
    pub(super) fn new(building: &Building) -> Self {
        let mut plans = FxHashMap::<(u32, u32), Aabb>::default();
        for id in building.ids() {
            if let Some(storey) = building.storey(id) {
                let element = building.element(id);
                let plan = plans.entry((element.file, storey.building)).or_insert(Aabb::EMPTY);
                *plan = plan.union(&element.solid.obb.aabb());
            }
        }
        let storeys = || {
            let files = (0..).zip(&building.files);
            files.flat_map(|(index, file)| {
                (0..).zip(&file.model.storeys).map(move |(place, storey)| (index, place, storey))
            })
        };
        let stated = |file: u32, elevation: Option<f64>| {
            Some(elevation? + building.files[file as usize].world_from_file().translation.z)
        };
        let guesses = std::cell::LazyCell::new(|| guessed_levels(building));
        let mut floors = Vec::new();
        for (file, place, storey) in storeys() {
            let mut namesakes = storeys().filter(|(_, _, other)| other.name == storey.name);
            let known = stated(file, storey.elevation)
                .or_else(|| namesakes.find_map(|(file, _, other)| stated(file, other.elevation)));
            floors.extend(known.or_else(|| guesses.get(storey.name.as_str()).copied()).map(|level| Floor {
                name: storey.name.clone(),
                level,
                is_guessed: known.is_none(),
                file,
                storey: place,
                plan: plans.get(&(file, storey.building)).copied().unwrap_or(Aabb::EMPTY),
            }));
        }
        floors.sort_by(|a, b| a.level.total_cmp(&b.level));
        Self(floors)
    }

    pub fn of_file(&self, file: u32) -> impl Iterator<Item = &Floor> {
        self.0.iter().filter(move |floor| floor.file == file)
    }

    /// That of the storey which the element's file puts it in.
    pub fn of(&self, building: &Building, id: ElementId) -> Option<&Floor> {
        let storey = building.facts(id).storey?;
        self.of_file(building.element(id).file).find(|floor| floor.storey == storey)
    }

    /// The highest floor at or under a point, or else the lowest. Where several files have it, the earliest of
    /// `preferred` gives its name.
    pub fn at(&self, point: Vec3, preferred: &[u32]) -> Option<&Floor> {
        let is_there = |floor: &&Floor| floor.plan.grown(BEYOND_EXTENT).contains(point.with_z(floor.plan.center().z));
        let there = || self.0.iter().filter(is_there);
        let nearest = there().rfind(|floor| floor.level <= point.z + ON_FLOOR).or_else(|| there().next())?;
        let same = there().filter(|floor| (floor.level - nearest.level).abs() <= SAME_FLOOR);
        let rank = |floor: &Floor| preferred.iter().position(|file| *file == floor.file).unwrap_or(usize::MAX);
        let distance = |floor: &Floor| (floor.level - nearest.level).abs();
        same.min_by(|a, b| rank(a).cmp(&rank(b)).then(distance(a).total_cmp(&distance(b))))
    }

    /// One for each level, lowest first. Files seldom agree on a level to the millimetre, or on its name.
    pub fn distinct(&self) -> Vec<&Floor> {
        let mut floors = Vec::from_iter(&self.0);
        floors.dedup_by(|later, first| later.level - first.level <= SAME_FLOOR);
        floors
    }

    /// Sorts storeys by height. Those of no known height come last, by name.
    pub fn sort_key<'a>(&self, name: &'a str) -> (usize, &'a str) {
        (self.0.iter().position(|floor| floor.name == name).unwrap_or(usize::MAX - usize::from(!name.is_empty())), name)
    }
}

/// By the name of a storey, the world Z at which most of its doors, or else most of its walls, begin.
fn guessed_levels(building: &Building) -> FxHashMap<&str, f64> {
    let mut counts = FxHashMap::<(&str, usize, i64), usize>::default();
    for id in building.ids().filter(|&id| !building.storey_name(id).is_empty()) {
        if let Some(rank) = STANDING.iter().position(|class| building.class(id).is(class)) {
            let millimetres = (building.element(id).solid.obb.aabb().min.z * 1000.0).round() as i64;
            *counts.entry((building.storey_name(id), rank, millimetres)).or_default() += 1;
        }
    }
    let mut worst_first: Vec<_> = counts.into_iter().collect();
    worst_first.sort_by_key(|&((_, rank, level), count)| (std::cmp::Reverse(rank), count, -level));
    worst_first.into_iter().map(|((name, _, level), _)| (name, level as f64 / 1000.0)).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_storey_with_no_elevation_takes_its_floor_from_its_doors() {
        let folder = tempfile::tempdir().unwrap();
        let no_level = VOID.replace("(0.,0.,4.)", "(0.,0.,0.)").replace(".ELEMENT.,4.)", ".ELEMENT.,$)");
        let floors = [no_level.clone(), no_level.replace("IFCBEAM", "IFCDOOR")].map(|model| {
            let workspace = open(&[write(folder.path(), "a.ifc", model)]);
            workspace.building().floor(id(&workspace, "first")).map(|floor| (floor.level, floor.is_guessed))
        });
        assert_eq!(floors, [None, Some((3.0, true))]);
    }
}
