//! Going from one lane to another through new fittings: an offset, a new corner, or straight on where fittings were.

use super::costs::{
    self, LEAST_SHARE, NEW_SECTION, PER_METRE_ASIDE, PER_METRE_UNMET, PER_REPLACED, SAVED_BY_HAND, SAVED_PART,
};
use super::lanes::{LEAST_OFFSET, NEIGHBOURS};
use super::moves::{Course, Entry, Outcome, ROUNDING, State, overlap};
use super::needs::LegNeeds;
use super::offsets::{Offset, OffsetKey};
use super::request::AllowedKind;
use crate::geometry::Vec3;
use crate::geometry::lines::closest_on_lines;
use crate::model::{Part, PartKind, Port, Profile};
use crate::resolve::constraints::{DRAIN_BEND, keeps_fall};
use crate::resolve::reroute::{Catalogue, Lane, Leg, RouteStep, SAME_LINE, Style};
use crate::resolve::{Cause, Limit};
use std::rc::Rc;

/// A fitting keeps this far from a takeoff.
const FROM_TAKEOFF: f64 = 0.025;
/// Legs that differ in direction by less than this can be put in line.
const IN_LINE: f64 = 1e-4;

type Span = [f64; 2];

/// The leg and the lane that a link leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub leg: usize,
    pub lane: Lane,
}

fn is_in_line(from: &Leg, to: &Leg) -> bool {
    from.axis().distance(to.axis()) < IN_LINE
}

fn count_fittings(parts: &[Part]) -> usize {
    parts.iter().filter(|part| part.kind != PartKind::Straight).count()
}

/// What is left of `within`, in order.
fn free_spans(within: Span, mut taken: Vec<Span>) -> Vec<Span> {
    taken.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut free = Vec::new();
    let mut from = within[0];
    for [start, end] in taken.into_iter().chain([[within[1], f64::INFINITY]]) {
        if start.min(within[1]) >= from - ROUNDING {
            free.push([from, start.min(within[1]).max(from)]);
        }
        from = from.max(end);
    }
    free
}

impl Course<'_, '_> {
    /// Those that are worth trying from a state, each with the least that a route through it is expected to cost.
    pub fn goals(&mut self, state: &State) -> Vec<(Goal, f64)> {
        let from = &self.track.legs[state.leg];
        if !from.can_be_cut || self.check_thawed(from.element).is_err() {
            return Vec::new();
        }
        let mut goals = Vec::from_iter(self.other_lanes(state).into_iter().map(|lane| Goal { leg: state.leg, lane }));
        for leg in (state.leg + 1..self.track.legs.len()).take(NEIGHBOURS) {
            if !self.may_replace(state, leg) {
                break;
            }
            goals.extend(self.lanes_of_later(state, leg).into_iter().map(|lane| Goal { leg, lane }));
        }
        let least_cost = |goal: &Goal| {
            let is_offset = goal.leg == state.leg && goal.lane.profile == state.lane.profile;
            let fittings = if is_offset { 2.0 } else { 1.0 };
            let aside = PER_METRE_ASIDE * goal.lane.shift.distance(state.lane.shift);
            let rest = self.expected(goal.leg, &goal.lane, self.track.legs[goal.leg].length);
            (fittings - self.saving(state.leg, goal.leg)).max(0.0) + aside + rest
        };
        goals.into_iter().map(|goal| (goal, least_cost(&goal))).collect()
    }

    /// Whether something ahead on its leg may keep a run that has left its line from staying on its lane.
    fn must_change_lanes(&mut self, state: &State) -> bool {
        let needs = &self.needs.legs[state.leg];
        let ahead = [state.start, self.track.legs[state.leg].length];
        !needs.wishes.is_empty()
            || needs.seats.iter().any(|seat| seat.pin.is_some())
            || self.needs.junctions[state.leg + 1].pin.is_some()
            || self.blocks(state.leg, &state.lane).iter().any(|(block, _)| overlap(*block, ahead) > 0.0)
    }

    fn other_lanes(&mut self, state: &State) -> Vec<Lane> {
        let leg = &self.track.legs[state.leg];
        let needs = &self.needs.legs[state.leg];
        let mut lanes = Vec::from_iter((!state.lane.is_present()).then(Lane::default));
        if needs.is_near_need && (state.lane.is_present() || self.must_change_lanes(state)) {
            lanes.extend(needs.lanes.iter().filter(|lane| !lane.is_same(&state.lane)));
        }
        // A rectangle steps along one of its sides at a time.
        for lane in lanes.clone().iter().filter(|lane| lane.profile.is_none() && !leg.start.profile.is_circle()) {
            for side in leg.sides() {
                let halfway = leg.lane(state.lane.shift + (lane.shift - state.lane.shift).project_onto(side), None);
                if !halfway.is_same(&state.lane) && lanes.iter().all(|known| !known.is_same(&halfway)) {
                    lanes.push(halfway);
                }
            }
        }
        lanes
    }

