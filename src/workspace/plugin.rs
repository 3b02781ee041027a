//! The project's resources, and the system that keeps the review in step with the clashes.

use super::document::Document;
use super::editor::Preview;
use super::history::History;
use crate::model::Proposals;
use crate::review::Ledger;
use crate::scene::{Check, Clashes, Layout, Stage};
use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;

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
            .init_resource::<History>();
        app.configure_sets(Update, Reviewed.in_set(Stage::Review));
        app.add_systems(Update, follow_clashes.run_if(verdicts_stand).in_set(Reviewed));
    }
}

/// Only then do the clashes say anything about the project. Changes until then add up.
fn verdicts_stand(check: Check, preview: Res<Preview>) -> bool {
    !check.is_pending() && !preview.is_showing()
}

fn follow_clashes(clashes: Res<Clashes>, mut layout: ResMut<Layout>, mut ledger: ResMut<Ledger>) {
    if !(clashes.is_changed() || layout.is_changed() || ledger.is_changed()) {
        return;
    }
    ledger.sync(&layout, &clashes);
    let approved = ledger.approved_pairs();
    if approved != *layout.accepted() {
        layout.set_accepted(approved);
    }
}
