//! Routing a track together with the branches that must follow it.
//!
//! The search guesses what each branch will cost. Those that its route takes along are then routed, and if they cost more
//! than the guess, or cannot follow, it searches again.

use super::costs::Prices;
use super::lanes::{Pool, Survey, onto_neighbours};
use super::moves::Course;
use super::needs::{Needs, Pin};
use super::request::Request;
use super::search::search;
use super::space::Space;
use crate::model::{ElementId, Profile};
use crate::resolve::constraints::Violation;
use crate::resolve::reroute::{Catalogue, Connection, Outlet, Route, SAME_LINE, Style, Track, Tracks, build};
use crate::resolve::{Cause, Limit, Plan, opened_joints};
use crate::scene::Layout;
use std::rc::Rc;

/// By how many tracks it is from the first, how often a track is searched again. No track further out follows.
const ROUNDS: [usize; 6] = [8, 3, 2, 1, 1, 1];
/// The moves that all the searches for one plan may make.
const MOST_MOVES: usize = 4000;
/// A route whose branches cost no more than this beyond the guess is taken.
const CLOSE_ENOUGH: f64 = 0.75;
/// A route with offsets of one style is taken if it costs no more than this beyond the unmatched one.
const FOR_MATCHING: f64 = 4.0;
/// How many shifts a track takes over from each branch that has conflicts too.
const FROM_BRANCH: usize = 4;

#[derive(Clone, Default)]
struct Solution {
    routes: Vec<Rc<Route>>,
    cost: f64,
}

/// How a track has followed these pins.
struct Precedent {
    track: Option<ElementId>,
    pins: Vec<Pin>,
    outcome: Result<Solution, Limit>,
}

pub struct Found {
    pub plan: Plan,
    /// The section that it gives some leg in place of its own.
    pub section: Option<Profile>,
}

pub struct Router<'a> {
    layout: &'a Layout,
    request: Request,
    pub tracks: Tracks<'a>,
    space: Option<Space<'a>>,
    precedents: Vec<Precedent>,
    moves: usize,
    /// A search has ended for want of moves or rounds, so a smaller request may yet succeed.
    pub was_cut_short: bool,
    /// Whatever has ruled out a lane or a move, in the order in which it was met.
    pub limits: Vec<Limit>,
}

fn is_same(a: &[Pin], b: &[Pin]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && a.1.distance(b.1) < SAME_LINE / 2.0)
}

fn has_track(routes: &[Rc<Route>], track: &Track) -> bool {
    routes.iter().any(|route| route.track.key() == track.key())
}

/// Where the decided routes put the connections of a track.
fn pins_on(track: &Track, decided: &[Rc<Route>]) -> Vec<Pin> {
    let own = Vec::from_iter(track.outlets().iter().filter_map(Outlet::connection));
    let theirs = decided.iter().flat_map(|route| route.outlets());
    let pins = theirs.filter_map(|(outlet, shift)| Some((outlet.connection()?, shift)));
    pins.filter(|(connection, _)| own.contains(connection)).collect()
}

impl<'a> Router<'a> {
    pub fn new(layout: &'a Layout, request: Request) -> Self {
        let chosen = request.demands.iter().map(|demand| demand.element).collect();
        Self {
            layout,
            tracks: Tracks::new(layout, request.may_move, chosen),
            space: request.gap.map(|gap| Space::new(layout, gap, &request)),
            request,
            precedents: Vec::new(),
            moves: 0,
            was_cut_short: false,
            limits: Vec::new(),
        }
    }

    /// The plan that meets the request's demands, and does without its dropped fitting.
    pub fn meet_demands(&mut self) -> Result<Plan, Limit> {
        let mut routes: Vec<Rc<Route>> = Vec::new();
        let demanded = self.request.demands.iter().map(|demand| demand.element);
        for element in Vec::from_iter(demanded.chain(self.request.dropped)) {
            let Some(track) = self.tracks.through(element).filter(|track| !has_track(&routes, track)) else { continue };
            let mut pool = Pool::default();
            if let Some(index) = self.request.dropped.and_then(|id| track.junction_of(id)) {
                let beside = index.saturating_sub(2)..track.legs.len().min(index + 2);
                beside.flat_map(|leg| onto_neighbours(&track, leg)).for_each(|shift| pool.add(shift));
            }
            routes.extend(self.solve(&track, &pool, &routes, 0)?.routes);
        }
        let plan = build(self.layout, &Vec::from_iter(routes.iter().map(Rc::as_ref)))?;
        self.refuse_open_joints(&plan)?;
        Ok(plan)
    }

    /// Why the searches so far have done less than was asked.
    pub fn reason(&self) -> Option<Limit> {
        most_telling(&self.limits)
    }

