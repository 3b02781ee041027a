//! Placing a model. It stands in for the right-hand tabs while it is open.

use crate::geometry::Vec3;
use crate::model::placing::rating::{Grade, Rating};
use crate::model::{Placement, length};
use crate::viewer::placing::{PlaceAction, Placer};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Ui};

const PICKING_STEPS: [&str; 4] = [
    "Click a corner of this model.",
    "Click the same corner on another model.",
    "To turn it as well, click a second corner of this model, far from the first.",
    "Click that corner on another model.",
];

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, placer: Res<Placer>) {
    let building = &controls.layout.building;
    let file = &building.files[placer.file as usize];
    egui::Sides::new().show(
        ui,
        |ui| ui.label(widgets::bold("Place a model")),
        |ui| {
            if widgets::button(ui, true, "Done", "Go back to the tabs").clicked() {
                controls.send(PlaceAction::Close);
            }
        },
    );
    let mut chosen = placer.file;
    let models = (0..).zip(&building.files).filter(|(_, file)| !file.is_typed()).map(|(index, _)| index);
    let name = |index: &u32| building.files[*index as usize].name();
    if widgets::choice(ui, "The model to place", ui.available_width(), &mut chosen, models, name) {
        controls.send(PlaceAction::Open(Some(chosen)));
    }
    widgets::hint(ui, &format!("It is placed {}.", file.placing.describe(controls.units())));
    if building.is_adrift(placer.file) {
        widgets::warning(ui, "It meets no other model, so the check is incomplete.");
    } else if let Some(rating) = &placer.advice.rating {
        rated(ui, rating);
    }
    let is_in_doubt =
        building.is_adrift(placer.file) || building.misplaced().iter().any(|(file, _)| *file == placer.file);
    ui.horizontal_wrapped(|ui| {
        let tip = "Confirm its place, as that of a separate wing";
        if widgets::button(ui, is_in_doubt, "It belongs there", tip).clicked() {
            controls.send(PlaceAction::Place(placer.file, Placement::default()));
        }
        if widgets::button(
            ui,
            file.placing.by_hand.is_some(),
            "Put it back",
            "Give it the place that the files give it",
        )
        .clicked()
        {
            controls.send(PlaceAction::Reset(placer.file));
        }
    });
    suggested(ui, &controls, &placer);
    typed(ui, &controls, placer.file);
    picked(ui, &controls, &placer);
    ui.add_space(6.0);
    widgets::hint(ui, "A placement is saved with the project. It is no design change, and exports do not show it.");
}

fn rated(ui: &mut Ui, rating: &Rating) {
    let words = format!("There it {}.", rating.words());
    if rating.grade == Grade::Good {
        widgets::signal(ui, format!("✓ {words}"), theme::GOOD);
    } else {
        widgets::warning(ui, &words);
    }
}

fn suggested(ui: &mut Ui, controls: &Controls, placer: &Placer) {
    widgets::section(ui, "Suggested");
    if placer.advice.suggestions.is_empty() {
        widgets::hint(ui, "Nothing in the models suggests another place.");
    }
    for suggestion in &placer.advice.suggestions {
        let but = if suggestion.meets { "" } else { " It would then meet no other model." };
        let text =
            format!("If it is {}, it {}.{but}", suggestion.placement.describe(controls.units()), suggestion.reason);
        ui.add(egui::Label::new(text).wrap());
        if let Some(rating) = &suggestion.rating {
            rated(ui, rating);
        }
        if widgets::button(ui, true, "Place it so", "Ctrl+Z takes it back").clicked() {
            controls.send(PlaceAction::Place(placer.file, suggestion.placement));
        }
    }
}

fn typed(ui: &mut Ui, controls: &Controls, file: u32) {
    widgets::section(ui, "By an amount");
    let width = (ui.available_width() - 104.0) / 3.0;
    egui::Grid::new("place").min_col_width(width).show(ui, |ui| {
        ui.weak("Move by");
        for (name, axis) in ["X", "Y", "Z"].into_iter().zip(Vec3::AXES) {
            let parse = |text: &str| length::parse(text, Some(controls.units().bare()));
            if let Some(distance) = widgets::field(ui, &format!("Along {name}"), String::new(), width, parse) {
                controls.send(PlaceAction::Place(
                    file,
                    Placement { by: (axis * distance).to_array(), ..Placement::default() },
                ));
            }
        }
        ui.end_row();
        ui.weak("Turn by").on_hover_text("Anticlockwise from above, about the model's own origin");
        if let Some(turn) = widgets::field(ui, "Degrees", String::new(), width, widgets::parse_degrees) {
            controls.send(PlaceAction::Place(file, Placement { turn, ..Placement::default() }));
        }
        ui.end_row();
    });
}

fn picked(ui: &mut Ui, controls: &Controls, placer: &Placer) {
    widgets::section(ui, "By matching points");
    let Some(picks) = &placer.picks else {
        if widgets::button(ui, true, "Pick points", "Click a corner of this model, and then where it belongs").clicked()
        {
            controls.send(PlaceAction::Picking(true));
        }
        return;
    };
    ui.add(egui::Label::new(widgets::bold(PICKING_STEPS[picks.len()])).wrap());
    ui.horizontal_wrapped(|ui| {
        if let Some(placement) = placer.matching(&controls.layout.building)
            && widgets::button(ui, true, "Move it", "Bring the first pair together, without a turn").clicked()
        {
            controls.send(PlaceAction::Picking(false));
            controls.send(PlaceAction::Place(placer.file, placement));
        }
        for (label, is_own) in [("Show it", true), ("Show the others", false)] {
            if widgets::button(ui, true, label, "Bring it into view").clicked() {
                controls.send(PlaceAction::Show { is_own });
            }
        }
        if widgets::button(ui, true, "Stop", "Forget the points").clicked() {
            controls.send(PlaceAction::Picking(false));
        }
    });
}
