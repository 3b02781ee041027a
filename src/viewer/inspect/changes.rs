//! What the proposals have changed, and the joints that they have torn.

use crate::model::joints::Joint;
use crate::resolve::opened_joints;
use crate::review::instructions::Instruction;
use crate::scene::Layout;
use crate::viewer::settings::Settings;
use crate::workspace::OpenProject;
use bevy::ecs::prelude::*;

/// Fix by fix, and last whatever is only previewed.
#[derive(Resource, Default)]
pub struct ChangeList(pub Vec<Instruction>);

/// Each with its gap.
#[derive(Resource, Default)]
pub struct OpenJoints(pub Vec<(Joint, f64)>);

pub(super) fn list(project: OpenProject, settings: Res<Settings>, mut list: ResMut<ChangeList>) {
    if project.layout.is_changed() || project.ledger.is_changed() || settings.is_changed() {
        list.0 = project.work().instructions(settings.units);
    }
}

pub(super) fn find_open_joints(layout: Res<Layout>, mut open: ResMut<OpenJoints>) {
    open.0 = opened_joints(&layout, layout.edits().map(|(id, _)| id));
}
