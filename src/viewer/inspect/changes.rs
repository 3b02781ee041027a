//! What the proposals have changed, and the joints that they have torn.

use crate::model::Role;
use crate::model::joints::Joint;
use crate::resolve::changes::Change;
use crate::resolve::opened_joints;
use crate::scene::Layout;
use crate::workspace::OpenProject;
use bevy::ecs::prelude::*;

/// Fix by fix, and last whatever is only previewed.
#[derive(Resource, Default)]
pub struct ChangeList(pub Vec<Change>);

/// Each with its gap.
#[derive(Resource, Default)]
pub struct OpenJoints(pub Vec<(Joint, f64)>);

pub(super) fn list(project: OpenProject, mut list: ResMut<ChangeList>) {
    if project.layout.is_changed() {
        list.0 = project.work().changes();
        list.0.sort_by_key(|change| (change.fix.unwrap_or(u32::MAX), turn_in_retyping(&project.layout, change)));
    }
}

/// Straights and equipment that moved come first, since an authoring tool makes the rest follow them.
fn turn_in_retyping(layout: &Layout, change: &Change) -> u8 {
    match layout.building.element(change.element).role {
        _ if change.is_anchored => 2,
        Role::Straight | Role::Other => 0,
        Role::Equipment => 1,
        Role::Flexible | Role::Fitting | Role::Insulation => 3,
    }
}

pub(super) fn find_open_joints(layout: Res<Layout>, mut open: ResMut<OpenJoints>) {
    open.0 = opened_joints(&layout, layout.edits().map(|(id, _)| id));
}
