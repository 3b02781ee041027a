//! What may travel with its run.

use super::limit::{Cause, Limit};
use crate::geometry::Vec3;
use crate::model::network::{Anchor, Fit, Graph};
use crate::model::{Construct, ElementId, Role};
use crate::scene::Layout;

/// Equipment that is longer than this is plant, and no part of a run.
const LONGEST_IN_LINE: f64 = 2.0;
/// Equipment this near above a floor stands on it.
const STANDING: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Freedom {
    pub in_line: bool,
    pub terminals: bool,
    /// Open ends that face nothing, and doubtful joints.
    pub open_ends: bool,
}

impl Freedom {
    pub fn of(layout: &Layout, takes_equipment: bool) -> Self {
        Self { in_line: takes_equipment, terminals: layout.rules().fixes.moves_terminals, open_ends: true }
    }

    /// What keeps an element from moving at one of its anchors, if anything does.
    pub fn limit_at(self, id: ElementId, anchor: &Anchor) -> Option<Limit> {
        match anchor.leaves {
            Some(element) => Some(Limit { element, cause: Cause::Unjoined }),
            None => (!self.open_ends).then_some(Limit { element: id, cause: Cause::OpenEnd }),
        }
    }

    pub fn holds(self, layout: &Layout, id: ElementId) -> bool {
        let building = &layout.building;
        if building.element(id).role != Role::Equipment || layout.mount(id).is_some() {
            return false;
        }
        if building.element(id).trade.is_fabric() {
            return true;
        }
        let runs = layout.holding_joints(id).filter(|joint| joint.fit != Fit::Mounted).count();
        if building.class(id).is("IfcFlowTerminal") || runs < 2 {
            return !self.terminals;
        }
        let obb = &layout.solid(id).obb;
        let is_floor =
            |other: ElementId| matches!(building.element(other).construct, Construct::Slab | Construct::Roof);
        let stands = || layout.cast(obb.center, Vec3::NEG_Z, [0.0, obb.radius(Vec3::Z) + STANDING], is_floor).is_some();
        !self.in_line || 2.0 * obb.half.max_element() > LONGEST_IN_LINE || stands()
    }
}
