//! The shadows of two rectangles.

use super::two_boxes;
use crate::geometry::sat::{Axis, AxisSet, AxisTable, Shadows};
use crate::geometry::{Form, Obb, Solid, Vec2, Vec3};
use crate::lessons::working::shadows::Boxes;
use crate::narrow_phase::Limits;
use crate::narrow_phase::explain::Explanation;
use crate::viewer::axis_table::{self, Rows};
use crate::viewer::camera::Camera;
use crate::viewer::classroom::controls::{answer, presets};
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Block, Choice, Input, Quantity};
use crate::viewer::classroom::lesson::{Board, Lesson, Request, Verdict, metres, named};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::classroom::turning;
use crate::viewer::rail::Rail;
use crate::viewer::theme;
use crate::words::capitalised;
use bevy_egui::egui::{self, Ui};

const A: Block = Block::in_plan([3.4, 3.2], [2.2, 0.8], 20.0);
const PRESETS: [(&str, [Block; 2]); 3] = [
    ("Clashing", [A, Block::in_plan([6.0, 4.0], [1.3, 0.6], 60.0)]),
    ("Apart on A1", [A, Block::in_plan([7.0, 4.6], [1.3, 0.6], 60.0)]),
    ("Apart on B1", [A, Block::in_plan([6.4, 5.4], [1.3, 0.6], 30.0)]),
];
/// The free axis comes after the four of the table.
const FREE: usize = 4;
const NAMES: [&str; 2] = ["A", "B"];

pub struct Plan {
    blocks: [Block; 2],
    /// A row of the table, or else [`FREE`].
    row: usize,
    free_degrees: f64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { blocks: PRESETS[2].1, row: 2, free_degrees: 0.0 }
    }
}

impl Plan {
    fn boxes(&self) -> [Obb; 2] {
        self.blocks.map(|block| block.obb())
    }

    fn pair(&self) -> [Solid; 2] {
        self.boxes().map(|obb| Solid::of_box(obb, Form::Plan))
    }

    fn table(&self) -> AxisTable {
        let [a, b] = self.boxes();
        AxisTable::new(&a, &b, AxisSet::Plan)
    }

    fn truth(&self) -> Explanation {
        let [a, b] = self.pair();
        Explanation::new(&a, &b, false, Limits::default())
    }

    fn free_shadows(&self, degrees: f64) -> Shadows {
        let [a, b] = self.boxes();
        Shadows::of_boxes(&a, &b, Vec2::from_angle(degrees.to_radians()).extend(0.0))
    }

    fn axis(&self) -> Axis {
        let free = || Axis {
            name: format!("the line at {}°", self.free_degrees),
            sources: [None; 2],
            shadows: Some(self.free_shadows(self.free_degrees)),
        };
        self.table().axes.into_iter().nth(self.row).unwrap_or_else(free)
    }
}

/// The arrow d, from A's centre to B's.
fn draw_offset(stage: &Stage, boxes: &[Obb; 2]) {
    let pen = &stage.pen;
    let ends = boxes.map(|obb| obb.center);
    pen.arrow(ends, 1.4, pen.colours.text);
    pen.letters(pen.lens.project(ends[0].midpoint(ends[1]) + Vec3::Y * stage.ems(0.9)), "d", pen.colours.text);
}

impl Lesson for Plan {
    fn text(&self) -> &'static str {
        "Each rectangle casts a shadow on a line L. Half of that shadow is its radius r. The shadows' middles are |d · L| \
        apart, where d runs from centre to centre. We compare that with rA + rB, on each of the rectangles' four axes."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Above
    }

    fn extent(&mut self, camera: &Camera) -> Vec<Vec3> {
        let axes: Vec<Shadows> = match self.row {
            FREE => (0..180).step_by(5).map(|degrees| self.free_shadows(f64::from(degrees))).collect(),
            _ => self.table().axes.iter().filter_map(|axis| axis.shadows).collect(),
        };
        let boxes = self.boxes();
        let radii = axes.iter().flat_map(|&shadows| Rail::beside(&boxes, shadows, camera).ends_of_radii());
        radii.chain(two_boxes::extent(&boxes, axes.iter().copied(), camera)).collect()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        let of_blocks = self.blocks.iter_mut().zip(NAMES).flat_map(|(block, name)| block.inputs_in_plan(name));
        of_blocks.chain([Input::number("Free axis", Quantity::Degrees([0.0, 180.0]), &mut self.free_degrees)]).collect()
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![Choice::Index("Axis", &mut self.row, 0..=FREE as u32)]
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        presets(ui, reveal, &mut self.blocks, &PRESETS);
        let table = self.table();
        let revealed = if reveal { table.axes.len() } else { 0 };
        self.row =
            axis_table::table(ui, &table, Some(self.row), revealed, &Rows::every(&table), &metres).unwrap_or(self.row);
        if reveal {
            axis_table::least_push(ui, &table, &metres);
        }
        let slider =
            egui::Slider::new(&mut self.free_degrees, 0.0..=180.0).integer().suffix("°").text("Swing a free axis");
        if ui.add(slider).on_hover_text("Cast the shadows on a line at any angle").changed() {
            self.row = FREE;
        }
        let with_gap = (0..180).filter(|&degrees| self.free_shadows(f64::from(degrees)).has_gap()).count();
        answer(ui, reveal, "Angles that show a gap", format!("{with_gap} of 180"));
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        for ((block, name), colour) in self.blocks.iter_mut().zip(NAMES).zip(theme::SIDES) {
            turning::handle_in_plan(stage, name, block, colour);
        }
        let [a, b] = self.pair();
        stage.solids(&[(&a, theme::SIDES[0]), (&b, theme::SIDES[1])]);
        let axis = self.axis();
        let boxes = self.boxes();
        draw_offset(stage, &boxes);
        for (side, block) in self.blocks.iter().enumerate() {
            let names = AxisSet::Plan.names_of(side);
            turning::draw_axes(stage, block, block.center, &names, axis.sources[side], theme::SIDES[side]);
            stage.pen.label(block.center - boxes[side].axis(0) * block.half.x * 0.75, NAMES[side], theme::SIDES[side]);
        }
        if let Some(shadows) = axis.shadows {
            let rail = Rail::beside(&boxes, shadows, &stage.pen.lens.camera);
            if reveal {
                rail.draw_radii(&stage.pen, [(&boxes[0], theme::SIDES[0]), (&boxes[1], theme::SIDES[1])], &metres);
            }
            two_boxes::draw_rail(stage, &rail, &boxes, &two_boxes::caption(&axis, &shadows, &metres), reveal);
        }
    }

    fn board(&mut self) -> Board {
        let boxes = Boxes { pair: self.boxes(), set: AxisSet::Plan };
        Board { lines: boxes.board(&self.axis()), sentence: capitalised(&self.truth().reason(metres)) }
    }

    fn verdict(&mut self) -> Option<Verdict> {
        Some(Verdict::of(&self.truth()))
    }

    fn starts_folded(&self) -> bool {
        true
    }

    fn question(&mut self) -> Option<Question> {
        Some(two_boxes::question(&self.boxes(), &self.axis()))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let [a, b] = self.pair();
        named([("A", a), ("B", b)])
    }
}
