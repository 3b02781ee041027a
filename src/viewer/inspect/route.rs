//! The legs of the route check, and what the selected element hits along them.

use crate::geometry::Vec3;
use crate::resolve::route::{Hit, hits};
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;

const NEW_LEG: f64 = 2.0;

#[derive(Event, Clone, Debug)]
pub enum RouteAction {
    /// Gives the route a first leg, if it has none.
    Start,
    AddLeg,
    /// With no legs, the check ends.
    Set(Vec<Vec3>),
}

#[derive(Resource, Default)]
pub struct Route {
    pub legs: Vec<Vec3>,
    pub hits: Vec<Hit>,
}

pub(super) fn act(action: On<RouteAction>, mut route: ResMut<Route>) {
    match action.event() {
        RouteAction::Start if !route.legs.is_empty() => {}
        RouteAction::Start | RouteAction::AddLeg => {
            let way = if route.legs.len().is_multiple_of(2) { Vec3::Y } else { Vec3::X };
            route.legs.push(way * NEW_LEG);
        }
        RouteAction::Set(legs) => route.legs.clone_from(legs),
    }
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
