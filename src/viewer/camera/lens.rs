//! The camera, and the lens that maps between the world and the screen.

use crate::geometry::lines::closest_on_lines;
use crate::geometry::{Aabb, Obb, Quat, Vec3};
use crate::review::framing::FIELD_OF_VIEW;
use bevy_egui::egui::{self, Pos2, Rect};
use std::f64::consts::FRAC_PI_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    /// The compass direction of the view, from +X toward +Y.
    pub yaw: f64,
    /// How far it looks down.
    pub pitch: f64,
    /// How far it is turned about its line of sight. Only another tool's viewpoint turns it so.
    pub roll: f64,
    /// The vertical angle of the view, in degrees.
    pub field_of_view: f64,
    pub distance: f64,
    pub orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: Vec3::ZERO,
            yaw: 1.05,
            pitch: 0.55,
            roll: 0.0,
            field_of_view: FIELD_OF_VIEW,
            distance: 12.0,
            orthographic: false,
        }
    }
}

/// A line of sight with more than this along Z is straight up or down.
const VERTICAL: f64 = 0.9999;

impl Camera {
    /// Half the height of the view, at a distance of one.
    pub fn spread(&self) -> f64 {
        (self.field_of_view.to_radians() / 2.0).tan()
    }

    pub fn forward(&self) -> Vec3 {
        Vec3::new(self.yaw.cos() * self.pitch.cos(), self.yaw.sin() * self.pitch.cos(), -self.pitch.sin())
    }

    pub fn right(&self) -> Vec3 {
        Quat::from_axis_angle(self.forward(), self.roll) * self.level_right()
    }

    fn level_right(&self) -> Vec3 {
        Vec3::new(self.yaw.sin(), -self.yaw.cos(), 0.0)
    }

    pub fn up(&self) -> Vec3 {
        self.right().cross(self.forward())
    }

    pub fn eye(&self) -> Vec3 {
        self.target - self.forward() * self.distance
    }

    pub fn look_along(&mut self, direction: Vec3) {
        let direction = direction.normalize_or(Vec3::Y);
        self.pitch = (-direction.z).asin();
        self.yaw = if direction.z.abs() > VERTICAL { FRAC_PI_2 } else { direction.y.atan2(direction.x) };
        self.roll = 0.0;
    }

    /// Turns about the line of sight until `up` points as nearly up the screen as it can.
    pub fn stand_up(&mut self, up: Vec3) {
        let forward = self.forward();
        let Some(up) = up.reject_from(forward).try_normalize() else { return };
        self.roll += self.up().cross(up).dot(forward).atan2(self.up().dot(up));
    }

    /// Turns about `pivot` for a drag of `by` points.
    pub fn orbit(&mut self, pivot: Vec3, by: egui::Vec2) {
        const RADIANS_PER_POINT: f64 = 0.007;
        let yaw = -f64::from(by.x) * RADIANS_PER_POINT;
        let pitch = (self.pitch + f64::from(by.y) * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
        let turn = Quat::from_rotation_z(yaw) * Quat::from_axis_angle(self.level_right(), self.pitch - pitch);
        self.target = pivot + turn * (self.target - pivot);
        self.yaw += yaw;
        self.pitch = pitch;
    }

    /// Scales the view about `point`, which stays where it is on the screen.
    pub fn zoom(&mut self, point: Vec3, factor: f64) {
        let factor = (self.distance * factor).clamp(0.02, 1e6) / self.distance;
        self.target = point + (self.target - point) * factor;
        self.distance *= factor;
    }

    /// Fits `bounds` into a view that is `aspect` times as wide as it is tall.
    pub fn frame(&mut self, bounds: &Aabb, aspect: f64) {
        if bounds.is_empty() {
            return;
        }
        self.target = bounds.center();
        let needed = |corner: Vec3| {
            let offset = corner - self.target;
            let reach = (offset.dot(self.right()).abs() / aspect).max(offset.dot(self.up()).abs());
            reach * 1.08 / self.spread() - if self.orthographic { 0.0 } else { offset.dot(self.forward()) }
        };
        self.distance = Obb::aligned(*bounds).corners().map(needed).into_iter().fold(0.3, f64::max);
    }
}

/// A camera looking through a rectangle of the screen.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub camera: Camera,
    pub rect: Rect,
    pub eye: Vec3,
    /// Right, up and forward.
    pub axes: [Vec3; 3],
}

impl Lens {
    pub fn new(camera: Camera, rect: Rect) -> Self {
        Self { camera, rect, eye: camera.eye(), axes: [camera.right(), camera.up(), camera.forward()] }
    }

    pub fn depth(&self, point: Vec3) -> f64 {
        self.axes[2].dot(point - self.eye)
    }

    /// Positive for a point that is behind the near plane.
    pub fn behind(&self, point: Vec3) -> f64 {
        if self.camera.orthographic { -1.0 } else { self.near() - self.depth(point) }
    }

    pub fn near(&self) -> f64 {
        (self.camera.distance * 0.004).clamp(0.002, 0.5)
    }

    /// The length in the world of one point of the screen, at `point`.
    pub fn scale_at(&self, point: Vec3) -> f64 {
        let depth = if self.camera.orthographic { self.camera.distance } else { self.depth(point).max(self.near()) };
        2.0 * self.camera.spread() * depth / f64::from(self.rect.height().max(1.0))
    }

    /// Where a point in front of the camera appears.
    pub fn project(&self, point: Vec3) -> Pos2 {
        let offset = (point - self.eye) / self.scale_at(point);
        self.rect.center() + egui::vec2(offset.dot(self.axes[0]) as f32, -offset.dot(self.axes[1]) as f32)
    }

    /// The origin and unit direction of the line of sight through a point of the screen.
    pub fn ray(&self, position: Pos2) -> (Vec3, Vec3) {
        let offset = position - self.rect.center();
        let sideways = (self.axes[0] * f64::from(offset.x) - self.axes[1] * f64::from(offset.y))
            * self.scale_at(self.camera.target);
        match self.camera.orthographic {
            true => (self.eye + sideways, self.axes[2]),
            false => (self.eye, (self.camera.target + sideways - self.eye).normalize()),
        }
    }

    /// The point of a plane under the pointer, unless the plane is edge on or behind the camera.
    pub fn on_plane(&self, position: Pos2, through: Vec3, normal: Vec3) -> Option<Vec3> {
        let (origin, direction) = self.ray(position);
        let closing = Some(direction.dot(normal)).filter(|closing| closing.abs() > 0.02)?;
        Some(origin + direction * ((through - origin).dot(normal) / closing)).filter(|&point| self.behind(point) < 0.0)
    }

    /// The point of a line nearest to the pointer, unless the line points at the camera.
    pub fn on_line(&self, position: Pos2, through: Vec3, along: Vec3) -> Option<Vec3> {
        let (origin, direction) = self.ray(position);
        let [travel, _] = closest_on_lines(through, along, origin, direction)?;
        Some(through + along * travel).filter(|&point| direction.dot(along).abs() < 0.998 && self.behind(point) < 0.0)
    }

    /// Whether any of a ball can be in view.
    pub fn sees(&self, center: Vec3, radius: f64) -> bool {
        let offset = center - self.eye;
        let far_side = center + self.axes[2] * radius;
        let half = self.rect.size() / 2.0;
        let within =
            |axis: Vec3, half: f32| offset.dot(axis).abs() - radius <= f64::from(half) * self.scale_at(far_side);
        self.behind(far_side) < 0.0 && within(self.axes[0], half.x) && within(self.axes[1], half.y)
    }
}
