//! Sweep and prune on six elements.

use crate::broad_phase::sorted_list::{Entry, SortedList};
use crate::geometry::{Aabb, Solid, Vec3};
use crate::lessons::working::sweep_and_prune::{BoxTest, tests};
use crate::lessons::working::{Line, spans};
use crate::scene::search_box;
use crate::viewer::camera::Camera;
use crate::viewer::classroom::controls::answer;
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Input, Quantity, Upright};
use crate::viewer::classroom::lesson::{Board, Lesson, Request};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, Ui};
use std::ops::RangeInclusive;

const NAMES: [&str; 6] = ["B1", "D1", "P1", "C1", "B2", "D2"];
const ELEMENTS: [Upright; 6] = [
    Upright::new([0.0, 0.0, 3.0], [6.0, 0.3, 0.5]),
    Upright::new([2.0, -1.0, 3.2], [0.4, 3.0, 0.4]),
    Upright::new([2.0, -1.0, 3.6], [0.2, 3.0, 0.2]),
    Upright::new([5.8, -0.1, 0.0], [0.4, 0.4, 3.0]),
    Upright::new([7.0, 0.0, 3.0], [6.0, 0.3, 0.5]),
    Upright::new([12.0, -1.0, 3.3], [0.4, 3.0, 0.4]),
];
/// Playing takes this many seconds.
const PLAYING_TIME: f64 = 9.0;
/// The rows of the sorted list are this share of the scene's length apart. The line goes as far beyond each end.
const ROW_SHARE: f64 = 0.042;

pub struct SweepAndPrune {
    elements: [Upright; 6],
    list: SortedList,
    line: f64,
    is_playing: bool,
    /// Swaps made to repair the list since the lesson began.
    swaps: usize,
}

impl Default for SweepAndPrune {
    fn default() -> Self {
        let entries = (0..).zip(ELEMENTS).map(|(id, element)| Entry { id, bounds: search_box(element.bounds(), 0.0) });
        Self { elements: ELEMENTS, list: SortedList::new(entries.collect()), line: 2.1, is_playing: false, swaps: 0 }
    }
}

fn name(entry: &Entry) -> &'static str {
    NAMES[entry.id as usize]
}

fn names<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    Some(Vec::from_iter(entries.map(name)).join(", ")).filter(|names| !names.is_empty()).unwrap_or("none".into())
}

impl SweepAndPrune {
    /// Brings the list up to date with whatever was dragged or typed.
    fn repair(&mut self) {
        for entry in self.list.entries().to_vec() {
            let now = search_box(self.elements[entry.id as usize].bounds(), 0.0);
            self.swaps += self.list.change(entry.id, &entry.bounds, &now);
        }
    }

    fn bounds(&self) -> Aabb {
        Aabb::of_boxes(self.elements.iter().map(Upright::bounds))
    }

    fn row_height(&self) -> f64 {
        self.bounds().size().x * ROW_SHARE
    }

    fn travel(&self) -> RangeInclusive<f64> {
        self.bounds().min.x - self.row_height()..=self.bounds().max.x + self.row_height()
    }

    /// The heights of the line's top and bottom.
    fn line_ends(&self) -> [f64; 2] {
        [self.bounds().max.z + self.row_height(), self.bounds().min.z - self.row_height() * (NAMES.len() as f64 + 0.5)]
    }

    /// Where the line comes to a box. Those that start together are still come to one by one, in the list's order.
    fn arrival(&self, entry: &Entry) -> f64 {
        const HAIR: f64 = 1e-5;
        entry.bounds.min.x + HAIR * self.list.entries().iter().take_while(|other| other.id != entry.id).count() as f64
    }

    fn is_active(&self, entry: &Entry) -> bool {
        (self.arrival(entry)..entry.bounds.max.x).contains(&self.line)
    }

    /// The next box that the line comes to.
    fn next(&self) -> Option<&Entry> {
        self.list.entries().iter().find(|entry| self.arrival(entry) > self.line)
    }

    fn tests_so_far(&self) -> Vec<BoxTest> {
        tests(&self.list).into_iter().filter(|test| self.arrival(&test.pair[1]) <= self.line).collect()
    }
}

