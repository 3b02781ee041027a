//! The key plan of the storey that the view is on.

use crate::review::key_plan::KeyPlan;
use crate::viewer::camera::View;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::SelectionContext;
use bevy::ecs::prelude::*;

#[derive(Resource, Default)]
pub struct KeyPlanInView {
    pub plan: Option<KeyPlan>,
}

pub(super) fn forget(_: On<ProjectOpened>, mut shown: ResMut<KeyPlanInView>) {
    shown.plan = None;
}

pub(super) fn follow(context: SelectionContext, view: Res<View>, mut shown: ResMut<KeyPlanInView>) {
    let storey = context.storey(view.camera.target);
    if shown.plan.as_ref().is_none_or(|plan| plan.storey != storey) {
        shown.plan = Some(KeyPlan::of(&context.layout.building, storey));
    }
}
