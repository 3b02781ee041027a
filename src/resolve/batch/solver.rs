//! Going over the jobs in passes that each allow more than the one before, on all cores.
//!
//! The jobs of one wave lie apart. Each is planned against the same board, and the drafts are then made in order. One that an
//! earlier draft has spoilt waits for the next wave. Nothing depends on time or on the number of threads.

use super::board::{Board, carry_out};
use super::draft::{Context, Draft, Failure, Leeway};
use super::goal::{Goal, GoalIndex};
use super::jobs::{Job, gather, mover};
use super::order::{Order, Unresolved, Why};
use super::packing;
use super::planned::PlannedFix;
use super::questions::{Question, ask};
use super::take_back::improve;
use crate::geometry::BoxIndex;
use crate::model::ElementId;
use crate::progress::Progress;
use crate::resolve::precedence::is_fixed;
use crate::resolve::seating::SHADES_WITHIN;
use crate::resolve::{Cause, Limit};
use crate::scene::Layout;
use crate::words::counted;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Jobs whose conflicts have less than twice this between them are taken one after the other.
const APART: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    /// Gives parallel runs a lane and a level each.
    Corridors,
    Greedy(Leeway),
    MakeWay,
    TakeBack,
}

const NO_LEEWAY: Leeway = Leeway { out_of_turn: false, touching: false };
const PASSES: [(Pass, &str); 6] = [
    (Pass::Corridors, "Laying out corridors"),
    (Pass::Greedy(NO_LEEWAY), "Routing"),
    (Pass::MakeWay, "Making way"),
    (Pass::Greedy(Leeway { out_of_turn: true, ..NO_LEEWAY }), "Moving the other service"),
    (Pass::Greedy(Leeway { touching: true, ..NO_LEEWAY }), "Trying tight places"),
    (Pass::TakeBack, "Trying other orders"),
];

pub struct Resolution {
    /// In the order in which they are to be made.
    pub fixes: Vec<PlannedFix>,
    pub unresolved: Vec<Unresolved>,
    pub questions: Vec<Question>,
    /// It was cancelled before it had tried everything.
    pub was_stopped: bool,
}

/// The last search that left a goal.
struct Setback {
    why: Why,
    blockers: Arc<BTreeSet<ElementId>>,
    /// The board's edition that it was made on.
    since: usize,
}

struct Solver<'a> {
    board: Board,
    context: &'a Context<'a>,
    setbacks: BTreeMap<Goal, Setback>,
}

/// It ends early, with what it has found, when `progress` is cancelled.
pub fn resolve(layout: Layout, order: &Order, progress: &Progress) -> Resolution {
    let index = GoalIndex::new(&layout.building, &order.goals);
    let context = Context { order, index, may_move: order.may_move(&layout), cancel: progress.flag() };
    let mut solver = Solver { board: Board::new(layout), context: &context, setbacks: BTreeMap::new() };
    for (place, (pass, doing)) in PASSES.into_iter().enumerate() {
        let mut waiting = solver.work_for(pass);
        let count = waiting.len();
        while !waiting.is_empty() && !context.is_stopped() {
            let done = place as f32 + 1.0 - waiting.len() as f32 / count as f32;
            progress.set(&format!("{doing}: {} to go", counted(waiting.len(), "place")), done / PASSES.len() as f32);
            waiting = solver.wave(pass, waiting);
        }
    }
    solver.board.drop_needless();
    progress.set("Finding what to ask", 1.0);
    let unresolved =
        Vec::from_iter(solver.open_goals().into_iter().map(|goal| Unresolved { goal, why: solver.why(goal) }));
    let questions = ask(&solver.board.layout, &context, &unresolved, &|goal| solver.blockers(&[goal]));
    Resolution { fixes: solver.board.into_fixes(), unresolved, questions, was_stopped: context.is_stopped() }
}

impl<'a> Solver<'a> {
    fn open_goals(&self) -> Vec<Goal> {
        self.context.order.goals.par_iter().copied().filter(|goal| goal.is_open(&self.board.layout)).collect()
    }

    /// Each item has the jobs that are planned together. That is one, except in a corridor.
    fn work_for(&self, pass: Pass) -> Vec<Vec<Job>> {
        if self.context.is_stopped() {
            return Vec::new();
        }
        let jobs = gather(&self.board.layout, self.context.may_move, self.open_goals());
        match pass {
            Pass::Corridors => packing::racks(&self.board.layout, self.context, jobs),
            _ => jobs.into_iter().filter(|job| self.is_worth_trying(pass, job)).map(|job| vec![job]).collect(),
        }
    }

