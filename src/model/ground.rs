//! Finding the terrain, which is often exported as a proxy.

use super::trades::vocabulary::has_word;
use super::{Building, Construct, ElementId, Role, Trade};
use crate::geometry::{Aabb, Form};

/// The ground is at least this wide both ways.
const NARROWEST: f64 = 8.0;
/// A body of earth is thicker than a raft.
const THINNEST_BODY: f64 = 2.0;
/// It reaches at least this far under the building, or beyond it on every side.
const MARGIN: f64 = 0.5;
/// A surface that stays further than this above the lowest floor is a roof.
const DEEPEST_BASEMENT: f64 = 8.0;
const WORDS: &str = "terrain topo* terreno gelande* erdreich* terrein maaiveld* terrang terraeng maasto*";

pub(super) fn settle(building: &mut Building) {
    let candidates: Vec<ElementId> = building.loaded_ids().filter(|&id| could_be_ground(building, id)).collect();
    if candidates.is_empty() {
        return;
    }
    let shell = building.loaded().iter().filter(|element| element.construct.is_sheet());
    let built = Aabb::of_boxes(shell.map(|element| element.solid.obb.aabb()));
    for id in candidates {
        if is_called_ground(building, id) || lies_like_ground(building, id, &built) {
            let element = &mut building.loaded_mut()[id.index()];
            element.construct = Construct::Ground;
            element.trade = Trade::Architecture;
        }
    }
}

fn could_be_ground(building: &Building, id: ElementId) -> bool {
    let element = building.element(id);
    let is_unclassed = element.construct == Construct::Other && element.role == Role::Other && !element.solid.is_zone();
    is_unclassed && element.solid.obb.aabb().size().truncate().min_element() >= NARROWEST
}

fn is_called_ground(building: &Building, id: ElementId) -> bool {
    let facts = building.facts(id);
    let class = building.class(id);
    class.is_any(&["IfcGeographicElement", "IfcEarthworksElement", "IfcGeotechnicalElement"])
        || (class.is("IfcBuildingElementProxy")
            && [&facts.name, &facts.type_name].iter().any(|name| has_word(name, WORDS)))
}

/// Whether it is a body of earth under the building, or a surface all round it. `built` holds the walls and floors.
fn lies_like_ground(building: &Building, id: ElementId, built: &Aabb) -> bool {
    let solid = &building.element(id).solid;
    let own = solid.obb.aabb();
    if !building.class(id).is("IfcBuildingElementProxy") {
        return false;
    }
    let is_body = own.size().z >= THINNEST_BODY && solid.contains(solid.obb.center);
    if built.is_empty() {
        return is_body && solid.shape.form == Form::Mesh;
    }
    let is_under = own.min.z <= built.min.z - MARGIN;
    let around = built.grown(MARGIN);
    let is_all_round = (0..2).all(|axis| own.min[axis] <= around.min[axis] && own.max[axis] >= around.max[axis]);
    let is_low = own.min.z < built.min.z + DEEPEST_BASEMENT && own.center().z < built.center().z;
    is_low && ((is_body && is_under) || (is_all_round && solid.shape.form == Form::Mesh))
}
