//! What the window shows, as a view that can be saved.

use crate::geometry::{Obb, Vec3};
use crate::model::ElementId;
use crate::review::Ledger;
use crate::review::meeting::SavedView;
use crate::review::viewpoint::Viewpoint;
use crate::scene::Layout;
use crate::viewer::camera::{Camera, View};
use crate::viewer::measure::Measures;
use crate::viewer::selection::{Cutaway, Hidden, Selection};
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;

#[derive(SystemParam)]
pub(super) struct Look<'w> {
    pub view: Res<'w, View>,
    pub selection: Res<'w, Selection>,
    pub hidden: Res<'w, Hidden>,
    pub cutaway: Res<'w, Cutaway>,
    measures: Res<'w, Measures>,
}

/// Enough of a look to tell quickly that it has changed.
#[derive(PartialEq)]
pub(super) struct Outline {
    camera: Camera,
    section: Option<Obb>,
    ghosts: bool,
    is_solid: bool,
    hidden: usize,
    measurements: usize,
}

impl Look<'_> {
    pub fn outline(&self) -> Outline {
        Outline {
            camera: self.view.camera,
            section: self.cutaway.section,
            ghosts: self.cutaway.ghosts,
            is_solid: self.cutaway.is_solid,
            hidden: self.hidden.0.len(),
            measurements: self.measures.spans.len(),
        }
    }

    pub fn shows(&self, point: Vec3) -> bool {
        self.view.lens().sees(point, 0.0)
    }

    pub fn saved(&self, layout: &Layout) -> SavedView {
        let camera = self.view.camera;
        let global_id = |&id: &ElementId| layout.building.facts(id).id.clone();
        let mut viewpoint = Viewpoint {
            eye: camera.eye().to_array(),
            direction: camera.forward().to_array(),
            up: camera.up().to_array(),
            height: camera.orthographic.then(|| 2.0 * camera.distance * camera.spread()),
            field_of_view: (!camera.orthographic).then_some(camera.field_of_view),
            aspect: self.view.rect.is_positive().then(|| f64::from(self.view.rect.aspect_ratio())),
            selected: self.selection.elements.iter().map(global_id).collect(),
            ..Viewpoint::default()
        };
        if let Some(section) = &self.cutaway.section {
            viewpoint.cut_to(section);
        }
        if !self.hidden.0.is_empty() {
            viewpoint.hide(layout, |id| self.hidden.0.contains(&id));
        }
        SavedView {
            viewpoint,
            distance: Some(camera.distance),
            ghosts: self.cutaway.ghosts,
            see_through: self.cutaway.is_see_through(),
            plan: self.cutaway.plan.is_some(),
            measurements: self.measures.saved(layout),
        }
    }

    /// The same for a view that is opened with no clash chosen. It selects both elements of the clash, so that neither is ghosted.
    pub fn saved_apart(&self, layout: &Layout, ledger: &Ledger) -> SavedView {
        let mut view = self.saved(layout);
        if let Some(pair) = self.selection.pair(ledger, layout) {
            view.viewpoint.selected = pair.map(|id| layout.building.facts(id).id.clone()).into();
        }
        view
    }
}
