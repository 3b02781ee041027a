//! Many elements on one spot.
//!
//! Five thousand copies make twelve million pairs that all say the same thing. Each copy is instead
//! tested against the first of its stack, and only that one against the rest of the building.

use crate::geometry::Aabb;
use crate::model::{ElementId, Pair};
use crate::words::counted;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// This many elements with one box are a stack.
const STACK_SIZE: usize = 64;
/// Boxes are compared on a grid this fine.
const GRID: f64 = 0.01;
/// The grid is set off round numbers by this share of a cell, since so many boxes end on them.
const GRID_OFFSET: f64 = 0.37;

#[derive(Default)]
pub(super) struct Stacks {
    members: FxHashSet<ElementId>,
    count: usize,
}

impl Stacks {
    /// Empties the boxes of all but the first of each stack, and returns the pairs to test in their stead.
    pub fn thin_out(&mut self, boxes: &mut [(u32, Aabb)]) -> Vec<Pair> {
        let key = |bounds: &Aabb| {
            let cells =
                [bounds.min, bounds.max].map(|corner| (corner / GRID + GRID_OFFSET).to_array().map(|part| part as i64));
            xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&cells))
        };
        let present = boxes.par_iter().enumerate().filter(|(_, (_, bounds))| !bounds.is_empty());
        let mut keyed: Vec<(u64, usize)> = present.map(|(place, (_, bounds))| (key(bounds), place)).collect();
        keyed.par_sort_unstable();
        *self = Self::default();
        let mut pairs = Vec::new();
        for stack in keyed.chunk_by(|a, b| a.0 == b.0).filter(|stack| stack.len() >= STACK_SIZE) {
            self.count += 1;
            self.members.extend(stack.iter().map(|&(_, place)| ElementId(boxes[place].0)));
            for &(_, place) in &stack[1..] {
                boxes[place].1 = Aabb::EMPTY;
                pairs.push([boxes[stack[0].1].0, boxes[place].0].map(ElementId));
            }
        }
        pairs
    }

    pub fn holds(&self, id: ElementId) -> bool {
        self.members.contains(&id)
    }

    pub fn warning(&self) -> Option<String> {
        let (elements, stacks) = (counted(self.members.len(), "element"), counted(self.count, "stack"));
        (self.count > 0)
            .then(|| format!("{elements} coincide in {stacks}; each was checked only against the first of its stack"))
    }
}
