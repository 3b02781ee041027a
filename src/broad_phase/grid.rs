//! Sweep and prune in each cell of a sparse grid.
//!
//! One global list degenerates in a building, where thousands of elements share a few coordinates.
//! A pair is reported only in the cell that holds the greater of its two minima on each axis, so no
//! set is needed to drop repeats.

use super::Found;
use super::sorted_list::{Entry, SortedList};
use crate::geometry::{Aabb, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// About a room, so that most elements lie in one or two cells.
const CELL_SIZE: f64 = 4.0;
/// Cell walls are set off round numbers, where so many elements start and end.
const CELL_OFFSET: f64 = 0.371;
/// A box over more cells than this, such as terrain, goes in a short list that every mover checks.
const MAX_CELLS: i64 = 2048;

type Cell = [i32; 3];

#[inline]
fn cell_of(point: Vec3) -> Cell {
    // A cast rounds toward zero; the bias makes that a floor without a call into the maths library.
    const BIAS: i64 = 1 << 30;
    ((point + CELL_OFFSET) / CELL_SIZE + BIAS as f64)
        .to_array()
        .map(|part| ((part as i64).clamp(0, 2 * BIAS) - BIAS) as i32)
}

/// The block of cells that a box touches.
#[derive(Clone, Copy)]
struct Span {
    low: Cell,
    high: Cell,
}

impl Span {
    /// `None` for an empty or terrain-sized box.
    #[inline]
    fn of(bounds: &Aabb) -> Option<Self> {
        if bounds.is_empty() {
            return None;
        }
        let (low, high) = (cell_of(bounds.min), cell_of(bounds.max));
        let count = (0..3).fold(1i64, |count, k| count.saturating_mul(i64::from(high[k]) - i64::from(low[k]) + 1));
        (count <= MAX_CELLS).then_some(Self { low, high })
    }

    fn holds(&self, cell: Cell) -> bool {
        (0..3).all(|k| self.low[k] <= cell[k] && cell[k] <= self.high[k])
    }

    #[inline]
    fn for_each(&self, mut visit: impl FnMut(Cell)) {
        for x in self.low[0]..self.high[0] + 1 {
            for y in self.low[1]..self.high[1] + 1 {
                (self.low[2]..self.high[2] + 1).for_each(|z| visit([x, y, z]));
            }
        }
    }
}

#[derive(Default)]
pub struct Grid {
    cells: FxHashMap<Cell, SortedList>,
    large: SortedList,
}

impl Grid {
    pub fn new(entries: impl Iterator<Item = Entry>) -> Self {
        let (mut cells, mut large) = (FxHashMap::<Cell, Vec<Entry>>::default(), Vec::new());
        for entry in entries {
            match Span::of(&entry.bounds) {
                Some(span) => span.for_each(|cell| cells.entry(cell).or_default().push(entry)),
                None => large.push(entry),
            }
        }
        let cells = cells.into_par_iter().map(|(cell, entries)| (cell, SortedList::new(entries))).collect();
        Self { cells, large: SortedList::new(large) }
    }

    pub fn change(&mut self, id: u32, old: &Aabb, new: &Aabb) {
        let (before, after) = (Span::of(old), Span::of(new));
        if before.is_none() || after.is_none() {
            let if_large = |span: Option<Span>, bounds: &Aabb| span.map_or(*bounds, |_| Aabb::EMPTY);
            self.large.change(id, &if_large(before, old), &if_large(after, new));
        }
        if let Some(span) = before {
            span.for_each(|cell| {
                let stays = after.is_some_and(|after| after.holds(cell));
                let list = self.cells.get_mut(&cell).expect("a box is in every cell of its span");
                list.change(id, old, if stays { new } else { &Aabb::EMPTY });
                if list.entries().is_empty() {
                    self.cells.remove(&cell);
                }
            });
        }
        if let Some(span) = after {
            span.for_each(|cell| {
                if !before.is_some_and(|before| before.holds(cell)) {
                    self.cells.entry(cell).or_default().change(id, &Aabb::EMPTY, new);
                }
            });
        }
    }

    /// Visits the boxes that overlap `bounds` and returns the number of tests, or `None` without
    /// visiting any when `bounds` is so large that a plain scan is quicker.
    pub fn query(&self, bounds: &Aabb, visit: &mut impl FnMut(u32)) -> Option<u64> {
        let span = Span::of(bounds)?;
        let mut tests = self.large.query(bounds, |entry| visit(entry.id));
        span.for_each(|cell| {
            if let Some(list) = self.cells.get(&cell) {
                tests += list.query(bounds, |entry| {
                    if cell_of(bounds.min.max(entry.bounds.min)) == cell {
                        visit(entry.id);
                    }
                });
            }
        });
        Some(tests)
    }

    pub fn all_pairs(&self, boxes: &[Aabb]) -> Found {
        let in_cell = |mut found: Found, (&cell, list): (&Cell, &SortedList)| {
            let tests = list.sweep(|a, b, overlaps| {
                if overlaps && cell_of(a.bounds.min.max(b.bounds.min)) == cell {
                    found.push(a.id, b.id);
                }
            });
            found.box_tests += tests;
            found
        };
        let with_large = |mut found: Found, large: &Entry| {
            for (id, other) in (0..).zip(boxes) {
                if large.bounds.overlaps(other) && (id > large.id || Span::of(other).is_some()) {
                    found.push(large.id, id);
                }
            }
            found.box_tests += boxes.len() as u64;
            found
        };
        let small = self.cells.par_iter().fold(Found::default, in_cell);
        small
            .chain(self.large.entries().par_iter().fold(Found::default, with_large))
            .reduce(Found::default, Found::merged)
    }
}
