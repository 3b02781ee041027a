//! Two bent pipes, their trees, and one descent through those.

use crate::broad_phase::sorted_list::{Entry, SortedList};
use crate::geometry::mesh_pair::{BoxTest, MeshPair};
use crate::geometry::primitives::Profile;
use crate::geometry::triangle::{self, Triangle};
use crate::geometry::{Aabb, Mesh, Obb, SKIN, Solid, Soup, Vec3, turn_from_degrees};
use crate::viewer::classroom::inputs::{Input, Quantity};
use std::collections::BTreeSet;

const STRAIGHTS: u32 = 8;
const SIDES: usize = 8;
pub const BENDS: [f64; 2] = [10.0, 270.0];
pub const NAMES: [&str; 2] = ["A", "B"];

/// Before any turn it runs along X through its middle, and both ends bend down.
#[derive(Clone, Copy, PartialEq)]
pub struct Pipe {
    pub middle: Vec3,
    pub degrees: Vec3,
    pub length: f64,
    pub radius: f64,
    /// How far it turns from end to end, in degrees.
    pub bend: f64,
}

impl Pipe {
    pub fn inputs(&mut self, owner: &str) -> [Input<'_>; 5] {
        [
            Input::vector(format!("{owner} middle"), Quantity::Position, &mut self.middle),
            Input::turn(owner, &mut self.degrees),
            Input::number(format!("{owner} length"), Quantity::Size, &mut self.length),
            Input::number(format!("{owner} radius"), Quantity::Size, &mut self.radius),
            Input::number(format!("{owner} bend"), Quantity::Degrees(BENDS), &mut self.bend),
        ]
    }

    /// About its middle, but already turned, so that its tree is aligned with the world's axes.
    fn soup(&self) -> Soup {
        let turn = turn_from_degrees(self.degrees.into());
        let arc = self.length / self.bend.to_radians();
        let station = |step: u32| {
            let (sine, cosine) = (self.bend * (f64::from(step) / f64::from(STRAIGHTS) - 0.5)).to_radians().sin_cos();
            let outward = Vec3::new(sine, 0.0, cosine);
            [(outward - Vec3::Z) * arc, outward, Vec3::NEG_Y].map(|vector| turn * vector)
        };
        Profile::circle(self.radius, SIDES).loft(&Vec::from_iter((0..=STRAIGHTS).map(station)))
    }

    /// A project holds convex solids, so a bend is saved as its straight pieces.
    pub fn pieces(&self) -> Vec<Solid> {
        let vertices = self.soup().vertices;
        let hulls = vertices.windows(2 * SIDES).step_by(SIDES).filter_map(Solid::hull);
        hulls.map(|piece| piece.moved(self.middle)).collect()
    }
}

/// A box of a tree. The root is number 1, and the children of number n are 2n and 2n + 1.
#[derive(Clone, Copy)]
pub struct Branch {
    pub node: u32,
    pub number: u32,
    /// In the world.
    pub bounds: Aabb,
}

