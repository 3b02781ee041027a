//! Access zones and the room that rules keep free, which are drawn see-through over everything else.

use super::batch::{Batch, Builder, lit};
use super::frame::Frame;
use super::loose::Loose;
use crate::geometry::{Obb, Solid, Vec3};
use crate::model::rooms::Room;
use crate::model::{Building, ElementId};
use crate::viewer::theme;

/// The room that rules keep is drawn for no more elements than this, those in front first.
const MOST_KEPT: usize = 3000;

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
            if let Some(zone) = frame.layout.solid(id).any_zone()
                && is_shown
            {
                builder.faces_and_edges(&zone, lit(theme::ZONE), loose.edges);
            }
        }
        if frame.layout.checker.has_upright_rules() {
            for obb in kept_boxes(frame) {
                builder.faces_and_edges(&Solid::cuboid(obb), lit(theme::ZONE), loose.edges);
            }
            for (height, rooms) in frame.layout.checker.headrooms() {
                rooms.into_iter().flatten().for_each(|room| draw_headroom(&mut builder, room, height));
            }
        }
        builder.upload(loose.device)
    }
}

fn kept_boxes(frame: &Frame) -> Vec<Obb> {
    let layout = frame.layout;
    let in_front = frame.paint.foreground.iter().map(|(id, _)| *id);
    let is_behind =
        |&id: &ElementId| !frame.is_ghosted && frame.backdrop_colour(id).is_some() && !frame.paint.is_in_front(id);
    let keepers = layout.building.ids().filter(|&id| layout.checker.keeps_room_by(id));
    let shown = in_front.chain(keepers.filter(is_behind));
    shown.flat_map(|id| layout.checker.kept_boxes(id, layout.solid(id))).take(MOST_KEPT).collect()
}

/// The plane that nothing may hang below.
fn draw_headroom(builder: &mut Builder, room: &Room, height: f64) {
    for corners in &room.floor {
        let [a, b, c] = corners.map(|corner| corner + Vec3::Z * height);
        builder.quad([a, b, c, c], lit(theme::ZONE));
    }
}
