//! Lesson 8: a fast move through a thin wall.

use super::lesson::{Check, Lesson, answer, metres, named};
use super::stage::{Stage, block, view};
use crate::geometry::sweep::volume::SweptVolume;
use crate::geometry::sweep::{self, Impact};
use crate::geometry::{Obb, Solid, Vec3, lines, turn_from_degrees};
use crate::narrow_phase::{self, Limits};
use crate::viewer::camera::Camera;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::Ui;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    EndOnly,
    Volume,
    Edges,
}

const TURNS: [(&str, [f64; 3]); 3] =
    [("Face first", [0.0; 3]), ("Edge first", [0.0, 0.0, 35.0]), ("Corner first", [0.0, 30.0, 35.0])];

pub struct Moving {
    method: Method,
    turn: usize,
    ends: [Vec3; 2],
    wall: Solid,
}

impl Default for Moving {
    fn default() -> Self {
        Self {
            method: Method::EndOnly,
            turn: 1,
            ends: [Vec3::new(-1.8, 0.0, 0.1), Vec3::new(1.7, 0.0, -0.1)],
            wall: block([0.0, -1.0, -1.0], [0.05, 1.0, 1.0]),
        }
    }
}

impl Moving {
    fn mover(&self, end: usize) -> Solid {
        Solid::cuboid(Obb::new(self.ends[end], Vec3::splat(0.3), turn_from_degrees(TURNS[self.turn].1)))
    }

    fn is_in_wall(&self, end: usize) -> bool {
        narrow_phase::verdict(&self.mover(end), &self.wall, false, Limits::default()).is_some()
    }

    /// Whether the end position clashes; the swept volume and whether it meets the wall; and the first contact.
    fn results(&self) -> (bool, SweptVolume, bool, Option<Impact>) {
        let ([mover, wall], by) = (
            [&self.mover(0), &self.wall].map(|solid| solid.convex().expect("a box is convex")),
            self.ends[1] - self.ends[0],
        );
        let volume = SweptVolume::new(&mover, by);
        let meets = volume.meets(&wall);
        (self.is_in_wall(1), volume, meets, sweep::first_impact(&self.mover(0), by, &self.wall, 0.0))
    }
}

impl Lesson for Moving {
    fn text(&self) -> &'static str {
        "Test only where a move ends, and a fast one jumps through a thin wall. The swept volume is all the space passed through, and says whether anything is hit. Sweeping the edges as well says how far the box gets, and where it touches."
    }

    fn check(&self) -> Check {
        Check {
            question: "Would testing every 100 mm along the way be safe?",
            answers: &["Yes", "No"],
            right: 1,
            reason: "A small enough part can always step over a thin enough sheet. A sweep has no steps.",
        }
    }

    fn camera(&self) -> Camera {
        view([0.0; 3], 3.7, -0.4, 0.3)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        let methods = [
            (Method::EndOnly, "End only", "Test the end position"),
            (Method::Volume, "Swept volume", "Test all the space passed through"),
            (Method::Edges, "Swept edges", "Find how far it gets, and where it touches"),
        ];
        self.method = widgets::tabs(ui, self.method, &methods).unwrap_or(self.method);
        let turns = [0, 1, 2].map(|turn| (turn, TURNS[turn].0, "Turn the box"));
        self.turn = widgets::tabs(ui, self.turn, &turns).unwrap_or(self.turn);
        let (at_end, _, meets, impact) = self.results();
        answer(ui, reveal, "End only says", if at_end { "hit" } else { "clear" });
        answer(ui, reveal, "Swept volume says", if meets { "hit" } else { "clear" });
        answer(
            ui,
            reveal,
            "Swept edges say",
            impact.map_or("no first contact".into(), |impact| {
                format!("a {} after {}", impact.region_name(), metres(impact.distance))
            }),
        );
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        for (end, name) in ["the start", "the end"].into_iter().enumerate() {
            let by = stage.drag(name, &self.mover(end), theme::SIDES[0]);
            self.ends[end] += by;
            stage.pen.label(self.ends[end] + Vec3::Z * 0.6, &name[4..], theme::SIDES[0]);
        }
        let ((at_end, volume, meets, impact), [start, end], pen) =
            (self.results(), [0, 1].map(|end| self.mover(end)), &stage.pen);
        stage.solids(&[(&self.wall, theme::SIDES[1]), (&start, theme::SIDES[0]), (&end, theme::SIDES[0])]);
        let way = (self.ends[1] - self.ends[0]).normalize_or_zero();
        match (self.method, impact.filter(|_| reveal)) {
            (Method::EndOnly, _) => {
                pen.arrow(self.ends, 1.5, pen.colours.text);
                match (at_end, self.is_in_wall(0), meets) {
                    (true, ..) => "The end is in the wall, so even this test sees it.",
                    (_, true, _) => "The end is clear, but the box starts in the wall.",
                    (.., true) => "Both ends are clear, so this test misses it: the box has jumped through the wall.",
                    _ => "Both ends are clear, and so is the way.",
                }
                .into()
            }
            (Method::Volume, _) => {
                volume.faces.iter().for_each(|face| pen.sheet(&face.corners, theme::SIDES[0]));
                let wall = self.wall.convex().filter(|_| reveal);
                pen.marked_lines(
                    &wall
                        .iter()
                        .flat_map(|wall| volume.faces.iter().flat_map(|face| wall.surface_cuts(face)))
                        .collect::<Vec<_>>(),
                    theme::OUTLINE,
                );
                if meets {
                    "The swept volume cuts the wall (yellow), so the move hits it."
                } else {
                    "The swept volume misses the wall, so the whole move is clear."
                }
                .into()
            }
            (Method::Edges, None) => "No swept edge comes up against the wall.".into(),
            (Method::Edges, Some(impact)) => {
                start
                    .vertices()
                    .for_each(|corner| pen.dashed([corner, corner + way * impact.distance], 1.0, theme::SIDES[0]));
                stage.solids(&[(&start.moved(way * impact.distance), theme::GOOD)]);
                pen.marked_lines(&lines::sides(&impact.region).collect::<Vec<_>>(), theme::OUTLINE);
                pen.dot(impact.point(), 4.0, theme::OUTLINE);
                format!(
                    "The box goes {} and first touches the wall in a {} (yellow).",
                    metres(impact.distance),
                    impact.region_name()
                )
            }
        }
    }

    fn solids(&self) -> Vec<(String, Solid)> {
        named([("box", self.mover(0)), ("wall", self.wall.clone())])
    }
}
