//! A pipe between the flanges of an I-beam.

use crate::geometry::primitives::Profile;
use crate::geometry::sat::AxisSet;
use crate::geometry::{Aabb, Mat3, Obb, Pose, Solid, Soup, Vec3, turn_from_degrees};
use crate::lessons::working::shadows::Boxes;
use crate::lessons::working::{Line, Term, point};
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::{self, Limits};
use crate::viewer::camera::Camera;
use crate::viewer::classroom::cached::Cached;
use crate::viewer::classroom::controls::{answer, presets};
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Input, Quantity};
use crate::viewer::classroom::lesson::{Board, Lesson, Request, Verdict, millimetres, named};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::theme;
use crate::words::capitalised;
use bevy_egui::egui::Ui;
use std::sync::Arc;

/// The pipe's centre.
const PRESETS: [(&str, Vec3); 3] = [
    ("Between the flanges", Vec3::new(0.11, 0.0, 0.0)),
    ("In a flange", Vec3::new(0.11, 0.0, 0.145)),
    ("Outside", Vec3::new(0.26, 0.0, 0.0)),
];
/// A web or a flange is at most this share of the beam, so that the beam is still an I.
const THICKEST: f64 = 0.45;

/// The beam's middle is the origin, and both run along Y before any turn.
#[derive(Clone, Copy, PartialEq)]
struct Scene {
    pipe_center: Vec3,
    pipe_degrees: Vec3,
    pipe_radius: f64,
    pipe_length: f64,
    beam_size: Vec3,
    web: f64,
    flange: f64,
}

impl Scene {
    fn web_and_flange(&self) -> [f64; 2] {
        [self.web.min(self.beam_size.x * THICKEST), self.flange.min(self.beam_size.z * THICKEST)]
    }

    fn pipe(&self) -> Solid {
        let pose = Pose::from_parts(self.pipe_center, turn_from_degrees(self.pipe_degrees.into()));
        along_y(&Profile::circle(self.pipe_radius, 24), self.pipe_length).placed(&pose)
    }

    fn beam(&self) -> Solid {
        let [web, flange] = self.web_and_flange();
        along_y(&Profile::i_section(self.beam_size.x, self.beam_size.z, web, flange), self.beam_size.y)
    }
}

fn along_y(profile: &Profile, length: f64) -> Solid {
    let soup: Soup = profile.extrude(Vec3::NEG_Y * length / 2.0, Vec3::Y * length / 2.0);
    Solid::along(&soup, Mat3::IDENTITY).expect("no typed size is so small that every face collapses")
}

struct Study {
    /// The pipe and the beam.
    solids: [Solid; 2],
    of_boxes: Explanation,
    of_shapes: Explanation,
}

pub struct BoxesLie {
    scene: Scene,
    shows_boxes: bool,
    study: Cached<Scene, Study>,
}

impl Default for BoxesLie {
    fn default() -> Self {
        let scene = Scene {
            pipe_center: PRESETS[0].1,
            pipe_degrees: Vec3::ZERO,
            pipe_radius: 0.05,
            pipe_length: 1.1,
            beam_size: Vec3::new(0.3, 0.8, 0.4),
            web: 0.016,
            flange: 0.025,
        };
        Self { scene, shows_boxes: true, study: Cached::default() }
    }
}

impl BoxesLie {
    fn study(&mut self) -> Arc<Study> {
        self.study.get(self.scene, || {
            let explain = |[a, b]: &[Solid; 2]| Explanation::new(a, b, false, Limits::default());
            let solids = [self.scene.pipe(), self.scene.beam()];
            let of_boxes = explain(&solids.each_ref().map(|solid| Solid::cuboid(solid.obb)));
            Study { of_boxes, of_shapes: explain(&solids), solids }
        })
    }
}

fn summary(result: &Explanation) -> String {
    let verdict = if result.kind.is_some() { "clash" } else { result.verdict() };
    format!("{verdict}, by {}", millimetres(result.measure.size()))
}

