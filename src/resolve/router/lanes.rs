//! The sparse grid: the shifts that take a track's clashing parts just past the faces of what is in their way.

use super::request::{AllowedKind, Request, Target};
use super::space::Space;
use super::window::{TOUCH, distance_past, window};
use crate::geometry::{Form, Obb, Vec3, across};
use crate::model::network::Graph;
use crate::model::{ElementId, Profile, Role, Size};
use crate::resolve::constraints::breach_of_move;
use crate::resolve::kept_room::bulk;
use crate::resolve::reroute::{Catalogue, Lane, Leg, SAME_LINE, Track};
use crate::resolve::seating::{SQUARE_ON, is_terminal, is_unfed, level_axes, level_sides};
use crate::resolve::{Cause, Limit};
use crate::scene::Layout;

/// Shifts are multiples of this.
const ROUND: f64 = 0.005;
/// An offset of less than this is a kink.
pub(super) const LEAST_OFFSET: f64 = 0.05;
/// How many shifts are tried, and how many of those are kept.
const MOST_TRIED: usize = 40;
const MOST_KEPT: usize = 12;
/// A shift waits its turn as if it were this much longer for each obstacle that it was taken past.
const PER_STEP: f64 = 0.15;
/// What stands this near to a clash along its leg can leave no room for the fittings.
const APPROACH: f64 = 1.2;
/// The lines of parallel legs that are this many legs away are lanes too.
pub(super) const NEIGHBOURS: usize = 5;
/// A straight whose axis rises by less than this is level, and moves straight up or down.
pub(super) const LEVEL: f64 = 0.1;
/// The cosine of about 3°.
const SAME_WAY: f64 = 0.9986;
/// How many new sections are tried each way.
const MOST_SECTIONS: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct Pool {
    /// For every leg and junction. The shortest come first.
    pub shifts: Vec<Vec3>,
    /// Lanes with another section, each for one leg.
    pub sections: Vec<(ElementId, Lane)>,
    /// The targets that no lane clears, and that the search need not try to.
    pub hopeless: Vec<Target>,
}

impl Pool {
    /// With one shift only.
    pub fn of(shift: Vec3) -> Self {
        Self { shifts: vec![shift], ..Self::default() }
    }

    pub(super) fn add(&mut self, shift: Vec3) {
        if shift.length() >= SAME_LINE && self.shifts.iter().all(|known| known.distance(shift) >= SAME_LINE) {
            self.shifts.push(shift);
        }
    }

    /// Leaves out what goes about the same way as `by`: with `is_resize` the sections, and else the shifts.
    pub fn exclude(&mut self, by: Vec3, is_resize: bool) {
        let is_alike = |shift: Vec3| shift.normalize_or_zero().dot(by.normalize_or_zero()) > 0.7;
        if is_resize {
            self.sections.retain(|(_, lane)| !is_alike(lane.shift));
        } else {
            self.shifts.retain(|&shift| !is_alike(shift));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shifts.is_empty() && self.sections.is_empty()
    }
}

/// The directions in which an element may be moved: across a straight, or any way for the rest.
pub fn free_axes(layout: &Layout, id: ElementId) -> Vec<Vec3> {
    let building = &layout.building;
    let id = building.host_or_self(id);
    let element = building.element(id);
    match layout.edit(id).spine(element) {
        _ if element.solid.shape.form == Form::Plan => vec![Vec3::X, Vec3::Y],
        Some(spine) if element.role == Role::Straight => across(spine.axis()).to_vec(),
        _ if element.role == Role::Equipment => level_axes(layout, id).into_iter().chain([Vec3::Z]).collect(),
        _ => {
            let spines = layout.neighbours(id).filter_map(|other| layout.edit(other).spine(building.element(other)));
            let level = spines.map(|spine| spine.axis()).find(|axis| axis.z.abs() < LEVEL);
            level.map_or(Vec3::AXES.to_vec(), |axis| vec![axis.with_z(0.0).normalize(), across(axis)[0], Vec3::Z])
        }
    }
}

/// The shifts that bring a leg in line with the parallel legs near it.
pub(super) fn onto_neighbours(track: &Track, index: usize) -> Vec<Vec3> {
    let leg = &track.legs[index];
    let near = &track.legs[index.saturating_sub(NEIGHBOURS)..track.legs.len().min(index + NEIGHBOURS + 1)];
    let parallel = near.iter().filter(|other| other.is_parallel_to(leg));
    parallel.map(|other| leg.across(other.start.center - leg.start.center)).collect()
}

/// To a length that can be typed.
pub fn rounded_up(distance: f64) -> f64 {
    (distance / ROUND - 1e-3).ceil().max(1.0) * ROUND
}

/// A leg or a fitting that has conflicts to clear.
struct Site<'t> {
    mover: ElementId,
    leg: Option<&'t Leg>,
    obstacles: Vec<ElementId>,
    /// The stations of each obstacle. A fitting has one span, of no length.
    spans: Vec<[f64; 2]>,
    ways: Vec<Vec3>,
}

