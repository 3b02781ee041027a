//! Having lesser runs make way for one that has no other path.
//!
//! The fix is planned as if they were not there. They then give way to it, and the whole is confirmed as one plan.

use super::goal::is_run_part;
use super::jobs::{meeting, split_clashes, subject};
use crate::geometry::Aabb;
use crate::model::{Edit, ElementId, Role, pair};
use crate::resolve::fixes::{Brief, Fix, Ranking, Validator, rank};
use crate::resolve::precedence::{is_fixed, outranks, yielder_first};
use crate::resolve::targets::needs_mending;
use crate::resolve::{Mode, Plan, targets};
use crate::scene::Layout;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

/// A fix that needs more others than this to make way is more trouble than it is worth.
const MOST_FIXES: usize = 5;
/// How many of the fixes that lesser runs prevent are tried.
const MOST_TRIES: usize = 2;

/// The ranked fixes, or if none of them is complete, one for which other runs make way.
pub fn advise(layout: &Layout, brief: &Brief, cancel: &AtomicBool) -> Ranking {
    let ranking = rank(layout, brief, cancel);
    let is_blocked =
        brief.mode != Mode::Rigid && !ranking.reasons.is_empty() && is_blocked_by_lesser(layout, brief, &ranking);
    match is_blocked.then(|| with_way_made(layout, brief, |_| true, cancel)).flatten() {
        Some((fix, _)) => Ranking { fixes: vec![fix], ..Ranking::default() },
        None => ranking,
    }
}

/// A fix for `brief`, and those of the runs that make way for it.
pub(super) fn with_way_made(
    layout: &Layout,
    brief: &Brief,
    admits: impl Fn(&Fix) -> bool,
    cancel: &AtomicBool,
) -> Option<(Fix, Vec<Fix>)> {
    let lesser = Some(lesser_runs(layout, brief)).filter(|lesser| !lesser.is_empty())?;
    let mut cleared = layout.clone();
    cleared.assume(&Vec::from_iter(lesser.iter().map(|&id| (id, Edit { removed: true, ..layout.edit(id) }))));
    let whole = Brief { count: MOST_TRIES, ..brief.clone() };
    let fixes = rank(&cleared, &whole, cancel)
        .fixes
        .into_iter()
        .filter(|fix| (fix.is_complete() || !brief.may_combine_runs) && admits(fix));
    fixes.take(MOST_TRIES).find_map(|fix| {
        let (plan, making_way) = with_others_moved(layout, brief, &fix.plan, &lesser, cancel)?;
        let validator = Validator::new(layout);
        let after = validator.if_harmless(&plan, brief.element, brief.freedom(layout))?;
        let gap = after.gaps(0.0).0;
        let whole = Fix::of(layout, plan, fix.kind, &[fix.element], &after, gap);
        Some((Fix { is_out_of_turn: fix.is_out_of_turn, runs_making_way: making_way.len(), ..whole }, making_way))
    })
}

/// Whether anything that would have to make way has stood in the way of a search that `failed`.
pub(super) fn is_blocked_by_lesser(layout: &Layout, brief: &Brief, failed: &Ranking) -> bool {
    !lesser_runs(layout, brief).is_disjoint(&failed.blockers)
}

/// The parts of other runs that are near the clashes, and that must give way to the movers.
fn lesser_runs(layout: &Layout, brief: &Brief) -> BTreeSet<ElementId> {
    let building = &layout.building;
    let movers: Vec<ElementId> = brief.clashes.iter().map(|&clash| yielder_first(layout, clash)[0]).collect();
    let involved: BTreeSet<ElementId> = brief.clashes.iter().flatten().map(|&id| building.system(id)).collect();
    let freedom = brief.freedom(layout);
    let is_lesser = |&id: &ElementId| {
        let gives_way = match building.element(id).role {
            Role::Equipment => {
                let is_fed_by_them =
                    layout.intact_joints(id).any(|(_, joint)| involved.contains(&building.system(joint.other(id))));
                !is_fed_by_them && !freedom.holds(layout, id)
            }
            _ => is_run_part(building, id) && !movers.iter().all(|&mover| outranks(layout, id, mover)),
        };
        gives_way && !involved.contains(&building.system(id)) && !is_fixed(layout, id)
    };
    let around = Aabb::of_boxes(brief.clashes.iter().map(|&clash| meeting(layout, clash))).grown(2.0 * brief.reach);
    let near = layout.near(&around).into_iter().filter(is_lesser);
    near.flat_map(|id| layout.riders(id).chain([id])).collect()
}

/// `plan` together with fixes for the `lesser` elements that it meets, and those fixes.
fn with_others_moved(
    layout: &Layout,
    brief: &Brief,
    plan: &Plan,
    lesser: &BTreeSet<ElementId>,
    cancel: &AtomicBool,
) -> Option<(Plan, Vec<Fix>)> {
    let (mut after, changed) = with_plan_locked(layout, plan);
    let mut new_clashes = Vec::new();
    for &id in &changed {
        let is_new = |other: &ElementId| !needs_mending(layout, pair(after.building.origin(id), *other));
        let met = targets(&after, id).into_iter().filter(|other| lesser.contains(other)).filter(is_new);
        new_clashes.extend(met.map(|other| pair(id, other)));
    }

    let mut whole = plan.clone();
    let mut making_way = Vec::new();
    let mut open = vec![new_clashes];
    while let Some(mut clashes) = open.pop() {
        clashes.retain(|&clash| clash.iter().all(|&id| after.is_present(id)) && needs_mending(&after, clash));
        let Some(element) = clashes.first().and_then(|&clash| subject(&after, clash)) else { continue };
        if making_way.len() + open.len() >= MOST_FIXES {
            return None;
        }
        let own = Brief { element, clashes, companions: Vec::new(), count: 1, may_combine_runs: true, ..brief.clone() };

        let Some(fix) = rank(&after, &own, cancel).fixes.into_iter().find(|fix| fix.is_complete()) else {
            open.extend(Some(split_clashes(&after, &own.clashes)).filter(|parts| !parts.is_empty())?);
            continue;
        };
        whole = whole.followed_by(layout, &fix.plan);
        after = with_plan_locked(layout, &whole).0;
        making_way.push(fix);
    }
    Some((whole, making_way))
}

/// The layout with a plan carried out, and what that has changed. It is locked, so that the others give way to it.
fn with_plan_locked(layout: &Layout, plan: &Plan) -> (Layout, Vec<ElementId>) {
    let (mut after, parts) = plan.carried_out(layout);
    let changed = Vec::from_iter(plan.moved().chain(parts));
    after.locks.elements.extend(&changed);
    (after, changed)
}
