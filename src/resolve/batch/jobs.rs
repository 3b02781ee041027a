//! Gathering the conflicts that one fix should clear, and splitting them where none does.

use super::goal::{Goal, role};
use crate::geometry::{Aabb, Vec3};
use crate::model::{ElementId, Pair};
use crate::resolve::MayMove;
use crate::resolve::precedence::{area, is_fixed};
use crate::resolve::reroute::Tracks;
use crate::resolve::seating::is_unfed;
use crate::scene::Layout;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The conflicts in which one run, or one light, is to give way.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub goals: Vec<Goal>,
    /// Where they are.
    pub places: Vec<Aabb>,
}

/// The element to seek a fix for, if either of the two may move.
pub(super) fn mover(layout: &Layout, may_move: MayMove, clash: Pair) -> Option<ElementId> {
    let can_yield = |&id: &ElementId| role(&layout.building, id).is_in_run() && may_move.may_give_way(layout, id);
    may_move.yielder_first(layout, clash).into_iter().find(can_yield)
}

/// What is the same for all the elements of a run.
pub(super) fn run_of(tracks: &mut Tracks, layout: &Layout, id: ElementId) -> ElementId {
    tracks.through(id).and_then(|track| track.key()).unwrap_or(layout.building.host_or_self(id))
}

/// Where two elements meet, as far as their boxes tell.
pub(super) fn meeting(layout: &Layout, clash: Pair) -> Aabb {
    let [a, b] = clash.map(|id| layout.solid(id).reach());
    Aabb::of([a.min.max(b.min), a.max.min(b.max)])
}

/// Lights that must move whatever the runs do come first, and take their conflicts with runs along. Then come those that have
/// least choice: what is in the fabric before what meets another service, and the large before the small.
pub(super) fn gather(layout: &Layout, may_move: MayMove, goals: impl IntoIterator<Item = Goal>) -> Vec<Job> {
    let mut conflicts = Vec::new();
    for goal in goals {
        let Some(&clash) = goal.clashes(layout).first() else { continue };
        conflicts.extend(mover(layout, may_move, clash).map(|mover| (goal, clash, mover)));
    }
    let lights = BTreeSet::from_iter(conflicts.iter().map(|(.., mover)| *mover).filter(|&id| is_unfed(layout, id)));
    let mut tracks = Tracks::new(layout, may_move, Vec::new());
    let by_run = grouped(conflicts.into_iter().map(|(goal, clash, mover)| {
        let mover = clash.into_iter().find(|id| lights.contains(id) && !lights.contains(&mover)).unwrap_or(mover);
        (run_of(&mut tracks, layout, mover), (goal, clash, mover))
    }));
    let mut jobs = BTreeMap::new();
    for conflicts in by_run {
        let is_light = lights.contains(&conflicts[0].2);
        let is_in_fabric = conflicts.iter().any(|(_, clash, _)| clash.iter().any(|&id| is_fixed(layout, id)));
        let largest =
            conflicts.iter().map(|(.., mover)| area(layout, layout.building.host_or_self(*mover))).fold(0.0, f64::max);
        // In square centimetres, so that rounding does not decide between equals.
        let turn = (!is_light, !is_in_fabric, Reverse((largest * 1e4).round() as u64), conflicts[0].0.number);
        let places = conflicts.iter().map(|(_, clash, _)| meeting(layout, *clash)).collect();
        jobs.insert(turn, Job { goals: conflicts.iter().map(|(goal, ..)| *goal).collect(), places });
    }
    jobs.into_values().collect()
}

/// The goals on the two sides of the widest gap. Nothing for those that are at one place.
pub(super) fn split(layout: &Layout, conflicts: &[(Goal, Pair)]) -> Vec<Vec<Goal>> {
    // All the clashes of one goal stay together.
    let mut firsts = conflicts.to_vec();
    firsts.dedup_by_key(|(goal, _)| goal.number);
    let near = near_side(&Vec::from_iter(firsts.iter().map(|(_, clash)| meeting(layout, *clash).center())));
    let sides = grouped(firsts.iter().enumerate().map(|(index, (goal, _))| (!near.contains(&index), *goal)));
    if sides.len() > 1 { sides } else { Vec::new() }
}

/// In order of key.
pub(super) fn grouped<Key: Ord, T>(items: impl Iterator<Item = (Key, T)>) -> Vec<Vec<T>> {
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
    while let Some(&last) = reached.last() {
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
