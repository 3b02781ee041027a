//! Why the places where a duct fits are those outside each obstacle grown by the duct. The scene is a section.

use crate::geometry::lines::sides;
use crate::geometry::sat::{AxisSet, AxisTable};
use crate::geometry::{Aabb, Form, Solid, Vec3};
use crate::lessons::working::Line;
use crate::lessons::working::shadows::Boxes;
use crate::narrow_phase::{self, Limits};
use crate::viewer::camera::Camera;
use crate::viewer::classroom::cached::Cached;
use crate::viewer::classroom::controls::{steps, title};
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Block, Choice, Input};
use crate::viewer::classroom::lesson::{Board, Lesson, Request};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::classroom::turning;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Ui};
use std::sync::Arc;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

const NAMES: [&str; 4] = ["Beam", "Brace", "Slab", "Ceiling"];
const OBSTACLES: [Block; 4] = [
    Block::in_plan([1.0, 0.95], [0.15, 0.25], 0.0),
    Block::in_plan([2.3, 0.7], [0.45, 0.05], 30.0),
    Block::in_plan([1.6, 1.3], [1.5, 0.1], 0.0),
    Block::in_plan([1.6, 0.05], [1.5, 0.05], 0.0),
];
/// The map has this many places along its longer side.
const MAP_PLACES: f64 = 70.0;
/// The duct is drawn at this many places on its way round.
const TRAIL: u32 = 16;

#[derive(Clone, Copy, PartialEq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Step {
    /// Slide the duct round an obstacle
    Slide,
    /// Grow the obstacle, and shrink the duct
    Grow,
    /// Grow them all, and try every place
    Map,
}

/// A place for the duct's centre, and whether the engine finds a clash with the duct there.
type Map = Vec<(Vec3, bool)>;

pub struct WhereItFits {
    step: Step,
    duct: Block,
    obstacles: [Block; 4],
    chosen: usize,
    /// How far round the duct has slid, in hundredths.
    slid: f64,
    map: Cached<(Block, [Block; 4]), Map>,
}

impl Default for WhereItFits {
    fn default() -> Self {
        let duct = Block::in_plan([1.45, 0.5], [0.25, 0.15], 0.0);
        Self { step: Step::Slide, duct, obstacles: OBSTACLES, chosen: 0, slid: 55.0, map: Cached::default() }
    }
}

fn solid(block: &Block) -> Solid {
    Solid::of_box(block.obb(), Form::Plan)
}

fn clashes(duct: &Solid, obstacle: &Solid) -> bool {
    narrow_phase::verdict(duct, obstacle, false, Limits { tolerance: 0.0, clearance: 0.0 }).is_some()
}

/// The first `share` of the way round a polygon, as the corners passed and the point reached.
fn way_round(outline: &[Vec3], share: f64) -> Vec<Vec3> {
    let mut left = share * sides(outline).map(|[from, to]| from.distance(to)).sum::<f64>();
    let mut way = Vec::from_iter(outline.first().copied());
    for [from, to] in sides(outline) {
        way.push(from.move_towards(to, left));
        left -= from.distance(to);
        if left <= 0.0 {
            break;
        }
    }
    way
}

impl WhereItFits {
    fn grown(&self, index: usize) -> Vec<Vec3> {
        self.obstacles[index].obb().grown_in_plan(&self.duct.obb())
    }

    fn shown(&self) -> Vec<usize> {
        if self.step == Step::Map { (0..NAMES.len()).collect() } else { vec![self.chosen] }
    }

    fn in_the_way(&self) -> Vec<String> {
        let is_hit = |&index: &usize| clashes(&solid(&self.duct), &solid(&self.obstacles[index]));
        self.shown().into_iter().filter(is_hit).map(|index| NAMES[index].to_lowercase()).collect()
    }

    fn map(&mut self) -> Arc<Map> {
        let duct = Block { center: Vec3::ZERO, ..self.duct };
        self.map.get((duct, self.obstacles), || {
            let obstacles = self.obstacles.each_ref().map(solid);
            let bounds = Aabb::of_boxes(obstacles.iter().map(|obstacle| obstacle.obb.aabb()));
            let step = bounds.size().truncate().max_element() / MAP_PLACES;
            let [columns, rows, _] = (bounds.size() / step).to_array().map(|count| count as u32);
            let cells = (0..columns).flat_map(|x| (0..rows).map(move |y| Vec3::new(x.into(), y.into(), 0.0)));
            let places = cells.map(|cell| (bounds.min + (cell + 0.5) * step).with_z(bounds.center().z));
            let duct = solid(&duct);
            places
                .map(|place| (place, obstacles.iter().any(|obstacle| clashes(&duct.moved(place), obstacle))))
                .collect()
        })
    }

    fn draw_slide(&self, stage: &Stage) {
        let outline = self.grown(self.chosen);
        let share = self.slid / 100.0;
        let passed = (0..TRAIL).map(|step| f64::from(step) / f64::from(TRAIL)).filter(|&earlier| earlier < share);
        let trail = passed.map(|earlier| (earlier, 1.0, stage.pen.colours.faint));
        for (share, width, colour) in trail.chain([(share, 2.2, stage.pen.colours.text)]) {
            let Some(&center) = way_round(&outline, share).last() else { continue };
            stage.pen.box_edges(&Block { center, ..self.duct }.obb(), width, colour);
            stage.pen.dot(center, 2.0 + width, theme::WRONG);
        }
        for two in way_round(&outline, share).windows(2) {
            stage.pen.line([two[0], two[1]], 2.5, theme::WRONG);
        }
    }

