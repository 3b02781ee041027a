//! The elements that do not stand as their files have them, with an index of where they do.

use crate::geometry::{Aabb, Solid};
use crate::model::{Edit, ElementId};
use parry3d::partitioning::Bvh;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(super) struct Placed {
    pub edit: Edit,
    pub solid: Solid,
    /// Its leaf in the index; `None` for an element that is not present.
    leaf: Option<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Overlay {
    placed: FxHashMap<ElementId, Placed>,
    index: Bvh,
    /// By leaf. The index keeps a list as long as its highest leaf, so leaves are not element ids.
    owners: Vec<ElementId>,
    free_leaves: Vec<u32>,
}

impl Overlay {
    #[inline]
    pub fn get(&self, id: ElementId) -> Option<&Placed> {
        self.placed.get(&id)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (ElementId, &Placed)> {
        self.placed.iter().map(|(&id, placed)| (id, placed))
    }

    /// How many of its elements are not present.
    pub fn absent_count(&self) -> usize {
        self.placed.len() + self.free_leaves.len() - self.owners.len()
    }

    pub fn insert(&mut self, id: ElementId, edit: Edit, solid: Solid) {
        self.remove(id);
        let leaf = (!edit.removed).then(|| self.free_leaves.pop().unwrap_or(self.owners.len() as u32));
        if let Some(leaf) = leaf {
            match self.owners.get_mut(leaf as usize) {
                Some(owner) => *owner = id,
                None => self.owners.push(id),
            }
            let bounds = solid.reach();
            self.index.insert(parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max), leaf);
        }
        self.placed.insert(id, Placed { edit, solid, leaf });
    }

    pub fn remove(&mut self, id: ElementId) {
        if let Some(leaf) = self.placed.remove(&id).and_then(|placed| placed.leaf) {
            self.index.remove(leaf);
            self.free_leaves.push(leaf);
        }
    }

    /// The elements that are present and whose box, with every box above it in the index, passes `accept`.
    pub fn search<'a>(&'a self, accept: impl Fn(&Aabb) -> bool + 'a) -> impl Iterator<Item = ElementId> + 'a {
        let leaves = self.index.leaves(move |node| accept(&Aabb { min: node.mins(), max: node.maxs() }));
        leaves.map(|leaf| self.owners[leaf as usize])
    }
}
