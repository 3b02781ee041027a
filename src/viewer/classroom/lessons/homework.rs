//! The seeded exercises: one at a time to answer, and a sheet of them to print.

use crate::geometry::{Solid, Vec3};
use crate::lessons::exercises::{Exercise, ExerciseSheet, MOST_EXERCISES, Mark, Topic};
use crate::lessons::worksheet;
use crate::model::length::Units;
use crate::viewer::camera::Camera;
use crate::viewer::classroom::cached::Cached;
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Choice, Input, Quantity};
use crate::viewer::classroom::lesson::{Board, Lesson, Request};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Ui};
use std::sync::Arc;
use strum::VariantArray;

const SEEDS: Quantity = Quantity::Whole([0, u32::MAX]);
const NUMBERS: Quantity = Quantity::Whole([1, MOST_EXERCISES]);
const FIELD_WIDTH: f32 = 52.0;

/// What the student has done about the exercise on the screen.
#[derive(Default)]
struct Attempt {
    typed: String,
    /// The error says why what was typed is no answer.
    mark: Option<Result<Mark, String>>,
    shows_working: bool,
}

pub struct Homework {
    seed: f64,
    count: f64,
    topic: Option<Topic>,
    number: usize,
    has_key: bool,
    attempt: Attempt,
    exercise: Cached<(u32, Option<Topic>, u32), Exercise>,
}

impl Default for Homework {
    fn default() -> Self {
        let ExerciseSheet { seed, count, topic } = ExerciseSheet::default();
        let (seed, count) = (seed.into(), count.into());
        Self { seed, count, topic, number: 1, has_key: true, attempt: Attempt::default(), exercise: Cached::default() }
    }
}

impl Homework {
    fn sheet(&self) -> ExerciseSheet {
        ExerciseSheet { seed: self.seed as u32, count: self.count as u32, topic: self.topic }
    }

    fn number(&self) -> u32 {
        (self.number as u32).min(self.sheet().count)
    }

    fn exercise(&mut self) -> Arc<Exercise> {
        let sheet = self.sheet();
        let number = self.number();
        self.exercise.get((sheet.seed, sheet.topic, number), || {
            self.attempt = Attempt::default();
            sheet.exercise(number)
        })
    }

    fn choose(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Seed");
            SEEDS.field(ui, "The seed", &mut self.seed, Units::Metres, FIELD_WIDTH);
            let topics = widgets::any_or(Topic::VARIANTS.iter().copied());
            let name = |topic: &Option<Topic>| topic.map_or("Eight topics in turn", Topic::title).into();
            widgets::choice(ui, "The topic", ui.available_width() - 4.0, &mut self.topic, topics, name);
        });
        ui.horizontal(|ui| {
            for (label, to) in [("Back", self.number() - 1), ("Next exercise", self.number() + 1)] {
                if widgets::button(ui, (1..=self.sheet().count).contains(&to), label, "Go to another exercise")
                    .clicked()
                {
                    self.number = to as usize;
                }
            }
        });
    }

    fn answer(&mut self, ui: &mut Ui, exercise: &Exercise, reveal: bool) {
        let attempt = &mut self.attempt;
        ui.horizontal_wrapped(|ui| {
            let field = egui::TextEdit::singleline(&mut attempt.typed).hint_text("Your answer");
            let field = ui.add(field.desired_width(2.3 * FIELD_WIDTH));
            if !exercise.answer.unit().is_empty() {
                ui.label(exercise.answer.unit());
            }
            if field.changed() {
                attempt.mark = None;
            }
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.button("Check").on_hover_text("Mark the answer (Enter)").clicked() || is_entered {
                let is_blank = attempt.typed.trim().is_empty();
                attempt.mark = Some(if is_blank {
                    Err("Type an answer first".into())
                } else {
                    exercise.answer.mark(&attempt.typed)
                });
                attempt.shows_working |= attempt.mark == Some(Ok(Mark::Right));
            }
            attempt.shows_working ^=
                ui.add(egui::Button::new("Show the working").selected(attempt.shows_working)).clicked();
        });
        match &attempt.mark {
            None => {}
            Some(Err(cause)) => widgets::warning(ui, &format!("{cause}.")),
            Some(Ok(_)) if !reveal => widgets::hint(ui, "Show the answer to see whether that is right."),
            Some(Ok(Mark::Right)) => widgets::signal(ui, "✓ Right.", theme::GOOD),
            Some(Ok(mark)) => widgets::signal(ui, format!("✗ {}", mark.sentence()), theme::WRONG),
        }
    }

    fn print(&mut self, ui: &mut Ui) -> Option<Request> {
        let row = ui.horizontal_wrapped(|ui| {
            let is_wanted = ui.button("Save a worksheet…").on_hover_text("A page to print from a browser").clicked();
            ui.label("of");
            NUMBERS.field(ui, "How many exercises", &mut self.count, Units::Metres, FIELD_WIDTH / 2.0);
            ui.checkbox(&mut self.has_key, "With its key").on_hover_text("The key starts on a new sheet of paper");
            is_wanted.then_some(Request::SaveWorksheet)
        });
        row.inner
    }
}

