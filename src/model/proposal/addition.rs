//! An element that a proposal adds.

use crate::geometry::{Pose, Solid};
use crate::model::trades::classify::Evidence;
use crate::model::{Class, Construct, ElementId, Facts, Role, Trade};
use crate::model::{Element, Part};

/// An element that no file holds, with the facts that a file would give.
#[derive(Clone, Debug)]
pub struct Addition {
    pub(in crate::model) element: Element,
    pub(in crate::model) facts: Facts,
    pub(in crate::model) class: Class,
    /// `None` for a typed-in element.
    pub(in crate::model) piece: Option<Piece>,
}

impl Addition {
    pub fn new(file: u32, facts: Facts, class: Class, solid: Solid) -> Self {
        let trade = Evidence::of(&class, &facts).trade().unwrap_or(Trade::Other);
        let construct = Construct::of_class(&class).refined(&class, &facts, &solid);
        let mut element = Element::new(file, solid, Role::of(&class, &facts), trade, construct);
        match element.role {
            Role::Straight => element.settle_straight(element.possible_spines().first().copied()),
            Role::Flexible => element.settle_flexible(&[]),
            _ => {}
        }
        Self { element, facts, class, piece: None }
    }

    /// Takes a part along when its model is placed by `motion`.
    pub(in crate::model) fn carry(&mut self, motion: &Pose) {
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
pub(in crate::model) struct Piece {
    pub part: Part,
    pub origin: ElementId,
    pub riders: Vec<ElementId>,
}
