//! Working through the jobs, in rounds that each allow more than the one before.

use super::goal::Goal;
use super::jobs::{Pieces, by_run, gather, meeting, split, subject};
use super::make_way::{is_blocked_by_runs, with_way_made};
use super::order::{Order, Unresolved, Why};
use super::step::Step;
use crate::geometry::Aabb;
use crate::model::Pair;
use crate::progress::Progress;
use crate::resolve::fixes::{Brief, Fix, Ranking, rank};
use crate::resolve::precedence::is_fixed;
use crate::resolve::{Cause, Limit, Means};
use crate::scene::Layout;
use crate::words::counted;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Round {
    makes_way: bool,
    may_go_out_of_turn: bool,
}

/// A fix can free the way for one that failed before it, so the rounds overlap.
const ROUNDS: [Round; 3] = [
    Round { makes_way: false, may_go_out_of_turn: false },
    Round { makes_way: true, may_go_out_of_turn: false },
    Round { makes_way: false, may_go_out_of_turn: true },
];

/// A fix with a greater loss coefficient has square mitres, which an engineer would move another run to avoid.
const HARSH_LOSS: f64 = 1.5;
/// How often the conflicts of one run are halved, where the search for all of them gave up.
const MOST_SPLITS: u32 = 2;

/// A search that found nothing. It is not made again until something near it has changed.
struct Failure {
    /// How many steps had been made by then.
    steps: usize,
    ranking: Ranking,
}

struct Refusal {
    why: Why,
    /// No part of the job has a fix either.
    is_final: bool,
}

struct Solver<'a> {
    layout: Layout,
    pieces: Pieces,
    order: &'a Order,
    progress: &'a Progress,
    report: &'a mut dyn FnMut(Step),
    /// The goals that are left, by number.
    open: BTreeMap<u32, Unresolved>,
    /// Where each step has changed something.
    changes: Vec<Aabb>,
    /// By their clashes, and by whether they could go out of turn.
    failures: FxHashMap<(Vec<Pair>, bool), Failure>,
}

/// Gives each step to `report` as it is found, and returns what is left. It ends early when `progress` is cancelled.
pub fn resolve(layout: Layout, order: &Order, progress: &Progress, report: &mut dyn FnMut(Step)) -> Vec<Unresolved> {
    let open = order.goals.iter().map(|&goal| (goal.number, Unresolved { goal, why: Why::Stopped })).collect();
    let pieces = Pieces::of(&layout);
    let mut solver =
        Solver { layout, pieces, order, progress, report, open, changes: Vec::new(), failures: FxHashMap::default() };
    for (place, round) in ROUNDS.into_iter().enumerate() {
        let goals: Vec<Goal> = solver.open.values().map(|left| left.goal).collect();
        let jobs = gather(&solver.layout, &goals);
        for (done, job) in jobs.iter().enumerate() {
            let left = counted(solver.open.len(), "conflict");
            let doing = format!("Round {} of {}: {left} left", place + 1, ROUNDS.len());
            progress.set(&doing, (place as f32 + done as f32 / jobs.len() as f32) / ROUNDS.len() as f32);
            solver.work_through(job, round);
        }
    }
    solver.open.into_values().collect()
}

/// What a fix costs for each conflict that it clears. One that saves more than it costs is not the worse for clearing many.
fn price(fix: &Fix) -> f64 {
    fix.cost.min(fix.cost / fix.cleared.len().max(1) as f64)
}

