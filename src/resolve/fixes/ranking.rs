//! Finding the fixes for some clashes, and putting the best first.

use super::brief::{Brief, Task};
use super::effect::{Fix, FixKind};
use super::hole::Hole;
use super::search::Search;
use super::validator::Validator;
use crate::model::{ElementId, Role, pair};
use crate::resolve::precedence::{is_fixed, outranks, yielder_first};
use crate::resolve::{Cause, Limit, Mode};
use crate::scene::Layout;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

const MOST_REASONS: usize = 3;
/// The shares of the installation gap that are tried in turn.
const GAP_SHARES: [f64; 3] = [1.0, 0.4, 0.0];

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// Best first.
    pub fixes: Vec<Fix>,
    /// With no complete fix: why not.
    pub reasons: Vec<Limit>,
    pub hole: Option<Hole>,
    /// All that stood in the way of a proposal.
    pub blockers: BTreeSet<ElementId>,
}

struct Ranker<'a> {
    validator: &'a Validator<'a>,
    brief: &'a Brief,
    cancel: &'a AtomicBool,
    fixes: Vec<Fix>,
    limits: Vec<Limit>,
}

/// Gives up when `cancel` is set.
pub fn rank(layout: &Layout, brief: &Brief, cancel: &AtomicBool) -> Ranking {
    let validator = Validator::new(layout);
    let mut ranker = Ranker { validator: &validator, brief, cancel, fixes: Vec::new(), limits: Vec::new() };
    let chosen = layout.building.carrier(brief.element);
    let is_chosen = |id: ElementId| layout.building.carrier(id) == chosen;
    let in_turn: Vec<Task> = brief.clashes.iter().map(|&clash| yielder_first(layout, clash)).collect();
    let stays = |&[first, second]: &Task| {
        is_fixed(layout, second) || (!brief.may_go_out_of_turn && outranks(layout, second, first))
    };
    let turned = |task: &Task| if stays(task) { *task } else { [task[1], task[0]] };
    let out_of_turn: Vec<Task> = in_turn.iter().map(turned).collect();
    let own = in_turn.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).filter(|task| is_chosen(task[0]));
    let own: Vec<Task> = own.collect();
    let is_typed = layout.building.file(chosen).is_typed();
    let is_loose = brief.mode == Mode::Rigid
        || is_typed
        || matches!(layout.building.element(chosen).role, Role::Other | Role::Equipment);
    if is_loose || brief.count > 1 {
        // A typed-in scene is a piece of geometry, and needs no room for installing.
        let shares = if is_typed { &[0.0][..] } else { &GAP_SHARES };
        let shares = if is_loose { shares } else { &shares[..1] };
        ranker.add(&own, shares, |search| search.plain_moves(&own, is_loose));
    }
    if brief.mode != Mode::Rigid {
        let others = |tasks: &[Task]| -> Vec<Task> {
            let is_free = |id: ElementId| !is_fixed(layout, id) && !layout.building.file(id).is_typed();
            tasks.iter().copied().filter(|task| is_free(task[0]) && !(is_loose && is_chosen(task[0]))).collect()
        };
        ranker.add_fixes_for(&others(&in_turn));
        if out_of_turn != in_turn {
            ranker.add_fixes_for(&others(&out_of_turn));
        }
        if brief.may_go_out_of_turn && !ranker.has_complete_fix() && own != in_turn && own != out_of_turn {
            ranker.add_fixes_for(&others(&own));
        }
    }
    ranker.finish(&in_turn)
}

