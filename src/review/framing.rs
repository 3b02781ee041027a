//! Where to stand to see a clash.

use super::viewpoint::Viewpoint;
use super::{Identity, Record};
use crate::geometry::{Aabb, Solid, Vec3, across};
use crate::model::{ElementId, pair};
use crate::narrow_phase::{self, Kind};
use crate::scene::{Clashes, Layout};

/// The vertical field of view in degrees. BCF 2.1 allows 45 to 60.
pub const FIELD_OF_VIEW: f64 = 45.0;

/// A clash, or all those of an issue, seen from a good side.
#[derive(Clone, Debug)]
pub struct Framing {
    pub target: Vec3,
    /// The unit direction in which the camera looks.
    pub direction: Vec3,
    /// The view takes in a ball of this size about the target.
    pub radius: f64,
    /// Where the surfaces cut each other, or the gap between them.
    pub outline: Vec<[Vec3; 2]>,
    /// A section box that cuts away what would hide it.
    pub section: Aabb,
    /// The elements of the other clashes in view, each pair as A and B.
    pub others: Vec<[ElementId; 2]>,
}

/// An element that is this wide in two directions fills the view of a clash.
const BROAD: f64 = 2.0;
/// So does one that is this many times as wide as the other is long.
const BROADER: f64 = 5.0;
/// What a side loses if other elements stand before all of the clash. It is less than what seeing the outline gains.
const HIDDEN_BY_OTHERS: f64 = 0.2;
/// A side gains this much for each share of the view that the less visible element fills, up to the share that is enough.
const BOTH_SEEN: f64 = 2.0;
const ENOUGH_SHARE: f64 = 0.3;
/// A later side must be better by this, so that most clashes are seen from the same familiar one.
const CLEARLY_BETTER: f64 = 0.08;
/// In radii: how far away the eye is, and how far apart the lines of sight are.
const EYE_DISTANCE: f64 = 2.6;
const SIGHT_SPACING: f64 = 0.2;
/// A line of sight stops this short of the outline, which lies on the very surfaces that could hide it.
const SHORT_OF_OUTLINE: f64 = 0.004;
/// The radius is this many times the size of the outline. It takes in the smaller element if that is within the first
/// two of these radii, and is never more than the last.
const ROUND_OUTLINE: f64 = 1.3;
const RADII: [f64; 3] = [0.25, 0.8, 2.5];
/// What it loses for each of the two that it looks straight along, and the cosine from which it begins to.
const END_ON: f64 = 1.0;
const SIDE_ON: f64 = 0.75;

/// A section box is this many radii from the middle of a clash.
const ROUND_SECTION: f64 = 1.2;
/// An issue's further clashes are drawn without their outlines.
const MOST_OUTLINED: usize = 40;

/// Whether `other` is as broad as a wall, or has `own` buried in it. It is then drawn see-through.
pub fn would_hide(other: &Solid, own: &Solid) -> bool {
    let is_broad = other.obb.sorted_sizes()[1] > BROAD.min(BROADER * own.obb.sorted_sizes()[2]);
    (is_broad || other.contains(own.obb.center)) && other.any_zone().is_none()
}

impl Framing {
    pub fn of(layout: &Layout, clashes: &Clashes, record: &Record) -> Self {
        let target = Vec3::from_array(record.seen.point);
        let Some(both) = record.both() else {
            let size = record.a.bounds.map_or(2.0, |bounds| Identity::unflatten(&bounds).size().length());
            return Self::around(target, sides().next().unwrap_or(Vec3::Y), size.clamp(0.6, 3.0), Vec::new());
        };
        let solids = both.map(|id| layout.solid(id).clone());
        // A clash that is still waiting for its measurements gets them here.
        let measure_now = || Some(layout.measure(both, &clashes.get(pair(both[0], both[1]))?.finding));
        let measure = clashes.measure(both).or_else(measure_now);
        let target = measure.map_or(target, |measure| measure.point);
        let outline = match measure {
            Some(measure) if record.seen.kind == Kind::Clearance && measure.out_of_zone.is_none() => {
                vec![measure.contacts]
            }
            _ => narrow_phase::outline(&solids[0], &solids[1]),
        };
        let extent = Aabb::of(outline.iter().flatten().copied().chain([target])).size().length();
        let smaller = solids[0].obb.half.length().min(solids[1].obb.half.length());
        let radius = (extent * ROUND_OUTLINE).clamp((smaller * 2.0).clamp(RADII[0], RADII[1]), RADII[2]);
        Self::around(target, best_side(layout, both, target, radius, &outline), radius, outline)
    }

    fn around(target: Vec3, direction: Vec3, radius: f64, outline: Vec<[Vec3; 2]>) -> Self {
        let section = Aabb::around(target, Vec3::splat(radius * ROUND_SECTION));
        Self { target, direction, radius, outline, section, others: Vec::new() }
    }

