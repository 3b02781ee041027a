//! Lesson 5: descending two bounding volume hierarchies.

use super::cached::Cached;
use super::lesson::{Check, Lesson, answer};
use super::stage::{Stage, view};
use crate::broad_phase::sorted_list::{Entry, SortedList};
use crate::geometry::mesh_pair::{Descent, MeshPair};
use crate::geometry::primitives::Profile;
use crate::geometry::{Aabb, Obb, Quat, SKIN, Solid, Vec3, triangle};
use crate::viewer::camera::Camera;
use crate::viewer::theme;
use crate::viewer::widgets::section;
use crate::words::grouped;
use bevy_egui::egui::{self, Ui};
use std::collections::BTreeSet;

const STEPS: u32 = 8;

pub struct Hierarchies {
    bends: [Solid; 2],
    depth: usize,
    counts: Cached<(Obb, usize), Counts>,
}

struct Counts {
    descent: Descent,
    /// The triangles of each shape under the boxes that still meet.
    reached: [BTreeSet<usize>; 2],
    triangle_tests: u64,
    sweep_tests: u64,
    contacts: Vec<Vec3>,
}

/// The stations of a pipe that bends half a turn about `center`.
fn stations(center: Vec3, turn: Quat) -> Vec<[Vec3; 3]> {
    let station = |step: u32| {
        let outward = Quat::from_rotation_y(std::f64::consts::PI * f64::from(step) / f64::from(STEPS)) * Vec3::NEG_X;
        [center + turn * outward, turn * outward, turn * Vec3::NEG_Y]
    };
    (0..=STEPS).map(station).collect()
}

fn bend(center: Vec3, turn: Quat) -> Solid {
    Solid::from_soup(&Profile::circle(0.2, 8).loft(&stations(center, turn))).expect("a bend has faces")
}

impl Default for Hierarchies {
    fn default() -> Self {
        let hanging = Quat::from_rotation_z(0.5) * Quat::from_rotation_x(std::f64::consts::PI);
        Self {
            bends: [bend(Vec3::ZERO, Quat::IDENTITY), bend(Vec3::new(1.15, 0.1, 1.95), hanging)],
            depth: 5,
            counts: Cached::default(),
        }
    }
}

impl Hierarchies {
    fn counts(&mut self) -> std::sync::Arc<Counts> {
        let pair = MeshPair::new(&self.bends[0], &self.bends[1]);
        self.counts.get((self.bends[1].obb, self.depth), || {
            let descent = pair.descend(self.depth, SKIN);
            let under = |&[a, b]: &[u32; 2]| {
                pair.a.triangles_under(a).flat_map(move |i| pair.b.triangles_under(b).map(move |j| [i, j]))
            };
            let tests: Vec<[usize; 2]> = descent.meeting.iter().flat_map(under).collect();
            let meetings =
                tests.iter().filter_map(|&[i, j]| triangle::meeting(&pair.triangle_a(i), &pair.b.triangle(j)));
            // Sweep and prune over the same triangles, counting the tests between the two shapes.
            let boxes =
                self.bends.iter().zip([0, 1]).flat_map(|(solid, id)| {
                    solid.triangles().map(move |corners| Entry { id, bounds: Aabb::of(corners) })
                });
            let mut sweep_tests = 0;
            SortedList::new(boxes.collect()).sweep(|a, b, _| sweep_tests += u64::from(a.id != b.id));
            Counts {
                contacts: meetings.map(|meeting| pair.world.world_point(meeting.middle())).collect(),
                reached: [0, 1].map(|side| tests.iter().map(|test| test[side]).collect()),
                triangle_tests: tests.len() as u64,
                descent,
                sweep_tests,
            }
        })
    }
}