impl Ranker<'_> {
    fn has_complete_fix(&self) -> bool {
        self.fixes.iter().any(Fix::is_complete)
    }

    fn add_fixes_for(&mut self, tasks: &[Task]) {
        let building = &self.validator.layout.building;
        let is_flexible = |task: &Task| building.element(building.carrier(task[0])).role == Role::Flexible;
        let (flexible, rigid): (Vec<Task>, Vec<Task>) = tasks.iter().copied().partition(is_flexible);
        self.add(&rigid, &GAP_SHARES, |search| search.reroutes(&rigid));
        for id in BTreeSet::from_iter(flexible.iter().map(|task| building.carrier(task[0]))) {
            let own = Vec::from_iter(flexible.iter().copied().filter(|task| building.carrier(task[0]) == id));
            self.add(&own, &GAP_SHARES, |search| search.bends(id, &own));
        }
    }

    /// Takes what `find` gives with each share of the gap, until that is enough.
    fn add(&mut self, tasks: &[Task], shares: &[f64], find: impl Fn(&mut Search) -> Vec<Fix>) {
        let Self { validator, brief, cancel, .. } = *self;
        let layout = validator.layout;
        for &share in shares.iter().filter(|_| !tasks.is_empty()) {
            let gap = layout.rules().fixes.gap * share;
            let mut search = Search { validator, brief, cancel, gap, insists_on_gap: share == 1.0, limits: Vec::new() };
            let mut is_enough = false;
            for mut fix in find(&mut search) {
                let cleared = Vec::from_iter(tasks.iter().filter(|&&[a, b]| !fix.left.contains(&pair(a, b))));
                fix.is_out_of_turn = cleared.iter().any(|&&[mover, other]| outranks(layout, mover, other));
                is_enough |= cleared.len() == tasks.len() || !brief.may_combine_runs;
                self.fixes.push(fix);
            }
            self.limits.append(&mut search.limits);
            if is_enough {
                break;
            }
        }
    }

    fn finish(self, in_turn: &[Task]) -> Ranking {
        let is_solved = self.has_complete_fix();
        let blockers = self.limits.iter().map(|limit| limit.element).collect();
        let fixes = best_of(self.fixes, self.brief.count.max(2));
        if is_solved {
            return Ranking { fixes, blockers, ..Ranking::default() };
        }
        let mut limits = self.limits;
        limits.sort_by_key(|limit| match limit.cause {
            Cause::NotAllowed => 0,
            Cause::NoRoom | Cause::NoStock | Cause::TooShort | Cause::OffHost | Cause::Stays => 2,
            Cause::OutOfReach => 3,
            _ => 1,
        });
        let mut reasons: Vec<Limit> = Vec::new();
        for limit in limits {
            if reasons.len() < MOST_REASONS && reasons.iter().all(|known| known.element != limit.element) {
                reasons.push(limit);
            }
        }
        let hole = in_turn.iter().find_map(|&task| Hole::for_task(self.validator.layout, task));
        Ranking { fixes, reasons, hole, blockers }
    }
}

/// Up to `count` that really differ, best first. Where any is complete all are, and a plain move is among them if there is one.
fn best_of(mut fixes: Vec<Fix>, count: usize) -> Vec<Fix> {
    if fixes.iter().any(Fix::is_complete) {
        fixes.retain(Fix::is_complete);
    }
    let plain = Vec::from_iter(fixes.iter().filter(|fix| fix.is_plain).cloned());
    let has_plain_twin = |fix: &Fix| plain.iter().any(|other| other.is_like(fix) && other.left.len() <= fix.left.len());
    fixes.retain(|fix| fix.is_plain || fix.kind != FixKind::Move || !has_plain_twin(fix));
    fixes.sort_by(|a, b| {
        (a.left.len(), a.is_out_of_turn).cmp(&(b.left.len(), b.is_out_of_turn)).then(a.cost.total_cmp(&b.cost))
    });
    let mut best: Vec<Fix> = Vec::new();
    for fix in fixes {
        if best.iter().any(|known| known.element == fix.element && known.is_like(&fix)) {
            continue;
        }
        if best.len() == count && fix.is_plain && best.iter().all(|known| !known.is_plain) {
            best.pop();
        }
        if best.len() < count {
            best.push(fix);
        }
    }
    best
}
