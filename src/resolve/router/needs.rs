//! A request as it falls on the legs and junctions of one track.

use super::costs::{OWN_DIP, PER_CONFLICT};
use super::lanes::Pool;
use super::request::{Demand, Extent, Request};
use super::space::Space;
use crate::geometry::Vec3;
use crate::model::Profile;
use crate::resolve::reroute::{Connection, Junction, Lane, Leg, SAME_LINE, Track};

/// A route leaves its line no further than this before something that needs it to.
const LEAD: f64 = 12.0;

/// The shift that a track which is routed already gives a connection.
pub(super) type Pin = (Connection, Vec3);

/// A demand on one leg.
pub(super) struct Wish {
    pub lane: Lane,
    /// Only its section matters.
    pub is_anywhere: bool,
    pub span: [f64; 2],
    /// All of the span must be on the lane.
    pub is_firm: bool,
    pub refits: bool,
}

impl Wish {
    fn of(leg: &Leg, demand: &Demand) -> Self {
        let span = match demand.extent {
            Extent::Most => [f64::MIN, f64::MAX],
            Extent::Stretch(ends) | Extent::Refitted(ends) => {
                let [a, b] = ends.map(|end| leg.station(end));
                [a.min(b), a.max(b)]
            }
        };
        Self {
            lane: leg.lane(demand.shift.unwrap_or_default(), demand.profile),
            is_anywhere: demand.shift.is_none(),
            span,
            is_firm: demand.extent != Extent::Most,
            refits: matches!(demand.extent, Extent::Refitted(_)),
        }
    }

    pub fn is_met_by(&self, lane: &Lane) -> bool {
        if !self.is_anywhere {
            return self.lane.is_same(lane);
        }
        let turned = Lane { profile: self.lane.profile.map(Profile::turned), ..self.lane };
        [self.lane, turned].iter().any(|own| own.is_same(&Lane { shift: own.shift, ..*lane }))
    }
}

/// A takeoff, where its pin puts it if it has one.
pub(super) struct Seat {
    pub extent: [f64; 2],
    pub pin: Option<Vec3>,
}

pub(super) struct LegNeeds {
    pub wishes: Vec<Wish>,
    /// The stations of the obstacles that it is to come clear of.
    pub conflicts: Vec<[f64; 2]>,
    pub seats: Vec<Seat>,
    /// Those to try, apart from the present one.
    pub lanes: Vec<Lane>,
    /// Something on it, or not far ahead, may need the run to leave its line.
    pub is_near_need: bool,
    /// The station of the last need, as if the track went straight on.
    pub last_need: f64,
}

pub(super) struct JunctionNeeds {
    pub pin: Option<Vec3>,
    pub conflicts: usize,
    pub is_dropped: bool,
    /// It may not be kept, and only an offset may take its place.
    pub is_refitted: bool,
}

pub(super) struct Needs {
    pub legs: Vec<LegNeeds>,
    pub junctions: Vec<JunctionNeeds>,
    pub shifts: Vec<Vec3>,
    /// The sections that legs may take on besides their own.
    pub sections: Vec<Profile>,
    pub per_conflict: f64,
    /// It only follows another track.
    pub is_follower: bool,
}

fn pin_of(pins: &[Pin], connection: Option<Connection>) -> Option<Vec3> {
    pins.iter().find(|(own, _)| Some(*own) == connection).map(|(_, shift)| *shift)
}

/// Offers each new section to the other legs that have the same one now, since its transitions may have to stand on those.
fn share_sections(track: &Track, request: &Request, pool: &mut Pool) {
    let demanded = request.demands.iter().filter(|demand| demand.profile.is_some());
    let demanded = demanded
        .map(|demand| (demand.element, Lane { shift: demand.shift.unwrap_or_default(), profile: demand.profile }));
    for (element, lane) in Vec::from_iter(demanded.chain(pool.sections.iter().copied())) {
        let Some(own) = track.leg_of(element).map(|index| &track.legs[index]) else { continue };
        let alike = track.legs.iter().filter(|leg| leg.start.profile.matches(&own.start.profile));
        pool.sections.extend(alike.map(|leg| (leg.element, leg.lane(lane.shift, lane.profile))));
    }
}

impl Needs {
    pub fn of(track: &Track, request: &Request, space: Option<&Space>, pool: &Pool, pins: &[Pin]) -> Self {
        let mut pool = pool.clone();
        let own_demands = request.demands.iter().filter(|demand| track.elements().any(|id| id == demand.element));
        for shift in own_demands.filter_map(|demand| demand.shift).chain(pins.iter().map(|(_, shift)| *shift)) {
            pool.add(shift);
        }
        share_sections(track, request, &mut pool);
        let legs = Vec::from_iter(track.legs.iter().map(|leg| LegNeeds::of(leg, request, space, &pool, pins)));
        let junctions =
            track.junctions.iter().map(|junction| JunctionNeeds::of(junction, request, &pool, pins)).collect();
        let sections = legs.iter().flat_map(|leg| &leg.lanes).filter_map(|lane| lane.profile).collect();
        let is_follower = pins.iter().any(|(_, shift)| shift.length() >= SAME_LINE);
        let mut needs =
            Self { legs, junctions, shifts: pool.shifts, sections, per_conflict: PER_CONFLICT, is_follower };
        if is_follower {
            needs.per_conflict = OWN_DIP / needs.conflicts().max(1) as f64;
        }
        needs.mark_refits(track);
        needs.mark_leads(track);
        needs
    }

