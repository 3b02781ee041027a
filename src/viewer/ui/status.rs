//! The counts at the foot of the window.

use super::controls::Controls;
use crate::model::Nature;
use crate::scene::Check;
use crate::viewer::command::Command;
use crate::viewer::review::Overview;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

const ROOM_FOR_HINT: f32 = 140.0;

pub fn bar(InMut(ui): InMut<Ui>, controls: Controls, check: Check, overview: Res<Overview>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        if check.layout.present_count() == 0 {
            ui.weak("Nothing is open");
            return;
        }
        counts(ui, &check, &overview, controls.now.is_in_first_check());
        let link = |ui: &mut Ui, text: RichText, tip: &str| {
            if ui.add(egui::Button::new(text).frame(false)).on_hover_text(tip).clicked() {
                controls.send(Command::Coverage);
            }
        };
        link(ui, RichText::new(coverage(&check, &overview)).weak(), "Show what was and was not checked (F2)");
        if !overview.warnings.is_empty() {
            let text = RichText::new(format!("⚠ {}", counted(overview.warnings.len(), "warning")));
            link(ui, text.color(theme::ink(ui, theme::CLEARANCE)), &overview.warnings.join("\n"));
        }
        if ui.available_width() > ROOM_FOR_HINT {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.weak("F1 lists the controls"));
        }
    });
}

fn counts(ui: &mut Ui, check: &Check, overview: &Overview, is_first_check: bool) {
    let clashes = &check.clashes;
    if check.is_pending() {
        let text = format!("Checking… {} pending", counted(check.pending_tests(), "pair"));
        widgets::signal(ui, widgets::bold(text), theme::PENDING);
    } else if is_first_check {
        let left = clashes.unmeasured();
        let text =
            if left == 0 { "Finishing…".into() } else { format!("Measuring… {} left", counted(left, "clash")) };
        widgets::signal(ui, widgets::bold(text), theme::PENDING);
    } else {
        let doubt = if overview.is_complete { "" } else { " found; the check is incomplete" };
        ui.label(widgets::bold(counted(clashes.len(), "clash") + doubt));
    }
    let conflicts = clashes.count_of(Nature::Conflict);
    if conflicts > 0 {
        widgets::signal(ui, format!("● {}", counted(conflicts, "conflict")), theme::HARD);
    }
}

fn coverage(check: &Check, overview: &Overview) -> String {
    let outside = match overview.outside_rules.iter().sum::<usize>() {
        0 => String::new(),
        count => format!(" {} outside the rules,", grouped(count as u64)),
    };
    format!(
        "{},{outside} {} not checked · {} approximate, {} ignored",
        counted(check.layout.present_count(), "element"),
        grouped(check.layout.building.skipped_count() as u64),
        counted(overview.approximate, "pair"),
        grouped(check.clashes.dropped_total() as u64),
    )
}
