//! An element's levels and headroom, as the Element panel and a drag's readout both show them.

use super::controls::Controls;
use crate::model::naming::{datum_words, noun};
use crate::viewer::inspect::Levels;
use crate::viewer::widgets;
use bevy_egui::egui::Ui;

pub fn show(ui: &mut Ui, controls: &Controls, levels: &Levels) {
    let floor = controls.layout.building.floor(levels.element);
    for (name, level) in [("Top", levels.top), ("Underside", levels.bottom)] {
        widgets::fact(ui, name, controls.length(level - floor.map_or(0.0, |floor| floor.level)));
    }
    widgets::hint(ui, &format!("Both are {}.", datum_words(floor)));
    if let Some(floor) = floor.filter(|floor| floor.is_guessed) {
        widgets::fact(ui, "Floor guessed at Z", controls.length(floor.level));
    }
    for (way, nearest) in ["Up", "Down"].into_iter().zip(levels.room) {
        match nearest {
            Some((other, gap)) => {
                let what = noun(&controls.layout.building, other);
                widgets::fact(ui, &format!("{way} to the {what}"), controls.length(gap))
            }
            None => widgets::fact(ui, way, "no obstacle"),
        }
    }
}
