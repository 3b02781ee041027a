//! One element, as a file gives it or as a proposal adds it.

use super::spine::{flexible_spine, straight_spines};
use super::{Construct, ElementId, NominalSize, Role, Section, Spine, Trade};
use crate::geometry::Solid;
use crate::geometry::Vec3;
use smallvec::SmallVec;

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
    /// Of a straight.
    pub size: Option<NominalSize>,
    /// For insulation, what it covers.
    pub host: Option<ElementId>,
    pub is_demolished: bool,
}

impl Element {
    /// An element whose joints are not yet known, so that it has no spine and no host.
    pub(super) fn new(file: u32, solid: Solid, role: Role, trade: Trade, construct: Construct) -> Self {
        Self {
            file,
            solid,
            trade,
            judged_trade: trade,
            role,
            construct,
            spine: None,
            size: None,
            host: None,
            is_demolished: false,
        }
    }

    /// The section of a straight, as it is measured.
    pub fn section(&self) -> Option<Section> {
        match (self.role, self.spine) {
            (Role::Straight, Some(spine)) => Some(Section::of(&self.solid, spine.axis())),
            _ => None,
        }
    }

    /// The lines along which a segment could run, longest first.
    pub(super) fn possible_spines(&self) -> SmallVec<[Spine; 1]> {
        straight_spines(&self.solid, self.trade == Trade::Electrical)
    }

    /// Gives a straight its spine and its size. With no spine it is a rigid fitting.
    pub(super) fn settle_straight(&mut self, spine: Option<Spine>) {
        self.spine = spine;
        self.size = self.section().map(|section| section.size());
        if spine.is_none() {
            self.role = Role::Fitting;
        }
    }

    /// Gives a flexible duct its spine. Without two ends, or with no length to bend, it is a rigid fitting.
    pub(super) fn settle_flexible(&mut self, ends: &[Vec3]) {
        self.spine = ends.first_chunk().and_then(|&ends| flexible_spine(&self.solid, ends));
        if self.spine.is_none() {
            self.role = Role::Fitting;
        }
    }
}
