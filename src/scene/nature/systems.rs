//! Keeping natures true when something other than a clash's own two elements changes.

use super::judge::judge;
use super::reason::Judgement;
use super::sheet::is_sheet;
use crate::model::{ElementId, Pair};
use crate::scene::clashes::Clashes;
use crate::scene::layout::Layout;
use crate::scene::sat::Queue;
use bevy_ecs::prelude::*;
use rayon::prelude::*;

/// No judgement looks for neighbours further than this from the elements that it rests on.
const REACH: f64 = 0.05;
/// Fewer than this are judged on the spot, since waking other threads would cost more.
const PAIRS_A_TASK: usize = 64;

/// Runs once every verdict on a change is in.
pub fn judge_again(layout: Res<Layout>, queue: Res<Queue>, mut clashes: ResMut<Clashes>) {
    if !queue.pairs.is_empty() || (queue.unsettled.is_empty() && !clashes.has_doubts()) {
        return;
    }
    let mut changed = queue.unsettled.clone();
    changed.sort_unstable();
    changed.dedup();
    let mut pairs = clashes.take_doubts();
    for &id in changed.iter().filter(|&&id| may_be_newly_relied_on(&layout, id)) {
        for other in layout.near(&layout.solid(id).obb.aabb().grown(REACH + layout.rules().limits.clearance)) {
            if !is_sheet(&layout, other) {
                let with_sheets = clashes.of(other).filter(|(pair, _)| pair.iter().any(|&id| is_sheet(&layout, id)));
                let is_fresh = changed.binary_search(&other).is_ok();
                pairs.extend(with_sheets.filter(|_| !is_fresh).map(|(pair, _)| pair));
                pairs.extend(clashes.resting_on(other));
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    let again = |&pair: &Pair| Some((pair, judge(&layout, pair, &clashes.get(pair)?.finding)));
    let judged: Vec<(Pair, Judgement)> = pairs.par_iter().with_min_len(PAIRS_A_TASK).filter_map(again).collect();
    for (pair, judgement) in judged {
        clashes.set_judgement(pair, judgement);
    }
}

/// A sheet can come to carry a device or to carry another sheet on, and a part can come to carry a run on.
fn may_be_newly_relied_on(layout: &Layout, id: ElementId) -> bool {
    layout.is_present(id) && (is_sheet(layout, id) || layout.building.element(id).role.is_in_run())
}
