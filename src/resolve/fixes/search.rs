//! Having the router propose fixes, and mending each proposal until the validator finds no harm in it.

use super::effect::{Fix, FixKind};
use super::fix_request::{FixRequest, Purpose, Task};
use super::validator::Validator;
use crate::geometry::Vec3;
use crate::model::{ElementId, Role, pair};
use crate::resolve::anchoring::loosened;
use crate::resolve::constraints::{Violation, breaches};
use crate::resolve::kept_room::bulk;
use crate::resolve::reroute::Track;
use crate::resolve::router::{Demand, Pool, Request, Router, Target, distance_past, free_axes, rounded_up};
use crate::resolve::targets::needs_mending;
use crate::resolve::{AllowedKind, Cause, Limit, Mode, Plan};
use crate::scene::Layout;
use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How often the router is asked again after a harm.
const MOST_REPAIRS: usize = 4;
/// How many of the tracks that have clashes are tried as the first to change.
const MOST_TRACKS: usize = 3;
/// How often a move is tried further on, past what it has run into.
const MOST_FURTHER: usize = 3;
/// How many more runs one fix may change after that.
const MOST_COMBINED: usize = 12;

pub(super) struct Search<'a> {
    pub validator: &'a Validator<'a>,
    pub fix_request: &'a FixRequest,
    pub cancel: &'a AtomicBool,
    /// The installation gap to aim for.
    pub gap: f64,
    /// A proposal that leaves less than the gap is mended like any other.
    pub insists_on_gap: bool,
    /// Gains whatever has stood in the way.
    pub limits: Vec<Limit>,
    /// It has given up before it had tried everything.
    pub was_cut_short: bool,
}

impl<'a> Search<'a> {
    pub fn layout(&self) -> &'a Layout {
        self.validator.layout
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    pub fn with_companions(&self, tasks: &[Task]) -> Vec<Task> {
        let layout = self.layout();
        let may_move = self.fix_request.may_move(layout);
        let companions = self.fix_request.companions.iter().map(|&clash| may_move.yielder_first(layout, clash));
        tasks.iter().copied().chain(companions).collect()
    }

    pub fn router(&self, tasks: &[Task], request: Request) -> Router<'a> {
        let layout = self.layout();
        let mut targets: Vec<Target> = Vec::new();
        for &[mover, obstacle] in tasks {
            let target = Target { mover: layout.building.host_or_self(mover), obstacle };
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        Router::new(layout, Request { targets, ..request })
    }

    pub fn request(&self, demands: Vec<Demand>) -> Request {
        Request {
            making_way: self.fix_request.making_way.clone(),
            reach: self.fix_request.reach,
            allowed_kinds: self.fix_request.allowed_kinds.clone(),
            gap: Some(self.gap),
            effort: self.fix_request.effort,
            lengthens_flexibles: self.fix_request.purpose == Purpose::Batch,
            ..Request::by_hand(demands, self.fix_request.may_move(self.layout()))
        }
    }

    /// Whether a harm ends when its obstacle has made way.
    fn is_passing(&self, violation: &Violation) -> bool {
        violation.limit.cause.is_contact() && self.fix_request.making_way.contains(&violation.limit.element)
    }

    /// The fix, or all that is wrong with the plan. It must clear at least one of the tasks.
    pub fn confirm(&self, plan: Plan, kind: FixKind, tasks: &[Task]) -> Result<Fix, Vec<Violation>> {
        let layout = self.layout();
        let refuse = |mut violations: Vec<Violation>| {
            violations.retain(|violation| !self.is_passing(violation));
            if violations.is_empty() { Ok(()) } else { Err(violations) }
        };
        let refusal = |[mover, element]: Task, cause: Cause| {
            let body = layout.solid(mover).obb.moved(plan.by);
            vec![Violation { mover, body, point: body.center, limit: Limit { element, cause } }]
        };
        if !self.fix_request.allowed_kinds.contains(&kind.allowed_as()) {
            return Err(refusal([tasks[0][0]; 2], Cause::NotAllowed));
        }
        let may_move = self.fix_request.may_move(layout);
        refuse(breaches(layout, &plan, self.fix_request.element, may_move))?;
        // A rigid move is asked to leave its run.
        if self.fix_request.mode != Mode::Rigid {
            refuse(loosened(layout, &plan, may_move))?;
        }
        let mut after = self.validator.of(&plan);
        if self.fix_request.mode == Mode::Rigid {
            after.violations.retain(|violation| violation.limit.cause != Cause::Unjoined);
        }
        refuse(std::mem::take(&mut after.violations))?;
        if self.fix_request.purpose == Purpose::Batch {
            refuse(after.unfit_for_batch())?;
        }
        let cleared = tasks.iter().filter(|&&task| after.has_cleared(task));
        let movers = Vec::from_iter(cleared.map(|task| layout.building.host_or_self(task[0])));
        if movers.is_empty() {
            return Err(refusal(tasks[0], Cause::Stays));
        }
        let (gap, crowded) = after.gaps(if self.insists_on_gap { self.gap } else { 0.0 });
        refuse(crowded)?;
        let left = self.fix_request.clashes.iter().copied().filter(|&clash| !after.has_cleared(clash)).collect();
        Ok(Fix { left, ..Fix::of(layout, plan, kind, &movers, &after, gap) })
    }

