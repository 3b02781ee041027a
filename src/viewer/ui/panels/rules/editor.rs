//! The fields of one rule.

use crate::model::Trade;
use crate::model::length::Units;
use crate::model::rules::{Rule, Set};
use crate::viewer::review::Overview;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, RichText, Ui};

/// Returns whether the rule is to be kept.
pub fn show(ui: &mut Ui, rule: &mut Rule, sizes: [usize; 2], overview: &Overview, units: Units) -> bool {
    let mut keep = true;
    egui::Frame::group(ui.style()).show(ui, |ui| {
        ui.horizontal(|ui| {
            if let Some(name) = widgets::text_field(ui, "The rule's name", &rule.name, ui.available_width() - 80.0) {
                rule.name = name;
            }
            keep = !ui.button("Remove").on_hover_text("Remove this rule").clicked();
        });
        for ((name, one), size) in ["A", "B"].into_iter().zip(&mut rule.sets).zip(sizes) {
            let title = if size == 0 {
                RichText::new(format!("Set {name}: ⚠ matches nothing")).color(theme::ink(ui, theme::CLEARANCE))
            } else {
                RichText::new(format!("Set {name}: {}", counted(size, "element")))
            };
            egui::CollapsingHeader::new(title)
                .id_salt(name)
                .show_unindented(ui, |ui| ui.push_id(name, |ui| set(ui, one, overview)));
        }
        for (name, limit) in [("Tolerance", &mut rule.tolerance), ("Clearance", &mut rule.clearance)] {
            let parse = |text: &str| {
                Some(text)
                    .filter(|text| !text.trim().is_empty())
                    .map(|text| widgets::parse_size(text, units))
                    .transpose()
            };
            let edit = |ui: &mut Ui| {
                ui.push_id(name, |ui| {
                    widgets::field(
                        ui,
                        "as in the toolbar",
                        limit.map(|size| units.show(size)).unwrap_or_default(),
                        110.0,
                        parse,
                    )
                })
                .inner
            };
            *limit = egui::Sides::new().show(ui, |ui| ui.weak(name), edit).1.unwrap_or(*limit);
        }
    });
    keep
}

fn set(ui: &mut Ui, set: &mut Set, overview: &Overview) {
    let offered: Vec<Trade> =
        Trade::ALL.into_iter().filter(|trade| overview.trades.contains(trade) || set.trades.contains(trade)).collect();
    widgets::toggles(
        ui,
        &mut set.trades,
        offered,
        Trade::name,
        "Put this trade in the set; with none, any trade is in it",
    );
    let fields = [
        ("Files", "hvac.ifc", &mut set.files),
        ("Classes", "IfcBeam", &mut set.classes),
        ("Systems", "Supply", &mut set.systems),
        ("Storeys", "Level 2", &mut set.storeys),
        ("Names", "Round*", &mut set.names),
        ("Properties", "Size=200", &mut set.properties),
    ];
    let width = ui.available_width() - 88.0;
    for (name, example, entries) in fields {
        // The text is kept as typed while it has the focus, and takes effect at each key for the live count.
        let id = ui.make_persistent_id(name);
        let mut text = ui
            .data(|data| data.get_temp::<String>(id))
            .filter(|_| ui.memory(|memory| memory.has_focus(id)))
            .unwrap_or_else(|| entries.join("; "));
        let edit = |ui: &mut Ui| {
            ui.add(
                egui::TextEdit::singleline(&mut text)
                    .id(id)
                    .hint_text(format!("any, or e.g. {example}"))
                    .desired_width(width),
            )
        };
        if egui::Sides::new()
            .show(ui, |ui| ui.weak(name), edit)
            .1
            .on_hover_text("Any of these, with ; between them. * stands for any text.")
            .changed()
        {
            *entries = text.split(';').map(str::trim).filter(|entry| !entry.is_empty()).map(String::from).collect();
        }
        ui.data_mut(|data| data.insert_temp(id, text));
    }
}
