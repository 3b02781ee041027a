//! Lesson 2: stepping through the fifteen axes. "Explain this clash" brings a real pair here.

use super::cached::Cached;
use super::lesson::{Check, Lesson, metres};
use super::stage::{Stage, view};
use crate::geometry::sat::{AxisSet, AxisTable};
use crate::geometry::{Form, Obb, Quat, Solid, Vec3, across, turn_from_degrees};
use crate::model::length::Units;
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::{self, Limits};
use crate::viewer::camera::{Camera, Lens};
use crate::viewer::{axis_table, theme, widgets};
use bevy_egui::egui::Ui;

/// The duct's centre, and whether it slopes.
const PRESETS: [(&str, [f64; 3], bool); 4] = [
    ("Beside", [0.0, -1.0, 0.3], true),
    ("Through", [0.0, 0.0, 0.3], true),
    ("Above", [0.0, 0.0, 1.6], true),
    ("Level", [0.0, 0.0, 0.6], false),
];

#[derive(Clone)]
pub struct Axes {
    pair: [Solid; 2],
    names: [String; 2],
    /// The last axis that has been tested, and the one that is drawn.
    step: usize,
    shown: usize,
    edge_axes: bool,
    real: Option<RealPair>,
    explanation: Cached<Obb, Explanation>,
}

/// What a pair from the open building brings with it.
#[derive(Clone, Copy)]
struct RealPair {
    limits: Limits,
    same_class: bool,
    units: Units,
    contact: Vec3,
}

fn duct(preset: usize) -> Solid {
    let (_, center, slopes) = PRESETS[preset];
    Solid::cuboid(Obb::new(
        center.into(),
        Vec3::new(0.1, 1.5, 0.1),
        turn_from_degrees([if slopes { 45.0 } else { 0.0 }, 0.0, 30.0]),
    ))
}

impl Default for Axes {
    fn default() -> Self {
        let beam = Solid::cuboid(Obb::new(Vec3::ZERO, Vec3::new(2.0, 0.15, 0.3), Quat::IDENTITY));
        Self {
            pair: [beam, duct(0)],
            names: ["beam", "duct"].map(String::from),
            step: 0,
            shown: 0,
            edge_axes: true,
            real: None,
            explanation: Cached::default(),
        }
    }
}

impl Axes {
    pub fn of_pair(
        pair: [Solid; 2],
        names: [String; 2],
        explanation: &Explanation,
        same_class: bool,
        units: Units,
    ) -> Self {
        Self {
            pair,
            names,
            real: Some(RealPair { limits: explanation.limits, same_class, units, contact: explanation.measure.point }),
            ..Self::default()
        }
    }

    fn table(&self) -> AxisTable {
        let [a, b] = &self.pair;
        AxisTable::new(&a.obb, &b.obb, if self.edge_axes { narrow_phase::axis_set(a, b) } else { AxisSet::Faces })
    }

    fn length(&self) -> impl Fn(f64) -> String + use<> {
        let units = self.real.map(|real| real.units);
        move |length| units.map_or_else(|| metres(length), |units| units.show(length))
    }
}

/// The point on a box's long axis that is in view and furthest from the middle, where the two boxes meet.
fn label_spot(lens: &Lens, obb: &Obb) -> Vec3 {
    let along = obb.axis(obb.half.max_position()) * obb.half.max_element();
    let spots = (-40..=40).map(|step| obb.center + along * f64::from(step) / 40.0);
    let off_middle = |spot: &Vec3| lens.project(*spot).distance(lens.rect.center());
    let in_view = spots.filter(|&spot| lens.rect.shrink(70.0).contains(lens.project(spot)));
    in_view.max_by(|a, b| off_middle(a).total_cmp(&off_middle(b))).unwrap_or(obb.center)
}

