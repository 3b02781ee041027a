//! The row of tools and limits under the menu.

use super::controls::Controls;
use crate::model::rules::Rules;
use crate::viewer::command::Command;
use crate::viewer::edit::EditAction;
use crate::viewer::settings::SettingsAction;
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Ui;

const GROUPS: [&[Command]; 3] = [
    &[Command::Undo, Command::Redo],
    &[Command::MoveTool, Command::RotateTool, Command::OffsetTool, Command::ResizeTool],
    &[Command::KeepConnected, Command::TakeEquipment, Command::SlideToContact],
];

pub fn show(InMut(ui): InMut<Ui>, controls: Controls) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        for group in GROUPS {
            controls.buttons(ui, group);
            ui.separator();
        }
        let settings = &controls.settings;
        let mut snap = settings.snap;
        let tip = "Drags and nudges go in steps of this length";
        if widgets::choice(ui, tip, 118.0, &mut snap, settings.snap_steps(), |&step| settings.snap_name(step)) {
            controls.send(SettingsAction::Snap(snap));
        }
        controls.button(ui, Command::SectionBox);
        ui.separator();
        limits(ui, &controls);
    });
    ui.add_space(1.0);
}

fn limits(ui: &mut Ui, controls: &Controls) {
    let rules = controls.layout.rules();
    let mut limits = rules.limits;
    let fields = [
        ("Tolerance", "How far solids may reach into each other and only touch", &mut limits.tolerance),
        ("Clearance", "How far apart solids must stay", &mut limits.clearance),
    ];
    for (name, tip, value) in fields {
        ui.label(name).on_hover_text(tip);
        *value = widgets::size_field(ui, tip, *value, controls.units()).unwrap_or(*value);
    }
    if limits != rules.limits {
        let rules = Rules { limits, ..rules.clone() };
        controls.send(EditAction::SetRules { label: "Change the tolerance or clearance", rules, is_typing: false });
    }
}
