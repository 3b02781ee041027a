//! What stands in the way of a track's lanes and fittings.
//!
//! It judges by outlines, and takes on trust what only the validator can tell. Each harm that the validator then finds makes
//! it stricter.

use super::request::{Request, Target};
use super::window::{Sight, TOUCH, taken_by, way_between, window};
use crate::geometry::{Obb, Quat, Solid, Vec3};
use crate::model::network::{Onward, walk};
use crate::model::{Construct, ElementId, Part, PartKind, Role, Trade};
use crate::narrow_phase::{Limits, verdict};
use crate::resolve::constraints::{Violation, breach_of_lane};
use crate::resolve::kept_room::{bulk, kept_free};
use crate::resolve::reroute::{Lane, Leg, Track};
use crate::resolve::seating::{self, is_terminal, is_unfed, needs_gap};
use crate::resolve::{Cause, Limit};
use crate::scene::Layout;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// What is joined to a track within this length of service probably goes along with it.
const FOLLOWS_WITHIN: f64 = 1.0;
/// Half the size of the place that a harm rules out.
const BAN: f64 = 0.02;
/// A leg can be drawn out by the reach and this much more.
const OVERRUN: f64 = 1.0;
/// A lane is tried against the constraints in stretches of about this length, and in no more than this many.
const STRETCH: f64 = 1.0;
const MOST_STRETCHES: f64 = 8.0;
/// A real shape is tried this much further each time.
const STEP: f64 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stance {
    Ignored,
    /// What the run passes through already. Straights may go on doing so, but no new fitting stands in it.
    Crossed,
    /// With the gap to keep from it.
    Avoided(f64),
}

/// The stations at which a lane cannot be used, and why.
pub(super) type Block = ([f64; 2], Limit);

type LaneKey = [i64; 5];
/// A leg, whether it is reversed, and two of its lanes.
type WindowKey = (ElementId, bool, [LaneKey; 2]);

pub(super) struct Space<'a> {
    pub layout: &'a Layout,
    gap: f64,
    reach: f64,
    targets: Vec<Target>,
    making_way: BTreeSet<ElementId>,
    /// Those that were ignored, or given less than the gap, and that the validator has objected to.
    strict: FxHashSet<ElementId>,
    bans: Vec<(Solid, Limit)>,
    /// The elements that must stay just as they are, each with the reason.
    frozen: FxHashMap<ElementId, Limit>,
    /// Each mover with what it has harmed.
    violations: Vec<(ElementId, Limit)>,
    /// By the key of each track, its own elements and those that probably follow it.
    followers: FxHashMap<Option<ElementId>, Rc<FxHashSet<ElementId>>>,
    stances: FxHashMap<[ElementId; 2], Stance>,
    /// Those of the elements alone, and those with the bans too.
    of_elements: FxHashMap<WindowKey, Vec<Sight>>,
    sights: FxHashMap<WindowKey, Rc<[Sight]>>,
    /// By window and by the length of an offset in it.
    no_offsets: FxHashMap<(WindowKey, u64), Rc<[[f64; 2]]>>,
    meetings: FxHashMap<(ElementId, LaneKey), Rc<[Limit]>>,
    breaches: FxHashMap<WindowKey, Rc<[Block]>>,
}

fn key_of(lane: &Lane) -> LaneKey {
    let size = lane.profile.map(|profile| profile.size()).unwrap_or_default();
    [lane.shift.x, lane.shift.y, lane.shift.z, size.x, size.y].map(|length| (length / TOUCH).round() as i64)
}

fn window_key(leg: &Leg, [from, to]: [&Lane; 2]) -> WindowKey {
    (leg.element, leg.is_reversed, [key_of(from), key_of(to)])
}

impl<'a> Space<'a> {
    pub fn new(layout: &'a Layout, gap: f64, request: &Request) -> Self {
        Self {
            layout,
            gap,
            reach: request.reach,
            targets: request.targets.clone(),
            making_way: request.making_way.clone(),
            strict: FxHashSet::default(),
            bans: Vec::new(),
            frozen: FxHashMap::default(),
            violations: Vec::new(),
            followers: FxHashMap::default(),
            stances: FxHashMap::default(),
            of_elements: FxHashMap::default(),
            sights: FxHashMap::default(),
            no_offsets: FxHashMap::default(),
            meetings: FxHashMap::default(),
            breaches: FxHashMap::default(),
        }
    }

