//! Stepping through the fifteen axes. "Explain this clash" brings a real pair here.

use super::two_boxes;
use crate::geometry::sat::{Axis, AxisSet, AxisTable};
use crate::geometry::{Aabb, Form, Obb, Solid, Vec3, across};
use crate::lessons::working::Tone;
use crate::lessons::working::shadows::Boxes;
use crate::model::length::Units;
use crate::narrow_phase::explain::Explanation;
use crate::narrow_phase::{self, Limits};
use crate::viewer::axis_table::{self, Rows};
use crate::viewer::camera::Camera;
use crate::viewer::classroom::cached::Cached;
use crate::viewer::classroom::controls::presets;
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Block, Choice, Input};
use crate::viewer::classroom::lesson::{Board, Lesson, Request, Verdict, metres, named};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::classroom::turning;
use crate::viewer::rail::Rail;
use crate::viewer::{theme, widgets};
use crate::words::capitalised;
use bevy_egui::egui::Ui;
use std::sync::Arc;

const BEAM: Block = Block::new([0.0; 3], [2.0, 0.15, 0.3], [0.0; 3]);
const PRESETS: [(&str, [Block; 2]); 4] = [
    ("Beside", [BEAM, duct([0.0, -1.0, 0.3], 45.0)]),
    ("Through", [BEAM, duct([0.0, 0.0, 0.3], 45.0)]),
    ("Above", [BEAM, duct([0.0, 0.0, 1.6], 45.0)]),
    ("Level", [BEAM, duct([0.0, 0.0, 0.6], 0.0)]),
];
const SIDES: [&str; 2] = ["A", "B"];
/// A close view of a real pair is this many times the slimmer one's half width and half height together, and at least a metre.
const CLOSE_SECTIONS: f64 = 4.0;

/// The arrows of a box's axes get this share of the scene's size to stand in.
const ARROW_ROOM: f64 = 0.1;

const fn duct(center: [f64; 3], slope: f64) -> Block {
    Block::new(center, [0.1, 1.5, 0.1], [slope, 0.0, 30.0])
}

#[derive(Clone)]
pub struct Axes {
    blocks: [Block; 2],
    /// The last axis that has been tested, and the one that is drawn.
    step: usize,
    shown: usize,
    has_edge_axes: bool,
    real: Option<RealPair>,
    explanation: Cached<[Block; 2], Explanation>,
}

/// What a pair from the open building brings with it.
#[derive(Clone)]
struct RealPair {
    solids: [Solid; 2],
    names: [String; 2],
    limits: Limits,
    same_class: bool,
    units: Units,
    is_close_up: bool,
}

/// How far the test has come.
enum Progress {
    Unfinished,
    /// The face axes have run out with no gap, though an edge axis has one.
    FalseClash,
    Finished,
}

impl Default for Axes {
    fn default() -> Self {
        Self {
            blocks: PRESETS[0].1,
            step: 0,
            shown: 0,
            has_edge_axes: true,
            real: None,
            explanation: Cached::default(),
        }
    }
}

impl Axes {
    pub fn of_pair(solids: [Solid; 2], names: [String; 2], now: &Explanation, same_class: bool, units: Units) -> Self {
        let blocks = solids.each_ref().map(|solid| Block::of(&solid.obb));
        let real = RealPair { solids, names, limits: now.limits, same_class, units, is_close_up: false };
        Self { blocks, real: Some(real), ..Self::default() }
    }

    fn boxes(&self) -> [Obb; 2] {
        self.blocks.map(|block| block.obb())
    }

    /// A real element keeps its shape until it is given another size.
    fn pair(&self) -> [Solid; 2] {
        [0, 1].map(|side| {
            let obb = self.blocks[side].obb();
            let real = self.real.as_ref().map(|real| &real.solids[side]).filter(|solid| solid.obb.half == obb.half);
            real.map_or_else(|| Solid::cuboid(obb), |solid| Solid { obb, shape: solid.shape.clone() })
        })
    }

    fn set(&self) -> AxisSet {
        let [a, b] = self.pair();
        match narrow_phase::axis_set(&a, &b) {
            AxisSet::Space if !self.has_edge_axes => AxisSet::Faces,
            set => set,
        }
    }

    fn table(&self) -> AxisTable {
        let [a, b] = self.boxes();
        AxisTable::new(&a, &b, self.set())
    }

    fn axis(&self) -> Axis {
        let mut axes = self.table().axes;
        axes.swap_remove(self.shown.min(axes.len() - 1))
    }

    fn truth(&mut self) -> Arc<Explanation> {
        let [a, b] = self.pair();
        let real = self.real.as_ref();
        let limits = real.map(|real| real.limits).unwrap_or_default();
        self.explanation.get(self.blocks, || Explanation::new(&a, &b, real.is_some_and(|real| real.same_class), limits))
    }