    /// Takes in those of `chosen` that are in the issue of `leader` and still there, from the side that suits the leader.
    pub fn of_issue<'a>(
        layout: &Layout,
        clashes: &Clashes,
        leader: &Record,
        chosen: impl IntoIterator<Item = &'a Record>,
    ) -> Self {
        let mut framing = Self::of(layout, clashes, leader);
        let mut points = Aabb::of([framing.target]);
        for record in chosen.into_iter().filter(|record| record.is_beside(leader)) {
            let Some((both, measure)) = record.both().and_then(|both| Some((both, clashes.measure(both)?))) else {
                continue;
            };
            points = points.union(&Aabb::of([measure.point]));
            if framing.others.len() < MOST_OUTLINED {
                framing.outline.extend(narrow_phase::outline(layout.solid(both[0]), layout.solid(both[1])));
            }
            framing.others.push(both);
        }
        let spread = points.size();
        framing.target = points.center();
        framing.section = points.grown(framing.radius * ROUND_SECTION);
        if spread.length() > framing.radius {
            framing.direction = side_on(framing.direction, spread);
        }
        framing.radius = framing.radius.max(spread.length() / 2.0 + RADII[1].min(framing.radius));
        framing
    }

    /// Whether it is seen from so far that the building in between would be a fog.
    pub fn is_wide(&self) -> bool {
        self.radius > RADII[2]
    }

    pub fn distance(&self) -> f64 {
        self.radius / (FIELD_OF_VIEW.to_radians() / 2.0).sin()
    }

    pub fn eye(&self) -> Vec3 {
        self.target - self.direction * self.distance()
    }

    pub fn up(&self) -> Vec3 {
        Vec3::Z.reject_from_normalized(self.direction).normalize()
    }

    /// Its camera alone.
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint {
            eye: self.eye().to_array(),
            direction: self.direction.to_array(),
            up: self.up().to_array(),
            field_of_view: Some(FIELD_OF_VIEW),
            ..Viewpoint::default()
        }
    }
}

/// Slanted directions all round, from above first.
fn sides() -> impl Iterator<Item = Vec3> {
    let at = |pitch: f64, turn: u32| {
        let yaw = (55.0 + 45.0 * f64::from(turn)).to_radians();
        let pitch = pitch.to_radians();
        Vec3::new(yaw.cos() * pitch.cos(), yaw.sin() * pitch.cos(), -pitch.sin())
    };
    [28.0, -24.0].into_iter().flat_map(move |pitch| (0..8).map(move |turn| at(pitch, turn)))
}

/// The nearest direction to this one, and as steep, from which a row of clashes is not seen end on.
fn side_on(direction: Vec3, spread: Vec3) -> Vec3 {
    let along = if spread.x > spread.y { Vec3::X } else { Vec3::Y };
    let fits = |side: &Vec3| side.z * direction.z > 0.0 && side.dot(along).abs() < SIDE_ON / 2.0;
    sides().filter(fits).max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or(direction)
}

/// The direction from which most of the outline, and some of both elements, can be seen. Of two such, it is the one
/// with less else in the way, for a view that ghosts nothing.
fn best_side(layout: &Layout, both: [ElementId; 2], target: Vec3, radius: f64, outline: &[[Vec3; 2]]) -> Vec3 {
    let solids = both.map(|id| layout.solid(id));
    let close = outline.iter().map(|[p, q]| p.midpoint(*q)).filter(|point| point.distance(target) < radius);
    let marks: Vec<Vec3> = close.step_by(outline.len() / 10 + 1).collect();
    let spacing = radius * SIGHT_SPACING;
    let score = |direction: Vec3| {
        let eye = target - direction * radius * EYE_DISTANCE;
        let hits = |point: Vec3, past: f64| {
            let (toward, length) = (point - eye).normalize_and_length();
            solids.each_ref().map(|solid| solid.cast(eye, toward, [0.0, length + past]).unwrap_or(f64::INFINITY))
        };
        let seen =
            marks.iter().filter(|&&mark| hits(mark, -SHORT_OF_OUTLINE).iter().all(|hit| hit.is_infinite())).count();
        let [right, up] = across(direction);
        let mut shares = [0.0; 2];
        for (x, y) in (-2..=2).flat_map(|x| (-2..=2).map(move |y| (f64::from(x), f64::from(y)))) {
            let [a, b] = hits(target + (right * x + up * y) * spacing, radius);
            shares[usize::from(b < a)] += if a.min(b).is_finite() { 1.0 / 25.0 } else { 0.0 };
        }
        let is_hidden = |aside: &Vec3| {
            layout
                .cast(target + aside * spacing, -direction, [spacing, radius * EYE_DISTANCE], |id| !both.contains(&id))
                .is_some()
        };
        let hidden = [right, -right, up, -up].into_iter().filter(is_hidden).count();
        let along = |solid: &Solid| solid.obb.axis(solid.obb.half.max_position()).dot(direction).abs();
        let end_on: f64 = solids.iter().map(|solid| (along(solid) - SIDE_ON).max(0.0) / (1.0 - SIDE_ON)).sum();
        let buried = solids.iter().any(|solid| solid.contains(eye));
        seen as f64 / marks.len().max(1) as f64 + BOTH_SEEN * f64::min(shares[0], shares[1]).min(ENOUGH_SHARE)
            - END_ON * end_on
            - HIDDEN_BY_OTHERS * hidden as f64 / 4.0
            - f64::from(u8::from(buried))
    };
    let scored = sides().map(|direction| (direction, score(direction)));
    scored
        .reduce(|best, next| if next.1 > best.1 + CLEARLY_BETTER { next } else { best })
        .map_or(Vec3::Y, |(direction, _)| direction)
}
