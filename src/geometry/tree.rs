//! The bounding volume hierarchy of one shape.
//!
//! Each shell is a subtree, so a query can start at the shell it is about. Parry's `Bvh` does not
//! offer that, nor the depth-limited descent that the reference broad phase and its lesson use.

use super::{Aabb, Vec3};
use std::ops::Range;

pub const LEAF_SIZE: usize = 4;
/// Past this depth splits go by the median, which bounds the depth on lopsided meshes.
const MIDPOINT_DEPTH: usize = 24;

/// A box in `f32`, padded to cover the rounding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    center: [f32; 3],
    half: [f32; 3],
    /// The first triangle of a leaf, or the first of two adjacent children.
    first: u32,
    /// Zero for an inner node.
    count: u32,
}

impl Node {
    fn new(bounds: &Aabb, first: usize, count: usize) -> Self {
        let padding = bounds.min.abs().max(bounds.max.abs()) * 2e-7 + 1e-9;
        let (center, half) = (bounds.center().as_vec3(), (bounds.size() * 0.5 + padding).as_vec3());
        Self { center: center.to_array(), half: half.to_array(), first: first as u32, count: count as u32 }
    }

    #[inline]
    pub fn center(&self) -> Vec3 {
        Vec3::from_array(self.center.map(f64::from))
    }

    #[inline]
    pub fn half(&self) -> Vec3 {
        Vec3::from_array(self.half.map(f64::from))
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.center(), self.half())
    }

    #[inline]
    pub fn children(&self) -> Option<[u32; 2]> {
        (self.count == 0).then_some([self.first, self.first + 1])
    }

    /// The triangles of a leaf.
    #[inline]
    pub fn triangles(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

/// Something to sort into the tree.
pub(super) struct Item<T> {
    pub bounds: Aabb,
    pub value: T,
}

/// A group's index as given, and its items.
type Group<T> = Item<(usize, Vec<Item<T>>)>;

/// A tree whose root is node 0.
pub(super) struct Built<T> {
    pub nodes: Vec<Node>,
    /// The leaves' contents, group after group.
    pub values: Vec<T>,
    /// For each group, in the order of `values`: its index as given, its root and its range.
    pub groups: Vec<(usize, u32, Range<usize>)>,
}

pub(super) fn build<T: Copy>(groups: Vec<Vec<Item<T>>>) -> Built<T> {
    let total: usize = groups.iter().map(Vec::len).sum();
    let item = |value: (usize, Vec<Item<T>>)| Item { bounds: Aabb::of_boxes(value.1.iter().map(|i| i.bounds)), value };
    let mut groups: Vec<_> = groups.into_iter().enumerate().map(item).collect();
    let mut built = Built { nodes: vec![Node::default()], values: Vec::with_capacity(total), groups: Vec::new() };
    built.nodes.reserve(total);
    built.add_groups(0, &mut groups, 0);
    built.nodes.shrink_to_fit();
    built
}

impl<T: Copy> Built<T> {
    fn add_groups(&mut self, node: usize, groups: &mut [Group<T>], depth: usize) {
        if let [Item { value: (index, items), .. }] = groups {
            let start = self.values.len();
            self.add_items(node, items, 0);
            self.groups.push((*index, node as u32, start..self.values.len()));
            return;
        }
        let first = self.branch(node, &Aabb::of_boxes(groups.iter().map(|group| group.bounds)));
        let (left, right) = halve(groups, depth);
        self.add_groups(first, left, depth + 1);
        self.add_groups(first + 1, right, depth + 1);
    }

    fn add_items(&mut self, node: usize, items: &mut [Item<T>], depth: usize) -> Aabb {
        if items.len() <= LEAF_SIZE {
            let bounds = Aabb::of_boxes(items.iter().map(|item| item.bounds));
            self.nodes[node] = Node::new(&bounds, self.values.len(), items.len());
            self.values.extend(items.iter().map(|item| item.value));
            return bounds;
        }
        let first = self.nodes.len();
        self.nodes.extend([Node::default(); 2]);
        let (left, right) = halve(items, depth);
        let bounds = self.add_items(first, left, depth + 1).union(&self.add_items(first + 1, right, depth + 1));
        self.nodes[node] = Node::new(&bounds, first, 0);
        bounds
    }

    fn branch(&mut self, node: usize, bounds: &Aabb) -> usize {
        let first = self.nodes.len();
        self.nodes[node] = Node::new(bounds, first, 0);
        self.nodes.extend([Node::default(); 2]);
        first
    }
}

/// Splits in the middle of the axis on which the items' centres spread most.
fn halve<T>(items: &mut [Item<T>], depth: usize) -> (&mut [Item<T>], &mut [Item<T>]) {
    let spread = Aabb::of(items.iter().map(|item| item.bounds.min + item.bounds.max));
    let axis = spread.size().max_position();
    let key = |item: &Item<T>| item.bounds.min[axis] + item.bounds.max[axis];
    let middle = spread.center()[axis];
    let mut split = 0;
    for i in 0..items.len() {
        if key(&items[i]) < middle {
            items.swap(split, i);
            split += 1;
        }
    }
    if split == 0 || split == items.len() || depth > MIDPOINT_DEPTH {
        split = items.len() / 2;
        items.select_nth_unstable_by(split, |a, b| key(a).total_cmp(&key(b)));
    }
    items.split_at_mut(split)
}
