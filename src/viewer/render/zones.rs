//! Access zones, which are drawn see-through over everything else.

use super::batch::{Batch, Builder, lit};
use super::frame::Frame;
use super::loose::Loose;
use crate::model::{Building, ElementId};
use crate::viewer::theme;

#[derive(Default)]
pub struct Zones {
    /// The loaded elements that are zones or have one.
    loaded: Vec<ElementId>,
}

impl Zones {
    pub fn of(building: &Building) -> Self {
        let loaded = building.ids().filter(|&id| !building.is_added(id));
        Self { loaded: loaded.filter(|&id| building.element(id).solid.any_zone().is_some()).collect() }
    }

    /// Those of the elements that are shown, and not as ghosts.
    pub fn batch(&self, frame: &Frame, loose: Loose) -> Option<Batch> {
        let mut builder = Builder::new(loose.origin);
        for id in self.loaded.iter().copied().chain(frame.layout.building.added_ids()) {
            let is_shown = frame.paint.is_in_front(id) || (!frame.is_ghosted && frame.backdrop_colour(id).is_some());
            if let Some(zone) = frame.layout.solid(id).any_zone().filter(|_| is_shown) {
                builder.faces_and_edges(&zone, lit(theme::ZONE), loose.edges);
            }
        }
        builder.upload(loose.device)
    }
}
