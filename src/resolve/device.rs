//! Telling machines, terminals and fixtures apart.

use crate::geometry::Vec3;
use crate::model::network::{Fit, Graph};
use crate::model::{Construct, ElementId, Role, Trade};
use crate::scene::Layout;

/// Equipment this near above a floor stands on it.
const STANDING: f64 = 0.2;
/// It can be drawn this far into the floor, as where it stands on the slab under a screed.
const SUNK: f64 = 0.15;
/// Equipment at the end of one duct is a machine, and no terminal, if it is this thick.
const THINNEST_MACHINE: f64 = 0.35;
/// An electrical terminal of no narrower class is a light if it is this long, and this far above the floor.
const SMALLEST_LIGHT: f64 = 0.15;
const OVERHEAD: f64 = 1.8;

/// The kinds of equipment that a fix treats differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Machine,
    /// A grille, a diffuser or a light.
    Terminal,
    /// It is where people need it, as a basin, a socket or a sprinkler head is.
    Fixture,
}

impl Device {
    /// `None` for all but equipment, and for what is mounted on a run.
    pub fn of(layout: &Layout, id: ElementId) -> Option<Self> {
        let element = layout.building.element(id);
        if element.role != Role::Equipment || layout.mount(id).is_some() {
            return None;
        }
        let class = layout.building.class(id);
        let runs = layout.holding_joints(id).filter(|joint| joint.fit != Fit::Mounted).count();
        let is_of_air = element.trade == Trade::Ducts;
        let is_bulky = layout.solid(id).obb.sorted_sizes()[0] >= THINNEST_MACHINE;
        let is_machine = !class.is("IfcFlowTerminal") && (runs >= 2 || (is_of_air && is_bulky));
        Some(if element.trade.is_fabric() {
            Self::Fixture
        } else if is_machine {
            Self::Machine
        } else if is_of_air || is_light(layout, id) {
            Self::Terminal
        } else {
            Self::Fixture
        })
    }
}

pub(super) fn is_light(layout: &Layout, id: ElementId) -> bool {
    let class = layout.building.class(id);
    if class.is_any(&["IfcLightFixture", "IfcLamp"]) {
        return true;
    }
    class.name == "IfcFlowTerminal"
        && layout.building.element(id).trade == Trade::Electrical
        && 2.0 * layout.solid(id).obb.half.max_element() >= SMALLEST_LIGHT
        && !has_floor_within(layout, id, OVERHEAD)
}

pub(super) fn is_standing(layout: &Layout, id: ElementId) -> bool {
    has_floor_within(layout, id, STANDING)
}

/// Whether there is a floor no further than this below its underside.
fn has_floor_within(layout: &Layout, id: ElementId, distance: f64) -> bool {
    let obb = &layout.solid(id).obb;
    // What reaches into the slab above does not stand on that.
    let is_floor = |other: ElementId| {
        let slab = &layout.solid(other).obb;
        matches!(layout.building.element(other).construct, Construct::Slab | Construct::Roof)
            && slab.clip_line(obb.center, Vec3::Z).is_none_or(|[_, top]| top < 0.0)
    };
    let underside = obb.center.z - obb.radius(Vec3::Z);
    let is_near_storey =
        layout.building.floor(id).is_some_and(|floor| (-SUNK..distance).contains(&(underside - floor.level)));
    is_near_storey
        || layout.cast(obb.center.with_z(underside + SUNK), Vec3::NEG_Z, [0.0, SUNK + distance], is_floor).is_some()
}
