//! What the renderer is told.

use crate::model::ElementId;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Color32;

/// With more patches than this, drawing the chunks again is the quicker way.
const MOST_PATCHES: usize = 256;

#[derive(Resource, Default)]
pub struct Paint {
    /// By element, its colour in the building's layer; `None` leaves it out.
    pub backdrop: Vec<Option<Color32>>,
    /// Drawn over that layer, and never ghosted. In order of element.
    pub foreground: Vec<(ElementId, Color32)>,
}

impl Paint {
    pub fn is_in_front(&self, id: ElementId) -> bool {
        self.colour_in_front(id).is_some()
    }

    pub fn colour_in_front(&self, id: ElementId) -> Option<Color32> {
        self.foreground.binary_search_by_key(&id, |&(shown, _)| shown).ok().map(|place| self.foreground[place].1)
    }

    /// The colour in which the view has one of the pair in view. One that is only outlined has that of its outline.
    pub fn colour_in_pair(&self, id: ElementId) -> Color32 {
        self.colour_in_front(id).unwrap_or(theme::OTHER_SIDE)
    }

    pub fn pair_colours(&self, pair: [ElementId; 2]) -> [Color32; 2] {
        pair.map(|id| self.colour_in_pair(id))
    }
}

/// One element to draw into the building's layer as that stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub element: ElementId,
    /// It is in the layer already, in another colour.
    pub is_recolouring: bool,
}

/// What has changed since the renderer last took this.
#[derive(Resource, Debug, Default)]
pub struct Damage {
    pub is_new_building: bool,
    /// Something has left its place in the building's layer, so all the chunks must be drawn again.
    pub spoils_backdrop: bool,
    pub patches: Vec<Patch>,
    pub spoils_foreground: bool,
}

impl Damage {
    pub(super) fn patch(&mut self, patch: Patch) {
        if self.patches.len() < MOST_PATCHES {
            self.patches.push(patch);
        } else {
            self.spoils_backdrop = true;
        }
    }
}