impl Lesson for Homework {
    fn text(&self) -> &'static str {
        "Work each exercise by hand, and then check it. The same seed gives everyone the same exercises."
    }

    fn outlook(&self) -> Outlook {
        let is_plan = matches!(self.sheet().topic_of(self.number()), Topic::Plan | Topic::Sweep | Topic::Verdict);
        if is_plan { Outlook::Above } else { Outlook::Corner { round: 0.5, up: 0.4 } }
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        self.exercise().figure.points()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        vec![Input::number("Seed", SEEDS, &mut self.seed), Input::number("Exercises", NUMBERS, &mut self.count)]
    }

    fn part(&self) -> Option<&'static str> {
        self.topic.map(Topic::name)
    }

    fn open_part(&mut self, name: &str) -> bool {
        name.parse().map(|topic| self.topic = Some(topic)).is_ok()
    }

    fn worksheet(&self) -> Option<Vec<u8>> {
        Some(worksheet::write(&self.sheet(), self.has_key))
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![Choice::Index("Exercise", &mut self.number, 1..=MOST_EXERCISES)]
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        self.choose(ui);
        let exercise = self.exercise();
        widgets::section(ui, &format!("{}. {}", self.number(), self.sheet().topic_of(self.number()).title()));
        ui.label(exercise.givens.join("\n"));
        ui.label(widgets::bold(exercise.task()));
        self.answer(ui, &exercise, reveal);
        ui.separator();
        self.print(ui)
    }

    fn draw(&mut self, stage: &mut Stage, _: bool) {
        let exercise = self.exercise();
        let figure = &exercise.figure;
        let colours = || theme::SIDES.into_iter().cycle();
        let solids = Vec::from_iter(figure.boxes.iter().map(|(_, obb)| Solid::cuboid(*obb)));
        stage.solids(&Vec::from_iter(solids.iter().zip(colours())));
        for ((name, obb), colour) in figure.boxes.iter().zip(colours()) {
            stage.pen.label(
                if figure.is_plan { obb.corners()[2].lerp(obb.center, 0.3) } else { obb.center },
                name,
                colour,
            );
        }
        for (name, ends) in &figure.lines {
            stage.pen.arrow(*ends, 2.0, stage.pen.colours.text);
            stage.pen.label(ends[0], name, stage.pen.colours.text);
        }
        if figure.is_plan {
            stage.pen.axis_indicator();
        }
    }

    fn board(&mut self) -> Board {
        let exercise = self.exercise();
        if !self.attempt.shows_working {
            return Board {
                lines: Vec::new(),
                sentence: "The working appears here once you have it right, or ask for it.".into(),
            };
        }
        let lines = exercise.working.iter().cloned().map(|line| line.only_with_answer()).collect();
        Board { lines, sentence: format!("The answer is {}.", exercise.answer.key()) }
    }

    fn question(&mut self) -> Option<Question> {
        None
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let boxes = self.sheet().exercise(self.number()).figure.boxes;
        boxes.into_iter().map(|(name, obb)| (name, Solid::cuboid(obb))).collect()
    }
}
