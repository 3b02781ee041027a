//! Lines of working, as the lessons and the shadows panel show them.

use super::theme;
use crate::lessons::working::{Line, Tone};
use bevy_egui::egui::{self, Color32, RichText, Ui};

const BETWEEN_LINES: f32 = 2.0;

pub fn show(ui: &mut Ui, lines: &[Line], reveal: bool) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = BETWEEN_LINES;
        for line in lines.iter().filter(|line| reveal || !line.open.is_empty()) {
            let text = RichText::new(if reveal { &line.full } else { &line.open });
            ui.add(egui::Label::new(text.color(colour(ui, line.tone, reveal))).wrap());
        }
    });
}

pub fn line_height(ui: &Ui) -> f32 {
    ui.text_style_height(&egui::TextStyle::Body) + BETWEEN_LINES
}

pub fn colour(ui: &Ui, tone: Tone, reveal: bool) -> Color32 {
    match tone {
        Tone::Side(side) => theme::ink(ui, theme::SIDES[side]),
        Tone::Clear if reveal => theme::ink(ui, theme::GOOD),
        Tone::Clash if reveal => theme::ink(ui, theme::WRONG),
        _ => theme::palette(ui).text,
    }
}
