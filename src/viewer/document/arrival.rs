//! Taking in what a task has made: a project is spawned in the app's world when it arrives.

use super::autosave::{self, Autosave};
use super::saving::Saved;
use super::task::{Lineage, Outcome, Task};
use super::watcher::Watcher;
use crate::review::Ledger;
use crate::review::meeting::Renaming;
use crate::scene::{Layout, Rebuilt};
use crate::viewer::dialog::{ChosenFiles, Dialog, DialogAction};
use crate::viewer::notice::Notice;
use crate::viewer::settings::SettingsAction;
use crate::workspace::{History, Opened, Work};
use bevy::ecs::prelude::*;

/// Element ids and indices of records from before this mean nothing any more. Each feature observes it.
#[derive(Event, Default)]
pub struct ProjectOpened {
    /// It is the same project with other models, so the view and the place in the review should stay.
    pub continues: bool,
    /// A model was placed or a trade was set. The ids and indices still hold, and nothing worked out from them does.
    pub has_same_ids: bool,
    /// The clash number of each record of the project before.
    pub old_numbers: Vec<u32>,
    /// What its issues and clashes are called now, since a merge may have given them other numbers.
    pub renaming: Renaming,
}

/// Work that is loaded, and waits for the user to say that its models are the right ones.
#[derive(Resource)]
struct Doubted {
    opened: Box<Opened>,
    lineage: Lineage,
}

pub(super) fn settle_doubts(world: &mut World, is_wanted: bool) {
    if let Some(Doubted { opened, lineage }) = world.remove_resource()
        && is_wanted
    {
        install(world, *opened, lineage);
    }
}

pub(super) fn finish_task(world: &mut World) {
    match world.resource_mut::<Task>().take_outcome() {
        None => {}
        Some(Ok(Outcome::Opened(opened, lineage))) if !opened.doubts().is_empty() => {
            world.trigger(DialogAction::Open(Dialog::Doubts(opened.doubts().to_vec())));
            world.insert_resource(Doubted { opened, lineage });
        }
        Some(Ok(Outcome::Opened(opened, lineage))) => install(world, *opened, lineage),
        Some(Ok(Outcome::Asks(dialog))) => world.trigger(DialogAction::Open(dialog)),
        Some(Ok(Outcome::Lost { work, path, key })) => {
            world.insert_resource(*work);
            world.trigger(DialogAction::Open(Dialog::Lost { path, key }));
        }
        Some(Ok(Outcome::Done(message))) => world.trigger(Notice::News(message)),
        Some(Err(error)) => world.trigger(Notice::of(Err(error))),
    }
}

pub(super) fn announce_rebuilding(mut rebuilt: MessageReader<Rebuilt>, mut commands: Commands) {
    if rebuilt.read().count() > 0 {
        commands.trigger(ProjectOpened { continues: true, has_same_ids: true, ..ProjectOpened::default() });
    }
}

fn install(world: &mut World, opened: Opened, lineage: Lineage) {
    let old_layout = world.resource::<Layout>().clone();
    let old_ledger = std::mem::take(&mut *world.resource_mut::<Ledger>());
    let old_numbers = old_ledger.records.iter().map(|record| record.number).collect();
    let continues = matches!(lineage, Lineage::Continued | Lineage::Refreshed) && old_layout.building.id_count() > 0;
    opened.spawn(world);
    // Freeing a large building takes long enough to be felt.
    std::thread::spawn(move || drop(old_layout));

    let work = Work::of(world);
    let renaming =
        if continues { Renaming::between(old_ledger.numbered(), work.ledger.numbered()) } else { Renaming::default() };
    let summary = work.document.summary;
    let models = work.layout.building.files.iter().filter(|file| !file.is_typed());
    world.resource::<Watcher>().watch(models.map(|file| file.path.clone()).chain(work.document.path.clone()));
    let is_as_saved = summary.is_none() && matches!(lineage, Lineage::Fresh(_) | Lineage::Refreshed);
    world.insert_resource(if is_as_saved { Saved::as_of(&world.resource_ref::<History>()) } else { Saved::NEVER });
    world.resource_mut::<Autosave>().clear();
    if let Some(summary) = summary {
        world.trigger(Notice::News(format!("Since the last export: {summary}.")));
    }
    if !continues && world.resource_mut::<ChosenFiles>().drop_waiting() {
        let message =
            "The work before was closed during its check, so the files chosen for it were not read or written.";
        world.trigger(Notice::Error(message.into()));
    }
    match lineage {
        Lineage::Fresh(paths) | Lineage::Mended(paths) if !paths.is_empty() => {
            world.trigger(SettingsAction::Remember(paths));
            world.trigger(DialogAction::ShowWelcome(false));
        }
        Lineage::Recovered(old_autosave) => {
            // The old autosave goes only once a new one holds the work.
            if autosave::write_now(world).is_ok() {
                autosave::discard(&old_autosave);
            }
            world.trigger(DialogAction::ShowWelcome(false));
        }
        _ => {}
    }
    world.trigger(ProjectOpened { continues, has_same_ids: false, old_numbers, renaming });
}
