//! What the proposals have changed, and the joints that they have torn.

use crate::model::ElementId;
use crate::model::network::{Joint, left_behind};
use crate::resolve::opened_joints;
use crate::review::instructions::Instruction;
use crate::scene::Layout;
use crate::viewer::settings::Settings;
use crate::workspace::OpenProject;
use bevy::ecs::prelude::*;
use std::collections::BTreeSet;

/// Fix by fix, and last whatever is only previewed.
#[derive(Resource, Default)]
pub struct ChangeList(pub Vec<Instruction>);

/// Each with its gap.
#[derive(Resource, Default)]
pub struct OpenJoints(pub Vec<(Joint, f64)>);

/// The systems in which a move has torn a joint, or has left behind what an open end faced. None of them shows green.
#[derive(Resource, Default)]
pub struct TornSystems(pub BTreeSet<ElementId>);

pub(super) fn list(project: OpenProject, settings: Res<Settings>, mut list: ResMut<ChangeList>) {
    if project.layout.is_changed() || project.ledger.is_changed() || settings.is_changed() {
        list.0 = project.work().instructions(settings.units);
    }
}

pub(super) fn find_open_joints(layout: Res<Layout>, mut open: ResMut<OpenJoints>, mut torn: ResMut<TornSystems>) {
    let edited = || layout.edits().map(|(id, _)| id);
    open.0 = opened_joints(&layout, edited());
    let parted = edited().filter(|&id| left_behind(&*layout, id).next().is_some());
    let ends = open.0.iter().flat_map(|(joint, _)| joint.elements).chain(parted);
    torn.0 = ends.map(|id| layout.building.system(id)).collect();
}
