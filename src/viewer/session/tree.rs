//! The rows of the model tree: by file, storey and class.

use crate::model::pattern::Pattern;
use crate::model::{Building, ElementId};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Files, storeys and classes come before the elements themselves.
pub const LEAF_DEPTH: usize = 3;
/// A search that finds no more than this opens every branch.
const FEW: usize = 300;

#[derive(Clone)]
pub struct Node {
    pub depth: usize,
    /// Its elements, as a range of [`Tree::order`].
    pub members: Range<usize>,
    pub is_open: bool,
}

#[derive(Default)]
pub struct Tree {
    pub search: String,
    /// The elements that the search finds, in tree order.
    pub order: Vec<ElementId>,
    pub rows: Vec<Node>,
    /// Branches whose state is not the usual one, each by depth and first element.
    toggled: FxHashSet<(usize, ElementId)>,
    built_from: Option<(String, usize)>,
    /// The selected element that the tree last showed, or selected itself.
    pub followed: Option<ElementId>,
}

fn level(building: &Building, id: ElementId, depth: usize) -> (u32, &str) {
    match depth {
        0 => (building.element(id).file, ""),
        1 => (0, building.storey_name(id)),
        _ => (0, &building.class(id).name),
    }
}

impl Tree {
    /// `removed` are the deleted typed-in elements.
    pub fn refresh(&mut self, building: &Building, removed: &[ElementId]) {
        let key = Some((self.search.clone(), building.elements.len() - removed.len()));
        if key == self.built_from {
            return;
        }
        self.built_from = key;
        let words: Vec<Pattern> = self.search.split_whitespace().map(Pattern::part).collect();
        let is_found = |&id: &ElementId| {
            let facts = building.facts(id);
            let texts = [&facts.name, &facts.id, &facts.tag, &facts.system, &building.class(id).name];
            !removed.contains(&id) && words.iter().all(|word| texts.iter().any(|text| word.matches(text)))
        };
        self.order = building.ids().into_par_iter().filter(is_found).collect();
        self.order.par_sort_by_key(|&id| [0, 1, 2].map(|depth| level(building, id, depth)));
        self.lay_out(building);
    }

    pub fn toggle(&mut self, building: &Building, node: &Node) {
        let key = (node.depth, self.order[node.members.start]);
        if !self.toggled.remove(&key) {
            self.toggled.insert(key);
        }
        self.lay_out(building);
    }

    /// When the selected element is a new one, opens the branches above it and returns its row.
    pub fn follow(&mut self, building: &Building, selected: Option<ElementId>) -> Option<usize> {
        let before = std::mem::replace(&mut self.followed, selected);
        let id = selected.filter(|_| selected != before)?;
        let place = self.order.iter().position(|&other| other == id)?;
        loop {
            let row = self.rows.iter().rposition(|node| node.members.contains(&place))?;
            match self.rows[row].clone() {
                Node { depth: LEAF_DEPTH, .. } => return Some(row),
                branch => self.toggle(building, &branch),
            }
        }
    }

    fn lay_out(&mut self, building: &Building) {
        self.rows.clear();
        self.add_rows(building, 0, 0..self.order.len());
    }

    fn add_rows(&mut self, building: &Building, depth: usize, mut rest: Range<usize>) {
        while !rest.is_empty() {
            let first = self.order[rest.start];
            let alike = |&id: &ElementId| level(building, id, depth) == level(building, first, depth);
            let members = rest.start
                ..rest.start + if depth == LEAF_DEPTH { 1 } else { self.order[rest.clone()].partition_point(alike) };
            let usually_open = depth == 0 || (!self.search.is_empty() && self.order.len() <= FEW);
            let is_open = depth < LEAF_DEPTH && usually_open != self.toggled.contains(&(depth, first));
            rest.start = members.end;
            self.rows.push(Node { depth, members: members.clone(), is_open });
            if is_open {
                self.add_rows(building, depth + 1, members);
            }
        }
    }
}
