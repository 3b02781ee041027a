//! How the window is shown to a class, in a lesson or on the shadows of a real pair.

use bevy::ecs::prelude::*;

#[derive(Resource, Clone, Copy, Default)]
pub struct Projector {
    /// Large type on a light background.
    pub is_large: bool,
    pub hides_answer: bool,
    /// The model is shown with its shadows panel alone, since the other panels would give the answer away.
    pub is_on_model: bool,
}

impl Projector {
    pub fn is_dark(&self, is_usually_dark: bool) -> bool {
        is_usually_dark && !self.is_large
    }
}
