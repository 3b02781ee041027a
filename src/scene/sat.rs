//! The narrow phase stage: SAT, then the real shapes, on as many candidates as the budget allows.

use super::clashes::Clashes;
use super::entities::Solids;
use super::layout::Layout;
use super::nature::{Judgement, judge};
use super::stats::Stats;
use crate::geometry::Solid;
use crate::model::rules::Ignore;
use crate::model::rules::checker::Finding;
use crate::model::{ElementId, Pair};
use crate::narrow_phase::Measure;
use crate::narrow_phase::memo::Memo;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Up to this many pairs are tested on the spot: for a small drag, waking other threads costs more.
const TESTS_ON_THE_SPOT: usize = 48;
/// The same for measurements, each of which takes far longer than a test.
const MEASURES_ON_THE_SPOT: usize = 2;
/// Batches for the other threads start small, so that few are left undone when time runs out, and grow.
const FIRST_BATCH: usize = 512;
const BATCH_GROWTH: usize = 4;
const LARGEST_BATCH: usize = 1 << 15;
/// A thread takes this many pairs at a time. Their costs differ a thousandfold, so it is few.
const PAIRS_A_TASK: usize = 16;

/// Candidates still to be tested. The newest are at the end, and go first.
#[derive(Resource, Default)]
pub struct Queue {
    pub(super) pairs: Vec<Pair>,
    /// Pairs that a rule ignores. Their verdicts only count, so they wait with the depths.
    pub(super) uncounted: Vec<Pair>,
    /// Elements that moved, and whose tests may still be in the queue.
    pub(super) unsettled: Vec<ElementId>,
    /// Something moved in this frame.
    pub(super) fresh: bool,
    /// While another thread has the check, how many tests it had left when it last said.
    pub(super) elsewhere: Option<usize>,
}

/// How long a frame may spend on tests, or on measurements. The rest stay pending.
#[derive(Resource, Default)]
pub struct Budget(pub Duration);

/// What earlier runs found for pairs that have not changed. It is on only during a project's first check.
#[derive(Resource, Clone, Default)]
pub struct Recall(pub Arc<Memo>);

/// A clash that someone is looking at, which is measured before the others.
#[derive(Resource, Default, PartialEq)]
pub struct Urgent(pub Option<Pair>);

/// The clashes, and how far they can be relied on yet.
#[derive(SystemParam)]
pub struct Check<'w> {
    pub layout: Res<'w, Layout>,
    pub clashes: Res<'w, Clashes>,
    queue: Res<'w, Queue>,
}

impl Check<'_> {
    /// Whether some verdict is still to come. Until then nothing may be shown as clear.
    pub fn is_pending(&self) -> bool {
        self.queue.is_pending(&self.layout)
    }

    /// Whether every verdict is in and every conflict is measured, so that issues can be formed.
    pub fn has_all_conflicts(&self) -> bool {
        self.queue.has_all_conflicts(&self.layout, &self.clashes)
    }

    /// Whether anything is still to be worked out.
    pub fn is_busy(&self) -> bool {
        self.queue.is_busy(&self.layout, &self.clashes)
    }

    /// Whether another thread has the check, so that frames do nothing for it.
    pub fn is_elsewhere(&self) -> bool {
        self.queue.elsewhere.is_some()
    }

    pub fn pending_tests(&self) -> usize {
        self.queue.pending_tests()
    }
}

impl Queue {
    /// See [`Check::is_pending`].
    pub fn is_pending(&self, layout: &Layout) -> bool {
        layout.news().rules || !layout.news().edited.is_empty() || self.pending_tests() > 0
    }

    pub(super) fn has_all_conflicts(&self, layout: &Layout, clashes: &Clashes) -> bool {
        !self.is_pending(layout) && !clashes.has_unmeasured_conflict()
    }

    pub(super) fn pending_tests(&self) -> usize {
        self.elsewhere.unwrap_or(self.pairs.len())
    }

    pub(super) fn is_busy(&self, layout: &Layout, clashes: &Clashes) -> bool {
        let has_highlights_to_do = clashes.has_touched() || !layout.news().accepted.is_empty();
        let has_natures_to_do = layout.news().natures || !layout.news().overruled.is_empty();
        let has_figures_to_do = clashes.unmeasured() > 0 || !self.uncounted.is_empty() || self.elsewhere.is_some();
        self.is_pending(layout) || has_figures_to_do || has_highlights_to_do || has_natures_to_do
    }
}

/// What testing a candidate, or measuring a clash, needs.
#[derive(SystemParam)]
pub(super) struct Tester<'w, 's> {
    layout: Res<'w, Layout>,
    solids: Solids<'w, 's>,
    recall: Res<'w, Recall>,
}

impl Tester<'_, '_> {
    fn test(&self, pair: Pair, [a, b]: &[Solid; 2]) -> Option<Finding> {
        let layout = &self.layout;
        let verdict = |same_class, limits| self.recall.0.verdict(a, b, same_class, limits);
        let finding = layout.checker.test_by(&layout.building, pair, [a, b], |a, b| layout.joins(a, b), verdict)?;
        Some(layout.vetted(pair, finding))
    }

    fn measure(&self, pair: Pair, finding: &Finding) -> Measure {
        let [a, b] = &self.solids(pair);
        let upright = self.layout.checker.measure_upright(&self.layout.building, pair, [a, b], finding);
        upright.unwrap_or_else(|| self.recall.0.measure(a, b, finding.verdict.kind))
    }