    /// What to keep between the two.
    pub fn margin(&self, mover: ElementId, obstacle: ElementId) -> f64 {
        let gap = if needs_gap(self.layout, [mover, obstacle]) { self.gap } else { 0.0 };
        self.layout.limits([mover, obstacle]).map_or(0.0, |limits| limits.clearance).max(gap)
    }

    pub fn obstacles_of(&self, mover: ElementId) -> Vec<ElementId> {
        self.targets.iter().filter(|target| target.mover == mover).map(|target| target.obstacle).collect()
    }

    /// The stations at which a leg, where it lies, is too near to one of its obstacles.
    pub fn span_of(&self, leg: &Leg, obstacle: ElementId) -> [f64; 2] {
        let margin = self.margin(leg.element, obstacle);
        let window = window(leg, [&Lane::default(); 2], [0.0, leg.length], margin + 2.0 * TOUCH);
        let taken = taken_by(&bulk(self.layout, [leg.element, obstacle]), &window);
        taken.map_or([0.0, leg.length], |taken| [taken.min.z, taken.max.z].map(|along| leg.length / 2.0 + along))
    }

    /// How far `mover`, once it is `shifted`, must go along `way` for its real shape to have `margin` from the obstacle.
    /// Infinite beyond the reach. The box of a pendant is mostly air, and only its cords may be in a beam.
    pub fn distance_until_clear(
        &self,
        [mover, obstacle]: [ElementId; 2],
        shifted: Vec3,
        way: Vec3,
        margin: f64,
    ) -> f64 {
        let obstacle = bulk(self.layout, [mover, obstacle]);
        let mut distances = (1..=(self.reach / STEP) as u32).map(|steps| f64::from(steps) * STEP);
        let is_clear = |distance: &f64| {
            let moved = self.layout.solid(mover).moved(shifted + way * *distance);
            !is_within(&moved, &obstacle, margin) && seating::light_beside(self.layout, mover, &moved).is_none()
        };
        distances.find(is_clear).unwrap_or(f64::INFINITY)
    }

    /// Rules out what has led to these harms. The first time that is their obstacle or their place, and after that any change
    /// to their mover.
    pub fn forbid(&mut self, violations: &[Violation]) {
        let mut objected = Vec::new();
        for violation in violations {
            let Limit { element, cause } = violation.limit;
            let is_met = cause.is_contact();
            let mover = self.layout.building.host_or_self(violation.mover);
            let has_no_place =
                matches!(cause, Cause::Adrift | Cause::OpenEnd | Cause::Unjoined | Cause::Terminal | Cause::OffGrid)
                    || self.layout.building.element(mover).role == Role::Flexible;
            if has_no_place || self.violations.contains(&(mover, violation.limit)) {
                self.frozen.insert(mover, violation.limit);
                continue;
            }
            let is_lenient = |(both, stance): (&[ElementId; 2], &Stance)| {
                both[1] == element && *stance != Stance::Avoided(self.margin(both[0], element))
            };
            let is_flat_host = self.layout.building.element(element).construct.is_flat_host();
            if is_met && !is_flat_host && !self.strict.contains(&element) && self.stances.iter().any(is_lenient) {
                objected.push(element);
                continue;
            }
            let along = violation.body.half.max_position();
            let station = violation.body.local_point(violation.point)[along]
                .clamp(-violation.body.half[along], violation.body.half[along]);
            let center = violation.body.center + violation.body.axis(along) * station;
            self.bans.push((Solid::cuboid(Obb::new(center, Vec3::splat(BAN), Quat::IDENTITY)), violation.limit));
        }
        let unexplained = violations.iter().filter(|violation| !objected.contains(&violation.limit.element));
        self.violations
            .extend(unexplained.map(|violation| (self.layout.building.host_or_self(violation.mover), violation.limit)));
        self.stances.retain(|both, _| !objected.contains(&both[1]));
        if !objected.is_empty() {
            self.of_elements.clear();
        }
        self.strict.extend(objected);
        self.sights.clear();
        self.no_offsets.clear();
        self.meetings.clear();
    }

