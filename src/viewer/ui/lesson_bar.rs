//! The row of buttons above a lesson, or above a model that is shown to a class.

use super::controls::Controls;
use crate::lessons::LESSONS;
use crate::viewer::classroom::{Classroom, LessonAction};
use crate::viewer::command::Command;
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Ui;

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, classroom: Res<Classroom>) {
    let index = classroom.index();
    let previous = index.and_then(|index| index.checked_sub(1));
    let next = index.map(|index| index + 1).filter(|&next| next < LESSONS.len());
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        for (label, to) in [("◀", previous), ("▶", next)] {
            let button = widgets::button(ui, to.is_some(), label, to.map_or("", |index| LESSONS[index].title));
            if let Some(index) = to
                && button.clicked()
            {
                controls.send(LessonAction::Open(index));
            }
        }
        ui.label(widgets::bold(classroom.title()));
        ui.separator();
        controls.buttons(ui, &[Command::HideAnswer, Command::Presentation, Command::ResetLesson]);
        controls.buttons(ui, &[Command::SaveLesson, Command::ExportPicture, Command::CloseLesson]);
    });
    ui.add_space(1.0);
}

pub fn above_model(InMut(ui): InMut<Ui>, controls: Controls) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        controls.buttons(ui, &[Command::Previous, Command::Next]);
        ui.separator();
        controls.buttons(ui, &[Command::HideAnswer, Command::Presentation, Command::Explain]);
        controls.buttons(ui, &[Command::ExportPicture, Command::CloseLesson]);
    });
    ui.add_space(1.0);
}
