//! The first selected element's top and bottom, and the room above and below it.

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::model::floors::likely_floor;
use crate::resolve::slide::headroom;
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;

/// How far up and down to look for an obstacle.
const HEADROOM_RANGE: f64 = 10.0;

/// Levels are world Z.
#[derive(Resource)]
pub struct Levels {
    element: ElementId,
    pub top: f64,
    pub bottom: f64,
    pub floor: Option<f64>,
    /// The storey gives no elevation, so any floor comes from its doors or walls.
    pub is_floor_inferred: bool,
    /// The nearest obstacle above and below, and the gap to it.
    pub room: [Option<(ElementId, f64)>; 2],
}

pub(super) fn forget(_: On<ProjectOpened>, mut commands: Commands) {
    commands.remove_resource::<Levels>();
}

pub(super) fn measure(
    mut commands: Commands,
    layout: Res<Layout>,
    selection: Res<Selection>,
    known: Option<Res<Levels>>,
) {
    let Some(&element) = selection.elements.first() else { return commands.remove_resource::<Levels>() };
    let known = known.filter(|known| known.element == element);
    if known.is_some() && !layout.is_changed() {
        return;
    }
    let stated = layout.building.floor_level(element);
    // Inferring a floor takes a pass over the building, and no move changes the answer.
    let floor = known.map_or_else(|| stated.or_else(|| likely_floor(&layout.building, element)), |known| known.floor);
    let bounds = layout.solid(element).tight_bounds();
    commands.insert_resource(Levels {
        element,
        top: bounds.max.z,
        bottom: bounds.min.z,
        floor,
        is_floor_inferred: stated.is_none(),
        room: [Vec3::Z, Vec3::NEG_Z].map(|way| headroom(&layout, element, way, HEADROOM_RANGE)),
    });
}
