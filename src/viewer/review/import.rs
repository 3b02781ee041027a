//! Taking BCF back in.

use crate::viewer::dialog::{Dialog, DialogAction, FilesChosen, Purpose};
use crate::viewer::notice::Notice;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

pub(super) fn import(chosen: On<FilesChosen>, mut commands: Commands, mut editor: Editor) {
    let Purpose::ImportBcf = chosen.purpose else { return };
    let imported = match editor.import_bcf(&chosen.paths[0]) {
        Ok(imported) => imported,
        Err(error) => return commands.trigger(Notice::of(Err(error))),
    };
    let summary = format!("{imported}.");
    let lines: Vec<String> = imported.updates.iter().map(ToString::to_string).collect();
    if lines.is_empty() && imported.warnings.is_empty() {
        commands.trigger(Notice::News(summary));
    } else {
        commands.trigger(DialogAction::Open(Dialog::Imported { summary, warnings: imported.warnings, lines }));
    }
}
