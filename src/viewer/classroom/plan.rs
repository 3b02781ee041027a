//! Lesson 1: the shadows of two rectangles.

use super::lesson::{Check, Lesson, answer, metres, named};
use super::stage::{Stage, view};
use crate::geometry::sat::{AxisSet, AxisTable, Shadows};
use crate::geometry::{Form, Obb, Quat, Solid, Vec2, Vec3};
use crate::narrow_phase::Limits;
use crate::narrow_phase::explain::Explanation;
use crate::viewer::camera::Camera;
use crate::viewer::{axis_table, theme};
use bevy_egui::egui::{self, Ui};

/// B's centre and angle.
const PRESETS: [(&str, [f64; 2], f64); 3] =
    [("Preset 1", [6.0, 4.0], 60.0), ("Preset 2", [7.0, 4.6], 60.0), ("Preset 3", [6.4, 5.4], 30.0)];

pub struct Plan {
    rectangles: [Obb; 2],
    /// A row of the table, or `None` for the free axis.
    axis: Option<usize>,
    free_degrees: f64,
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], degrees: f64) -> Obb {
    Obb::new(Vec3::new(x, y, 0.1), Vec3::new(width, height, 0.1), Quat::from_rotation_z(degrees.to_radians()))
}

fn preset(index: usize) -> [Obb; 2] {
    [rectangle([3.4, 3.2], [2.2, 0.8], 20.0), rectangle(PRESETS[index].1, [1.3, 0.6], PRESETS[index].2)]
}

impl Default for Plan {
    fn default() -> Self {
        Self { rectangles: preset(2), axis: Some(2), free_degrees: 0.0 }
    }
}

impl Plan {
    fn pair(&self) -> [Solid; 2] {
        self.rectangles.map(|obb| Solid::of_box(obb, Form::Plan))
    }

    fn table(&self) -> AxisTable {
        AxisTable::new(&self.rectangles[0], &self.rectangles[1], AxisSet::Plan)
    }

    fn free_shadows(&self, degrees: f64) -> Shadows {
        Shadows::of_boxes(&self.rectangles[0], &self.rectangles[1], Vec2::from_angle(degrees.to_radians()).extend(0.0))
    }

    fn shown(&self) -> (String, Shadows) {
        let chosen = self
            .axis
            .and_then(|row| self.table().axes.into_iter().nth(row))
            .and_then(|axis| Some((axis.name, axis.shadows?)));
        chosen.unwrap_or_else(|| ("free axis".into(), self.free_shadows(self.free_degrees)))
    }
}

impl Lesson for Plan {
    fn text(&self) -> &'static str {
        "Shine a light across a line and each rectangle casts a shadow on it. A gap between the shadows proves that they miss. If they miss, one of their four edge directions always shows a gap, so those four are all we test."
    }

    fn check(&self) -> Check {
        Check {
            question: "Suppose three axes overlap and one has a gap. Is that a clash?",
            answers: &["Yes", "No"],
            right: 1,
            reason: "One gap is a line that fits between them. A clash needs overlap on all four.",
        }
    }

    fn camera(&self) -> Camera {
        view([4.9, 3.5, 0.1], 8.2, 0.0, std::f64::consts::FRAC_PI_2)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        ui.horizontal(|ui| {
            PRESETS.iter().enumerate().for_each(|(index, (name, ..))| {
                _ = ui
                    .selectable_value(&mut self.rectangles, preset(index), *name)
                    .on_hover_text("Put the rectangles here")
            })
        });
        self.axis = axis_table::table(
            ui,
            &self.table(),
            self.axis,
            if reveal { 4 } else { 0 },
            axis_table::Look::WHOLE,
            &metres,
        )
        .or(self.axis);
        if ui
            .add(egui::Slider::new(&mut self.free_degrees, 0.0..=180.0).integer().suffix("°").text("Swing a free axis"))
            .on_hover_text("Cast the shadows on a line at any angle")
            .changed()
        {
            self.axis = None;
        }
        let with_gap = (0..180).filter(|&degrees| self.free_shadows(f64::from(degrees)).has_gap()).count();
        answer(ui, reveal, "Angles that show a gap", format!("{with_gap} of 180"));
        let (name, shadows) = self.shown();
        ui.weak(format!("Half of each shadow on {name}: r = Σ h |u · axis|"));
        for ((side, obb), colour) in ["A", "B"].into_iter().zip(&self.rectangles).zip(theme::SIDES) {
            let (half, cosine) = (obb.half, obb.radius_terms(shadows.direction) / obb.half);
            let formula = format!(
                "r{side} = {:.1} × {:.2} + {:.1} × {:.2} = {}",
                half.x,
                cosine.x,
                half.y,
                cosine.y,
                metres(obb.radius(shadows.direction))
            );
            ui.colored_label(theme::ink(ui, colour), formula);
        }
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        for (((name, solid), obb), colour) in
            ["A", "B"].into_iter().zip(self.pair()).zip(&mut self.rectangles).zip(theme::SIDES)
        {
            obb.center += stage.drag(name, &solid, colour).with_z(0.0);
            let tip = obb.center + obb.axis(0) * obb.half.x * 0.8;
            let turned = stage.grip(&format!("Turn {name}"), tip, stage.pen.colours.quiet);
            if turned != tip {
                *obb =
                    Obb::new(obb.center, obb.half, Quat::from_rotation_z((turned - obb.center).truncate().to_angle()));
            }
            stage.pen.label(obb.center, name, colour);
        }
        let ([a, b], (name, shadows)) = (self.pair(), self.shown());
        stage.solids(&[(&a, theme::SIDES[0]), (&b, theme::SIDES[1])]);
        let caption = format!(
            "{name}: {}{}",
            if shadows.has_gap() { "" } else { "overlap " },
            axis_table::figure(&shadows, &metres)
        );
        axis_table::shadows_on_axis(
            &stage.pen,
            [(&a.obb, theme::SIDES[0]), (&b.obb, theme::SIDES[1])],
            &shadows,
            a.obb.center.midpoint(b.obb.center),
            reveal.then_some(&caption),
        );
        Explanation::new(&a, &b, false, Limits::default()).sentence(metres)
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let [a, b] = self.pair();
        named([("A", a), ("B", b)])
    }
}
