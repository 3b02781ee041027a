//! The piece of a straight that an offset or a resize works on.

use crate::geometry::{Obb, Vec3, shadow_of, silhouette};
use crate::model::{ElementId, Profile};
use crate::resolve::reroute::{Leg, Track, Tracks};
use crate::resolve::router::Extent;
use crate::scene::Layout;

/// The cosine of about 2°.
const PARALLEL: f64 = 0.9994;
/// With nothing to pass, a new stretch is this share of its straight.
const USUAL_SHARE: f64 = 0.3;
/// A new stretch reaches this far past what it is to pass.
const PAST_OBSTACLE: f64 = 0.05;
/// A leg that differs from its straight by less than this is where and as that was.
const UNALTERED: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// The straight that it lies in.
    pub element: ElementId,
    /// On the centre line.
    pub ends: [Vec3; 2],
    /// It is an offset or a resize already.
    pub is_again: bool,
}

impl Stretch {
    /// The offset or resize that an element is part of; or else the stretch that passes `obstacles`; or else one in
    /// the middle. `None` for anything but a straight of a model.
    pub fn of(layout: &Layout, id: ElementId, obstacles: &[ElementId]) -> Option<Self> {
        let id = layout.building.host_or_self(id);
        if layout.building.file(id).is_typed() {
            return None;
        }
        let track = Tracks::of(layout).through(id)?;
        let index = leg_for(layout, &track, id)?;
        let leg = &track.legs[index];
        let own = alteration(layout, leg).unwrap_or_default();
        let is_again = neighbours(&track, index).any(|other| {
            layout.building.is_part(leg.element)
                && alteration(layout, &track.legs[other]).is_some_and(|theirs| theirs + UNALTERED < own)
        });
        let span = if is_again { [0.0, leg.length] } else { fresh_span(layout, leg, obstacles) };
        Some(Self { element: leg.element, ends: span.map(|station| leg.point(station)), is_again })
    }

    pub fn axis(&self) -> Vec3 {
        (self.ends[1] - self.ends[0]).normalize_or(Vec3::X)
    }

    pub fn middle(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    pub fn leg(&self, layout: &Layout) -> Option<Leg> {
        let track = Tracks::of(layout).through(self.element)?;
        Some(track.legs[track.leg_of(self.element)?].clone())
    }

    pub(super) fn extent(&self) -> Extent {
        if self.is_again { Extent::Refitted(self.ends) } else { Extent::Stretch(self.ends) }
    }
}

/// The legs beside one, and those beyond the slants beside it.
fn neighbours(track: &Track, index: usize) -> impl Iterator<Item = usize> {
    index.saturating_sub(2)..track.legs.len().min(index + 3)
}

/// An element's own leg. For a new fitting or a slant, the leg that it leads to.
fn leg_for(layout: &Layout, track: &Track, id: ElementId) -> Option<usize> {
    let own = track.leg_of(id);
    if !layout.building.is_part(id) || own.is_some_and(|index| alteration(layout, &track.legs[index]).is_some()) {
        return own;
    }
    let index = own.or(track.junction_of(id))?;
    let altered = neighbours(track, index).filter_map(|other| Some((other, alteration(layout, &track.legs[other])?)));
    let furthest = altered.filter(|(_, alteration)| *alteration > UNALTERED).max_by(|a, b| a.1.total_cmp(&b.1));
    furthest.map(|(other, _)| other).or(own)
}

/// The section that a leg has in its model.
pub(super) fn original_profile(layout: &Layout, leg: &Leg) -> Profile {
    let building = &layout.building;
    let origin = building.origin(leg.element);
    let element = building.element(origin);
    match element.spine {
        Some(spine) if spine.axis().dot(leg.axis()).abs() > PARALLEL => {
            building.profile(origin, &element.solid, spine.axis()).0
        }
        _ => leg.start.profile,
    }
}

/// How far a leg lies from its straight's own line, and how much its section differs. `None` for a slant.
fn alteration(layout: &Layout, leg: &Leg) -> Option<f64> {
    let spine = layout.building.element(layout.building.origin(leg.element)).spine?;
    let away = leg.across(leg.start.center - spine.ends[0]).length();
    let resized = leg.start.profile.size().distance(original_profile(layout, leg).size());
    (spine.axis().dot(leg.axis()).abs() > PARALLEL).then_some(away + resized)
}

fn fresh_span(layout: &Layout, leg: &Leg, obstacles: &[ElementId]) -> [f64; 2] {
    let middle = leg.length / 2.0;
    let half = (leg.start.profile.size() / 2.0 + leg.cover).extend(middle);
    let window = Obb { center: leg.point(middle), axes: leg.start.axes(), half };
    let met = obstacles.iter().filter_map(|&id| silhouette(layout.solid(id), &window));
    let corners: Vec<Vec3> = met.flat_map(|bounds| [bounds.min, bounds.max]).collect();
    if corners.is_empty() {
        return [-1.0, 1.0].map(|side| middle + side * USUAL_SHARE * middle);
    }
    let [first, last] = shadow_of(&corners, Vec3::Z);
    [(middle + first - PAST_OBSTACLE).max(0.0), (middle + last + PAST_OBSTACLE).min(leg.length)]
}
