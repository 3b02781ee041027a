//! The four building-block queries.

mod drawing;
mod scene;

use crate::geometry::convex::Face;
use crate::geometry::{Solid, Vec3};
use crate::lessons::working::blocks as working;
use crate::viewer::camera::Camera;
use crate::viewer::classroom::controls::parts;
use crate::viewer::classroom::framing::Outlook;
use crate::viewer::classroom::inputs::{Choice, Input};
use crate::viewer::classroom::lesson::{Board, Lesson, Request, metres};
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::Ui;
use scene::Scene;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Default, PartialEq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum Query {
    /// Two lines
    #[default]
    Lines,
    /// Point
    Point,
    /// Segment
    Segment,
    /// Surface
    Surface,
}

impl Query {
    fn method(self) -> &'static str {
        match self {
            Self::Lines => {
                "The shortest link between two lines is square to both, which gives two linear equations. Plenum finds \
                edge-to-edge gaps this way."
            }
            Self::Point => {
                "Take the point's height above each face's plane, along the outward normal. It is in a convex solid when it \
                is behind them all. Plenum tells what is inside what this way."
            }
            Self::Segment => {
                "Meet each face's plane, and keep the hits that are within both the segment and the face. Plenum picks \
                what you click this way."
            }
            Self::Surface => {
                "The surface's plane and a face's meet in a line. Each polygon clips that to an interval, and what the two \
                intervals share is the cut. Plenum outlines a clash this way."
            }
        }
    }
}

pub struct Blocks {
    query: Query,
    scene: Scene,
    /// The one that the surface is worked against.
    face: usize,
}

impl Default for Blocks {
    fn default() -> Self {
        Self { query: Query::default(), scene: Scene::default(), face: 1 }
    }
}

impl Blocks {
    fn chosen_face(&self) -> Option<(&'static str, Face)> {
        self.scene.faces().into_iter().nth(self.face)
    }

    fn faces_before_point(&self) -> usize {
        self.scene.convex().faces.iter().filter(|face| face.height(self.scene.point) > working::ON_PLANE).count()
    }

    fn hit_count(&self) -> usize {
        self.scene.convex().segment_hits(self.scene.lines[0]).len()
    }

    fn drag_line(&mut self, stage: &mut Stage, line: usize, names: [&str; 2]) {
        for (end, name) in self.scene.lines[line].iter_mut().zip(names) {
            *end += stage.grip(&format!("Drag {name}"), *end, theme::SIDES[line]);
        }
        let ends = self.scene.lines[line];
        stage.pen.line(ends, 3.0, theme::SIDES[line]);
        for ((end, other), name) in ends.into_iter().zip([ends[1], ends[0]]).zip(names) {
            stage.pen.keep_off([end, end.move_towards(other, stage.ems(8.0))]);
            stage.pen.label(end, name, theme::SIDES[line]);
        }
    }

    fn sentence(&self) -> String {
        let convex = self.scene.convex();
        match self.query {
            Query::Lines if self.scene.lines.iter().any(|[from, to]| from == to) => {
                "A line needs two different points.".into()
            }
            Query::Lines => drawing::link(self.scene.lines).map_or(
                "The lines are parallel, so every point is as close as any other.".into(),
                |([from, to], _)| format!("The lines pass within {} of each other.", metres(from.distance(to))),
            ),
            Query::Point if self.faces_before_point() == 0 => {
                let is_on_face = convex.faces.iter().any(|face| face.height(self.scene.point) > -working::ON_PLANE);
                if is_on_face { "The point is on the surface." } else { "Inside: the point is behind every face." }
                    .into()
            }
            Query::Point => {
                format!("Outside: the point is in front of {}.", counted(self.faces_before_point(), "face"))
            }
            Query::Segment => match self.hit_count() {
                0 if convex.contains(self.scene.lines[0][0]) => {
                    "The segment meets no face, yet lies wholly inside.".into()
                }
                0 => "The segment meets no face, and its end is outside, so it misses the solid.".into(),
                count => format!("The segment meets the surface at {}.", counted(count, "place")),
            },
            Query::Surface => {
                let cuts: Vec<[Vec3; 2]> = convex.surface_cuts(&self.scene.surface()).collect();
                let length = cuts.iter().map(|[from, to]| from.distance(*to)).sum();
                format!("The surface cuts {}, along {} in all.", counted(cuts.len(), "face"), metres(length))
            }
        }
    }
}

