//! The cheapest way along one track. A move is only made, and tested against the obstacles, when it is the cheapest left.

use super::links::Goal;
use super::moves::{Course, Outcome, ROUNDING, State};
use crate::geometry::Vec3;
use crate::resolve::Limit;
use crate::resolve::reroute::RouteStep;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// After this many moves the search only finishes the routes that it has begun, and after twice as many it gives up.
/// It is bounded by work and not by time, so that it repeats.
const MOST_MOVES: usize = 600;

#[derive(Clone, Copy)]
enum Task {
    /// Goes on from a node.
    Expand,
    Pass(Vec3),
    Link(Goal),
}

struct Node {
    /// `None` before the first junction, and after the last.
    state: Option<State>,
    cost: f64,
    before: Option<usize>,
    steps: Vec<RouteStep>,
}

struct Search<'c, 's, 'a> {
    course: &'c mut Course<'s, 'a>,
    nodes: Vec<Node>,
    /// Each with its node.
    tasks: Vec<(usize, Task)>,
    /// The least cost of each task in millionths, and its index. Among equals the latest comes first.
    open: BinaryHeap<(Reverse<u64>, usize)>,
    /// By leg, the nodes that have been gone on from.
    closed: Vec<Vec<usize>>,
}

pub(super) struct Searched {
    /// With their cost.
    pub steps: Option<(Vec<RouteStep>, f64)>,
    pub moves: usize,
    pub was_cut_short: bool,
}

/// `limits` gains whatever has ruled out a move.
pub(super) fn search(course: &mut Course, limits: &mut Vec<Limit>) -> Searched {
    let most_moves = course.request.effort.moves(MOST_MOVES);
    let closed = vec![Vec::new(); course.track.legs.len()];
    let nodes = vec![Node { state: None, cost: 0.0, before: None, steps: Vec::new() }];
    let mut search = Search { course, nodes, tasks: Vec::new(), open: BinaryHeap::new(), closed };
    for shift in search.course.first_shifts() {
        search.push_pass(0, 0, shift, shift.length());
    }
    let mut moves = 0;
    while let Some((_, index)) = search.open.pop() {
        let (node, task) = search.tasks[index];
        let state = search.nodes[node].state;
        let outcomes = match (task, state) {
            _ if moves > 2 * most_moves && !is_idle(task, state) => continue,
            (Task::Expand, None) => {
                return Searched { steps: Some(search.steps_to(node)), moves, was_cut_short: moves > most_moves };
            }
            (Task::Expand, Some(state)) => {
                search.expand(node, &state);
                continue;
            }
            (Task::Link(goal), _) if moves > most_moves && !goal.lane.is_present() => continue,
            (Task::Link(goal), Some(state)) => search.course.link(&state, &goal),
            (Task::Link(_), None) => continue,
            (Task::Pass(shift), _) => search.course.pass(state.as_ref(), shift).map(|outcome| vec![outcome]),
        };
        moves += 1;
        match outcomes {
            Ok(outcomes) => outcomes.into_iter().for_each(|outcome| search.add(node, outcome)),
            Err(limit) if limits.contains(&limit) => {}
            Err(limit) => limits.push(limit),
        }
    }
    Searched { steps: None, moves, was_cut_short: moves > most_moves }
}

/// Whether a task only leaves the rest of the track as it is.
fn is_idle(task: Task, state: Option<State>) -> bool {
    let is_on_line = state.is_none_or(|state| state.lane.is_present());
    is_on_line && matches!(task, Task::Expand | Task::Pass(Vec3::ZERO))
}

impl Search<'_, '_, '_> {
    fn push(&mut self, node: usize, task: Task, least_cost: f64) {
        let cost = (self.nodes[node].cost + least_cost) / ROUNDING;
        self.open.push((Reverse(cost as u64), self.tasks.len()));
        self.tasks.push((node, task));
    }

    /// The pass leads to the leg `next`.
    fn push_pass(&mut self, node: usize, next: usize, shift: Vec3, least_cost: f64) {
        let lane = self.course.track.legs.get(next).map(|leg| leg.lane(shift, None)).unwrap_or_default();
        self.push(node, Task::Pass(shift), least_cost + self.course.expected(next, &lane, 0.0));
    }

    fn add(&mut self, before: usize, Outcome { state, cost, steps }: Outcome) {
        self.nodes.push(Node { state, cost: self.nodes[before].cost + cost, before: Some(before), steps });
        let rest = state.map_or(0.0, |state| self.course.expected(state.leg, &state.lane, state.start));
        self.push(self.nodes.len() - 1, Task::Expand, rest);
    }

    fn expand(&mut self, node: usize, state: &State) {
        if self.is_dominated(node, state) {
            return;
        }
        self.closed[state.leg].push(node);
        for (goal, least_cost) in self.course.goals(state) {
            self.push(node, Task::Link(goal), least_cost);
        }
        for shift in self.course.next_shifts(state) {
            self.push_pass(node, state.leg + 1, shift, (shift - state.lane.shift).length());
        }
    }

    /// Whether a route that came to the same lane sooner can get here for no more.
    fn is_dominated(&mut self, node: usize, state: &State) -> bool {
        for &other in &self.closed[state.leg] {
            let Some(earlier) = self.nodes[other].state else { continue };
            let is_sooner = earlier.start <= state.start + ROUNDING
                && earlier.takeoff <= state.takeoff
                && self.course.free_from(&earlier) <= self.course.free_from(state) + ROUNDING;
            if is_sooner
                && earlier.lane.is_same(&state.lane)
                && let Ok((_, cost)) = self.course.travel(&earlier, state.start, state.takeoff)
                && self.nodes[other].cost + cost <= self.nodes[node].cost + ROUNDING
            {
                return true;
            }
        }
        false
    }

    fn steps_to(&self, last: usize) -> (Vec<RouteStep>, f64) {
        let mut nodes = Vec::from_iter(std::iter::successors(Some(last), |&node| self.nodes[node].before));
        nodes.reverse();
        (nodes.into_iter().flat_map(|node| self.nodes[node].steps.clone()).collect(), self.nodes[last].cost)
    }
}
