//! What to ask the structural engineer or the architect, where no service can give way. Each answer is tried first.

use super::draft::{Context, Draft, Leeway};
use super::goal::Goal;
use super::jobs::{gather, grouped, meeting};
use super::order::{Unresolved, Why};
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::naming::narrowest_family;
use crate::model::{Building, Construct, ElementId, Pair, pair};
use crate::resolve::fixes::Hole;
use crate::resolve::router::distance_past;
use crate::resolve::seating::{fixings, is_terminal};
use crate::resolve::targets::needs_mending;
use crate::resolve::{Mode, Plan, targets};
use crate::scene::Layout;
use crate::words::{abridged, counted};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Figures are multiples of this.
const STEP: f64 = 0.01;
/// Nobody would lower a ceiling or move a wall by more than this for a duct.
const MOST_LOWERED: f64 = 0.4;
const MOST_WIDENED: f64 = 0.15;
/// A ceiling stays this far above its floor, or at the headroom of the limits if that is more.
const LOWEST_CEILING: f64 = 2.3;
/// A straight that rises by more than this is in a shaft.
const UPRIGHT: f64 = 0.9;
/// The text of a question names this many of its clashes.
const NAMED_CLASHES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Request {
    HoleInBeam,
    LowerCeiling,
    WidenShaft,
    MoveWall,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub request: Request,
    /// The size of the hole, or how far the ceiling or the wall is to go.
    pub figure: f64,
    /// The beams, the ceiling or the wall.
    pub elements: Vec<ElementId>,
    /// Those that a yes would settle.
    pub goals: Vec<Goal>,
}

impl Question {
    /// The others are for the architect.
    pub fn is_for_structural_engineer(&self) -> bool {
        self.request == Request::HoleInBeam
    }

    /// Who is to answer, as one word for scripts.
    pub fn addressee(&self) -> &'static str {
        if self.is_for_structural_engineer() { "structure" } else { "architecture" }
    }

    /// Without the names of its elements.
    pub fn gist(&self, units: Units) -> String {
        let figure = units.show(self.figure);
        match self.request {
            Request::HoleInBeam if self.goals.len() == 1 => format!("A {figure} hole in a beam"),
            Request::HoleInBeam => {
                format!("{} of {figure} in {}", counted(self.goals.len(), "hole"), counted(self.elements.len(), "beam"))
            }
            Request::LowerCeiling => format!("Lower a ceiling by {figure}"),
            Request::WidenShaft => format!("Widen a shaft by {figure}"),
            Request::MoveWall => format!("Move a wall by {figure}"),
        }
    }

    pub fn text(&self, building: &Building, units: Units) -> String {
        let first = self.elements[0];
        let name = if self.elements.len() == 1 { building.label(first) } else { narrowest_family(building, first) };
        let numbers = Vec::from_iter(self.goals.iter().map(|goal| format!("#{}", goal.number)));
        format!("{}: {name}, at {}", self.gist(units), abridged(&numbers, NAMED_CLASHES))
    }
}

fn whole_steps(length: f64) -> u32 {
    (length / STEP - 1e-3).ceil() as u32
}

fn in_whole_steps(length: f64) -> f64 {
    f64::from(whole_steps(length)) * STEP
}

