//! Broad phase and then narrow phase, on a small floor and on the open model.

mod building;
mod floor;
mod sieves;

use crate::geometry::{Aabb, Solid, Vec3};
use crate::lessons::funnel::{Funnel, Sieve};
use crate::lessons::working::Line;
use crate::scene::Check;
use crate::viewer::camera::Camera;
use crate::viewer::classroom::cached::Cached;
use crate::viewer::classroom::controls::{parts, steps};
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Block, Choice, Input};
use crate::viewer::classroom::lesson::{Board, Lesson, Request};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::{theme, widgets};
use crate::words::{counted, grouped};
use bevy_egui::egui::{Rect, Ui};
use building::Building;
use floor::{BLOCKS, Floor, NAMES};
use std::sync::Arc;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

const SCENE_SHARE: f32 = 0.6;
/// A sentence names no more pairs than this.
const MOST_NAMED: usize = 6;

#[derive(Clone, Copy, PartialEq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Part {
    /// Ten elements
    Floor,
    /// A real building
    Building,
}

pub struct Phases {
    part: Part,
    /// The place of the sieve in view among them all.
    stage: usize,
    blocks: [Block; 10],
    floor: Cached<[Block; 10], Floor>,
    building: Building,
}

impl Default for Phases {
    fn default() -> Self {
        Self { part: Part::Floor, stage: 0, blocks: BLOCKS, floor: Cached::default(), building: Building::None }
    }
}

impl Phases {
    fn sieve(&self) -> Sieve {
        Sieve::VARIANTS[self.stage]
    }

    fn floor(&mut self) -> Arc<Floor> {
        self.floor.get(self.blocks, || Floor::new(&self.blocks))
    }

    /// `None` while there is no count of a building.
    fn with_funnel<T>(&mut self, read: impl FnOnce(&Funnel) -> T) -> Option<T> {
        if self.part == Part::Floor {
            return Some(read(&self.floor().funnel));
        }
        self.building.funnel().map(read)
    }

    fn about_floor(&mut self) -> String {
        let floor = self.floor();
        let left = floor.pairs(self.sieve());
        let Some(before) = sieves::before(self.sieve()) else {
            return format!(
                "{} make {}, each drawn as a line.",
                counted(NAMES.len(), "element"),
                counted(left.len(), "pair")
            );
        };
        let named = |pairs: Vec<&[u32; 2]>| {
            let names = Vec::from_iter(pairs.iter().map(|pair| pair.map(|id| NAMES[id as usize]).join("–")));
            match names.len() {
                1..=MOST_NAMED => names.join(", "),
                count => counted(count, "pair"),
            }
        };
        let earlier = floor.pairs(before);
        let dropped = earlier.iter().filter(|pair| !left.contains(pair)).collect();
        format!("This stage drops {}. It leaves {}.", named(dropped), named(left.iter().collect()))
    }

    fn about_building(&self) -> String {
        match &self.building {
            Building::None => "Open a model, and its pairs are counted here.".into(),
            Building::Refused(cause) => format!("This model is not counted, since {cause}."),
            Building::Waiting(_) | Building::Counting(_) => "Counting…".into(),
            Building::Counted(funnel) => {
                let elements = counted(funnel.boxes.len(), "element");
                match (funnel.count(Sieve::Everything), funnel.count(self.sieve())) {
                    (all, _) if self.sieve() == Sieve::Everything => {
                        format!("Its {elements} make {} pairs.", grouped(all))
                    }
                    (_, 0) => format!("No pair of its {elements} is left."),
                    (all, left) => {
                        format!("Of the pairs of its {elements}, one in {} is left.", grouped((all + left / 2) / left))
                    }
                }
            }
        }
    }
}

fn building_controls(ui: &mut Ui) -> Option<Request> {
    let mut request = None;
    ui.horizontal(|ui| {
        if ui.button("Open models…").on_hover_text("Count the pairs of your own IFC files").clicked() {
            request = Some(Request::OpenModels);
        }
        if ui.button("Open the demo").on_hover_text("Count the pairs of the demo").clicked() {
            request = Some(Request::OpenDemo);
        }
    });
    let note = "A red dot is a pair that is left. A building is swept in cells of a grid, each with its own list. \
        The last count includes the joints and other intended contacts that the clash list leaves out.";
    widgets::hint(ui, note);
    request
}

