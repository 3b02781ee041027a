//! "Fix what you can": fixes for the listed clashes, which wait to be accepted or skipped.

use super::advice::AdviceOptions;
use crate::model::Pair;
use crate::resolve::Mode;
use crate::resolve::fix_all::{Fix, fix_all};
use crate::viewer::document::ProjectOpened;
use crate::viewer::edit::ToolOptions;
use crate::viewer::job::Job;
use crate::viewer::notice::Notice;
use crate::viewer::review::ClashList;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub enum BatchAction {
    Start,
    /// Stops the search, and keeps what it has found.
    Stop,
    Close,
    Accept(usize),
    /// Accepts as many of the first fixes as were shown. The search may have found more since.
    AcceptFirst(usize),
    Skip(usize),
}

/// It exists from the start of the search until its list is closed.
#[derive(Resource)]
pub struct Batch {
    pub fixes: Vec<Fix>,
    pub tried: usize,
    pub total: usize,
    pub mode: Mode,
    job: Option<Job<Option<Fix>>>,
}

impl Batch {
    pub fn is_searching(&self) -> bool {
        self.job.is_some()
    }
}

pub(super) fn act(
    action: On<BatchAction>,
    mut commands: Commands,
    mut editor: Editor,
    batch: Option<ResMut<Batch>>,
    list: Res<ClashList>,
    tools: Res<ToolOptions>,
    options: Res<AdviceOptions>,
) {
    match (action.event().clone(), batch) {
        (BatchAction::Start, _) => commands.insert_resource(start(&editor, &list, tools.mode(), options.reach)),
        (BatchAction::Close, _) => commands.remove_resource::<Batch>(),
        (BatchAction::Stop, Some(mut batch)) => batch.job = None,
        (BatchAction::Skip(index), Some(mut batch)) => _ = batch.fixes.remove(index),
        (BatchAction::Accept(index), Some(mut batch)) => {
            accept(&mut commands, &mut editor, &[batch.fixes.remove(index)]);
        }
        (BatchAction::AcceptFirst(count), Some(mut batch)) => {
            accept(&mut commands, &mut editor, batch.fixes.drain(..count).as_slice());
            if batch.fixes.is_empty() && !batch.is_searching() {
                commands.remove_resource::<Batch>();
            }
        }
        (_, None) => {}
    }
}

fn start(editor: &Editor, list: &ClashList, mode: Mode, reach: f64) -> Batch {
    let open = list.records().map(|index| &editor.ledger().records[index]).filter(|record| record.status.is_open());
    let clashes: Vec<Pair> = open.filter_map(|record| record.both()).collect();
    let total = clashes.len();
    let layout = editor.layout().clone();
    let job = Job::streaming(move |progress, results| {
        fix_all(layout, &clashes, mode, reach, progress.flag(), |fix| _ = results.send(fix));
    });
    Batch { fixes: Vec::new(), tried: 0, total, mode, job: Some(job) }
}

/// Proposes fixes as one undo step, each checked again on top of those before it.
fn accept(commands: &mut Commands, editor: &mut Editor, fixes: &[Fix]) {
    let made = editor.propose_each("Fix", fixes, |layout, fix| Some(fix.replan(layout)?.operations()));
    let stale = fixes.len() - made;
    if stale > 0 {
        commands
            .trigger(Notice::News(format!("{stale} of the {} moves no longer fit, and were left out.", fixes.len())));
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut commands: Commands) {
    commands.remove_resource::<Batch>();
}

pub(super) fn collect(mut batch: If<ResMut<Batch>>) {
    while let Some(fix) = batch.job.as_mut().and_then(Job::poll) {
        batch.tried += 1;
        batch.fixes.extend(fix);
    }
    batch.job.take_if(|job| job.is_finished());
}
