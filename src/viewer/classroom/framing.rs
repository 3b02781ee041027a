//! Keeping the whole of a lesson's scene in view.

use crate::geometry::{Aabb, Vec3};
use crate::viewer::camera::{Camera, Lens};
use bevy_egui::egui::{self, Rect};
use std::f64::consts::FRAC_PI_2;

/// Room for labels and the hint, in type sizes. A view from a corner also has named arrows.
const FLAT_MARGIN: egui::Vec2 = egui::vec2(3.0, 2.9);
const CORNER_MARGIN: egui::Vec2 = egui::vec2(4.5, 3.4);
/// The world's axes are drawn within this many points of the bottom left corner.
const AXES_ROOM: f32 = 96.0;
/// A scene that is a point is shown this large.
const LEAST_HEIGHT: f64 = 0.01;

/// Where a scene is seen from at first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    Above,
    Front,
    /// So many radians round from the front, and up. Only this one can be orbited.
    Corner {
        round: f64,
        up: f64,
    },
}

impl Outlook {
    pub fn camera(self) -> Camera {
        let (round, pitch) = match self {
            Self::Above => (0.0, FRAC_PI_2),
            Self::Front => (0.0, 0.0),
            Self::Corner { round, up } => (round, up),
        };
        Camera { yaw: FRAC_PI_2 + round, pitch, orthographic: true, ..Camera::default() }
    }

    pub fn is_flat(self) -> bool {
        !matches!(self, Self::Corner { .. })
    }
}

/// The view follows whatever a panel changes, and holds still while something is dragged.
pub struct Framing {
    pub camera: Camera,
    outlook: Outlook,
    /// The scene and the picture as they were after the last frame.
    last: Option<(Vec<Vec3>, Rect)>,
    /// The user has zoomed or looked round, and may have wanted some of the scene out of view.
    is_by_hand: bool,
    is_held: bool,
}

impl Framing {
    pub fn new(outlook: Outlook) -> Self {
        Self { camera: outlook.camera(), outlook, last: None, is_by_hand: false, is_held: false }
    }

    pub fn follow(&mut self, outlook: Outlook) {
        if outlook != self.outlook {
            *self = Self::new(outlook);
        }
    }

    pub fn look_along(&mut self, way: Vec3) {
        self.camera.look_along(if way.z > 0.0 { -way } else { way });
        self.last = None;
    }

    /// `em` is the size of the type.
    pub fn before_drawing(&mut self, extent: Vec<Vec3>, rect: Rect, em: f32) {
        let lens = Lens::new(self.camera, rect);
        let is_cut = !self.is_by_hand && extent.iter().any(|&point| !rect.contains(lens.project(point)));
        let has_changed = self.last.as_ref().is_none_or(|last| last.0 != extent || last.1 != rect);
        if !self.is_held && (is_cut || has_changed) && !extent.is_empty() {
            let margin = if self.outlook.is_flat() { FLAT_MARGIN } else { CORNER_MARGIN };
            self.camera = fitted(&lens, &extent, rect.size() - 2.0 * em * margin);
            let corner = Rect::from_two_pos(rect.left_bottom(), rect.left_bottom() + egui::vec2(AXES_ROOM, -AXES_ROOM));
            if extent.iter().any(|&point| corner.contains(Lens::new(self.camera, rect).project(point))) {
                self.camera = fitted(&lens, &extent, rect.size() - 2.0 * egui::vec2(AXES_ROOM, em * margin.y));
            }
            self.is_by_hand = false;
        }
    }

    pub fn turn_to(&mut self, camera: Camera) {
        self.is_by_hand |= camera != self.camera;
        self.camera = camera;
    }

    pub fn after_drawing(&mut self, extent: Vec<Vec3>, rect: Rect, is_held: bool) {
        self.last = Some((extent, rect));
        self.is_held = is_held;
    }
}

fn fitted(lens: &Lens, points: &[Vec3], room: egui::Vec2) -> Camera {
    let [right, up, forward] = lens.axes;
    let seen = Aabb::of(points.iter().map(|point| Vec3::new(point.dot(right), point.dot(up), point.dot(forward))));
    let room = room.max(lens.rect.size() / 2.0).max(egui::Vec2::splat(1.0));
    let scale = (seen.size().x / f64::from(room.x)).max(seen.size().y / f64::from(room.y));
    let height = (scale * f64::from(lens.rect.height())).max(LEAST_HEIGHT);
    let middle = seen.center();
    let target = right * middle.x + up * middle.y + forward * middle.z;
    Camera { target, distance: height / (2.0 * lens.camera.spread()), ..lens.camera }
}