impl Lesson for Phases {
    fn text(&self) -> &'static str {
        "A check is a row of sieves, each dearer than the last. The broad phase knows only aligned boxes. The narrow phase \
        tests each element's own box, and then its triangles. No sieve may drop a real clash."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Above
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        let bounds = self.with_funnel(|funnel| Aabb::of_boxes(funnel.boxes.iter().copied()));
        bounds.into_iter().flat_map(|bounds| [bounds.min, bounds.max]).collect()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        self.blocks.iter_mut().zip(NAMES).flat_map(|(block, name)| block.inputs_in_plan(name)).collect()
    }

    fn part(&self) -> Option<&'static str> {
        Some(self.part.into())
    }

    fn open_part(&mut self, name: &str) -> bool {
        name.parse().map(|part| self.part = part).is_ok()
    }

    fn see_model(&mut self, check: &Check) -> bool {
        self.building = Building::of(check);
        self.part == Part::Building
    }

    fn is_busy(&self) -> bool {
        self.part == Part::Building && matches!(self.building, Building::Waiting(_) | Building::Counting(_))
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![Choice::Index("Stage", &mut self.stage, 0..=Sieve::VARIANTS.len() as u32 - 1)]
    }

    fn panel(&mut self, ui: &mut Ui, _: bool) -> Option<Request> {
        parts(ui, &mut self.part);
        steps(ui, &mut self.stage, &Vec::from_iter(0..Sieve::VARIANTS.len()), |stage| {
            sieves::title(Sieve::VARIANTS[stage])
        });
        (self.part == Part::Building).then(|| building_controls(ui)).flatten()
    }

    fn diagram(&mut self, ui: &mut Ui, place: Rect, reveal: bool) -> Rect {
        if self.part == Part::Building {
            self.building.go_on();
        }
        let (scene, chart) = place.split_left_right_at_fraction(SCENE_SHARE);
        let sieve = self.sieve();
        self.with_funnel(|funnel| sieves::chart(ui, chart, funnel, sieve, reveal));
        scene
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        if self.part == Part::Building {
            if let Some(funnel) = self.building.funnel() {
                building::draw(stage, funnel, reveal.then(|| self.sieve()));
            }
            return;
        }
        for (index, solid) in self.floor().solids.iter().enumerate() {
            self.blocks[index].center += stage.drag(NAMES[index], solid, theme::SIDES[1]).with_z(0.0);
        }
        let floor = self.floor();
        floor.draw(stage, self.sieve());
        if reveal {
            floor.draw_pairs(stage, self.sieve(), sieves::before(self.sieve()));
        }
        for (block, name) in self.blocks.iter().zip(NAMES) {
            let place = block.center + Vec3::new(-1.3, 0.8, 0.0) * stage.ems(1.0);
            stage.pen.letters(stage.pen.lens.project(place), name, stage.pen.colours.text);
        }
    }

    fn board(&mut self) -> Board {
        let last = self.sieve();
        let lines: Option<Vec<Line>> =
            self.with_funnel(|funnel| sieves::up_to(last).map(|sieve| sieves::line(funnel, sieve)).collect());
        let sentence = if self.part == Part::Floor { self.about_floor() } else { self.about_building() };
        Board { lines: lines.unwrap_or_default(), sentence }
    }

    fn question(&mut self) -> Option<Question> {
        let sieve = self.sieve();
        let (count, elements) = self.with_funnel(|funnel| (funnel.count(sieve), funnel.boxes.len()))?;
        let text = format!("With {}, how many pairs {}?", counted(elements, "element"), sieves::passing(sieve));
        let reason = format!("The count is {}.", grouped(count));
        if self.part == Part::Floor {
            return Some(Question::count(text, count as usize, reason));
        }
        let thousands = count.checked_ilog10().unwrap_or_default() as usize / 3;
        Some(Question::new(text, &["Under a thousand", "Thousands", "Millions", "Billions"], thousands.min(3), reason))
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        NAMES.iter().map(|name| name.to_string()).zip(floor::solids(&self.blocks)).collect()
    }
}
