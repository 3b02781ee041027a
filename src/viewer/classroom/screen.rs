//! A lesson's screen: the picture between its conclusion and its working, and the side panel.

use super::board::{self, Unfolded};
use super::inputs;
use super::lesson::Request;
use super::room::{BoardSize, Classroom};
use super::stage::Stage;
use crate::viewer::dialog::{Dialog, DialogAction, Next, Purpose};
use crate::viewer::document::DocumentAction;
use crate::viewer::projector::Projector;
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Rect, Ui};

const PANEL_WIDTH: f32 = 390.0;
const LARGE_PANEL_WIDTH: f32 = 440.0;
/// The picture keeps this share of the room under the conclusion. A working that needs more than the rest scrolls.
const LEAST_PICTURE: f32 = 0.58;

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
    picture_and_board(ui, classroom, *projector);
}

fn picture_and_board(ui: &mut Ui, classroom: &mut Classroom, projector: Projector) {
    let reveal = !projector.hides_answer;
    let size = &mut classroom.board;
    let part = classroom.lesson.part();
    if size.part != part || size.is_large != projector.is_large {
        *size = BoardSize { part, is_large: projector.is_large, ..BoardSize::default() };
    }
    let (top, rest) = classroom.rect.split_top_bottom_at_y(classroom.rect.min.y + size.conclusion);
    let height = size.working.min(rest.height() * (1.0 - LEAST_PICTURE));
    let (middle, bottom) = rest.split_top_bottom_at_y(rest.max.y - height);
    picture(ui, middle, classroom, reveal);

    let written = classroom.lesson.board();
    let lines = Vec::from_iter(written.lines.iter().map(|line| line.full.clone()));
    if !reveal && lines != classroom.last_working {
        classroom.unfolded.forget_results();
    }
    classroom.last_working = lines;
    // With no working there is no answer to hide.
    let conclusion =
        board::conclusion(ui, top, classroom.lesson.verdict(), &written.sentence, reveal || written.lines.is_empty());
    let working = board::working(ui, bottom, &written.lines, &mut classroom.unfolded, reveal);
    let size = &mut classroom.board;
    let before = [size.conclusion, size.working];
    size.conclusion = size.conclusion.max(conclusion);
    size.working = if classroom.unfolded == Unfolded::FOLDED { working } else { size.working.max(working) };
    if before != [size.conclusion, size.working] {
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

fn side_panel(ui: &mut Ui, classroom: &mut Classroom, projector: Projector) -> Option<Request> {
    let reveal = !projector.hides_answer;
    if let Some(question) = classroom.lesson.question()
        && (!reveal || classroom.vote.is_on(&question))
    {
        let frame = egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 6));
        let panel = egui::Panel::bottom("question").frame(frame).resizable(false);
        panel.show(ui, |ui| if reveal { classroom.vote.mark(ui) } else { classroom.vote.ask(ui, question) });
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
