//! What stands in the way of a track's lanes and fittings.
//!
//! It judges by outlines, and takes on trust what only the validator can tell. Each harm that the validator then finds makes
//! it stricter.

use super::request::Target;
use crate::geometry::{Aabb, Mat3, Obb, Quat, Solid, Vec3, sat, silhouette};
use crate::model::ElementId;
use crate::model::network::{Onward, walk};
use crate::narrow_phase::{Kind, Limits, verdict};
use crate::resolve::conduct::Harm;
use crate::resolve::reroute::{Lane, Leg, Track};
use crate::resolve::{Cause, Limit};
use crate::scene::Layout;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What only touches the side of a run is not in its way.
pub(super) const TOUCH: f64 = 0.001;
/// What is joined to a track within this length of service probably goes along with it.
const FOLLOWS_WITHIN: f64 = 1.0;
/// Half the size of the place that a harm rules out.
const BAN: f64 = 0.02;
/// A leg can be drawn out by the reach and this much more.
const OVERRUN: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stance {
    Ignored,
    /// A wall or floor that the run passes through. Straights may go on doing so, but no fitting stands in it.
    Crossed,
    /// With the gap to keep from it.
    Avoided(f64),
}

/// What one obstacle takes up of a window along a leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub limit: Limit,
    /// From the leg's start: Y is the way from one lane to the other, and Z the station.
    pub bounds: Aabb,
    pub margin: f64,
    pub is_crossed: bool,
}

impl Sight {
    pub fn span(&self) -> [f64; 2] {
        [self.bounds.min.z - self.margin, self.bounds.max.z + self.margin]
    }
}

type LaneKey = [i64; 5];

pub(super) struct Space<'a> {
    pub layout: &'a Layout,
    gap: f64,
    reach: f64,
    targets: Vec<Target>,
    /// Those that were ignored, or given less than the gap, and that the validator has objected to.
    strict: FxHashSet<ElementId>,
    bans: Vec<(Solid, Limit)>,
    /// By the key of each track, its own elements and those that probably follow it.
    followers: FxHashMap<Option<ElementId>, Rc<FxHashSet<ElementId>>>,
    stances: FxHashMap<[ElementId; 2], Stance>,
    sights: FxHashMap<(ElementId, bool, [LaneKey; 2]), Rc<[Sight]>>,
}

fn key_of(lane: &Lane) -> LaneKey {
    let size = lane.profile.map(|profile| profile.size()).unwrap_or_default();
    [lane.shift.x, lane.shift.y, lane.shift.z, size.x, size.y].map(|length| (length / TOUCH).round() as i64)
}

/// The way from one lane to another, or else the leg's own up.
pub(super) fn way_between(leg: &Leg, [from, to]: [&Lane; 2]) -> Vec3 {
    let rise = to.shift - from.shift;
    if rise.length() < TOUCH { leg.sides()[1] } else { rise.normalize() }
}

/// The box that holds a leg on both lanes, between two stations, with `margin` all round its section.
pub(super) fn window(leg: &Leg, lanes: [&Lane; 2], span: [f64; 2], margin: f64) -> Obb {
    let way = way_between(leg, lanes);
    let axes = Mat3::from_cols(way.cross(leg.axis()), way, leg.axis());
    let mut bounds = Aabb::EMPTY;
    for (lane, station) in lanes.into_iter().zip(span) {
        let port = leg.port(0.0, lane);
        let half = Vec3::new(port.depth(axes.x_axis), port.depth(way), 0.0) / 2.0;
        let grown = half + Vec3::new(1.0, 1.0, 0.0) * (leg.cover + margin - TOUCH);
        bounds = bounds.union(&Aabb::around((axes.transpose() * lane.shift).with_z(station), grown));
    }
    Obb { center: leg.start.center + axes * bounds.center(), axes, half: bounds.size() / 2.0 }
}

/// What a solid and its access zone take up of a window, in the window's frame.
pub(super) fn taken_by(solid: &Solid, window: &Obb) -> Option<Aabb> {
    let mut taken = Aabb::EMPTY;
    for solid in [Some(solid.clone()), solid.zone()].iter().flatten() {
        if !sat::pushes_exceed(&solid.obb, window, sat::AxisSet::Space, 0.0) {
            continue;
        }
        taken = taken.union(&silhouette(solid, window).unwrap_or(Aabb::EMPTY));
        // An end of the window that is deep inside the solid meets none of its surface.
        for side in [-1.0, 1.0] {
            let end = Vec3::Z * side * window.half.z;
            if solid.obb.contains(window.world_point(end)) && solid.contains(window.world_point(end)) {
                taken = taken.union(&Aabb::around(end, window.half.with_z(0.0)));
            }
        }
    }
    (!taken.is_empty()).then_some(taken)
}

