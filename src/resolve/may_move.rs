//! What may travel with its run.

use super::device::{Device, is_standing};
use super::intake::intakes;
use super::limit::{Cause, Limit};
use crate::geometry::mesh_pair::MeshPair;
use crate::model::ElementId;
use crate::model::network::{Anchor, Evidence, Fit, Joint};
use crate::scene::Layout;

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

/// Whether the model leaves something out at a joint, so that its two elements do not touch.
pub fn is_unbridged(layout: &Layout, joint: &Joint) -> bool {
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
