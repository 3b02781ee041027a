//! The elements that do not stand as their files have them, with an index of where they do.
//!
//! Copies share most of it, so that a copy costs only as much as what has changed lately.

use crate::geometry::{Aabb, BoxIndex, Solid};
use crate::layered::is_due;
use crate::model::{Edit, ElementId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Placed {
    pub edit: Edit,
    pub solid: Solid,
    /// Its leaf in the index; `None` for an element that is not present.
    leaf: Option<u32>,
}

#[derive(Clone, Default)]
struct Layer {
    placed: FxHashMap<ElementId, Placed>,
    index: BoxIndex<ElementId>,
}

impl Layer {
    fn insert(&mut self, id: ElementId, edit: Edit, solid: Solid) {
        let leaf = (!edit.removed).then(|| self.index.insert(&solid.reach(), id));
        self.placed.insert(id, Placed { edit, solid, leaf });
    }

    fn remove(&mut self, id: ElementId) {
        if let Some(leaf) = self.placed.remove(&id).and_then(|placed| placed.leaf) {
            self.index.remove(leaf);
        }
    }

    fn absent_count(&self) -> usize {
        self.placed.len() - self.index.count()
    }
}

#[derive(Clone, Default)]
pub(super) struct Overlay {
    shared: Arc<Layer>,
    own: Layer,
    /// The elements for which what is shared no longer holds.
    outdated: FxHashSet<ElementId>,
}

impl Overlay {
    #[inline]
    pub fn get(&self, id: ElementId) -> Option<&Placed> {
        match self.shared.placed.get(&id) {
            Some(placed) if !self.outdated.contains(&id) => Some(placed),
            _ => self.own.placed.get(&id),
        }
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (ElementId, &Placed)> {
        let shared = self.shared.placed.iter().filter(|(id, _)| !self.outdated.contains(id));
        shared.chain(&self.own.placed).map(|(&id, placed)| (id, placed))
    }

    /// How many of its elements are not present.
    pub fn absent_count(&self) -> usize {
        let outdated = self.outdated.iter().filter(|id| self.shared.placed[id].edit.removed).count();
        self.shared.absent_count() - outdated + self.own.absent_count()
    }

    pub fn insert(&mut self, id: ElementId, edit: Edit, solid: Solid) {
        self.remove(id);
        if !is_due(&self.shared, self.shared.placed.len(), self.own.placed.len()) {
            return self.own.insert(id, edit, solid);
        }
        let shared = Arc::make_mut(&mut self.shared);
        for id in std::mem::take(&mut self.outdated) {
            shared.remove(id);
        }
        for (id, placed) in std::mem::take(&mut self.own).placed {
            shared.insert(id, placed.edit, placed.solid);
        }
        shared.insert(id, edit, solid);
    }

    pub fn remove(&mut self, id: ElementId) {
        self.own.remove(id);
        if self.shared.placed.contains_key(&id) {
            self.outdated.insert(id);
        }
    }

    /// The elements that are present and whose box, with every box above it in the index, passes `accept`.
    pub fn search<'a>(&'a self, accept: &'a impl Fn(&Aabb) -> bool) -> impl Iterator<Item = ElementId> + 'a {
        let shared = self.shared.index.search(accept).filter(|id| !self.outdated.contains(id));
        shared.chain(self.own.index.search(accept))
    }
}
