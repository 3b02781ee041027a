//! The row of tools and limits under the menu.

use crate::model::rules::Rules;
use crate::viewer::commands::{self, Menu};
use crate::viewer::shell::Viewer;
use crate::viewer::widgets;
use bevy_egui::egui::Ui;

const GROUPS: [&[&str]; 3] =
    [&["Undo", "Redo"], &["Move", "Rotate", "Resize"], &["Keep connected", "Take equipment", "Slide to contact"]];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        for group in GROUPS {
            group.iter().for_each(|label| commands::button(ui, viewer, Menu::Edit, label));
            ui.separator();
        }
        let (settings, mut snap) = (&viewer.settings, viewer.settings.snap);
        let tip = "Drags and nudges go in steps of this length";
        widgets::choice(ui, tip, 118.0, &mut snap, settings.snap_steps(), |&step| settings.snap_name(step));
        viewer.settings.snap = snap;
        commands::button(ui, viewer, Menu::View, "Section box");
        ui.separator();
        limits(ui, viewer);
    });
    ui.add_space(1.0);
}

fn limits(ui: &mut Ui, viewer: &mut Viewer) {
    let rules = viewer.session.workspace.scene.rules();
    let mut limits = rules.limits;
    let fields = [
        ("Tolerance", "How far solids may reach into each other and only touch", &mut limits.tolerance),
        ("Clearance", "How far apart solids must stay", &mut limits.clearance),
    ];
    for (name, tip, value) in fields {
        ui.label(name).on_hover_text(tip);
        *value = widgets::size_field(ui, tip, *value, viewer.settings.units).unwrap_or(*value);
    }
    if limits != rules.limits {
        viewer.session.set_rules("Change the tolerance or clearance", Rules { limits, ..rules.clone() }, false);
    }
}
