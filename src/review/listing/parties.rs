//! Which of the two elements of a clash a decision is about.

use crate::model::{Building, Construct, ElementId, Role, Side};

/// Equipment that is at least this thick, and is no terminal, is plant.
const THINNEST_PLANT: f64 = 0.2;

/// Of two elements, a decision is about the one whose tier comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Run,
    JoinedDevice,
    LooseDevice,
    /// A door, a window or a stair.
    Passage,
    Fabric,
    Zone,
}

impl Tier {
    pub fn of(building: &Building, id: ElementId) -> Self {
        let element = building.element(id);
        match (building.side(id), element.role) {
            _ if element.solid.is_zone() => Self::Zone,
            (Side::Service, Role::Equipment | Role::Other) if building.network.joints_of(id).next().is_some() => {
                Self::JoinedDevice
            }
            (Side::Service, Role::Equipment | Role::Other) => Self::LooseDevice,
            (Side::Service, _) => Self::Run,
            _ if matches!(element.construct, Construct::Door | Construct::Window | Construct::Stair) => Self::Passage,
            _ => Self::Fabric,
        }
    }

    pub fn is_device(self) -> bool {
        matches!(self, Self::JoinedDevice | Self::LooseDevice)
    }
}

/// The loaded element that a decision would be about, and the one that it is up against. Insulation stands for its host.
pub fn parties(building: &Building, both: [ElementId; 2]) -> [ElementId; 2] {
    let mut both = both.map(|id| building.origin(building.host_or_self(id)));
    both.sort_by_key(|&id| (Tier::of(building, id), building.element(id).trade, building.system(id), id));
    both
}

/// A light, a grille, a socket or the like, which is far more easily moved than plant is.
pub fn is_light_device(building: &Building, id: ElementId) -> bool {
    let is_thin = building.element(id).solid.obb.sorted_sizes()[0] < THINNEST_PLANT;
    Tier::of(building, id).is_device() && (is_thin || building.class(id).is("IfcFlowTerminal"))
}