    fn progress(&mut self) -> Progress {
        let table = self.table();
        if self.step < table.first_gap().unwrap_or(table.axes.len() - 1) {
            Progress::Unfinished
        } else if table.first_gap().is_none() && self.truth().table.first_gap().is_some() {
            Progress::FalseClash
        } else {
            Progress::Finished
        }
    }

    fn length(&self) -> impl Fn(f64) -> String + use<> {
        let units = self.real.as_ref().map(|real| real.units);
        move |length| units.map_or_else(|| metres(length), |units| units.show(length))
    }

    /// The point that a close view is of.
    fn close_to(&mut self) -> Option<Vec3> {
        self.real.as_ref().is_some_and(|real| real.is_close_up).then(|| self.truth().measure.point)
    }

    /// The test stops at the first gap, unless stopping would give that away.
    fn step_buttons(&mut self, ui: &mut Ui, table: &AxisTable, reveal: bool) {
        let end = match table.first_gap() {
            Some(gap) if reveal => gap,
            _ => table.axes.len() - 1,
        };
        let back = self.shown.saturating_sub(1);
        let next = (self.shown + 1).min(end.max(self.step));
        let deciding = if reveal { table.deciding().0 } else { end };
        for (label, tip, step, shown) in [
            ("Back", "Go back one axis", back, back),
            ("Next axis", "Test one more axis", next.max(self.step), next),
            ("To the end", "Finish the test", end, deciding),
        ] {
            if widgets::button(ui, [step, shown] != [self.step, self.shown], label, tip).clicked() {
                [self.step, self.shown] = [step, shown];
            }
        }
    }

    fn look_buttons(&self, ui: &mut Ui) -> Option<Request> {
        let direction = self.axis().shadows.map(|shadows| shadows.direction);
        // Seen along an edge that lies across the axis, a gap is a clear strip between the two.
        let side = direction.map(|direction| {
            let mut edges = self.boxes().into_iter().flat_map(|obb| [0, 1, 2].map(|axis| obb.axis(axis)));
            edges.find(|edge| edge.dot(direction).abs() < 1e-6).unwrap_or(across(direction)[0])
        });
        let mut request = None;
        for (label, tip, way) in
            [("Along", "Look along this axis", direction), ("Across", "Look across this axis", side)]
        {
            if widgets::button(ui, way.is_some(), label, tip).clicked() {
                request = way.map(Request::LookAlong);
            }
        }
        request
    }

    fn name(&self, side: usize) -> String {
        let own = self.real.as_ref().and_then(|real| real.names[side].split(':').next());
        let usual = (self.blocks[side].half == PRESETS[0].1[side].half).then_some(["beam", "duct"][side]);
        own.or(usual).map_or(SIDES[side].into(), |name| format!("{}: {name}", SIDES[side]))
    }
}

/// Lights the face, or the two edges, that the axis comes from: those that look toward the other box.
fn light_sources(stage: &Stage, boxes: &[Obb; 2], axis: &Axis) {
    let Some(shadows) = axis.shadows else { return };
    let toward_b = shadows.direction * shadows.direction.dot(boxes[1].center - boxes[0].center).signum();
    for ((obb, source), toward) in boxes.iter().zip(axis.sources).zip([toward_b, -toward_b]) {
        let Some(index) = source else { continue };
        let nearest = obb.local_direction(toward).signum() * obb.half;
        if axis.sources.iter().all(Option::is_some) {
            let mut other_end = nearest;
            other_end[index] *= -1.0;
            stage.pen.marked_lines(&[[nearest, other_end].map(|end| obb.world_point(end))], theme::OUTLINE);
        } else {
            let face = Obb::FACES[2 * index + usize::from(nearest[index] > 0.0)].map(|corner| obb.corners()[corner]);
            stage.pen.sheet(&face, theme::OUTLINE);
        }
    }
}