impl Lesson for Blocks {
    fn text(&self) -> &'static str {
        "Everything that a checker measures is built from a few small questions about lines and flat faces."
    }

    fn outlook(&self) -> Outlook {
        Outlook::Corner { round: 0.6, up: 0.4 }
    }

    fn extent(&mut self, _: &Camera) -> Vec<Vec3> {
        let scene = &self.scene;
        let with_solid = |points: &[Vec3]| [points, &scene.corners()].concat();
        match self.query {
            Query::Lines => {
                scene.lines.into_iter().chain(drawing::link(scene.lines).map(|link| link.0)).flatten().collect()
            }
            Query::Point => with_solid(&[scene.point]),
            Query::Segment => with_solid(&scene.lines[0]),
            Query::Surface => with_solid(&scene.surface().corners),
        }
    }

    fn inputs(&mut self) -> Vec<Input<'_>> {
        self.scene.inputs()
    }

    fn part(&self) -> Option<&'static str> {
        Some(self.query.into())
    }

    fn open_part(&mut self, name: &str) -> bool {
        name.parse().map(|query| self.query = query).is_ok()
    }

    fn choices(&mut self) -> Vec<Choice<'_>> {
        vec![Choice::Index("Face", &mut self.face, 0..=5)]
    }

    fn panel(&mut self, ui: &mut Ui, _: bool) -> Option<Request> {
        parts(ui, &mut self.query);
        ui.label(self.query.method());
        if self.query == Query::Surface {
            widgets::section(ui, "The face to work");
            let faces = Vec::from_iter(
                self.scene.faces().iter().enumerate().map(|(index, face)| (index, face.0, "Work this face")),
            );
            self.face = widgets::tabs(ui, self.face, &faces).unwrap_or(self.face);
        }
        None
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) {
        let faces = self.scene.faces();
        if let Some(solid) = self.scene.solid()
            && self.query != Query::Lines
        {
            stage.solids(&[(&solid, theme::SIDES[1])]);
        }
        match self.query {
            Query::Lines => {
                self.drag_line(stage, 0, ["p", "p + u"]);
                self.drag_line(stage, 1, ["q", "q + v"]);
            }
            Query::Point => {
                drawing::normals(stage, &faces);
                self.scene.point += stage.grip("Drag the point", self.scene.point, theme::SIDES[0]);
            }
            Query::Segment => self.drag_line(stage, 0, ["p", "q"]),
            Query::Surface => {
                self.scene.surface.center += stage.grip("Drag the surface", self.scene.surface.center, theme::SIDES[0]);
                stage.pen.sheet(&self.scene.surface().corners, theme::SIDES[0]);
                if let Some((name, face)) = self.chosen_face() {
                    stage.pen.sheet(&face.corners, stage.pen.colours.text);
                    drawing::normals(stage, &[(name, face)]);
                }
            }
        }
        match (self.query, self.chosen_face()) {
            _ if !reveal => {}
            (Query::Lines, _) => drawing::lines(stage, self.scene.lines),
            (Query::Point, _) => drawing::point(stage, &faces, self.scene.point),
            (Query::Segment, _) => drawing::segment(stage, &faces, self.scene.lines[0]),
            (Query::Surface, Some((_, face))) => drawing::surface(stage, &faces, &face, &self.scene.surface()),
            (Query::Surface, None) => {}
        }
    }

    fn board(&mut self) -> Board {
        let scene = &self.scene;
        let lines = match self.query {
            Query::Lines => working::two_lines(scene.lines),
            Query::Point => working::point_in(&scene.faces(), scene.point),
            Query::Segment => working::segment_against(&scene.faces(), scene.lines[0]),
            Query::Surface => self
                .chosen_face()
                .map(|(name, face)| working::surface_against(&scene.surface(), name, &face))
                .unwrap_or_default(),
        };
        Board { lines, sentence: self.sentence() }
    }

    fn question(&mut self) -> Option<Question> {
        Some(match self.query {
            Query::Lines => {
                let shares = drawing::link(self.scene.lines).map(|link| link.1);
                let is_between = shares.is_some_and(|shares| shares.iter().all(|share| (0.0..=1.0).contains(share)));
                let reason = shares.map_or("There is no one shortest link.".into(), |[s, t]| {
                    format!("s is {s:.2} and t is {t:.2}. Between the dots, both run from 0 to 1.")
                });
                Question::yes_or_no("Does the shortest link meet both lines between their dots?", is_between, reason)
            }
            Query::Point => {
                let reason = "Being in front of one face is enough to be outside.";
                Question::count("How many faces is the point in front of?", self.faces_before_point(), reason)
            }
            Query::Segment => {
                let reason =
                    "A hit counts if t is from 0 to 1, and it lies within the face. Hits on one edge are one place.";
                Question::count("At how many places does the segment meet the solid's faces?", self.hit_count(), reason)
            }
            Query::Surface => {
                let (name, face) = self.chosen_face()?;
                let is_cut = face.cut(&self.scene.surface()).is_some();
                let reason =
                    if is_cut { "The two intervals overlap." } else { "They cover no common part of any line." };
                Question::yes_or_no(format!("Does the surface cut the {} face?", name.to_lowercase()), is_cut, reason)
            }
        })
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        self.scene.solid().map(|solid| ("solid".into(), solid)).into_iter().collect()
    }
}
