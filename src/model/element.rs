//! One element, as a file gives it or as a proposal adds it.

use super::spine::{flexible_spine, straight_spine};
use super::{Construct, ElementId, Role, Spine, Trade};
use crate::geometry::Solid;
use crate::geometry::Vec3;

#[derive(Clone, Debug)]
pub struct Element {
    /// An index into [`Building::files`](super::Building::files).
    pub file: u32,
    /// Where its file puts it, or where it was added.
    pub solid: Solid,
    pub trade: Trade,
    /// What its trade is when the user has set none.
    pub judged_trade: Trade,
    pub role: Role,
    pub construct: Construct,
    pub spine: Option<Spine>,
    /// For insulation, what it covers.
    pub host: Option<ElementId>,
}

impl Element {
    /// An element whose joints are not yet known, so that it has no spine and no host.
    pub(super) fn new(file: u32, solid: Solid, role: Role, trade: Trade, construct: Construct) -> Self {
        Self { file, solid, trade, judged_trade: trade, role, construct, spine: None, host: None }
    }

    /// Gives a straight or a flexible duct its spine, or makes it a rigid fitting if it cannot have one.
    pub(super) fn settle_spine(&mut self, joints: &[Vec3]) {
        self.spine = match (self.role, joints) {
            (Role::Straight, _) => straight_spine(&self.solid, joints),
            (Role::Flexible, [_, ..]) => flexible_spine(&self.solid, joints),
            (Role::Flexible, []) => None,
            _ => return,
        };
        if self.spine.is_none() {
            self.role = Role::Fitting;
        }
    }
}
