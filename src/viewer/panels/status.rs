//! The counts at the foot of the window.

use crate::narrow_phase::Kind;
use crate::viewer::dialogs::Dialog;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, RichText, Ui};

pub fn bar(ui: &mut Ui, viewer: &mut Viewer) {
    let overview = viewer.session.overview();
    let scene = &viewer.session.workspace.scene;
    let (clashes, building) = (scene.clashes(), scene.building());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        if building.elements.is_empty() {
            ui.weak("Nothing is open");
            return;
        }
        if scene.is_pending() {
            ui.label(
                widgets::bold(format!("Checking… {} pending", counted(scene.pending_tests(), "pair")))
                    .color(theme::ink(ui, theme::PENDING)),
            );
        } else {
            ui.label(widgets::bold(
                counted(clashes.len(), "clash")
                    + if overview.is_complete { "" } else { " found; the check is incomplete" },
            ));
        }
        for kind in Kind::ALL.into_iter().filter(|&kind| clashes.count(kind) > 0) {
            let (colour, mark) = theme::kind(kind);
            ui.label(
                RichText::new(format!("{mark} {} {}", grouped(clashes.count(kind) as u64), kind.name()))
                    .color(theme::ink(ui, colour)),
            );
        }
        let loaded = building.elements.len() - scene.edits().values().filter(|edit| edit.removed).count();
        let outside = match overview.outside_rules.iter().sum::<usize>() {
            0 => String::new(),
            count => format!(" {} outside the rules,", grouped(count as u64)),
        };
        let coverage = format!(
            "{},{outside} {} not checked · {} approximate, {} ignored",
            counted(loaded, "element"),
            grouped(building.skipped_count() as u64),
            counted(overview.approximate, "pair"),
            grouped(clashes.dropped_total() as u64),
        );
        let mut wants_details = ui
            .add(egui::Button::new(RichText::new(coverage).weak()).frame(false))
            .on_hover_text("Show what was and was not checked (F2)")
            .clicked();
        if !overview.warnings.is_empty() {
            let text = RichText::new(format!("⚠ {}", counted(overview.warnings.len(), "warning")))
                .color(theme::ink(ui, theme::CLEARANCE));
            wants_details |=
                ui.add(egui::Button::new(text).frame(false)).on_hover_text(overview.warnings.join("\n")).clicked();
        }
        if wants_details {
            viewer.dialog = Some(Dialog::Coverage);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new("F1 lists the controls").weak()).truncate())
        });
    });
}
