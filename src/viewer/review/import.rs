//! Taking BCF back in.

use crate::viewer::dialog::{Dialog, DialogAction, FilesChosen, Purpose};
use crate::viewer::notice::Notice;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

pub(super) fn import(chosen: On<FilesChosen>, mut commands: Commands, mut editor: Editor) {
    let Purpose::ImportBcf = chosen.purpose else { return };
    let mut summaries = Vec::new();
    let mut warnings = Vec::new();
    let mut lines = Vec::new();
    for path in &chosen.paths {
        match editor.import_bcf(path) {
            Ok(imported) => {
                summaries.push(format!("{imported}."));
                lines.extend(imported.updates.iter().map(ToString::to_string));
                warnings.extend(imported.warnings);
            }
            Err(error) if chosen.paths.len() == 1 => return commands.trigger(Notice::of(Err(error))),
            Err(error) => warnings.push(error.to_string()),
        }
    }
    let summary = summaries.join(" ");
    if lines.is_empty() && warnings.is_empty() {
        commands.trigger(Notice::News(summary));
    } else {
        commands.trigger(DialogAction::Open(Dialog::Imported { summary, warnings, lines }));
    }
}