    /// A search is made again only with something that the last one lacked.
    fn is_worth_trying(&self, pass: Pass, job: &Job) -> bool {
        let layout = &self.board.layout;
        let Pass::Greedy(leeway) = pass else { return true };
        let has_choice = |goal: &Goal| goal.origins.iter().all(|&id| self.context.may_move.may_give_way(layout, id));
        if leeway.touching || job.goals.iter().any(has_choice) {
            return true;
        }
        let around = Vec::from_iter(job.places.iter().map(|place| place.grown(self.context.order.reach)));
        let is_outdated = |setback: &Setback| self.board.has_changed_near(&around, setback.since);
        job.goals.iter().any(|goal| self.setbacks.get(goal).is_none_or(is_outdated))
    }

    fn blockers(&self, goals: &[Goal]) -> BTreeSet<ElementId> {
        let setbacks = goals.iter().filter_map(|goal| self.setbacks.get(goal));
        setbacks.flat_map(|setback| setback.blockers.iter()).copied().collect()
    }

    /// Does all the work that no earlier work lies near. Returns the rest, in order.
    fn wave(&mut self, pass: Pass, work: Vec<Vec<Job>>) -> Vec<Vec<Job>> {
        let mut claimed = BoxIndex::default();
        let mut is_due = Vec::new();
        for jobs in &work {
            let around = Vec::from_iter(jobs.iter().flat_map(|job| &job.places).map(|place| place.grown(APART)));
            is_due.push(claimed.near(&around).next().is_none());
            for bounds in &around {
                claimed.insert(bounds, ());
            }
        }
        let plan = |(jobs, is_due): (&Vec<Job>, &bool)| is_due.then(|| self.plan(pass, jobs));
        let drafts: Vec<Option<Draft>> = work.par_iter().zip(&is_due).with_max_len(1).map(plan).collect();
        let since = self.board.edition;
        let mut left = Vec::new();
        for (jobs, draft) in work.into_iter().zip(drafts) {
            if !draft.is_some_and(|draft| self.make(draft, since)) {
                left.push(jobs);
            }
        }
        left
    }

    fn plan(&self, pass: Pass, jobs: &[Job]) -> Draft<'a> {
        let mut draft = Draft::new(self.board.layout.clone(), self.context);
        let job = &jobs[0];
        match pass {
            Pass::Corridors => packing::lay_out(&mut draft, jobs),
            Pass::Greedy(leeway) if leeway.touching => draft.clear_at_once(&job.goals, leeway),
            Pass::Greedy(leeway) => draft.clear(&job.goals, leeway),
            Pass::MakeWay => draft.clear_with_way_made(&job.goals, &self.blockers(&job.goals)),
            Pass::TakeBack => {
                draft = improve(&self.board, self.context, job, &self.blockers(&job.goals)).unwrap_or(draft);
            }
        }
        // Only its fixes are needed from here on, and the board changes more cheaply while no fork is left.
        Draft { layout: Layout::default(), ..draft }
    }

    /// Puts a draft on the board, unless the changes since the edition that it was planned on have spoilt it.
    fn make(&mut self, draft: Draft, since: usize) -> bool {
        let Draft { taken_back, fixes, failures, .. } = draft;
        let is_free = |&place: &usize| {
            self.board.get(place).is_some() && self.board.with_dependents(place).is_subset(&taken_back)
        };
        if !taken_back.iter().all(is_free) {
            return false;
        }
        let mut layout = self.board.without(&taken_back);
        let mut made = Vec::new();
        for mut planned in fixes {
            // The rules for lights reach further than any gap.
            let is_disturbed = self.board.has_changed_near(&planned.footprint(SHADES_WITHIN), since);
            let plan = if is_disturbed { planned.as_good_in(&layout) } else { planned.plan_in(&layout) };
            let Some(plan) = plan else { return false };
            let (goals, undo) = carry_out(&mut layout, &self.context.index, &plan);
            if is_disturbed && goals != planned.goals {
                return false;
            }
            planned.goals = goals;
            made.push((planned, undo));
        }
        self.board.exchange(layout, &taken_back, made);
        // A search that was cut off has not found out why.
        if self.context.is_stopped() {
            return true;
        }
        for Failure { left, blockers } in failures {
            for Unresolved { goal, why } in left {
                self.setbacks.insert(goal, Setback { why, blockers: blockers.clone(), since });
            }
        }
        true
    }

    fn why(&self, goal: Goal) -> Why {
        let layout = &self.board.layout;
        if mover(layout, self.context.may_move, goal.origins).is_none() {
            let element = layout.building.movable_first(goal.origins)[0];
            let cause = if is_fixed(layout, element) { Cause::Locked } else { Cause::Terminal };
            return Why::Held(vec![Limit { element, cause }]);
        }
        match self.setbacks.get(&goal) {
            Some(setback) => setback.why.clone(),
            None if self.context.is_stopped() => Why::Stopped,
            None => {
                Why::Held(vec![Limit { element: layout.building.movable_first(goal.origins)[1], cause: Cause::Stays }])
            }
        }
    }
}
