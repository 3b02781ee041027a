//! The key plan of the storey that the view is on.

use crate::review::key_plan::KeyPlan;
use crate::viewer::camera::View;
use crate::viewer::selection::Sight;
use bevy::ecs::prelude::*;

#[derive(Resource, Default)]
pub struct KeyPlanInView {
    storey: Option<usize>,
    pub plan: Option<KeyPlan>,
}

pub(super) fn follow(sight: Sight, view: Res<View>, mut shown: ResMut<KeyPlanInView>) {
    let storey = sight.storey(view.camera.target);
    // A new building resets what is hidden.
    if shown.storey != Some(storey) || sight.hidden.is_changed() {
        *shown = KeyPlanInView { storey: Some(storey), plan: Some(KeyPlan::of(&sight.layout.building, storey)) };
    }
}
