//! Overlap against push.

use super::two_boxes;
use crate::geometry::sat::{Axis, AxisSet, AxisTable, Shadows};
use crate::geometry::{Obb, SKIN, Solid, Vec3};
use crate::lessons::working::shadows::Boxes;
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::{self, Limits};
use crate::viewer::camera::Camera;
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Block, Choice, Input};
use crate::viewer::classroom::lesson::{Board, Lesson, Request, metres, millimetres, named};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::classroom::turning;
use crate::viewer::rail::Rail;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Ui};

const NAMES: [&str; 2] = ["Column", "Slab"];

pub struct Depth {
    blocks: [Block; 2],
    row: usize,
}

impl Default for Depth {
    fn default() -> Self {
        let column = Block::new([0.0, 0.0, -0.175], [0.15, 0.15, 1.025], [0.0; 3]);
        let slab = Block::new([0.0, 0.0, 0.065], [1.5, 1.5, 0.065], [0.0; 3]);
        Self { blocks: [column, slab], row: 2 }
    }
}

impl Depth {
    fn boxes(&self) -> [Obb; 2] {
        self.blocks.map(|block| block.obb())
    }

    fn table(&self) -> AxisTable {
        let [a, b] = self.boxes();
        AxisTable::new(&a, &b, AxisSet::Space)
    }

    /// The chosen axis, or the first if a turn has taken that away.
    fn chosen(&self) -> (Axis, Shadows) {
        let table = self.table();
        let first = table.distinct().next().expect("face axes are never skipped");
        let (row, shadows) = table.distinct().find(|(row, _)| *row == self.row).unwrap_or(first);
        (table.axes[row].clone(), shadows)
    }

    fn rows(&mut self, ui: &mut Ui, reveal: bool) {
        let table = self.table();
        let chosen = self.chosen().0.name;
        let colour = ui.visuals().text_color();
        for (row, shadows) in table.distinct() {
            let axis = &table.axes[row];
            let figures = match (reveal, shadows.has_gap()) {
                (false, _) => "overlap ?, push ?".into(),
                (true, true) => format!("gap {}", metres(-shadows.push())),
                (true, false) => format!("overlap {}, push {}", metres(shadows.overlap()), metres(shadows.push())),
            };
            let label = format!("Axis {}: {figures}", axis.label());
            let response = widgets::row(ui, ui.spacing().interact_size.y, &label, axis.name == chosen);
            widgets::left_and_right(
                ui,
                response.rect.shrink2(egui::vec2(6.0, 0.0)),
                (axis.label(), colour),
                (figures, colour),
            );
            if response.clicked() {
                self.row = row;
            }
        }
    }
}

impl Lesson for Depth {
    fn text(&self) -> &'static str {
        "An axis has two lengths. The overlap is what the two shadows share. The push is how far one must slide to leave \
        the other. The depth of a clash is the shortest move that frees the pair. Try a move by each, and see which does."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Corner { round: -0.3, up: 0.16 }
    }

    fn extent(&mut self, camera: &Camera) -> Vec<Vec3> {
        let (_, shadows) = self.chosen();
        let boxes = self.boxes();
        let freed = boxes[0].moved(shadows.way_out() * shadows.push().max(0.0));
        two_boxes::extent(&boxes, [shadows].into_iter(), camera).into_iter().chain(freed.corners()).collect()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        self.blocks.iter_mut().zip(NAMES).flat_map(|(block, name)| block.inputs(name)).collect()
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![Choice::Index("Axis", &mut self.row, 0..=14)]
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        let (_, shadows) = self.chosen();
        ui.horizontal_wrapped(|ui| {
            for (label, length) in [("Move by the overlap", shadows.overlap()), ("Move by the push", shadows.push())] {
                if ui.button(label).on_hover_text("Move the column this far along the chosen axis").clicked() {
                    self.blocks[0].center += shadows.way_out() * length.max(0.0);
                }
            }
        });
        self.rows(ui, reveal);
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        self.blocks[0].center += stage.drag("the column", &self.blocks[0].solid(), theme::SIDES[0]);
        let [column, slab] = self.blocks.map(|block| block.solid());
        stage.solids(&[(&slab, theme::SIDES[1]), (&column, theme::SIDES[0])]);
        let (axis, shadows) = self.chosen();
        let boxes = self.boxes();
        let pen = &stage.pen;
        let top = boxes[0].world_point(Vec3::Z * boxes[0].half.z * 0.7);
        turning::draw_axes(stage, &self.blocks[0], top, &AxisSet::Space.names_of(0), axis.sources[0], theme::SIDES[0]);
        let rail = Rail::beside(&boxes, shadows, &pen.lens.camera);
        two_boxes::draw_rail(stage, &rail, &boxes, &two_boxes::caption(&axis, &shadows, &metres), reveal);
        if reveal && shadows.push() > SKIN {
            let by = shadows.way_out() * shadows.push();
            pen.marked_lines(&narrow_phase::outline(&column, &slab), theme::OUTLINE);
            pen.wire(&column.moved(by), 1.0, theme::GOOD);
            let tail = column.obb.center + shadows.way_out() * column.obb.radius(shadows.direction);
            pen.arrow([tail, tail + by], 3.0, theme::GOOD);
            pen.keep_off([tail, tail + by]);
            pen.label(tail + by / 2.0, &format!("push {}", metres(shadows.push())), theme::GOOD);
        }
        pen.label(boxes[0].world_point(Vec3::NEG_Z * boxes[0].half.z * 0.6), "A: column", theme::SIDES[0]);
        pen.label(boxes[1].corners()[0], "B: slab", theme::SIDES[1]);
    }

    fn board(&mut self) -> Board {
        let boxes = Boxes { pair: self.boxes(), set: AxisSet::Space };
        let [column, slab] = self.blocks.map(|block| block.solid());
        let now = Explanation::new(&column, &slab, false, Limits::default());
        let sentence = match now.measure.depth().zip(now.measure.overlap) {
            Some((depth, overlap)) => format!(
                "The least overlap is {}. The depth is the least push, {} on {}.",
                metres(overlap),
                metres(depth),
                now.table.axes[now.table.deciding().0].label()
            ),
            None => now.sentence(millimetres),
        };
        Board { lines: boxes.frames().into_iter().chain(boxes.overlap_and_push(&self.chosen().0)).collect(), sentence }
    }

    fn question(&mut self) -> Option<Question> {
        let (axis, shadows) = self.chosen();
        let (right, reason) = if shadows.push() <= SKIN {
            (2, "The shadows share nothing.")
        } else if shadows.push() > shadows.overlap() + SKIN {
            (1, "One shadow lies inside the other, so it has further to go than they share.")
        } else {
            (0, "Neither shadow lies inside the other, so the overlap is the push.")
        };
        let text = format!("Does a move by the overlap along {} part the shadows?", axis.label());
        Some(Question::new(text, &["Yes", "No", "They are parted now"], right, reason))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        named([("column", self.blocks[0].solid()), ("slab", self.blocks[1].solid())])
    }
}
