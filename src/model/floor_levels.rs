//! Finding the level of each floor: as a file states it, or else as its doors and walls suggest.

use super::Building;
use super::floors::{Floor, Floors};
use crate::geometry::Aabb;
use rustc_hash::FxHashMap;

/// The classes that stand on a floor, the more telling first.
const STANDING: [&str; 2] = ["IfcDoor", "IfcWall"];

pub(super) fn find(building: &Building) -> Floors {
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
        files
            .flat_map(|(index, file)| (0..).zip(&file.model.storeys).map(move |(place, storey)| (index, place, storey)))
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
    Floors::new(floors)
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
