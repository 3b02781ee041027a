//! The agenda. Its rows are those of the clash list, and can be dragged into order.

use super::rows::Rows;
use crate::review::meeting::{Meeting, Subject};
use crate::review::openings::Openings;
use crate::scene::Check;
use crate::viewer::command::Command;
use crate::viewer::drag::Drag;
use crate::viewer::review::{Agenda, AgendaAction, Decision, ListAction, place_of, showing};
use crate::viewer::selection::{SelectionAction, SelectionContext};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Response, Ui};
use egui_phosphor::regular as icons;

const EMPTY: &str = "Choose issues in the Clashes tab and press A to put them here. Shift + click chooses a range.";

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    context: SelectionContext,
    check: Check,
    openings: Res<Openings>,
    agenda: Res<Agenda>,
    drag: Option<Res<Drag>>,
) {
    controls.row_of_buttons(ui, &[Command::Meeting, Command::Raise]);
    egui::CollapsingHeader::new("For the minutes")
        .show_unindented(ui, |ui| minutes(ui, &controls, &context.ledger.meeting));
    if agenda.lines.is_empty() {
        return widgets::hint(ui, EMPTY);
    }
    ui.horizontal_wrapped(|ui| {
        controls.button_showing(ui, Command::Earlier, icons::ARROW_UP);
        controls.button_showing(ui, Command::Later, icons::ARROW_DOWN);
        controls.button_showing(ui, Command::OnAgenda, icons::PUSH_PIN);
    });
    ui.weak(summary(&context, &agenda));
    let rows = Rows {
        controls: &controls,
        context: &context,
        check: &check,
        openings: &openings,
        is_dragging: drag.is_some(),
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("agenda").auto_shrink(false).show(ui, |ui| {
        for (place, (subject, item)) in agenda.lines.iter().enumerate() {
            let Some(item) = item else {
                gone(ui, &controls, *subject);
                continue;
            };
            let response = rows.item(ui, item, &format!("{}. ", place + 1), None).interact(egui::Sense::drag());
            if response.clicked() {
                choose(ui, &controls, &context, &agenda, place);
            }
            if agenda.scroll_to == Some(place) {
                response.scroll_to_me(Some(egui::Align::Center));
            }
            reorder(ui, &controls, &response, *subject, place);
        }
    });
    if agenda.scroll_to.is_some() {
        controls.send(ListAction::Scrolled);
    }
}

fn minutes(ui: &mut Ui, controls: &Controls, meeting: &Meeting) {
    let width = ui.available_width() - 8.0;
    if let Some(name) = widgets::text_field(ui, "The project's name", &meeting.project, width) {
        controls.send(Decision::ProjectName(name));
    }
    if let Some(names) = widgets::text_field(ui, "Attendees, with ; between them", &meeting.attendees.join("; "), width)
    {
        controls.send(Decision::Attendees(names));
    }
    if let Some(next) = widgets::text_field(ui, "When and where the next meeting is", &meeting.next, width) {
        controls.send(Decision::NextMeeting(next));
    }
    widgets::hint(ui, "The minutes give an issue's last comment as what was agreed.");
}

fn summary(context: &SelectionContext, agenda: &Agenda) -> String {
    let all = agenda.lines.iter().filter_map(|(_, item)| Some(item.as_ref()?.issue_fields(&context.ledger)));
    let waiting = all.filter(|own| own.status.is_open() && (own.owners.is_empty() || own.due.is_none())).count();
    let issues = counted(agenda.lines.len(), "issue");
    if waiting == 0 { issues } else { format!("{issues}, {waiting} without owner or date") }
}

fn gone(ui: &mut Ui, controls: &Controls, subject: Subject) {
    ui.horizontal(|ui| {
        ui.weak(format!("{subject} is no longer in the project"));
        if widgets::icon_button(ui, icons::X, &format!("Take {subject} off the agenda")).clicked() {
            controls.send(AgendaAction::Remove(subject));
        }
    });
}

/// With Shift a click chooses a range, and with Ctrl it adds to what is chosen.
fn choose(ui: &Ui, controls: &Controls, context: &SelectionContext, agenda: &Agenda, place: usize) {
    let held = ui.input(|input| input.modifiers);
    let here = place_of(&context.selection, &context.ledger);
    let from = if held.shift { here.unwrap_or(place) } else { place };
    let mut items: Vec<_> = agenda.lines[from.min(place)..=from.max(place)].iter().flat_map(|(_, item)| item).collect();
    if from > place {
        items.reverse();
    }
    let records = items.iter().flat_map(|item| item.indices()).copied().collect();
    let topics = items.iter().filter_map(|item| Some(item.topic(&context.ledger)?.number)).collect();
    controls.send(match here {
        Some(_) if held.shift => SelectionAction::ChooseIssues { records, topics },
        Some(_) if held.command => SelectionAction::ToggleIssues { records, topics },
        _ => showing(items[0], &context.ledger, &context.layout.building),
    });
}

/// A row that is dropped on another takes its place.
fn reorder(ui: &Ui, controls: &Controls, row: &Response, subject: Subject, place: usize) {
    row.dnd_set_drag_payload((subject, place));
    if let Some(dragged) = row.dnd_hover_payload::<(Subject, usize)>() {
        let edge = if dragged.1 < place { row.rect.max.y } else { row.rect.min.y };
        ui.painter().hline(row.rect.x_range(), edge, (2.0, theme::palette(ui).text));
    }
    if let Some(dropped) = row.dnd_release_payload::<(Subject, usize)>() {
        controls.send(AgendaAction::MoveTo(dropped.0, place));
    }
}
