//! Having other runs make way for one that has no other path.
//!
//! The fix is planned as if they were not there. They then give way to it, and the whole is confirmed as one plan.

use super::goal::role;
use super::jobs::{meeting, mover, run_of};
use crate::geometry::Aabb;
use crate::model::rules::Rule;
use crate::model::rules::checker::Checker;
use crate::model::{ElementId, Pair, pair};
use crate::resolve::fixes::{Fix, FixRequest, Purpose, Validator, rank};
use crate::resolve::precedence::{has_right_of_way, yielder_first};
use crate::resolve::reroute::Tracks;
use crate::resolve::targets::needs_mending;
use crate::resolve::{Plan, targets};
use crate::scene::Layout;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

/// A fix that needs more others than this to make way is more trouble than it is worth.
const MOST_FIXES: usize = 8;
/// How many of the fixes that other runs prevent are tried.
const MOST_TRIES: usize = 2;
/// How often a fix of many is planned, each time round those that have turned out to be stuck.
const MOST_ROUNDS: usize = 3;

/// Those that could not make way, as their files have them.
type Stuck = BTreeSet<ElementId>;

/// A fix for `fix_request`, and those of the runs that make way for it. Runs that have the right of way are asked last.
/// There is none unless one that could make way is among the `blockers` of an earlier search.
pub(super) fn with_way_made(
    layout: &Layout,
    fix_request: &FixRequest,
    blockers: &BTreeSet<ElementId>,
    admits: impl Fn(&Fix) -> bool,
    cancel: &AtomicBool,
) -> Option<(Fix, Vec<Fix>)> {
    let mut sets = vec![runs_to_ask(layout, fix_request, false)];
    sets.extend(fix_request.may_go_out_of_turn.then(|| runs_to_ask(layout, fix_request, true)));
    sets.dedup();
    if !sets.iter().flatten().any(|&id| blockers.contains(&layout.building.origin(id))) {
        return None;
    }
    if fix_request.purpose == Purpose::Batch {
        return sets.into_iter().find_map(|others| round_those_stuck(layout, fix_request, others, &admits, cancel));
    }
    // Somebody is to choose, so a fix that leaves clashes is offered only if no set gives a complete one.
    let mut partial = Vec::new();
    for others in &sets {
        let (complete, rest): (Vec<Fix>, Vec<Fix>) =
            fixes_through(layout, fix_request, others, cancel).into_iter().filter(&admits).partition(Fix::is_complete);
        let mut tries = complete.iter().take(MOST_TRIES);
        if let Some(found) = tries.find_map(|fix| with_others(layout, fix_request, fix, others, cancel).ok()) {
            return Some(found);
        }
        partial.extend(rest.into_iter().map(|fix| (fix, others)));
    }
    let (best, others) = partial.into_iter().min_by_key(|(fix, _)| fix.left.len())?;
    with_others(layout, fix_request, &best, others, cancel).ok()
}

/// Plans a fix through `others`, and again round those of them that cannot make way.
fn round_those_stuck(
    layout: &Layout,
    fix_request: &FixRequest,
    mut others: BTreeSet<ElementId>,
    admits: impl Fn(&Fix) -> bool,
    cancel: &AtomicBool,
) -> Option<(Fix, Vec<Fix>)> {
    for _ in 0..MOST_ROUNDS {
        let mut stuck = Stuck::new();
        for fix in fixes_through(layout, fix_request, &others, cancel).into_iter().filter(&admits).take(MOST_TRIES) {
            match with_others(layout, fix_request, &fix, &others, cancel) {
                Ok(found) => return Some(found),
                Err(more) => stuck.extend(more),
            }
        }
        if stuck.is_empty() {
            break;
        }
        others.retain(|&id| !stuck.contains(&layout.building.whole(id)));
    }
    None
}

/// The fixes that there would be if `others` were not there, best first.
fn fixes_through(
    layout: &Layout,
    fix_request: &FixRequest,
    others: &BTreeSet<ElementId>,
    cancel: &AtomicBool,
) -> Vec<Fix> {
    if others.is_empty() {
        return Vec::new();
    }
    // It is the run that has no path which is to go first, whoever then makes way for it.
    let may_go_out_of_turn = fix_request.may_go_out_of_turn && fix_request.purpose != Purpose::Batch;
    let through =
        FixRequest { count: MOST_TRIES, making_way: others.clone(), may_go_out_of_turn, ..fix_request.clone() };
    rank(layout, &through, cancel).fixes
}

/// One confirmed fix, made of one that runs into `others` and of theirs.
fn with_others(
    layout: &Layout,
    fix_request: &FixRequest,
    fix: &Fix,
    others: &BTreeSet<ElementId>,
    cancel: &AtomicBool,
) -> Result<(Fix, Vec<Fix>), Stuck> {
    let (plan, making_way) = with_others_moved(&checking_everything(layout), fix_request, &fix.plan, others, cancel)?;
    let validator = Validator::new(layout);
    let after = validator.if_valid(&plan, fix_request.element, fix_request.may_move(layout)).ok_or_else(Stuck::new)?;
    if fix_request.purpose == Purpose::Batch && !after.unfit_for_batch().is_empty() {
        return Err(Stuck::new());
    }
    let is_out_of_turn = |way: &Fix| has_right_of_way(layout, way.element, fix.element);
    let whole = Fix {
        left: fix_request.clashes.iter().copied().filter(|&clash| !after.has_cleared(clash)).collect(),
        is_out_of_turn: fix.is_out_of_turn || making_way.iter().any(is_out_of_turn),
        runs_making_way: making_way.len(),
        ..Fix::of(layout, plan, fix.kind, &[fix.element], &after, after.gaps(0.0).0)
    };
    (whole.left.len() <= fix.left.len()).then_some((whole, making_way)).ok_or_else(Stuck::new)
}