impl Lesson for SweepAndPrune {
    fn text(&self) -> &'static str {
        "Sort the boxes by where they start along X, and pass a line over them. When it comes to a box, test that against \
        the boxes that the line is still inside. A pair that is kept is a candidate. The list lasts from frame to \
        frame: drag an element, and swaps repair it."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Front
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        let (start, end) = self.travel().into_inner();
        let [top, bottom] = self.line_ends();
        vec![Vec3::new(start, 0.0, bottom), Vec3::new(end, 0.0, top)]
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        let of_elements = self.elements.iter_mut().zip(NAMES).flat_map(|(element, name)| element.inputs(name));
        of_elements.chain([Input::number("Line", Quantity::Position, &mut self.line)]).collect()
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        self.repair();
        let travel = self.travel();
        ui.horizontal(|ui| {
            if ui.button("To the start").on_hover_text("Put the line before every box").clicked() {
                self.line = *travel.start();
            }
            let next = self.next().map(|entry| self.arrival(entry));
            if widgets::button(ui, next.is_some(), "Next box", "Move the line to where the next box starts").clicked() {
                self.line = next.unwrap_or(self.line);
            }
            let label = if self.is_playing { "Pause" } else { "Play" };
            if ui.button(label).on_hover_text("Pass the line over the elements").clicked() {
                self.line = if self.is_playing { self.line } else { *travel.start() };
                self.is_playing = !self.is_playing;
            }
        });
        let slider = egui::Slider::new(&mut self.line, travel).clamping(egui::SliderClamping::Edits);
        let slider = slider.custom_formatter(|at, _| format!("{at:.2}")).suffix(" m").text("Line");
        self.is_playing &= !ui.add(slider).on_hover_text("Where along X the line stands").dragged();
        let entries = self.list.entries();
        widgets::fact(ui, "Sorted list", names(entries.iter()));
        widgets::fact(ui, "Swaps to repair it", self.swaps.to_string());
        answer(ui, reveal, "Active list", names(entries.iter().filter(|entry| self.is_active(entry))));
        answer(ui, reveal, "Tests so far", self.tests_so_far().len().to_string());
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        for (element, name) in self.elements.iter_mut().zip(NAMES) {
            element.corner += stage.drag(name, &element.solid(), stage.pen.colours.quiet);
        }
        self.repair();
        let (start, end) = self.travel().into_inner();
        if self.is_playing {
            self.line += stage.time_step() * (end - start) / PLAYING_TIME;
            self.is_playing = self.line < end;
        }
        let at = |x: f64, z: f64| Vec3::new(x, 0.0, z);
        let [top, bottom] = self.line_ends();
        self.line = (self.line + stage.grip("Drag the line", at(self.line, top), theme::WRONG).x).clamp(start, end);
        for (row, entry) in (1..).zip(self.list.entries()) {
            let colour = theme::SIDES[usize::from(!(reveal && self.is_active(entry)))];
            let level = self.bounds().min.z - self.row_height() * f64::from(row);
            let Aabb { min, max } = entry.bounds;
            stage.solids(&[(&self.elements[entry.id as usize].solid(), colour)]);
            stage.pen.line([at(min.x, level), at(max.x, level)], 8.0, colour);
            stage.pen.dashed([at(min.x, min.z), at(min.x, level)], 1.0, stage.pen.colours.quiet);
            stage.pen.letters(
                stage.pen.lens.project(at(max.x + stage.ems(1.2), level)),
                name(entry),
                stage.ink(colour),
            );
        }
        stage.pen.line([at(self.line, top), at(self.line, bottom)], 2.0, theme::WRONG);
    }

    fn board(&mut self) -> Board {
        self.repair();
        let describe = |entry: &Entry| format!("{}: {}.", name(entry), spans(&entry.bounds, 3));
        let rows = self.list.entries().chunks(2).map(|two| Vec::from_iter(two.iter().map(describe)).join("    "));
        let mut lines = Vec::from_iter(rows.map(Line::given));
        let made = self.tests_so_far();
        lines.extend(made.iter().map(|test| test.line(&NAMES, 3).only_with_answer()));

        let pair = |test: &BoxTest| test.pair.each_ref().map(name).join("–");
        let found = Vec::from_iter(made.iter().filter(|test| test.overlaps).map(pair)).join(", ");
        let found = if found.is_empty() { "no candidates" } else { &found };
        let count = counted(made.len(), "test");
        let all_pairs = NAMES.len() * (NAMES.len() - 1) / 2;
        let sentence = match self.next() {
            Some(_) => format!("So far the sweep has made {count}, and found {found}."),
            None => format!("The whole sweep makes {count} instead of {all_pairs}, and finds {found}."),
        };
        Board { lines, sentence }
    }

    fn question(&mut self) -> Option<Question> {
        self.repair();
        let all = tests(&self.list);
        let Some(next) = self.next() else {
            let count = all.iter().filter(|test| test.overlaps).count();
            let reason = "A candidate's boxes overlap on all three axes. Touching is not enough.";
            return Some(Question::count("How many candidates has the sweep found?", count, reason));
        };
        let others = Vec::from_iter(all.iter().filter(|test| test.pair[1].id == next.id).map(|test| &test.pair[0]));
        let text = format!("The line comes to {} next. How many boxes is that tested against?", name(next));
        Some(Question::count(text, others.len(), format!("Still active there: {}.", names(others.iter().copied()))))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        NAMES.iter().zip(&self.elements).map(|(name, element)| (name.to_string(), element.solid())).collect()
    }
}