    /// Tracks that meet at more than one place can each be routed, and still disagree.
    fn refuse_open_joints(&self, plan: &Plan) -> Result<(), Limit> {
        let (after, parts) = plan.carried_out(self.layout);
        let before = opened_joints(self.layout, plan.touched()).len();
        match plan.touched().next() {
            Some(element) if opened_joints(&after, plan.moved().chain(parts)).len() > before => {
                Err(Limit { element, cause: Cause::Loop })
            }
            _ => Ok(()),
        }
    }

    /// The lanes on which a track, or a branch that it takes along, could come clear of the request's targets.
    pub fn pool(&mut self, track: &Track) -> Pool {
        let mut pool = self.own_pool(track);
        for (_, branch) in self.troubled_branches(track) {
            self.own_pool(&branch).shifts.into_iter().take(FROM_BRANCH).for_each(|shift| pool.add(shift));
        }
        pool
    }

    fn own_pool(&mut self, track: &Track) -> Pool {
        let Some(space) = &mut self.space else { return Pool::default() };
        Survey { space, request: &self.request, track, limits: &mut self.limits }.pool()
    }

    fn troubled_branches(&mut self, track: &Track) -> Vec<(Connection, Rc<Track>)> {
        let own = Vec::from_iter(track.outlets().iter().filter_map(Outlet::connection));
        let mut branches: Vec<(Connection, Rc<Track>)> = Vec::new();
        for target in &self.request.targets {
            let Some(branch) = self.tracks.through(target.mover).filter(|branch| branch.key() != track.key()) else {
                continue;
            };
            let shared = branch.outlets().iter().filter_map(Outlet::connection).find(|shared| own.contains(shared));
            if let Some(connection) = shared.filter(|shared| branches.iter().all(|(known, _)| known != shared)) {
                branches.push((connection, branch));
            }
        }
        branches
    }

    /// The plan that clears the most of a track's targets for the least. `None` if it is best left as it is.
    pub fn clear(&mut self, track: &Rc<Track>, pool: &Pool) -> Option<Found> {
        // Each plan after the first has fewer moves to itself.
        self.moves /= 2;
        let routes = self.solve(track, pool, &[], 0).ok()?.routes;
        let plan = build(self.layout, &Vec::from_iter(routes.iter().map(Rc::as_ref))).ok()?;
        let plan = Plan { by: routes[0].furthest_shift(), ..plan };
        (!plan.changes_nothing()).then(|| Found { plan, section: routes[0].new_section() })
    }

    /// Keeps later plans from doing these harms again.
    pub fn forbid(&mut self, violations: &[Violation]) {
        self.limits.extend(violations.iter().map(|violation| violation.limit));
        self.precedents.retain(|precedent| precedent.outcome.is_err());
        if let Some(space) = &mut self.space {
            space.forbid(violations);
        }
    }

    fn solve(
        &mut self,
        track: &Rc<Track>,
        pool: &Pool,
        decided: &[Rc<Route>],
        depth: usize,
    ) -> Result<Solution, Limit> {
        let pins = pins_on(track, decided);
        // A leg that gets too short pushes on what lies ahead, so the search begins near what moves the track.
        let moved = pins.iter().find(|(_, shift)| shift.length() >= SAME_LINE);
        let is_backward = moved.and_then(|pin| track.distance_to(pin.0)).is_some_and(|at| 2.0 * at > track.length());
        let track = &if is_backward { Rc::new(track.reversed()) } else { track.clone() };
        let needs = Needs::of(track, &self.request, self.space.as_ref(), pool, &pins);
        let mut prices = Prices::default();
        prices.settled = pins.iter().map(|pin| pin.0).collect();
        if depth == 0 {
            prices.troubled = self.troubled_branches(track).into_iter().map(|(connection, _)| connection).collect();
        }

        let mut best: Option<Solution> = None;
        let mut refusal = None;
        for round in 1..=ROUNDS[depth] {
            self.was_cut_short |= depth == 0 && round == ROUNDS[0];
            let mut limits = Vec::new();
            let found = self.route(track, &needs, &prices, &mut limits);

            refusal = refusal.or(most_telling(&limits));
            self.limits.extend(limits);
            let Some((route, guess)) = found else { break };
            if best.as_ref().is_some_and(|best| best.cost <= guess + CLOSE_ENOUGH) {
                break;
            }
            match self.with_followers(route, guess, decided, &mut prices, depth) {
                Ok(solution) if solution.cost <= guess + CLOSE_ENOUGH => return Ok(solution),
                Ok(solution) if best.as_ref().is_some_and(|best| best.cost <= solution.cost) => {}
                Ok(solution) => best = Some(solution),
                Err(limit) => refusal = Some(limit),
            }
        }
        let element = track.key().unwrap_or(ElementId(0));
        best.ok_or(refusal.unwrap_or(Limit { element, cause: Cause::NoRoom }))
    }

