//! The list of mouse controls and shortcuts.

use crate::viewer::command::Menu;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};
use strum::VariantArray;

const GESTURES: [(&str, &str); 15] = [
    ("Orbit", "right drag, or Shift + middle drag"),
    ("Pan", "middle drag, or Shift + drag"),
    ("Zoom to the pointer", "wheel"),
    ("Trackpad: pan; zoom", "two fingers; pinch"),
    ("Trackpad: orbit", "Alt + two fingers"),
    ("Select; add", "click; Ctrl + click"),
    ("A range of rows", "Shift + click"),
    ("A box of issues", "Shift + drag in a plan"),
    ("Menu", "right click"),
    ("Select and frame", "double-click"),
    ("Move", "drag it or its handles"),
    ("Move exactly", "G, X or Y or Z, number"),
    ("Nudge", "arrows, PgUp, PgDn"),
    ("Nudge ten steps", "with Shift"),
    ("Larger, smaller type", "Ctrl + plus, minus"),
];

/// The column that each menu goes in, so that the three are about as long.
const COLUMNS: [usize; Menu::VARIANTS.len()] = [0, 1, 2, 0, 2, 1, 0, 2, 0];

fn row(ui: &mut Ui, name: &str, keys: &str) {
    egui::Sides::new().height(16.0).shrink_left().wrap().show(ui, |ui| ui.label(name), |ui| ui.weak(keys));
}

pub fn show(ui: &mut Ui) {
    ui.spacing_mut().item_spacing = egui::vec2(28.0, 3.0);
    ui.spacing_mut().interact_size.y = 16.0;
    let count = if ui.available_width() < 900.0 { 2 } else { 3 };
    ui.columns(count, |columns| {
        widgets::section(&mut columns[0], "Mouse and keys");
        for (name, keys) in GESTURES {
            let keys = widgets::for_platform(&columns[0], keys);
            row(&mut columns[0], name, &keys);
        }
        let has_keys = |(menu, _): &(&Menu, usize)| menu.commands().any(|command| !command.keys().is_empty());
        for (menu, column) in Menu::VARIANTS.iter().zip(COLUMNS).filter(has_keys) {
            let ui = &mut columns[column % count];
            widgets::section(ui, menu.name());
            for command in menu.commands().filter(|command| !command.keys().is_empty()) {
                let keys: Vec<String> = command.keys().iter().map(|keys| ui.ctx().format_shortcut(keys)).collect();
                row(ui, command.label().trim_end_matches('…'), &keys.join(" or "));
            }
        }
    });
}
