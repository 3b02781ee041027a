//! The level of a floor whose storey gives no elevation.

use super::{Building, ElementId};
use rustc_hash::FxHashMap;

/// The classes that stand on a floor, the more telling first.
const STANDING: [&str; 2] = ["IfcDoor", "IfcWall"];

/// The world Z at which most doors, or else most walls, of a storey with the name of the element's begin.
pub fn likely_floor(building: &Building, id: ElementId) -> Option<f64> {
    let storey = Some(building.storey_name(id)).filter(|name| !name.is_empty())?;
    STANDING.into_iter().find_map(|class| {
        let mut counts = FxHashMap::<i64, usize>::default();
        for other in
            building.ids().filter(|&other| building.storey_name(other) == storey && building.class(other).is(class))
        {
            let millimetres = (building.element(other).solid.obb.aabb().min.z * 1000.0).round() as i64;
            *counts.entry(millimetres).or_default() += 1;
        }
        counts.into_iter().max_by_key(|&(level, count)| (count, -level)).map(|(level, _)| level as f64 / 1000.0)
    })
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
            let (building, duct) = (workspace.building(), id(&workspace, "first"));
            (building.floor_level(duct), super::likely_floor(building, duct))
        });
        assert_eq!(floors, [(None, None), (None, Some(3.0))]);
    }
}
