//! Lesson 9: a pipe between the flanges of an I-beam.

use super::lesson::{Check, Lesson, answer, millimetres, named};
use super::stage::{Stage, block, view};
use crate::geometry::primitives::Profile;
use crate::geometry::{Obb, Solid, Vec3};
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::{self, Limits};
use crate::viewer::camera::Camera;
use crate::viewer::theme;
use bevy_egui::egui::Ui;

/// The beam's half width, half depth, half web and flange thickness, and its length.
const BEAM: [f64; 5] = [0.15, 0.2, 0.008, 0.025, 0.8];

pub struct BoxesLie {
    pipe: Solid,
    beam: Solid,
    shows_boxes: bool,
}

impl Default for BoxesLie {
    fn default() -> Self {
        let ([width, depth, web, flange, length], solid) =
            (BEAM, |soup| Solid::from_soup(&soup).expect("it has faces"));
        let beam = solid(
            Profile::i_section(2.0 * width, 2.0 * depth, 2.0 * web, flange).extrude(Vec3::ZERO, Vec3::Y * length),
        );
        Self {
            pipe: solid(
                Profile::circle(0.05, 24).extrude(Vec3::new(0.09, -0.15, 0.0), Vec3::new(0.09, length + 0.15, 0.0)),
            ),
            beam,
            shows_boxes: true,
        }
    }
}

impl BoxesLie {
    /// The verdicts on the boxes and on the real shapes.
    fn judge(&self) -> [Explanation; 2] {
        let boxes = [&self.pipe, &self.beam].map(|solid| Solid::cuboid(solid.obb));
        [boxes.each_ref(), [&self.pipe, &self.beam]].map(|[a, b]| Explanation::new(a, b, false, Limits::default()))
    }
}

impl Lesson for BoxesLie {
    fn text(&self) -> &'static str {
        "A box round an I-beam is mostly air. When two boxes miss, so do the shapes in them, which is why boxes are tested first. When the boxes overlap, only the real triangles can say. Drag the pipe into a flange, and compare the two depths."
    }

    fn check(&self) -> Check {
        Check {
            question: "The boxes have a gap. Can the shapes clash?",
            answers: &["Yes", "No"],
            right: 1,
            reason: "Each shape lies within its box. Boxes can raise a false alarm, but never hide a clash.",
        }
    }

    fn camera(&self) -> Camera {
        view([0.03, 0.4, 0.0], 0.8, 0.2, 0.12)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        ui.checkbox(&mut self.shows_boxes, "Show the boxes").on_hover_text("Draw the box round each shape");
        for (name, result) in ["The boxes say", "The real shapes say"].into_iter().zip(self.judge()) {
            answer(ui, reveal, name, format!("{}, {}", result.verdict(), millimetres(result.measure.size())));
        }
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        self.pipe = self.pipe.moved(stage.drag("the pipe", &self.pipe, theme::SIDES[0]).with_y(0.0));
        stage.solids(&[(&self.beam, theme::SIDES[1]), (&self.pipe, theme::SIDES[0])]);
        let ([_, truth], pen) = (self.judge(), &stage.pen);
        for corners in
            [&self.pipe, &self.beam].into_iter().filter(|_| self.shows_boxes).map(|solid| solid.obb.corners())
        {
            Obb::EDGES.iter().for_each(|edge| pen.dashed(edge.map(|corner| corners[corner]), 1.2, pen.colours.text));
        }
        match truth.measure.escape {
            _ if !reveal => {}
            Some(escape) => {
                pen.marked_lines(&narrow_phase::outline(&self.pipe, &self.beam), theme::OUTLINE);
                pen.arrow([self.pipe.obb.center, self.pipe.obb.center + escape], 2.5, theme::GOOD);
            }
            None => pen.dimension(truth.measure.contacts, &millimetres(truth.measure.size()), theme::GOOD),
        }
        truth.sentence(millimetres)
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let [width, depth, web, flange, length] = BEAM;
        let part = |half: f64, low: f64, high: f64| block([-half, 0.0, low], [half, length, high]);
        let inner = depth - flange;
        named([
            ("pipe", self.pipe.clone()),
            ("top flange", part(width, inner, depth)),
            ("web", part(web, -inner, inner)),
            ("bottom flange", part(width, -depth, -inner)),
        ])
    }
}
