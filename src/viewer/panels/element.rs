//! The selected element: exact moves, its levels, and its properties.

use crate::geometry::{Quat, Vec3};
use crate::model::length::{self};
use crate::resolve::Plan;
use crate::viewer::commands::{self, Menu};
use crate::viewer::session::resized;
use crate::viewer::shell::Viewer;
use crate::viewer::{viewport, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, Ui};

const AXES: [&str; 3] = ["X", "Y", "Z"];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(&id) = viewer.session.selection.first() else {
        widgets::hint(ui, "Click an element to see its properties and move it by an exact amount.");
        return commands::button(ui, viewer, Menu::Edit, "Add a box");
    };
    let count = viewer.session.selection.len();
    ui.add(
        egui::Label::new(widgets::bold(if count > 1 { counted(count, "element") } else { viewer.session.name(id) }))
            .wrap(),
    );
    ui.horizontal_wrapped(|ui| {
        ["Lock", "Reset position", "Element axes"]
            .into_iter()
            .for_each(|label| commands::button(ui, viewer, Menu::Edit, label));
        if !viewer.session.selected_typed().is_empty() {
            ["Copy boxes", "Delete boxes"]
                .into_iter()
                .for_each(|label| commands::button(ui, viewer, Menu::Edit, label));
        }
    });
    exact_edits(ui, viewer);
    if count > 1 {
        return;
    }
    viewport::levels(ui, &mut viewer.session, viewer.settings.units);
    ui.separator();
    let building = viewer.session.workspace.scene.building();
    let (facts, file) = (building.facts(id), building.file(id));
    let (size, joints) = (
        (viewer.session.workspace.scene.obb(id).half * 2.0).to_array().map(|side| viewer.settings.units.show(side)),
        building.joints.of(id).count(),
    );
    let rows = [
        ("Class", building.class(id).name.as_str()),
        ("GlobalId", &facts.id),
        ("Tag", facts.authoring_id()),
        ("Type", &facts.type_name),
        ("System", &facts.system),
        ("Storey", building.storey_name(id)),
        ("File", &file.name()),
        ("Trade", building.element(id).trade.name()),
        ("Box", &size.join(" × ")),
        ("Joints", &if joints > 0 { joints.to_string() } else { String::new() }),
    ];
    ui.style_mut().interaction.selectable_labels = true;
    rows.into_iter().filter(|(_, value)| !value.is_empty()).for_each(|(name, value)| widgets::fact(ui, name, value));
    for (index, set) in facts.property_sets.iter().map(|&set| &file.model.property_sets[set as usize]).enumerate() {
        egui::CollapsingHeader::new(&set.name)
            .id_salt(index)
            .show_unindented(ui, |ui| set.values.iter().for_each(|(name, value)| widgets::fact(ui, name, value)));
    }
}

fn exact_edits(ui: &mut Ui, viewer: &mut Viewer) {
    let (session, units) = (&mut viewer.session, viewer.settings.units);
    let (axes, width) = (session.handle_axes(), (ui.available_width() - 104.0) / 3.0);
    egui::Grid::new("exact").min_col_width(width).show(ui, |ui| {
        ui.weak("Move by");
        for (name, axis) in AXES.into_iter().zip(axes) {
            let parse = |text: &str| length::parse(text, Some(units.bare()));
            if let Some(distance) = widgets::field(ui, name, String::new(), width, parse) {
                session.move_selection(axis * distance);
            }
        }
        ui.end_row();
        ui.weak("Turn by");
        for (name, axis) in AXES.into_iter().zip::<[Vec3; 3]>(axes) {
            let parse = |text: &str| {
                text.trim()
                    .trim_end_matches('°')
                    .parse::<f64>()
                    .ok()
                    .filter(|angle| angle.is_finite())
                    .ok_or_else(|| "Write the angle in degrees".to_owned())
            };
            if let Some(degrees) = widgets::field(ui, &format!("{name}°"), String::new(), width, parse) {
                let pivot = session.bounds_of(session.selection.iter().copied()).center();
                let plan = Plan::turn(
                    &session.layout(),
                    &session.selection,
                    Quat::from_axis_angle(axis, degrees.to_radians()),
                    pivot,
                );
                session.carry_out("Rotate", plan);
            }
        }
        ui.end_row();
        if let Some(id) = session.resizable() {
            ui.weak("Size");
            for (axis, name) in AXES.into_iter().enumerate() {
                let shown = units.show(session.workspace.scene.obb(id).half[axis] * 2.0);
                if let Some(size) =
                    widgets::field(ui, &format!("Size {name}"), shown, width, |text| widgets::parse_size(text, units))
                {
                    let edit = resized(&session.layout(), id, axis, size, 0.0);
                    session.apply("Resize", [(id, edit)]);
                }
            }
            ui.end_row();
        }
    });
}