/// Those that settle most come first, and no goal is in two. `blockers` gives what stood in the way of a goal's fix.
pub(super) fn ask(
    layout: &Layout,
    context: &Context,
    unresolved: &[Unresolved],
    blockers: &dyn Fn(Goal) -> BTreeSet<ElementId>,
) -> Vec<Question> {
    let held = unresolved.iter().filter(|left| matches!(left.why, Why::Held(_)));
    let mut goals = Vec::from_iter(held.map(|left| left.goal));
    let mut questions = holes(layout, &goals);
    goals.retain(|goal| questions.iter().all(|question| !question.goals.contains(goal)));

    let mut by_fabric = BTreeMap::<ElementId, Vec<Goal>>::new();
    for &goal in &goals {
        let is_wall = |id: &ElementId| layout.building.element(*id).construct == Construct::Wall;
        let is_ceiling = |id: &ElementId| layout.building.element(*id).construct == Construct::Ceiling;
        let ceilings = blockers(goal).into_iter().chain(goal.origins).filter(is_ceiling);
        let below = ceilings.filter(|&id| is_over(layout, goal, id)).min();
        for id in goal.origins.into_iter().filter(is_wall).chain(below) {
            by_fabric.entry(id).or_default().push(goal);
        }
    }
    let answer = |(&id, goals): (&ElementId, &Vec<Goal>)| match layout.building.element(id).construct {
        Construct::Ceiling => lower_ceiling(layout, context, id, goals),
        _ => move_wall(layout, id, goals),
    };
    let mut others: Vec<Question> = by_fabric.par_iter().filter_map(answer).collect();
    others.sort_by_key(|question| std::cmp::Reverse(question.goals.len()));
    let mut settled = BTreeSet::new();
    for mut question in others {
        question.goals.retain(|&goal| settled.insert(goal));
        questions.extend((!question.goals.is_empty()).then_some(question));
    }
    questions.sort_by_key(|question| std::cmp::Reverse(question.goals.len()));
    questions
}

fn is_over(layout: &Layout, goal: Goal, ceiling: ElementId) -> bool {
    let place = meeting(layout, goal.origins).center();
    layout.solid(ceiling).obb.clip_line(place, Vec3::NEG_Z).is_some_and(|[_, leave]| leave > 0.0)
}

/// One question for each size of hole in each family of beam.
fn holes(layout: &Layout, goals: &[Goal]) -> Vec<Question> {
    let building = &layout.building;
    let mut holes: Vec<(Goal, Hole)> = Vec::new();
    for &goal in goals {
        let [clash] = goal.clashes(layout)[..] else { continue };
        let Some(hole) = Hole::for_task(layout, building.movable_first(clash)) else { continue };
        if hole.objection.is_none() && holes.iter().all(|(_, other)| hole.can_stand_beside(other)) {
            holes.push((goal, hole));
        }
    }
    let keyed =
        holes.into_iter().map(|(goal, hole)| ((building.family(hole.beam), whole_steps(hole.height)), (goal, hole)));
    let question = |holes: Vec<(Goal, Hole)>| Question {
        request: Request::HoleInBeam,
        figure: in_whole_steps(holes[0].1.height),
        elements: BTreeSet::from_iter(holes.iter().map(|(_, hole)| hole.beam)).into_iter().collect(),
        goals: holes.iter().map(|(goal, _)| *goal).collect(),
    };
    grouped(keyed).into_iter().map(question).collect()
}

/// The layout with a wall or a ceiling moved, and with the terminals on it. `None` if those cannot follow, or if a new conflict
/// comes of it.
fn with_fabric_moved(layout: &Layout, id: ElementId, by: Vec3) -> Option<Layout> {
    let mut carried = layout.near(&layout.solid(id).obb.aabb().grown(STEP));
    carried.retain(|&other| is_terminal(layout, other) && fixings(layout, layout.solid(other)).contains(&id));
    let mut plan = Plan::whole(layout, &carried, by, Mode::Connected).ok()?;
    plan.edits.push((id, layout.edit(id).moved(by)));
    let (after, _) = plan.carried_out(layout);
    let is_new = |clash: Pair| {
        clash.iter().any(|&id| !layout.building.element(id).trade.is_fabric()) && !needs_mending(layout, clash)
    };
    let makes_conflict = plan.moved().any(|own| targets(&after, own).into_iter().any(|other| is_new(pair(own, other))));
    (!makes_conflict).then_some(after)
}

