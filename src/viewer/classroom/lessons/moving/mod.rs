//! A fast move through a thin wall.

mod step;

use crate::geometry::lines::sides;
use crate::geometry::{Obb, Solid, Vec3};
use crate::lessons::working::moving::{Move, SweptEdges};
use crate::lessons::working::{Line, Tone, point};
use crate::narrow_phase::Limits;
use crate::narrow_phase::explain::Explanation;
use crate::viewer::camera::Camera;
use crate::viewer::classroom::controls::{presets, steps, title};
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Block, Input, Quantity};
use crate::viewer::classroom::lesson::{Board, Lesson, Request, metres, named};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::theme;
use bevy_egui::egui::{Color32, Ui};
use step::{Findings, Step};
use strum::VariantArray;

/// The box's turn.
const PRESETS: [(&str, Vec3); 3] = [
    ("Face first", Vec3::ZERO),
    ("Edge first", Vec3::new(0.0, 0.0, 35.0)),
    ("Corner first", Vec3::new(0.0, -30.0, 35.0)),
];

pub struct Moving {
    step: Step,
    mover: Block,
    end: Vec3,
    wall: Block,
    bolt: Block,
}

impl Default for Moving {
    fn default() -> Self {
        Self {
            step: Step::EndOnly,
            mover: Block { degrees: PRESETS[1].1, ..Block::new([-1.8, 0.0, 0.1], [0.3; 3], [0.0; 3]) },
            end: Vec3::new(1.7, 0.0, -0.1),
            wall: Block::new([0.025, 0.0, -0.5], [0.025, 0.7, 0.7], [0.0; 3]),
            bolt: Block::new([-0.2, 0.0, 0.0], [0.04, 0.04, 0.1], [0.0; 3]),
        }
    }
}

impl Moving {
    fn by(&self) -> Vec3 {
        self.end - self.mover.center
    }

    /// How far the wall's edges are drawn back. Surfaces as long as the move would run far past the box.
    fn back(&self) -> Vec3 {
        let way = self.by().normalize_or_zero();
        let past_box = (self.wall.center - self.mover.center).dot(way) + self.mover.obb().radius(way);
        -way * past_box.clamp(0.0, self.by().length())
    }

    fn ends(&self) -> [Solid; 2] {
        [self.mover.solid(), self.mover.solid().moved(self.by())]
    }

    fn findings(&self) -> Option<Findings> {
        let wall = self.wall.solid();
        let ends = self.ends().map(|mover| Explanation::new(&mover, &wall, false, Limits::default()));
        let moved = Move::new(&self.mover.solid(), self.by(), &wall)?;
        Some(Findings { moved, bolt: self.bolt.solid().convex()?, ends })
    }

    fn draw_answer(&self, stage: &Stage, findings: &Findings) {
        let pen = &stage.pen;
        let moved = &findings.moved;
        match self.step {
            Step::EndOnly => {}
            Step::Forward | Step::Backward | Step::Contact if findings.starts_inside() => {}
            Step::Cull => {
                for face in moved.forward.faces.iter().chain(&moved.backward.faces) {
                    pen.sheet(&face.corners, theme::OUTLINE);
                    stage.direction("n", face.middle(), face.normal, 1.4, pen.colours.text);
                }
            }
            Step::Volume | Step::Swallowed => {
                for face in &moved.volume.faces {
                    pen.fill(&face.corners, theme::veil(theme::SIDES[0], 0.05));
                    sides(&face.corners).for_each(|side| pen.line(side, 1.5, theme::SIDES[0]));
                }
                let obstacle = if self.step == Step::Volume { &moved.solids[1] } else { &findings.bolt };
                pen.marked_lines(&Vec::from_iter(moved.volume.cuts(obstacle)), theme::OUTLINE);
                if self.step == Step::Swallowed {
                    pen.dot(obstacle.vertices[0], 4.0, theme::OUTLINE);
                }
            }
            Step::Forward => draw_swept(stage, &moved.forward, moved.by, theme::SIDES[0]),
            Step::Backward => draw_swept(stage, &moved.backward, self.back(), theme::SIDES[1]),
            Step::Contact => {
                let Some(impact) = &moved.impact else { return };
                let by = moved.forward.direction * impact.distance;
                stage.solids(&[(&self.mover.solid().moved(by), theme::GOOD)]);
                pen.marked_lines(&Vec::from_iter(sides(&impact.region)), theme::OUTLINE);
                for &corner in &impact.region {
                    pen.dot(corner, 4.0, theme::OUTLINE);
                }
                pen.dimension([self.mover.center, self.mover.center + by], &metres(impact.distance), theme::GOOD);
            }
        }
    }
}

