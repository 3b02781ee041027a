//! The first screen's three invitations.

use super::controls::Controls;
use crate::viewer::action::Action;
use crate::viewer::classroom::LessonAction;
use crate::viewer::command::Command;
use crate::viewer::dialog::{DialogAction, Welcome};
use crate::viewer::document::Task;
use crate::viewer::{theme, widgets};
use crate::workspace::is_demo_model;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Ui};

const WORDS: &str =
    "Drag a duct and watch its clashes change. Drop IFC files on this window to check your own building.";

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, welcome: Res<Welcome>, task: Res<Task>) {
    let building = &controls.layout.building;
    if !(welcome.0 || building.id_count() == 0) || task.is_running() {
        return;
    }
    let shows_demo = building.files.iter().any(|file| is_demo_model(&file.path));
    let invitations: [(&str, &str, Action); 3] = [
        ("Open a model", "IFC models or a saved project", Command::Open.into()),
        (
            "Try the demo",
            "Go to the demo's first clash",
            if shows_demo { Command::Next } else { Command::OpenDemo }.into(),
        ),
        ("Learn", "Lessons and exercises on finding clashes", LessonAction::Open(0).into()),
    ];
    let foot = ui.available_rect_before_wrap().center_bottom() - egui::vec2(0.0, 16.0);
    let area = egui::Area::new("welcome".into()).pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(foot).fade_in(false);
    let frame = egui::Frame::new().fill(theme::palette(ui).panel).stroke(ui.visuals().window_stroke);
    area.show(ui.ctx(), |ui| {
        frame.corner_radius(8).inner_margin(14).show(ui, |ui| {
            ui.set_width(420.0);
            ui.heading("Plenum");
            widgets::hint(ui, WORDS);
            ui.add_space(4.0);
            ui.columns(invitations.len(), |columns| {
                for (ui, (label, tip, action)) in columns.iter_mut().zip(invitations) {
                    if ui.add_sized([ui.available_width(), 34.0], egui::Button::new(label)).on_hover_text(tip).clicked()
                    {
                        controls.send(DialogAction::ShowWelcome(false));
                        controls.send(action);
                    }
                }
            });
        });
    });
}
