//! One element, as a file gives it or as a proposal adds it.

use super::classify::Evidence;
use super::refit::Piece;
use super::spine::settle_spine;
use super::{Class, Construct, ElementId, Facts, Role, Spine, Trade};
use crate::geometry::{Pose, Solid};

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
}

/// An element that no file holds, with the facts that a file would give.
#[derive(Clone, Debug)]
pub struct Addition {
    pub(super) element: Element,
    pub(super) facts: Facts,
    pub(super) class: Class,
    /// `None` for a typed-in element.
    pub(super) piece: Option<Piece>,
}

impl Addition {
    pub fn new(file: u32, facts: Facts, class: Class, solid: Solid) -> Self {
        let trade = Evidence::of(&class, &facts).trade().unwrap_or(Trade::Other);
        let construct = Construct::of_class(&class).refined(&facts, &solid);
        let mut element = Element::new(file, solid, Role::of(&class, &facts), trade, construct);
        settle_spine(&mut element, &[]);
        Self { element, facts, class, piece: None }
    }

    /// Takes a part along when its model is placed by `motion`.
    pub(super) fn carry(&mut self, motion: &Pose) {
        let Some(piece) = &mut self.piece else { return };
        piece.part = piece.part.placed(motion);
        self.element.solid = self.element.solid.placed(motion);
        if let Some(spine) = &mut self.element.spine {
            spine.ends = piece.part.ports.map(|port| port.center);
        }
    }
}