    fn solids(&self, [a, b]: Pair) -> [Solid; 2] {
        [self.solids.get(a), self.solids.get(b)]
    }
}

enum Outcome {
    Clash(Finding, Judgement),
    Dropped(Ignore),
    Uncounted,
}

/// The SAT system. Each candidate's boxes are tested on their 15 axes, and if none separates them, the
/// triangles decide. [`verdict`](crate::narrow_phase::verdict) does both, and what clashes is given its nature.
pub(super) fn test_candidates(
    tester: Tester,
    budget: Res<Budget>,
    mut queue: ResMut<Queue>,
    mut clashes: ResMut<Clashes>,
    mut stats: ResMut<Stats>,
) {
    if queue.pairs.is_empty() {
        return;
    }
    let started = Instant::now();
    let layout = &*tester.layout;
    let test = |pair: Pair| {
        let solids = tester.solids(pair);
        if layout.is_surely_ignored(pair, solids.each_ref()) {
            return Some(Outcome::Uncounted);
        }
        let finding = tester.test(pair, &solids)?;
        Some(
            finding.dropped_by.map_or_else(|| Outcome::Clash(finding, judge(layout, pair, &finding)), Outcome::Dropped),
        )
    };
    for (pair, found) in work_until(started + budget.0, &mut queue.pairs, TESTS_ON_THE_SPOT, test) {
        match found {
            Outcome::Clash(finding, judgement) => clashes.insert(pair, finding, judgement),
            Outcome::Dropped(rule) => clashes.insert_dropped(pair, rule),
            Outcome::Uncounted => queue.uncounted.push(pair),
        }
    }
    stats.narrow += started.elapsed();
}

/// Most of the pairs of a run that moves are its own joints. They are counted once it rests and all is measured.
pub(super) fn count_ignored(
    tester: Tester,
    budget: Res<Budget>,
    mut queue: ResMut<Queue>,
    mut clashes: ResMut<Clashes>,
    mut stats: ResMut<Stats>,
) {
    if queue.fresh || !queue.pairs.is_empty() || clashes.unmeasured() > 0 || queue.uncounted.is_empty() {
        return;
    }
    let started = Instant::now();
    let test = |pair: Pair| tester.test(pair, &tester.solids(pair))?.dropped_by;
    for (pair, rule) in work_until(started + budget.0, &mut queue.uncounted, TESTS_ON_THE_SPOT, test) {
        clashes.insert_dropped(pair, rule);
    }
    stats.narrow += started.elapsed();
}

/// Depths and distances wait for a frame in which nothing moved, so that verdicts come first.
pub(super) fn measure_clashes(
    tester: Tester,
    budget: Res<Budget>,
    urgent: Res<Urgent>,
    mut queue: ResMut<Queue>,
    mut clashes: ResMut<Clashes>,
    mut stats: ResMut<Stats>,
) {
    let has_moved = std::mem::take(&mut queue.fresh);
    if has_moved || !queue.pairs.is_empty() || queue.elsewhere.is_some() || clashes.unmeasured() == 0 {
        return;
    }
    let started = Instant::now();
    let mut waiting = clashes.take_unmeasured();
    if let Some(place) = urgent.0.and_then(|pair| waiting.iter().position(|&other| other == pair)) {
        waiting[place..].rotate_left(1);
    }
    let measure = |pair: Pair| {
        let clash = clashes.get(pair).filter(|clash| clash.measure.is_none())?;
        Some(tester.measure(pair, &clash.finding))
    };
    for (pair, measure) in work_until(started + budget.0, &mut waiting, MEASURES_ON_THE_SPOT, measure) {
        clashes.set_measure(pair, measure);
    }
    clashes.return_unmeasured(waiting);
    stats.measure += started.elapsed();
}

/// Works through `pairs` from the end, and returns what `work` found by the deadline. The pairs not
/// reached stay in the list. At least one is always done, so every frame makes progress.
fn work_until<T: Send>(
    deadline: Instant,
    pairs: &mut Vec<Pair>,
    on_the_spot: usize,
    work: impl Fn(Pair) -> Option<T> + Sync,
) -> Vec<(Pair, T)> {
    let mut found = Vec::new();
    let alone = if pairs.len() <= on_the_spot { on_the_spot } else { 1 };
    for _ in 0..alone {
        let Some(pair) = pairs.pop() else { return found };
        found.extend(work(pair).map(|result| (pair, result)));
        if Instant::now() >= deadline {
            return found;
        }
    }
    let mut size = FIRST_BATCH;
    while !pairs.is_empty() && Instant::now() < deadline {
        let batch = pairs.split_off(pairs.len().saturating_sub(size));
        let in_time = |&pair: &Pair| (Instant::now() < deadline).then(|| work(pair));
        let results: Vec<Option<Option<T>>> = batch.par_iter().with_max_len(PAIRS_A_TASK).map(in_time).collect();
        for (pair, result) in batch.into_iter().zip(results) {
            match result {
                Some(result) => found.extend(result.map(|result| (pair, result))),
                None => pairs.push(pair),
            }
        }
        size = (size * BATCH_GROWTH).min(LARGEST_BATCH);
    }
    found
}