    /// Whether a link to leg `to` may do without the junction before that, and the leg before the junction.
    fn may_replace(&self, state: &State, to: usize) -> bool {
        let junction = &self.track.junctions[to];
        let building = &self.layout.building;
        let is_of_model = junction.members.iter().any(|&id| !building.is_part(id));
        let passed = &self.track.legs[to - 1];
        let is_bare = passed.takeoffs.is_empty() && self.needs.legs[to - 1].wishes.iter().all(|wish| wish.is_anywhere);
        let is_needed = !state.lane.is_present()
            || self.needs.legs[to - 1].is_near_need
            || self.needs.junctions[state.leg + 1..=to].iter().any(|needs| needs.is_refitted)
            || self.request.dropped.is_some();
        // By hand, the slant of an earlier offset can be made anew, but its stretch stays where it was put.
        let is_asked =
            self.request.is_automatic() || self.request.dropped.is_some() || !self.needs.legs[to - 1].wishes.is_empty();
        junction.is_replaceable
            && is_needed
            && (is_asked || to <= state.leg + 2)
            && self.check_thawed(self.track.legs[to].element).is_ok()
            && self.needs.junctions[to].pin.is_none()
            && (to == state.leg + 1 || is_bare)
            && (!is_of_model || self.request.allows(AllowedKind::Reroutes))
            && !(passed.is_drain && self.request.is_automatic())
    }

    fn lanes_of_later(&self, state: &State, index: usize) -> Vec<Lane> {
        let [from, to] = [state.leg, index].map(|leg| &self.track.legs[leg]);
        let port = from.port(0.0, &state.lane);
        let apart = port.center - to.start.center;
        let mut lanes = vec![Lane::default()];
        // Fittings of the model are not replaced just to go from one new lane to another.
        let is_of_a_fix = self.track.junctions[index].members.iter().all(|&id| self.layout.building.is_part(id));
        let is_worth_it =
            state.lane.is_present() || is_of_a_fix || state.lane.profile.is_some() || !self.request.is_automatic();
        if self.needs.legs[index].is_near_need && is_worth_it {
            lanes.extend(&self.needs.legs[index].lanes);
        }
        let nearest = if is_in_line(from, to) {
            to.section_of(&port).map(|profile| to.lane(apart, Some(profile)))
        } else if from.is_parallel_to(to) {
            return Vec::new();
        } else {
            Some(to.lane(apart.project_onto(from.axis().cross(to.axis())), None))
        };
        lanes.extend(
            nearest.filter(|lane| lane.shift.length() <= self.request.reach && self.may_have(to, lane.profile)),
        );
        lanes
    }

    /// Whether a leg may be given a section. It may always go back to the one that its model gives it.
    fn may_have(&self, leg: &Leg, profile: Option<Profile>) -> bool {
        let Some(profile) = profile else { return true };
        let building = &self.layout.building;
        let of_model = building.element(building.origin(leg.element)).size;
        self.needs.admits(&profile) || of_model == Some(profile.nominal())
    }

    /// What is saved by doing without the junctions between two legs. Less than nothing for those of the model.
    fn saving(&self, from: usize, to: usize) -> f64 {
        let per_part = if self.request.is_automatic() { SAVED_PART } else { SAVED_BY_HAND };
        let mut saving = 0.0;
        for junction in &self.track.junctions[from + 1..=to] {
            let parts = junction.members.iter().filter(|&&id| self.layout.building.is_part(id)).count();
            saving += if parts > 0 { per_part * parts as f64 } else { -PER_REPLACED };
        }
        saving
    }

    pub fn link(&mut self, state: &State, goal: &Goal) -> Result<Vec<Outcome>, Limit> {
        let [from, to] = [state.leg, goal.leg].map(|leg| &self.track.legs[leg]);
        if !is_in_line(from, to) {
            return self.corner(state, goal).map(|outcome| vec![outcome]);
        }
        let target = to.port(0.0, &goal.lane);
        let profile = from.section_of(&target).ok_or(self.limit(state.leg, Cause::NoRoom))?;
        let lanes = [state.lane, from.lane(target.center - from.start.center, Some(profile))];
        if lanes[0].is_same(&lanes[1]) {
            return self.straight_on(state, goal).map(|outcome| vec![outcome]);
        }
        self.offsets(state, goal, lanes[1])
    }

