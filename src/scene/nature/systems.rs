//! Keeping natures true when something other than a clash's own two elements changes.

use super::host_faces::is_flat_host;
use super::judge::judge;
use super::reason::Judgement;
use crate::model::{ElementId, Pair};
use crate::scene::clashes::Clashes;
use crate::scene::layout::Layout;
use crate::scene::sat::Queue;
use bevy_ecs::prelude::*;
use rayon::prelude::*;

/// No judgement looks for neighbours further than this from the elements that it rests on.
const REACH: f64 = 0.05;
/// Fewer than this are judged on the spot, since waking other threads would cost more.
const PAIRS_A_TASK: usize = 16;
const ELEMENTS_A_TASK: usize = 32;

/// Runs once every verdict on a change is in.
pub fn judge_again(layout: Res<Layout>, queue: Res<Queue>, mut clashes: ResMut<Clashes>) {
    if !queue.pairs.is_empty() || (queue.unsettled.is_empty() && !clashes.has_doubts()) {
        return;
    }
    let mut changed = queue.unsettled.clone();
    changed.sort_unstable();
    changed.dedup();
    let mut pairs = clashes.take_doubts();
    let relying =
        changed.par_iter().with_min_len(ELEMENTS_A_TASK).flat_map_iter(|&id| may_rely_on(&layout, &clashes, id));
    pairs.par_extend(relying);
    pairs.retain(|&pair| clashes.was_judged_earlier(pair));
    pairs.sort_unstable();
    pairs.dedup();
    let again = |&pair: &Pair| Some((pair, judge(&layout, pair, &clashes.get(pair)?.finding)));
    let judged: Vec<(Pair, Judgement)> = pairs.par_iter().with_min_len(PAIRS_A_TASK).filter_map(again).collect();
    for (pair, judgement) in judged {
        clashes.set_judgement(pair, judgement);
    }
}

/// The clashes whose natures may now rest on an element that has changed.
fn may_rely_on(layout: &Layout, clashes: &Clashes, id: ElementId) -> Vec<Pair> {
    let mut pairs = Vec::new();
    if !may_be_newly_relied_on(layout, id) {
        return pairs;
    }
    let near = layout.near(&layout.solid(id).obb.aabb().grown(REACH + layout.rules().limits.clearance));
    for other in near.into_iter().filter(|&other| !is_flat_host(layout, other)) {
        let own = clashes.of(other).map(|(pair, _)| pair);
        pairs.extend(own.filter(|pair| pair.iter().any(|&id| is_flat_host(layout, id))));
        pairs.extend(clashes.resting_on(other));
    }
    pairs
}

/// A wall or slab can come to carry a device or to carry another wall or slab on, and a part can come to carry a run on.
fn may_be_newly_relied_on(layout: &Layout, id: ElementId) -> bool {
    layout.is_present(id) && (is_flat_host(layout, id) || layout.building.element(id).role.is_in_run())
}
