//! The clash list. Only the visible rows are drawn.

pub mod agenda;
mod filters;
mod matrix;
mod natures;
mod rows;
mod terms;

use crate::model::Nature;
use crate::review::Topic;
use crate::review::openings::Openings;
use crate::scene::Check;
use crate::viewer::dialog::{Dialog, DialogAction};
use crate::viewer::drag::Drag;
use crate::viewer::edit::Tally;
use crate::viewer::list::List;
use crate::viewer::review::{ClashList, ListAction, Overview, Row};
use crate::viewer::selection::{SelectionAction, SelectionContext};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

/// A drag shows this many of its new clashes above the list.
const NEW_SHOWN: usize = 4;
const ROW_HEIGHT: f32 = 56.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    context: SelectionContext,
    check: Check,
    list: Res<ClashList>,
    (overview, openings): (Res<Overview>, Res<Openings>),
    (drag, tally): (Option<Res<Drag>>, Option<Res<Tally>>),
) {
    natures::show(ui, &controls, &list.filter, &overview);
    matrix::show(ui, &controls, &list);
    filters::show(ui, &controls, &list, &overview, &context.ledger);
    if let Some(tally) = tally
        && drag.is_some()
    {
        for [a, b] in tally.balance(&controls.layout, &check.clashes).new.into_iter().take(NEW_SHOWN) {
            let hit = if tally.touched.contains(&a) { b } else { a };
            let text =
                RichText::new(format!("New conflict with {}", controls.name(hit))).color(theme::ink(ui, theme::HARD));
            ui.add(egui::Label::new(text).wrap());
        }
    }
    if list.rows.is_empty() {
        return widgets::hint(ui, why_empty(&check, &list, &overview));
    }
    let rows = rows::Rows {
        controls: &controls,
        context: &context,
        check: &check,
        openings: &openings,
        is_dragging: drag.is_some(),
    };
    if list.scroll_to.is_some() {
        controls.send(ListAction::Scrolled);
    }
    let all = List { name: "clashes", count: list.rows.len(), row_height: ROW_HEIGHT, scroll_to: list.scroll_to };
    all.show(ui, |ui, place| {
        let row = &list.rows[place];
        let group = list.group_in(row);
        let is_unfolded = group.map(|group| list.is_unfolded(group));
        let (response, topic) = match (row, group) {
            (Row::Heading(heading, count), _) => {
                return rows.heading(ui, heading, *count, !list.folded_headings.contains(heading));
            }
            (&Row::Clash { record, depth }, _) => (rows.clash(ui, record, depth), None),
            (Row::Issue { .. }, Some(issue)) => (rows.group(ui, issue, "", is_unfolded, 1), None),
            (&Row::Item(item) | &Row::Issue { item, .. }, _) => {
                (rows.item(ui, &list.items[item], "", is_unfolded), list.items[item].topic(&context.ledger))
            }
        };
        if response.clicked() {
            choose(ui, &controls, &context, place, list.records_in(row), topic);
        } else if let Some(position) = response.interact_pointer_pos()
            && response.secondary_clicked()
        {
            open_menu(&controls, &context, position, list.records_in(row), topic);
        }
    });
}

/// A click on the row at `place`. With Shift it chooses a range, and with Ctrl it adds to what is chosen.
fn choose(
    ui: &Ui,
    controls: &Controls,
    context: &SelectionContext,
    place: usize,
    records: &[usize],
    topic: Option<&Topic>,
) {
    let held = ui.input(|input| input.modifiers);
    let topic = topic.map(|topic| topic.number);
    if held.shift && context.selection.has_issues() {
        controls.send(ListAction::ExtendTo(place));
    } else if held.command && context.selection.has_issues() {
        controls.send(SelectionAction::ToggleIssues { records: records.to_vec(), topics: Vec::from_iter(topic) });
    } else {
        controls.send(topic.map_or_else(|| ListAction::Open(records.to_vec()), ListAction::OpenTopic));
    }
}

/// The menu is about all that is chosen if the row is among that, and otherwise about the row.
fn open_menu(
    controls: &Controls,
    context: &SelectionContext,
    position: egui::Pos2,
    records: &[usize],
    topic: Option<&Topic>,
) {
    let chosen = &context.selection;
    match topic {
        Some(topic) if !chosen.topics.contains(&topic.number) => controls.send(ListAction::OpenTopic(topic.number)),
        None if !records.iter().all(|record| chosen.clashes.contains(record)) => {
            controls.send(ListAction::Open(records.to_vec()))
        }
        _ => {}
    }
    controls.send(DialogAction::Open(Dialog::ListMenu(position)));
}

fn why_empty(check: &Check, list: &ClashList, overview: &Overview) -> &'static str {
    if check.layout.present_count() == 0 {
        "Open a model to see its clashes here."
    } else if check.is_pending() {
        "Checking…"
    } else if list.filter.is_narrowed() {
        "No clash matches the search and filters."
    } else if list.filter.nature.map_or(check.clashes.len(), |nature| check.clashes.count_of(nature)) > 0 {
        "These clashes are listed when the drag ends."
    } else {
        match (check.clashes.is_empty(), list.filter.nature, overview.is_complete) {
            (true, _, true) => "No clashes.",
            (true, _, false) => "No clashes were found, but the check is incomplete. F2 says why.",
            (false, Some(Nature::Conflict), true) => "No conflicts. The switches above list the other clashes.",
            (false, Some(Nature::Conflict), false) => {
                "No conflicts were found, but the check is incomplete. F2 says why."
            }
            (false, ..) => "No clashes of this nature.",
        }
    }
}