impl Lesson for Axes {
    fn text(&self) -> &'static str {
        "Two boxes need fifteen axes: the three faces of each, and nine that lie across an edge of both. The test stops at the first gap. Parallel edges give no axis."
    }

    fn check(&self) -> Check {
        Check {
            question: "Suppose all six face axes overlap. Is that a clash?",
            answers: &["Yes", "Not yet known"],
            right: 1,
            reason: "Two edges can pass each other where only the axis across both sees the gap.",
        }
    }

    fn camera(&self) -> Camera {
        let Some(real) = self.real else { return view([0.0, -0.4, 0.1], 4.2, -1.38, 0.14) };
        // The view is scaled to the slimmer one's cross-section, since a long duct would shrink the contact to nothing.
        let girth = |solid: &Solid| solid.obb.half.element_sum() - solid.obb.half.max_element();
        view(real.contact.to_array(), (girth(&self.pair[0]).min(girth(&self.pair[1])) * 9.0).max(1.0), -0.6, 0.4)
    }

    fn panel(&mut self, ui: &mut Ui, camera: &mut Camera, reveal: bool) {
        ui.horizontal_wrapped(|ui| {
            for (index, (name, ..)) in PRESETS.iter().enumerate().filter(|_| self.real.is_none()) {
                if ui
                    .selectable_label(self.pair[1].obb == duct(index).obb, *name)
                    .on_hover_text("Put the duct here")
                    .clicked()
                {
                    (self.pair[1], self.step, self.shown) = (duct(index), 0, 0);
                }
            }
            ui.checkbox(&mut self.edge_axes, "Edge axes")
                .on_hover_text("Without the nine edge axes, the test can be wrong");
        });
        let table = self.table();
        let last = table.first_gap().unwrap_or(table.axes.len() - 1);
        [self.step, self.shown] = [self.step, self.shown].map(|row| row.min(table.axes.len() - 1));
        ui.horizontal_wrapped(|ui| {
            let (back, next) = (self.step.saturating_sub(1), (self.step + 1).min(last.max(self.step)));
            for (label, tip, step, shown) in [
                ("Back", "Go back one axis", back, back),
                ("Next axis", "Test one more axis", next, next),
                (
                    "To the end",
                    "Finish the test, and draw the axis that decides",
                    last,
                    if reveal { table.deciding().0 } else { last },
                ),
            ] {
                if widgets::button(ui, step != self.step, label, tip).clicked() {
                    (self.step, self.shown) = (step, shown);
                }
            }
            let Some(direction) = table.axes[self.shown].shadows.map(|shadows| shadows.direction) else { return };
            // Seen along an edge that lies across the axis, a gap is a clear strip between the two.
            let edges = self.pair.iter().flat_map(|solid| [0, 1, 2].map(|axis| solid.obb.axis(axis)));
            let side = edges.into_iter().find(|edge| edge.dot(direction).abs() < 1e-6).unwrap_or(across(direction)[0]);
            for (label, tip, way) in [
                ("Along", "Look along this axis", direction),
                ("Across", "Look across this axis, where a gap shows", side),
            ] {
                if ui.button(label).on_hover_text(tip).clicked() {
                    camera.look_along(if way.z > 0.0 { -way } else { way });
                }
            }
        });
        if let Some(row) = axis_table::table(
            ui,
            &table,
            Some(self.shown),
            self.step + usize::from(reveal),
            axis_table::Look::WHOLE,
            &self.length(),
        ) {
            (self.step, self.shown) = (self.step.max(row), row);
        }
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        self.pair[1] = self.pair[1].moved(stage.drag("B", &self.pair[1], theme::SIDES[1]));
        let ([a, b], table, length) = (&self.pair, self.table(), self.length());
        stage.solids(&[(a, theme::SIDES[0]), (b, theme::SIDES[1])]);
        for (((side, name), solid), colour) in ["A", "B"].into_iter().zip(&self.names).zip(&self.pair).zip(theme::SIDES)
        {
            stage.pen.box_edges(&solid.obb, 1.0, colour);
            let name = name.split(':').next().unwrap_or(name);
            stage.pen.label(label_spot(&stage.pen.lens, &solid.obb), &format!("{side}: {name}"), colour);
        }
        let (limits, same_class) = self.real.map_or((Limits::default(), false), |real| (real.limits, real.same_class));
        let truth = self.explanation.get(b.obb, || Explanation::new(a, b, same_class, limits));
        let [step, shown] = [self.step, self.shown].map(|row| row.min(table.axes.len() - 1));
        let name = table.axes[shown].label();
        if let Some(shadows) = table.axes[shown].shadows {
            let caption = format!("{name}: {}", axis_table::figure(&shadows, &length));
            axis_table::shadows_on_axis(
                &stage.pen,
                [(&a.obb, theme::SIDES[0]), (&b.obb, theme::SIDES[1])],
                &shadows,
                truth.measure.point,
                reveal.then_some(&caption),
            );
        }
        match (table.first_gap(), truth.table.first_gap()) {
            (None, Some(_)) => format!(
                "False clash: all six face axes overlap, yet the solids are {} apart. Only an edge axis shows it.",
                length(truth.measure.size())
            ),
            (gap, _) if step >= gap.unwrap_or(table.axes.len() - 1) => truth.sentence(length),
            _ if table.axes[shown].shadows.is_none() => {
                format!("The edges of {name} are parallel, so they give no axis and are skipped.")
            }
            _ => format!(
                "Axis {} of {}, {name}: the shadows overlap, which proves nothing yet.",
                shown + 1,
                table.axes.len()
            ),
        }
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        ["A", "B"]
            .into_iter()
            .zip(&self.pair)
            .map(|(name, solid)| {
                (
                    name.into(),
                    Solid::of_box(solid.obb, if solid.shape.form == Form::Plan { solid.shape.form } else { Form::Box }),
                )
            })
            .collect()
    }
}
