//! What every lesson has, and how lessons write their figures.

use super::stage::Stage;
use crate::geometry::Solid;
use crate::model::length::{Units, round_to};
use crate::viewer::camera::Camera;
use crate::viewer::widgets;
use bevy_egui::egui::Ui;

/// A question for the room.
pub struct Check {
    pub question: &'static str,
    pub answers: &'static [&'static str],
    pub right: usize,
    pub reason: &'static str,
}

pub trait Lesson: Send + Sync {
    fn text(&self) -> &'static str;
    fn check(&self) -> Check;
    /// The view to start from. A camera that looks straight down is not orbited.
    fn camera(&self) -> Camera;
    /// The controls and figures. Without `reveal`, nothing may give the answer away.
    fn panel(&mut self, ui: &mut Ui, camera: &mut Camera, reveal: bool);
    /// The picture. Returns the sentence to show under it.
    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String;
    /// The scene as named convex solids, for a project file.
    fn solids(&self) -> Vec<(String, Solid)>;
}

/// Lessons write lengths as a blackboard would.
pub fn metres(length: f64) -> String {
    format!("{:.2} m", round_to(length, 2))
}

pub fn millimetres(length: f64) -> String {
    Units::Millimetres.show(length)
}

pub fn named<const N: usize>(solids: [(&str, Solid); N]) -> Vec<(String, Solid)> {
    solids.map(|(name, solid)| (name.into(), solid)).into()
}

/// A figure that is a question mark while the answer is hidden.
pub fn answer(ui: &mut Ui, reveal: bool, name: &str, value: impl Into<String>) {
    widgets::fact(ui, name, if reveal { value.into() } else { "?".into() });
}
