//! Moves that clear an element's clashes and create none.
//!
//! Offsets on a 25 mm lattice are tried nearest first, in each of eight directions across a
//! straight, and the first free one in each is then shortened on a 5 mm lattice.

use super::audit::Audit;
use crate::geometry::{Form, Vec3, across};
use crate::model::{ElementId, Role};
use crate::narrow_phase;
use crate::resolve::conduct::breaches;
use crate::resolve::openings::openings_left;
use crate::resolve::{Cause, Limit, LooseEnds, Outcome, Plan, Trial};
use crate::scene::Layout;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::{AtomicBool, Ordering};

/// How much longer a move may be to count the same as one that needs one more wall cut again.
const LEFT_OPENING: f64 = 0.25;

pub const DEFAULT_REACH: f64 = 1.0;
/// Moves are multiples of this.
const ROUND: f64 = 0.005;
/// The lattice is this many times as coarse.
const COARSE: i32 = 5;
/// An element with no axis is also tried off its three planes, at every this-many lattice points.
const SPARSE: i32 = 4;
/// A slanted move is harder to build, so it is tried only while its squared length is within this many
/// times that of the shortest move, which is about 1.7 times as long, plus [`SLANT_ALLOWANCE`].
const SLANT_FACTOR: i64 = 3;
/// 100 mm in squared steps, so that a very short best move does not rule out all slanted ones.
const SLANT_ALLOWANCE: i64 = 20 * 20;
const MOST_SUGGESTIONS: usize = 5;
/// One deep clash rules out the cells within at most this many steps.
const MOST_RULED_OUT: f64 = 40.0;
/// The ways out of this many targets are tried.
const MOST_ESCAPES: usize = 8;
/// A partial move is ranked by its clashes, each of which outweighs any cost. One that it makes counts a little more.
const PER_CLEARED: f64 = 100.0;
const PER_CREATED: f64 = 101.0;
/// How much longer a move may be to count the same as one that disturbs one element fewer.
const DISTURBANCE: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Suggestion {
    pub plan: Plan,
    /// How many of the clashes asked about it clears.
    pub clears: usize,
    /// How many new clashes it makes. Only a partial fix makes any.
    pub creates: usize,
    /// For a partial fix, what still stands in the way.
    pub blocked_by: Vec<ElementId>,
    /// Walls whose opening the move takes the run out of.
    pub leaves_openings: Vec<ElementId>,
    pub loose_ends: LooseEnds,
}

impl Suggestion {
    pub fn is_partial(&self) -> bool {
        !self.blocked_by.is_empty()
    }

    fn cost(&self) -> f64 {
        self.plan.by.length()
            + DISTURBANCE * self.plan.edits.len() as f64
            + LEFT_OPENING * self.leaves_openings.len() as f64
    }
}

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// Best first. Either all are complete, or there is one that is partial.
    pub suggestions: Vec<Suggestion>,
    /// With no complete fix: why not, the commonest cause first.
    pub obstacles: Vec<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Holds(Limit),
    InTheWay(ElementId),
    /// One of the clashes asked about, which no move within the reach gets clear of.
    TooWide(ElementId),
}

impl Obstacle {
    pub fn limit(&self) -> Limit {
        match *self {
            Self::Holds(limit) => limit,
            Self::InTheWay(element) => Limit { element, cause: Cause::InTheWay },
            Self::TooWide(element) => Limit { element, cause: Cause::OutOfReach },
        }
    }

    /// In words, with its element called what `name` gives.
    pub fn describe(&self, name: impl Fn(ElementId) -> String) -> String {
        self.limit().describe(&name(self.limit().element))
    }
}

/// Steps of [`ROUND`] along each axis of the search.
type Cell = [i32; 3];

/// The directions in which an element may be moved: across a straight, or any way for the rest.
pub fn free_axes(layout: &Layout, id: ElementId) -> Vec<Vec3> {
    let building = &layout.building;
    let id = building.carrier(id);
    let element = building.element(id);
    match layout.edit(id).spine(element) {
        _ if element.solid.shape.form == Form::Plan => vec![Vec3::X, Vec3::Y],
        Some(spine) if element.role == Role::Straight => across(spine.axis()).to_vec(),
        _ => Vec3::AXES.to_vec(),
    }
}

struct Search<'a, 'b> {
    trial: &'a mut Trial<'b>,
    axes: Vec<Vec3>,
    reach: f64,
    cancel: &'a AtomicBool,
    known_blocked: FxHashSet<Cell>,
    /// How often each thing other than a target was in the way.
    obstacles: FxHashMap<ElementId, (usize, Outcome)>,
}

