//! Going along a lane, and through a junction that is kept.

use super::costs::{
    EXPECTED_PER_METRE, EXPECTED_RETURN, PER_ELEMENT, PER_MACHINE, PER_METRE_ALONG, PER_METRE_ASIDE, PER_METRE_UNASKED,
    PER_METRE_UNMET, PER_OPEN_END, Prices,
};
use super::lanes::LEVEL;
use super::needs::Needs;
use super::offsets::KnownOffsets;
use super::request::{AllowedKind, Request};
use super::space::{Block, Space};
use crate::geometry::Vec3;
use crate::model::{ElementId, Role};
use crate::resolve::connected::{SHORTEST_STRAIGHT, may_bend};
use crate::resolve::precedence::is_drain;
use crate::resolve::reroute::{Lane, Leg, Outlet, Piece, RouteStep, SAME_LINE, Style, Takeoff, Track};
use crate::resolve::{Cause, Limit};
use crate::scene::Layout;

/// Lengths that differ by less than this differ only by rounding.
pub(super) const ROUNDING: f64 = 1e-6;
/// A takeoff's collar may stand this far proud of the face that it sits on.
const COLLAR: f64 = 0.03;

/// How the run has come to a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Junction,
    Link,
    /// In line from an earlier leg.
    Straight,
}

/// The run is on a lane of a leg, from a station on.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub leg: usize,
    pub lane: Lane,
    pub start: f64,
    pub entry: Entry,
    /// The first of the leg's takeoffs that lies ahead.
    pub takeoff: usize,
}

/// What a move leads to.
pub(super) struct Outcome {
    /// `None` at the end of the track.
    pub state: Option<State>,
    pub cost: f64,
    pub steps: Vec<RouteStep>,
}

/// One search's view of its track.
pub(super) struct Course<'s, 'a> {
    pub layout: &'a Layout,
    pub request: &'s Request,
    pub track: &'s Track,
    pub needs: &'s Needs,
    pub prices: &'s Prices,
    /// `None` by hand.
    pub space: Option<&'s mut Space<'a>>,
    /// All offsets are to be of this.
    pub style: Option<Style>,
    pub known_offsets: KnownOffsets,
}

pub(super) fn overlap(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[1].min(b[1]) - a[0].max(b[0])
}

fn moves(shift: Vec3) -> bool {
    shift.length() >= SAME_LINE
}

impl Course<'_, '_> {
    pub fn limit(&self, leg: usize, cause: Cause) -> Limit {
        Limit { element: self.track.legs[leg].element, cause }
    }

    /// Fails if the validator has shown that an element must stay as it is.
    pub fn check_thawed(&self, id: ElementId) -> Result<(), Limit> {
        self.space.as_ref().and_then(|space| space.freeze_on(id)).map_or(Ok(()), Err)
    }

    pub fn least_straight(&self) -> f64 {
        self.layout.rules().fixes.straight
    }

    /// About what is still to pay from a station on a lane.
    pub fn expected(&self, leg: usize, lane: &Lane, station: f64) -> f64 {
        let Some(needs) = self.needs.legs.get(leg) else { return 0.0 };
        let ahead = if self.request.is_automatic() { (needs.last_need - station).max(0.0) } else { 0.0 };
        let back = if lane.is_present() { 0.0 } else { EXPECTED_RETURN + PER_METRE_ASIDE * lane.shift.length() };
        EXPECTED_PER_METRE * ahead + back
    }

    /// The first station at which a new fitting may begin.
    pub fn free_from(&self, state: &State) -> f64 {
        match state.entry {
            Entry::Junction => state.start + self.least_straight() + self.track.legs[state.leg].lost_at(0),
            Entry::Link => state.start + self.least_straight(),
            Entry::Straight => state.start,
        }
    }

    /// The first station at which the leg may end at its junction.
    fn least_end(&self, state: &State) -> f64 {
        let leg = &self.track.legs[state.leg];
        let of_length = match state.entry {
            Entry::Junction => state.start + SHORTEST_STRAIGHT.min(leg.length),
            Entry::Link | Entry::Straight => self.free_from(state) + leg.lost_at(1),
        };
        let [least_slide, most_slide] = self.slides(state, leg.takeoffs.len(), 0.0);
        of_length.max(least_slide.max(0.0) - most_slide)
    }