struct Blocker {
    limit: Limit,
    margin: f64,
    span: [f64; 2],
}

impl Blocker {
    fn is_at(&self, span: [f64; 2]) -> bool {
        self.span[0] <= span[1] && span[0] <= self.span[1]
    }
}

/// A shift that waits to be tried.
#[derive(Clone, Copy)]
struct Candidate {
    shift: Vec3,
    /// How many obstacles it has been taken past, and in how many directions.
    steps: u32,
    ways: u32,
}

impl Candidate {
    fn turn(&self) -> f64 {
        self.shift.length() + PER_STEP * f64::from(self.steps + 2 * self.ways)
    }

    fn further(&self, way: Vec3, distance: f64) -> Self {
        let is_new_way = self.shift.dot(way) < ROUND / 2.0;
        Self { shift: self.shift + way * distance, steps: self.steps + 1, ways: self.ways + u32::from(is_new_way) }
    }
}

pub(super) struct Survey<'s, 'a> {
    pub space: &'s mut Space<'a>,
    pub request: &'s Request,
    pub track: &'s Track,
    /// Gains whatever has ruled out a shift.
    pub limits: &'s mut Vec<Limit>,
}

impl<'s> Survey<'s, '_> {
    pub fn pool(&mut self) -> Pool {
        let sites = self.sites();
        let mut waiting = vec![Candidate { shift: Vec3::ZERO, steps: 0, ways: 0 }];
        for index in sites.iter().filter_map(|site| self.track.leg_of(site.mover)) {
            let shifts = onto_neighbours(self.track, index).into_iter();
            waiting.extend(shifts.map(|shift| Candidate { shift, steps: 1, ways: 1 }));
        }
        let targets =
            |site: &Site| Vec::from_iter(site.obstacles.iter().map(|&obstacle| Target { mover: site.mover, obstacle }));
        let mut pool = Pool { hopeless: sites.iter().flat_map(targets).collect(), ..Pool::default() };
        let mut tried: Vec<Vec3> = Vec::new();
        while tried.len() < MOST_TRIED && pool.shifts.len() < MOST_KEPT {
            waiting.sort_by(|a, b| b.turn().total_cmp(&a.turn()));
            let Some(candidate) = waiting.pop() else { break };
            if tried.iter().any(|known| known.distance(candidate.shift) < SAME_LINE) {
                continue;
            }
            if candidate.shift.length() > self.request.reach + 1e-9 {
                self.limits.push(Limit { element: sites[0].obstacles[0], cause: Cause::OutOfReach });
                continue;
            }
            tried.push(candidate.shift);
            for site in &sites {
                for obstacle in self.try_at(site, candidate, &mut waiting) {
                    pool.add(candidate.shift);
                    pool.hopeless.retain(|target| *target != Target { mover: site.mover, obstacle });
                }
            }
        }
        pool.shifts.sort_by(|a, b| a.length().total_cmp(&b.length()));
        if self.request.allows(AllowedKind::Resizes) {
            for site in sites.iter() {
                let sections = self.sections(site);
                pool.hopeless.retain(|target| target.mover != site.mover || sections.is_empty());
                pool.sections.extend(sections);
            }
        }
        pool
    }

    fn sites(&self) -> Vec<Site<'s>> {
        let mut sites = Vec::new();
        for mover in self.track.elements() {
            let obstacles = self.space.obstacles_of(mover);
            if obstacles.is_empty() {
                continue;
            }
            let leg = self.track.leg_of(mover).map(|index| &self.track.legs[index]);
            let spans = match leg {
                Some(leg) => obstacles.iter().map(|&obstacle| self.space.span_of(leg, obstacle)).collect(),
                None => vec![[0.0; 2]],
            };
            let ways = self.axes(mover, leg, obstacles[0]).into_iter().flat_map(|axis| [-axis, axis]).collect();
            sites.push(Site { mover, leg, obstacles, spans, ways });
        }
        sites
    }

    fn axes(&self, mover: ElementId, leg: Option<&Leg>, obstacle: ElementId) -> Vec<Vec3> {
        let beside = self.track.junction_of(mover).map(|index| &self.track.legs[index.saturating_sub(1)..]);
        let level = beside.into_iter().flatten().take(2).find(|leg| leg.axis().z.abs() < LEVEL);
        match (leg, level) {
            (Some(leg), _) if leg.axis().z.abs() < LEVEL => vec![Vec3::Z, across(leg.axis())[0]],
            (Some(leg), _) if leg.is_round_riser() => self.axes_of_round_riser(leg, obstacle),
            (Some(leg), _) => leg.sides().to_vec(),
            (None, Some(level)) => vec![Vec3::Z, level.axis().with_z(0.0).normalize(), across(level.axis())[0]],
            (None, None) if is_terminal(self.space.layout, mover) => {
                let [(first, _), (second, _)] = level_sides(self.space.layout, mover);
                let is_fed = !is_unfed(self.space.layout, mover);
                [first, second].into_iter().chain(is_fed.then_some(Vec3::Z)).collect()
            }
            (None, None) if self.space.layout.building.element(mover).role == Role::Fitting => {
                level_axes(self.space.layout, obstacle).into_iter().chain([Vec3::Z]).collect()
            }
            (None, None) => free_axes(self.space.layout, mover),
        }
    }

    /// Along its run, and also square off the obstacle where that lies quite another way.
    fn axes_of_round_riser(&self, leg: &Leg, obstacle: ElementId) -> Vec<Vec3> {
        let own = leg.sides();
        let theirs = level_axes(self.space.layout, obstacle).map(|axis| leg.across(axis).normalize());
        let is_alike = own.iter().any(|side| side.dot(theirs[0]).abs() > SQUARE_ON);
        if is_alike { own.to_vec() } else { [own, theirs].concat() }
    }

    fn body(&self, site: &Site, lane: &Lane, span: [f64; 2]) -> Obb {
        let layout = self.space.layout;
        match site.leg {
            Some(leg) => window(leg, [lane; 2], span, TOUCH),
            None => layout.solid(layout.insulation_on(site.mover).next().unwrap_or(site.mover)).obb.moved(lane.shift),
        }
    }

    fn blockers(&mut self, site: &Site, lane: &Lane) -> Vec<Blocker> {
        if lane.is_present() {
            let spans = site.spans.iter().cycle();
            let blocker = |(&element, &span): (&ElementId, &[f64; 2])| Blocker {
                limit: Limit { element, cause: Cause::Stays },
                margin: self.space.margin(site.mover, element),
                span,
            };
            return site.obstacles.iter().zip(spans).map(blocker).collect();
        }
        let Some(leg) = site.leg else {
            let met = self.space.met_by_member(self.track, site.mover, lane.shift);
            let blocker = |&limit: &Limit| Blocker {
                limit,
                margin: self.space.margin(site.mover, limit.element),
                span: [0.0; 2],
            };
            return met.iter().map(blocker).collect();
        };
        let [from, to] = hull(&site.spans);
        let sights =
            self.space.look(self.track, leg, [lane; 2], [(from - APPROACH).max(0.0), (to + APPROACH).min(leg.length)]);
        let in_the_way = sights.iter().filter(|sight| !sight.is_crossed);
        in_the_way.map(|sight| Blocker { limit: sight.limit, margin: sight.margin, span: sight.span() }).collect()
    }

    /// Returns the obstacles that the shift clears at the site, and adds the shifts that lead on from it.
    fn try_at(&mut self, site: &Site, candidate: Candidate, waiting: &mut Vec<Candidate>) -> Vec<ElementId> {
        let layout = self.space.layout;
        let lane =
            site.leg.map_or(Lane { shift: candidate.shift, profile: None }, |leg| leg.lane(candidate.shift, None));
        let body = self.body(site, &Lane::default(), site.spans[0]);
        if let Some(limit) = breach_of_move(layout, site.mover, &body, lane.shift) {
            self.limits.push(limit);
            return Vec::new();
        }
        let blockers = self.blockers(site, &lane);
        let is_free = |span: [f64; 2]| blockers.iter().all(|blocker| !blocker.is_at(span));
        let at_spans = site.obstacles.iter().zip(site.spans.iter().cycle());
        let cleared = Vec::from_iter(at_spans.filter(|(_, span)| is_free(**span)).map(|(obstacle, _)| *obstacle));
        let is_useful = !cleared.is_empty();
        let most_ways = if site.leg.is_some() { 2 } else { 3 };
        for &way in site.ways.iter().filter(|way| way.dot(candidate.shift) > -ROUND / 2.0) {
            let distances = self.distances_past(site, &lane, &blockers, way, is_useful);
            let further = distances.into_iter().map(|distance| candidate.further(way, rounded_up(distance)));
            waiting.extend(further.filter(|next| next.ways <= most_ways));
        }
        if let Some(leg) = site.leg
            && is_useful
        {
            let (way, distance) = lane.shift.normalize_and_length();
            let least = rounded_up(Catalogue::new(layout, leg, None).least_rise(&leg.start, way).max(LEAST_OFFSET));
            waiting.extend((distance < least).then_some(Candidate { shift: way * least, ..candidate }));
            waiting.extend(self.along_neighbours(leg, candidate));
        }
        cleared
    }

    /// A leg that is not quite square to this one takes up a shift only if that runs exactly along it.
    fn along_neighbours(&self, leg: &Leg, candidate: Candidate) -> Vec<Candidate> {
        let index = self.track.leg_of(leg.element).unwrap_or_default();
        let beside = self.track.legs[index.saturating_sub(1)..].iter().take(3).map(Leg::axis);
        let alike = beside.filter(|axis| axis.dot(candidate.shift.normalize()).abs() > SAME_WAY);
        alike.map(|axis| Candidate { shift: candidate.shift.project_onto_normalized(axis), ..candidate }).collect()
    }

    /// How much further it must go along `way` to be free at the easiest span, at all of them, and on its approach too.
    fn distances_past(
        &mut self,
        site: &Site,
        lane: &Lane,
        blockers: &[Blocker],
        way: Vec3,
        is_useful: bool,
    ) -> Vec<f64> {
        let mut pasts = Vec::new();
        for blocker in blockers {
            let is_at_span = site.spans.iter().any(|&span| blocker.is_at(span));
            pasts.push(if is_at_span || is_useful {
                self.distance_past(site, lane, blocker, way)
            } else {
                f64::INFINITY
            });
        }
        let past_all_at = |span: [f64; 2]| {
            blockers
                .iter()
                .zip(&pasts)
                .filter(|(blocker, _)| blocker.is_at(span))
                .map(|(_, past)| *past)
                .fold(0.0, f64::max)
        };
        let mut distances = Vec::from_iter(site.spans.iter().map(|&span| past_all_at(span)));
        distances.retain(|distance| *distance > 0.0 && distance.is_finite());
        let extremes = [distances.iter().copied().reduce(f64::min), distances.iter().copied().reduce(f64::max)];
        let with_approach = pasts.iter().copied().filter(|past| is_useful && past.is_finite()).reduce(f64::max);
        // In a corner, no one way leads past everything.
        let is_cornered = site.leg.is_none() && distances.is_empty();
        let past_some = pasts.iter().copied().filter(|past| is_cornered && past.is_finite()).reduce(f64::max);
        extremes.into_iter().chain([with_approach, past_some]).flatten().collect()
    }

    /// Infinite for what cannot be passed.
    fn distance_past(&mut self, site: &Site, lane: &Lane, blocker: &Blocker, way: Vec3) -> f64 {
        let layout = self.space.layout;
        let Limit { element, cause } = blocker.limit;
        let is_own = site.obstacles.contains(&element);
        if !is_own && layout.building.element(element).construct.is_flat_host() {
            self.limits.push(Limit { element, cause: Cause::Jumps });
            return f64::INFINITY;
        }
        if !is_own {
            self.limits.push(Limit { element, cause });
        }
        if is_unfed(layout, site.mover) {
            return self.space.distance_until_clear([site.mover, element], lane.shift, way, blocker.margin);
        }
        let body = self.body(site, lane, blocker.span);
        distance_past(&bulk(layout, [site.mover, element]), &body, way, blocker.margin, self.request.reach)
            .unwrap_or(f64::INFINITY)
    }

    /// Each way, the deepest sections that take a duct past its obstacles.
    fn sections(&mut self, site: &Site) -> Vec<(ElementId, Lane)> {
        let Some(leg) = site.leg.filter(|leg| leg.is_duct && leg.can_be_cut) else { return Vec::new() };
        let obstacles = self.blockers(site, &Lane::default());
        let mut found = Vec::new();
        for (side, way) in [0, 1].into_iter().flat_map(|side| [-1.0, 1.0].map(|sign| (side, leg.sides()[side] * sign)))
        {
            let mut lanes = Vec::new();
            for profile in flatter_sections(self.space.layout, &leg.start.profile, side) {
                let centred = leg.lane(Vec3::ZERO, Some(profile));
                let pasts = obstacles.iter().map(|obstacle| self.distance_past(site, &centred, obstacle, way));
                let needed = pasts.filter(|past| past.is_finite()).fold(0.0, f64::max);
                let held = (leg.start.profile.size() - profile.size())[side] / 2.0;
                let holds_far_side = needed <= held + 1e-6;
                let distance = if holds_far_side { held } else { held + rounded_up(needed - held) };
                let lane = Lane { shift: way * distance, profile: Some(profile) };
                let has_room = holds_far_side || lanes.len() + 1 < MOST_SECTIONS;
                if has_room && distance <= self.request.reach && self.is_free(site, &lane, distance - held) {
                    lanes.push(lane);
                }
                if holds_far_side {
                    break;
                }
            }
            found.extend(lanes.into_iter().map(|lane| (leg.element, lane)));
        }
        found
    }

    /// `beyond` is how far the far face of the lane stands beyond the leg's own.
    fn is_free(&mut self, site: &Site, lane: &Lane, beyond: f64) -> bool {
        let body = self.body(site, &Lane::default(), site.spans[0]);
        let by = lane.shift.normalize_or_zero() * beyond;
        breach_of_move(self.space.layout, site.mover, &body, by).is_none()
            && self.blockers(site, lane).iter().all(|blocker| site.spans.iter().all(|&span| !blocker.is_at(span)))
    }
}

fn hull(spans: &[[f64; 2]]) -> [f64; 2] {
    spans.iter().fold([f64::MAX, f64::MIN], |all, span| [all[0].min(span[0]), all[1].max(span[1])])
}

/// Those that carry as much as `now` and are smaller on one `side`, the largest first.
fn flatter_sections(layout: &Layout, now: &Profile, side: usize) -> Vec<Profile> {
    let limits = &layout.rules().fixes;
    let deepest = (now.size()[side] / limits.size_step - 0.5).floor() as u32;
    let sizes = (1..=deepest).rev().map(|steps| f64::from(steps) * limits.size_step);
    sizes.map_while(|size| [Size::Width, Size::Height][side](size).profile(now, limits)).collect()
}
