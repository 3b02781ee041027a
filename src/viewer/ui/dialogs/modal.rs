//! The frame of a dialog, with its row of buttons.

use crate::viewer::action::Action;
use crate::viewer::dialog::DialogAction;
use crate::viewer::ui::controls::Controls;
use bevy_egui::egui::{self, Ui};

/// A dialog leaves this much of the window for its margins, its title and its buttons.
const SURROUND: egui::Vec2 = egui::vec2(80.0, 140.0);

pub struct Answer {
    pub label: &'static str,
    /// With none, the button is disabled.
    pub actions: Vec<Action>,
}

/// A button that only closes the dialog.
pub fn closing(label: &'static str) -> Answer {
    Answer { label, actions: vec![DialogAction::Close.into()] }
}

/// A button that closes the dialog and then acts.
pub fn answer(label: &'static str, action: impl Into<Action>) -> Answer {
    Answer { label, actions: vec![DialogAction::Close.into(), action.into()] }
}

pub struct Modal<'a> {
    pub title: &'a str,
    pub width: f32,
    /// Esc gives the last.
    pub answers: Vec<Answer>,
}

impl Modal<'_> {
    pub fn show(self, ui: &Ui, controls: &Controls, body: impl FnOnce(&mut Ui)) {
        let context = ui.ctx();
        let mut given =
            if context.input(|input| input.key_pressed(egui::Key::Escape)) { self.answers.last() } else { None };
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
        egui::Modal::new(egui::Id::new(self.title)).frame(frame).show(context, |ui| {
            let room = context.content_rect().size() - SURROUND;
            ui.set_width(self.width.min(room.x));
            ui.heading(self.title);
            ui.add_space(4.0);
            egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, body);
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                for answer in &self.answers {
                    if ui.add_enabled(!answer.actions.is_empty(), egui::Button::new(answer.label)).clicked() {
                        given = Some(answer);
                    }
                }
            });
        });
        for action in given.into_iter().flat_map(|answer| &answer.actions) {
            controls.send(action.clone());
        }
    }
}
