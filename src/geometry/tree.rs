//! The bounding volume hierarchy of one shape.
//!
//! Each shell is a subtree, so a query can start at the shell it is about. Parry's `Bvh` does not
//! offer that, nor the depth-limited descent that the reference broad phase and its lesson use.

use super::lanes::{f32x4, first_three};
use super::shells::RawShell;
use super::{Aabb, Vec3};
use std::ops::Range;

/// One triangle for each lane.
const LEAF_SIZE: usize = 4;
/// Past this depth splits go by the median, which bounds the depth on lopsided meshes.
const MIDPOINT_DEPTH: usize = 24;

/// A box in `f32`, padded to cover the rounding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub(super) center: [f32; 3],
    pub(super) half: [f32; 3],
    /// The first triangle of a leaf, or the first of two adjacent children.
    first: u32,
    /// Zero for an inner node.
    count: u32,
    /// Its place among the leaves, or among the inner nodes.
    pub(super) rank: u32,
}

impl Node {
    fn new(bounds: Bounds, first: usize, count: usize, rank: u32) -> Self {
        let padding = bounds.min.abs().fast_max(bounds.max.abs()) * (3.0 * f32::EPSILON) + 1e-9;
        let center = first_three(bounds.twice_center() * 0.5);
        let half = first_three((bounds.max - bounds.min) * 0.5 + padding);
        Self { center, half, first: first as u32, count: count as u32, rank }
    }

    fn inner(bounds: Bounds, first_child: usize) -> Self {
        Self::new(bounds, first_child, 0, first_child as u32 / 2)
    }

    #[inline]
    pub fn center(&self) -> Vec3 {
        Vec3::from_array(self.center.map(f64::from))
    }

    #[inline]
    pub fn half(&self) -> Vec3 {
        Vec3::from_array(self.half.map(f64::from))
    }

    /// Tells the larger of two nodes.
    #[inline]
    pub(super) fn size(&self) -> f32 {
        self.half[0] + self.half[1] + self.half[2]
    }

    /// Nothing in it is further from the origin.
    pub(super) fn extent(&self) -> f64 {
        (self.center().abs() + self.half()).length()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.center(), self.half())
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.count > 0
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

/// A box in the first three lanes, so that one instruction joins two.
#[derive(Clone, Copy)]
struct Bounds {
    min: f32x4,
    max: f32x4,
}

impl Bounds {
    const EMPTY: Self = Self { min: f32x4::from_array([f32::MAX; 4]), max: f32x4::from_array([f32::MIN; 4]) };

    #[inline]
    fn at(point: f32x4) -> Self {
        Self { min: point, max: point }
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self { min: self.min.fast_min(other.min), max: self.max.fast_max(other.max) }
    }

    #[inline]
    fn of<T>(items: &[Item<T>]) -> Self {
        items.iter().fold(Self::EMPTY, |all, item| all.union(item.bounds))
    }

