//! The row of tools and limits under the menu.

use crate::model::length::Units;
use crate::viewer::commands::{self, Menu};
use crate::viewer::shell::Viewer;
use crate::viewer::widgets;
use bevy_egui::egui::Ui;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let units = viewer.settings.units;
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        for group in [
            &["Undo", "Redo"][..],
            &["Move", "Rotate", "Resize"],
            &["Keep connected", "Slide to contact", "Element axes"],
        ] {
            group.iter().for_each(|label| commands::button(ui, viewer, Menu::Edit, label));
            ui.separator();
        }
        let steps = if units == Units::FeetAndInches {
            [0.0, 0.125, 0.25, 0.5, 1.0, 2.0, 6.0].map(|inches| inches * 0.0254)
        } else {
            [0.0, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1]
        };
        let name = |&step: &f64| if step == 0.0 { "No snap".into() } else { format!("Snap {}", units.show(step)) };
        widgets::choice(
            ui,
            "Drags and nudges go in steps of this length",
            118.0,
            &mut viewer.settings.snap,
            steps,
            name,
        );
        commands::button(ui, viewer, Menu::View, "Section box");
        ui.separator();

        let mut rules = viewer.session.workspace.scene.rules().clone();
        let limits = [
            ("Tolerance", "How far solids may reach into each other and only touch", &mut rules.limits.tolerance),
            ("Clearance", "How far apart solids must stay", &mut rules.limits.clearance),
        ];
        for (name, tip, value) in limits {
            ui.label(name).on_hover_text(tip);
            *value = widgets::size_field(ui, tip, *value, units).unwrap_or(*value);
        }
        viewer.session.set_rules(rules);
    });
    ui.add_space(1.0);
}
