//! An element's levels and headroom, as the Element panel and a drag's readout both show them.

use super::controls::Controls;
use crate::viewer::inspect::Levels;
use crate::viewer::widgets;
use bevy_egui::egui::Ui;

pub fn show(ui: &mut Ui, controls: &Controls, levels: &Levels) {
    let datum = match levels.floor {
        Some(_) if levels.is_floor_guessed => "above guessed floor",
        Some(_) => "above floor",
        None => "at world Z",
    };
    for (name, level) in [("Top", levels.top), ("Bottom", levels.bottom)] {
        widgets::fact(ui, &format!("{name} {datum}"), controls.length(level - levels.floor.unwrap_or_default()));
    }
    if let Some(level) = levels.floor.filter(|_| levels.is_floor_guessed) {
        widgets::fact(ui, "Floor guessed at Z", controls.length(level));
    }
    for (way, nearest) in ["Up", "Down"].into_iter().zip(levels.room) {
        match nearest {
            Some((other, gap)) => {
                widgets::fact(ui, &format!("{way} to {}", controls.name(other)), controls.length(gap))
            }
            None => widgets::fact(ui, way, "no obstacle"),
        }
    }
}