    #[inline]
    fn twice_center(&self) -> f32x4 {
        self.min + self.max
    }
}

/// Something to sort into the tree.
#[derive(Clone, Copy)]
struct Item<T> {
    bounds: Bounds,
    value: T,
}

/// A tree whose root is node 0.
pub(super) struct Built {
    pub nodes: Vec<Node>,
    /// The leaves' contents, shell after shell.
    pub triangles: Vec<[u32; 3]>,
    /// For each shell, in the order of `triangles`: its index as given, its root and its range.
    pub shells: Vec<(usize, u32, Range<usize>)>,
    pub leaf_count: u32,
}

#[inline]
fn rounded(vertex: &Vec3) -> f32x4 {
    f32x4::from_array([vertex.x as f32, vertex.y as f32, vertex.z as f32, 0.0])
}

/// The same tree, with each leaf's box round its triangles as they are now, and each other box round its two children.
pub(super) fn refit(nodes: &[Node], vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Node> {
    let mut bounds = vec![Bounds::EMPTY; nodes.len()];
    // Children come after their parent, so one backward pass fits them all.
    for (index, node) in nodes.iter().enumerate().rev() {
        bounds[index] = match node.children() {
            Some([left, right]) => bounds[left as usize].union(bounds[right as usize]),
            None => {
                let corners = triangles[node.triangles()].as_flattened().iter();
                corners.fold(Bounds::EMPTY, |all, &corner| all.union(Bounds::at(rounded(&vertices[corner as usize]))))
            }
        };
    }
    let fitted =
        |(node, bounds): (&Node, Bounds)| Node::new(bounds, node.first as usize, node.count as usize, node.rank);
    nodes.iter().zip(bounds).map(fitted).collect()
}

pub(super) fn build(vertices: &[Vec3], shells: &[RawShell]) -> Built {
    let points: Vec<f32x4> = vertices.iter().map(rounded).collect();
    let corner = |index: u32| Bounds::at(points[index as usize]);
    let item = |&[a, b, c]: &[u32; 3]| Item { bounds: corner(a).union(corner(b)).union(corner(c)), value: [a, b, c] };
    let mut items: Vec<Vec<_>> = shells.iter().map(|shell| shell.triangles.iter().map(item).collect()).collect();
    let mut groups: Vec<Item<usize>> =
        items.iter().enumerate().map(|(value, own)| Item { bounds: Bounds::of(own), value }).collect();

    let total: usize = items.iter().map(Vec::len).sum();
    let mut built = Built {
        nodes: Vec::with_capacity(total),
        triangles: Vec::with_capacity(total),
        shells: Vec::new(),
        leaf_count: 0,
    };
    built.nodes.push(Node::default());
    built.add_shells(0, &mut groups, &mut items, 0);
    built.nodes.shrink_to_fit();
    built
}

impl Built {
    fn add_shells(&mut self, node: usize, groups: &mut [Item<usize>], items: &mut [Vec<Item<[u32; 3]>>], depth: usize) {
        if let [Item { value: index, .. }] = *groups {
            let start = self.triangles.len();
            self.add_triangles(node, &mut items[index], 0);
            self.shells.push((index, node as u32, start..self.triangles.len()));
            return;
        }
        let first = self.make_room_for_children();
        self.nodes[node] = Node::inner(Bounds::of(groups), first);
        let (left, right) = halve(groups, depth);
        self.add_shells(first, left, items, depth + 1);
        self.add_shells(first + 1, right, items, depth + 1);
    }

    fn add_triangles(&mut self, node: usize, items: &mut [Item<[u32; 3]>], depth: usize) -> Bounds {
        if items.len() <= LEAF_SIZE {
            let bounds = Bounds::of(items);
            self.nodes[node] = Node::new(bounds, self.triangles.len(), items.len(), self.leaf_count);
            self.leaf_count += 1;
            self.triangles.extend(items.iter().map(|item| item.value));
            return bounds;
        }
        let first = self.make_room_for_children();
        let (left, right) = halve(items, depth);
        let bounds = self.add_triangles(first, left, depth + 1).union(self.add_triangles(first + 1, right, depth + 1));
        self.nodes[node] = Node::inner(bounds, first);
        bounds
    }

    fn make_room_for_children(&mut self) -> usize {
        self.nodes.extend([Node::default(); 2]);
        self.nodes.len() - 2
    }
}

/// Splits in the middle of the axis on which the items' centres spread most.
fn halve<T: Copy>(items: &mut [Item<T>], depth: usize) -> (&mut [Item<T>], &mut [Item<T>]) {
    let spread = items.iter().fold(Bounds::EMPTY, |all, item| all.union(Bounds::at(item.bounds.twice_center())));
    let [x, y, z, _] = (spread.max - spread.min).to_array();
    let axis = Vec3::new(x.into(), y.into(), z.into()).max_position();
    let key = |item: &Item<T>| item.bounds.min.as_array()[axis] + item.bounds.max.as_array()[axis];
    let middle = spread.twice_center().as_array()[axis] / 2.0;
    let mut split = 0;
    for i in 0..items.len() {
        // Swapping every item costs less than guessing wrongly at half of them.
        let is_left = key(&items[i]) < middle;
        items.swap(split, i);
        split += usize::from(is_left);
    }
    if split == 0 || split == items.len() || depth > MIDPOINT_DEPTH {
        split = items.len() / 2;
        items.select_nth_unstable_by(split, |a, b| key(a).total_cmp(&key(b)));
    }
    items.split_at_mut(split)
}
