//! The openings, which follow every move, and their schedule.

use super::stepping::ListAction;
use crate::review::Ledger;
use crate::review::openings::{Openings, Schedule};
use crate::scene::{Clashes, ClashesChanged, Layout};
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::settings::{LeftTab, Settings};
use bevy::ecs::prelude::*;

/// It is kept up only while its panel is shown.
#[derive(Resource, Default)]
pub struct ShownSchedule {
    pub schedule: Schedule,
    pub scroll_to: Option<usize>,
}

pub(super) fn forget(_: On<ProjectOpened>, mut commands: Commands) {
    commands.insert_resource(Openings::default());
}

pub(super) fn follow(
    mut news: MessageReader<ClashesChanged>,
    layout: Res<Layout>,
    clashes: Res<Clashes>,
    mut openings: ResMut<Openings>,
) {
    if !news.is_empty() || !openings.is_sized_by(layout.rules().openings) {
        openings.update(&layout, &clashes, news.read().flat_map(|changed| changed.0.iter().copied()));
    }
}

pub(super) fn list(
    layout: Res<Layout>,
    ledger: Res<Ledger>,
    openings: Res<Openings>,
    mut shown: ResMut<ShownSchedule>,
) {
    if openings.is_changed() || ledger.is_changed() {
        shown.schedule = Schedule::new(&layout, &ledger, &openings);
    }
}

/// While the schedule is shown, it is what the keys for the next and the previous clash step through.
pub(super) fn step(
    action: On<ListAction>,
    mut commands: Commands,
    settings: Res<Settings>,
    selection: Res<Selection>,
    mut shown: ResMut<ShownSchedule>,
) {
    match *action.event() {
        ListAction::Step(by) if settings.left == LeftTab::Openings => {
            let entries = &shown.schedule.entries;
            let here =
                selection.clashes.first().and_then(|own| entries.iter().rposition(|entry| entry.records.contains(own)));
            let next = here.map_or(by.min(0), |here| here as isize + by);
            let Some(next) = next.checked_rem_euclid(entries.len() as isize) else { return };
            commands.trigger(SelectionAction::ShowClashes(entries[next as usize].records.clone()));
            shown.scroll_to = Some(next as usize);
        }
        ListAction::Scrolled => shown.scroll_to = None,
        _ => {}
    }
}
