//! A floor of ten elements, small enough to draw every pair.

use crate::broad_phase::Method;
use crate::broad_phase::sorted_list::{Entry, SortedList};
use crate::geometry::primitives::Profile;
use crate::geometry::{Obb, Solid, Vec3};
use crate::lessons::funnel::{Funnel, Sieve};
use crate::viewer::classroom::inputs::Block;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::theme;

pub const NAMES: [&str; 10] = ["W1", "D1", "D2", "T1", "B1", "P1", "U1", "C1", "C2", "C3"];
/// The columns, which come last, are round.
const FIRST_ROUND: usize = 7;
pub const BLOCKS: [Block; 10] = [
    Block::in_plan([3.0, 6.2], [2.8, 0.15], 0.0),
    Block::in_plan([1.8, 4.7], [2.2, 0.25], 55.0),
    Block::in_plan([3.4, 3.9], [1.8, 0.2], 55.0),
    Block::in_plan([7.05, 2.3], [0.85, 0.4], 0.0),
    Block::in_plan([8.2, 5.6], [2.2, 0.2], -20.0),
    Block::in_plan([9.2, 4.2], [1.8, 0.12], 75.0),
    Block::in_plan([3.2, 1.0], [1.0, 0.6], 0.0),
    Block::in_plan([5.6, 1.3], [0.8, 0.8], 0.0),
    Block::in_plan([0.9, 1.4], [0.5, 0.5], 0.0),
    Block::in_plan([6.6, 4.7], [0.4, 0.4], 0.0),
];

pub fn solids(blocks: &[Block]) -> Vec<Solid> {
    let solid = |(index, block): (usize, &Block)| {
        let obb = block.obb();
        let ring = |z: f64| [obb.world_point(Vec3::Z * z), obb.axis(0) * obb.half.x, obb.axis(1) * obb.half.y];
        let round = || Solid::along(&Profile::circle(1.0, 24).loft(&[ring(-obb.half.z), ring(obb.half.z)]), obb.axes);
        (index >= FIRST_ROUND).then(round).flatten().unwrap_or_else(|| block.solid())
    };
    blocks.iter().enumerate().map(solid).collect()
}

pub struct Floor {
    pub solids: Vec<Solid>,
    pub funnel: Funnel,
}

impl Floor {
    pub fn new(blocks: &[Block]) -> Self {
        let solids = solids(blocks);
        Self { funnel: Funnel::of(&solids, Method::Sweep), solids }
    }

    /// Those left after a sieve, each with its lower number first.
    pub fn pairs(&self, sieve: Sieve) -> Vec<[u32; 2]> {
        let count = self.solids.len() as u32;
        match self.funnel.pairs(sieve) {
            Some(pairs) => pairs.to_vec(),
            None if sieve == Sieve::Sweep => {
                let entries = (0..).zip(&self.funnel.boxes).map(|(id, &bounds)| Entry { id, bounds });
                let mut pairs = Vec::new();
                SortedList::new(entries.collect()).sweep(|a, b, _| pairs.push([a.id.min(b.id), a.id.max(b.id)]));
                pairs
            }
            None => (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect(),
        }
    }

    /// The elements, each in the box that this sieve looks at.
    pub fn draw(&self, stage: &Stage, sieve: Sieve) {
        let pen = &stage.pen;
        stage.solids(&Vec::from_iter(self.solids.iter().map(|solid| (solid, theme::SIDES[1]))));
        for (solid, bounds) in self.solids.iter().zip(&self.funnel.boxes) {
            match sieve {
                Sieve::Sweep | Sieve::AlignedBoxes => pen.box_edges(&Obb::aligned(*bounds), 1.0, pen.colours.quiet),
                Sieve::TurnedBoxes => pen.box_edges(&solid.obb, 1.4, pen.colours.text),
                Sieve::Everything | Sieve::Shapes => {}
            }
        }
    }

    /// A line for each pair that is left, and a dashed one for each that this sieve has dropped.
    pub fn draw_pairs(&self, stage: &Stage, sieve: Sieve, before: Option<Sieve>) {
        let ends = |pair: &[u32; 2]| pair.map(|id| self.solids[id as usize].obb.center);
        let left = self.pairs(sieve);
        let earlier = before.filter(|&before| before != Sieve::Everything).map(|before| self.pairs(before));
        for dropped in earlier.iter().flatten().filter(|pair| !left.contains(pair)) {
            stage.pen.dashed(ends(dropped), 1.4, theme::GOOD);
        }
        for pair in &left {
            stage.pen.line(ends(pair), if sieve == Sieve::Everything { 0.8 } else { 2.2 }, theme::WRONG);
        }
    }
}
