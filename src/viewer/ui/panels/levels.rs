//! The project's levels, to correct and confirm.

use crate::model::floors::Level;
use crate::viewer::edit::EditAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Ui;
use egui_phosphor::regular as icons;

/// A new level is put this far above the highest.
const USUAL_STOREY: f64 = 3.0;

pub fn show(InMut(ui): InMut<Ui>, controls: Controls) {
    let floors = &controls.layout.building.floors;
    let has_guesses = floors.distinct().iter().any(|floor| floor.is_guessed);
    let mut levels = floors.to_levels();
    if has_guesses {
        widgets::warning(
            ui,
            "The files give no elevations for some storeys, so those are guessed from slabs and doors.",
        );
    } else if levels.is_empty() {
        widgets::hint(ui, "The models have no elevations, slabs or doors to find levels by.");
    } else if floors.chosen().is_empty() {
        widgets::hint(ui, "These are as the files give them.");
    } else {
        widgets::hint(ui, "These are set by hand. Heights are measured from them.");
    }
    for place in (0..levels.len()).rev() {
        ui.push_id(place, |ui| ui.horizontal(|ui| row(ui, &controls, &mut levels, place)));
    }
    let set = |label: &'static str, levels: Vec<Level>| controls.send(EditAction::SetLevels { label, levels });
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if has_guesses
            && widgets::button(ui, true, "They are right", "Heights are then no longer called guessed").clicked()
        {
            set("Confirm the levels", levels.clone());
        }
        if widgets::button(ui, true, "Add a level", "Put one above the highest").clicked() {
            let mut names = (levels.len() + 1..).map(|number| format!("Level {number}"));
            let name = names.find(|name| levels.iter().all(|level| level.name != *name)).unwrap_or_default();
            levels.push(Level { name, elevation: levels.last().map_or(0.0, |level| level.elevation + USUAL_STOREY) });
        }
        if !floors.chosen().is_empty() && widgets::button(ui, true, "Take the files' levels", "Forget these").clicked()
        {
            set("Reset the levels", Vec::new());
        }
    });
    if levels != floors.to_levels() {
        set("Edit the levels", levels);
    }
}

fn row(ui: &mut Ui, controls: &Controls, levels: &mut Vec<Level>, place: usize) {
    let Level { name, elevation } = levels[place].clone();
    let parse = |text: &str| match text.trim() {
        "" => Err("Give it a name".into()),
        typed if typed != name && levels.iter().any(|level| level.name == typed) => {
            Err("Another level has this name".into())
        }
        typed => Ok(typed.to_owned()),
    };
    if let Some(typed) = widgets::field(ui, "The level's name", name.clone(), ui.available_width() - 126.0, parse) {
        levels[place].name = typed;
    }
    if let Some(typed) = widgets::offset_field(ui, &format!("The elevation of {name}"), elevation, controls.units()) {
        levels[place].elevation = typed;
    }
    if levels.len() > 1 && widgets::icon_button(ui, icons::TRASH, &format!("Remove {name}")).clicked() {
        levels.remove(place);
    }
}
