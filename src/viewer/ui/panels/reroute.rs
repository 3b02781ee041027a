//! The options and typed values of the tool in use, or why it cannot act. They stand above whichever tab is open.

use super::tiles;
use crate::model::length::{self, rounded};
use crate::model::{ElementId, Role, Size};
use crate::resolve::editing::{Face, Held};
use crate::viewer::command::Command;
use crate::viewer::drag::DragAction;
use crate::viewer::edit::{ActiveSegment, Centreline, RunAction, Tool, ToolAction, ToolOptions};
use crate::viewer::selection::SelectionContext;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Ui;

const MEASURING: &str = "Click two corners, edges or faces. Ctrl + click takes a whole element.";
const FIELD: f32 = 72.0;
/// For a field that is empty until it is typed in.
const SHORT_FIELD: f32 = 52.0;
const ANGLES: [f64; 5] = [15.0, 30.0, 45.0, 60.0, 90.0];

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    tools: Res<ToolOptions>,
    context: SelectionContext,
    active_segment: Option<Res<ActiveSegment>>,
    centreline: Option<Res<Centreline>>,
) {
    let selection = &context.selection;
    let building = &controls.layout.building;
    let is_flexible = |id| building.element(building.host_or_self(id)).role == Role::Flexible;
    match (tools.tool, active_segment.as_deref()) {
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
        (Tool::Move, _) if tiles::show(ui, &controls, &context) => {}
        (Tool::Reroute, active_segment) if centreline.is_some() => {
            let Some(centreline) = centreline.as_deref() else { return };
            if let Some(active_segment) = active_segment {
                offset(ui, &controls, &tools, active_segment);
            }
            heights(ui, &controls, &tools, centreline, active_segment);
            corners(ui, &controls, centreline, &selection.elements);
        }
        (Tool::Reroute, _) if selection.single().is_some_and(is_flexible) => {
            widgets::hint(ui, "Pull an arrow to bend it by its middle.")
        }
        (Tool::Reroute, _) => widgets::hint(ui, "Select a duct, pipe or tray of a model, to edit its centreline."),
        (Tool::Resize, Some(active_segment)) if active_segment.is_duct => {
            section(ui, &controls, &tools, active_segment)
        }
        (Tool::Resize, Some(_)) => widgets::hint(ui, "Only a duct can change its section and carry the same."),
        _ => return,
    }
    ui.separator();
}

fn offset(ui: &mut Ui, controls: &Controls, tools: &ToolOptions, active_segment: &ActiveSegment) {
    ui.horizontal(|ui| {
        ui.weak("Offset");
        for way in active_segment.sides {
            let axis = way.abs().max_position();
            let parse = |text: &str| length::parse(text, Some(controls.units().bare()));
            if let Some(distance) =
                widgets::field(ui, ["by X", "by Y", "by Z"][axis], String::new(), SHORT_FIELD, parse)
            {
                controls.send(RunAction::Offset(way * way[axis].signum() * distance));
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
            if active_segment.stretch.is_again {
                controls.send(RunAction::Offset(Default::default()));
            }
        }
    });
}

fn heights(
    ui: &mut Ui,
    controls: &Controls,
    tools: &ToolOptions,
    centreline: &Centreline,
    active_segment: Option<&ActiveSegment>,
) {
    let units = controls.units();
    let own = active_segment
        .and_then(|active_segment| centreline.leg_of(active_segment.stretch.element))
        .filter(|leg| leg.is_level());
    let floor = own.and_then(|leg| controls.layout.building.floor(leg.element)).map_or(0.0, |floor| floor.level);
    let shown = own.map(|leg| units.show(tools.face.level_of(leg) - floor)).unwrap_or_default();
    let parse = |text: &str| length::parse(text, Some(units.bare()));
    ui.horizontal(|ui| {
        let mut face = tools.face;
        if widgets::choice(ui, "What the height is of", 100.0, &mut face, Face::ALL, |face| face.name().into()) {
            controls.send(ToolAction::Face(face));
        }
        if let Some(height) = widgets::field(ui, "whole run", shown.clone(), FIELD, parse) {
            controls.send(RunAction::LevelRuns(height));
        }
        if own.is_some()
            && let Some(height) = widgets::field(ui, "stretch", String::new(), SHORT_FIELD, parse)
        {
            controls.send(RunAction::LevelStretch(height));
        }
    });
}

fn corners(ui: &mut Ui, controls: &Controls, centreline: &Centreline, selected: &[ElementId]) {
    let building = &controls.layout.building;
    let fitting = selected.first().map(|&id| building.host_or_self(id)).filter(|&id| centreline.leg_of(id).is_none());
    ui.horizontal(|ui| {
        if widgets::button(
            ui,
            true,
            "Draw a route",
            "Click where it leaves the run, its corners, and where it comes back",
        )
        .clicked()
        {
            controls.send(DragAction::Draw);
        }
        let removing =
            widgets::button(ui, fitting.is_some(), "Remove corner", "Lead the run on without the selected elbow");
        if let Some(fitting) = fitting
            && removing.clicked()
        {
            controls.send(RunAction::RemoveCorner(fitting));
        }
        if widgets::button(
            ui,
            selected.len() > 1,
            "Align",
            "Bring the selected runs to the height of the one selected last",
        )
        .clicked()
        {
            controls.send(RunAction::Align);
        }
    });
}

fn section(ui: &mut Ui, controls: &Controls, tools: &ToolOptions, active_segment: &ActiveSegment) {
    let units = controls.units();
    ui.horizontal(|ui| {
        let sizes = [("Duct width", Size::Width as fn(f64) -> Size), ("Duct height", Size::Height)];
        for ((name, size), now) in sizes.into_iter().zip(active_segment.profile.size().to_array()) {
            if let Some(typed) =
                widgets::field(ui, name, units.show(now), FIELD, |text| widgets::parse_size(text, units))
            {
                controls.send(RunAction::Section(size(typed)));
            }
        }
        let mut held = tools.held;
        let name = |held: &Held| if *held == Held::Top { "Hold top" } else { "Hold bottom" }.into();
        if widgets::choice(ui, "The face that stays where it is", 112.0, &mut held, [Held::Top, Held::Bottom], name) {
            controls.send(ToolAction::Hold(held));
        }
    });
    if ui
        .checkbox(&mut tools.resizes_run.clone(), "Whole run")
        .on_hover_text("Resize every length of this section, with its elbows")
        .changed()
    {
        controls.send(ToolAction::ToggleWholeRun);
    }
    let diameter = controls.length(active_segment.profile.equivalent_diameter());
    widgets::hint(ui, &format!("Equivalent diameter {diameter}. The other size follows."));
}
