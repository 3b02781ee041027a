//! The first selected element's top and bottom, and the room above and below it.

use crate::geometry::Vec3;
use crate::model::ElementId;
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
    pub element: ElementId,
    pub top: f64,
    pub bottom: f64,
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
    let bounds = layout.solid(element).tight_bounds();
    commands.insert_resource(Levels {
        element,
        top: bounds.max.z,
        bottom: bounds.min.z,
        room: [Vec3::Z, Vec3::NEG_Z].map(|way| headroom(&layout, element, way, HEADROOM_RANGE)),
    });
}
