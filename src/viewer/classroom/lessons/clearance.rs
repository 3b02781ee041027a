//! Touching, clearance and duplicates.

use crate::geometry::sat::{self, AxisSet};
use crate::geometry::{Aabb, Obb, Solid, Vec2, Vec3, lines};
use crate::lessons::working::Line;
use crate::lessons::working::gaps::{Aligned, MILLIMETRES};
use crate::model::length::Units;
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::{Kind, Limits};
use crate::viewer::camera::Camera;
use crate::viewer::classroom::controls::{answer, parts, presets};
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Input, Quantity, Upright};
use crate::viewer::classroom::lesson::{Board, Lesson, Request, millimetres, named};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::theme;
use bevy_egui::egui::{self, Ui};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, PartialEq)]
struct Scene {
    boxes: [Upright; 2],
    limits: Limits,
}

const SIZE: [f64; 3] = [0.16, 0.1, 0.1];
/// A clearance would make a touching pair too close, so that scene asks for none.
const PRESETS: [(&str, Scene); 6] = [
    ("Corner", scene([0.2, 0.135, 0.0], 0.05)),
    ("Three gaps", scene([0.19, 0.12, 0.125], 0.05)),
    ("Close", scene([0.19, 0.04, 0.0], 0.05)),
    ("Touching", scene([0.1595, 0.04, 0.0], 0.0)),
    ("Hard", scene([0.12, 0.04, 0.0], 0.05)),
    ("Copy", scene([0.0; 3], 0.05)),
];
const NAMES: [&str; 2] = ["A", "B"];

const fn scene(corner_of_b: [f64; 3], clearance: f64) -> Scene {
    let boxes = [Upright::new([0.0; 3], SIZE), Upright::new(corner_of_b, SIZE)];
    Scene { boxes, limits: Limits { tolerance: 0.001, clearance } }
}

#[derive(Clone, Copy, PartialEq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Seen {
    /// From above: X and Y
    Above,
    /// From the front: X and Z
    Front,
}

pub struct Clearance {
    scene: Scene,
    seen: Seen,
}

impl Default for Clearance {
    fn default() -> Self {
        Self { scene: PRESETS[0].1, seen: Seen::Above }
    }
}

impl Clearance {
    fn truth(&self) -> Explanation {
        let [a, b] = self.scene.boxes.map(|one| one.solid());
        Explanation::new(&a, &b, true, self.scene.limits)
    }

    fn inflated(&self) -> Obb {
        self.scene.boxes[0].obb().grown(self.scene.limits.clearance)
    }

    fn is_in_inflated_box(&self) -> bool {
        sat::pushes_exceed(&self.inflated(), &self.scene.boxes[1].obb(), AxisSet::Space, 0.0)
    }

    /// The axis that runs up the screen.
    fn up(&self) -> usize {
        if self.seen == Seen::Above { 1 } else { 2 }
    }

    /// The corners of a box as it is seen, anticlockwise from the top right.
    fn outline(&self, bounds: &Aabb) -> [Vec3; 4] {
        let up = Vec3::AXES[self.up()] * bounds.size();
        let right = Vec3::X * bounds.size();
        [bounds.min + right + up, bounds.min + up, bounds.min, bounds.min + right]
    }

    fn draw_zones(&self, stage: &Stage) {
        const STEPS: u32 = 9;
        let pen = &stage.pen;
        let mut rounded = Vec::new();
        for (quarter, corner) in (0..).zip(self.outline(&self.scene.boxes[0].bounds())) {
            for step in 0..=STEPS {
                let degrees = 90.0 * (f64::from(quarter) + f64::from(step) / f64::from(STEPS));
                let way = Vec2::from_angle(degrees.to_radians()) * self.scene.limits.clearance;
                rounded.push(corner + Vec3::X * way.x + Vec3::AXES[self.up()] * way.y);
            }
        }
        pen.sheet(&rounded, theme::CLEARANCE);
        for side in lines::sides(&self.outline(&self.inflated().aabb())) {
            pen.dashed(side, 1.5, pen.colours.text);
        }
    }

    /// The two gaps that can be seen, as the sides of a triangle under the distance.
    fn draw_gaps(&self, stage: &Stage, truth: &Explanation) {
        if !truth.is_apart() && truth.kind.is_none() {
            return;
        }
        let Some(distance) = truth.measure.distance else { return };
        let pen = &stage.pen;
        let [from, to] = truth.measure.contacts;
        let corner = from.with_x(to.x);
        let [a, b] = self.scene.boxes.map(|one| one.bounds());
        let gaps = a.gaps(&b);
        pen.keep_off([from, to]);
        if gaps.cmpgt(Vec3::ZERO).bitmask().count_ones() > 1 {
            let legs = [(0, [from, corner], -Vec3::AXES[self.up()]), (self.up(), [corner, to], Vec3::X)];
            for (axis, leg, outward) in legs.into_iter().filter(|leg| gaps[leg.0] > 0.0) {
                pen.line(leg, 2.0, theme::AXES[axis]);
                pen.keep_off(leg);
                let text = format!("{} {}", ["X", "Y", "Z"][axis], millimetres(gaps[axis]));
                pen.label(leg[0].midpoint(leg[1]) + outward * stage.ems(1.0), &text, theme::AXES[axis]);
            }
        }
        pen.dimension([from, to], &millimetres(distance), pen.colours.text);
    }
}

