//! Joining the fragments that a boolean leaves into whole faces, whose triangles meet edge to edge.

use super::Flaw;
use super::fill::{Edge, add_bounded, ring_edges};
use crate::geometry::lines::closest_on_segment;
use crate::geometry::{Aabb, Soup, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use std::collections::BTreeMap;

/// Points this close are one, and a point this close to an edge is on it.
const TOUCHING: f64 = 1e-6;
/// Fragments are of one face if their normals, and their distances from the origin, round alike to this.
const SAME_PLANE: f64 = 1e-5;
/// An outline that turns by less than this goes straight on.
const STRAIGHT: f64 = 1e-4;

/// A convex polygon, anticlockwise about its normal.
pub(super) struct Fragment {
    pub corners: Vec<Vec3>,
    pub normal: Vec3,
}

struct Face {
    normal: Vec3,
    edges: Vec<Edge>,
}

pub(super) fn mend(fragments: &[Fragment]) -> Result<Soup, Flaw> {
    let points = Points::new(fragments.iter().flat_map(|fragment| fragment.corners.iter().copied()).collect());
    let mut numbers = points.merged.iter().copied();
    let mut faces = BTreeMap::<[i64; 4], Face>::new();
    for Fragment { corners, normal } in fragments {
        let ring: Vec<u32> = numbers.by_ref().take(corners.len()).collect();
        let plane = normal.extend(normal.dot(corners[0])).to_array().map(|part| (part / SAME_PLANE).round() as i64);
        faces.entry(plane).or_insert(Face { normal: *normal, edges: Vec::new() }).edges.extend(ring_edges(&ring));
    }

    let mut is_corner = vec![false; points.all.len()];
    for face in faces.values_mut() {
        face.edges = outline(outline(std::mem::take(&mut face.edges)).into_iter().flat_map(|edge| points.split(edge)));
        for &[from, via] in &face.edges {
            is_corner[via as usize] |= match leaving(&face.edges, via) {
                &[[_, to]] => !points.run_straight([from, via, to]),
                _ => true,
            };
        }
    }

    let mut soup = Soup { vertices: points.all, triangles: Vec::new() };
    for Face { normal, edges } in faces.values() {
        let to_next_corner = |&[from, mut to]: &Edge| {
            while !is_corner[to as usize] {
                to = leaving(edges, to)[0][1];
            }
            [from, to]
        };
        let whole: Vec<Edge> = edges.iter().filter(|edge| is_corner[edge[0] as usize]).map(to_next_corner).collect();
        add_bounded(&mut soup, *normal, &whole)?;
    }
    Ok(soup)
}

/// Whether each edge is run as often one way as the other.
pub(super) fn is_watertight(soup: &Soup) -> bool {
    outline(soup.triangles.iter().flat_map(|triangle| ring_edges(triangle))).is_empty()
}

/// In order, the edges that are left when those that run both ways have cancelled.
fn outline(edges: impl IntoIterator<Item = Edge>) -> Vec<Edge> {
    let mut balance = rustc_hash::FxHashMap::<Edge, i32>::default();
    for [from, to] in edges.into_iter().filter(|[from, to]| from != to) {
        *balance.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
    }
    let mut left = Vec::new();
    for ([low, high], count) in balance {
        left.extend(std::iter::repeat_n(
            if count > 0 { [low, high] } else { [high, low] },
            count.unsigned_abs() as usize,
        ));
    }
    left.sort_unstable();
    left
}

/// Those of the sorted edges that start at a point.
fn leaving(edges: &[Edge], point: u32) -> &[Edge] {
    &edges[edges.partition_point(|edge| edge[0] < point)..edges.partition_point(|edge| edge[0] <= point)]
}

struct Points {
    all: Vec<Vec3>,
    /// For each point, the one that stands for it and for those that touch it.
    merged: Vec<u32>,
    index: Bvh,
}

impl Points {
    fn new(all: Vec<Vec3>) -> Self {
        let leaf = |&point: &Vec3| parry3d::bounding_volume::Aabb::from_half_extents(point, Vec3::splat(TOUCHING));
        let index = Bvh::from_iter(BvhBuildStrategy::Binned, all.iter().map(leaf).enumerate());
        let mut merged = vec![u32::MAX; all.len()];
        for (first, &point) in all.iter().enumerate() {
            if merged[first] == u32::MAX {
                for other in index.leaves(|node| Aabb { min: node.mins(), max: node.maxs() }.contains(point)) {
                    merged[other as usize] = merged[other as usize].min(first as u32);
                }
            }
        }
        Self { all, merged, index }
    }

    /// The parts of an edge between the points that lie on it.
    fn split(&self, [from, to]: Edge) -> Vec<Edge> {
        let [start, end] = [from, to].map(|index| self.all[index as usize]);
        let passes = |bounds: Aabb| bounds.clip_line(start, end - start).is_some_and(|[a, b]| a <= 1.0 && b >= 0.0);
        let is_on = |&index: &u32| {
            let point = self.all[index as usize];
            self.merged[index as usize] == index
                && ![from, to].contains(&index)
                && closest_on_segment(point, [start, end]).distance(point) < TOUCHING
        };
        let near = self.index.leaves(|node| passes(Aabb { min: node.mins(), max: node.maxs() }));
        let mut stops: Vec<u32> = near.filter(is_on).collect();
        let distance = |index: &u32| self.all[*index as usize].distance_squared(start);
        stops.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        [&[from], &stops[..], &[to]].concat().windows(2).map(|ends| [ends[0], ends[1]]).collect()
    }

    fn run_straight(&self, indices: [u32; 3]) -> bool {
        let [from, via, to] = indices.map(|index| self.all[index as usize]);
        (via - from).normalize().distance((to - via).normalize()) < STRAIGHT
            && closest_on_segment(via, [from, to]).distance(via) < TOUCHING
    }
}