impl Branch {
    pub fn level(&self) -> usize {
        self.number.ilog2() as usize
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Setup {
    /// As their trees were built.
    pub pipes: [Pipe; 2],
    pub depth: usize,
    /// How B is bent now, and whether its boxes have been fitted to that.
    pub bend_of_b: f64,
    pub is_refitted: bool,
}

pub struct Study {
    pub solids: [Option<Solid>; 2],
    /// In the order of their trees' leaves.
    pub triangles: [Vec<Triangle>; 2],
    /// Down to the chosen depth.
    pub trees: [Vec<Branch>; 2],
    pub tests: Vec<BoxTest>,
    /// The triangles of each shape under the boxes that still meet.
    pub reached: [BTreeSet<usize>; 2],
    pub triangle_tests: usize,
    pub contacts: Vec<Vec3>,
    /// What testing every pair of triangles finds.
    pub true_contacts: Vec<Vec3>,
    pub sweep_tests: usize,
}

impl Study {
    pub fn new(setup: Setup) -> Self {
        let Setup { pipes, depth, bend_of_b, is_refitted } = setup;
        let [of_a, built] = pipes.map(|pipe| pipe.soup()).map(|soup| Mesh::new(soup.vertices.into(), &soup.triangles));
        let now = [pipes[0], Pipe { bend: bend_of_b, ..pipes[1] }];
        let refitted = built.refitted(now[1].soup().vertices.into());
        let of_b = if is_refitted { &refitted } else { &built };
        let triangles = [(&of_a, pipes[0].middle), (&refitted, pipes[1].middle)].map(|(mesh, middle)| {
            Vec::from_iter((0..mesh.indices.len()).map(|index| mesh.triangle(index).map(|corner| corner + middle)))
        });

        let frame = |center: Vec3| Obb::aligned(Aabb::around(center, Vec3::ZERO));
        let pair = MeshPair {
            a: &of_a,
            b: of_b,
            a_frame: frame(pipes[0].middle - pipes[1].middle),
            world: frame(pipes[1].middle),
        };
        let mut tests = Vec::new();
        let descent = pair.descend_showing(depth, SKIN, |test| tests.push(test));
        let mut exact = Vec::new();
        for [a, b] in descent.meeting {
            exact.extend(of_a.triangles_under(a).flat_map(|i| of_b.triangles_under(b).map(move |j| [i, j])));
        }
        let contact = |[i, j]: [usize; 2]| Some(triangle::meeting(&triangles[0][i], &triangles[1][j])?.middle());
        let all = (0..triangles[0].len()).flat_map(|i| (0..triangles[1].len()).map(move |j| [i, j]));
        Self {
            solids: now.map(|pipe| Some(Solid::from_soup(&pipe.soup())?.moved(pipe.middle))),
            trees: [branches(&of_a, pipes[0].middle, depth), branches(of_b, pipes[1].middle, depth)],
            tests,
            reached: [0, 1].map(|side| exact.iter().map(|pair| pair[side]).collect()),
            triangle_tests: exact.len(),
            contacts: exact.iter().copied().filter_map(contact).collect(),
            true_contacts: all.filter_map(contact).collect(),
            sweep_tests: sweep_tests(&triangles),
            triangles,
        }
    }

    /// The two boxes of a test.
    pub fn branches_of(&self, test: &BoxTest) -> [Branch; 2] {
        [0, 1].map(|side| {
            let found = self.trees[side].iter().find(|branch| branch.node == test.nodes[side]);
            *found.expect("the descent goes no deeper than the trees")
        })
    }

    pub fn names_of(&self, test: &BoxTest) -> [String; 2] {
        let [a, b] = self.branches_of(test);
        [format!("A{}", a.number), format!("B{}", b.number)]
    }
}

fn branches(mesh: &Mesh, middle: Vec3, depth: usize) -> Vec<Branch> {
    let branch =
        |node: u32, number: u32| Branch { node, number, bounds: mesh.nodes[node as usize].bounds().moved(middle) };
    let mut found = vec![branch(0, 1)];
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        if let Some([left, right]) = mesh.nodes[parent.node as usize].children()
            && parent.level() < depth
        {
            found.extend([branch(left, 2 * parent.number), branch(right, 2 * parent.number + 1)]);
        }
        next += 1;
    }
    found
}

/// Sweep and prune over the same triangles, counting the tests between the two shapes.
fn sweep_tests(triangles: &[Vec<Triangle>; 2]) -> usize {
    let entries = (0..)
        .zip(triangles)
        .flat_map(|(id, own)| own.iter().map(move |&corners| Entry { id, bounds: Aabb::of(corners) }));
    let mut tests = 0;
    SortedList::new(entries.collect()).sweep(|a, b, _| tests += usize::from(a.id != b.id));
    tests
}