impl<'a> Space<'a> {
    pub fn new(layout: &'a Layout, gap: f64, reach: f64, targets: Vec<Target>) -> Self {
        Self {
            layout,
            gap,
            reach,
            targets,
            strict: FxHashSet::default(),
            bans: Vec::new(),
            followers: FxHashMap::default(),
            stances: FxHashMap::default(),
            sights: FxHashMap::default(),
        }
    }

    /// What to keep between the two.
    pub fn margin(&self, mover: ElementId, obstacle: ElementId) -> f64 {
        self.layout.checker.limits([mover, obstacle]).map_or(0.0, |limits| limits.clearance).max(self.gap)
    }

    pub fn obstacles_of(&self, mover: ElementId) -> Vec<ElementId> {
        self.targets.iter().filter(|target| target.mover == mover).map(|target| target.obstacle).collect()
    }

    /// The stations at which a leg, where it lies, is too near to one of its obstacles.
    pub fn span_of(&self, leg: &Leg, obstacle: ElementId) -> [f64; 2] {
        let margin = self.margin(leg.element, obstacle);
        let window = window(leg, [&Lane::default(); 2], [0.0, leg.length], margin + 2.0 * TOUCH);
        let taken = taken_by(self.layout.solid(obstacle), &window);
        taken.map_or([0.0, leg.length], |taken| [taken.min.z, taken.max.z].map(|along| leg.length / 2.0 + along))
    }