    pub fn conflicts(&self) -> usize {
        let of_legs: usize = self.legs.iter().map(|leg| leg.conflicts.len()).sum();
        of_legs + self.junctions.iter().map(|junction| junction.conflicts).sum::<usize>()
    }

    fn mark_refits(&mut self, track: &Track) {
        for (index, leg) in self.legs.iter().enumerate() {
            for end in [index, index + 1] {
                self.junctions[end].is_refitted |=
                    track.junctions[end].is_replaceable && leg.wishes.iter().any(|wish| wish.refits);
            }
        }
    }

    fn mark_leads(&mut self, track: &Track) {
        let mut ahead = f64::INFINITY;
        let mut last_need = f64::MIN;
        for (index, leg) in self.legs.iter_mut().enumerate().rev() {
            let next = &self.junctions[index + 1];
            let is_needed = next.pin.is_some()
                || next.conflicts > 0
                || next.is_dropped
                || !leg.wishes.is_empty()
                || !leg.conflicts.is_empty()
                || leg.seats.iter().any(|seat| seat.pin.is_some());
            leg.is_near_need = is_needed || ahead < LEAD;
            let length = track.legs[index].length;
            let spans = leg.conflicts.iter().chain(leg.wishes.iter().map(|wish| &wish.span));
            let pinned = leg.seats.iter().filter(|seat| seat.pin.is_some()).map(|seat| &seat.extent);
            let own = spans.chain(pinned).map(|span| span[1].min(length)).reduce(f64::max).unwrap_or(length);
            last_need = if is_needed && last_need == f64::MIN { own } else { last_need + length };
            leg.last_need = last_need;
            ahead = if is_needed { 0.0 } else { ahead + length };
        }
    }

    pub fn admits(&self, profile: &Profile) -> bool {
        self.sections.iter().any(|own| own.matches(profile) || own.turned().matches(profile))
    }
}

impl LegNeeds {
    fn of(leg: &Leg, request: &Request, space: Option<&Space>, pool: &Pool, pins: &[Pin]) -> Self {
        let demands = request.demands.iter().filter(|demand| demand.element == leg.element);
        let wishes = Vec::from_iter(demands.map(|demand| Wish::of(leg, demand)));
        let mut conflicts = Vec::new();
        if let Some(space) = space {
            let targets =
                request.targets.iter().filter(|target| target.mover == leg.element && !pool.hopeless.contains(target));
            conflicts.extend(targets.map(|target| space.span_of(leg, target.obstacle)));
        }
        let mut seats = Vec::new();
        for takeoff in &leg.takeoffs {
            let pin = pin_of(pins, takeoff.outlet.connection());
            let slide = pin.unwrap_or_default().dot(leg.axis());
            seats.push(Seat { extent: takeoff.extent.map(|station| station + slide), pin });
        }

        let mut offered = Vec::from_iter(wishes.iter().map(|wish| wish.lane));
        let either_way = wishes.iter().filter(|wish| wish.is_anywhere);
        offered.extend(either_way.map(|wish| leg.lane(Vec3::ZERO, wish.lane.profile.map(Profile::turned))));
        offered.extend(pool.shifts.iter().map(|&shift| leg.lane(shift, None)));
        offered.extend(pool.sections.iter().filter(|(id, _)| *id == leg.element).map(|(_, lane)| *lane));
        let mut lanes: Vec<Lane> = Vec::new();
        for lane in offered {
            if !lane.is_present() && lanes.iter().all(|known| !known.is_same(&lane)) {
                lanes.push(lane);
            }
        }
        Self { wishes, conflicts, seats, lanes, is_near_need: false, last_need: f64::MIN }
    }
}

impl JunctionNeeds {
    fn of(junction: &Junction, request: &Request, pool: &Pool, pins: &[Pin]) -> Self {
        let demand = request.demands.iter().find(|demand| junction.members.contains(&demand.element));
        let pinned = junction.outlets.iter().find_map(|outlet| pin_of(pins, outlet.connection()));
        Self {
            pin: pinned.or(demand.and_then(|demand| demand.shift)),
            conflicts: request
                .targets
                .iter()
                .filter(|target| junction.members.contains(&target.mover) && !pool.hopeless.contains(target))
                .count(),
            is_dropped: request.dropped.is_some_and(|id| junction.members.contains(&id)),
            is_refitted: false,
        }
    }
}