impl Lesson for BoxesLie {
    fn text(&self) -> &'static str {
        "Each shape has a box round it (dashed). The separating axis test on the boxes is quick, so it goes first. The \
        triangles of the real shapes are tested after that. Drag the pipe about, and compare what the two tests say."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Corner { round: 0.16, up: 0.1 }
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        self.study().solids.iter().flat_map(|solid| solid.obb.corners()).collect()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        let scene = &mut self.scene;
        vec![
            Input::vector("Pipe centre", Quantity::Position, &mut scene.pipe_center),
            Input::turn("Pipe", &mut scene.pipe_degrees),
            Input::number("Pipe radius", Quantity::Size, &mut scene.pipe_radius),
            Input::number("Pipe length", Quantity::Size, &mut scene.pipe_length),
            Input::vector("Beam size", Quantity::Size, &mut scene.beam_size),
            Input::number("Web", Quantity::Size, &mut scene.web),
            Input::number("Flange", Quantity::Size, &mut scene.flange),
        ]
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        presets(ui, reveal, &mut self.scene.pipe_center, &PRESETS);
        ui.checkbox(&mut self.shows_boxes, "Show the boxes").on_hover_text("Draw the box round each shape");
        let study = self.study();
        answer(ui, reveal, "The boxes say", summary(&study.of_boxes));
        answer(ui, reveal, "The real shapes say", summary(&study.of_shapes));
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        let pipe = self.study().solids[0].clone();
        self.scene.pipe_center += stage.drag("the pipe", &pipe, theme::SIDES[0]).with_y(0.0);
        let study = self.study();
        let [pipe, beam] = &study.solids;
        stage.solids(&[(beam, theme::SIDES[1]), (pipe, theme::SIDES[0])]);
        let pen = &stage.pen;
        if self.shows_boxes {
            for corners in study.solids.iter().map(|solid| solid.obb.corners()) {
                for edge in Obb::EDGES {
                    pen.dashed(edge.map(|corner| corners[corner]), 1.2, pen.colours.text);
                }
            }
        }
        let measure = study.of_shapes.measure;
        match measure.escape {
            _ if !reveal => {}
            Some(escape) => {
                pen.marked_lines(&narrow_phase::outline(pipe, beam), theme::OUTLINE);
                pen.arrow([pipe.obb.center, pipe.obb.center + escape], 2.5, theme::GOOD);
            }
            None => pen.dimension(measure.contacts, &millimetres(measure.size()), theme::GOOD),
        }
        pen.label(pipe.obb.corners()[1], "A: pipe", theme::SIDES[0]);
        pen.label(beam.obb.corners()[4], "B: beam", theme::SIDES[1]);
    }

    fn board(&mut self) -> Board {
        let study = self.study();
        let boxes = Boxes { pair: study.solids.each_ref().map(|solid| solid.obb), set: AxisSet::Space };
        let table = &study.of_boxes.table;
        // Which axis is worked would give some of the answer away.
        let mut lines = Vec::from(boxes.frames());
        lines.push(Line::given(boxes.offset() + ". Does any axis have |d · L| > rA + rB?"));
        let axis = &table.axes[table.deciding().0];
        lines.extend(boxes.test_without_offset(axis).into_iter().map(Line::only_with_answer));
        let measure = study.of_shapes.measure;
        let (found, vector) = match measure.escape {
            Some(escape) => (format!("A move of {} frees them: length", point(escape, 3)), escape),
            None => {
                let [from, to] = measure.contacts;
                (format!("They are closest at {} and {}: distance", point(from, 3), point(to, 3)), to - from)
            }
        };
        let size = Term::length(vector).giving(measure.size());
        lines.push(
            Line::asking("And the real shapes?", format!("{found} = {size} m")).finding(measure.escape.is_none()),
        );
        Board { lines, sentence: capitalised(&study.of_shapes.reason(millimetres)) }
    }

    fn verdict(&mut self) -> Option<Verdict> {
        Some(Verdict::of(&self.study().of_shapes))
    }

    fn question(&mut self) -> Option<Question> {
        let study = self.study();
        let (right, reason) = match [&study.of_boxes, &study.of_shapes].map(|result| result.kind.is_some()) {
            [_, true] => (2, "Each shape lies within its box, so boxes never hide a clash."),
            [true, false] => (1, "The beam's box is mostly air, so the boxes raise a false alarm."),
            [false, false] => (0, "Shapes whose boxes do not clash cannot clash, and no triangle need be tested."),
        };
        Some(Question::new(
            "With the pipe here, which clash?",
            &["Neither", "Only the boxes", "Boxes and shapes"],
            right,
            reason,
        ))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let half = self.scene.beam_size / 2.0;
        let [web, flange] = self.scene.web_and_flange();
        let part = |width: f64, low: f64, high: f64| {
            Solid::cuboid(Obb::aligned(Aabb {
                min: Vec3::new(-width, -half.y, low),
                max: Vec3::new(width, half.y, high),
            }))
        };
        let inner = half.z - flange;
        named([
            ("pipe", self.scene.pipe()),
            ("top flange", part(half.x, inner, half.z)),
            ("web", part(web / 2.0, -inner, inner)),
            ("bottom flange", part(half.x, -half.z, -inner)),
        ])
    }
}
