//! The row of buttons above a lesson.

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
    let title = index.map_or("Explain this clash".into(), |index| format!("{}. {}", index + 1, LESSONS[index].title));
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        for (label, to) in [("◀", previous), ("▶", next)] {
            let button = widgets::button(ui, to.is_some(), label, to.map_or("", |index| LESSONS[index].title));
            if let Some(index) = to.filter(|_| button.clicked()) {
                controls.send(LessonAction::Open(index));
            }
        }
        ui.label(widgets::bold(title));
        ui.separator();
        controls.buttons(ui, &[Command::HideAnswer, Command::Presentation, Command::ResetLesson]);
        controls.buttons(ui, &[Command::SaveLesson, Command::ExportPicture, Command::CloseLesson]);
    });
    ui.add_space(1.0);
}
