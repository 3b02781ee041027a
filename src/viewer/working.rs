//! Lines of working, as the lessons and the shadows panel show them.

use super::theme;
use crate::lessons::working::{Line, Tone};
use bevy_egui::egui::{self, RichText, Ui};

pub fn show(ui: &mut Ui, lines: &[Line], reveal: bool) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for line in lines.iter().filter(|line| reveal || !line.open.is_empty()) {
            let colour = match line.tone {
                Tone::Side(side) => theme::ink(ui, theme::SIDES[side]),
                Tone::Clear if reveal => theme::ink(ui, theme::GOOD),
                Tone::Clash if reveal => theme::ink(ui, theme::WRONG),
                _ => theme::palette(ui).text,
            };
            ui.add(egui::Label::new(RichText::new(if reveal { &line.full } else { &line.open }).color(colour)).wrap());
        }
    });
}
