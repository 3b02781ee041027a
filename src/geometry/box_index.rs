//! Boxes that come and go, each with a tag, and a search among them.

use super::Aabb;
use parry3d::partitioning::Bvh;

#[derive(Clone)]
pub struct BoxIndex<Tag> {
    tree: Bvh,
    /// By leaf. The tree keeps a list as long as its highest leaf, so leaves are not tags.
    tags: Vec<Tag>,
    free_leaves: Vec<u32>,
}

impl<Tag> Default for BoxIndex<Tag> {
    fn default() -> Self {
        Self { tree: Bvh::default(), tags: Vec::new(), free_leaves: Vec::new() }
    }
}

impl<Tag: Copy> BoxIndex<Tag> {
    pub fn count(&self) -> usize {
        self.tags.len() - self.free_leaves.len()
    }

    /// Returns the leaf by which it can be removed.
    pub fn insert(&mut self, bounds: &Aabb, tag: Tag) -> u32 {
        let leaf = self.free_leaves.pop().unwrap_or(self.tags.len() as u32);
        match self.tags.get_mut(leaf as usize) {
            Some(own) => *own = tag,
            None => self.tags.push(tag),
        }
        self.tree.insert(parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max), leaf);
        leaf
    }

    pub fn remove(&mut self, leaf: u32) {
        self.tree.remove(leaf);
        self.free_leaves.push(leaf);
    }

    /// The tags of the boxes that, with every box above them in the tree, pass `accept`.
    pub fn search<'a>(&'a self, accept: impl Fn(&Aabb) -> bool + 'a) -> impl Iterator<Item = Tag> + 'a {
        let leaves = self.tree.leaves(move |node| accept(&Aabb { min: node.mins(), max: node.maxs() }));
        leaves.map(|leaf| self.tags[leaf as usize])
    }

    /// The tags of the boxes that overlap any of these, each as often as it does.
    pub fn near<'a>(&'a self, boxes: &'a [Aabb]) -> impl Iterator<Item = Tag> + 'a {
        boxes.iter().flat_map(|bounds| self.search(|other| other.overlaps(bounds)))
    }
}
