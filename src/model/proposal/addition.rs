//! An element that a proposal adds.

use crate::geometry::{Pose, Solid};
use crate::layered::Layered;
use crate::model::trades::classify::Evidence;
use crate::model::{Class, Construct, ElementId, Facts, Role, Trade};
use crate::model::{Element, Part};
use std::sync::Arc;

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
    pub insulation: Vec<ElementId>,
}

/// The additions of a building, in the order of their ids.
#[derive(Clone, Debug, Default)]
pub(in crate::model) struct Additions {
    count: usize,
    by_place: Layered<usize, Arc<Addition>>,
    /// By origin, the places that its parts have had.
    places: Layered<ElementId, Vec<usize>>,
}

impl Additions {
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, place: usize) -> Option<&Addition> {
        self.by_place.get(place).map(Arc::as_ref)
    }

    /// `place` is one that is taken, or the next.
    pub fn set(&mut self, place: usize, addition: Addition) {
        if let Some(piece) = &addition.piece
            && !self.places.list(piece.origin).contains(&place)
        {
            self.places.insert(piece.origin, [self.places.list(piece.origin), &[place]].concat());
        }
        self.by_place.insert(place, Arc::new(addition));
        self.count = self.count.max(place + 1);
    }

    pub fn change(&mut self, place: usize, change: impl FnOnce(&mut Addition)) {
        if let Some(mut addition) = self.get(place).cloned() {
            change(&mut addition);
            self.set(place, addition);
        }
    }

    /// The places of the parts of one origin.
    pub fn parts_of(&self, origin: ElementId) -> impl Iterator<Item = usize> {
        let origin_at = |place: usize| Some(self.get(place)?.piece.as_ref()?.origin);
        self.places.list(origin).iter().copied().filter(move |&place| origin_at(place) == Some(origin))
    }
}
