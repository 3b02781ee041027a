//! The settings that limit a fix. They are saved in the project.

use crate::model::FixLimits;
use crate::model::length::rounded;
use crate::model::rules::Rules;
use crate::viewer::edit::EditAction;
use crate::viewer::notice::Notice;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};

const FIELD: f32 = 104.0;

pub fn show(ui: &mut Ui, controls: &Controls) {
    let mut fixes = controls.layout.rules().fixes.clone();
    egui::CollapsingHeader::new("Limits on fixes").show_unindented(ui, |ui| {
        egui::Grid::new("fix limits").show(ui, |ui| fields(ui, controls, &mut fixes));
        terminals_switch(ui, controls, "Terminals may move");
    });
    change(controls, fixes);
}

pub fn terminals_switch(ui: &mut Ui, controls: &Controls, label: &str) {
    let mut fixes = controls.layout.rules().fixes.clone();
    ui.checkbox(&mut fixes.moves_terminals, label)
        .on_hover_text("Grilles, diffusers and lights, which stay in their ceiling or wall");
    change(controls, fixes);
}

fn change(controls: &Controls, fixes: FixLimits) {
    let rules = controls.layout.rules();
    match fixes.check() {
        _ if fixes == rules.fixes => {}
        Ok(()) => controls.send(EditAction::SetRules {
            label: "Change the limits on fixes",
            rules: Rules { fixes, ..rules.clone() },
        }),
        Err(cause) => controls.send(Notice::News(format!("Not changed: {cause}."))),
    }
}

fn fields(ui: &mut Ui, controls: &Controls, limits: &mut FixLimits) {
    let units = controls.units();
    let lengths = [
        ("Installation gap", "Kept round a run where there is room", &mut limits.gap),
        ("Headroom", "Above the floor, where there is no ceiling", &mut limits.headroom),
        ("Least straight", "Between two fittings that do not touch", &mut limits.straight),
        ("Size step", "Duct sizes are multiples of this", &mut limits.size_step),
        ("Tray radius", "On the centre line", &mut limits.tray_radius),
    ];
    for (name, tip, value) in lengths {
        ui.weak(name);
        *value = widgets::field(ui, tip, units.show(*value), FIELD, |text| widgets::parse_size(text, units))
            .unwrap_or(*value);
        ui.end_row();
    }
    let [least_fall, most_fall] = &mut limits.drain_fall;
    let figures = [
        ("Bend radius", "In diameters", &mut limits.bend_radius),
        ("Short radius", "In diameters, where space is short", &mut limits.short_radius),
        ("Transition, °", "The steepest that a side may be", &mut limits.transition),
        ("Flattest duct", "The greatest ratio of its sides", &mut limits.flattest),
        ("Drain from, %", "A pipe with at least this fall is a drain", least_fall),
        ("Drain up to, %", "A pipe with more than this fall is none", most_fall),
    ];
    for (name, tip, value) in figures {
        *value = numbers(ui, name, tip, &[*value]).and_then(|typed| typed.first().copied()).unwrap_or(*value);
    }
    let lists = [
        ("Duct elbows, °", "For ducts and trays, the first that fits is used", &mut limits.duct_angles),
        ("Pipe elbows, °", "For pipes, the first that fits is used", &mut limits.pipe_angles),
    ];
    for (name, tip, angles) in lists {
        if let Some(typed) = numbers(ui, name, tip, angles) {
            *angles = typed;
        }
    }
}

fn numbers(ui: &mut Ui, name: &str, tip: &str, values: &[f64]) -> Option<Vec<f64>> {
    let shown: Vec<String> = values.iter().map(|&value| rounded(value, 2)).collect();
    let number =
        |word: &str| word.trim_end_matches(',').replace(',', ".").parse().map_err(|_| format!("`{word}` is no number"));
    ui.weak(name);
    let typed = widgets::field(ui, tip, shown.join(" "), FIELD, |text| text.split_whitespace().map(number).collect());
    ui.end_row();
    typed
}
