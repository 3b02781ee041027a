//! Lesson 6: touching, clearance and duplicates.

use super::lesson::{Check, Lesson, answer, millimetres, named};
use super::stage::{Stage, block, view};
use crate::geometry::sat::{self, AxisSet};
use crate::geometry::{Obb, Solid, Vec2, Vec3, lines};
use crate::narrow_phase::Limits;
use crate::narrow_phase::explain::Explanation;
use crate::viewer::camera::Camera;
use crate::viewer::theme;
use bevy_egui::egui::{self, Ui};

/// Where B's corner is, in millimetres from A's.
const PRESETS: [(&str, [f64; 2]); 5] = [
    ("Corner", [42.0, 42.0]),
    ("Close", [30.0, -120.0]),
    ("Touching", [-0.5, -120.0]),
    ("Hard", [-40.0, -120.0]),
    ("Copy", [-300.0, -200.0]),
];

pub struct Clearance {
    offset: Vec2,
    /// In millimetres, for the sliders.
    tolerance: f64,
    clearance: f64,
}

impl Default for Clearance {
    fn default() -> Self {
        Self { offset: PRESETS[0].1.into(), tolerance: 1.0, clearance: 50.0 }
    }
}

impl Clearance {
    fn pair(&self) -> [Solid; 2] {
        let a = block([-0.3, -0.2, 0.0], [0.0, 0.0, 1.0]);
        let b = a.moved((self.offset / 1000.0 + Vec2::new(0.3, 0.2)).extend(0.0));
        [a, b]
    }

    /// The verdict by true distance, and whether inflating A would report the pair.
    fn judge(&self) -> (Explanation, bool) {
        let ([a, b], limits) =
            (self.pair(), Limits { tolerance: self.tolerance / 1000.0, clearance: self.clearance / 1000.0 });
        (
            Explanation::new(&a, &b, true, limits),
            sat::pushes_exceed(&a.obb.grown(limits.clearance), &b.obb, AxisSet::Space, 0.0),
        )
    }
}

impl Lesson for Clearance {
    fn text(&self) -> &'static str {
        "An overlap within the tolerance is only touching. A clearance asks for room as well. The quick way to test it is to inflate one box (dashed), but that reaches too far at the corners, so Plenum uses the true distance (the rounded zone). The same thing twice is a duplicate."
    }

    fn check(&self) -> Check {
        Check {
            question: "Can inflating a box miss a pair that is too close?",
            answers: &["Yes", "No"],
            right: 1,
            reason: "The inflated box holds the whole rounded zone. It errs only by false alarms at the corners.",
        }
    }

    fn camera(&self) -> Camera {
        view([0.0, 0.0, 0.5], 0.62, 0.0, std::f64::consts::FRAC_PI_2)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        ui.horizontal_wrapped(|ui| {
            PRESETS.iter().for_each(|&(name, offset)| {
                _ = ui.selectable_value(&mut self.offset, offset.into(), name).on_hover_text("Put B here")
            })
        });
        ui.add(egui::Slider::new(&mut self.tolerance, 0.0..=50.0).integer().suffix(" mm").text("Tolerance"))
            .on_hover_text("How far solids may reach into each other and only touch");
        ui.add(egui::Slider::new(&mut self.clearance, 0.0..=100.0).integer().suffix(" mm").text("Clearance"))
            .on_hover_text("How far apart solids must stay");
        let (truth, inflated) = self.judge();
        answer(
            ui,
            reveal,
            if truth.measure.distance.is_some() { "True distance" } else { "Depth" },
            millimetres(truth.measure.size()),
        );
        answer(ui, reveal, "Verdict", truth.verdict());
        answer(ui, reveal, "Inflation says", if inflated { "too close" } else { "clear" });
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        self.offset += stage.drag("B", &self.pair()[1], theme::SIDES[1]).truncate() * 1000.0;
        let ([a, b], (truth, inflated), pen) = (self.pair(), self.judge(), &stage.pen);
        let corner = |obb: &Obb, quarter: usize| obb.corners()[[3, 2, 0, 1][quarter]];
        let arc = |step: u32| {
            corner(&a.obb, step as usize / 10)
                + Vec2::from_angle((f64::from(step / 10) * 90.0 + f64::from(step % 10) * 10.0).to_radians()).extend(0.0)
                    * truth.limits.clearance
        };
        pen.sheet(&(0..40).map(arc).collect::<Vec<Vec3>>(), theme::CLEARANCE);
        lines::sides(&[0, 1, 2, 3].map(|quarter| corner(&a.obb.grown(truth.limits.clearance), quarter)))
            .for_each(|side| pen.dashed(side, 1.5, pen.colours.text));
        stage.solids(&[(&a, theme::SIDES[0]), (&b, theme::SIDES[1])]);
        ["A", "B"]
            .into_iter()
            .zip([&a, &b])
            .zip(theme::SIDES)
            .for_each(|((name, solid), colour)| pen.label(solid.obb.center, name, colour));
        if let Some(distance) = truth.measure.distance.filter(|_| reveal) {
            pen.dimension(truth.measure.contacts, &millimetres(distance), pen.colours.text);
        }
        match (truth.is_apart(), inflated) {
            (true, true) => format!(
                "False alarm: B is in the inflated box, but truly {} away, which is clear.",
                millimetres(truth.measure.size())
            ),
            _ => truth.sentence(millimetres),
        }
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let [a, b] = self.pair();
        named([("A", a), ("B", b)])
    }
}
