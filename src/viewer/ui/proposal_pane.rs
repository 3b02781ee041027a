//! The proposal that is shown, from the side and in plan. It takes the section's place.

use super::panels::sketch;
use crate::drawing::Sketch;
use crate::viewer::advisor::FixPreview;
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{RichText, Ui};

pub fn show(InMut(ui): InMut<Ui>, fix_preview: Res<FixPreview>) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        for (words, colour) in
            [("- - Before", theme::HARD), ("— After", theme::SELECTED), ("■ In the way", theme::OBSTACLE)]
        {
            ui.label(RichText::new(words).small().color(theme::ink(ui, colour)));
        }
    });
    let room = ui.available_size();
    if room.x > 2.0 * room.y {
        ui.columns(2, |columns| {
            for (ui, view) in columns.iter_mut().zip(&fix_preview.views) {
                show_view(ui, view, room.y);
            }
        });
    } else {
        for view in &fix_preview.views {
            show_view(ui, view, room.y / 2.0 - ui.spacing().item_spacing.y);
        }
    }
}

fn show_view(ui: &mut Ui, view: &Sketch, height: f32) {
    let words = if view.is_plan() { "The proposal in plan" } else { "The proposal from the side" };
    let place = sketch::show(ui, view, height).rect;
    widgets::named(ui, place, words, words);
}
