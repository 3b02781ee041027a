//! A lesson's screen: the picture, the board with the working under it, and the side panel.

use super::inputs;
use super::lesson::{Lesson, Request};
use super::room::{BoardSize, Classroom};
use super::stage::Stage;
use crate::viewer::dialog::{Dialog, DialogAction, Next, Purpose};
use crate::viewer::document::DocumentAction;
use crate::viewer::projector::Projector;
use crate::viewer::{theme, widgets, working};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Rect, Ui};

const PANEL_WIDTH: f32 = 390.0;
const LARGE_PANEL_WIDTH: f32 = 440.0;
/// Beyond this share of the height, the board scrolls.
const TALLEST_BOARD: f32 = 0.55;
const BOARD_MARGIN: egui::Vec2 = egui::vec2(12.0, 7.0);

pub fn show(InMut(ui): InMut<Ui>, mut commands: Commands, classroom: ResMut<Classroom>, projector: Res<Projector>) {
    let classroom = classroom.into_inner();
    let width = if projector.is_large { LARGE_PANEL_WIDTH } else { PANEL_WIDTH };
    let panel = egui::Panel::right("lesson").exact_size(width).resizable(false);
    let request = panel.show(ui, |ui| side_panel(ui, classroom, *projector)).inner;
    classroom.framing.follow(classroom.lesson.outlook());
    match request {
        None => {}
        Some(Request::LookAlong(way)) => classroom.framing.look_along(way),
        Some(Request::OpenModels) => commands.trigger(DialogAction::Open(Dialog::System(Purpose::Open))),
        Some(Request::OpenDemo) => commands.trigger(DocumentAction::LeaveFor(Next::Demo)),
        Some(Request::SaveWorksheet) => commands.trigger(DialogAction::Open(Dialog::System(Purpose::Worksheet))),
    }

    classroom.rect = ui.available_rect_before_wrap();
    let part = classroom.lesson.part();
    if classroom.board.part != part || classroom.board.is_large != projector.is_large {
        classroom.board = BoardSize { height: 0.0, part, is_large: projector.is_large };
    }
    let height = classroom.board.height.min(classroom.rect.height() * TALLEST_BOARD);
    let (above, below) = classroom.rect.split_top_bottom_at_y(classroom.rect.max.y - height);
    picture(ui, above, classroom, !projector.hides_answer);
    let needed = board(ui, below, classroom.lesson.as_mut(), !projector.hides_answer);
    if needed > classroom.board.height {
        classroom.board.height = needed;
        ui.ctx().request_repaint();
    }
}

fn picture(ui: &mut Ui, place: Rect, classroom: &mut Classroom, reveal: bool) {
    let Classroom { lesson, framing, .. } = classroom;
    ui.painter().rect_filled(place, 0, theme::palette(ui).view);
    let place = lesson.diagram(ui, place, reveal);
    framing.before_drawing(lesson.extent(&framing.camera), place, egui::TextStyle::Body.resolve(ui.style()).size);
    let mut stage = Stage::new(ui, place, framing.camera);
    if !lesson.outlook().is_flat() {
        stage.pen.axis_indicator();
    }
    lesson.draw(&mut stage, reveal);
    let is_held = stage.is_held;
    framing.turn_to(stage.finish(lesson.outlook().is_flat()));
    framing.after_drawing(lesson.extent(&framing.camera), place, is_held);
}

/// Returns the height that it needs.
fn board(ui: &mut Ui, place: Rect, lesson: &mut dyn Lesson, reveal: bool) -> f32 {
    let board = lesson.board();
    ui.painter().rect_filled(place, 0, theme::palette(ui).panel);
    let room = place.shrink2(BOARD_MARGIN);
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(room.with_max_y(room.max.y.max(room.min.y))));
    let area = egui::ScrollArea::vertical().id_salt("board").min_scrolled_height(0.0).auto_shrink(false);
    let shown = area.show(&mut ui, |ui| {
        working::show(ui, &board.lines, reveal);
        let sentence = if reveal { &board.sentence } else { "What do you think? Press A to show the answer." };
        ui.add(egui::Label::new(widgets::bold(sentence)).wrap());
    });
    (shown.content_size.y + 2.0 * BOARD_MARGIN.y).ceil() + 1.0
}

fn side_panel(ui: &mut Ui, classroom: &mut Classroom, projector: Projector) -> Option<Request> {
    let reveal = !projector.hides_answer;
    if let Some(question) = classroom.lesson.question() {
        let frame = egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 6));
        let panel = egui::Panel::bottom("question").frame(frame).resizable(false);
        panel.show(ui, |ui| classroom.vote.ask(ui, question, reveal));
    }
    ui.add_space(2.0);
    let tabs =
        [(false, "Lesson", "The method and its steps"), (true, "Type the scene", "Every position, size and angle")];
    classroom.shows_inputs = widgets::tabs(ui, classroom.shows_inputs, &tabs).unwrap_or(classroom.shows_inputs);
    let area = egui::ScrollArea::vertical().id_salt((classroom.index(), classroom.shows_inputs)).auto_shrink(false);
    let lesson = &mut classroom.lesson;
    let shown = area.show(ui, |ui| {
        if classroom.shows_inputs {
            let units = lesson.units();
            inputs::fields(ui, lesson.inputs(), units);
            return None;
        }
        // In front of a class the teacher says this, and the steps need the room.
        let method = egui::CollapsingHeader::new("The method").id_salt(projector.is_large);
        method.default_open(!projector.is_large).show_unindented(ui, |ui| ui.label(lesson.text()));
        ui.separator();
        ui.spacing_mut().slider_width = ui.available_width() * 0.36;
        lesson.panel(ui, reveal)
    });
    shown.inner
}
