//! The first screen's three invitations.

use crate::viewer::classroom::Classroom;
use crate::viewer::documents::{Next, Purpose};
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use crate::workspace::is_demo_model;
use bevy_egui::egui;

pub fn show(ui: &egui::Ui, view: egui::Rect, viewer: &mut Viewer) {
    let is_empty = viewer.session.workspace.scene.building().elements.is_empty();
    viewer.welcome &= viewer.session.selection.is_empty();
    if !(viewer.welcome || is_empty) || viewer.task.is_some() {
        return;
    }
    let area = egui::Area::new("welcome".into())
        .pivot(egui::Align2::CENTER_BOTTOM)
        .fixed_pos(view.center_bottom() - egui::vec2(0.0, 16.0))
        .fade_in(false);
    let frame = egui::Frame::new()
        .fill(theme::palette(ui).panel)
        .stroke(ui.visuals().window_stroke)
        .corner_radius(8)
        .inner_margin(14);
    area.show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_width(420.0);
            ui.heading("Plenum");
            widgets::hint(
                ui,
                "Drag a duct and watch its clashes change. Drop IFC files on this window to check your own building.",
            );
            ui.add_space(4.0);
            let invitations = [
                ("Open a model", "IFC models or a saved project"),
                ("Try the demo", "Go to the demo's first clash"),
                ("Learn", "Nine lessons on how clashes are found"),
            ];
            let pressed = ui.columns(3, |columns| {
                let mut buttons = columns.iter_mut().zip(invitations).map(|(ui, (label, tip))| {
                    ui.add_sized([ui.available_width(), 34.0], egui::Button::new(label)).on_hover_text(tip)
                });
                [(); 3].map(|()| buttons.next().is_some_and(|button| button.clicked()))
            });
            let shows_demo =
                || viewer.session.workspace.scene.building().files.iter().any(|file| is_demo_model(&file.path));
            match pressed {
                [true, ..] => viewer.ask_for_file(Purpose::Open),
                [_, true, _] if shows_demo() => viewer.session.step(1, &viewer.settings),
                [_, true, _] => viewer.leave_for(Next::Demo),
                [.., true] => Classroom::open(viewer, 0),
                _ => return,
            }
            viewer.welcome = false;
        });
    });
}
