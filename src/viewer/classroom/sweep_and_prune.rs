//! Lesson 4: sweep and prune on six elements.

use super::lesson::{Check, Lesson, answer};
use super::stage::{Stage, block, view};
use crate::broad_phase::sorted_list::{Entry, SortedList};
use crate::geometry::{Solid, Vec3};
use crate::scene::search_box;
use crate::viewer::camera::Camera;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, Ui};

const ELEMENTS: [(&str, [f64; 3], [f64; 3]); 6] = [
    ("B1", [0.0, 0.0, 3.0], [6.0, 0.3, 3.5]),
    ("D1", [2.0, -1.0, 3.2], [2.4, 2.0, 3.6]),
    ("P1", [2.0, -1.0, 3.6], [2.2, 2.0, 3.8]),
    ("C1", [5.8, -0.1, 0.0], [6.2, 0.3, 3.0]),
    ("B2", [7.0, 0.0, 3.0], [13.0, 0.3, 3.5]),
    ("D2", [12.0, -1.0, 3.3], [12.4, 2.0, 3.7]),
];
const TRAVEL: std::ops::RangeInclusive<f64> = -0.5..=13.5;
/// Metres a second.
const SPEED: f64 = 1.6;

pub struct SweepAndPrune {
    solids: [Solid; 6],
    list: SortedList,
    line: f64,
    playing: bool,
    /// Swaps made to repair the list since the lesson began.
    swaps: usize,
}

impl Default for SweepAndPrune {
    fn default() -> Self {
        let solids = ELEMENTS.map(|(_, min, max)| block(min, max));
        let list = SortedList::new(
            (0..).zip(&solids).map(|(id, solid)| Entry { id, bounds: search_box(solid.obb.aabb(), 0.0) }).collect(),
        );
        Self { solids, list, line: 2.1, playing: false, swaps: 0 }
    }
}

fn name(entry: &Entry) -> &'static str {
    ELEMENTS[entry.id as usize].0
}

impl SweepAndPrune {
    /// Each box test: its pair, where the line is when it is made, and whether the boxes overlap.
    fn tests(&self) -> Vec<(String, f64, bool)> {
        let mut tests = Vec::new();
        self.list.sweep(|a, b, overlaps| tests.push((format!("{}–{}", name(a), name(b)), b.bounds.min.x, overlaps)));
        tests.sort_by(|a, b| a.1.total_cmp(&b.1));
        tests
    }

    fn is_active(&self, entry: &Entry) -> bool {
        (entry.bounds.min.x..entry.bounds.max.x).contains(&self.line)
    }
}

impl Lesson for SweepAndPrune {
    fn text(&self) -> &'static str {
        "Sort the boxes by where they start along X, and pass a line over them. A box is tested only against those that the line is still inside. The list is kept between frames: drag an element, and a swap or two repairs it."
    }

    fn check(&self) -> Check {
        Check {
            question: "Is B1 ever tested against B2?",
            answers: &["Yes", "No"],
            right: 1,
            reason: "As they start out, B1 ends before B2 begins, so it has left the active list by then.",
        }
    }

    fn camera(&self) -> Camera {
        view([6.5, 0.0, 0.2], 10.2, 0.0, 0.0)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        ui.horizontal(|ui| {
            if ui
                .button(if self.playing { "Pause" } else { "Play" })
                .on_hover_text("Pass the line over the elements")
                .clicked()
            {
                self.line = if self.playing { self.line } else { *TRAVEL.start() };
                self.playing = !self.playing;
            }
            self.playing &= !ui
                .add(egui::Slider::new(&mut self.line, TRAVEL).fixed_decimals(1).suffix(" m").text("Line"))
                .on_hover_text("Where along X the line stands")
                .dragged();
        });
        let entries = self.list.entries();
        widgets::fact(ui, "Sorted list", entries.iter().map(name).collect::<Vec<_>>().join("  "));
        widgets::fact(ui, "Swaps to repair it", self.swaps.to_string());
        answer(
            ui,
            reveal,
            "Active list",
            entries.iter().filter(|entry| self.is_active(entry)).map(name).collect::<Vec<_>>().join("  "),
        );
        let made: Vec<_> = self.tests().into_iter().filter(|test| test.1 <= self.line).collect();
        answer(ui, reveal, "Tests so far", made.len().to_string());
        made.iter().filter(|_| reveal).for_each(|(pair, _, overlaps)| {
            widgets::fact(ui, &format!("   {pair}"), if *overlaps { "● candidate" } else { "no overlap" })
        });
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        if self.playing {
            self.line = (self.line + stage.time_step() * SPEED).min(*TRAVEL.end());
            self.playing = self.line < *TRAVEL.end();
        }
        for ((id, solid), (name, ..)) in (0..).zip(&mut self.solids).zip(ELEMENTS) {
            let moved = solid.moved(stage.drag(name, solid, stage.pen.colours.quiet));
            self.swaps += self.list.change(id, &search_box(solid.obb.aabb(), 0.0), &search_box(moved.obb.aabb(), 0.0));
            *solid = moved;
        }
        let at = |x: f64, z: f64| Vec3::new(x, 0.0, z);
        self.line =
            stage.grip("Drag the line", at(self.line, 4.6), theme::HARD).x.clamp(*TRAVEL.start(), *TRAVEL.end());
        for (row, entry) in (0..).zip(self.list.entries()) {
            let (colour, level) = (
                if reveal && self.is_active(entry) { theme::SIDES[0] } else { theme::SIDES[1] },
                -0.8 - 0.62 * f64::from(row),
            );
            stage.solids(&[(&self.solids[entry.id as usize], colour)]);
            stage.pen.line([entry.bounds.min.x, entry.bounds.max.x].map(|x| at(x, level)), 8.0, colour);
            stage.pen.dashed(
                [at(entry.bounds.min.x, entry.bounds.min.z), at(entry.bounds.min.x, level)],
                1.0,
                stage.pen.colours.quiet,
            );
            stage.pen.label(at(entry.bounds.max.x, level), name(entry), colour);
        }
        stage.pen.line([at(self.line, 4.6), at(self.line, -4.3)], 2.0, theme::HARD);
        let (tests, count) = (self.tests(), self.solids.len());
        let found: Vec<&str> = tests.iter().filter(|test| test.2).map(|test| test.0.as_str()).collect();
        format!(
            "The whole sweep makes {} instead of {}, and finds {}.",
            counted(tests.len(), "test"),
            count * (count - 1) / 2,
            if found.is_empty() { "no candidates".into() } else { found.join(" and ") }
        )
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        ELEMENTS.iter().map(|(name, ..)| (*name).into()).zip(self.solids.clone()).collect()
    }
}
