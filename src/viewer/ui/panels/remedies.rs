//! What to try when moving the element is no answer.

use crate::model::ElementId;
use crate::narrow_phase::Kind;
use crate::resolve::Cause;
use crate::resolve::suggest::Obstacle;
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
    if clashes.of(id).any(|(pair, clash)| clash.kind() == Kind::Duplicate && !controls.layout.is_accepted(pair)) {
        offer(ui, controls, "The selected one is there twice:", Command::Delete);
    }
}

/// Offers the switch that frees a run, if it is the run that holds the element.
pub fn for_held_run(ui: &mut Ui, controls: &Controls, obstacles: &[Obstacle]) {
    let cause = |obstacle: &Obstacle| if let Obstacle::Holds(limit) = obstacle { Some(limit.cause) } else { None };
    let causes: Vec<Cause> = obstacles.iter().filter_map(cause).collect();
    if causes.contains(&Cause::Equipment) {
        offer(ui, controls, "To let it follow:", Command::TakeEquipment);
    } else if causes.iter().any(|&cause| cause != Cause::Locked) {
        offer(ui, controls, "To move it alone, switch off", Command::KeepConnected);
    }
}