    /// Why an element must stay just as it is, if it must.
    pub fn freeze_on(&self, id: ElementId) -> Option<Limit> {
        self.frozen.get(&id).copied()
    }

    fn followers(&mut self, track: &Track) -> Rc<FxHashSet<ElementId>> {
        let layout = self.layout;
        let found = self.followers.entry(track.key()).or_insert_with(|| {
            let near = walk(layout, track.elements(), |next, _| match next.distance {
                distance if distance < FOLLOWS_WITHIN => Onward::Continue,
                _ => Onward::Skip,
            });
            Rc::new(near.iter().map(|reached| reached.element).collect())
        });
        found.clone()
    }

    /// Whether an element or its insulation is in the obstacle.
    fn is_in(&self, id: ElementId, obstacle: ElementId) -> bool {
        let obstacle = self.layout.solid(obstacle);
        self.layout.insulation_on(id).chain([id]).any(|id| is_within(self.layout.solid(id), obstacle, 0.0))
    }

    fn stance(&mut self, track: &Track, mover: ElementId, obstacle: ElementId) -> Stance {
        if let Some(&known) = self.stances.get(&[mover, obstacle]) {
            return known;
        }
        let stance = self.judge_stance(track, mover, obstacle);
        self.stances.insert([mover, obstacle], stance);
        stance
    }

    fn judge_stance(&mut self, track: &Track, mover: ElementId, obstacle: ElementId) -> Stance {
        let layout = self.layout;
        let bare = layout.building.host_or_self(obstacle);
        let margin = self.margin(mover, obstacle);
        if self.targets.contains(&Target { mover, obstacle }) {
            return Stance::Avoided(margin);
        }
        let will_be_gone = self.making_way.contains(&obstacle) || layout.building.is_demolished(obstacle);
        if will_be_gone || track.elements().any(|id| id == bare) {
            return Stance::Ignored;
        }
        if self.strict.contains(&obstacle) {
            return Stance::Avoided(margin);
        }
        let is_seat = is_terminal(layout, mover) && layout.building.element(obstacle).construct == Construct::Ceiling;
        if is_seat || self.followers(track).contains(&bare) {
            return Stance::Ignored;
        }
        let is_flat_host = layout.building.element(obstacle).construct.is_flat_host();
        if self.is_in(mover, obstacle) {
            // A clash that was not asked about may stay, if it gets no worse.
            return if is_flat_host && is_laid_in(layout, mover, obstacle) { Stance::Ignored } else { Stance::Crossed };
        }
        if is_flat_host && track.elements().any(|id| self.is_in(id, obstacle)) {
            return Stance::Crossed;
        }
        // A gap that is narrow already may stay so. Those of fittings are left to the validator.
        let is_near = |leg: &Leg| {
            taken_by(layout.solid(obstacle), &window(leg, [&Lane::default(); 2], [0.0, leg.length], margin)).is_some()
        };
        let keeps_gap = track.leg_of(mover).is_some_and(|index| !is_near(&track.legs[index]));
        Stance::Avoided(if keeps_gap { margin } else { 0.0 })
    }

    /// The room that rules keep by an obstacle, unless that goes along with the track or out of its way.
    fn kept_free(&mut self, track: &Track, mover: ElementId, obstacle: ElementId) -> Vec<Solid> {
        let rooms = kept_free(self.layout, [mover, obstacle]);
        if rooms.is_empty() || self.stance(track, mover, obstacle) == Stance::Ignored { Vec::new() } else { rooms }
    }

    /// The stations within which a leg is looked at.
    pub fn range(&self, leg: &Leg) -> [f64; 2] {
        [-self.reach - OVERRUN, leg.length + self.reach + OVERRUN]
    }