/// Those of the goals that can be cleared once a ceiling is lower by `figure`, and the lowest world Z that their fixes come to.
fn cleared_under(
    layout: &Layout,
    context: &Context,
    ceiling: ElementId,
    figure: f64,
    goals: &[Goal],
) -> (Vec<Goal>, f64) {
    let Some(lowered) = with_fabric_moved(layout, ceiling, Vec3::NEG_Z * figure) else { return (Vec::new(), f64::MAX) };
    let mut draft = Draft::new(lowered, context);
    for job in gather(&draft.layout, context.may_move, goals.iter().copied()) {
        draft.clear(&job.goals, Leeway::default());
    }
    let lowest = draft.fixes.iter().map(|planned| planned.fix.underside).fold(f64::MAX, f64::min);
    (goals.iter().copied().filter(|goal| !goal.is_open(&draft.layout)).collect(), lowest)
}

fn lower_ceiling(layout: &Layout, context: &Context, ceiling: ElementId, goals: &[Goal]) -> Option<Question> {
    let bounds = layout.solid(ceiling).tight_bounds();
    let is_floor = |id: ElementId| layout.building.element(id).construct == Construct::Slab;
    let height = layout.cast(bounds.center(), Vec3::NEG_Z, [0.0, f64::MAX], is_floor).map(|(_, depth)| depth);
    let height = height.or_else(|| layout.building.floor(ceiling).map(|floor| bounds.center().z - floor.level))?;
    let spare = height - bounds.size().z / 2.0 - LOWEST_CEILING.max(layout.rules().fixes.headroom);
    let most = (spare.min(MOST_LOWERED) / STEP).floor() * STEP;
    if most < STEP {
        return None;
    }
    let (cleared, lowest) = cleared_under(layout, context, ceiling, most, goals);
    if cleared.is_empty() {
        return None;
    }
    // Its lights come down with it, so the figure by which the fixes just clear it may be too little.
    let needed = in_whole_steps((bounds.max.z + layout.rules().fixes.gap - lowest).max(STEP));
    let mut tries = [needed, in_whole_steps(needed.midpoint(most))].into_iter().filter(|&figure| figure < most);
    let figure =
        tries.find(|&figure| cleared_under(layout, context, ceiling, figure, &cleared).0 == cleared).unwrap_or(most);
    Some(Question { request: Request::LowerCeiling, figure, elements: vec![ceiling], goals: cleared })
}

/// Takes a wall back from the runs that graze it.
fn move_wall(layout: &Layout, wall: ElementId, goals: &[Goal]) -> Option<Question> {
    let obb = layout.solid(wall).obb;
    let normal = obb.axis(obb.half.min_position()).with_z(0.0).try_normalize()?;
    let gap = layout.rules().fixes.gap;
    let mut best: Option<Question> = None;
    for way in [normal, -normal] {
        let mut figure: f64 = 0.0;
        let mut is_shaft = false;
        for service in goals.iter().flat_map(|goal| goal.clashes(layout)).flatten().filter(|&id| id != wall) {
            let body = layout.solid(service).obb;
            let past = distance_past(layout.solid(wall), &body, -way, gap, MOST_WIDENED);
            if let Some(past) = past.filter(|past| *past <= MOST_WIDENED) {
                figure = figure.max(in_whole_steps(past));
                is_shaft |= layout
                    .edit(service)
                    .spine(layout.building.element(service))
                    .is_some_and(|spine| spine.axis().z.abs() > UPRIGHT);
            }
        }
        let Some(after) = (figure > 0.0).then(|| with_fabric_moved(layout, wall, way * figure)).flatten() else {
            continue;
        };
        let cleared = Vec::from_iter(goals.iter().copied().filter(|goal| !goal.is_open(&after)));
        if cleared.len() > best.as_ref().map_or(0, |question| question.goals.len()) {
            let request = if is_shaft { Request::WidenShaft } else { Request::MoveWall };
            best = Some(Question { request, figure, elements: vec![wall], goals: cleared });
        }
    }
    best
}