    /// The least and the most that the takeoffs up to `last` can slide, and stay on a piece that ends at `end`.
    fn slides(&self, state: &State, last: usize, end: f64) -> [f64; 2] {
        let leg = &self.track.legs[state.leg];
        let mut slides = [f64::MIN, f64::MAX];
        for index in state.takeoff..last {
            let own = leg.takeoffs[index].extent;
            let seat = self.needs.legs[state.leg].seats[index].extent;
            // One that overhangs an end already may go on doing so.
            slides[0] = slides[0].max(state.start + own[0].min(0.0) - seat[0]);
            slides[1] = slides[1].min(end + (own[1] - leg.length).max(0.0) - seat[1]);
        }
        slides
    }

    /// The stations at which a lane is blocked, and by what. Where the leg lies now, only its ends can meet anything new.
    pub fn blocks(&mut self, leg: usize, lane: &Lane) -> Vec<Block> {
        let too_far = self.limit(leg, Cause::NoRoom);
        let leg = &self.track.legs[leg];
        let Some(space) = self.space.as_deref_mut() else { return Vec::new() };
        let [from, to] = space.range(leg);
        let mut blocks = vec![([f64::MIN, from], too_far), ([to, f64::MAX], too_far)];
        for sight in space.along(self.track, leg, [lane; 2]).iter().filter(|sight| !sight.is_crossed) {
            let [first, last] = sight.span();
            if lane.is_present() {
                blocks.extend((first < 0.0).then_some(([first, last.min(0.0)], sight.limit)));
                blocks.extend((last > leg.length).then_some(([first.max(leg.length), last], sight.limit)));
            } else {
                blocks.push(([first, last], sight.limit));
            }
        }
        if lane.profile.is_none() && !lane.is_present() && leg.axis().z.abs() < LEVEL {
            blocks.extend(space.breaches(leg, lane).iter());
        }
        blocks
    }

    /// The piece from a state to the station `end`, with the takeoffs before the one numbered `last`, and its cost.
    pub fn travel(&mut self, state: &State, end: f64, last: usize) -> Result<(Piece, f64), Limit> {
        let leg = &self.track.legs[state.leg];
        let span = [state.start, end];
        let is_as_it_was = state.lane.is_present() && span[0] > -SAME_LINE && span[1] < leg.length + SAME_LINE;
        if !is_as_it_was {
            self.check_thawed(leg.element)?;
            if self.request.is_automatic() && leg.is_drain && state.lane.shift.z.abs() > SAME_LINE {
                return Err(self.limit(state.leg, Cause::Drain));
            }
            let blocks = self.blocks(state.leg, &state.lane);
            if let Some((_, limit)) = blocks.iter().find(|(block, _)| overlap(*block, span) > ROUNDING) {
                return Err(*limit);
            }
        }
        let [least, most] = self.slides(state, last, end);
        if least > most + ROUNDING {
            return Err(self.limit(state.leg, Cause::OffHost));
        }
        let slide = Some(least.max(most.min(0.0))).filter(|slide| slide.abs() >= SAME_LINE).unwrap_or_default();
        let piece = Piece { leg: state.leg, lane: state.lane, span, takeoffs: state.takeoff..last, slide };
        let cost = self.cost_of_takeoffs(&piece)? + self.cost_of_lane(&piece)?;
        Ok((piece, cost))
    }

    fn cost_of_takeoffs(&self, piece: &Piece) -> Result<f64, Limit> {
        let leg = &self.track.legs[piece.leg];
        let mut cost = 0.0;
        for index in piece.takeoffs.clone() {
            let takeoff = &leg.takeoffs[index];
            let shift = piece.shift_of(leg, takeoff);
            if !stays_seated(leg, takeoff, &piece.lane) {
                return Err(self.limit(piece.leg, Cause::OffHost));
            }
            match self.needs.legs[piece.leg].seats[index].pin {
                Some(pin) if moves(leg.across(pin) - shift) => return Err(self.limit(piece.leg, Cause::NoRoom)),
                Some(_) => {}
                None => cost += self.cost_of_outlet(takeoff.outlet, shift)?,
            }
        }
        Ok(cost)
    }