    /// The cheapest route whose offsets match at their two ends, with what it is thought to cost.
    fn route(
        &mut self,
        track: &Rc<Track>,
        needs: &Needs,
        prices: &Prices,
        limits: &mut Vec<Limit>,
    ) -> Option<(Route, f64)> {
        let (route, cost) = self.route_in_style(track, needs, prices, None, limits)?;
        if !route.has_unmatched_offset() {
            return Some((route, cost));
        }
        let styles = Catalogue::new(self.layout, &track.legs[0], self.request.angle).styles();
        let is_used = |style: &Style| route.styles().any(|used| used == *style);
        let mut best: Option<(Route, f64)> = None;
        for &style in &styles[styles.iter().rposition(is_used).unwrap_or_default()..] {
            let Some(found) = self.route_in_style(track, needs, prices, Some(style), limits) else { continue };
            if found.1 <= cost + FOR_MATCHING {
                return Some(found);
            }
            best = best.filter(|best| best.1 <= found.1).or(Some(found));
        }
        best
    }

    fn route_in_style(
        &mut self,
        track: &Rc<Track>,
        needs: &Needs,
        prices: &Prices,
        style: Option<Style>,
        limits: &mut Vec<Limit>,
    ) -> Option<(Route, f64)> {
        if self.moves > self.request.effort.moves(MOST_MOVES) {
            self.was_cut_short = true;
            return None;
        }
        let space = self.space.as_mut();
        let mut course = Course {
            layout: self.layout,
            request: &self.request,
            track,
            needs,
            prices,
            space,
            style,
            known_offsets: Default::default(),
        };
        let searched = search(&mut course, limits);
        self.moves += searched.moves;
        self.was_cut_short |= searched.was_cut_short && !needs.is_follower;
        searched.steps.map(|(steps, cost)| (Route { track: track.clone(), steps }, cost))
    }

    /// The route with those of all the branches that it moves. `prices` learns what they cost.
    fn with_followers(
        &mut self,
        route: Route,
        guess: f64,
        decided: &[Rc<Route>],
        prices: &mut Prices,
        depth: usize,
    ) -> Result<Solution, Limit> {
        let mut moved = Vec::new();
        for (outlet, shift) in route.outlets() {
            if let Outlet::Track { connection, element } = outlet
                && shift.length() >= SAME_LINE
                && !prices.settled.contains(&connection)
            {
                moved.push((connection, element, shift));
            }
        }
        let guessed: f64 = moved.iter().filter_map(|&(connection, _, shift)| prices.of(connection, shift)).sum();
        let mut all = [decided, &[Rc::new(route)]].concat();
        let mut cost = Ok(guess - guessed);
        for (connection, element, shift) in moved {
            let outcome = self.follow(connection, element, &all, depth + 1);
            prices.learn(connection, shift, outcome.as_ref().ok().map(|solution| solution.cost));
            match outcome {
                Ok(solution) => {
                    cost = cost.map(|cost| cost + solution.cost);
                    all.extend(solution.routes);
                }
                Err(limit) => cost = Err(limit),
            }
        }
        Ok(Solution { cost: cost?, routes: all.split_off(decided.len()) })
    }

    /// Routes the track of `element`, whose connection has moved.
    fn follow(
        &mut self,
        connection: Connection,
        element: ElementId,
        decided: &[Rc<Route>],
        depth: usize,
    ) -> Result<Solution, Limit> {
        let refusal = Limit { element, cause: Cause::Loop };
        let track = self.tracks.through(element).ok_or(refusal)?;
        if has_track(decided, &track) {
            return Ok(Solution::default());
        }
        if depth == ROUNDS.len() || track.distance_to(connection).is_none() {
            return Err(refusal);
        }
        let pins = pins_on(&track, decided);
        let is_free = |solution: &Solution| solution.routes.iter().all(|route| !has_track(decided, &route.track));
        let applies = |known: &&Precedent| {
            known.track == track.key() && is_same(&known.pins, &pins) && known.outcome.as_ref().ok().is_none_or(is_free)
        };
        if let Some(known) = self.precedents.iter().find(applies) {
            return known.outcome.clone();
        }
        let outcome = self.solve(&track, &Pool::default(), decided, depth);
        if self.moves <= self.request.effort.moves(MOST_MOVES) {
            self.precedents.push(Precedent { track: track.key(), pins, outcome: outcome.clone() });
        }
        outcome
    }
}

/// Of all that stopped a search, what says most about why there is no route.
fn most_telling(limits: &[Limit]) -> Option<Limit> {
    let rank = |limit: &&Limit| match limit.cause {
        Cause::Locked => 0,
        Cause::NoStock => 1,
        Cause::OffHost => 2,
        Cause::NoRoom => 3,
        _ => 4,
    };
    limits.iter().min_by_key(rank).copied()
}
