//! An element that a proposal adds.

use super::classify::Evidence;
use super::{Class, Construct, ElementId, Facts, Role, Trade};
use super::{Element, Part};
use crate::geometry::{Pose, Solid};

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
        element.settle_spine(&[]);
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

/// What an added element that is a part keeps.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub part: Part,
    pub origin: ElementId,
    pub riders: Vec<ElementId>,
}