/// Looks for moves of the trial's element, up to `reach` long. Gives up when `cancel` is set.
pub fn suggest(trial: &mut Trial, reach: f64, cancel: &AtomicBool) -> Advice {
    if trial.targets.is_empty() {
        return Advice::default();
    }
    if let Err(limit) = trial.plan(Vec3::ZERO) {
        return Advice { suggestions: Vec::new(), obstacles: vec![Obstacle::Holds(limit)] };
    }
    let axes = free_axes(trial.layout, trial.element);
    let mut search =
        Search { trial, axes, reach, cancel, known_blocked: Default::default(), obstacles: Default::default() };
    let mut moves = search.lattice_moves();
    let escapes = search.escapes();
    if moves.is_empty() {
        // A gap narrower than the lattice can still be met by a clash's own way out.
        moves.extend(escapes.iter().copied().filter(|&by| search.trial.outcome(by, false) == Outcome::Free));
    }
    let mut suggestions: Vec<Suggestion> = moves.into_iter().filter_map(|by| search.judge(by)).collect();
    suggestions.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
    if suggestions.is_empty() && !cancel.load(Ordering::Relaxed) {
        return Advice {
            suggestions: search.best_partial(escapes).into_iter().collect(),
            obstacles: search.worst_obstacles(),
        };
    }
    // Moves along an axis are the easiest to retype, so slanted ones give way to them.
    let on_axis = |by: Vec3| search.axes.iter().any(|axis| axis.dot(by).abs() > by.length() - 1e-9);
    while suggestions.len() > MOST_SUGGESTIONS {
        let slanted =
            suggestions.iter().rposition(|suggestion| !on_axis(suggestion.plan.by)).filter(|&place| place > 1);
        suggestions.remove(slanted.unwrap_or(suggestions.len() - 1));
    }
    Advice { suggestions, obstacles: Vec::new() }
}

fn squared(cell: Cell) -> i64 {
    cell.iter().map(|&steps| i64::from(steps).pow(2)).sum()
}

impl Search<'_, '_> {
    fn offset(&self, cell: Cell) -> Vec3 {
        self.axes.iter().zip(cell).map(|(&axis, steps)| axis * (f64::from(steps) * ROUND)).sum()
    }

    /// The cells within `count` steps of `step` from `center` on each axis of the search.
    fn block(&self, center: Cell, count: i32, step: i32) -> impl Iterator<Item = Cell> + use<> {
        let span = -count..=count;
        let depth = if self.axes.len() == 3 { count } else { 0 };
        let plane = span.clone().flat_map(move |i| span.clone().map(move |j| (i, j)));
        plane.flat_map(move |(i, j)| {
            (-depth..=depth).map(move |k| [center[0] + i * step, center[1] + j * step, center[2] + k * step])
        })
    }

    fn is_free(&mut self, cell: Cell) -> bool {
        if self.known_blocked.contains(&cell) || self.cancel.load(Ordering::Relaxed) {
            return false;
        }
        let outcome = self.trial.outcome(self.offset(cell), false);
        if let Some(other) = outcome.blocker().filter(|other| !self.trial.targets.contains(other)) {
            self.obstacles.entry(other).or_insert((0, outcome)).0 += 1;
        }
        if let Outcome::Blocked { radius, .. } = outcome {
            let steps = (radius / ROUND).clamp(0.0, MOST_RULED_OUT) as i32;
            let inside = |near: &Cell| squared([0, 1, 2].map(|k| near[k] - cell[k])) <= i64::from(steps).pow(2);
            self.known_blocked.extend(self.block(cell, steps / COARSE, COARSE).filter(inside));
        }
        outcome == Outcome::Free
    }

    /// The shortest free move found in each direction that is not just a longer way round another.
    fn lattice_moves(&mut self) -> Vec<Vec3> {
        // A long reach coarsens the lattice, which keeps the number of trials bounded.
        let step = COARSE * (self.reach / 2.0).ceil().max(1.0) as i32;
        let most = (self.reach / ROUND + 1e-6) as i32;
        let is_tried = |cell: &Cell| {
            (1..=i64::from(most).pow(2)).contains(&squared(*cell))
                && (cell.contains(&0) || cell.iter().all(|steps| steps % (step * SPARSE) == 0))
        };
        let mut cells: Vec<Cell> = self.block([0; 3], most / step, step).filter(is_tried).collect();
        cells.sort_by_key(|&cell| squared(cell));
        let mut found: Vec<Cell> = Vec::new();
        for cell in cells {
            let slanted = cell.iter().filter(|&&steps| steps != 0).count() > 1;
            let goes_beyond = |other: &Cell| {
                (0..3).all(|k| other[k] == 0 || (other[k] * cell[k] > 0 && cell[k].abs() >= other[k].abs()))
            };
            let same_way = |other: &Cell| other.map(i32::signum) == cell.map(i32::signum);
            let too_long = slanted
                && found.first().is_some_and(|&best| squared(cell) > SLANT_FACTOR * squared(best) + SLANT_ALLOWANCE);
            if !too_long && !found.iter().any(|other| goes_beyond(other) || same_way(other)) && self.is_free(cell) {
                let shortened = self.shorten(cell, step);
                if !found.iter().any(|other| other.map(i32::signum) == shortened.map(i32::signum)) {
                    found.push(shortened);
                }
            }
        }
        found.into_iter().map(|cell| self.offset(cell)).collect()
    }