fn millimetre_slider(ui: &mut Ui, metres: &mut f64, most: f64, name: &str, tip: &str) {
    let mut value = *metres * 1000.0;
    let slider = egui::Slider::new(&mut value, 0.0..=most).clamping(egui::SliderClamping::Edits);
    if ui.add(slider.step_by(1.0).max_decimals(1).suffix(" mm").text(name)).on_hover_text(tip).changed() {
        *metres = value / 1000.0;
    }
}

impl Lesson for Clearance {
    fn text(&self) -> &'static str {
        "An overlap within the tolerance is touching, and the same thing twice is a duplicate. A clearance asks for room as \
        well. One test inflates A by it (dashed). The other takes the true distance (the rounded zone), which for aligned \
        boxes is the length of their three gaps."
    }

    fn outlook(&self) -> Outlook {
        if self.seen == Seen::Above { Outlook::Above } else { Outlook::Front }
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        [self.inflated(), self.scene.boxes[1].obb()].iter().flat_map(Obb::corners).collect()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        let Scene { boxes, limits } = &mut self.scene;
        let of_boxes = boxes.iter_mut().zip(NAMES).flat_map(|(one, name)| one.inputs(name));
        let tolerance = Input::number("Tolerance", Quantity::Margin, &mut limits.tolerance);
        of_boxes.chain([tolerance, Input::number("Clearance", Quantity::Margin, &mut limits.clearance)]).collect()
    }

    fn units(&self) -> Units {
        Units::Millimetres
    }

    fn part(&self) -> Option<&'static str> {
        Some(self.seen.into())
    }

    fn open_part(&mut self, name: &str) -> bool {
        name.parse().map(|seen| self.seen = seen).is_ok()
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        presets(ui, reveal, &mut self.scene, &PRESETS);
        parts(ui, &mut self.seen);
        let Limits { tolerance, clearance } = &mut self.scene.limits;
        millimetre_slider(ui, tolerance, 50.0, "Tolerance", "How far solids may reach into each other and only touch");
        millimetre_slider(ui, clearance, 100.0, "Clearance", "How far apart solids must stay");
        answer(ui, reveal, "By true distance", VERDICTS[verdict(&self.truth())].to_lowercase());
        answer(ui, reveal, "B is in the inflated box", if self.is_in_inflated_box() { "yes" } else { "no" });
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        self.scene.boxes[1].corner += stage.drag("B", &self.scene.boxes[1].solid(), theme::SIDES[1]);
        if reveal {
            self.draw_zones(stage);
        }
        let [a, b] = self.scene.boxes.map(|one| one.solid());
        stage.solids(&[(&a, theme::SIDES[0]), (&b, theme::SIDES[1])]);
        stage.pen.label(a.obb.center, "A", theme::SIDES[0]);
        stage.pen.label(b.obb.center, "B", theme::SIDES[1]);
        if reveal {
            self.draw_gaps(stage, &self.truth());
        }
        stage.pen.axis_indicator();
    }

    fn board(&mut self) -> Board {
        let truth = self.truth();
        let boxes = Aligned::new(self.scene.boxes.map(|one| one.bounds()), MILLIMETRES);
        let mut lines = Vec::from(boxes.givens(NAMES));
        lines.extend(boxes.gaps());
        lines.push(boxes.distance(truth.measure.distance.unwrap_or_default()));
        if truth.table.first_gap().is_none() {
            lines.extend(boxes.depth(truth.table.deciding().1.push()).into_iter().map(Line::only_with_answer));
        }
        let sentence = if truth.is_apart() && self.is_in_inflated_box() {
            let size = millimetres(truth.measure.size());
            format!("False alarm: B is in the inflated box, but truly {size} away, which is clear.")
        } else {
            truth.sentence(millimetres)
        };
        Board { lines, sentence }
    }

    fn question(&mut self) -> Option<Question> {
        let truth = self.truth();
        let [tolerance, clearance] = [truth.limits.tolerance, truth.limits.clearance].map(millimetres);
        let text = format!("With a tolerance of {tolerance} and a clearance of {clearance}, what is the verdict?");
        Some(Question::new(text, &VERDICTS, verdict(&truth), truth.sentence(millimetres)))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let [a, b] = self.scene.boxes.map(|one| one.solid());
        named([("A", a), ("B", b)])
    }
}

const VERDICTS: [&str; 5] = ["Clear", "Too close", "Just touching", "Clash", "Duplicate"];

/// Its place in [`VERDICTS`].
fn verdict(truth: &Explanation) -> usize {
    match truth.kind {
        None if truth.is_apart() => 0,
        Some(Kind::Clearance) => 1,
        None => 2,
        Some(Kind::Hard) => 3,
        Some(Kind::Duplicate) => 4,
    }
}
