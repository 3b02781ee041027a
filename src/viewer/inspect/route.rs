//! The legs of the route check, and what the selected element hits along them.

use crate::geometry::Vec3;
use crate::resolve::route::{Hit, hits};
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub struct SetRoute(pub Vec<Vec3>);

#[derive(Resource, Default)]
pub struct Route {
    pub legs: Vec<Vec3>,
    pub hits: Vec<Hit>,
}

pub(super) fn set(legs: On<SetRoute>, mut route: ResMut<Route>) {
    route.legs.clone_from(&legs.0);
}

pub(super) fn forget(opened: On<ProjectOpened>, mut route: ResMut<Route>) {
    route.hits.clear();
    if !opened.continues {
        route.legs.clear();
    }
}

pub(super) fn find_hits(layout: Res<Layout>, selection: Res<Selection>, mut route: ResMut<Route>) {
    if layout.is_changed() || selection.is_changed() || route.is_changed() {
        route.hits = selection.single().map(|id| hits(&layout, id, &route.legs)).unwrap_or_default();
    }
}
