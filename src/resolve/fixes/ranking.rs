//! Finding the fixes for some clashes, and putting the best first.

use super::effect::{Fix, FixKind};
use super::fix_request::{FixRequest, Gap, Purpose, Task};
use super::hole::Hole;
use super::reasons::reasons;
use super::search::Search;
use super::terminals::may_turn;
use super::through_wall::ShortIntake;
use super::validator::Validator;
use crate::model::{Construct, ElementId, Role};
use crate::resolve::precedence::{has_right_of_way, is_fixed};
use crate::resolve::router::Effort;
use crate::resolve::seating::{grid_of, is_wall_light};
use crate::resolve::{Cause, Limit, Mode};
use crate::scene::Layout;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

/// Where the whole installation gap does not fit, these shares of it are tried before touching.
const LESSER_GAPS: [f64; 2] = [0.84, 0.4];
/// A fix that nobody may look at leaves only the second of those if it clears this many conflicts.
const WORTH_SQUEEZING: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// Best first.
    pub fixes: Vec<Fix>,
    /// With no complete fix: why not.
    pub reasons: Vec<Limit>,
    /// All that those were chosen from.
    pub limits: Vec<Limit>,
    pub hole: Option<Hole>,
    /// All that stood in the way of a proposal, as their files have them.
    pub blockers: BTreeSet<ElementId>,
    /// The search gave up before it had tried everything, so fewer clashes at a time may yet be cleared.
    pub was_cut_short: bool,
}

struct Ranker<'a> {
    validator: &'a Validator<'a>,
    fix_request: &'a FixRequest,
    cancel: &'a AtomicBool,
    fixes: Vec<Fix>,
    limits: Vec<Limit>,
    was_cut_short: bool,
}

struct Attempt {
    fixes: Vec<Fix>,
    limits: Vec<Limit>,
    was_cut_short: bool,
}

impl Attempt {
    fn most_cleared(&self, tasks: &[Task]) -> usize {
        self.fixes.iter().map(|fix| fix.cleared_of(tasks).count()).max().unwrap_or_default()
    }
}

/// Gives up when `cancel` is set.
pub fn rank(layout: &Layout, fix_request: &FixRequest, cancel: &AtomicBool) -> Ranking {
    let validator = Validator::new(layout);
    let mut ranker = Ranker {
        validator: &validator,
        fix_request,
        cancel,
        fixes: Vec::new(),
        limits: Vec::new(),
        was_cut_short: false,
    };
    let chosen = layout.building.host_or_self(fix_request.element);
    let is_chosen = |id: ElementId| layout.building.host_or_self(id) == chosen;
    let may_move = fix_request.may_move(layout);
    let in_turn: Vec<Task> = fix_request.clashes.iter().map(|&clash| may_move.yielder_first(layout, clash)).collect();
    let may_turn = |&[first, second]: &Task| {
        let keeps_its_place = !fix_request.may_go_out_of_turn && has_right_of_way(layout, second, first);
        may_move.may_give_way(layout, second) && !keeps_its_place
    };
    let mut out_of_turn: Vec<Task> = Vec::new();
    for task in &in_turn {
        if may_turn(task) {
            out_of_turn.push([task[1], task[0]]);
        } else if fix_request.purpose != Purpose::Batch {
            out_of_turn.push(*task);
        }
    }
    let own = in_turn.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).filter(|task| is_chosen(task[0]));
    let own: Vec<Task> = own.collect();
    let is_typed = layout.building.file(chosen).is_typed();
    let is_loose = fix_request.mode == Mode::Rigid
        || is_typed
        || layout.building.element(chosen).role == Role::Other
        || may_move.holds(layout, chosen);
    let plain_moves = |search: &mut Search| search.plain_moves(&own, is_loose);
    // A search that comes after another has no plain move to add.
    let is_first_search = fix_request.making_way.is_empty() && fix_request.effort == Effort::Usual;
    if is_loose && !is_typed {
        ranker.add_with_best_gap(&own, plain_moves);
    } else if !own.is_empty() && (is_loose || (fix_request.count > 1 && is_first_search)) {
        // A typed-in scene is a piece of geometry, and needs no room for installing.
        let attempt = ranker.attempt(if is_typed { 0.0 } else { 1.0 }, &plain_moves);
        ranker.take(&own, attempt);
    }
    if fix_request.mode != Mode::Rigid {
        let others = |tasks: &[Task]| -> Vec<Task> {
            let is_free = |id: ElementId| !is_fixed(layout, id) && !layout.building.file(id).is_typed();
            tasks.iter().copied().filter(|task| is_free(task[0]) && !(is_loose && is_chosen(task[0]))).collect()
        };
        ranker.add_fixes_for(&others(&in_turn));
        if out_of_turn != in_turn {
            ranker.add_fixes_for(&others(&out_of_turn));
        }
        let is_untried = fix_request.purpose != Purpose::Batch && own != in_turn && own != out_of_turn;
        if fix_request.may_go_out_of_turn && !ranker.has_complete_fix() && is_untried {
            ranker.add_fixes_for(&others(&own));
        }
    }
    // A plain move with less than the gap is the last resort.
    if !is_loose
        && !ranker.has_complete_fix()
        && fix_request.purpose != Purpose::Batch
        && is_first_search
        && !own.is_empty()
    {
        let touching = ranker.attempt(0.0, &plain_moves);
        if touching.fixes.iter().any(|fix| ranker.fixes.iter().all(|known| fix.left.len() < known.left.len())) {
            ranker.add_with_less_gap(&own, touching, &plain_moves);
        } else {
            ranker.limits.extend(touching.limits);
        }
    }
    ranker.finish(&in_turn)
}