    /// Up to as many as the request wants, each going another way.
    pub fn reroutes(&mut self, tasks: &[Task]) -> Vec<Fix> {
        if let Some(lane) = self.fix_request.lane {
            return Vec::from_iter(self.reroute_on(Pool::of(lane), tasks, tasks));
        }
        if self.fix_request.purpose == Purpose::Batch {
            return self.batch_reroutes(tasks);
        }
        let mut fixes = self.routes(tasks);
        if self.fix_request.purpose == Purpose::OneRun {
            return fixes;
        }
        // Somebody is waiting for a suggestion, so that takes the first search's fixes if they will do.
        if !fixes.iter().any(|fix| fix.clears_all(tasks)) {
            fixes.extend(self.level_fix(tasks));
        }
        fixes.into_iter().map(|fix| self.completed(fix, tasks)).collect()
    }

    /// One new level for the system, and the router's own. Where that gives up, one lane at the side is tried too.
    fn batch_reroutes(&mut self, tasks: &[Task]) -> Vec<Fix> {
        let mut other = Search { limits: Vec::new(), was_cut_short: false, ..*self };
        let (levelled, mut fixes) = if self.fix_request.count > 1 {
            rayon::join(|| self.level_fix(tasks), || other.routes(tasks))
        } else {
            let levelled = self.level_fix(tasks);
            let will_do = levelled.as_ref().is_some_and(|fix| fix.is_plainly_best(tasks));
            (levelled, if will_do { Vec::new() } else { other.routes(tasks) })
        };
        self.limits.append(&mut other.limits);
        self.was_cut_short |= other.was_cut_short;
        if other.was_cut_short && !fixes.iter().chain(&levelled).any(|fix| fix.clears_all(tasks)) {
            fixes.extend(self.side_fix(tasks));
        }
        fixes.extend(levelled);
        fixes
    }

    /// Those that the router finds, with all its lanes to choose from.
    fn routes(&mut self, tasks: &[Task]) -> Vec<Fix> {
        let is_batch = self.fix_request.purpose == Purpose::Batch;
        let mut router = self.router(&self.with_companions(tasks), self.request(Vec::new()));
        let mut fixes = Vec::new();
        for track in tracks_of(&mut router, tasks).into_iter().take(MOST_TRACKS) {
            let mut pool = router.pool(&track);
            while fixes.len() < self.fix_request.count && !pool.is_empty() && !self.is_cancelled() {
                let Some(fix) = self.reroute(&mut router, &track, &pool, tasks) else { break };
                pool.exclude(fix.plan.by, matches!(fix.kind, FixKind::Resize(_)));
                // Other ways that leave clashes too are worth their time only as a choice to show, with the whole gap.
                let is_for_choice =
                    self.gap >= self.layout().rules().fixes.gap && self.fix_request.making_way.is_empty();
                let is_enough = !is_batch && !is_for_choice && !fix.clears_all(tasks);
                fixes.push(fix);
                if is_enough {
                    break;
                }
            }
            if !fixes.is_empty() {
                break;
            }
        }
        self.limits.append(&mut router.limits);
        self.was_cut_short |= router.was_cut_short;
        fixes
    }

    /// The fix for the run with the most tasks that uses only these lanes, and comes clear of what it can of `targets`.
    pub fn reroute_on(&mut self, pool: Pool, targets: &[Task], tasks: &[Task]) -> Option<Fix> {
        let mut router = self.router(targets, Request { lengthens_flexibles: true, ..self.request(Vec::new()) });
        let track = tracks_of(&mut router, tasks).into_iter().next()?;
        let fix = self.reroute(&mut router, &track, &pool, tasks);
        self.limits.append(&mut router.limits);
        fix
    }

