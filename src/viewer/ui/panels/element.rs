//! The selected element: exact moves, its levels, and its properties.

use super::{run_joints, trade};
use crate::model::{ElementId, length};
use crate::viewer::command::Command;
use crate::viewer::edit::{EditAction, ToolOptions};
use crate::viewer::inspect::{Levels, SelectedRuns};
use crate::viewer::selection::Selection;
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::levels;
use crate::viewer::widgets;
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Ui};

const AXES: [&str; 3] = ["X", "Y", "Z"];

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    selection: Res<Selection>,
    tools: Res<ToolOptions>,
    levels: Option<Res<Levels>>,
    runs: Res<SelectedRuns>,
) {
    let title = match selection.elements[..] {
        [] => {
            widgets::hint(ui, "Click an element to see its properties and move it by an exact amount.");
            return controls.button(ui, Command::AddBox);
        }
        [id] => controls.name(id),
        _ => counted(selection.elements.len(), "element"),
    };
    ui.add(egui::Label::new(widgets::bold(title)).wrap());
    ui.horizontal_wrapped(|ui| {
        controls.buttons(ui, &[Command::Lock, Command::ResetPosition, Command::ElementAxes, Command::Delete]);
        controls.button(ui, Command::CheckRoute);
        if controls.now.is_enabled(Command::CopyBoxes) {
            controls.buttons(ui, &[Command::CopyBoxes, Command::AccessZone]);
        }
    });
    exact_edits(ui, &controls, &selection, &tools);
    run_joints::show(ui, &controls, &selection.elements, &runs);
    trade::show(ui, &controls, &selection.elements);
    if let (Some(id), Some(levels)) = (selection.single(), levels) {
        levels::show(ui, &controls, &levels);
        ui.separator();
        properties(ui, &controls, id);
    }
}

fn properties(ui: &mut Ui, controls: &Controls, id: ElementId) {
    let layout = &controls.layout;
    let building = &layout.building;
    let facts = building.facts(id);
    let file = building.file(id);
    let size = (layout.solid(id).obb.half * 2.0).to_array().map(|side| controls.length(side));

    let rows = [
        ("Class", building.class(id).name.as_str()),
        ("GlobalId", &facts.id),
        ("Tag", facts.authoring_id()),
        ("Type", &facts.type_name),
        ("System", &facts.system),
        ("Storey", building.storey_name(id)),
        ("File", &file.name()),
        ("Box", &size.join(" × ")),
    ];
    ui.style_mut().interaction.selectable_labels = true;
    for (name, value) in rows.into_iter().filter(|(_, value)| !value.is_empty()) {
        widgets::fact(ui, name, value);
    }
    for (index, set) in facts.property_sets.iter().map(|&set| &file.model.property_sets[set as usize]).enumerate() {
        egui::CollapsingHeader::new(&set.name).id_salt(index).show_unindented(ui, |ui| {
            for (name, value) in &set.values {
                widgets::fact(ui, name, value);
            }
        });
    }
}

fn exact_edits(ui: &mut Ui, controls: &Controls, selection: &Selection, tools: &ToolOptions) {
    let units = controls.units();
    let axes = tools.axes(selection, &controls.layout);
    let width = (ui.available_width() - 104.0) / 3.0;
    egui::Grid::new("exact").min_col_width(width).show(ui, |ui| {
        ui.weak("Move by");
        for (name, axis) in AXES.into_iter().zip(axes) {
            let parse = |text: &str| length::parse(text, Some(units.bare()));
            if let Some(distance) = widgets::field(ui, name, String::new(), width, parse) {
                controls.send(EditAction::MoveBy(axis * distance));
            }
        }
        ui.end_row();
        ui.weak("Turn by");
        for (name, axis) in AXES.into_iter().zip(axes) {
            if let Some(degrees) = widgets::field(ui, &format!("{name}°"), String::new(), width, widgets::parse_degrees)
            {
                controls.send(EditAction::Turn { axis, degrees });
            }
        }
        ui.end_row();
        let Some(id) = selection.resizable(&controls.layout) else { return };
        ui.weak("Size");
        for (axis, name) in AXES.into_iter().enumerate() {
            let shown = units.show(controls.layout.solid(id).obb.half[axis] * 2.0);
            let parse = |text: &str| widgets::parse_size(text, units);
            if let Some(size) = widgets::field(ui, &format!("Size {name}"), shown, width, parse) {
                controls.send(EditAction::Resize { axis, size });
            }
        }
        ui.end_row();
    });
}
