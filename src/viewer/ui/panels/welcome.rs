//! The first screen's three invitations. They stand above the right-hand tabs, so that they hide nothing of the demo.

use crate::viewer::action::Action;
use crate::viewer::classroom::LessonAction;
use crate::viewer::command::Command;
use crate::viewer::dialog::{DialogAction, Welcome};
use crate::viewer::document::Task;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use crate::workspace::is_demo_model;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Ui};

const BUTTON_HEIGHT: f32 = 30.0;
const WORDS: &str = "Drag a duct and watch its clashes change. To check your own building, open its IFC models.";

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
    ui.heading("Plenum");
    widgets::hint(ui, WORDS);
    for (label, tip, action) in invitations {
        if ui.add_sized([ui.available_width(), BUTTON_HEIGHT], egui::Button::new(label)).on_hover_text(tip).clicked() {
            controls.send(DialogAction::ShowWelcome(false));
            controls.send(action);
        }
    }
    ui.separator();
}