    /// The piece up to the station `end`, the new `parts` from there, and the state at the station `start` of the goal's leg.
    fn outcome(
        &mut self,
        state: &State,
        goal: &Goal,
        [end, start]: Span,
        parts: Vec<Part>,
        style: Option<Style>,
    ) -> Result<Outcome, Limit> {
        let seats = &self.needs.legs[state.leg].seats;
        let before = seats.iter().filter(|seat| seat.extent[0] + seat.extent[1] < 2.0 * end).count().max(state.takeoff);
        let is_same_leg = goal.leg == state.leg;
        let (piece, mut cost) = self.travel(state, end, if is_same_leg { before } else { seats.len() })?;

        let replaced = &self.track.junctions[state.leg + 1..=goal.leg];
        let is_dropping = self.needs.junctions[state.leg + 1..=goal.leg].iter().any(|needs| needs.is_dropped);
        let had: usize = replaced.iter().map(|junction| junction.members.len()).sum();
        if piece.slide != 0.0 || (is_dropping && count_fittings(&parts) >= had) {
            return Err(self.limit(state.leg, Cause::NoRoom));
        }
        let own = costs::of_parts(&parts);
        cost += (own - self.saving(state.leg, goal.leg)).max(LEAST_SHARE * (own + 1.0));
        cost += PER_METRE_ASIDE * goal.lane.shift.distance(state.lane.shift);
        if style.is_some() && self.request.is_automatic() {
            cost += costs::of_offset(goal.lane.shift.distance(state.lane.shift), self.needs.is_follower);
        }
        if goal.lane.profile.is_some() && state.lane.profile.is_none() && self.request.is_automatic() {
            cost += NEW_SECTION;
        }
        let is_unmet = |leg: usize, lane: &Lane| self.needs.legs[leg].wishes.iter().any(|wish| !wish.is_met_by(lane));
        if is_unmet(state.leg, &state.lane) && is_unmet(goal.leg, &goal.lane) {
            cost += PER_METRE_UNMET * parts.iter().map(Part::length).sum::<f64>();
        }
        let entry = if parts.is_empty() { Entry::Straight } else { Entry::Link };
        let next =
            State { leg: goal.leg, lane: goal.lane, start, entry, takeoff: if is_same_leg { before } else { 0 } };
        let mut steps = vec![RouteStep::Piece(piece)];
        if !parts.is_empty() {
            steps.push(RouteStep::Link { parts, style });
        }
        Ok(Outcome { state: Some(next), cost, steps })
    }

    fn straight_on(&mut self, state: &State, goal: &Goal) -> Result<Outcome, Limit> {
        let [from, to] = [state.leg, goal.leg].map(|leg| &self.track.legs[leg]);
        let passed = &self.track.junctions[state.leg + 1..=goal.leg];
        if state.lane.profile.is_none() && passed.iter().all(|junction| junction.members.is_empty()) {
            // Two lengths that butt stay two.
            return Err(self.limit(state.leg, Cause::NoRoom));
        }
        let end = ((from.length + from.station(to.start.center)) / 2.0).max(self.free_from(state));
        self.outcome(state, goal, [end, to.station(from.point(end))], Vec::new(), None)
    }

    /// Best first. The angle of the elbows that an offset replaces comes before all others, since its other end has that too.
    fn styles(&self, state: &State, goal: &Goal) -> Vec<Style> {
        let leg = &self.track.legs[state.leg];
        let is_drain = leg.is_drain && self.request.is_automatic();
        let angle = if is_drain { Some(DRAIN_BEND) } else { self.request.angle };
        let mut styles = Catalogue::new(self.layout, leg, angle).styles();
        styles.retain(|style| self.style.is_none_or(|only| only == *style));
        let replaced = self.track.junctions[state.leg + 1..=goal.leg].iter().flat_map(|junction| &junction.members);
        if let Some(elbow) = replaced.filter_map(|&id| self.layout.part(id)).find(Part::is_bend) {
            styles.sort_by_key(|style| (style.degrees - elbow.angle().to_degrees()).abs() > 1.0);
        }
        styles
    }

