//! Having lesser runs make way for one that has no other path.
//!
//! The fix is planned as if they were not there. They then give way to it, and the whole is confirmed as one plan.

use super::jobs::meeting;
use super::order::is_run_part;
use crate::geometry::Aabb;
use crate::model::{Edit, ElementId, Pair, pair};
use crate::resolve::fixes::{Audit, Brief, Fix, Ranking, is_fixed, outranks, rank, yielder_first};
use crate::resolve::targets::needs_mending;
use crate::resolve::{Plan, targets};
use crate::scene::Layout;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;

/// A fix that needs more runs than this to make way is more trouble than it is worth.
const MOST_RUNS: usize = 3;
/// How many of the fixes that lesser runs prevent are tried.
const MOST_TRIES: usize = 2;

/// A fix for `brief`, which `failed` has none for, and those of the runs that make way for it.
pub(super) fn with_way_made(
    layout: &Layout,
    brief: &Brief,
    failed: &Ranking,
    admits: impl Fn(&Fix) -> bool,
    cancel: &AtomicBool,
) -> Option<(Fix, Vec<Fix>)> {
    let lesser = lesser_runs(layout, brief, &failed.blockers);
    if lesser.is_empty() {
        return None;
    }
    let mut cleared = layout.clone();
    cleared.assume(&Vec::from_iter(lesser.iter().map(|&id| (id, Edit { removed: true, ..layout.edit(id) }))));
    let fixes = rank(&cleared, brief, cancel).fixes.into_iter().filter(|fix| fix.is_complete() && admits(fix));
    fixes.take(MOST_TRIES).find_map(|fix| {
        let (plan, making_way) = with_others_moved(layout, brief, &fix.plan, &lesser, cancel)?;
        let audit = Audit::new(layout);
        let after = audit.if_harmless(&plan, brief.element)?;
        let gap = after.gaps(0.0).0;
        let whole = Fix::of(layout, plan, fix.kind, &[fix.element], &after, gap);
        Some((Fix { is_out_of_turn: fix.is_out_of_turn, ..whole }, making_way))
    })
}

/// The parts near the clashes of each run that has stood in the way, and that must give way to the movers.
fn lesser_runs(layout: &Layout, brief: &Brief, blockers: &BTreeSet<ElementId>) -> BTreeSet<ElementId> {
    let building = &layout.building;
    let run = |id: ElementId| building.run(building.carrier(id));
    let movers: Vec<ElementId> = brief.clashes.iter().map(|&clash| yielder_first(layout, clash)[0]).collect();
    let involved: BTreeSet<ElementId> = brief.clashes.iter().flatten().map(|&id| run(id)).collect();
    let is_lesser = |&id: &ElementId| {
        is_run_part(building, id)
            && !involved.contains(&run(id))
            && !is_fixed(layout, id)
            && !movers.iter().any(|&mover| outranks(layout, id, mover))
    };
    if !blockers.iter().any(is_lesser) {
        return BTreeSet::new();
    }
    let around = Aabb::of_boxes(brief.clashes.iter().map(|&clash| meeting(layout, clash))).grown(2.0 * brief.reach);
    let near = layout.near(&around).into_iter().filter(is_lesser);
    near.flat_map(|id| layout.riders(id).chain([id])).collect()
}

/// `plan` together with a fix for each of the `lesser` runs that it meets, and those fixes.
fn with_others_moved(
    layout: &Layout,
    brief: &Brief,
    plan: &Plan,
    lesser: &BTreeSet<ElementId>,
    cancel: &AtomicBool,
) -> Option<(Plan, Vec<Fix>)> {
    let (mut after, parts) = plan.carried_out(layout);
    let changed: Vec<ElementId> = plan.moved().chain(parts).collect();
    let mut runs = BTreeMap::<ElementId, Vec<Pair>>::new();
    for &id in &changed {
        for other in targets(&after, id).into_iter().filter(|other| lesser.contains(other)) {
            let was_there = needs_mending(layout, pair(after.building.origin(id), other));
            runs.entry(after.building.run(after.building.carrier(other)))
                .or_default()
                .extend((!was_there).then_some(pair(id, other)));
        }
    }
    runs.retain(|_, clashes| !clashes.is_empty());
    if runs.len() > MOST_RUNS {
        return None;
    }
    // What is planned already stays as it is, so that the plans can be made as one.
    after.locks.elements.extend(changed);
    let mut whole = plan.clone();
    let mut making_way = Vec::new();
    for clashes in runs.into_values() {
        let element = yielder_first(&after, clashes[0])[0];
        let ranking = rank(&after, &Brief { element, clashes, ..brief.clone() }, cancel);
        let fix = ranking.fixes.into_iter().find(Fix::is_complete)?;
        let is_apart = |id: &ElementId| id.index() < layout.building.id_count() && layout.is_present(*id);
        if !fix.plan.involved().iter().all(is_apart) || !fix.plan.involved().is_disjoint(&whole.involved()) {
            return None;
        }
        let parts = fix.plan.assume_in(&mut after);
        after.locks.elements.extend(fix.plan.moved().chain(parts));
        whole = whole.together(fix.plan.clone());
        making_way.push(fix);
    }
    Some((whole, making_way))
}