/// The surfaces that the edges sweep along `by`, and where those meet the other solid.
fn draw_swept(stage: &Stage, edges: &SweptEdges, by: Vec3, colour: Color32) {
    let pen = &stage.pen;
    for [from, to] in edges.faces.iter().flat_map(|face| sides(&face.corners)) {
        pen.fill(&[from, to, to + by, from + by], theme::veil(colour, 0.04));
        pen.line([from, to], 3.0, colour);
        pen.dashed([from, from + by], 1.0, colour);
    }
    let arrived = |(distance, on_edge): (f64, Vec3)| on_edge + edges.direction * distance;
    pen.marked_lines(&Vec::from_iter(edges.meetings.iter().map(|meeting| meeting.ends.map(arrived))), theme::OUTLINE);
    if let Some(end) = edges.earliest().map(|meeting| meeting.nearer_end()) {
        pen.dimension([end.1, arrived(end)], &metres(end.0), theme::GOOD);
        pen.label(end.1, "e", theme::GOOD);
    }
}

impl Lesson for Moving {
    fn text(&self) -> &'static str {
        "A box moves in a straight line, in one frame. Its swept volume is all the space that it passes through, and says \
        whether anything is hit. Sweeping the edges says how far it gets, and where it touches."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Corner { round: -0.45, up: 0.3 }
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        let [start, end] = self.ends().map(|solid| solid.obb);
        let swept_wall = self.wall.obb().moved(if self.step == Step::Backward { self.back() } else { Vec3::ZERO });
        [start, end, self.wall.obb(), swept_wall, self.bolt.obb()].iter().flat_map(Obb::corners).collect()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        let mut inputs = Vec::from(self.mover.inputs("Box"));
        inputs.push(Input::vector("Box ends at", Quantity::Position, &mut self.end));
        inputs.extend(self.wall.inputs("Wall"));
        inputs.extend(self.bolt.inputs("Bolt"));
        inputs
    }

    fn part(&self) -> Option<&'static str> {
        Some(self.step.into())
    }

    fn open_part(&mut self, name: &str) -> bool {
        name.parse().map(|step| self.step = step).is_ok()
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        presets(ui, reveal, &mut self.mover.degrees, &PRESETS);
        steps(ui, &mut self.step, Step::VARIANTS, title);
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        let [start, end] = self.ends();
        self.mover.center += stage.drag("the start", &start, theme::SIDES[0]);
        self.end += stage.drag("the end", &end, theme::SIDES[0]);
        let (name, obstacle) =
            if self.step == Step::Swallowed { ("bolt", &mut self.bolt) } else { ("wall", &mut self.wall) };
        obstacle.center += stage.drag(&format!("the {name}"), &obstacle.solid(), theme::SIDES[1]);
        let obstacle = obstacle.solid();
        let [start, end] = self.ends();
        stage.solids(&[(&obstacle, theme::SIDES[1]), (&start, theme::SIDES[0]), (&end, theme::SIDES[0])]);
        stage.pen.arrow([self.mover.center, self.end], 1.0, stage.pen.colours.quiet);
        if let Some(findings) = self.findings()
            && reveal
        {
            self.draw_answer(stage, &findings);
        }
        for (name, solid, colour) in [("start", &start, 0), ("end", &end, 0), (name, &obstacle, 1)] {
            let top = solid.obb.center + Vec3::Z * (solid.obb.radius(Vec3::Z) + stage.ems(2.0));
            stage.pen.label(top, name, theme::SIDES[colour]);
        }
    }

    fn board(&mut self) -> Board {
        let nothing = || Board { lines: Vec::new(), sentence: "A solid is too thin for its size to be swept.".into() };
        let mut board = self.findings().map_or_else(nothing, |findings| findings.board(self.step));
        let obstacle = if self.step == Step::Swallowed { ("Bolt", self.bolt) } else { ("Wall", self.wall) };
        for (side, (name, block)) in [("Box", self.mover), obstacle].into_iter().enumerate() {
            let [center, half, turn] = [block.center, block.half, block.degrees].map(|vector| point(vector, 3));
            let given = Line::given(format!("{name}: centre {center}, half sizes {half}, turned by {turn} degrees"));
            board.lines.insert(side, given.toned(Tone::Side(side)));
        }
        board
    }

    fn question(&mut self) -> Option<Question> {
        Some(self.findings()?.question(self.step))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        named([("box", self.mover.solid()), ("wall", self.wall.solid()), ("bolt", self.bolt.solid())])
    }
}
