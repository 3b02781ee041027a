//! Orbit, pan and zoom, for the building and for lessons.

use super::lens::{Camera, Lens};
use crate::geometry::Vec3;
use bevy_egui::egui::{self, Pos2};

/// How much nearer one notch of a wheel brings the view, and one point of a trackpad's scroll.
const ZOOM_A_NOTCH: f64 = 0.85;
const ZOOM_A_POINT: f64 = 0.995;

/// Distances are points of the screen.
#[derive(Clone, Copy, Debug)]
pub enum Gesture {
    Orbit {
        pivot: Vec3,
        by: egui::Vec2,
    },
    /// The point `held` follows the pointer.
    Pan {
        held: Vec3,
        by: egui::Vec2,
    },
    Zoom {
        about: Vec3,
        factor: f64,
    },
}

impl Gesture {
    /// What a wheel or a trackpad asks for with the pointer at `position`. `surface` gives the point under that.
    pub fn of_event(
        event: &egui::Event,
        lens: &Lens,
        position: Pos2,
        surface: impl Fn() -> Option<Vec3>,
    ) -> Option<Self> {
        let target = lens.camera.target;
        let zoom = |factor: f64| {
            let about = surface().or_else(|| lens.on_plane(position, target, lens.axes[2])).unwrap_or(target);
            Self::Zoom { about, factor }
        };
        Some(match *event {
            egui::Event::Zoom(factor) => zoom(1.0 / f64::from(factor)),
            // A trackpad scrolls by points: two fingers pan, with Alt they orbit, and with Ctrl they zoom.
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, modifiers, .. } => {
                if modifiers.command {
                    zoom(ZOOM_A_POINT.powf(f64::from(delta.y)))
                } else if modifiers.alt {
                    Self::Orbit { pivot: target, by: delta }
                } else {
                    Self::Pan { held: target, by: delta }
                }
            }
            egui::Event::MouseWheel { delta, .. } => zoom(ZOOM_A_NOTCH.powf(f64::from(delta.y))),
            _ => return None,
        })
    }

    /// A drag on the background: the middle button pans, the others orbit, and Shift swaps the two.
    pub fn drag_pans(button: egui::PointerButton, modifiers: egui::Modifiers) -> bool {
        (button == egui::PointerButton::Middle) != modifiers.shift
    }

    /// The lens's camera after the gesture.
    pub fn applied(self, lens: &Lens) -> Camera {
        let mut camera = lens.camera;
        match self {
            Self::Orbit { pivot, by } => camera.orbit(pivot, by),
            Self::Pan { held, by } => {
                camera.target +=
                    (lens.axes[1] * f64::from(by.y) - lens.axes[0] * f64::from(by.x)) * lens.scale_at(held);
            }
            Self::Zoom { about, factor } => camera.zoom(about, factor),
        }
        camera
    }
}
