//! Gathering the conflicts that one fix should clear, and splitting them where none does.

use super::goal::{Goal, is_run_part};
use crate::geometry::{Aabb, DisjointSets, Vec3};
use crate::model::{ElementId, Pair, Role, pair};
use crate::resolve::precedence::{area, is_fixed, yielder_first};
use crate::resolve::reroute::Tracks;
use crate::resolve::targets::needs_mending;
use crate::scene::Layout;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Parallel straights with no more than this between them, at one obstacle, are in one rack.
const RACK_GAP: f64 = 0.3;
/// The cosine of 2°.
const PARALLEL: f64 = 0.9994;
/// The sections in a rack are within this factor in area. A pipe does not dip as far as the duct beside it.
const RACK_SIZES: f64 = 6.0;

/// The present parts of each element that has been cut.
pub(super) struct Pieces(FxHashMap<ElementId, Vec<ElementId>>);

impl Pieces {
    pub fn of(layout: &Layout) -> Self {
        let mut pieces = FxHashMap::<_, Vec<_>>::default();
        for id in layout.building.added_ids().filter(|&id| layout.is_present(id)) {
            pieces.entry(layout.building.origin(id)).or_default().push(id);
        }
        Self(pieces)
    }

    /// The clashes that a goal consists of now.
    pub fn clashes(&self, layout: &Layout, goal: &Goal) -> Vec<Pair> {
        let [own, theirs] =
            goal.origins.each_ref().map(|id| self.0.get(id).map_or(std::slice::from_ref(id), Vec::as_slice));
        let pairs = own.iter().flat_map(|&a| theirs.iter().filter(move |&&b| a != b).map(move |&b| pair(a, b)));
        pairs.filter(|&clash| needs_mending(layout, clash)).collect()
    }
}

/// The element that should give way, without its insulation.
fn mover(layout: &Layout, clash: Pair) -> ElementId {
    layout.building.carrier(yielder_first(layout, clash)[0])
}

/// The element to seek a fix for. That may move even if it is a terminal, so it is never one.
pub(super) fn subject(layout: &Layout, clash: Pair) -> Option<ElementId> {
    yielder_first(layout, clash).into_iter().find(|&id| is_run_part(&layout.building, id))
}

/// Where two elements meet, as far as their boxes tell.
pub(super) fn meeting(layout: &Layout, clash: Pair) -> Aabb {
    let [a, b] = clash.map(|id| layout.solid(id).reach());
    Aabb::of([a.min.max(b.min), a.max.min(b.max)])
}

/// The goals of each issue, or of several that lie side by side. Those that have least choice come first:
/// what is in the fabric before what meets another service, and the large before the small.
pub(super) fn gather(layout: &Layout, goals: &[Goal]) -> Vec<Vec<Goal>> {
    let mut linked = DisjointSets::new(goals.len());
    let mut firsts = FxHashMap::default();
    let mut at_obstacles = BTreeMap::<ElementId, Vec<(usize, ElementId)>>::new();
    for (index, goal) in goals.iter().enumerate() {
        linked.join(index, *firsts.entry(goal.issue).or_insert(index));
        let [own, obstacle] = yielder_first(layout, goal.origins).map(|id| layout.building.carrier(id));
        let others = at_obstacles.entry(obstacle).or_default();
        for &(neighbour, _) in others.iter().filter(|(_, other)| are_side_by_side(layout, own, *other)) {
            linked.join(index, neighbour);
        }
        others.push((index, own));
    }
    let mut jobs = grouped(goals.iter().enumerate().map(|(index, &goal)| (linked.leader(index), goal)));
    jobs.sort_by_cached_key(|job| {
        let is_in_fabric = job.iter().any(|goal| goal.origins.iter().any(|&id| is_fixed(layout, id)));
        (!is_in_fabric, Reverse(largest_section(layout, job)), job[0].number)
    });
    jobs
}

