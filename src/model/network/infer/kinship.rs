//! Which elements could belong to one service, whatever their shapes say.

use crate::geometry::Substance;
use crate::model::{Building, Construct, ElementId, Role, Trade};

/// Something with no class that is longer than this is plant only if it is bulky too. Else it is a piece of the building.
const LONGEST_FIXTURE: f64 = 3.0;
const THINNEST_LARGE_PLANT: f64 = 0.5;
/// And longer than this, it is the ground or a whole room.
const LONGEST_PLANT: f64 = 15.0;
/// With its bends.
const WIDEST_CONDUIT: f64 = 0.15;
const NEVER_PLANT: [&str; 4] = ["IfcRailing", "IfcCurtainWall", "IfcGeographicElement", "IfcBuildingElementPart"];

/// Whether a run could end at it.
pub(super) fn can_be_plant(building: &Building, id: ElementId) -> bool {
    let element = building.element(id);
    if element.role != Role::Other {
        return element.role == Role::Equipment;
    }
    let [thickness, _, length] = element.solid.obb.sorted_sizes();
    let is_of_its_size = length <= LONGEST_FIXTURE || (length <= LONGEST_PLANT && thickness >= THINNEST_LARGE_PLANT);
    let is_fabric = element.construct != Construct::Other || element.trade == Trade::Structure;
    let class = building.class(id);
    is_of_its_size
        && !is_fabric
        && element.solid.shape.substance == Substance::Material
        && class.is("IfcElement")
        && !class.is_any(&NEVER_PLANT)
}

/// Whether it is a part, or a machine that can be flanged straight to the next.
pub(super) fn has_ends(building: &Building, id: ElementId) -> bool {
    let element = building.element(id);
    element.role.is_part() || (element.role == Role::Equipment && element.trade != Trade::Electrical)
}

/// Whether nothing says that two parts carry different things.
pub(super) fn are_alike(building: &Building, both: [ElementId; 2]) -> bool {
    let [a, b] = both.map(|id| building.element(id).trade);
    let is_one_trade = a == b || !a.is_service() || !b.is_service();
    let [a, b] = both.map(|id| building.facts(id).system.as_str());
    let is_one_system =
        a.is_empty() || b.is_empty() || a.split(", ").any(|name| b.split(", ").any(|other| other == name));
    is_one_trade && is_one_system
}

pub(super) fn is_electrical_terminal(building: &Building, id: ElementId) -> bool {
    building.element(id).trade == Trade::Electrical && building.class(id).is("IfcFlowTerminal")
}

/// Whether a part could serve this plant. A machine can have ducts, pipes and cables, but no duct ends at a light.
/// Nor does a tray, though a conduit may.
pub(super) fn could_serve(building: &Building, part: ElementId, plant: ElementId) -> bool {
    let [own, theirs] = [part, plant].map(|id| building.element(id).trade);
    let is_other_trade = own != theirs && own.is_service() && theirs.is_service();
    let is_tray = own == Trade::Electrical && building.element(part).solid.obb.sorted_sizes()[1] > WIDEST_CONDUIT;
    can_be_plant(building, plant) && !((is_other_trade || is_tray) && building.class(plant).is("IfcFlowTerminal"))
}

impl Building {
    /// Why the user cannot join or part two elements, if there is a reason.
    pub fn why_not_tied(&self, both: [ElementId; 2]) -> Option<String> {
        if both[0] == both[1] {
            return Some("a joint needs two different elements".into());
        }
        if let Some(&new) = both.iter().find(|&&id| self.is_added(id)) {
            return Some(format!("{} is in no model; withdraw the fix that adds it first", self.label(new)));
        }
        let is_no_service = |id: ElementId| {
            let element = self.element(id);
            element.construct != Construct::Other || element.role == Role::Insulation || element.solid.is_zone()
        };
        if let Some(other) = both.into_iter().find(|&id| is_no_service(id)) {
            return Some(format!("no run can end at {}", self.label(other)));
        }
        let has_part = both.iter().any(|&id| self.element(id).role.is_in_run());
        (!has_part).then(|| format!("neither {} nor {} is part of a service", self.label(both[0]), self.label(both[1])))
    }
}