impl Lesson for Hierarchies {
    fn text(&self) -> &'static str {
        "Each shape has a tree of boxes: one round the whole, two round its halves, and so on. Where two boxes miss, nothing inside them can meet. Where they meet, we go down a level. Only the triangles under the last boxes that meet get an exact test."
    }

    fn check(&self) -> Check {
        Check {
            question: "Does a deeper tree find different contacts?",
            answers: &["Yes", "No"],
            right: 1,
            reason: "Boxes only rule out what cannot meet. Depth changes the work, never the result.",
        }
    }

    fn camera(&self) -> Camera {
        view([0.55, 0.0, 0.95], 3.3, -0.2, 0.25)
    }

    fn panel(&mut self, ui: &mut Ui, _: &mut Camera, reveal: bool) {
        ui.add(egui::Slider::new(&mut self.depth, 0..=8).text("Depth of the trees"))
            .on_hover_text("How often each shape is halved into smaller boxes");
        let (counts, sizes) = (self.counts(), self.bends.each_ref().map(|solid| solid.shape.triangles.len() as u64));
        answer(ui, reveal, "Pairs of boxes visited", grouped(counts.descent.box_tests));
        answer(
            ui,
            reveal,
            "Triangles reached",
            format!("{} of {}", counts.reached[0].len() + counts.reached[1].len(), sizes[0] + sizes[1]),
        );
        answer(ui, reveal, "Contact points", counts.contacts.len().to_string());
        section(ui, "Tests needed");
        answer(ui, reveal, "Hierarchies", grouped(counts.descent.box_tests + counts.triangle_tests));
        answer(ui, reveal, "Sweep and prune", grouped(counts.sweep_tests));
        answer(ui, reveal, "All pairs", grouped(sizes[0] * sizes[1]));
    }

    fn draw(&mut self, stage: &mut Stage, reveal: bool) -> String {
        self.bends[1] = self.bends[1].moved(stage.drag("the blue bend", &self.bends[1], theme::SIDES[1]));
        let counts = self.counts();
        stage.solids(&[(&self.bends[0], theme::SIDES[0]), (&self.bends[1], theme::SIDES[1])]);
        for (side, (solid, colour)) in self.bends.iter().zip(theme::SIDES).enumerate().filter(|_| reveal) {
            let mesh = solid.shape.mesh();
            counts.reached[side].iter().for_each(|&index| {
                stage
                    .pen
                    .fill(&mesh.triangle(index).map(|corner| solid.obb.world_point(corner)), theme::veil(colour, 0.45))
            });
            for node in counts
                .descent
                .meeting
                .iter()
                .map(|nodes| nodes[side])
                .collect::<BTreeSet<u32>>()
                .into_iter()
                .map(|node| mesh.nodes[node as usize])
            {
                stage.pen.box_edges(
                    &Obb { center: solid.obb.world_point(node.center()), half: node.half(), ..solid.obb },
                    1.0,
                    stage.pen.colours.text.lerp_to_gamma(colour, 0.4),
                );
            }
        }
        counts.contacts.iter().filter(|_| reveal).for_each(|&point| stage.pen.dot(point, 3.5, theme::OUTLINE));
        format!(
            "At depth {}, {} box tests leave {} triangle pairs, of which {} meet (yellow).",
            self.depth,
            counts.descent.box_tests,
            grouped(counts.triangle_tests),
            counts.contacts.len()
        )
    }

    /// A project holds convex solids, so each bend is saved as its straight pieces.
    fn solids(&self) -> Vec<(String, Solid)> {
        let pieces = |(name, solid): (&str, &Solid)| {
            let sides = solid.shape.triangles.chunks(16).take(STEPS as usize);
            let hull = |faces: &[[u32; 3]]| {
                Solid::hull(
                    &faces
                        .as_flattened()
                        .iter()
                        .map(|&i| solid.obb.world_point(solid.shape.vertices[i as usize]))
                        .collect::<Vec<_>>(),
                )
            };
            (1..)
                .zip(sides.filter_map(hull))
                .map(|(number, piece): (u32, _)| (format!("{name}{number}"), piece))
                .collect::<Vec<_>>()
        };
        ["A", "B"].into_iter().zip(&self.bends).flat_map(pieces).collect()
    }
}