    /// Rules out what has led to these harms. The first time that is their obstacle, and after that their place.
    pub fn forbid(&mut self, harms: &[Harm]) {
        let mut objected = Vec::new();
        for harm in harms {
            let Limit { element, cause } = harm.limit;
            let is_met = matches!(cause, Cause::InTheWay | Cause::Deeper | Cause::Crowds);
            let is_lenient = |(both, stance): (&[ElementId; 2], &Stance)| {
                both[1] == element && *stance != Stance::Avoided(self.margin(both[0], element))
            };
            let is_sheet = self.layout.building.element(element).construct.is_sheet();
            if is_met && !is_sheet && !self.strict.contains(&element) && self.stances.iter().any(is_lenient) {
                objected.push(element);
                continue;
            }
            let along = harm.body.half.max_position();
            let station = harm.body.local_point(harm.point)[along].clamp(-harm.body.half[along], harm.body.half[along]);
            let center = harm.body.center + harm.body.axis(along) * station;
            self.bans.push((Solid::cuboid(Obb::new(center, Vec3::splat(BAN), Quat::IDENTITY)), harm.limit));
        }
        self.stances.retain(|both, _| !objected.contains(&both[1]));
        self.strict.extend(objected);
        self.sights.clear();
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

    /// Whether an element or its insulation is in the obstacle, or else within `margin` of it.
    fn nearness(&self, id: ElementId, obstacle: ElementId, margin: f64) -> Option<Kind> {
        let limits = Limits { clearance: margin, ..Limits::default() };
        let solids = self.layout.riders(id).chain([id]).map(|id| self.layout.solid(id));
        let obstacle = self.layout.solid(obstacle);
        let near = solids.filter(|solid| solid.reach().grown(margin).overlaps(&obstacle.reach()));
        near.filter_map(|solid| verdict(solid, obstacle, false, limits)).map(|found| found.kind).min()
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
        let carrier = layout.building.carrier(obstacle);
        let margin = self.margin(mover, obstacle);
        if self.targets.contains(&Target { mover, obstacle }) {
            return Stance::Avoided(margin);
        }
        if track.elements().any(|id| id == carrier) || layout.building.is_demolished(obstacle) {
            return Stance::Ignored;
        }
        if self.strict.contains(&obstacle) {
            return Stance::Avoided(margin);
        }
        if self.followers(track).contains(&carrier) {
            return Stance::Ignored;
        }
        let is_sheet = layout.building.element(obstacle).construct.is_sheet();
        let is_crossed = || track.elements().any(|id| self.nearness(id, obstacle, 0.0).is_some());
        match self.nearness(mover, obstacle, margin) {
            Some(Kind::Hard) if is_sheet && !is_laid_in(layout, mover, obstacle) => Stance::Crossed,
            // A clash that was not asked about may stay, if it gets no worse.
            Some(Kind::Hard | Kind::Duplicate) => Stance::Ignored,
            _ if is_sheet && is_crossed() => Stance::Crossed,
            Some(Kind::Clearance) => Stance::Avoided(0.0),
            None => Stance::Avoided(margin),
        }
    }

    /// The stations within which a leg is looked at.
    pub fn range(&self, leg: &Leg) -> [f64; 2] {
        [-self.reach - OVERRUN, leg.length + self.reach + OVERRUN]
    }

    /// What lies on two lanes of a leg, and between them.
    pub fn along(&mut self, track: &Track, leg: &Leg, lanes: [&Lane; 2]) -> Rc<[Sight]> {
        let key = (leg.element, leg.is_reversed, lanes.map(key_of));
        if let Some(known) = self.sights.get(&key) {
            return known.clone();
        }
        let sights: Rc<[Sight]> = self.look(track, leg, lanes, self.range(leg)).into();
        self.sights.insert(key, sights.clone());
        sights
    }

    /// The same between two stations.
    pub fn look(&mut self, track: &Track, leg: &Leg, lanes: [&Lane; 2], span: [f64; 2]) -> Vec<Sight> {
        let layout = self.layout;
        let sight = |solid: &Solid, limit: Limit, margin: f64| {
            let window = window(leg, lanes, span, margin);
            let bounds = taken_by(solid, &window)?.moved(window.local_direction(window.center - leg.start.center));
            Some(Sight { limit, bounds, margin, is_crossed: false })
        };
        let mut sights = Vec::from_iter(self.bans.iter().filter_map(|(solid, limit)| sight(solid, *limit, 0.0)));
        let widest = layout.checker.widest_clearance(leg.element).unwrap_or_default().max(self.gap);
        for obstacle in layout.near(&window(leg, lanes, span, widest).aabb()) {
            if self.stances.get(&[leg.element, obstacle]) == Some(&Stance::Ignored) {
                continue;
            }
            let limit = Limit { element: obstacle, cause: Cause::InTheWay };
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

    /// What `solid` would meet, where it stands for `mover` or takes its place. Each comes with the gap to keep.
    pub fn met_by(&mut self, track: &Track, mover: ElementId, solid: &Solid) -> Vec<(Limit, f64)> {
        let layout = self.layout;
        let is_within = |other: &Solid, margin: f64| {
            verdict(solid, other, false, Limits { clearance: (margin - TOUCH).max(0.0), ..Limits::default() }).is_some()
        };
        let is_banned = |ban: &Solid| sat::pushes_exceed(&ban.obb, &solid.obb, sat::AxisSet::Space, BAN);
        let mut met =
            Vec::from_iter(self.bans.iter().filter(|(ban, _)| is_banned(ban)).map(|(_, limit)| (*limit, 0.0)));
        let widest = layout.checker.widest_clearance(mover).unwrap_or_default().max(self.gap);
        for obstacle in layout.near(&solid.reach().grown(widest)) {
            let margin = match self.stance(track, mover, obstacle) {
                Stance::Ignored => continue,
                // A fitting that is in a wall already may travel along it.
                Stance::Crossed
                    if track.junction_of(mover).is_some() && self.nearness(mover, obstacle, 0.0).is_some() =>
                {
                    continue;
                }
                Stance::Crossed => 0.0,
                Stance::Avoided(margin) => margin,
            };
            if is_within(layout.solid(obstacle), margin) {
                met.push((Limit { element: obstacle, cause: Cause::InTheWay }, margin));
            }
        }
        met
    }

    /// The same for a member of a junction, with its insulation, once it has moved `by`.
    pub fn met_by_member(&mut self, track: &Track, member: ElementId, by: Vec3) -> Vec<(Limit, f64)> {
        let layout = self.layout;
        let solids = layout.riders(member).chain([member]).map(|id| layout.solid(id).moved(by));
        solids.flat_map(|solid| self.met_by(track, member, &solid)).collect()
    }
}

/// Whether a part lies within a wall or floor from end to end.
fn is_laid_in(layout: &Layout, id: ElementId, sheet: ElementId) -> bool {
    let obb = &layout.solid(id).obb;
    let ends = layout.edit(id).spine(layout.building.element(id)).map_or([obb.center; 2], |spine| spine.ends);
    ends.into_iter().all(|end| layout.solid(sheet).contains(end))
}
