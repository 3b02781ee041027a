//! Which pairs might touch. Knows only boxes and their numbers.

mod found;
mod grid;
pub mod sorted_list;

use crate::geometry::Aabb;
pub use found::Found;
use grid::Grid;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sorted_list::{Entry, SortedList};

/// When more than one box in this many has changed, starting afresh is cheaper than repairing.
const REBUILD_SHARE: usize = 8;
/// Room is kept for this many later boxes, so that adding one does not copy all the others.
const SPARE_BOXES: usize = 1 << 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// One sorted list for each cell of a sparse grid.
    #[default]
    Grid,
    /// One sorted list for everything.
    Sweep,
    /// Every pair of boxes; the caller then descends their hierarchies.
    Bvh,
    /// Every pair of boxes.
    Brute,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Grid, Self::Sweep, Self::Bvh, Self::Brute];

    pub fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Sweep => "sweep",
            Self::Bvh => "bvh",
            Self::Brute => "brute",
        }
    }
}

enum Index {
    Grid(Grid),
    Sweep(SortedList),
    None,
}

/// Keeps boxes between frames, and reports the overlaps of those that change.
pub struct BroadPhase {
    method: Method,
    /// By number. [`Aabb::EMPTY`] marks an absent box.
    boxes: Vec<Aabb>,
    index: Index,
}

impl BroadPhase {
    pub fn new(method: Method) -> Self {
        let mut empty = Self { method, boxes: Vec::new(), index: Index::None };
        empty.rebuild();
        empty
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// Adds, moves or (with [`Aabb::EMPTY`]) removes boxes, and returns each overlapping pair that
    /// involves one of them, once. `changes` must be sorted by number, without repeats.
    pub fn update(&mut self, changes: &[(u32, Aabb)]) -> Found {
        let Some(&(highest, _)) = changes.last() else { return Found::default() };
        if self.boxes.len() <= highest as usize {
            if self.boxes.is_empty() {
                self.boxes.reserve(highest as usize + SPARE_BOXES);
            }
            self.boxes.resize(highest as usize + 1, Aabb::EMPTY);
        }
        let changed = |id: u32| changes.binary_search_by_key(&id, |change| change.0).is_ok();
        if changes.len() > 1 && changes.len() * REBUILD_SHARE > self.boxes.len() {
            changes.iter().for_each(|&(id, bounds)| self.boxes[id as usize] = bounds);
            self.rebuild();
            let mut found = self.all_pairs();
            if changes.len() < self.boxes.len() {
                found.pairs.retain(|&[a, b]| changed(a) || changed(b));
            }
            return found;
        }
        for &(id, new) in changes {
            let old = std::mem::replace(&mut self.boxes[id as usize], new);
            match &mut self.index {
                Index::Grid(grid) => grid.change(id, &old, &new),
                Index::Sweep(list) => _ = list.change(id, &old, &new),
                Index::None => {}
            }
        }
        let mut found = Found::default();
        for &(id, bounds) in changes {
            // Two movers find each other; the lower one reports it.
            let tests = self.query(&bounds, |other| {
                if other > id || (other < id && !changed(other)) {
                    found.push(id, other);
                }
            });
            found.box_tests += tests;
        }
        found
    }

    /// Calls `visit` once with each box that overlaps `bounds`. Returns the number of box tests.
    pub fn query(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) -> u64 {
        match &self.index {
            _ if bounds.is_empty() => 0,
            Index::Grid(grid) => grid.query(bounds, &mut visit).unwrap_or_else(|| self.scan(bounds, 0, visit)),
            Index::Sweep(list) => list.query(bounds, |entry| visit(entry.id)),
            Index::None => self.scan(bounds, 0, visit),
        }
    }

    fn scan(&self, bounds: &Aabb, from: u32, visit: impl FnMut(u32)) -> u64 {
        let others = &self.boxes[from as usize..];
        (from..).zip(others).filter(|(_, other)| bounds.overlaps(other)).map(|(id, _)| id).for_each(visit);
        others.len() as u64
    }

    fn rebuild(&mut self) {
        let present = (0..).zip(&self.boxes).filter(|(_, bounds)| !bounds.is_empty());
        let entries = present.map(|(id, &bounds)| Entry { id, bounds });
        self.index = match self.method {
            Method::Grid => Index::Grid(Grid::new(entries)),
            Method::Sweep => Index::Sweep(SortedList::new(entries.collect())),
            Method::Bvh | Method::Brute => Index::None,
        };
    }

    fn all_pairs(&self) -> Found {
        match &self.index {
            Index::Grid(grid) => grid.all_pairs(&self.boxes),
            Index::Sweep(list) => {
                let mut found = Found::default();
                found.box_tests = list.sweep(|a, b, overlaps| {
                    if overlaps {
                        found.push(a.id, b.id);
                    }
                });
                found
            }
            Index::None => (0..self.boxes.len() as u32)
                .into_par_iter()
                .fold(Found::default, |mut found, id| {
                    let tests = self.scan(&self.boxes[id as usize], id + 1, |other| found.push(id, other));
                    found.box_tests += tests;
                    found
                })
                .reduce(Found::default, Found::merged),
        }
    }
}

#[cfg(test)]
mod tests;
