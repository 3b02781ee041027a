//! Moving the selected lights and diffusers by whole ceiling tiles.

use crate::model::ElementId;
use crate::resolve::tile_steps;
use crate::viewer::edit::RunAction;
use crate::viewer::selection::{SelectionAction, SelectionContext};
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy_egui::egui::Ui;
use std::collections::BTreeSet;

/// The terminals in ceilings that the chosen clashes and the issue in view have.
fn of_issue(context: &SelectionContext) -> BTreeSet<ElementId> {
    let chosen = context.selection.clashes.iter().map(|&index| &context.ledger.records[index]);
    let elements = chosen.chain(context.rest_of_issue()).filter_map(|record| record.both()).flatten();
    let mut elements = BTreeSet::from_iter(elements);
    elements.retain(|&id| tile_steps(&context.layout, id).is_some());
    elements
}

/// Returns whether the selection has any such thing, and so whether anything is shown.
pub fn show(ui: &mut Ui, controls: &Controls, context: &SelectionContext) -> bool {
    let selected = &context.selection.elements;
    let is_terminal = |&id: &ElementId| context.layout.building.class(id).is("IfcFlowTerminal");
    let first = if selected.iter().all(is_terminal) { selected.first() } else { None };
    let Some(steps) = first.and_then(|&id| tile_steps(&context.layout, id)) else { return false };
    ui.horizontal(|ui| {
        ui.weak("By a tile");
        for (step, names) in steps.into_iter().zip([["−X", "+X"], ["−Y", "+Y"]]) {
            for (by, name) in [-step, step].into_iter().zip(names) {
                if widgets::button(ui, true, name, &format!("Move {}", controls.units().show_move(by))).clicked() {
                    controls.send(RunAction::MoveTerminals(by));
                }
            }
        }
        let all = of_issue(context);
        let tip = "Select all the lights and diffusers of the issue in view";
        if all.len() > selected.len() && widgets::button(ui, true, &format!("Select all {}", all.len()), tip).clicked()
        {
            controls.send(SelectionAction::Select(all.into_iter().collect()));
        }
    });
    true
}