fn are_side_by_side(layout: &Layout, a: ElementId, b: ElementId) -> bool {
    let spine = |id: ElementId| {
        let element = layout.building.element(id);
        layout.edit(id).spine(element).filter(|_| element.role == Role::Straight)
    };
    let Some((own, other)) = spine(a).zip(spine(b)).filter(|_| a != b) else { return false };
    let (way, apart) = (other.ends[0] - own.ends[0]).reject_from_normalized(own.axis()).normalize_and_length();
    let gap = apart - layout.solid(a).obb.radius(way) - layout.solid(b).obb.radius(way);
    own.axis().dot(other.axis()).abs() > PARALLEL
        && (0.0..=RACK_GAP).contains(&gap)
        && (1.0 / RACK_SIZES..=RACK_SIZES).contains(&(area(layout, a) / area(layout, b)))
}

/// The goals of each run that is to give way, the run with the largest section first.
pub(super) fn by_run(layout: &Layout, job: &[(Goal, Pair)]) -> Vec<Vec<Goal>> {
    let mut tracks = Tracks::of(layout);
    let mut key_of = |clash: Pair| {
        let mover = mover(layout, clash);
        tracks.through(mover).and_then(|track| track.key()).unwrap_or(mover)
    };
    let mut runs = grouped(job.iter().map(|&(goal, clash)| (key_of(clash), goal)));
    runs.iter_mut().for_each(Vec::dedup);
    runs.sort_by_cached_key(|goals| Reverse(largest_section(layout, goals)));
    runs
}

/// In square centimetres, so that rounding does not decide between equals.
fn largest_section(layout: &Layout, goals: &[Goal]) -> u64 {
    let largest = goals.iter().map(|goal| area(layout, mover(layout, goal.origins))).fold(0.0, f64::max);
    (largest * 1e4).round() as u64
}

/// Smaller jobs, as [`split_clashes`] has them.
pub(super) fn split(layout: &Layout, job: &[(Goal, Pair)]) -> Vec<Vec<Goal>> {
    // All the clashes of one goal stay together.
    let mut firsts = job.to_vec();
    firsts.dedup_by_key(|(goal, _)| goal.number);
    let goals_of = |part: Vec<Pair>| {
        Vec::from_iter(firsts.iter().filter(|(_, clash)| part.contains(clash)).map(|(goal, _)| *goal))
    };
    split_clashes(layout, &Vec::from_iter(firsts.iter().map(|(_, clash)| *clash))).into_iter().map(goals_of).collect()
}

/// Those of each run, or else those on the two sides of the widest gap. Nothing for clashes that are at one place.
pub(super) fn split_clashes(layout: &Layout, clashes: &[Pair]) -> Vec<Vec<Pair>> {
    let by_run = grouped(clashes.iter().map(|&clash| (layout.building.system(mover(layout, clash)), clash)));
    if by_run.len() > 1 {
        return by_run;
    }
    let near = near_side(&Vec::from_iter(clashes.iter().map(|&clash| meeting(layout, clash).center())));
    let sides = grouped(clashes.iter().enumerate().map(|(index, &clash)| (!near.contains(&index), clash)));
    if sides.len() > 1 { sides } else { Vec::new() }
}

/// In order of key.
fn grouped<Key: Ord, T>(items: impl Iterator<Item = (Key, T)>) -> Vec<Vec<T>> {
    let mut groups = BTreeMap::<Key, Vec<T>>::new();
    for (key, item) in items {
        groups.entry(key).or_default().push(item);
    }
    groups.into_values().collect()
}

/// The indices of the places that are on the first one's side of the longest link of their shortest tree.
fn near_side(places: &[Vec3]) -> Vec<usize> {
    let mut reached = vec![0];
    let mut distances: BTreeMap<usize, f64> = (1..places.len()).map(|index| (index, f64::INFINITY)).collect();
    let mut widest = 0.0;
    let mut before_widest = places.len();
    while let Some(&last) = reached.last().filter(|_| !distances.is_empty()) {
        for (&index, distance) in &mut distances {
            *distance = distance.min(places[index].distance(places[last]));
        }
        let Some((&next, &distance)) = distances.iter().min_by(|a, b| a.1.total_cmp(b.1)) else { break };
        if distance > widest {
            widest = distance;
            before_widest = reached.len();
        }
        distances.remove(&next);
        reached.push(next);
    }
    reached.truncate(before_widest);
    reached
}