    fn draw_map(&mut self, stage: &Stage) {
        for &(place, is_blocked) in self.map().iter() {
            let (radius, colour) = if is_blocked { (1.0, theme::WRONG) } else { (2.4, theme::GOOD) };
            stage.pen.painter.circle_filled(stage.pen.lens.project(place), radius, colour);
        }
    }
}

impl Lesson for WhereItFits {
    fn text(&self) -> &'static str {
        "Slide the duct round an obstacle, always touching it. Its centre traces the obstacle grown by the duct. Asking \
        whether the duct meets the obstacle is then asking whether one point lies within that outline."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Above
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        let duct = self.duct.obb().aabb();
        let margin = if self.step == Step::Slide { duct.size() / 2.0 } else { Vec3::ZERO };
        let grown = Aabb::of(self.shown().into_iter().flat_map(|index| self.grown(index)));
        vec![grown.min - margin, grown.max + margin, duct.min, duct.max]
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        let of_obstacles = self.obstacles.iter_mut().zip(NAMES).flat_map(|(block, name)| block.inputs_in_plan(name));
        self.duct.inputs_in_plan("Duct").into_iter().chain(of_obstacles).collect()
    }

    fn part(&self) -> Option<&'static str> {
        Some(self.step.into())
    }

    fn open_part(&mut self, name: &str) -> bool {
        name.parse().map(|step| self.step = step).is_ok()
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![Choice::Index("Obstacle", &mut self.chosen, 0..=NAMES.len() as u32 - 1)]
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        steps(ui, &mut self.step, Step::VARIANTS, title);
        widgets::section(ui, "The obstacle to work");
        let obstacles =
            Vec::from_iter(NAMES.iter().enumerate().map(|(index, &name)| (index, name, "Work this obstacle")));
        self.chosen = widgets::tabs(ui, self.chosen, &obstacles).unwrap_or(self.chosen);
        match self.step {
            Step::Slide if reveal => {
                let slider = egui::Slider::new(&mut self.slid, 0.0..=100.0).integer().suffix("%").text("Way round");
                ui.add(slider).on_hover_text("Slide the duct round the obstacle");
            }
            Step::Slide | Step::Grow => {}
            Step::Map => widgets::hint(
                ui,
                "Each dot is the clash test itself, with the duct's centre there. A large green one fits. In a model, the \
                Clash tab draws this map for the selected run, under More fixes.",
            ),
        }
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        turning::handle_in_plan(stage, "the duct", &mut self.duct, theme::SIDES[1]);
        for index in self.shown() {
            let colour = if index == self.chosen { theme::SIDES[0] } else { theme::OBSTACLE };
            stage.solids(&[(&solid(&self.obstacles[index]), colour)]);
            if reveal && self.step != Step::Slide {
                stage.pen.sheet(&self.grown(index), theme::WRONG);
            }
        }
        match self.step {
            Step::Slide if reveal => self.draw_slide(stage),
            Step::Map if reveal => self.draw_map(stage),
            _ => {}
        }
        stage.solids(&[(&solid(&self.duct), theme::SIDES[1])]);
        for index in self.shown() {
            let (side, colour) = if index == self.chosen { ("A: ", theme::SIDES[0]) } else { ("", theme::OBSTACLE) };
            stage.pen.label(self.obstacles[index].center, &format!("{side}{}", NAMES[index].to_lowercase()), colour);
        }
        stage.pen.label(self.duct.obb().corners()[1], "B: duct", theme::SIDES[1]);
    }

    fn board(&mut self) -> Board {
        let boxes = Boxes { pair: [self.obstacles[self.chosen].obb(), self.duct.obb()], set: AxisSet::Plan };
        let table = AxisTable::new(&boxes.pair[0], &boxes.pair[1], AxisSet::Plan);
        let mut lines = Vec::from(boxes.frames());
        lines.push(Line::given(format!("A is the {}. {}", NAMES[self.chosen].to_lowercase(), boxes.offset())));
        lines.extend(table.distinct().map(|(row, shadows)| boxes.centre_against_grown(&table.axes[row], &shadows)));
        let in_the_way = self.in_the_way().join(" and the grown ");
        let sentence = match self.step {
            _ if !in_the_way.is_empty() => {
                format!("The duct's centre is within the grown {in_the_way}, so it does not fit.")
            }
            Step::Map => "The duct's centre is outside every grown obstacle, so it fits.".into(),
            _ => format!(
                "The duct's centre is outside the grown {}, so the duct is clear of it.",
                NAMES[self.chosen].to_lowercase()
            ),
        };
        Board { lines, sentence }
    }

    fn question(&mut self) -> Option<Question> {
        let fits = self.in_the_way().is_empty();
        let chosen = NAMES[self.chosen].to_lowercase();
        let (text, what) = match self.step {
            Step::Map => ("Does the duct fit where it is?".into(), if fits { "each obstacle" } else { "one obstacle" }),
            _ => (format!("Is the duct clear of the {chosen}?"), "this obstacle"),
        };
        let axes = if fits { "some axis has the centre beyond" } else { "every axis has the centre within" };
        Some(Question::yes_or_no(text, fits, format!("For {what}, {axes} the grown half width.")))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let blocks = NAMES.iter().zip(&self.obstacles).chain([(&"Duct", &self.duct)]);
        blocks.map(|(name, block)| (name.to_lowercase(), solid(block))).collect()
    }
}