/// A run must make way even if no rule checks it against the fix.
fn checking_everything(layout: &Layout) -> Layout {
    let mut copy = layout.clone();
    if !layout.rules().rules.is_empty() {
        let mut rules = layout.rules().clone();
        rules.rules.push(Rule { clearance: Some(0.0), ..Rule::default() });
        copy.checker = Checker::new(&layout.building, rules);
    }
    copy
}

/// The parts of other runs that are near the clashes. Unless `out_of_turn`, only those that must give way to the movers.
fn runs_to_ask(layout: &Layout, fix_request: &FixRequest, out_of_turn: bool) -> BTreeSet<ElementId> {
    let building = &layout.building;
    let movers: Vec<ElementId> = fix_request.clashes.iter().map(|&clash| yielder_first(layout, clash)[0]).collect();
    let mut tracks = Tracks::of(layout);
    let mut involved = BTreeSet::from_iter(fix_request.clashes.iter().flatten().map(|&id| building.host_or_self(id)));
    for track in movers.iter().filter_map(|&mover| tracks.through(mover)) {
        involved.extend(track.elements());
    }
    let may_move = fix_request.may_move(layout);
    let may_be_asked = |&id: &ElementId| {
        let has_turn = role(building, id).is_part() && movers.iter().all(|&mover| has_right_of_way(layout, id, mover));
        role(building, id).is_in_run()
            && !involved.contains(&building.host_or_self(id))
            && (out_of_turn || !has_turn)
            && may_move.may_give_way(layout, id)
    };
    let around =
        Aabb::of_boxes(fix_request.clashes.iter().map(|&clash| meeting(layout, clash))).grown(2.0 * fix_request.reach);
    let near = layout.near(&around).into_iter().filter(may_be_asked);
    near.flat_map(|id| layout.insulation_on(id).chain([id])).collect()
}

/// `plan` together with fixes for those of `others` that it meets, and those fixes.
fn with_others_moved(
    layout: &Layout,
    fix_request: &FixRequest,
    plan: &Plan,
    others: &BTreeSet<ElementId>,
    cancel: &AtomicBool,
) -> Result<(Plan, Vec<Fix>), Stuck> {
    let mut stuck = Stuck::new();
    let mut whole = plan.clone();
    let mut making_way = Vec::new();
    loop {
        let (mut after, parts) = whole.carried_out(layout);
        // They are locked, so that the others give way to them. The plan's own parts come first.
        let own = Vec::from_iter(plan.moved().chain(parts.into_iter().take(plan.refit.parts.len())));
        after.locks.elements.extend(&own);
        let mut clashes = new_clashes(layout, &after, &own, others);
        clashes.retain(|clash| clash.iter().all(|&id| !stuck.contains(&after.building.whole(id))));
        if clashes.is_empty() {
            return if stuck.is_empty() { Ok((whole, making_way)) } else { Err(stuck) };
        }
        let elements = |clashes: &[Pair]| {
            let theirs = clashes.iter().flatten().filter(|id| !own.contains(id));
            Vec::from_iter(theirs.map(|&id| after.building.whole(id)))
        };
        if making_way.len() == MOST_FIXES {
            stuck.extend(elements(&clashes));
            return Err(stuck);
        }
        let clashes = of_first_run(&after, fix_request, clashes);
        let Some(fix) = fix_of_run(&after, fix_request, &clashes, cancel) else {
            let count = stuck.len();
            stuck.extend(elements(&clashes));
            if stuck.len() == count || fix_request.purpose != Purpose::Batch {
                return Err(stuck);
            }
            continue;
        };
        whole = whole.followed_by(layout, &fix.plan);
        making_way.push(Fix { element: after.building.origin(fix.element), ..fix });
    }
}

/// The conflicts that the `changed` elements have with `others` or their pieces, and did not have `before`.
fn new_clashes(before: &Layout, after: &Layout, changed: &[ElementId], others: &BTreeSet<ElementId>) -> Vec<Pair> {
    let building = &after.building;
    let others = BTreeSet::from_iter(others.iter().map(|&id| before.building.origin(id)));
    let mut clashes = Vec::new();
    for &id in changed {
        for other in targets(after, id) {
            let origins = building.origins([id, other]);
            if others.contains(&building.origin(other)) && !needs_mending(before, origins) {
                clashes.push(pair(id, other));
            }
        }
    }
    clashes
}

/// Those of the run that gives way in the first of the clashes.
fn of_first_run(layout: &Layout, fix_request: &FixRequest, mut clashes: Vec<Pair>) -> Vec<Pair> {
    let may_move = fix_request.may_move(layout);
    let mut tracks = Tracks::new(layout, may_move, Vec::new());
    let mut run = |clash: Pair| mover(layout, may_move, clash).map(|id| run_of(&mut tracks, layout, id));
    let first = run(clashes[0]);
    clashes.retain(|&clash| run(clash) == first);
    clashes
}

fn fix_of_run(layout: &Layout, fix_request: &FixRequest, clashes: &[Pair], cancel: &AtomicBool) -> Option<Fix> {
    let element = mover(layout, fix_request.may_move(layout), clashes[0])?;
    let clashes = clashes.to_vec();
    let own = FixRequest { element, clashes, companions: Vec::new(), count: 1, lane: None, ..fix_request.clone() };
    rank(layout, &own, cancel).fixes.into_iter().next()
}
