//! A lesson's side panel and picture.

use super::room::Classroom;
use super::stage::Stage;
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use std::f64::consts::FRAC_PI_2;

/// The sizes that grow with the type.
struct Sizes {
    panel: f32,
    sentence: f32,
}

const AT_A_DESK: Sizes = Sizes { panel: 390.0, sentence: 62.0 };
const PRESENTING: Sizes = Sizes { panel: 470.0, sentence: 84.0 };

pub fn show(InMut(ui): InMut<Ui>, classroom: ResMut<Classroom>) {
    let classroom = classroom.into_inner();
    let sizes = if classroom.presenting { PRESENTING } else { AT_A_DESK };
    egui::Panel::right("lesson").exact_size(sizes.panel).resizable(false).show(ui, |ui| {
        egui::ScrollArea::vertical()
            .id_salt(classroom.index())
            .auto_shrink(false)
            .show(ui, |ui| side_panel(ui, classroom));
    });
    classroom.rect = ui.available_rect_before_wrap();
    let (picture, foot) = classroom.rect.split_top_bottom_at_y(classroom.rect.max.y - sizes.sentence);
    ui.painter().rect_filled(classroom.rect, 0, theme::palette(ui).view);
    let mut stage = Stage::new(ui, picture, classroom.camera);
    let sentence = classroom.lesson.draw(&mut stage, !classroom.hides_answer);
    classroom.camera = stage.finish(classroom.lesson.camera().pitch == FRAC_PI_2);

    let sentence = if classroom.hides_answer { "What do you think? Press A to show the answer." } else { &sentence };
    let text = RichText::new(sentence).size(egui::TextStyle::Body.resolve(ui.style()).size + 2.0);
    let place = egui::UiBuilder::new().max_rect(foot.shrink2(egui::vec2(16.0, 4.0)));
    let centred = egui::Layout::centered_and_justified(egui::Direction::TopDown);
    ui.new_child(place.layout(centred)).add(egui::Label::new(text).wrap());
}

fn side_panel(ui: &mut Ui, classroom: &mut Classroom) {
    ui.add_space(4.0);
    ui.label(classroom.lesson.text());
    ui.separator();
    ui.spacing_mut().slider_width = ui.available_width() * 0.36;
    classroom.lesson.panel(ui, &mut classroom.camera, !classroom.hides_answer);
    let check = classroom.lesson.check();
    ui.separator();
    ui.weak("Ask the room");
    ui.label(widgets::bold(check.question));
    ui.horizontal_wrapped(|ui| {
        for (index, &text) in check.answers.iter().enumerate() {
            ui.radio_value(&mut classroom.given, Some(index), text);
        }
    });
    if let Some(given) = classroom.given {
        let (verdict, colour) =
            if given == check.right { ("✓ Right.", theme::GOOD) } else { ("✗ Not quite.", theme::HARD) };
        ui.label(RichText::new(format!("{verdict} {}", check.reason)).color(theme::ink(ui, colour)));
    }
}
