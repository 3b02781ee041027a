//! Planning the fixes for some jobs, one on top of the other, in a fork of the layout.

use super::board::carry_out;
use super::goal::{Goal, GoalIndex};
use super::jobs::{mover, split};
use super::make_way::with_way_made;
use super::order::{Order, Unresolved, Why};
use super::planned::PlannedFix;
use crate::geometry::Vec3;
use crate::model::network::{Onward, walk};
use crate::model::{ElementId, Pair};
use crate::resolve::fixes::{Fix, FixRequest, Gap, Purpose, Ranking, rank, reasons};
use crate::resolve::reroute::Tracks;
use crate::resolve::{AllowedKind, Cause, Limit, MayMove, Plan};
use crate::scene::Layout;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A fix with a greater loss coefficient has square mitres, which an engineer would move another run to avoid.
const HARSH_LOSS: f64 = 1.5;
/// So would one for a fix that leaves this many of its run's conflicts.
const TOO_MANY_LEFT: usize = 3;
/// Where all means are tried, so are this many ways to go.
const WAYS_TRIED: usize = 2;
const FITTINGS_OF_A_DIP: usize = 4;
/// How often the conflicts of one run are halved, where the search for all of them gave up.
const MOST_SPLITS: u32 = 3;
/// A fix also clears what it can of the branches within this length of service from its run.
const COMPANIONS_WITHIN: f64 = 8.0;

/// What all the drafts of one search share.
pub(super) struct Context<'a> {
    pub order: &'a Order,
    pub index: GoalIndex,
    pub may_move: MayMove,
    pub cancel: &'a AtomicBool,
}

impl Context<'_> {
    pub fn is_stopped(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}

/// What a fix may do that an engineer would rather not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Leeway {
    pub out_of_turn: bool,
    /// It leaves less than the installation gap.
    pub touching: bool,
}

/// How much of a job a search is for.
#[derive(Clone, Copy)]
enum Share {
    Whole { may_split: bool },
    Part { splits: u32 },
}

impl Share {
    fn halved(self) -> Option<Self> {
        match self {
            Self::Whole { may_split } => may_split.then_some(Self::Part { splits: 1 }),
            Self::Part { splits } => (splits < MOST_SPLITS).then_some(Self::Part { splits: splits + 1 }),
        }
    }
}

/// A search that has left some goals.
pub(super) struct Failure {
    pub left: Vec<Unresolved>,
    /// All that stood in its way, as their files have them.
    pub blockers: Arc<BTreeSet<ElementId>>,
}

pub(super) struct Draft<'a> {
    pub layout: Layout,
    pub context: &'a Context<'a>,
    /// The places on the board of the fixes that it does without.
    pub taken_back: BTreeSet<usize>,
    pub fixes: Vec<PlannedFix>,
    pub failures: Vec<Failure>,
}

/// A fix may add the fittings of one dip, and as many again for each conflict that it clears and each run that makes way.
fn is_worth_it(fix: &Fix) -> bool {
    fix.fittings <= FITTINGS_OF_A_DIP * (1 + fix.cleared.len() + fix.runs_making_way)
}

/// These parts of a run, and all of its service that is near them.
pub(super) fn with_branches(layout: &Layout, parts: impl IntoIterator<Item = ElementId>) -> BTreeSet<ElementId> {
    let near = walk(layout, parts, |next, _| match next.distance {
        distance if distance < COMPANIONS_WITHIN => Onward::Continue,
        _ => Onward::Skip,
    });
    near.iter().map(|reached| reached.element).collect()
}

impl<'a> Draft<'a> {
    pub fn new(layout: Layout, context: &'a Context<'a>) -> Self {
        Self { layout, context, taken_back: BTreeSet::new(), fixes: Vec::new(), failures: Vec::new() }
    }

    /// The clashes that are left of these goals.
    pub fn conflicts(&self, goals: &[Goal]) -> Vec<(Goal, Pair)> {
        goals.iter().flat_map(|&goal| goal.clashes(&self.layout).into_iter().map(move |clash| (goal, clash))).collect()
    }

    /// Clears one job's goals with one fix, or else with as few as it can.
    pub fn clear(&mut self, goals: &[Goal], leeway: Leeway) {
        self.clear_in_parts(goals, leeway, Share::Whole { may_split: true });
    }

    /// The same, without trying fewer at a time where the search for all gives up.
    pub fn clear_at_once(&mut self, goals: &[Goal], leeway: Leeway) {
        self.clear_in_parts(goals, leeway, Share::Whole { may_split: false });
    }

