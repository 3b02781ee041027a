//! Where the building is seen from, and in what part of the window.

use super::gesture::Gesture;
use super::lens::{Camera, Lens};
use crate::geometry::{Aabb, Vec3};
use crate::review::framing::{FIELD_OF_VIEW, Framing};
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Rect;

/// A clash is framed from this much further than would just fit it, to leave room for the handles.
const CLASH_MARGIN: f64 = 1.25;
/// A view that is squeezed narrower than this is framed as if it were not.
const NARROWEST: f64 = 0.1;

#[derive(Event, Clone, Debug)]
pub enum CameraAction {
    Gesture(Gesture),
    LookAlong(Vec3),
    LookAt(Vec3),
    Orthographic(bool),
    Frame(Aabb),
    /// The same, and from above. A clash is often seen from below, and a whole building is no use from there.
    Survey(Aabb),
    ShowClash(Framing),
    Place(Camera),
    /// The pointer takes hold of the view to pan it, or lets go.
    Hold(bool),
    /// The panels leave this much of the window, in which a point is `scale` pixels.
    Resize {
        rect: Rect,
        scale: f32,
    },
}

#[derive(Resource)]
pub struct View {
    pub camera: Camera,
    /// In points. It has no area until the panels are first laid out.
    pub rect: Rect,
    /// Pixels in a point.
    pub scale: f32,
    /// It is being panned, so where it ends is not known yet.
    pub is_held: bool,
    /// A building that arrived before the view had a shape to frame it in.
    unframed: Option<Aabb>,
}

impl Default for View {
    fn default() -> Self {
        Self { camera: Camera::default(), rect: Rect::ZERO, scale: 1.0, is_held: false, unframed: None }
    }
}

impl View {
    pub fn lens(&self) -> Lens {
        Lens::new(self.camera, self.rect)
    }

    fn aspect(&self) -> f64 {
        f64::from(self.rect.aspect_ratio()).max(NARROWEST)
    }

    fn frame(&mut self, bounds: Aabb) {
        self.unframed = (!self.rect.is_positive()).then_some(bounds);
        let aspect = self.aspect();
        self.camera.frame(&bounds, aspect);
    }
}

pub(super) fn act(action: On<CameraAction>, mut view: ResMut<View>) {
    match action.event().clone() {
        CameraAction::Gesture(gesture) => view.camera = gesture.applied(&view.lens()),
        CameraAction::LookAlong(direction) => view.camera.look_along(direction),
        CameraAction::LookAt(point) => view.camera.target = point,
        CameraAction::Orthographic(is_on) => view.camera.orthographic = is_on,
        CameraAction::Frame(bounds) => view.frame(bounds),
        CameraAction::Survey(bounds) => {
            view.camera.pitch = view.camera.pitch.abs();
            view.camera.roll = 0.0;
            view.camera.field_of_view = FIELD_OF_VIEW;
            view.frame(bounds);
        }
        CameraAction::ShowClash(framing) => {
            view.camera.target = framing.target;
            view.camera.field_of_view = FIELD_OF_VIEW;
            view.camera.distance = framing.distance() * CLASH_MARGIN / view.aspect().min(1.0);
            view.camera.look_along(framing.direction);
        }
        CameraAction::Place(camera) => view.camera = camera,
        CameraAction::Hold(is_held) => view.is_held = is_held,
        CameraAction::Resize { rect, scale } => {
            view.rect = rect;
            view.scale = scale;
            if let Some(bounds) = view.unframed {
                view.frame(bounds);
            }
        }
    }
}

pub(super) fn frame_new_building(opened: On<ProjectOpened>, layout: Res<Layout>, mut view: ResMut<View>) {
    if !opened.continues {
        view.camera = Camera::default();
        view.frame(layout.bounds_of(layout.present()));
    }
}