    fn cost_of_lane(&self, piece: &Piece) -> Result<f64, Limit> {
        let needs = &self.needs.legs[piece.leg];
        let length = piece.span[1] - piece.span[0];
        let mut cost = 0.0;
        let mut unasked =
            if piece.lane.is_present() && needs.wishes.iter().all(|wish| !wish.refits) { 0.0 } else { length };
        for wish in &needs.wishes {
            let shared = overlap(wish.span, piece.span).max(0.0);
            if wish.is_met_by(&piece.lane) {
                unasked -= shared;
            } else if !wish.is_firm {
                cost += PER_METRE_UNMET * shared;
            } else if shared > ROUNDING {
                return Err(self.limit(piece.leg, Cause::NoRoom));
            }
        }
        if piece.lane.is_present() {
            let staying = needs.conflicts.iter().filter(|span| overlap(**span, piece.span) > -ROUNDING);
            cost += self.needs.per_conflict * staying.count() as f64;
        }
        let is_marked_out = needs.wishes.iter().any(|wish| wish.is_firm);
        Ok(cost + unasked.max(0.0) * if is_marked_out { PER_METRE_UNASKED } else { PER_METRE_ALONG })
    }

    fn cost_of_outlet(&self, outlet: Outlet, shift: Vec3) -> Result<f64, Limit> {
        match outlet {
            Outlet::Track { connection, element } => {
                self.prices.of(connection, shift).ok_or(Limit { element, cause: Cause::NoRoom })
            }
            _ if !moves(shift) => Ok(0.0),
            Outlet::Held(limit) => Err(limit),
            Outlet::Flexible(at) => {
                self.check_thawed(at.element)?;
                let mut ends = [Vec3::ZERO; 2];
                ends[at.end] = shift;
                let edit = self.layout.edit(at.element).with_ends_moved(ends);
                if may_bend(self.layout, at.element, &edit, self.request.lengthens_flexibles) {
                    Ok(PER_ELEMENT)
                } else {
                    Err(Limit { element: at.element, cause: Cause::OverBent })
                }
            }
        }
    }

    /// The shifts with which the first junction is worth trying.
    pub fn first_shifts(&self) -> Vec<Vec3> {
        if let Some(pin) = self.needs.junctions[0].pin {
            return vec![pin];
        }
        let is_needed =
            self.needs.junctions[0].conflicts > 0 || self.needs.legs.first().is_some_and(|leg| leg.is_near_need);
        let others = if is_needed { &self.needs.shifts[..] } else { &[] };
        [&[Vec3::ZERO], others].concat()
    }

    /// Those for the junction at the end of a state's leg. Each keeps the junction on the state's lane.
    pub fn next_shifts(&self, state: &State) -> Vec<Vec3> {
        let leg = &self.track.legs[state.leg];
        let needs = &self.needs.junctions[state.leg + 1];
        if state.lane.profile.is_some() || needs.is_dropped || needs.is_refitted {
            return Vec::new();
        }
        let is_on_lane = |shift: &Vec3| !moves(leg.across(*shift) - state.lane.shift);
        if let Some(pin) = needs.pin {
            return Vec::from_iter(Some(pin).filter(is_on_lane));
        }
        let push = (self.least_end(state) - leg.length).max(0.0);
        let mut slides = vec![push];
        let is_needed = needs.conflicts > 0 || self.needs.legs.get(state.leg + 1).is_some_and(|next| next.is_near_need);
        let wanted = if is_needed || self.needs.legs[state.leg].is_near_need { &self.needs.shifts[..] } else { &[] };
        slides.extend(wanted.iter().copied().filter(is_on_lane).map(|shift| shift.dot(leg.axis())));
        if let Some(next) = self.track.legs.get(state.leg + 1).filter(|next| !next.is_parallel_to(leg)) {
            // Sliding the corner along this leg takes the next one from lane to lane.
            let way = next.across(leg.axis());
            for &shift in wanted.iter().chain(&[Vec3::ZERO]) {
                let slide = (shift - state.lane.shift).dot(way) / way.length_squared();
                let is_reached = !moves(next.across(state.lane.shift + leg.axis() * slide - shift));
                slides.extend((is_reached || shift == Vec3::ZERO).then_some(slide));
            }
        }
        let mut shifts: Vec<Vec3> = Vec::new();
        for slide in slides {
            let shift = state.lane.shift + leg.axis() * slide;
            let is_new = shifts.iter().all(|known| moves(*known - shift));
            if is_new && slide.abs() <= 2.0 * self.request.reach {
                shifts.push(if moves(shift) { shift } else { Vec3::ZERO });
            }
        }
        shifts
    }

