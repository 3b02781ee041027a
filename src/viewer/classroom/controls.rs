//! The controls that several lessons have.

use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};
use strum::{EnumMessage, VariantArray};

/// A figure that is a question mark while the answer is hidden.
pub fn answer(ui: &mut Ui, reveal: bool, name: &str, value: impl Into<String>) {
    widgets::fact(ui, name, if reveal { value.into() } else { "?".into() });
}

/// A row of scenes to start from. Their names tell how they come out, so they are numbered while that is hidden.
/// Returns whether one was chosen.
pub fn presets<T: Copy + PartialEq>(ui: &mut Ui, reveal: bool, scene: &mut T, presets: &[(&str, T)]) -> bool {
    let names =
        Vec::from_iter((1..).zip(presets).map(
            |(number, (name, _)): (u32, _)| {
                if reveal { name.to_string() } else { format!("Scene {number}") }
            },
        ));
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for ((_, preset), name) in presets.iter().zip(names) {
            let button = egui::Button::new(name).selected(preset == scene);
            if ui.add(button).on_hover_text("Start from this scene").clicked() {
                chosen = Some(*preset);
            }
        }
    });
    *scene = chosen.unwrap_or(*scene);
    chosen.is_some()
}

/// A variant's documentation is its title.
pub fn title(part: impl EnumMessage) -> &'static str {
    part.get_documentation().unwrap_or_default()
}

pub fn parts<T: Copy + PartialEq + VariantArray + EnumMessage>(ui: &mut Ui, part: &mut T) {
    let tabs = Vec::from_iter(T::VARIANTS.iter().map(|&part| (part, title(part), "Go to this part")));
    *part = widgets::tabs(ui, *part, &tabs).unwrap_or(*part);
}

/// A numbered list of steps, with buttons to go through it.
pub fn steps<T: Copy + PartialEq>(ui: &mut Ui, step: &mut T, all: &[T], title: impl Fn(T) -> &'static str) {
    let place = all.iter().position(|other| other == step).unwrap_or_default();
    ui.horizontal(|ui| {
        for (label, to) in [("Back", place.checked_sub(1)), ("Next step", Some(place + 1))] {
            let to = to.and_then(|place| all.get(place));
            if widgets::button(ui, to.is_some(), label, to.map_or("", |&to| title(to))).clicked() {
                *step = to.copied().unwrap_or(*step);
            }
        }
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (number, &one) in (1..).zip(all) {
            ui.selectable_value(step, one, format!("{number}. {}", title(one)));
        }
    });
}
