//! Saving, and knowing whether there is anything to save.

use super::action::DocumentAction;
use super::autosave::Autosave;
use super::watcher::Watcher;
use crate::error::Error;
use crate::viewer::dialog::{Dialog, DialogAction, FilesChosen, Purpose, Retry};
use crate::viewer::notice::Notice;
use crate::viewer::settings::{Settings, SettingsAction};
use crate::workspace::{Document, FirstCheck, History, OpenProject, Preview, Side};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;

/// When the history had last changed at the time that the work was the same as its files.
#[derive(Resource)]
pub struct Saved(Option<Tick>);

impl Saved {
    pub(super) const NEVER: Self = Self(None);

    pub(super) fn as_of(history: &impl DetectChanges) -> Self {
        Self(Some(history.last_changed()))
    }
}

impl FromWorld for Saved {
    fn from_world(world: &mut World) -> Self {
        Self::as_of(&world.resource_ref::<History>())
    }
}

#[derive(SystemParam)]
pub struct Saving<'w> {
    saved: Res<'w, Saved>,
    history: Res<'w, History>,
}

impl Saving<'_> {
    pub fn is_dirty(&self) -> bool {
        self.saved.0 != Some(self.history.last_changed())
    }
}

pub(super) fn save(
    chosen: On<FilesChosen>,
    mut commands: Commands,
    project: OpenProject,
    history: Res<History>,
    watcher: Res<Watcher>,
    mut autosave: ResMut<Autosave>,
) {
    let (prefer, next) = match chosen.purpose.clone() {
        Purpose::Save(next) => (None, next),
        Purpose::SavePreferring(side, next) => (Some(side), next),
        Purpose::SaveTemplate => {
            let path = &chosen.paths[0];
            let saved = project.work().project().save_as_template(path);
            return commands.trigger(Notice::of(saved.map(|()| format!("Saved {}", path.display()))));
        }
        _ => return,
    };
    let path = chosen.paths[0].clone();
    let saved = match project.work().save(&path, prefer) {
        Ok(saved) => saved,
        Err(Error::Conflict { what, .. }) => {
            return commands.trigger(DialogAction::Open(Dialog::Conflict { what, retry: Retry::Save(path, next) }));
        }
        Err(error) => return commands.trigger(Notice::of(Err(error))),
    };
    autosave.clear();
    watcher.note_saved(project.document.path.as_deref(), &path);
    commands.insert_resource(Saved::as_of(&history));
    let mut news = format!("Saved {}", path.display());
    if saved.was_merged {
        news += ", together with what someone else had saved meanwhile.";
        news.extend(saved.renumbered.sentences().iter().map(|sentence| format!(" {sentence}")));
    }
    commands.trigger(Notice::News(news));
    commands.trigger(SettingsAction::Remember(vec![path]));
    commands.queue(|world: &mut World| world.resource_mut::<Document>().adopt(saved.source));
    match next {
        Some(next) => commands.trigger(DocumentAction::GoTo(next)),
        None if saved.was_merged => commands.trigger(DocumentAction::Reload(Some(Side::Theirs))),
        None => {}
    }
}

pub(super) fn autosave(
    mut commands: Commands,
    project: OpenProject,
    saving: Saving,
    settings: Res<Settings>,
    preview: Res<Preview>,
    first_check: Option<Res<FirstCheck>>,
    mut autosave: ResMut<Autosave>,
) {
    // Settings with no file belong to a test, which must leave nothing in the user's folders.
    if saving.history.is_changed() && saving.is_dirty() && settings.path.is_some() {
        autosave.note_change();
    }
    // Copying a large review would be felt in a drag, and during the first check it is only partly measured.
    if autosave.is_due()
        && !preview.is_fleeting()
        && first_check.is_none()
        && let Err(error) = autosave.write(project.work())
    {
        commands.trigger(Notice::Error(format!("Autosave failed: {error}")));
    }
}
