//! The runs of the selection, with their joints, their open ends and their plant.

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::model::network::{Graph, Joint, OpenEnd, Run, open_ends};
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;

/// Only the runs of this many selected elements are followed.
const MOST_FOLLOWED: usize = 600;

#[derive(Resource, Default)]
pub struct SelectedRuns {
    pub runs: Vec<Run>,
    /// Each with its place, in order along the runs. Those of selected plant come last.
    pub joints: Vec<(Joint, Vec3)>,
    pub open_ends: Vec<OpenEnd>,
    /// What the runs end at.
    pub plant: Vec<ElementId>,
}

impl SelectedRuns {
    fn of(layout: &Layout, selection: &[ElementId]) -> Self {
        let selection = &selection[..selection.len().min(MOST_FOLLOWED)];
        let runs = Run::all_through(layout, selection.iter().copied());
        let mut found = Self { plant: runs.iter().flat_map(Run::plant).collect(), ..Self::default() };
        let mut seen = FxHashSet::default();
        for element in runs.iter().flat_map(Run::members).chain(selection.iter().copied()) {
            let links = layout.links(element).into_iter().filter(|link| seen.insert(link.joint.pair()));
            found.joints.extend(links.map(|link| (link.joint, link.at)));
        }
        found.open_ends = open_ends(layout, runs.iter().flat_map(Run::members));
        Self { runs, ..found }
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut runs: ResMut<SelectedRuns>) {
    *runs = SelectedRuns::default();
}

pub(super) fn follow(layout: Res<Layout>, selection: Res<Selection>, mut runs: ResMut<SelectedRuns>) {
    if layout.is_changed() || selection.is_changed() {
        let present = selection.elements.iter().filter_map(|&id| layout.stand_in(id, layout.solid(id).obb.center));
        *runs = SelectedRuns::of(&layout, &Vec::from_iter(present));
    }
}