    /// Takes the best of all the fixes that the passes allow one after the other, and again for what that leaves.
    pub fn clear_by_any_means(&mut self, goals: &[Goal]) {
        let conflicts = self.conflicts(goals);
        let leeway = Leeway { out_of_turn: true, touching: false };
        let Some(fix_request) = self.fix_request(&conflicts, leeway) else { return };
        let fix_request = FixRequest { count: fix_request.count.max(WAYS_TRIED), ..fix_request };
        if let Some((fix, making_way)) = self.best_by_any_means(&fix_request) {
            self.make(fix, making_way);
            if self.conflicts(goals).len() < conflicts.len() {
                self.clear_by_any_means(goals);
            }
        }
    }

    fn best_by_any_means(&self, fix_request: &FixRequest) -> Option<(Fix, Vec<Fix>)> {
        let Self { layout, context, .. } = self;
        let admits = |fix: &Fix| is_worth_it(fix) && !self.is_refused(fix);
        let alone = |fixes: Vec<Fix>| fixes.into_iter().filter(admits).map(|fix| (fix, Vec::new()));
        let ranking = rank(layout, fix_request, context.cancel);
        let mut found = Vec::from_iter(alone(ranking.fixes));
        if !found.iter().any(|(fix, _)| fix.is_complete()) {
            let (with_others, tight) = rayon::join(
                || with_way_made(layout, fix_request, &ranking.blockers, admits, context.cancel),
                || rank(layout, &FixRequest { gap: Gap::Less, ..fix_request.clone() }, context.cancel),
            );
            found.extend(with_others.filter(|(fix, _)| is_worth_it(fix)));
            if !found.iter().any(|(fix, _)| fix.is_complete()) {
                found.extend(alone(tight.fixes));
            }
        }
        found.into_iter().max_by(|a, b| a.0.worth().total_cmp(&b.0.worth()))
    }

    fn clear_in_parts(&mut self, goals: &[Goal], leeway: Leeway, share: Share) {
        let conflicts = self.conflicts(goals);
        let Some(mut fix_request) = self.fix_request(&conflicts, leeway) else { return };
        // The other parts would be among its companions, and make it the same search as the one that gave up.
        if matches!(share, Share::Part { .. }) {
            fix_request.companions.clear();
        }
        if self.context.is_stopped() {
            return;
        }
        match self.search(&fix_request, leeway) {
            Ok((fix, making_way)) => {
                self.make(fix, making_way);
                if self.conflicts(goals).len() < conflicts.len() {
                    self.clear_in_parts(goals, leeway, share);
                }
            }
            Err(ranking) => {
                let why = |&(goal, clash): &(Goal, Pair)| Unresolved { goal, why: self.why(&ranking, clash) };
                let left = conflicts.iter().map(why).collect();
                self.failures.push(Failure { left, blockers: Arc::new(ranking.blockers) });
                // The router clears whatever part it can, unless it gives up.
                if ranking.was_cut_short
                    && let Some(smaller) = share.halved()
                {
                    for part in split(&self.layout, &conflicts) {
                        self.clear_in_parts(&part, leeway, smaller);
                    }
                }
            }
        }
    }

    /// Has other runs and lights move aside for a job whose search these `blockers` have stopped.
    pub fn clear_with_way_made(&mut self, goals: &[Goal], blockers: &BTreeSet<ElementId>) {
        let Some(fix_request) = self.fix_request(&self.conflicts(goals), Leeway::default()) else { return };
        let admits = |fix: &Fix| !self.is_refused(fix);
        let found = with_way_made(
            &self.layout,
            &FixRequest { may_go_out_of_turn: true, ..fix_request },
            blockers,
            admits,
            self.context.cancel,
        );
        if let Some((fix, making_way)) = found.filter(|(fix, _)| is_worth_it(fix)) {
            self.make(fix, making_way);
        }
    }

    /// Takes a job's run to one lane. Returns whether that has cleared anything.
    pub fn clear_on_lane(&mut self, goals: &[Goal], lane: Vec3) -> bool {
        let Some(fix_request) = self.fix_request(&self.conflicts(goals), Leeway::default()) else { return false };
        let found = self.search(&FixRequest { lane: Some(lane), ..fix_request }, Leeway::default());
        found.map(|(fix, making_way)| self.make(fix, making_way)).is_ok()
    }

    fn fix_request(&self, conflicts: &[(Goal, Pair)], leeway: Leeway) -> Option<FixRequest> {
        let clashes = BTreeSet::from_iter(conflicts.iter().map(|(_, clash)| *clash));
        let element = clashes.iter().find_map(|&clash| mover(&self.layout, self.context.may_move, clash))?;
        let Order { mode, reach, ref allowed_kinds, ref refused, .. } = *self.context.order;
        let mut companions = self.conflicts_near(element);
        companions.retain(|clash| !clashes.contains(clash));
        Some(FixRequest {
            companions,
            allowed_kinds: allowed_kinds.clone(),
            may_go_out_of_turn: leeway.out_of_turn,
            gap: if leeway.touching { Gap::Less } else { Gap::Whole },
            // Another is needed only where one may have been refused.
            count: if refused.is_empty() { 1 } else { refused.len().min(3) + 2 },
            purpose: Purpose::Batch,
            ..FixRequest::new(element, clashes.into_iter().collect(), mode, reach)
        })
    }