    /// One in each style that can go so far, best first.
    fn stock_offsets(&mut self, state: &State, goal: &Goal, lane: &Lane) -> Rc<[Offset]> {
        let key = OffsetKey::new([state.leg, goal.leg], [&state.lane, lane]);
        if let Some(known) = self.known_offsets.get(&key) {
            return known.clone();
        }
        let leg = &self.track.legs[state.leg];
        let catalogue = Catalogue::new(self.layout, leg, self.request.angle.or(leg.is_drain.then_some(DRAIN_BEND)));
        let start = leg.port(0.0, &state.lane);
        let profile = leg.port(0.0, lane).profile;
        let mut offsets = Vec::new();
        for style in self.styles(state, goal) {
            if let Some(parts) = catalogue.offset(start, lane.shift - state.lane.shift, profile, style) {
                let length = parts.last().map_or(0.0, |last| leg.station(last.ports[1].center));
                offsets.push(Offset { parts, length, style });
            }
        }
        self.known_offsets.entry(key).or_insert(offsets.into()).clone()
    }

    /// `lane` is the goal's, as the state's leg has it.
    fn offsets(&mut self, state: &State, goal: &Goal, lane: Lane) -> Result<Vec<Outcome>, Limit> {
        let leg = &self.track.legs[state.leg];
        let start = leg.port(0.0, &state.lane);
        let profile = leg.port(0.0, &lane).profile;
        let rise = lane.shift - state.lane.shift;
        let keeps_section = profile.matches(&start.profile);
        if keeps_section && !self.request.allows(AllowedKind::Offsets) && !self.needs.is_follower {
            return Err(self.limit(state.leg, Cause::NotAllowed));
        }
        let mut limit = self.limit(state.leg, Cause::NoStock);
        if keeps_section && self.request.is_automatic() && rise.length() < LEAST_OFFSET - ROUNDING {
            return Err(limit);
        }
        let mut outcomes = Vec::new();
        // The stretches of the leg in which a better style has found room.
        let mut served: Vec<Span> = Vec::new();
        for offset in self.stock_offsets(state, goal, &lane).iter() {
            let must_fall = leg.is_drain && self.request.is_automatic();
            if must_fall && !offset.parts.iter().all(|part| keeps_fall(leg.axis(), part)) {
                return Err(self.limit(state.leg, Cause::Drain));
            }
            limit = self.limit(state.leg, Cause::NoRoom);
            for room in self.rooms(state, goal, &lane, offset) {
                let stretch = [room[0], room[1] + offset.length];
                if served.iter().all(|known| overlap(*known, stretch) <= 0.0) {
                    served.push(stretch);
                    self.place(state, goal, offset, room, &mut outcomes).unwrap_or_else(|refusal| limit = refusal);
                }
            }
        }
        if outcomes.is_empty() { Err(limit) } else { Ok(outcomes) }
    }

