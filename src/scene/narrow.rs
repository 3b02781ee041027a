//! The narrow phase stage: SAT, then the real shapes, on as many candidates as the budget allows.

use super::{Clashes, Solids, Stats};
use crate::model::{ElementId, Pair};
use crate::narrow_phase;
use bevy_ecs::prelude::*;
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// The first pairs of a run are tested on the spot: for a drag, waking other threads costs more.
const ON_THE_SPOT: usize = 48;
const LARGEST_BATCH: usize = 1 << 15;

/// Candidates still to be tested. The newest are at the end, and go first.
#[derive(Resource, Default)]
pub(super) struct Queue {
    pub pairs: Vec<Pair>,
    /// Elements that moved, and whose tests may still be in the queue.
    pub unsettled: Vec<ElementId>,
    /// Something moved in this run.
    pub fresh: bool,
}

#[derive(Resource)]
pub(super) struct Budget {
    deadline: Instant,
}

impl Default for Budget {
    fn default() -> Self {
        Self::starting_now(Duration::ZERO)
    }
}

impl Budget {
    pub fn starting_now(length: Duration) -> Self {
        Self { deadline: Instant::now() + length }
    }

    /// Works through `items` from the end, in growing batches, and returns the results that fit in
    /// the budget. The others stay in `items`. At least one is always done, so every run makes progress.
    fn spend<T: Send>(
        &self,
        items: &mut Vec<Pair>,
        on_the_spot: usize,
        work: impl Fn(Pair) -> T + Sync,
        mut done: impl FnMut(Pair, T),
    ) {
        for _ in 0..on_the_spot.max(1) {
            let Some(pair) = items.pop() else { return };
            done(pair, work(pair));
            if Instant::now() >= self.deadline {
                return;
            }
        }
        let mut size = 256;
        while !items.is_empty() && Instant::now() < self.deadline {
            let batch = items.split_off(items.len().saturating_sub(size));
            let in_time = |&pair: &Pair| (Instant::now() < self.deadline).then(|| work(pair));
            let results: Vec<Option<T>> = batch.par_iter().with_max_len(16).map(in_time).collect();
            for (pair, result) in batch.into_iter().zip(results) {
                match result {
                    Some(result) => done(pair, result),
                    None => items.push(pair),
                }
            }
            size = (size * 4).min(LARGEST_BATCH);
        }
    }
}

pub(super) fn test_candidates(
    solids: Solids,
    budget: Res<Budget>,
    mut queue: ResMut<Queue>,
    mut clashes: ResMut<Clashes>,
    mut stats: ResMut<Stats>,
) {
    if queue.pairs.is_empty() {
        return;
    }
    let (started, site) = (Instant::now(), &*solids.site);
    let test = |pair: Pair| {
        let [a, b] = pair.map(|id| solids.get(id));
        site.checker.test(&site.building, pair, [&a, &b])
    };
    budget.spend(&mut queue.pairs, ON_THE_SPOT, test, |pair, finding| {
        if let Some(finding) = finding {
            clashes.insert(pair, finding);
        }
    });
    stats.narrow += started.elapsed();
}

/// Depths and distances wait for a run in which nothing moved, so that verdicts come first.
pub(super) fn measure_clashes(
    solids: Solids,
    budget: Res<Budget>,
    mut queue: ResMut<Queue>,
    mut clashes: ResMut<Clashes>,
    mut stats: ResMut<Stats>,
) {
    if std::mem::take(&mut queue.fresh) || !queue.pairs.is_empty() || clashes.unmeasured() == 0 {
        return;
    }
    let (started, mut waiting, mut measured) = (Instant::now(), clashes.take_unmeasured(), Vec::new());
    let measure = |pair: Pair| {
        let kind = clashes.get(pair).filter(|clash| clash.measure.is_none())?.kind();
        Some(narrow_phase::measure(&solids.get(pair[0]), &solids.get(pair[1]), kind))
    };
    budget.spend(&mut waiting, 2, measure, |pair, measure| measured.extend(measure.map(|measure| (pair, measure))));
    clashes.return_unmeasured(waiting);
    measured.into_iter().for_each(|(pair, measure)| clashes.set_measure(pair, measure));
    stats.measure += started.elapsed();
}