    /// Those in which the run of an element, or a branch near it, is to give way.
    fn conflicts_near(&self, element: ElementId) -> Vec<Pair> {
        let Self { layout, context, .. } = self;
        let Some(track) = Tracks::new(layout, context.may_move, Vec::new()).through(element) else { return Vec::new() };
        let near = with_branches(layout, track.elements());
        let goals = context.index.of(&layout.building, near.iter().copied());
        let mut clashes = Vec::from_iter(goals.iter().flat_map(|goal| goal.clashes(layout)));
        clashes.retain(|&clash| {
            near.contains(&layout.building.host_or_self(context.may_move.yielder_first(layout, clash)[0]))
        });
        clashes
    }

    /// A fix, and those of the runs that make way for it.
    fn search(&self, fix_request: &FixRequest, leeway: Leeway) -> Result<(Fix, Vec<Fix>), Box<Ranking>> {
        let Self { layout, context, .. } = self;
        let admits =
            |fix: &Fix| (leeway.out_of_turn || !fix.is_out_of_turn) && is_worth_it(fix) && !self.is_refused(fix);
        let ranking = rank(layout, fix_request, context.cancel);
        if let Some(best) = ranking.fixes.iter().find(|fix| admits(fix)) {
            let leaves_much = best.left.len() >= TOO_MANY_LEFT && !leeway.touching;
            let is_better = |fix: &Fix| fix.worth() > best.worth();
            let with_others = if (best.loss > HARSH_LOSS || leaves_much) && fix_request.lane.is_none() {
                let admits = |fix: &Fix| admits(fix) && is_better(fix);
                with_way_made(layout, fix_request, &ranking.blockers, admits, context.cancel)
            } else {
                None
            };
            return Ok(with_others.filter(|(fix, _)| is_better(fix)).unwrap_or((best.clone(), Vec::new())));
        }
        // A fix of another kind is not even sought while one of these is there to beat it.
        let refused: Vec<AllowedKind> =
            ranking.fixes.iter().filter(|fix| self.is_refused(fix)).map(|fix| fix.kind.allowed_as()).collect();
        if refused.is_empty() {
            return Err(Box::new(ranking));
        }
        let allowed_kinds = fix_request.allowed_kinds.iter().copied().filter(|kind| !refused.contains(kind)).collect();
        self.search(&FixRequest { allowed_kinds, ..fix_request.clone() }, leeway).map_err(|_| Box::new(ranking))
    }

    fn is_refused(&self, fix: &Fix) -> bool {
        let building = &self.layout.building;
        let is_for = |goal: &Goal| fix.cleared.iter().any(|&clash| building.origins(clash) == goal.origins);
        self.context.order.refused.iter().any(|refused| {
            let is_same_run = refused.changed().any(|id| id == building.origin(fix.element));
            is_same_run && refused.fix.is_like(fix) && refused.goals.iter().any(is_for)
        })
    }

    fn why(&self, ranking: &Ranking, clash: Pair) -> Why {
        if ranking.fixes.iter().any(|fix| self.is_refused(fix)) {
            return Why::Refused;
        }
        let [own, other] = self.context.may_move.yielder_first(&self.layout, clash);
        let mut limits = reasons(&self.layout, &ranking.limits, &[clash]);
        if ranking.fixes.iter().any(|fix| fix.cleared.contains(&clash) && !is_worth_it(fix)) {
            limits.insert(0, Limit { element: own, cause: Cause::TooManyFittings });
        }
        if limits.is_empty() {
            limits.push(Limit { element: other, cause: Cause::Stays });
        }
        for limit in &mut limits {
            limit.element = self.layout.building.origin(limit.element);
        }
        Why::Held(limits)
    }

    fn make(&mut self, fix: Fix, making_way: Vec<Fix>) {
        let planned = PlannedFix::new(&self.layout, fix, making_way, self.context.may_move);
        self.add(&planned.fix.plan.clone(), planned);
    }

    /// `plan` is that of the fix, with the ids of this layout.
    pub fn add(&mut self, plan: &Plan, mut planned: PlannedFix) {
        (planned.goals, _) = carry_out(&mut self.layout, &self.context.index, plan);
        self.fixes.push(planned);
    }
}