    fn reroute(&self, router: &mut Router, track: &Rc<Track>, pool: &Pool, tasks: &[Task]) -> Option<Fix> {
        for _ in 0..=MOST_REPAIRS {
            let found = router.clear(track, pool)?;
            let kind = FixKind::of(self.layout(), &found.plan, found.section);
            match self.confirm(found.plan, kind, tasks) {
                Ok(fix) => return Some(fix),
                Err(violations) => router.forbid(&violations),
            }
        }
        router.was_cut_short = true;
        None
    }

    /// The fix that meets the router's demands, which go `by` so much. `finish` adds whatever else belongs to its plan.
    pub fn with_demands_met(
        &mut self,
        mut router: Router,
        by: Vec3,
        tasks: &[Task],
        finish: impl Fn(Plan) -> Option<Plan>,
    ) -> Option<Fix> {
        for _ in 0..=MOST_REPAIRS {
            let plan = Plan { by, ..router.meet_demands().ok()? };
            let kind = FixKind::of(self.layout(), &plan, None);
            match self.confirm(finish(plan)?, kind, tasks) {
                Ok(fix) => return Some(fix),
                Err(violations) if violations[0].limit.cause == Cause::Stays => break,
                Err(violations) => {
                    self.limits.extend(violations.iter().map(|violation| violation.limit));
                    router.forbid(&violations);
                }
            }
        }
        None
    }

    /// The fix, if the plan does no harm. Otherwise the harm is noted as a reason.
    pub fn confirmed(&mut self, plan: Plan, kind: FixKind, tasks: &[Task]) -> Option<Fix> {
        self.confirm(plan, kind, tasks).map_err(|violations| self.limits.push(violations[0].limit)).ok()
    }

    /// The fix, followed by those of the other runs whose clashes it leaves.
    fn completed(&mut self, mut fix: Fix, tasks: &[Task]) -> Fix {
        let layout = self.layout();
        for _ in 0..MOST_COMBINED {
            let open = Vec::from_iter(tasks.iter().copied().filter(|&[a, b]| fix.left.contains(&pair(a, b))));
            if open.is_empty() {
                break;
            }
            let (after, _) = fix.plan.carried_out(layout);
            let rest = Vec::from_iter(open.iter().flat_map(|&task| tasks_now(&after, task)));
            let next = self.fixes_on_top(&after, &rest, Purpose::OneRun).pop();
            let Some(next) = next else { break };
            let kind = if fix.kind == FixKind::Move { next.kind } else { fix.kind };
            match self.confirm(fix.plan.followed_by(layout, &next.plan), kind, tasks) {
                Ok(both) if both.left.len() < fix.left.len() => fix = Fix { element: fix.element, ..both },
                _ => break,
            }
        }
        fix
    }

    /// The best fixes for what is left to do `after` a plan, which are to follow that plan.
    pub fn fixes_on_top(&mut self, after: &Layout, tasks: &[Task], purpose: Purpose) -> Vec<Fix> {
        let clashes = tasks.iter().map(|&[a, b]| pair(a, b)).collect();
        let fix_request = FixRequest { clashes, companions: Vec::new(), count: 1, purpose, ..self.fix_request.clone() };
        let validator = Validator::new(after);
        let mut search = Search { validator: &validator, fix_request: &fix_request, limits: Vec::new(), ..*self };
        let fixes = search.reroutes(tasks);
        let as_loaded = |limit: Limit| Limit { element: after.building.origin(limit.element), ..limit };
        self.limits.extend(search.limits.into_iter().map(as_loaded));
        fixes
    }

