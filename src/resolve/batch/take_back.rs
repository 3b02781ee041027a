//! One step of large neighbourhood search: lifting the fixes of a job's own system and those that stand in its way, and
//! planning them again after it.

use super::board::Board;
use super::draft::{Context, Draft, with_branches};
use super::goal::Goal;
use super::jobs::{Job, gather};
use super::planned::PlannedFix;
use crate::model::ElementId;
use crate::resolve::seating::is_terminal;
use std::collections::BTreeSet;

/// A neighbourhood has no more fixes than this, or than the second figure if they have few goals between them.
const MOST_LIFTED: usize = 7;
const MOST_SMALL_LIFTED: usize = 12;
const FEW_GOALS: usize = 45;
/// In fittings, the least that must be saved where no more is cleared.
const LEAST_SAVING: f64 = 1.0;

/// A draft that leaves fewer conflicts than the board does, or as many for less. `blockers` have stood in the job's way.
pub(super) fn improve<'a>(
    board: &Board,
    context: &'a Context<'a>,
    job: &Job,
    blockers: &BTreeSet<ElementId>,
) -> Option<Draft<'a>> {
    let taken_back = neighbourhood(board, job, blockers, context.order.reach);
    if taken_back.is_empty() {
        return None;
    }
    let lifted = Vec::from_iter(taken_back.iter().filter_map(|&place| Some(&board.get(place)?.planned)));
    let mut goals = context.index.of(&board.layout.building, lifted.iter().flat_map(|planned| planned.changed()));
    goals.extend(&job.goals);
    let goals = Vec::from_iter(goals);
    let standing = Draft::new(board.layout.clone(), context);
    let mut draft = Draft { taken_back: taken_back.clone(), ..Draft::new(board.without(&taken_back), context) };

    draft.clear_by_any_means(&with_own_run(&draft, job, &goals));
    let gained = standing.conflicts(&job.goals).len().saturating_sub(draft.conflicts(&job.goals).len());
    if gained == 0 {
        return None;
    }
    for &planned in &lifted {
        put_back(&mut draft, planned);
    }
    let reopened = goals.iter().copied().filter(|goal| !goal.is_open(&board.layout));
    for other in gather(&draft.layout, context.may_move, reopened) {
        draft.clear_by_any_means(&other.goals);
        // Whatever is planned next could not make up for this.
        if draft.conflicts(&other.goals).len() > gained {
            return None;
        }
    }

    let [before, after] = [&standing, &draft].map(|draft| draft.conflicts(&goals).len());
    let saving = cost(lifted) - cost(&draft.fixes);
    (after < before || (after == before && saving >= LEAST_SAVING)).then_some(draft)
}

fn cost<'a>(fixes: impl IntoIterator<Item = &'a PlannedFix>) -> f64 {
    fixes.into_iter().map(|planned| planned.fix.cost).sum()
}

/// The fixes near a job that have changed its own run, a branch of that or a blocker, the latest first, with all that rest on them.
fn neighbourhood(board: &Board, job: &Job, blockers: &BTreeSet<ElementId>, reach: f64) -> BTreeSet<usize> {
    let building = &board.layout.building;
    let movers = job.goals.iter().map(|goal| building.host_or_self(building.movable_first(goal.origins)[0]));
    let own = with_branches(&board.layout, movers.flat_map(|id| board.layout.pieces(id)));
    let mut involved = BTreeSet::from_iter(own.into_iter().map(|id| building.origin(id)));
    involved.extend(job.goals.iter().flat_map(|goal| goal.origins).chain(blockers.iter().copied()));
    let around = Vec::from_iter(job.places.iter().map(|place| place.grown(2.0 * reach)));
    let mut lifted = BTreeSet::new();
    for place in board.near(&around).into_iter().rev() {
        // A light that has moved can make way again, which is quicker to find.
        let is_of_run = |id: ElementId| !is_terminal(&board.layout, id) && involved.contains(&id);
        if board.get(place).is_some_and(|standing| standing.planned.changed().any(is_of_run)) {
            let more = &lifted | &board.with_dependents(place);
            let goals: usize =
                more.iter().filter_map(|&place| board.get(place)).map(|own| own.planned.goals.len()).sum();
            let most = if goals <= FEW_GOALS { MOST_SMALL_LIFTED } else { MOST_LIFTED };
            if more.len() <= most {
                lifted = more;
            }
        }
    }
    lifted
}

/// The job's goals, and those among `goals` that its run has again now that its own fixes are lifted.
fn with_own_run(draft: &Draft, job: &Job, goals: &[Goal]) -> Vec<Goal> {
    let jobs = gather(&draft.layout, draft.context.may_move, goals.iter().copied());
    let own = jobs.into_iter().filter(|other| other.goals.iter().any(|goal| job.goals.contains(goal)));
    own.flat_map(|other| other.goals).collect()
}

/// Makes a lifted fix again, if it is still needed and still fits.
fn put_back(draft: &mut Draft, planned: &PlannedFix) {
    if planned.goals.iter().any(|goal| goal.is_open(&draft.layout))
        && let Some(plan) = planned.as_good_in(&draft.layout)
    {
        draft.add(&plan, planned.clone());
    }
}
