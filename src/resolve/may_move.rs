//! What may travel with its run.

use super::intake::intakes;
use super::limit::{Cause, Limit};
use crate::geometry::Vec3;
use crate::geometry::mesh_pair::MeshPair;
use crate::model::network::{Anchor, Evidence, Fit, Graph, Joint};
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
/// The two sides of a missing fitting touch all the same if they are this near.
const TOUCHING: f64 = 0.002;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MayMove {
    /// In-line equipment, and plant that hangs.
    pub equipment: bool,
    /// Grilles, diffusers and lights, and the open air intakes of machines.
    pub terminals: bool,
    /// Open ends that face nothing, and doubtful joints.
    pub open_ends: bool,
}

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

fn is_light(layout: &Layout, id: ElementId) -> bool {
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

/// A joint with the fit that its model gives it. A fix that cuts a straight hands its joints on to the pieces without that.
pub fn as_loaded(layout: &Layout, joint: &Joint) -> Joint {
    let [a, b] = layout.building.origins(joint.elements);
    let loaded = layout.building.network.between(a, b).unwrap_or(joint);
    Joint { fit: loaded.fit, evidence: loaded.evidence, ..*joint }
}

/// Whether the model leaves something out at a joint, so that its two elements do not touch.
pub fn is_unbridged(layout: &Layout, joint: &Joint) -> bool {
    let joint = as_loaded(layout, joint);
    let [a, b] = joint.elements.map(|id| layout.solid(id));
    joint.fit.is_gap()
        && joint.evidence != Evidence::User
        && MeshPair::new(a, b).closest_points(TOUCHING, TOUCHING).is_none()
}

impl MayMove {
    pub fn of(layout: &Layout, takes_equipment: bool) -> Self {
        Self { equipment: takes_equipment, terminals: layout.rules().fixes.moves_terminals, open_ends: true }
    }

    /// What keeps an element from moving at one of its anchors, if anything does.
    pub fn limit_at(self, layout: &Layout, id: ElementId, anchor: &Anchor) -> Option<Limit> {
        if let Some(element) = anchor.leaves {
            return Some(Limit { element, cause: Cause::Unjoined });
        }
        let may_move = self.open_ends
            || anchor.joint.is_some_and(|joint| self.supplies(&joint))
            || (self.terminals && intakes(layout, id).iter().any(|intake| intake.at == anchor.point));
        (!may_move).then_some(Limit { element: id, cause: Cause::OpenEnd })
    }

    /// Whether a fix may move a joint whose fitting the model leaves out, if it puts that in.
    pub fn supplies(self, joint: &Joint) -> bool {
        self.equipment
            && !self.open_ends
            && matches!(joint.fit, Fit::MissingBend | Fit::MissingTakeoff | Fit::MissingLength)
    }

    pub fn holds(self, layout: &Layout, id: ElementId) -> bool {
        match Device::of(layout, id) {
            None => false,
            Some(Device::Fixture) => true,
            Some(Device::Terminal) => !self.terminals,
            Some(Device::Machine) => !self.equipment || is_standing(layout, id),
        }
    }
}
