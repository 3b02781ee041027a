//! Descending two bounding volume hierarchies, and refitting one.

mod descent;
mod diagram;
mod refit;
mod study;

use crate::geometry::{Aabb, Obb, Solid, Vec3};
use crate::viewer::camera::Camera;
use crate::viewer::classroom::cached::Cached;
use crate::viewer::classroom::controls::parts;
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Choice, Input, Quantity};
use crate::viewer::classroom::lesson::{Board, Lesson, Request};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Rect, Ui};
use std::sync::Arc;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};
use study::{BENDS, NAMES, Pipe, Setup, Study};

/// The diagram has room for the sixteen leaves of this depth.
const DEEPEST: u32 = 4;
const SCENE_SHARE: f32 = 0.53;

#[derive(Clone, Copy, PartialEq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Part {
    /// Descend the trees
    Descend,
    /// Bend and refit
    Refit,
}

pub struct Hierarchies {
    part: Part,
    pipes: [Pipe; 2],
    depth: f64,
    step: usize,
    /// How B is bent in the second part.
    bent_to: f64,
    is_refitted: bool,
    study: Cached<Setup, Study>,
}

impl Default for Hierarchies {
    fn default() -> Self {
        let a = Pipe { middle: Vec3::Z, degrees: Vec3::ZERO, length: 3.0, radius: 0.2, bend: 180.0 };
        let b = Pipe { middle: Vec3::new(1.15, 0.2, 0.95), degrees: Vec3::new(180.0, 0.0, 10.0), ..a };
        Self {
            part: Part::Descend,
            pipes: [a, b],
            depth: 3.0,
            step: 0,
            bent_to: 40.0,
            is_refitted: false,
            study: Cached::default(),
        }
    }
}

impl Hierarchies {
    fn study(&mut self) -> Arc<Study> {
        let is_bent = self.part == Part::Refit;
        let setup = Setup {
            pipes: self.pipes,
            depth: self.depth as usize,
            bend_of_b: if is_bent { self.bent_to } else { self.pipes[1].bend },
            is_refitted: is_bent && self.is_refitted,
        };
        let study = self.study.get(setup, || Study::new(setup));
        self.step = self.step.min(study.tests.len());
        study
    }

    fn refit_controls(&mut self, ui: &mut Ui) {
        let slider = egui::Slider::new(&mut self.bent_to, BENDS[0]..=BENDS[1]).integer().suffix("°").text("Bend B to");
        self.is_refitted &= !ui.add(slider).on_hover_text("Bend B, with the boxes that it was built with").changed();
        ui.horizontal(|ui| {
            if widgets::button(ui, !self.is_refitted, "Refit", "Fit B's boxes to its triangles again").clicked() {
                self.is_refitted = true;
            }
            if widgets::button(ui, self.is_refitted, "Old boxes", "Go back to the boxes from before the bend").clicked()
            {
                self.is_refitted = false;
            }
        });
        widgets::hint(
            ui,
            &format!(
                "B's tree was built when it bent by {}°. A refit keeps the tree, and changes only its boxes.",
                self.pipes[1].bend
            ),
        );
    }
}

impl Lesson for Hierarchies {
    fn text(&self) -> &'static str {
        "Each shape has a tree of aligned boxes: one round the whole, two round its halves, and so on. Start with the two \
        roots. A pair with a gap is pruned. A pair that meets leads to the pairs of its children, and at the leaves to \
        exact tests of triangles."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Corner { round: -0.2, up: 0.22 }
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        let study = self.study();
        let shapes = study.triangles.iter().map(|own| Aabb::of(own.iter().flatten().copied()));
        let roots = study.trees.iter().map(|tree| tree[0].bounds);
        shapes.chain(roots).flat_map(|bounds| Obb::aligned(bounds).corners()).collect()
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        let of_pipes = self.pipes.iter_mut().zip(NAMES).flat_map(|(pipe, name)| pipe.inputs(name));
        let bent_to = Input::number("B bent to", Quantity::Degrees(BENDS), &mut self.bent_to);
        of_pipes.chain([bent_to, Input::number("Depth", Quantity::Whole([0, DEEPEST]), &mut self.depth)]).collect()
    }

    fn part(&self) -> Option<&'static str> {
        Some(self.part.into())
    }

    fn open_part(&mut self, name: &str) -> bool {
        name.parse().map(|part| self.part = part).is_ok()
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![Choice::Switch("Refitted", &mut self.is_refitted), Choice::Index("Step", &mut self.step, 0..=u32::MAX)]
    }

    fn panel(&mut self, ui: &mut Ui, reveal: bool) -> Option<Request> {
        parts(ui, &mut self.part);
        let slider = egui::Slider::new(&mut self.depth, 0.0..=f64::from(DEEPEST)).integer().text("Depth of the trees");
        ui.add(slider).on_hover_text("How often each shape is halved into smaller boxes");
        match self.part {
            Part::Descend => descent::panel(ui, &self.study(), &mut self.step, reveal),
            Part::Refit => self.refit_controls(ui),
        }
        None
    }

    fn diagram(&mut self, ui: &mut Ui, place: Rect, reveal: bool) -> Rect {
        let study = self.study();
        let (scene, trees) = place.split_left_right_at_fraction(SCENE_SHARE);
        let step = if self.part == Part::Descend { self.step } else { study.tests.len() };
        let made = if reveal { &study.tests[..study.tests.len().min(step + 1)] } else { &[] };
        diagram::draw(ui, trees, &study, made, study.tests.get(step));
        scene
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        if let Some(solid) = &self.study().solids[1] {
            self.pipes[1].middle += stage.drag("B", solid, theme::SIDES[1]);
        }
        let study = self.study();
        let solids =
            study.solids.iter().zip(theme::SIDES).filter_map(|(solid, colour)| Some((solid.as_ref()?, colour)));
        stage.solids(&Vec::from_iter(solids));
        match self.part {
            Part::Descend => descent::draw(stage, &study, self.step, reveal),
            Part::Refit => refit::draw(stage, &study, reveal),
        }
    }

    fn board(&mut self) -> Board {
        let study = self.study();
        match self.part {
            Part::Descend => descent::board(&study, self.step, self.depth as usize),
            Part::Refit => refit::board(&study, self.is_refitted),
        }
    }

    fn question(&mut self) -> Option<Question> {
        let study = self.study();
        Some(match self.part {
            Part::Descend => descent::question(&study, self.step),
            Part::Refit => refit::question(&study),
        })
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        let mut solids = Vec::new();
        for (pipe, name) in self.pipes.iter().zip(NAMES) {
            solids.extend((1..).zip(pipe.pieces()).map(|(number, piece): (u32, _)| (format!("{name}{number}"), piece)));
        }
        solids
    }
}
