//! The agenda: what is on it, in what order, and stepping through it.

use super::stepping::{ListAction, showing};
use crate::review::Ledger;
use crate::review::listing::groups::Grouping;
use crate::review::listing::{Item, Scope};
use crate::review::meeting::Subject;
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::meeting_mode::SetMeetingMode;
use crate::viewer::notice::Notice;
use crate::viewer::selection::Selection;
use crate::viewer::settings::{LeftTab, Settings};
use crate::words::counted;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Copy, Debug)]
pub enum AgendaAction {
    /// The chosen issues go on it, or come off if they are all on it.
    Toggle,
    Remove(Subject),
    MoveTo(Subject, usize),
    /// The first of the chosen issues goes this many places on.
    Shift(isize),
    Clear,
}

#[derive(Resource, Default)]
pub struct Agenda {
    /// In order. A subject has no item once nothing of it is left in the models.
    pub lines: Vec<(Subject, Option<Item>)>,
    pub scroll_to: Option<usize>,
    /// The line last stepped to. It keeps the place when something else is looked at.
    place: Option<usize>,
}

/// The place on the agenda of the clash or topic in view.
pub fn place_of(selection: &Selection, ledger: &Ledger) -> Option<usize> {
    let subjects = match selection.clash_in_view(ledger) {
        Some(record) => vec![Subject::Clash(record.number), Subject::around(record)],
        None => vec![Subject::Issue(*selection.topics.first()?)],
    };
    subjects.into_iter().find_map(|subject| ledger.meeting.place_on_agenda(subject))
}

pub(super) fn act(
    action: On<AgendaAction>,
    mut commands: Commands,
    mut editor: Editor,
    selection: Res<Selection>,
    mut agenda: ResMut<Agenda>,
) {
    match *action {
        AgendaAction::Toggle => {
            let chosen = selection.subjects(editor.ledger());
            let issues = counted(chosen.len(), "issue");
            let are_on_it = chosen.iter().all(|subject| editor.ledger().meeting.agenda.contains(subject));
            let done = if are_on_it {
                editor.review("Take off the agenda", &[], |ledger| {
                    ledger.meeting.agenda.retain(|subject| !chosen.contains(subject));
                });
                format!("Took {issues} off the agenda")
            } else {
                editor.review("Put on the agenda", &[], |ledger| ledger.meeting.put_on_agenda(chosen));
                format!("Put {issues} on the agenda")
            };
            commands.trigger(Notice::News(format!("{done}, which now has {}.", editor.ledger().meeting.agenda.len())));
        }
        AgendaAction::Remove(subject) => {
            editor.review("Take off the agenda", &[], |ledger| ledger.meeting.agenda.retain(|&own| own != subject));
        }
        AgendaAction::MoveTo(subject, to) => {
            editor.review("Reorder the agenda", &[], |ledger| ledger.meeting.move_on_agenda(subject, to));
        }
        AgendaAction::Shift(by) => {
            let Some(from) = place_of(&selection, editor.ledger()) else { return };
            let to = from.saturating_add_signed(by);
            commands.trigger(AgendaAction::MoveTo(editor.ledger().meeting.agenda[from], to));
            agenda.scroll_to = Some(to);
        }
        AgendaAction::Clear => {
            editor.review("Clear the agenda", &[], |ledger| ledger.meeting.agenda.clear());
        }
    }
}

pub(super) fn step(
    action: On<ListAction>,
    mut commands: Commands,
    layout: Res<Layout>,
    ledger: Res<Ledger>,
    settings: Res<Settings>,
    selection: Res<Selection>,
    mut agenda: ResMut<Agenda>,
) {
    match *action.event() {
        ListAction::Step(by) if settings.left == LeftTab::Agenda => {
            let here = place_of(&selection, &ledger).or(agenda.place);
            let first = here.map_or(by.min(0), |here| here as isize + by);
            let count = agenda.lines.len() as isize;
            let mut places = (0..count).map(|skipped| (first + skipped * by.signum()).rem_euclid(count) as usize);
            let next = places.find_map(|place| Some((place, agenda.lines[place].1.as_ref()?)));
            let Some((place, item)) = next else { return };
            commands.trigger(showing(item, &ledger, &layout.building));
            agenda.place = Some(place);
            agenda.scroll_to = Some(place);
        }
        ListAction::Scrolled => agenda.scroll_to = None,
        _ => {}
    }
}

/// A meeting that begins with no issue in view starts at the top, wherever its preparation ended.
pub(super) fn rewind(_: On<SetMeetingMode>, mut agenda: ResMut<Agenda>) {
    agenda.place = None;
}

pub(super) fn forget(_: On<ProjectOpened>, mut agenda: ResMut<Agenda>) {
    *agenda = Agenda::default();
}

pub(super) fn refresh(layout: Res<Layout>, ledger: Res<Ledger>, mut agenda: ResMut<Agenda>) {
    if !ledger.is_changed() {
        return;
    }
    if ledger.meeting.agenda.is_empty() {
        return agenda.lines.clear();
    }
    // The worst clash of an issue comes first, as it does in the list.
    let worst_first = Scope::agenda(&ledger, &layout.building).records;
    let item = |subject: Subject| {
        let mut scope = Scope::of(&ledger, &[subject]);
        scope.records =
            worst_first.iter().copied().filter(|index| scope.records.binary_search(index).is_ok()).collect();
        scope.items(&ledger, &layout.building, Grouping::Issue).pop()
    };
    agenda.lines = ledger.meeting.agenda.iter().map(|&subject| (subject, item(subject))).collect();
}