    /// The moves that a drag of the request's element could make, one for each way. With `is_loose` it may leave its axis.
    pub fn plain_moves(&mut self, tasks: &[Task], is_loose: bool) -> Vec<Fix> {
        let layout = self.layout();
        let FixRequest { element, mode, reach, .. } = *self.fix_request;
        let mut router =
            self.router(tasks, Request { allowed_kinds: vec![AllowedKind::Moves], ..self.request(Vec::new()) });
        let track = if is_loose { None } else { router.tracks.through(element) };
        let track = track.unwrap_or_else(|| Rc::new(Track::of_one(layout.building.host_or_self(element))));
        let mut shifts = router.pool(&track).shifts;
        self.limits.append(&mut router.limits);
        // A gap that no outline shows can still be met by a clash's own way out.
        let axes = free_axes(layout, element);
        for escape in tasks.iter().filter_map(|&task| way_out(layout, task)) {
            let by = escape + escape.normalize_or_zero() * self.gap;
            let allowed: Vec3 = axes.iter().map(|&axis| by.project_onto_normalized(axis)).sum();
            shifts.extend((allowed.distance(by) < 1e-4 && by.length() <= reach).then_some(allowed));
        }
        let mut fixes: Vec<Fix> = Vec::new();
        for by in shifts {
            let is_settled = |fix: &Fix| fix.is_complete() && fix.plan.by.normalize().dot(by.normalize()) > 0.999;
            if fixes.iter().any(is_settled) || self.is_cancelled() {
                continue;
            }
            let plan = Plan::whole(layout, &[element], by, mode);
            match plan
                .and_then(|plan| self.confirm(plan, FixKind::Move, tasks).map_err(|violations| violations[0].limit))
            {
                Ok(fix) => fixes.push(Fix { is_plain: true, ..fix }),
                Err(limit) => self.limits.push(limit),
            }
        }
        fixes
    }

    /// The move by `first`, or else by as much further as takes it past what it runs into.
    pub fn move_until_clear(
        &mut self,
        first: Vec3,
        tasks: &[Task],
        plan: impl Fn(Vec3) -> Result<Plan, Limit>,
    ) -> Option<Fix> {
        let mut by = first;
        for _ in 0..=MOST_FURTHER {
            let violations = match plan(by).map(|plan| self.confirm(plan, FixKind::Move, tasks)) {
                Ok(Ok(fix)) => return Some(fix),
                Ok(Err(violations)) => violations,
                Err(limit) => {
                    self.limits.push(limit);
                    return None;
                }
            };
            self.limits.extend(violations.iter().map(|violation| violation.limit));
            by = self.past(&violations, by)?;
        }
        None
    }

    /// A longer shift the same way as `by`, which takes a move past all that its branches have run into.
    fn past(&self, violations: &[Violation], by: Vec3) -> Option<Vec3> {
        let layout = self.layout();
        let (way, distance) = by.normalize_and_length();
        let mut furthest: f64 = 0.0;
        for Violation { mover, body, limit, .. } in violations {
            if !limit.cause.is_contact() || layout.building.element(limit.element).construct.is_flat_host() {
                return None;
            }
            furthest = furthest.max(distance_past(
                &bulk(layout, [*mover, limit.element]),
                body,
                way,
                self.gap,
                self.fix_request.reach,
            )?);
        }
        let further = distance + rounded_up(furthest);
        (further <= self.fix_request.reach).then_some(way * further)
    }
}

/// Those with the most clashes first.
fn tracks_of(router: &mut Router, tasks: &[Task]) -> Vec<Rc<Track>> {
    let mut tracks: Vec<(Rc<Track>, usize)> = Vec::new();
    for track in tasks.iter().filter_map(|task| router.tracks.through(task[0])) {
        match tracks.iter_mut().find(|(known, _)| known.key() == track.key()) {
            Some((_, count)) => *count += 1,
            None => tracks.push((track, 1)),
        }
    }
    tracks.sort_by_key(|(_, count)| Reverse(*count));
    tracks.into_iter().map(|(track, _)| track).collect()
}

/// What is left of a task once its elements have been cut.
fn tasks_now(layout: &Layout, task: Task) -> Vec<Task> {
    let [own, theirs] = task.map(|id| Vec::from_iter(layout.pieces(id)));
    let tasks = own.iter().flat_map(|&mover| theirs.iter().map(move |&other| [mover, other]));
    let is_rigid =
        |mover: ElementId| layout.building.element(layout.building.host_or_self(mover)).role != Role::Flexible;
    tasks.filter(|&[a, b]| a != b && is_rigid(a) && needs_mending(layout, pair(a, b))).collect()
}

pub(super) fn way_out(layout: &Layout, [mover, other]: Task) -> Option<Vec3> {
    let finding = layout.clash(mover, other)?;
    let measure = layout.measure([mover, other], &finding);
    let Some(lower) = finding.lower else { return measure.escape };
    let way = if lower == mover { Vec3::NEG_Z } else { Vec3::Z };
    Some(way * (finding.limits.clearance - measure.size()))
}