    /// What lies on two lanes of a leg, and between them.
    pub fn along(&mut self, track: &Track, leg: &Leg, lanes: [&Lane; 2]) -> Rc<[Sight]> {
        let key = window_key(leg, lanes);
        if let Some(known) = self.sights.get(&key) {
            return known.clone();
        }
        let range = self.range(leg);
        if !self.of_elements.contains_key(&key) {
            let found = self.look(track, leg, lanes, range);
            self.of_elements.insert(key, found);
        }
        let banned = self
            .bans
            .iter()
            .filter_map(|(solid, limit)| Sight::of(solid, *limit, 0.0, leg, &window(leg, lanes, range, 0.0)));
        let sights: Rc<[Sight]> = banned.chain(self.of_elements[&key].iter().copied()).collect();
        self.sights.insert(key, sights.clone());
        sights
    }

    /// Where a level leg, on another lane, would hang too low or leave its space.
    pub fn breaches(&mut self, leg: &Leg, lane: &Lane) -> Rc<[Block]> {
        let layout = self.layout;
        let found = self.breaches.entry(window_key(leg, [lane; 2])).or_insert_with(|| {
            let count = (leg.length / STRETCH).ceil().clamp(1.0, MOST_STRETCHES);
            let block = |index: u32| {
                let span = [index, index + 1].map(|index| f64::from(index) * leg.length / count);
                let body = window(leg, [&Lane::default(); 2], span, TOUCH);
                Some((span, breach_of_lane(layout, leg.element, &body, lane.shift)?))
            };
            (0..count as u32).filter_map(block).collect()
        });
        found.clone()
    }

    /// The stations at which an offset between two lanes cannot begin. Its `parts` begin at station zero.
    pub fn ruling_out(&mut self, track: &Track, leg: &Leg, lanes: [&Lane; 2], parts: &[Part]) -> Rc<[[f64; 2]]> {
        let key = (window_key(leg, lanes), parts.iter().map(Part::length).sum::<f64>().to_bits());
        if let Some(known) = self.no_offsets.get(&key) {
            return known.clone();
        }
        let way = way_between(leg, lanes);
        let flat = |point: Vec3| Vec3::new(0.0, (point - leg.start.center).dot(way), leg.station(point));
        let outlines = Vec::from_iter(
            parts.iter().map(|part| part.seen_along(way.cross(leg.axis())).into_iter().map(flat).collect()),
        );
        let spans =
            self.along(track, leg, lanes).iter().filter_map(|sight| sight.ruling_out(&outlines, leg.cover)).collect();
        self.no_offsets.entry(key).or_insert(spans).clone()
    }

    /// The elements that lie on two lanes of a leg and between them, from one station to another.
    pub fn look(&mut self, track: &Track, leg: &Leg, lanes: [&Lane; 2], span: [f64; 2]) -> Vec<Sight> {
        let layout = self.layout;
        let usual = window(leg, lanes, span, self.gap);
        let gap = self.gap;
        let sight = |solid: &Solid, limit: Limit, margin: f64| {
            Sight::of(solid, limit, margin, leg, &if margin == gap { usual } else { window(leg, lanes, span, margin) })
        };
        let mut sights = Vec::new();
        let widest = layout.checker.widest_clearance(leg.element).unwrap_or_default().max(self.gap);
        for obstacle in
            layout.near(&layout.checker.with_upright_reach(leg.element, window(leg, lanes, span, widest).aabb()))
        {
            if self.stances.get(&[leg.element, obstacle]) == Some(&Stance::Ignored) {
                continue;
            }
            let limit = Limit { element: obstacle, cause: Cause::InTheWay };
            for room in self.kept_free(track, leg.element, obstacle) {
                sights.extend(sight(&room, limit, 0.0));
            }
            let full = self.margin(leg.element, obstacle);
            let Some(seen) = sight(layout.solid(obstacle), limit, full) else { continue };
            match self.stance(track, leg.element, obstacle) {
                Stance::Ignored => {}
                Stance::Crossed => sights.push(Sight { is_crossed: true, ..seen }),
                Stance::Avoided(margin) if margin == full => sights.push(seen),
                Stance::Avoided(margin) => sights.extend(sight(layout.solid(obstacle), limit, margin)),
            }
        }
        sights
    }

