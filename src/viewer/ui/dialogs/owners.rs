//! The names that owners are picked from, and who owns each trade's conflicts unless told otherwise.

use super::modal::{Modal, closing};
use crate::review::Ledger;
use crate::viewer::review::{Decision, Overview};
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icons;

const WIDTH: f32 = 440.0;
const LIST_WIDTH: f32 = 240.0;

pub fn show(ui: &Ui, controls: &Controls, ledger: &Ledger, overview: &Overview) {
    let known = &overview.vocabulary.owners;
    Modal { title: "Owners", width: WIDTH, answers: vec![closing("Close")] }.show(ui, controls, |ui| {
        for name in known {
            let remove = |ui: &mut Ui| {
                let is_listed = ledger.meeting.owners.contains(name);
                if is_listed && widgets::icon_button(ui, icons::X, &format!("Take {name} off the list")).clicked() {
                    controls.send(Decision::RemoveOwner(name.clone()));
                }
            };
            egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(name), remove);
        }
        let typed = widgets::text_field(ui, "Add a person or a firm, then Enter", "", ui.available_width() - 8.0);
        if let Some(name) = typed.filter(|name| !name.is_empty()) {
            controls.send(Decision::AddOwner(name));
        }
        widgets::section(ui, "Defaults");
        widgets::hint(ui, "A conflict that nobody is named for belongs to the trade that would move.");
        egui::Grid::new("defaults").num_columns(2).show(ui, |ui| {
            for &trade in &overview.trades {
                ui.label(trade.name());
                let mut owner = ledger.meeting.default_owners.get(&trade).cloned().unwrap_or_default();
                let offers = [String::new()].into_iter().chain(known.iter().cloned());
                let name = |owner: &String| {
                    if owner.is_empty() { format!("Nobody for {}", trade.name().to_lowercase()) } else { owner.clone() }
                };
                if widgets::choice(
                    ui,
                    &format!("The default for {}", trade.name()),
                    LIST_WIDTH,
                    &mut owner,
                    offers,
                    name,
                ) {
                    controls.send(Decision::DefaultOwner(trade, owner));
                }
                ui.end_row();
            }
        });
    });
}