impl Solver<'_> {
    fn is_stopped(&self) -> bool {
        self.progress.proceed().is_err()
    }

    /// The clashes that are left of these goals.
    fn clashes(&self, goals: &[Goal]) -> Vec<(Goal, Pair)> {
        let open = goals.iter().filter(|goal| self.open.contains_key(&goal.number));
        open.flat_map(|&goal| self.pieces.clashes(&self.layout, &goal).into_iter().map(move |clash| (goal, clash)))
            .collect()
    }

    /// Takes a job run by run.
    fn work_through(&mut self, job: &[Goal], round: Round) {
        for own in by_run(&self.layout, &self.clashes(job)) {
            self.work(&own, job, round, MOST_SPLITS);
        }
    }

    /// Clears one run's goals with one fix, or else with as few as it can. `all` are those of its whole job.
    fn work(&mut self, goals: &[Goal], all: &[Goal], round: Round, splits: u32) {
        let job = if self.is_stopped() { Vec::new() } else { self.clashes(goals) };
        let Some(mut brief) = self.brief(&job, round) else { return };
        let system = self.layout.building.system(brief.element);
        let is_companion = |clash: &Pair| {
            !brief.clashes.contains(clash) && clash.iter().any(|&id| self.layout.building.system(id) == system)
        };
        let companions = self.clashes(all).into_iter().map(|(_, clash)| clash).filter(is_companion).collect();
        brief.companions = companions;
        let found = self.search(&brief, round);
        if self.is_stopped() {
            return;
        }
        match found {
            Ok((fix, making_way)) => {
                self.make(fix, making_way);
                if self.clashes(goals).len() < job.len() {
                    self.work(goals, all, round, splits);
                }
            }
            Err(Refusal { why, is_final }) => {
                for (goal, _) in &job {
                    self.open.insert(goal.number, Unresolved { goal: *goal, why: why.clone() });
                }
                if is_final || splits == 0 {
                    return;
                }
                for part in split(&self.layout, &job) {
                    self.work(&part, &part, round, splits - 1);
                }
            }
        }
    }

    fn brief(&self, job: &[(Goal, Pair)], round: Round) -> Option<Brief> {
        let mut clashes: Vec<Pair> = job.iter().map(|(_, clash)| *clash).collect();
        clashes.sort_unstable();
        clashes.dedup();
        let element = subject(&self.layout, *clashes.first()?)?;
        let Order { mode, reach, ref means, .. } = *self.order;
        Some(Brief {
            means: means.clone(),
            may_go_out_of_turn: round.may_go_out_of_turn,
            may_move_open_ends: false,
            // Another is needed only where one may have been refused.
            count: if self.order.refused.is_empty() { 1 } else { 3 },
            may_combine_runs: false,
            ..Brief::new(element, clashes, mode, reach)
        })
    }

    /// A fix, and those of the runs that make way for it.
    fn search(&mut self, brief: &Brief, round: Round) -> Result<(Fix, Vec<Fix>), Refusal> {
        let layout = &self.layout;
        let cancel = self.progress.flag();
        let has_choice = |clash: &Pair| !clash.iter().any(|&id| is_fixed(layout, id));
        let key = (brief.clashes.clone(), round.may_go_out_of_turn && brief.clashes.iter().any(has_choice));
        let around = Aabb::of_boxes(brief.clashes.iter().map(|&clash| meeting(layout, clash))).grown(brief.reach);
        let still_holds =
            |failure: &Failure| !self.changes[failure.steps..].iter().any(|bounds| bounds.overlaps(&around));
        let ranking = match self.failures.remove(&key).filter(still_holds) {
            Some(failure) => failure.ranking,
            None => rank(layout, brief, cancel),
        };
        let admits = |fix: &Fix| (round.may_go_out_of_turn || !fix.is_out_of_turn) && !self.is_refused(fix);
        let standing = |fix: &Fix| (fix.left.len(), fix.is_out_of_turn);
        let admitted = ranking.fixes.iter().filter(|fix| admits(fix));
        if let Some(best) = admitted.min_by(|a, b| standing(a).cmp(&standing(b)).then(price(a).total_cmp(&price(b)))) {
            let gentler = (best.loss > HARSH_LOSS).then(|| with_way_made(layout, brief, admits, cancel)).flatten();
            return Ok(gentler.filter(|(fix, _)| price(fix) < price(best)).unwrap_or((best.clone(), Vec::new())));
        }
        // A fix of another kind is not even sought while one of these is there to beat it.
        let refused: Vec<Means> =
            ranking.fixes.iter().filter(|fix| self.is_refused(fix)).map(|fix| fix.kind.means()).collect();
        if !refused.is_empty() {
            let means = brief.means.iter().copied().filter(|means| !refused.contains(means)).collect();
            return self
                .search(&Brief { means, ..brief.clone() }, round)
                .map_err(|_| Refusal { why: Why::Refused, is_final: true });
        }
        let is_blocked = round.makes_way && is_blocked_by_runs(layout, brief, &ranking);
        let found = if is_blocked { with_way_made(layout, brief, admits, cancel) } else { None };
        // The router clears whatever part it can, but out of turn it is other runs that give way.
        let has_other_ways = key.1;
        let refusal = Refusal { why: self.why(brief, &ranking), is_final: !ranking.was_cut_short && !has_other_ways };
        if ranking.fixes.is_empty() && brief.means == self.order.means {
            self.failures.insert(key, Failure { steps: self.changes.len(), ranking });
        }
        found.ok_or(refusal)
    }

    fn is_refused(&self, fix: &Fix) -> bool {
        let is_for = |goal: &Goal| fix.cleared.iter().any(|&clash| self.layout.building.origins(clash) == goal.origins);
        self.order.refused.iter().any(|step| step.fix.is_like(fix) && step.goals.iter().any(is_for))
    }

    fn why(&self, brief: &Brief, ranking: &Ranking) -> Why {
        let layout = &self.layout;
        let mut limits = ranking.reasons.clone();
        if limits.is_empty() {
            // Nothing could be tried.
            let other = brief.clashes[0].into_iter().find(|&id| id != brief.element).unwrap_or(brief.element);
            let is_held = is_fixed(layout, brief.element);
            limits.push(if is_held {
                Limit { element: brief.element, cause: Cause::Locked }
            } else {
                Limit { element: other, cause: Cause::Stays }
            });
        }
        Why::Held(
            limits.into_iter().map(|limit| Limit { element: layout.building.origin(limit.element), ..limit }).collect(),
        )
    }

    fn make(&mut self, fix: Fix, making_way: Vec<Fix>) {
        let cleared: Vec<Pair> = fix.cleared.iter().map(|&clash| self.layout.building.origins(clash)).collect();
        let mut step = Step::new(&self.layout, fix, making_way);
        step.fix.plan.assume_in(&mut self.layout);
        self.pieces = Pieces::of(&self.layout);
        let touched = self.open.values().map(|left| left.goal).filter(|goal| cleared.contains(&goal.origins));
        step.goals = touched.filter(|goal| self.pieces.clashes(&self.layout, goal).is_empty()).collect();
        for goal in &step.goals {
            self.open.remove(&goal.number);
        }
        self.changes.push(step.bounds);
        (self.report)(step);
    }
}