    /// Walks a free cell toward no move at all, one fine step at a time, while it stays free.
    fn shorten(&mut self, mut cell: Cell, step: i32) -> Cell {
        let mut ways: Vec<Cell> =
            self.block([0; 3], 1, 1).filter(|way| way.iter().all(|&part| part >= 0) && *way != [0; 3]).collect();
        ways.sort_by_key(|&way| -squared(way));
        for _ in 0..step * SPARSE {
            let from = cell;
            let usable = ways.iter().filter(|way| (0..3).all(|k| way[k] == 0 || from[k] != 0));
            let mut shorter = usable.map(|way| [0, 1, 2].map(|k| from[k] - way[k] * from[k].signum()));
            match shorter.find(|&next| next != [0; 3] && self.is_free(next)) {
                Some(next) => cell = next,
                None => break,
            }
        }
        cell
    }

    /// Each target's own shortest way out, where that is a move that the element may make.
    fn escapes(&self) -> Vec<Vec3> {
        let (layout, id) = (self.trial.layout, self.trial.element);
        let way_out = |&other: &ElementId| {
            let kind = layout.clash(id, other)?.verdict.kind;
            let by = narrow_phase::measure(layout.solid(id), layout.solid(other), kind).escape?;
            let allowed: Vec3 = self.axes.iter().map(|&axis| axis * axis.dot(by)).sum();
            (allowed.distance(by) < 1e-4 && by.length() <= self.reach).then_some(allowed)
        };
        self.trial.targets.iter().take(MOST_ESCAPES).filter_map(way_out).collect()
    }

    fn judge(&mut self, by: Vec3) -> Option<Suggestion> {
        let plan = self.trial.plan(by).ok()?;
        let layout = self.trial.layout;
        let deepens = || Audit::new(layout).of(&plan).harms.iter().any(|harm| harm.limit.cause == Cause::Deeper);
        if !breaches(layout, &plan, self.trial.element).is_empty() || deepens() {
            return None;
        }
        let tally = self.trial.tally(&plan);
        let mut blocked_by: Vec<ElementId> =
            tally.remaining.iter().copied().chain(tally.created.iter().map(|pair| pair[1])).collect();
        blocked_by.sort_unstable();
        blocked_by.dedup();
        let clears = self.trial.targets.len() - tally.remaining.len();
        let creates = tally.created.len();
        let leaves_openings = openings_left(self.trial.layout, &plan);
        let loose_ends = LooseEnds::of(layout, &plan);
        (clears > 0).then_some(Suggestion { plan, clears, creates, blocked_by, leaves_openings, loose_ends })
    }

    /// The move that gains the most clashes on balance.
    fn best_partial(&mut self, escapes: Vec<Vec3>) -> Option<Suggestion> {
        let rays: Vec<Vec3> = self
            .block([0; 3], 1, 1)
            .filter(|&way| (1..=2).contains(&squared(way)))
            .map(|way| self.offset(way) / ROUND)
            .collect();
        let lengths = [0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0];
        let reach = self.reach;
        let on_rays = lengths
            .into_iter()
            .flat_map(|length| rays.iter().map(move |&ray| ray * length))
            .filter(|by| by.length() <= reach + 1e-9);
        let rank = |suggestion: &Suggestion| {
            suggestion.creates as f64 * PER_CREATED - suggestion.clears as f64 * PER_CLEARED + suggestion.cost()
        };
        let cancel = self.cancel;
        let tried = escapes.into_iter().chain(on_rays).take_while(|_| !cancel.load(Ordering::Relaxed));
        tried.filter_map(|by| self.judge(by)).min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    fn worst_obstacles(&self) -> Vec<Obstacle> {
        const NAMED: usize = 3;
        if self.obstacles.is_empty() {
            return self.trial.targets.iter().take(NAMED).copied().map(Obstacle::TooWide).collect();
        }
        let mut ranked: Vec<_> =
            self.obstacles.iter().map(|(&id, &(count, outcome))| (std::cmp::Reverse(count), id, outcome)).collect();
        ranked.sort_by_key(|&(count, id, _)| (count, id));
        let obstacle = |(_, id, outcome): (_, ElementId, Outcome)| match outcome {
            Outcome::Limited(limit) => Obstacle::Holds(limit),
            _ => Obstacle::InTheWay(id),
        };
        ranked.into_iter().take(NAMED).map(obstacle).collect()
    }
}
