//! Handing the proposals back: the change list and the edited models.

use super::task::{Outcome, Task};
use crate::formats::{change_page, csv, ifc, writing};
use crate::viewer::dialog::{FilesChosen, Purpose};
use crate::viewer::notice::Notice;
use crate::viewer::settings::Settings;
use crate::words::counted;
use crate::workspace::OpenProject;
use bevy::ecs::prelude::*;

pub(super) fn export(
    chosen: On<FilesChosen>,
    mut commands: Commands,
    project: OpenProject,
    settings: Res<Settings>,
    mut task: ResMut<Task>,
) {
    let path = chosen.paths[0].clone();
    match chosen.purpose {
        Purpose::Changes => {
            let written = writing::write_output(&path, &csv::change_list(&project.layout, &project.work().changes()));
            commands.trigger(Notice::of(written.map(|()| format!("Saved {}", path.display()))));
        }
        Purpose::ChangePage => {
            let page =
                change_page::write(&project.layout, &project.work().instructions(settings.units), settings.units);
            commands
                .trigger(Notice::of(writing::write_output(&path, &page).map(|()| format!("Saved {}", path.display()))));
        }
        Purpose::Ifc => {
            let layout = project.layout.clone();
            task.start(move |progress| {
                let written = ifc::export(&layout, &path, progress)?;
                Ok(Outcome::Done(format!("Wrote {} into {}", counted(written.len(), "model"), path.display())))
            });
        }
        _ => {}
    }
}
