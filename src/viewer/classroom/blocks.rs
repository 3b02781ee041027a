//! Lesson 7: the four building-block queries.

use super::lesson::{Check, Lesson, answer, metres, named};
use super::stage::{Stage, view};
use crate::geometry::convex::{Convex, Face};
use crate::geometry::lines::closest_on_lines;
use crate::geometry::{Solid, Vec3};
use crate::viewer::camera::Camera;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::Ui;

#[derive(Clone, Copy, PartialEq)]
enum Query {
    Lines,
    Point,
    Segment,
    Surface,
}

const QUERIES: [(Query, &str, &str); 4] = [
    (
        Query::Lines,
        "Two lines",
        "The shortest link between two lines is square to both, which gives two linear equations. Plenum finds edge-to-edge gaps this way.",
    ),
    (
        Query::Point,
        "Point",
        "A point is in a convex solid when it is behind every face. Plenum tells what is inside what this way.",
    ),
    (
        Query::Segment,
        "Segment",
        "Meet each face's plane, and keep the hits that are within both the segment and the face. Plenum picks what you click this way.",
    ),
    (
        Query::Surface,
        "Surface",
        "Two planes meet in a line. Each polygon clips it to an interval, and what the intervals share is the cut. Plenum outlines a clash this way.",
    ),
];

pub struct Blocks {
    query: Query,
    solid: Solid,
    /// The ends of two segments. The first is also the segment that meets the solid.
    ends: [Vec3; 4],
    point: Vec3,
    surface_center: Vec3,
}

impl Default for Blocks {
    fn default() -> Self {
        let corners = [(-1.0, -0.7), (1.0, -0.7), (1.0, 0.7), (-1.0, 0.7)]
            .map(|(x, y)| [Vec3::new(x, y, -0.6), Vec3::new(x * 0.5, y * 0.7, 0.6)]);
        let ends = [[-1.7, -0.4, -0.3], [1.7, 0.3, 0.2], [0.2, -1.5, 0.7], [-0.3, 1.5, 1.0]].map(Vec3::from_array);
        let solid = Solid::hull(corners.as_flattened()).expect("it is not flat");
        Self {
            query: Query::Lines,
            solid,
            ends,
            point: Vec3::new(1.1, -0.2, 0.3),
            surface_center: Vec3::new(0.3, 0.0, 0.0),
        }
    }
}

impl Blocks {
    fn convex(&self) -> Convex {
        self.solid.convex().expect("a hull is convex")
    }

    fn lines(&self, stage: &Stage, reveal: bool) -> String {
        let [p, p_end, q, q_end] = self.ends;
        let Some([s, t]) = closest_on_lines(p, p_end - p, q, q_end - q) else {
            return "The lines are parallel, so every point is as close as any other.".into();
        };
        let link = [p.lerp(p_end, s), q.lerp(q_end, t)];
        if reveal {
            [[p, link[0]], [q, link[1]]]
                .into_iter()
                .zip(theme::SIDES)
                .for_each(|(ends, colour)| stage.pen.dashed(ends, 1.0, colour));
            stage.pen.dimension(link, &metres(link[0].distance(link[1])), theme::GOOD);
        }
        format!(
            "The lines pass within {} of each other, at {:.0}% of the first and {:.0}% of the second.",
            metres(link[0].distance(link[1])),
            s * 100.0,
            t * 100.0
        )
    }

    fn point(&self, stage: &Stage, reveal: bool) -> String {
        let convex = self.convex();
        for face in convex.faces.iter().filter(|_| reveal) {
            let (middle, in_front) =
                (face.corners.iter().sum::<Vec3>() / face.corners.len() as f64, face.height(self.point) > 0.0);
            stage.pen.arrow(
                [middle, middle + face.normal * 0.4],
                2.0,
                if in_front { theme::HARD } else { stage.pen.colours.quiet },
            );
            in_front.then(|| stage.pen.sheet(&face.corners, theme::HARD));
        }
        let in_front = convex.faces.iter().filter(|face| face.height(self.point) > 0.0).count();
        if convex.contains(self.point) {
            "Inside: the point is behind every face.".into()
        } else {
            format!("Outside: the point is in front of {} (marked).", counted(in_front, "face"))
        }
    }

    fn segment(&self, stage: &Stage, reveal: bool) -> String {
        let hits = self.convex().segment_hits([self.ends[0], self.ends[1]]);
        for &hit in hits.iter().filter(|_| reveal) {
            stage.pen.dot(hit, 5.0, theme::OUTLINE);
            stage.pen.label(hit, &format!("after {}", metres(hit.distance(self.ends[0]))), theme::OUTLINE);
        }
        format!("The segment passes through {}.", counted(hits.len(), "face"))
    }

    fn surface(&self, stage: &Stage, reveal: bool) -> String {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(u, v)| self.surface_center + Vec3::new(1.0, 0.0, 0.45) * u + Vec3::Y * 1.1 * v);
        let (convex, surface) = (self.convex(), Face::new(corners.to_vec()).expect("it has area"));
        let cuts: Vec<[Vec3; 2]> = convex.surface_cuts(&surface).collect();
        stage.pen.sheet(&corners, theme::SIDES[0]);
        reveal.then(|| stage.pen.marked_lines(&cuts, theme::OUTLINE));
        format!(
            "The surface cuts {}, along {} in all.",
            counted(cuts.len(), "face"),
            metres(cuts.iter().map(|[from, to]| from.distance(*to)).sum())
        )
    }
}

impl Lesson for Blocks {
    fn text(&self) -> &'static str {
        "Everything that a checker measures is built from a few small questions about lines and flat faces."
    }

    fn check(&self) -> Check {
        Check {
            question: "A segment meets no face. Is it outside the solid?",
            answers: &["Always", "Not always"],
            right: 1,
            reason: "It could lie wholly inside. Testing one of its ends as a point settles it.",
        }
    }

    fn camera(&self) -> Camera {
        view([0.0, 0.0, 0.1], 3.4, -0.45, 0.35)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        let queries = QUERIES.map(|(query, name, _)| (query, name, "Show this query"));
        self.query = widgets::tabs(ui, self.query, &queries).unwrap_or(self.query);
        ui.label(QUERIES[self.query as usize].2);
        for (number, face) in (1..).zip(self.convex().faces).filter(|_| self.query == Query::Point) {
            let height = face.height(self.point);
            answer(
                ui,
                reveal,
                &format!("Face {number}"),
                format!("{} {}", metres(height.abs()), if height > 0.0 { "in front" } else { "behind" }),
            );
        }
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        if self.query != Query::Lines {
            stage.solids(&[(&self.solid, theme::SIDES[1])]);
        }
        for line in 0..[2, 0, 1, 0][self.query as usize] {
            let ends = [0, 1].map(|end| {
                stage.grip(&format!("Drag end {}", line * 2 + end + 1), self.ends[line * 2 + end], theme::SIDES[line])
            });
            self.ends[line * 2..][..2].copy_from_slice(&ends);
            stage.pen.line(ends, 3.0, theme::SIDES[line]);
        }
        match self.query {
            Query::Lines => self.lines(stage, reveal),
            Query::Segment => self.segment(stage, reveal),
            Query::Point => {
                self.point = stage.grip("Drag the point", self.point, theme::SIDES[0]);
                self.point(stage, reveal)
            }
            Query::Surface => {
                self.surface_center = stage.grip("Drag the surface", self.surface_center, theme::SIDES[0]);
                self.surface(stage, reveal)
            }
        }
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        named([("solid", self.solid.clone())])
    }
}
