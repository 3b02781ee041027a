//! The row of tools under the menu.

use super::controls::Controls;
use crate::viewer::command::Command;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Ui;
use egui_phosphor::regular as icons;

const HISTORY: [(Command, &str); 2] =
    [(Command::Undo, icons::ARROW_U_UP_LEFT), (Command::Redo, icons::ARROW_U_UP_RIGHT)];

const GROUPS: [&[(Command, &str)]; 3] = [
    &[
        (Command::MoveTool, icons::ARROWS_OUT_CARDINAL),
        (Command::RerouteTool, icons::WAVE_SQUARE),
        (Command::ResizeTool, icons::RESIZE),
        (Command::MeasureTool, icons::RULER),
    ],
    &[(Command::Plan, icons::MAP_TRIFOLD), (Command::SectionAcross, icons::SCISSORS)],
    &[(Command::KeepConnected, icons::LINK), (Command::TakeEquipment, icons::FAN)],
];

/// These are switched on from a menu or by a key. Each has a button while it is on, so that no mode is unseen.
const WHILE_ON: [(Command, &str); 4] = [
    (Command::RotateTool, icons::ARROWS_CLOCKWISE),
    (Command::SlideToContact, icons::MAGNET),
    (Command::SectionBox, icons::BOUNDING_BOX),
    (Command::Solid, icons::CUBE),
];

pub fn show(InMut(ui): InMut<Ui>, controls: Controls) {
    let named = |ui: &mut Ui, command: Command, icon: &str| {
        controls.button_showing(ui, command, &format!("{icon} {}", command.label()));
    };
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (command, icon) in HISTORY {
            controls.button_showing(ui, command, icon);
        }
        for group in GROUPS {
            ui.separator();
            for &(command, icon) in group {
                named(ui, command, icon);
            }
        }
        for (command, icon) in WHILE_ON {
            if controls.now.is_on(command) {
                named(ui, command, icon);
            }
        }
    });
    ui.add_space(1.0);
}
