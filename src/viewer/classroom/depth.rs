//! Lesson 3: overlap against push.

use super::lesson::{Check, Lesson, answer, millimetres, named};
use super::stage::{Stage, block, view};
use crate::geometry::{Solid, Vec3};
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::{self, Limits};
use crate::viewer::camera::Camera;
use crate::viewer::theme;
use bevy_egui::egui::Ui;

pub struct Depth {
    column: Solid,
    slab: Solid,
}

impl Default for Depth {
    fn default() -> Self {
        Self {
            column: block([-0.15, -0.15, -1.2], [0.15, 0.15, 0.85]),
            slab: block([-1.5, -1.5, 0.0], [1.5, 1.5, 0.13]),
        }
    }
}

impl Depth {
    fn explain(&self) -> Explanation {
        Explanation::new(&self.column, &self.slab, false, Limits::default())
    }
}

impl Lesson for Depth {
    fn text(&self) -> &'static str {
        "Overlap is the length that two shadows share. Push is how far one must slide to leave the other. They differ when one shadow lies inside the other, as when a column passes through a slab. The depth of a clash is the least push, because only that move frees the pair."
    }

    fn check(&self) -> Check {
        Check {
            question: "Does moving by the overlap always free a pair?",
            answers: &["Yes", "No"],
            right: 1,
            reason: "A column lowered by the slab's thickness still sticks through it. It must go by the push.",
        }
    }

    fn camera(&self) -> Camera {
        view([0.0, 0.0, -0.55], 4.2, -0.35, 0.16)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        let now = self.explain();
        for (axis, shadows) in now.table.axes.iter().take(3).filter_map(|axis| Some((axis, axis.shadows?))) {
            answer(
                ui,
                reveal,
                &format!("On {}", axis.name),
                format!("overlap {}, push {}", millimetres(shadows.overlap()), millimetres(shadows.push())),
            );
        }
        let Some((escape, overlap)) = now.measure.escape.zip(now.measure.overlap) else { return };
        ui.horizontal_wrapped(|ui| {
            for (label, by) in [("Move by the overlap", escape.normalize() * overlap), ("Move by the push", escape)] {
                self.column = self.column.moved(
                    if ui
                        .button(label)
                        .on_hover_text("Move the column by this much, and see whether it comes free")
                        .clicked()
                    {
                        by
                    } else {
                        Vec3::ZERO
                    },
                );
            }
        });
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        self.column = self.column.moved(stage.drag("the column", &self.column, theme::SIDES[0]));
        stage.solids(&[(&self.slab, theme::SIDES[1]), (&self.column, theme::SIDES[0])]);
        let (now, pen) = (self.explain(), &stage.pen);
        let Some((escape, overlap)) = now.measure.escape.zip(now.measure.overlap).filter(|_| reveal) else {
            return now.sentence(millimetres);
        };
        pen.marked_lines(&narrow_phase::outline(&self.column, &self.slab), theme::OUTLINE);
        pen.wire(&self.column.moved(escape), 1.0, theme::GOOD);
        let (way, aside) = (escape.normalize(), pen.lens.axes[0] * 0.45);
        let tail = self.column.obb.center - way * self.column.obb.radius(way) + aside;
        pen.arrow([tail, tail + escape], 3.0, theme::GOOD);
        pen.label(tail + escape * 0.4, &format!("push {}", millimetres(escape.length())), theme::GOOD);
        pen.dimension(
            [-0.5, 0.5].map(|side| now.measure.point - aside * 2.6 + way * overlap * side),
            &format!("overlap {}", millimetres(overlap)),
            theme::HARD,
        );
        format!(
            "The shared material is {} thick, and it takes a move of {} to free the column.",
            millimetres(overlap),
            millimetres(escape.length())
        )
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        named([("column", self.column.clone()), ("slab", self.slab.clone())])
    }
}
