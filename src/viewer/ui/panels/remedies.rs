//! What to try when moving the element is no answer.

use super::fix_limits::terminals_switch;
use crate::model::{ElementId, Nature};
use crate::resolve::{Cause, Device, Limit};
use crate::scene::Clashes;
use crate::viewer::command::Command;
use crate::viewer::ui::controls::Controls;
use bevy_egui::egui::Ui;

fn offer(ui: &mut Ui, controls: &Controls, words: &str, command: Command) {
    ui.horizontal(|ui| {
        ui.weak(words);
        controls.button(ui, command);
    });
}

/// Offers to delete the selected element, if it has an open clash as a duplicate.
pub fn for_duplicate(ui: &mut Ui, controls: &Controls, clashes: &Clashes, id: ElementId) {
    if clashes.of(id).any(|(pair, clash)| clash.nature() == Nature::Duplicate && !controls.layout.is_accepted(pair)) {
        offer(ui, controls, "The selected one is there twice:", Command::Delete);
    }
}

/// Offers the switch that frees a run, if it is the run that holds the element.
pub fn for_held_run(ui: &mut Ui, controls: &Controls, reasons: &[Limit]) {
    let has = |causes: &[Cause]| reasons.iter().any(|limit| causes.contains(&limit.cause));
    let is_terminal = |limit: &Limit| {
        limit.cause == Cause::Equipment && Device::of(&controls.layout, limit.element) == Some(Device::Terminal)
    };
    if reasons.iter().any(is_terminal) && !controls.layout.rules().fixes.moves_terminals {
        terminals_switch(ui, controls, "Let terminals move");
    } else if has(&[Cause::Equipment]) && !controls.now.is_on(Command::TakeEquipment) {
        offer(ui, controls, "To let it follow:", Command::TakeEquipment);
    } else if has(&[Cause::TooShort, Cause::OverBent, Cause::OffHost, Cause::Loop]) {
        offer(ui, controls, "To move it alone, switch off", Command::KeepConnected);
    }
}
