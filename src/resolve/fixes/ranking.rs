//! Finding the fixes for some clashes, and putting the best first.

use super::audit::Audit;
use super::brief::Brief;
use super::crew::{Crew, Task};
use super::effect::{Fix, FixKind};
use super::hole::Hole;
use super::search::{Extent, Search};
use super::suggest::{Obstacle, suggest};
use crate::geometry::Vec3;
use crate::model::{ElementId, Role, pair};
use crate::resolve::precedence::{is_fixed, outranks, yielder_first};

use crate::resolve::{Cause, Limit, Mode, Trial};
use crate::scene::Layout;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

const MOST_FIXES: usize = 5;
const MOST_REASONS: usize = 3;
/// Where the whole installation gap does not fit, these shares of it are tried.
const LESSER_GAPS: [f64; 2] = [0.4, 0.0];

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
    audit: &'a Audit<'a>,
    brief: &'a Brief,
    cancel: &'a AtomicBool,
    ranking: Ranking,
}

/// Gives up when `cancel` is set.
pub fn rank(layout: &Layout, brief: &Brief, cancel: &AtomicBool) -> Ranking {
    let audit = Audit::new(layout);
    let mut ranker = Ranker { audit: &audit, brief, cancel, ranking: Ranking::default() };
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

    let is_loose = brief.mode == Mode::Rigid
        || layout.building.file(chosen).is_typed()
        || matches!(layout.building.element(chosen).role, Role::Other | Role::Equipment);
    if is_loose {
        ranker.add_plain_moves(&own);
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
    fn search(&self, share_of_gap: f64) -> Search<'_> {
        let gap = self.audit.layout.rules().fixes.gap * share_of_gap;
        Search { audit: self.audit, brief: self.brief, gap, insists_on_gap: share_of_gap == 1.0 }
    }

    fn has_complete_fix(&self) -> bool {
        self.ranking.fixes.iter().any(Fix::is_complete)
    }

    fn add_fixes_for(&mut self, tasks: &[Task]) {
        for share in [1.0].into_iter().chain(LESSER_GAPS) {
            let found = self.attempts(tasks, &self.search(share));
            let has_any = found.iter().any(Result::is_ok);
            self.take(tasks, found);
            if has_any {
                break;
            }
        }
    }

    fn attempts(&self, tasks: &[Task], search: &Search) -> Vec<Result<Fix, Limit>> {
        let layout = self.audit.layout;
        let building = &layout.building;
        let mut found = Vec::new();
        let freedom = self.brief.freedom(layout);
        if let Some(crew) = Crew::of(layout, tasks, freedom, self.brief.element) {
            let along = |way: Vec3| {
                if self.cancel.load(Ordering::Relaxed) {
                    return Vec::new();
                }
                let shift = |extent| search.shift(&crew, way, extent);
                let (least, whole) = rayon::join(|| shift(Extent::Least), || shift(Extent::Whole));
                let flattened = search.flatten(&crew, way, least.is_ok() || whole.is_ok());
                flattened.into_iter().chain(search.shift_level(&crew, way)).map(Ok).chain([least, whole]).collect()
            };
            found.par_extend(crew.ways().into_par_iter().flat_map_iter(along));
        }
        let movers: BTreeSet<ElementId> = tasks.iter().map(|task| building.carrier(task[0])).collect();
        for id in movers.into_iter().filter(|&id| building.element(id).role == Role::Flexible) {
            let own: Vec<Task> = tasks.iter().copied().filter(|task| building.carrier(task[0]) == id).collect();
            found.extend(search.bends(id, &own));
        }
        found
    }

    /// For what is in no run, or is to leave it: moves in any direction.
    fn add_plain_moves(&mut self, tasks: &[Task]) {
        let Brief { element, mode, reach, .. } = *self.brief;
        let mut trial = Trial::new(self.audit.layout, element, tasks.iter().map(|task| task[1]).collect(), mode);
        let advice = suggest(&mut trial, reach, self.cancel);
        let mut found: Vec<_> = advice.obstacles.iter().map(Obstacle::limit).map(Err).collect();
        for plan in advice.suggestions.into_iter().map(|suggestion| suggestion.plan) {
            let roomier = (plan.by.length() + self.search(1.0).gap <= reach)
                .then(|| trial.plan(plan.by + plan.by.normalize_or_zero() * self.search(1.0).gap).ok());
            let confirm = |plan, share| self.search(share).confirm(plan, FixKind::Move, &[], &[element]);
            let fix = roomier.flatten().and_then(|plan| confirm(plan, 1.0).ok()).map_or_else(|| confirm(plan, 0.0), Ok);
            found.push(fix.map_err(|harms| harms[0].limit));
        }
        self.take(tasks, found);
    }

    fn take(&mut self, tasks: &[Task], found: Vec<Result<Fix, Limit>>) {
        let layout = self.audit.layout;
        for outcome in found {
            let mut fix = match outcome {
                Ok(fix) => fix,
                Err(limit) => {
                    self.ranking.reasons.push(limit);
                    continue;
                }
            };
            let mut cleared = tasks.iter().filter(|&&[a, b]| !fix.left.contains(&pair(a, b)));
            fix.is_out_of_turn = cleared.any(|&[mover, other]| outranks(layout, mover, other));
            self.ranking.fixes.extend((fix.left.len() < self.brief.clashes.len()).then_some(fix));
        }
    }

    fn finish(self, in_turn: &[Task]) -> Ranking {
        let is_solved = self.has_complete_fix();
        let Ranking { mut fixes, reasons, .. } = self.ranking;
        fixes.sort_by(|a, b| {
            (a.left.len(), a.is_out_of_turn).cmp(&(b.left.len(), b.is_out_of_turn)).then(a.cost.total_cmp(&b.cost))
        });
        let mut ranking =
            Ranking { blockers: reasons.iter().map(|limit| limit.element).collect(), ..Ranking::default() };
        for fix in fixes {
            let is_news = ranking.fixes.iter().all(|known| known.element != fix.element || !known.is_like(&fix));
            if is_news && ranking.fixes.len() < MOST_FIXES && (fix.is_complete() || !is_solved) {
                ranking.fixes.push(fix);
            }
        }
        if is_solved {
            return ranking;
        }
        // That the reach is too short says least.
        let (far, telling): (Vec<Limit>, Vec<Limit>) =
            reasons.into_iter().partition(|limit| limit.cause == Cause::OutOfReach);
        for limit in telling.into_iter().chain(far) {
            if ranking.reasons.len() < MOST_REASONS
                && ranking.reasons.iter().all(|known| known.element != limit.element)
            {
                ranking.reasons.push(limit);
            }
        }
        ranking.hole = in_turn.iter().find_map(|&task| Hole::for_task(self.audit.layout, task));
        ranking
    }
}
