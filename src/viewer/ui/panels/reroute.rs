//! The options and typed values of the tool in use, or why it cannot act. They stand above whichever tab is open.

use crate::model::Role;
use crate::model::length::{self, rounded};
use crate::resolve::reroute::{Held, Size};
use crate::viewer::command::Command;
use crate::viewer::edit::{EditAction, Tool, ToolAction, ToolOptions, Workpiece};
use crate::viewer::selection::Selection;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Ui;

const MEASURING: &str = "Click two corners, edges or faces. Ctrl + click takes a whole element.";
const FIELD: f32 = 62.0;
const ANGLES: [f64; 5] = [15.0, 30.0, 45.0, 60.0, 90.0];

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    tools: Res<ToolOptions>,
    selection: Res<Selection>,
    workpiece: Option<Res<Workpiece>>,
) {
    let building = &controls.layout.building;
    let is_flexible = |id| building.element(building.carrier(id)).role == Role::Flexible;
    match (tools.tool, workpiece.as_deref()) {
        (Tool::Measure, _) => {
            widgets::hint(ui, &widgets::for_platform(ui, MEASURING));
            controls.row_of_buttons(ui, &[Command::MeasureGap, Command::ClearMeasures]);
        }
        _ if selection.is_locked(&controls.layout) => {
            widgets::hint(ui, "The selection is locked, so it has no handles.")
        }
        (Tool::Rotate, _) if selection.elements.is_empty() => widgets::hint(ui, "Select what is to be turned."),
        (Tool::Resize, None) if selection.resizable(&controls.layout).is_none() => {
            widgets::hint(ui, "Select a straight duct of a model, or a typed-in box.")
        }
        (Tool::Offset, Some(workpiece)) => offset(ui, &controls, &tools, workpiece),
        (Tool::Offset, None) if selection.single().is_some_and(is_flexible) => {
            widgets::hint(ui, "Pull an arrow to bend it by its middle.")
        }
        (Tool::Offset, None) => {
            widgets::hint(ui, "Select a straight or a flexible duct of a model, and pull an arrow.")
        }
        (Tool::Resize, Some(workpiece)) if workpiece.is_duct => section(ui, &controls, &tools, workpiece),
        (Tool::Resize, Some(_)) => widgets::hint(ui, "Only a duct can change its section and carry the same."),
        _ => return,
    }
    ui.separator();
}

fn offset(ui: &mut Ui, controls: &Controls, tools: &ToolOptions, workpiece: &Workpiece) {
    ui.horizontal(|ui| {
        ui.weak("Offset");
        for way in workpiece.sides {
            let axis = way.abs().max_position();
            let parse = |text: &str| length::parse(text, Some(controls.units().bare()));
            if let Some(distance) =
                widgets::field(ui, ["by X", "by Y", "by Z"][axis], String::new(), FIELD - 10.0, parse)
            {
                controls.send(EditAction::Offset(way * way[axis].signum() * distance));
            }
        }
        let mut angle = tools.angle;
        let name = |angle: &Option<f64>| angle.map_or("Any angle".into(), |angle| rounded(angle, 0) + "°");
        if widgets::choice(
            ui,
            "The angle of new elbows",
            96.0,
            &mut angle,
            [None].into_iter().chain(ANGLES.map(Some)),
            name,
        ) {
            controls.send(ToolAction::Angle(angle));
            if workpiece.stretch.is_again {
                controls.send(EditAction::Offset(Default::default()));
            }
        }
    });
}

fn section(ui: &mut Ui, controls: &Controls, tools: &ToolOptions, workpiece: &Workpiece) {
    let units = controls.units();
    ui.horizontal(|ui| {
        let sizes = [("Duct width", Size::Width as fn(f64) -> Size), ("Duct height", Size::Height)];
        for ((name, size), now) in sizes.into_iter().zip(workpiece.profile.size().to_array()) {
            if let Some(typed) =
                widgets::field(ui, name, units.show(now), FIELD, |text| widgets::parse_size(text, units))
            {
                controls.send(EditAction::Section(size(typed)));
            }
        }
        let mut held = tools.held;
        let name = |held: &Held| if *held == Held::Top { "Hold the top" } else { "Hold the bottom" }.into();
        if widgets::choice(ui, "The face that stays where it is", 126.0, &mut held, [Held::Top, Held::Bottom], name) {
            controls.send(ToolAction::Hold(held));
        }
    });
    let diameter = controls.length(workpiece.profile.equivalent_diameter());
    widgets::hint(ui, &format!("Equivalent diameter {diameter}. The other size follows."));
}