    /// Goes to the end of a state's leg, or from nowhere to the first junction, and through the junction there.
    pub fn pass(&mut self, state: Option<&State>, shift: Vec3) -> Result<Outcome, Limit> {
        let index = state.map_or(0, |state| state.leg + 1);
        let mut outcome = Outcome { state: None, cost: self.cost_of_holds(index, shift)?, steps: Vec::new() };
        if let Some(state) = state {
            let leg = &self.track.legs[state.leg];
            let end = leg.length + shift.dot(leg.axis());
            if end < self.least_end(state) - SAME_LINE {
                return Err(self.limit(state.leg, Cause::TooShort));
            }
            let (piece, cost) = self.travel(state, end, leg.takeoffs.len())?;
            outcome.cost += cost + self.cost_of_shrinking(state, end);
            outcome.steps.push(RouteStep::Piece(piece));
        }
        outcome.state = self.track.legs.get(index).map(|next| State {
            leg: index,
            lane: next.lane(shift, None),
            start: shift.dot(next.axis()),
            entry: Entry::Junction,
            takeoff: 0,
        });
        let lanes = [state, outcome.state.as_ref()].map(|state| state.map_or(Vec3::ZERO, |state| state.lane.shift));
        let may_move = self.needs.is_follower || self.request.allows(AllowedKind::Moves);
        if !may_move && moves(lanes[0]) != moves(lanes[1]) {
            return Err(self.limit(index.saturating_sub(1), Cause::NotAllowed));
        }
        outcome.cost += PER_METRE_ASIDE * lanes[0].distance(lanes[1]).max(shift.length() - lanes[0].length());
        self.check_members(index, shift)?;
        outcome.steps.push(RouteStep::Junction { index, shift });
        Ok(outcome)
    }

    /// A leg that is not where the user wants it is no better for being shorter.
    fn cost_of_shrinking(&self, state: &State, end: f64) -> f64 {
        let is_unmet = self.needs.legs[state.leg].wishes.iter().any(|wish| !wish.is_met_by(&state.lane));
        let from = if state.entry == Entry::Junction { state.start } else { 0.0 };
        let lost = self.track.legs[state.leg].length - end + from;
        if is_unmet { PER_METRE_UNMET * lost.max(0.0) } else { 0.0 }
    }

    fn cost_of_holds(&self, index: usize, shift: Vec3) -> Result<f64, Limit> {
        let junction = &self.track.junctions[index];
        let mut cost = 0.0;
        for &outlet in &junction.outlets {
            cost += self.cost_of_outlet(outlet, shift)?;
        }
        if !moves(shift) {
            return Ok(cost + self.needs.per_conflict * self.needs.junctions[index].conflicts as f64);
        }
        if let Some(element) = junction.lacks_elbow {
            return Err(Limit { element, cause: Cause::OpenEnd });
        }
        let is_machine = |id: &&ElementId| self.layout.building.element(**id).role == Role::Equipment;
        cost += PER_MACHINE * junction.members.iter().filter(is_machine).count() as f64;
        Ok(cost + PER_ELEMENT * (1 + junction.members.len()) as f64 + PER_OPEN_END * junction.loose_ends as f64)
    }

    fn check_members(&mut self, index: usize, shift: Vec3) -> Result<(), Limit> {
        let Some(space) = self.space.as_deref_mut() else { return Ok(()) };
        if !moves(shift) {
            return Ok(());
        }
        for &element in &self.track.junctions[index].members {
            if shift.z.abs() > SAME_LINE && is_drain(self.layout, element) {
                return Err(Limit { element, cause: Cause::Drain });
            }
            if let Some(&limit) = space.met_by_member(self.track, element, shift).first() {
                return Err(limit);
            }
        }
        Ok(())
    }
}

/// Whether a takeoff still fits on its face when the leg has the section of `lane`.
fn stays_seated(leg: &Leg, takeoff: &Takeoff, lane: &Lane) -> bool {
    let Some(profile) = lane.profile else { return true };
    let side = 1 - takeoff.face_on(leg).0;
    let way = leg.sides()[side];
    let reach = (takeoff.body.center - leg.start.center).dot(way).abs() + takeoff.body.radius(way);
    let is_shrunk = profile.size()[side] < leg.start.profile.size()[side];
    profile.contour == leg.start.profile.contour && !(is_shrunk && 2.0 * reach > profile.size()[side] + COLLAR)
}
