//! Finding the terrain, which is often exported as a proxy.

use super::trades::vocabulary::has_word;
use super::{Building, Construct, ElementId, Role, Trade};
use crate::geometry::{Aabb, Form};

/// The ground is at least this wide both ways.
const NARROWEST: f64 = 8.0;
/// A body of earth is thicker than a raft, and reaches at least this far under the building.
const THINNEST_BODY: f64 = 2.0;
const UNDER: f64 = 0.5;
/// A surface reaches further beyond the building than a raft does.
const BEYOND: f64 = 3.0;
/// One that stays further than this above the lowest floor is a roof.
const DEEPEST_BASEMENT: f64 = 8.0;
const WORDS: &str = "terrain topo topography toposurface toposolid terreno gelande gelandemodell erdreich terrein maaiveld terrang maasto";

pub(super) fn settle(building: &mut Building) {
    let candidates: Vec<ElementId> = building.loaded_ids().filter(|&id| could_be_ground(building, id)).collect();
    if candidates.is_empty() {
        return;
    }
    let shell = building.loaded().iter().filter(|element| element.construct.is_flat_host());
    let built = Aabb::of_boxes(shell.map(|element| element.solid.obb.aabb()));
    for id in candidates {
        if is_ground(building, id, &built) {
            let element = &mut building.loaded_mut()[id.index()];
            element.construct = Construct::Ground;
            element.trade = Trade::Architecture;
        }
    }
}

fn could_be_ground(building: &Building, id: ElementId) -> bool {
    let element = building.element(id);
    let classes = ["IfcBuildingElementProxy", "IfcGeographicElement", "IfcEarthworksElement", "IfcGeotechnicalElement"];
    let is_unclassed = element.construct == Construct::Other && element.role == Role::Other && !element.solid.is_zone();
    is_unclassed
        && element.solid.obb.aabb().size().truncate().min_element() >= NARROWEST
        && building.class(id).is_any(&classes)
}

/// `built` holds the walls and floors. A name or a class counts only for what lies low and flat, as no tree or canopy does.
fn is_ground(building: &Building, id: ElementId, built: &Aabb) -> bool {
    let facts = building.facts(id);
    let solid = &building.element(id).solid;
    let own = solid.tight_bounds();
    let is_flat = own.size().z <= own.size().truncate().min_element() / 2.0;
    let is_called = !building.class(id).is("IfcBuildingElementProxy")
        || has_word(&facts.name, WORDS)
        || has_word(&facts.type_name, WORDS);
    if facts.predefined_type == "TERRAIN" || (is_called && is_flat && own.min.z <= built.min.z + UNDER) {
        return true;
    }
    if built.is_empty() {
        return false;
    }
    let reaches_beyond = |margin: f64| {
        (0..2).all(|axis| own.min[axis] <= built.min[axis] - margin && own.max[axis] >= built.max[axis] + margin)
    };
    let is_body = own.size().z >= THINNEST_BODY && solid.contains(solid.obb.center);
    let is_body_under =
        is_body && own.min.z <= built.min.z - UNDER && own.center().z < built.center().z && reaches_beyond(0.0);
    let is_low = own.min.z < (built.min.z + DEEPEST_BASEMENT).min(built.max.z - UNDER);
    let is_surface_round = solid.shape.form == Form::Mesh && is_flat && is_low && reaches_beyond(BEYOND);
    is_body_under || is_surface_round
}
