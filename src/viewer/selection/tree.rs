//! The rows of the model tree: by file, storey and class.

use super::state::Selection;
use crate::model::rules::pattern::Pattern;
use crate::model::{Building, ElementId};
use crate::scene::{Added, Layout, Removed};
use crate::viewer::document::ProjectOpened;
use bevy::ecs::prelude::*;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Files, storeys and classes come before the elements themselves.
pub const LEAF_DEPTH: usize = 3;
/// A search that finds no more than this opens every branch.
const FEW: usize = 300;

#[derive(Event, Clone, Debug)]
pub enum TreeAction {
    Search(String),
    /// Folds or unfolds the branch at this depth that starts with this element.
    Toggle(usize, ElementId),
    /// The tree has made the selection itself, so it need not scroll there.
    Stay,
    /// The panel has scrolled to [`Tree::scroll_to`].
    Scrolled,
}

#[derive(Clone)]
pub struct Node {
    pub depth: usize,
    /// Its elements, as a range of [`Tree::order`].
    pub members: Range<usize>,
    pub is_open: bool,
}

#[derive(Resource, Default)]
pub struct Tree {
    pub search: String,
    /// The elements that the search finds, in tree order.
    pub order: Vec<ElementId>,
    pub rows: Vec<Node>,
    pub scroll_to: Option<usize>,
    /// Branches whose state is not the usual one, each by depth and first element.
    toggled: FxHashSet<(usize, ElementId)>,
    /// The selected element that the tree last showed.
    followed: Option<ElementId>,
    /// It is only built while it is shown, so changes are remembered until then.
    is_current: bool,
}

pub(super) fn act(action: On<TreeAction>, layout: Res<Layout>, selection: Res<Selection>, mut tree: ResMut<Tree>) {
    match action.event().clone() {
        TreeAction::Search(text) => {
            tree.search = text;
            tree.is_current = false;
        }
        TreeAction::Toggle(depth, first) => tree.toggle(&layout.building, depth, first),
        TreeAction::Stay => tree.followed = selection.elements.first().copied(),
        TreeAction::Scrolled => tree.scroll_to = None,
    }
}

pub(super) fn forget(opened: On<ProjectOpened>, mut tree: ResMut<Tree>) {
    let search = if opened.continues { std::mem::take(&mut tree.search) } else { String::new() };
    *tree = Tree { search, ..Tree::default() };
}

pub(super) fn notice_changes(
    mut added: MessageReader<Added>,
    mut removed: MessageReader<Removed>,
    mut tree: ResMut<Tree>,
) {
    if added.read().count() + removed.read().count() > 0 {
        tree.is_current = false;
    }
}

pub(super) fn refresh(layout: Res<Layout>, selection: Res<Selection>, mut tree: ResMut<Tree>) {
    if !tree.is_current {
        tree.build(&layout);
    }
    let selected = selection.elements.first().copied();
    if selected != tree.followed {
        tree.followed = selected;
        tree.scroll_to = selected.and_then(|id| tree.open_down_to(&layout.building, id));
    }
}

/// What the elements of one branch at this depth have in common.
fn level(building: &Building, id: ElementId, depth: usize) -> (u32, &str) {
    match depth {
        0 => (building.element(id).file, ""),
        // A file lists its storeys from the lowest up.
        1 => (building.facts(id).storey.unwrap_or(u32::MAX), building.storey_name(id)),
        _ => (0, &building.class(id).name),
    }
}

impl Tree {
    fn build(&mut self, layout: &Layout) {
        let building = &layout.building;
        let words: Vec<Pattern> = self.search.split_whitespace().map(Pattern::part).collect();
        let is_found = |&id: &ElementId| {
            let facts = building.facts(id);
            let texts = [&facts.name, &facts.id, &facts.tag, &facts.system, &building.class(id).name];
            words.iter().all(|word| texts.iter().any(|text| word.matches(text)))
        };
        self.order = layout.present().collect::<Vec<_>>().into_par_iter().filter(is_found).collect();
        self.order.par_sort_by_key(|&id| [0, 1, 2].map(|depth| level(building, id, depth)));
        self.is_current = true;
        self.lay_out(building);
    }

    fn toggle(&mut self, building: &Building, depth: usize, first: ElementId) {
        if !self.toggled.remove(&(depth, first)) {
            self.toggled.insert((depth, first));
        }
        self.lay_out(building);
    }

    /// Opens the branches above an element, and returns its row.
    fn open_down_to(&mut self, building: &Building, id: ElementId) -> Option<usize> {
        let place = self.order.iter().position(|&other| other == id)?;
        loop {
            let row = self.rows.iter().rposition(|node| node.members.contains(&place))?;
            let Node { depth, members, .. } = self.rows[row].clone();
            if depth == LEAF_DEPTH {
                return Some(row);
            }
            self.toggle(building, depth, self.order[members.start]);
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
            let count = if depth == LEAF_DEPTH { 1 } else { self.order[rest.clone()].partition_point(alike) };
            let members = rest.start..rest.start + count;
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
