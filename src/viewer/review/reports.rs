//! Writing reports on the listed clashes, and taking BCF back in.

use super::list::{ClashList, ListAction};
use crate::error::Result;
use crate::formats::{Report, bcf, csv, html, writing};
use crate::review::groups::Grouping;
use crate::viewer::dialog::{Dialog, DialogAction, FilesChosen, Purpose};
use crate::viewer::document::{Outcome, Task};
use crate::viewer::notice::Notice;
use crate::viewer::settings::Settings;
use crate::words::counted;
use crate::workspace::{Editor, OpenProject};
use bevy::ecs::prelude::*;

type Writer = Box<dyn FnOnce(&Report) -> Result<Vec<u8>> + Send>;

/// The report is written from a copy of the project, on another thread.
pub(super) fn export(
    chosen: On<FilesChosen>,
    project: OpenProject,
    list: Res<ClashList>,
    settings: Res<Settings>,
    mut task: ResMut<Task>,
) {
    let write: Writer = match chosen.purpose {
        Purpose::Bcf(version) => Box::new(move |report| bcf::write(report, version)),
        Purpose::Csv => Box::new(|report| Ok(csv::clashes(report))),
        Purpose::Html => Box::new(html::write),
        _ => return,
    };
    let grouping = match (&chosen.purpose, settings.grouping_for(list.filter.nature)) {
        (Purpose::Html, Grouping::None) => Grouping::Cause,
        (_, grouping) => grouping,
    };
    let records = list.filter.apply(&project.ledger, &project.layout.building);
    let snapshot = project.work().snapshot();
    let author = settings.author.clone();
    let path = chosen.paths[0].clone();
    task.start(move |progress| {
        let clashes = counted(records.len(), "clash");
        let bytes = write(&Report { author, progress: progress.clone(), ..snapshot.work().report(records, grouping) })?;
        progress.proceed()?;
        writing::write_output(&path, &bytes)?;
        Ok(Outcome::Done(format!("Wrote {clashes} to {}", path.display())))
    });
}

pub(super) fn import(chosen: On<FilesChosen>, mut commands: Commands, mut editor: Editor) {
    let Purpose::ImportBcf = chosen.purpose else { return };
    let imported = match editor.import_bcf(&chosen.paths[0]) {
        Ok(imported) => imported,
        Err(error) => return commands.trigger(Notice::of(Err(error))),
    };
    if imported.other_topics > 0 {
        commands.trigger(ListAction::ShowTopics(true));
    }
    let summary = format!("{imported}.");
    let lines: Vec<String> = imported.updates.iter().map(ToString::to_string).collect();
    if lines.is_empty() && imported.warnings.is_empty() {
        commands.trigger(Notice::News(summary));
    } else {
        commands.trigger(DialogAction::Open(Dialog::Imported { summary, warnings: imported.warnings, lines }));
    }
}
