//! Saving, and knowing whether there is anything to save.

use super::action::DocumentAction;
use super::autosave::Autosave;
use crate::viewer::dialog::{FilesChosen, Purpose};
use crate::viewer::notice::Notice;
use crate::viewer::settings::{Settings, SettingsAction};
use crate::workspace::{Document, History, OpenProject, Preview};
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
    mut autosave: ResMut<Autosave>,
) {
    let Purpose::Save(next) = chosen.purpose.clone() else { return };
    let path = chosen.paths[0].clone();
    if let Err(error) = project.work().save(&path) {
        return commands.trigger(Notice::of(Err(error)));
    }
    autosave.clear();
    commands.insert_resource(Saved::as_of(&history));
    commands.trigger(Notice::News(format!("Saved {}", path.display())));
    commands.trigger(SettingsAction::Remember(vec![path.clone()]));
    commands.queue(|world: &mut World| world.resource_mut::<Document>().path = Some(path));
    if let Some(next) = next {
        commands.trigger(DocumentAction::GoTo(next));
    }
}

pub(super) fn autosave(
    mut commands: Commands,
    project: OpenProject,
    saving: Saving,
    settings: Res<Settings>,
    preview: Res<Preview>,
    mut autosave: ResMut<Autosave>,
) {
    // Settings with no file belong to a test, which must leave nothing in the user's folders.
    if saving.history.is_changed() && saving.is_dirty() && settings.path.is_some() {
        autosave.note_change();
    }
    // Copying a large review would be felt in a drag.
    if autosave.is_due()
        && !preview.is_showing()
        && let Err(error) = autosave.write(project.work())
    {
        commands.trigger(Notice::Error(format!("Autosave failed: {error}")));
    }
}