    /// Puts the offset at each end of its `room`.
    fn place(
        &mut self,
        state: &State,
        goal: &Goal,
        offset: &Offset,
        room: Span,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Limit> {
        let [from, to] = [state.leg, goal.leg].map(|leg| &self.track.legs[leg]);
        let places = if room[1] - room[0] < SAME_LINE { &room[..1] } else { &room[..] };
        for &place in places {
            let parts = Vec::from_iter(offset.parts.iter().map(|part| part.moved(from.axis() * place)));
            let style = parts.iter().any(Part::is_bend).then_some(offset.style);
            let landing = to.station(from.point(place + offset.length));
            outcomes.push(self.outcome(state, goal, [place, landing], parts, style)?);
        }
        Ok(())
    }

    /// The ranges of stations at which an offset can begin.
    fn rooms(&mut self, state: &State, goal: &Goal, lane: &Lane, offset: &Offset) -> Vec<Span> {
        let [from, to] = [state.leg, goal.leg].map(|leg| &self.track.legs[leg]);
        // From a station of the goal's leg, to where an offset begins that ends there.
        let back = from.station(to.start.center) - offset.length;
        let [own, theirs] = [state.leg, goal.leg].map(|leg| &self.needs.legs[leg]);
        let kept_clear = |needs: &LegNeeds| -> Vec<Span> {
            let seats = needs.seats.iter().map(|seat| [seat.extent[0] - FROM_TAKEOFF, seat.extent[1] + FROM_TAKEOFF]);
            seats.chain(needs.wishes.iter().filter(|wish| wish.is_firm).map(|wish| wish.span)).collect()
        };
        let wished_end =
            theirs.wishes.iter().filter(|wish| wish.refits).map(|wish| wish.span[1]).fold(to.length, f64::max);
        let mut within = [self.free_from(state), back + wished_end - to.sockets[1] - self.least_straight()];
        let mut taken = Vec::new();
        if goal.leg == state.leg {
            taken.extend(kept_clear(own).into_iter().map(|span| [span[0] - offset.length, span[1]]));
        } else {
            within[0] = kept_clear(own).iter().fold(within[0], |from, span| from.max(span[1]));
            within[1] = kept_clear(theirs).iter().fold(within[1], |to, span| to.min(back + span[0]));
        }
        if let Some(space) = &self.space {
            // Nothing is known of what lies beyond the range, so the whole offset stays within it.
            within[1] = within[1].min(space.range(from)[1] - offset.length);
        }
        if within[0] > within[1] + ROUNDING {
            return Vec::new();
        }
        if !state.lane.is_present() || within[1] > from.length {
            let ahead =
                self.blocks(state.leg, &state.lane).into_iter().filter(|(block, _)| block[1] > state.start + ROUNDING);
            within[1] = ahead.fold(within[1], |to, (block, _)| to.min(block[0]));
        }
        if !goal.lane.is_present() || goal.leg != state.leg {
            let straight = self.least_straight();
            let blocks = self.blocks(goal.leg, &goal.lane).into_iter();
            taken.extend(blocks.map(|(block, _)| [back + block[0] - straight, back + block[1]]));
        }
        if let Some(space) = self.space.as_deref_mut() {
            taken.extend(space.ruling_out(self.track, from, [&state.lane, lane], &offset.parts).iter());
        }
        free_spans(within, taken)
    }

    /// One elbow where the two lanes meet, or two where a round run passes from one to the other.
    fn corner(&mut self, state: &State, goal: &Goal) -> Result<Outcome, Limit> {
        let [from, to] = [state.leg, goal.leg].map(|leg| &self.track.legs[leg]);
        let mut limit = self.limit(state.leg, Cause::NoRoom);
        if self.needs.junctions[state.leg + 1..=goal.leg].iter().any(|needs| needs.is_refitted) {
            return Err(limit);
        }
        let catalogue = Catalogue::new(self.layout, from, None);
        let entry = from.port(0.0, &state.lane);
        let ways = corners(&entry, &to.port(0.0, &goal.lane), catalogue.angles());
        for &bend in catalogue.bends() {
            for corners in &ways {
                let Some(parts) = catalogue.fill(&entry, corners, to.axis(), bend) else { continue };
                match self.corner_of(state, goal, parts) {
                    Ok(outcome) => return Ok(outcome),
                    Err(refusal) => limit = refusal,
                }
            }
        }
        Err(limit)
    }

    fn corner_of(&mut self, state: &State, goal: &Goal, parts: Vec<Part>) -> Result<Outcome, Limit> {
        let [from, to] = [state.leg, goal.leg].map(|leg| &self.track.legs[leg]);
        let no_room = self.limit(state.leg, Cause::NoRoom);
        let [first, last] = [parts[0].ports[0], parts[parts.len() - 1].ports[1]];
        let lane = to.lane(last.center - to.start.center, Some(to.section_of(&last).ok_or(no_room)?));
        let stations = [from.station(first.center), to.station(last.center)];
        let is_kink =
            self.request.is_automatic() && parts.len() > 1 && first.center.distance(last.center) < LEAST_OFFSET;
        if stations[0] < self.free_from(state) || is_kink || !self.may_have(to, lane.profile) {
            return Err(no_room);
        }
        let mut outcome = self.outcome(state, &Goal { leg: goal.leg, lane }, stations, parts.clone(), None)?;
        // Two legs that are drawn out until they meet make a detour.
        outcome.cost += PER_METRE_ASIDE * (stations[0] - from.length).min(-stations[1]).max(0.0);
        let space = self.space.as_deref_mut();
        match space.and_then(|space| parts.iter().find_map(|part| space.met_by_part(self.track, from, part))) {
            Some(limit) => Err(limit),
            None => Ok(outcome),
        }
    }
}

/// The sets of corners that could lead from the line of one port to that of another, which is not parallel to it.
fn corners(entry: &Port, exit: &Port, angles: &[f64]) -> Vec<Vec<Vec3>> {
    let Some([s, t]) = closest_on_lines(entry.center, entry.direction, exit.center, exit.direction) else {
        return Vec::new();
    };
    let [first, second] = [entry.center + entry.direction * s, exit.center + exit.direction * t];
    let apart = first.distance(second);
    if apart < SAME_LINE {
        return vec![vec![first]];
    }
    let mut sets = Vec::new();
    if entry.profile.is_circle() {
        for degrees in angles.iter() {
            let lead = apart / degrees.to_radians().tan();
            sets.push(vec![first - entry.direction * lead, second]);
            sets.push(vec![first, second + exit.direction * lead]);
        }
    }
    sets
}
