//! Making the project's list of levels from the files' elevations, their slabs and doors, and their storeys' names.

use super::floors::{Floor, Floors, Level, SAME_FLOOR, StatedStorey};
use super::length::rounded;
use super::{Building, Construct, ElementId, floor_heights};
use crate::geometry::Aabb;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::Arc;

/// A level that is nearer than this to a floor, and has no slab of its own, marks a ceiling or the top of steel.
const LOWEST_STOREY: f64 = 2.0;

impl Building {
    /// Puts the user's levels in the place of those that the files give. With none, those come back.
    pub fn choose_levels(&mut self, levels: Vec<Level>) {
        self.floors = Arc::new(find(self, levels));
    }
}

/// `chosen` is the user's list, if there is one.
fn find(building: &Building, chosen: Vec<Level>) -> Floors {
    let stated = stated_storeys(building);
    if !chosen.is_empty() {
        let floor =
            |level: &Level| Floor { name: level.name.clone(), level: level.elevation, is_guessed: false, plan: None };
        return Floors::new(chosen.iter().map(floor).collect(), stated, chosen);
    }
    let is_settled = |id: &ElementId| !building.file(*id).is_typed() && !building.is_adrift(building.element(*id).file);
    let settled = Vec::from_iter(building.loaded_ids().filter(is_settled));
    let heights = floor_heights::find(building, &settled);
    let mut levels = without_datums(merged(building, &stated), &heights);
    let is_stated = |id: ElementId| {
        let storey = (building.element(id).file, building.facts(id).storey);
        stated.iter().any(|own| (own.file, Some(own.index)) == storey)
    };
    if levels.is_empty() || settled.iter().any(|&id| building.storey(id).is_some() && !is_stated(id)) {
        let is_new = |height: &f64| levels.iter().all(|known| (known.level - height).abs() >= LOWEST_STOREY);
        let guess = |level: f64| Floor { name: String::new(), level, is_guessed: true, plan: None };
        let guessed = Vec::from_iter(heights.into_iter().filter(is_new).map(guess));
        levels.extend(guessed);
        levels.sort_by(|a, b| a.level.total_cmp(&b.level));
        name_guesses(building, &settled, &mut levels);
    }
    Floors::new(levels, stated, Vec::new())
}

/// A storey with no elevation takes that of one with its name.
fn stated_storeys(building: &Building) -> Vec<StatedStorey> {
    let mut plans = FxHashMap::<(u32, u32), Aabb>::default();
    for id in building.loaded_ids() {
        if let Some(storey) = building.storey(id) {
            let element = building.element(id);
            let plan = plans.entry((element.file, storey.building)).or_insert(Aabb::EMPTY);
            *plan = plan.union(&element.solid.obb.aabb());
        }
    }
    let mut all = Vec::new();
    for file in building.files_by_fabric() {
        let own = &building.files[file as usize];
        for (index, storey) in (0..).zip(&own.model.storeys) {
            let level = storey.elevation.map(|elevation| elevation + own.world_from_file().translation.z);
            all.push((file, index, storey, level));
        }
    }
    let mut stated = Vec::new();
    for &(file, index, storey, level) in &all {
        let mut same_name = all.iter().filter(|(_, _, other, _)| other.name == storey.name);
        if let Some(level) = level.or_else(|| same_name.find_map(|(.., level)| *level)) {
            let plan = Some(plans.get(&(file, storey.building)).copied().unwrap_or(Aabb::EMPTY));
            stated.push(StatedStorey {
                file,
                index,
                floor: Floor { name: storey.name.clone(), level, is_guessed: false, plan },
            });
        }
    }
    stated
}

/// One floor for the storeys that several files have at one height in one building. The first gives its name and level.
fn merged(building: &Building, stated: &[StatedStorey]) -> Vec<Floor> {
    let mut levels: Vec<Floor> = Vec::new();
    for StatedStorey { floor, .. } in stated.iter().filter(|storey| !building.is_adrift(storey.file)) {
        let plan = floor.plan.unwrap_or(Aabb::EMPTY);
        let is_same = |known: &&mut Floor| {
            let theirs = known.plan.unwrap_or(Aabb::EMPTY);
            let is_one_building =
                plan.is_empty() || theirs.is_empty() || plan.gaps(&theirs).truncate().max_element() <= 0.0;
            (known.level - floor.level).abs() <= SAME_FLOOR && is_one_building
        };
        match levels.iter_mut().find(is_same) {
            Some(known) => known.plan = known.plan.map(|theirs| theirs.union(&plan)),
            None => levels.push(floor.clone()),
        }
    }
    levels
}

/// Leaves out the levels that are no floors. `heights` are those of the slabs and doors.
fn without_datums(levels: Vec<Floor>, heights: &[f64]) -> Vec<Floor> {
    let is_built = |floor: &Floor| heights.iter().any(|height| (height - floor.level).abs() <= SAME_FLOOR);
    let is_beside = |floor: &Floor, other: &Floor| {
        let is_one_building = floor.plan.zip(other.plan).is_none_or(|(own, theirs)| own.overlaps(&theirs));
        is_built(other) && is_one_building && (other.level - floor.level).abs() < LOWEST_STOREY
    };
    let is_floor = |floor: &&Floor| is_built(floor) || !levels.iter().any(|other| is_beside(floor, other));
    levels.iter().filter(is_floor).cloned().collect()
}

/// The height by which an element belongs to a level. Slabs and beams go with the floor that they carry.
fn anchor(building: &Building, id: ElementId) -> f64 {
    let element = building.element(id);
    let bounds = element.solid.obb.aabb();
    let carries = matches!(element.construct, Construct::Slab | Construct::Roof | Construct::Beam);
    SAME_FLOOR + if carries { bounds.max.z } else { bounds.min.z }
}

/// Names each guessed level after the storey that most of its elements are in. One file's names are used as far as they go.
fn name_guesses(building: &Building, ids: &[ElementId], levels: &mut [Floor]) {
    let mut votes = FxHashMap::<(u32, &str), Vec<usize>>::default();
    for &id in ids.iter().filter(|&&id| !building.storey_name(id).is_empty()) {
        if let Some(level) = levels.iter().rposition(|floor| floor.level <= anchor(building, id)) {
            let storey = (building.element(id).file, building.storey_name(id));
            votes.entry(storey).or_insert_with(|| vec![0; levels.len()])[level] += 1;
        }
    }
    let files = building.files_by_fabric();
    let mut claims = Vec::new();
    for (&(file, name), counts) in &votes {
        let Some((level, count)) = counts.iter().enumerate().max_by_key(|(_, count)| **count) else { continue };
        // `Level 2 Ceiling` and `Level 2 TOS` are datums of `Level 2`.
        let is_datum =
            votes.keys().any(|(_, other)| name.strip_prefix(other).is_some_and(|rest| rest.starts_with(' ')));
        claims.push((is_datum, files.iter().position(|own| *own == file), Reverse(*count), name, level));
    }
    claims.sort_unstable();
    for (.., name, level) in claims {
        if levels[level].name.is_empty() && levels.iter().all(|floor| floor.name != name) {
            levels[level].name = name.into();
        }
    }
    for floor in levels.iter_mut().filter(|floor| floor.is_guessed && floor.name.is_empty()) {
        floor.name = format!("At {} m", rounded(floor.level, 2));
    }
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
