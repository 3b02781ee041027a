//! The row over the picture in meeting mode: the way through the agenda, and the pens.

use super::controls::Controls;
use crate::review::Ledger;
use crate::viewer::command::Command;
use crate::viewer::review::{Agenda, place_of, showing};
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icons;

const LIST_WIDTH: f32 = 104.0;
const LIST_HEIGHT: f32 = 400.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    ledger: Res<Ledger>,
    selection: Res<Selection>,
    agenda: Res<Agenda>,
) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        controls.button(ui, Command::Previous);
        if !agenda.lines.is_empty() {
            agenda_list(ui, &controls, &ledger, &agenda, place_of(&selection, &ledger));
        }
        controls.button(ui, Command::Next);
        ui.separator();
        controls.pens(ui);
        controls.button_showing(ui, Command::MeasureTool, icons::RULER);
        ui.separator();
        controls.button(ui, Command::Raise);
        ui.separator();
        if ui.button("Leave meeting mode").on_hover_text(controls.shortcut(ui, Command::Meeting)).clicked() {
            controls.send(Command::Meeting);
        }
    });
    ui.add_space(1.0);
}

fn agenda_list(ui: &mut Ui, controls: &Controls, ledger: &Ledger, agenda: &Agenda, here: Option<usize>) {
    let count = agenda.lines.len();
    let face = here.map_or(format!("Agenda of {count}"), |place| format!("{} of {count}", place + 1));
    let list = egui::ComboBox::from_id_salt("agenda").width(LIST_WIDTH).height(LIST_HEIGHT).selected_text(face);
    let shown = list.show_ui(ui, |ui| {
        for (place, (_, item)) in agenda.lines.iter().enumerate() {
            let Some(item) = item else { continue };
            if ui.selectable_label(here == Some(place), format!("{}. {}", place + 1, item.title(ledger))).clicked() {
                controls.send(showing(item, ledger, &controls.layout.building));
            }
        }
    });
    shown.response.on_hover_text("Go to an issue on the agenda");
}
