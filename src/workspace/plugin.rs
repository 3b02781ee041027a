//! The project's resources, and the system that keeps the review in step with the clashes.

use super::document::Document;
use super::editor::Preview;
use super::first_check::{self, FirstCheck};
use super::history::History;
use crate::model::{ElementId, Proposals};
use crate::review::Ledger;
use crate::scene::{Check, Clashes, ClashesChanged, Layout, Stage};
use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashSet;

/// The review follows the clashes in this set, which is part of [`Stage::Review`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reviewed;

/// Needs the [`ClashPlugin`](crate::scene::ClashPlugin). It starts with an empty project.
pub struct WorkspacePlugin;

impl Plugin for WorkspacePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Document>()
            .init_resource::<Proposals>()
            .init_resource::<Preview>()
            .init_resource::<Ledger>()
            .init_resource::<History>()
            .init_resource::<Unreviewed>();
        app.configure_sets(Update, Reviewed.in_set(Stage::Review));
        let finish_first_check = (first_check::drop_thread, first_check::look_in, first_check::finish)
            .chain()
            .run_if(resource_exists::<FirstCheck>);
        let systems = (finish_first_check, note_changes, follow_clashes.run_if(verdicts_stand));
        app.add_systems(Update, systems.chain().in_set(Reviewed));
    }
}

/// The elements whose clashes have changed since the review last followed them.
#[derive(Resource, Default)]
struct Unreviewed(FxHashSet<ElementId>);

fn note_changes(mut news: MessageReader<ClashesChanged>, mut unreviewed: ResMut<Unreviewed>) {
    unreviewed.0.extend(news.read().flat_map(|changed| &changed.0));
}

/// Only then do the clashes say anything about the project.
fn verdicts_stand(check: Check, preview: Res<Preview>, first_check: Option<Res<FirstCheck>>) -> bool {
    !preview.is_showing() && !check.is_pending() && first_check.is_none_or(|first| first.has_issues)
}

fn follow_clashes(
    clashes: Res<Clashes>,
    mut unreviewed: ResMut<Unreviewed>,
    mut layout: ResMut<Layout>,
    mut ledger: ResMut<Ledger>,
) {
    let changed = std::mem::take(&mut unreviewed.0);
    if ledger.is_changed() || (changed.is_empty() && (clashes.is_changed() || layout.is_changed())) {
        ledger.sync(&layout, &clashes);
    } else if !changed.is_empty() {
        ledger.sync_elements(&layout, &clashes, &changed);
    } else {
        return;
    }
    let approved = ledger.approved_pairs();
    if approved != *layout.accepted() {
        layout.set_accepted(approved);
    }
    let overruled = ledger.overruled_pairs();
    if overruled != *layout.overruled() {
        layout.set_overruled(overruled);
    }
}