    /// The first thing that a new part of a leg would meet. The part is taken as the boxes round its two halves.
    pub fn met_by_part(&mut self, track: &Track, leg: &Leg, part: &Part) -> Option<Limit> {
        let layout = self.layout;
        let middle = if part.is_bend() { part.corner() } else { part.middle() };
        // The outside of a mitre stands beyond the corner of its centre lines.
        let beyond = if part.kind == PartKind::Mitre {
            part.ports[0].depth(part.inward()) / 2.0 * (part.angle() / 2.0).tan()
        } else {
            0.0
        };
        for port in part.ports {
            let end = middle + (middle - port.center).normalize_or_zero() * beyond;
            let half = (port.profile.size() / 2.0 + leg.cover - TOUCH).extend(port.center.distance(end) / 2.0);
            let body = Obb { center: port.center.midpoint(end), axes: port.axes(), half };
            if let Some(limit) = self.ban_at(&body) {
                return Some(limit);
            }
            for element in layout.near(&layout.checker.with_upright_reach(leg.element, body.grown(self.gap).aabb())) {
                if self.kept_free(track, leg.element, element).iter().any(|room| taken_by(room, &body).is_some()) {
                    return Some(Limit { element, cause: Cause::InTheWay });
                }
                let is_met = |margin: f64| taken_by(layout.solid(element), &body.grown(margin)).is_some();
                let is_blocked = is_met(self.gap)
                    && match self.stance(track, leg.element, element) {
                        Stance::Ignored => false,
                        Stance::Crossed => is_met(0.0),
                        Stance::Avoided(margin) => is_met(margin),
                    };
                if is_blocked {
                    return Some(Limit { element, cause: Cause::InTheWay });
                }
            }
        }
        None
    }

    fn ban_at(&self, body: &Obb) -> Option<Limit> {
        self.bans.iter().find(|(ban, _)| body.grown(TOUCH).contains(ban.obb.center)).map(|(_, limit)| *limit)
    }

    /// What a member of a junction, with its insulation, would meet once it has moved `by`.
    pub fn met_by_member(&mut self, track: &Track, member: ElementId, by: Vec3) -> Rc<[Limit]> {
        let key = (member, key_of(&Lane { shift: by, profile: None }));
        if let Some(known) = self.meetings.get(&key) {
            return known.clone();
        }
        let layout = self.layout;
        let solid = layout.solid(layout.insulation_on(member).next().unwrap_or(member)).moved(by);
        let mut met = Vec::from_iter(self.freeze_on(member).or(self.ban_at(&solid.obb)));
        if is_unfed(layout, member) {
            met.extend(seating::breach(layout, member, &solid));
        }
        met.extend(breach_of_lane(layout, member, &layout.solid(member).obb, by));
        let widest = layout.checker.widest_clearance(member).unwrap_or_default().max(self.gap);
        for element in layout.near(&layout.checker.with_upright_reach(member, solid.reach().grown(widest))) {
            let margin = match self.stance(track, member, element) {
                Stance::Ignored => continue,
                // A fitting that is in a wall already may travel along it.
                Stance::Crossed if self.is_in(member, element) => continue,
                Stance::Crossed => 0.0,
                Stance::Avoided(margin) => margin,
            };
            let rooms = kept_free(layout, [member, element]);
            if is_within(&solid, layout.solid(element), margin) || rooms.iter().any(|room| is_within(&solid, room, 0.0))
            {
                met.push(Limit { element, cause: Cause::InTheWay });
            }
        }
        self.meetings.entry(key).or_insert(met.into()).clone()
    }
}

fn is_within(a: &Solid, b: &Solid, margin: f64) -> bool {
    let limits = Limits { clearance: (margin - TOUCH).max(0.0), ..Limits::default() };
    a.reach().grown(margin).overlaps(&b.reach()) && verdict(a, b, false, limits).is_some()
}

/// Whether a pipe or a conduit lies within a wall or floor from end to end.
fn is_laid_in(layout: &Layout, id: ElementId, host: ElementId) -> bool {
    let obb = &layout.solid(id).obb;
    let ends = layout.edit(id).spine(layout.building.element(id)).map_or([obb.center; 2], |spine| spine.ends);
    layout.building.element(id).trade != Trade::Ducts && ends.into_iter().all(|end| layout.solid(host).contains(end))
}