impl Lesson for Axes {
    fn text(&self) -> &'static str {
        "Two boxes have fifteen axes to try: three of each box, and the nine cross products of an edge of A with an edge \
        of B. The face or the two edges behind the chosen axis are yellow."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Corner { round: -0.4, up: 0.4 }
    }

    fn extent(&mut self, camera: &Camera) -> Vec<Vec3> {
        let Some(contact) = self.close_to() else {
            let mut points = two_boxes::extent(&self.boxes(), self.axis().shadows.into_iter(), camera);
            let arrow = Aabb::of(points.iter().copied()).size().length() * ARROW_ROOM;
            for (block, other) in self.blocks.iter().zip([self.blocks[1], self.blocks[0]]) {
                let origin = turning::free_end(block, other.center);
                points.extend([0, 1, 2].map(|axis| origin + block.obb().axis(axis) * arrow));
            }
            return points;
        };
        let sections = self.blocks.map(|block| block.half.element_sum() - block.half.max_element());
        let reach = (sections[0].min(sections[1]) * CLOSE_SECTIONS).max(1.0) / 2.0;
        [-reach, reach].map(|way| contact + (camera.right() + camera.up()) * way).into()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        self.blocks.iter_mut().zip(SIDES).flat_map(|(block, name)| block.inputs(name)).collect()
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![
            Choice::Switch("Edge axes", &mut self.has_edge_axes),
            Choice::Index("Tested to", &mut self.step, 0..=14),
            Choice::Index("Axis", &mut self.shown, 0..=14),
        ]
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.has_edge_axes, "Edge axes").on_hover_text("Test the nine cross products too");
            if let Some(real) = &mut self.real {
                ui.checkbox(&mut real.is_close_up, "Close up").on_hover_text("Show only where they meet");
            } else if presets(ui, reveal, &mut self.blocks, &PRESETS) {
                [self.step, self.shown] = [0, 0];
            }
        });
        let table = self.table();
        [self.step, self.shown] = [self.step, self.shown].map(|row| row.min(table.axes.len() - 1));
        let buttons = ui.horizontal_wrapped(|ui| {
            self.step_buttons(ui, &table, reveal);
            self.look_buttons(ui)
        });
        let revealed = if reveal { self.step + 1 } else { 0 };
        if let Some(row) =
            axis_table::table(ui, &table, Some(self.shown), revealed, &Rows::every(&table), &self.length())
        {
            [self.step, self.shown] = [self.step.max(row), row];
        }
        if revealed == table.axes.len() {
            axis_table::least_push(ui, &table, &self.length());
        }
        buttons.inner
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        for (side, solid) in self.pair().iter().enumerate() {
            self.blocks[side].center += stage.drag(SIDES[side], solid, theme::SIDES[side]);
            turning::turn_in_space(stage, SIDES[side], &mut self.blocks[side], theme::SIDES[side]);
        }
        let [a, b] = self.pair();
        stage.solids(&[(&a, theme::SIDES[0]), (&b, theme::SIDES[1])]);
        let boxes = self.boxes();
        let axis = self.axis();
        let close_to = self.close_to();
        for (obb, colour) in boxes.iter().zip(theme::SIDES) {
            stage.pen.box_edges(obb, 1.0, colour);
        }
        light_sources(stage, &boxes, &axis);
        let origins = [0, 1].map(|side| {
            let end = turning::free_end(&self.blocks[side], boxes[1 - side].center);
            let Some(contact) = close_to else { return end };
            let inside =
                boxes[side].world_point(boxes[side].local_point(contact).clamp(-boxes[side].half, boxes[side].half));
            inside.move_towards(end, stage.ems(9.0))
        });
        for (side, block) in self.blocks.iter().enumerate() {
            turning::draw_axes(
                stage,
                block,
                origins[side],
                &self.set().names_of(side),
                axis.sources[side],
                theme::SIDES[side],
            );
        }
        if let Some(shadows) = axis.shadows {
            let whole = || Rail::beside(&boxes, shadows, &stage.pen.lens.camera);
            let rail = close_to.map_or_else(whole, |contact| Rail::in_view(&stage.pen, shadows, contact));
            two_boxes::draw_rail(stage, &rail, &boxes, &two_boxes::caption(&axis, &shadows, &self.length()), reveal);
        }
        for (side, origin) in origins.into_iter().enumerate() {
            stage.pen.label(origin, &self.name(side), theme::SIDES[side]);
        }
    }

    fn board(&mut self) -> Board {
        let table = self.table();
        let axis = self.axis();
        let truth = self.truth();
        let length = self.length();
        let place = format!("Axis {} of {}, {}", self.shown + 1, table.axes.len(), axis.label());
        let sentence = match self.progress() {
            Progress::FalseClash => format!(
                "All six face axes overlap, yet the solids are {} apart. Only an edge axis shows it.",
                length(truth.measure.size())
            ),
            Progress::Finished => capitalised(&truth.reason(length)),
            Progress::Unfinished if axis.shadows.is_none() => {
                format!("{place}: the edges are parallel, so it is skipped.")
            }
            Progress::Unfinished => format!("{place}: the shadows overlap, which proves nothing yet."),
        };
        Board { lines: Boxes { pair: self.boxes(), set: self.set() }.board(&axis), sentence }
    }

    fn verdict(&mut self) -> Option<Verdict> {
        Some(match self.progress() {
            Progress::Unfinished => Verdict { words: "Not known yet", tone: Tone::Plain },
            Progress::FalseClash => Verdict { words: "False clash", tone: Tone::Clash },
            Progress::Finished => Verdict::of(&self.truth()),
        })
    }

    fn starts_folded(&self) -> bool {
        true
    }

    fn question(&mut self) -> Option<Question> {
        Some(two_boxes::question(&self.boxes(), &self.axis()))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let form = if self.set() == AxisSet::Plan { Form::Plan } else { Form::Box };
        let [a, b] = self.blocks.map(|block| Solid::of_box(block.thickened().obb(), form));
        named([("A", a), ("B", b)])
    }
}
