//! A model's storeys, and the heights of their floors.

use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::model::Storey;

/// Each with its entity number, lowest first.
pub fn read(placements: &mut Placements, relations: &Relations) -> Vec<(u32, Storey)> {
    let step = placements.step;
    let mut storeys = Vec::new();
    for id in step.of_type("IFCBUILDINGSTOREY") {
        let storey = step.get(id);
        let placed = placements.frame(storey.at(5)).ok().flatten().map(|frame| frame.translation.z);
        let stated = storey.at(9).number().map(|elevation| elevation * placements.units.metres());
        // The placement is in world terms; the attribute is only relative to the building.
        let has_own_height = placements.axes(step.follow(storey.at(5)).at(1)).translation.z != 0.0;
        let elevation =
            if has_own_height { placed.or(stated) } else { stated.map(|stated| stated + placed.unwrap_or_default()) };
        let building = relations.wholes(id).find(|&whole| step.type_of(whole) == "IFCBUILDING").unwrap_or_default();
        storeys.push((id, Storey { name: storey.at(2).text().into(), elevation, building }));
    }
    // Some converters write one height for every storey, which says nothing.
    let is_alike =
        |pair: &[(u32, Storey)]| pair[0].1.elevation == pair[1].1.elevation && pair[0].1.building == pair[1].1.building;
    if storeys.len() > 1 && storeys.windows(2).all(is_alike) {
        storeys.iter_mut().for_each(|(_, storey)| storey.elevation = None);
    }
    let height = |storey: &Storey| storey.elevation.unwrap_or(f64::MAX);
    storeys.sort_by(|a, b| height(&a.1).total_cmp(&height(&b.1)).then(a.0.cmp(&b.0)));
    storeys
}