impl Ranker<'_> {
    fn has_complete_fix(&self) -> bool {
        self.fixes.iter().any(Fix::is_complete)
    }

    fn add_fixes_for(&mut self, tasks: &[Task]) {
        let layout = self.validator.layout;
        let building = &layout.building;
        let mut tasks = tasks.to_vec();
        for id in BTreeSet::from_iter(tasks.iter().map(|task| task[0])) {
            let Some(steps) = grid_of(layout, id) else { continue };
            let own = Vec::from_iter(tasks.extract_if(.., |task| task[0] == id));
            if !self.fix_request.may_move(layout).holds(layout, id) {
                self.add_with_best_gap(&own, |search| search.tile_moves(id, steps, &own));
            }
        }
        let may_move = self.fix_request.may_move(layout);
        if may_move.terminals {
            self.add_fixes_at_walls(&tasks);
        }
        let is_flexible = |task: &Task| building.element(building.host_or_self(task[0])).role == Role::Flexible;
        let (flexible, rigid): (Vec<Task>, Vec<Task>) = tasks.iter().copied().partition(is_flexible);
        self.add_with_best_gap(&rigid, |search| search.reroutes(&rigid));
        for id in BTreeSet::from_iter(rigid.iter().map(|task| task[0])) {
            let own = Vec::from_iter(rigid.iter().copied().filter(|task| task[0] == id));
            if may_turn(layout, id, may_move) && !self.fixes.iter().any(|fix| fix.clears_all(&own)) {
                self.add_with_best_gap(&own, |search| Vec::from_iter(search.turn(id, &own)));
            }
        }
        for id in BTreeSet::from_iter(flexible.iter().map(|task| building.host_or_self(task[0]))) {
            let own = Vec::from_iter(flexible.iter().copied().filter(|task| building.host_or_self(task[0]) == id));
            let known = self.fixes.len();
            self.add_with_best_gap(&own, |search| search.bends(id, &own));
            if self.fixes.len() == known {
                self.add_with_best_gap(&own, |search| search.feeder_moves(id, &own));
            }
        }
    }

    /// Those for an intake that stops inside a wall, and for a light that is buried in one.
    fn add_fixes_at_walls(&mut self, tasks: &[Task]) {
        let layout = self.validator.layout;
        for &[mover, wall] in tasks.iter().filter(|task| layout.building.element(task[1]).construct == Construct::Wall)
        {
            if let Some(short) = ShortIntake::of(layout, [mover, wall]) {
                self.add_with_best_gap(tasks, |search| Vec::from_iter(search.through_wall(&short, tasks)));
            } else if is_wall_light(layout, mover) {
                self.add_with_best_gap(tasks, |search| Vec::from_iter(search.onto_face([mover, wall])));
            }
        }
    }

    /// What `find` gives with a share of the installation gap.
    fn attempt(&self, share: f64, find: &impl Fn(&mut Search) -> Vec<Fix>) -> Attempt {
        let Self { validator, fix_request, cancel, .. } = *self;
        let gap = validator.layout.rules().fixes.gap * share;
        let mut search = Search {
            validator,
            fix_request,
            cancel,
            gap,
            insists_on_gap: share >= LESSER_GAPS[0],
            limits: Vec::new(),
            was_cut_short: false,
        };
        Attempt { fixes: find(&mut search), limits: search.limits, was_cut_short: search.was_cut_short }
    }

    /// Takes what `find` gives with the whole gap. Only if more can be cleared without it is a lesser one taken.
    fn add_with_best_gap(&mut self, tasks: &[Task], find: impl Fn(&mut Search) -> Vec<Fix> + Sync) {
        if tasks.is_empty() {
            return;
        }
        match self.fix_request.gap {
            Gap::Whole => self.take(tasks, self.attempt(1.0, &find)),
            Gap::Less => {
                let narrow = self.attempt(LESSER_GAPS[0], &find);
                let is_worth_trying =
                    narrow.fixes.is_empty() && tasks.len() + self.fix_request.companions.len() >= WORTH_SQUEEZING;
                self.take(tasks, narrow);
                if is_worth_trying {
                    let mut tight = self.attempt(LESSER_GAPS[1], &find);
                    tight.fixes.retain(|fix| fix.cleared.len() >= WORTH_SQUEEZING);
                    self.take(tasks, tight);
                }
            }
            Gap::Best => {
                let (whole, touching) = rayon::join(|| self.attempt(1.0, &find), || self.attempt(0.0, &find));
                let with_gap = whole.most_cleared(tasks);
                self.take(tasks, whole);
                let cleared = touching.most_cleared(tasks);
                let is_wanted = match self.fix_request.effort {
                    Effort::Usual => with_gap == 0 || self.fix_request.purpose == Purpose::Suggestion,
                    // A long search is not made twice more for a fix that leaves clashes anyway.
                    Effort::Thorough => cleared == tasks.len(),
                };
                if cleared > with_gap && is_wanted {
                    self.add_with_less_gap(tasks, touching, &find);
                }
            }
        }
    }

    /// Takes what `find` gives with the widest gap that clears as much as `touching` does.
    fn add_with_less_gap(
        &mut self,
        tasks: &[Task],
        touching: Attempt,
        find: &(impl Fn(&mut Search) -> Vec<Fix> + Sync),
    ) {
        let cleared = touching.most_cleared(tasks);
        let shares = if cleared == 0 { &[][..] } else { &LESSER_GAPS };
        let attempts = shares.par_iter().map(|&share| self.attempt(share, find));
        let wider = attempts.find_first(|wider| wider.most_cleared(tasks) >= cleared);
        self.take(tasks, wider.unwrap_or(touching));
    }

    fn take(&mut self, tasks: &[Task], attempt: Attempt) {
        let layout = self.validator.layout;
        for mut fix in attempt.fixes {
            let is_out_of_turn = fix.cleared_of(tasks).any(|&[mover, other]| has_right_of_way(layout, mover, other));
            fix.is_out_of_turn = is_out_of_turn;
            self.fixes.push(fix);
        }
        self.limits.extend(attempt.limits);
        self.was_cut_short |= attempt.was_cut_short;
    }

    fn finish(self, in_turn: &[Task]) -> Ranking {
        let is_solved = self.has_complete_fix();
        let met = self.limits.iter().filter(|limit| limit.cause.is_contact() || limit.cause == Cause::Jumps);
        let blockers = met.map(|limit| self.validator.layout.building.origin(limit.element)).collect();
        let fixes = match self.fix_request.purpose {
            Purpose::Batch => by_worth(self.fixes),
            Purpose::Suggestion | Purpose::OneRun => best_of(self.fixes, self.fix_request.count.max(2)),
        };
        if is_solved {
            return Ranking { fixes, blockers, ..Ranking::default() };
        }
        let reasons = reasons(self.validator.layout, &self.limits, &self.fix_request.clashes);
        let hole = in_turn.iter().find_map(|&task| Hole::for_task(self.validator.layout, task));
        Ranking { fixes, reasons, limits: self.limits, hole, blockers, was_cut_short: self.was_cut_short }
    }
}

fn by_worth(mut fixes: Vec<Fix>) -> Vec<Fix> {
    fixes.sort_by(|a, b| a.is_out_of_turn.cmp(&b.is_out_of_turn).then(b.worth().total_cmp(&a.worth())));
    fixes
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
