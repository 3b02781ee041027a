//! A corridor in cross-section: the parallel runs in it as rectangles, with what is fixed round them.

use super::reroute::{Leg, Tracks};
use crate::geometry::{Aabb, Mat3, Obb, Vec2, Vec3, across, silhouette};
use crate::model::ElementId;
use crate::scene::Layout;

/// The cosine of about 2°.
const PARALLEL: f64 = 0.9994;
/// A straight whose axis rises by more than this is no part of a corridor.
const LEVEL: f64 = 0.1;

/// In a cross-section: X is to the side and Y is up, from the corridor's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rectangle {
    pub fn moved(&self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Whether it comes within `gap` of the other on a straight way `by` so much.
    pub fn sweeps(&self, by: Vec2, other: &Self, gap: f64) -> bool {
        let lowest = other.min - self.max - gap;
        let highest = other.max - self.min + gap;
        let mut shares = [0.0, 1.0];
        for axis in 0..2 {
            let [first, second] = [lowest[axis], highest[axis]].map(|shift| shift / by[axis]);
            shares = [first.min(second).max(shares[0]), first.max(second).min(shares[1])];
        }
        shares[0] < shares[1]
    }

    /// Whether the two have less than `gap` between them.
    pub fn is_within(&self, other: &Self, gap: f64) -> bool {
        (self.min - gap).cmplt(other.max).all() && (other.min - gap).cmplt(self.max).all()
    }
}

/// A stretch of a corridor.
#[derive(Clone, Copy, Debug)]
pub struct Corridor {
    origin: Vec3,
    /// To the side, up, and along it.
    axes: Mat3,
}

impl Corridor {
    /// The one that a level straight lies in, at the station of `point`.
    pub fn along(leg: &Leg, point: Vec3) -> Option<Self> {
        if leg.axis().z.abs() >= LEVEL {
            return None;
        }
        let along = leg.axis().with_z(0.0).try_normalize()?;
        let side = across(along)[0];
        Some(Self { origin: leg.point(leg.station(point)), axes: Mat3::from_cols(side, Vec3::Z, side.cross(Vec3::Z)) })
    }

    pub fn axis(&self) -> Vec3 {
        self.axes.z_axis
    }

    /// A shift within the cross-section, in the world.
    pub fn shift(&self, by: Vec2) -> Vec3 {
        self.axes * by.extend(0.0)
    }

    /// A straight with its insulation. `None` unless it runs along the corridor, and passes its origin.
    pub fn section_of(&self, leg: &Leg) -> Option<Rectangle> {
        let station = leg.station(self.origin);
        if leg.axis().dot(self.axis()).abs() < PARALLEL || !(0.0..=leg.length).contains(&station) {
            return None;
        }
        let middle = (self.axes.transpose() * (leg.point(station) - self.origin)).truncate();
        let half = Vec2::new(leg.start.depth(self.axes.x_axis), leg.start.depth(Vec3::Z)) / 2.0 + leg.cover;
        Some(Rectangle { min: middle - half, max: middle + half })
    }

    /// The box over `within`, from `half_length` before the origin to as far beyond.
    pub fn window(&self, within: &Rectangle, half_length: f64) -> Obb {
        let half = ((within.max - within.min) / 2.0).extend(half_length);
        Obb { center: self.origin + self.shift(within.min.midpoint(within.max)), axes: self.axes, half }
    }

    /// What an element takes up of a window.
    pub fn outline_of(&self, layout: &Layout, id: ElementId, window: &Obb) -> Option<Rectangle> {
        let Aabb { min, max } = silhouette(layout.solid(id), window)?;
        let middle = (self.axes.transpose() * (window.center - self.origin)).truncate();
        Some(Rectangle { min: min.truncate(), max: max.truncate() }.moved(middle))
    }
}

/// The leg that an element is, if it is a straight or its insulation.
pub fn leg_of(tracks: &mut Tracks, layout: &Layout, id: ElementId) -> Option<Leg> {
    let track = tracks.through(id)?;
    Some(track.legs[track.leg_of(layout.building.host_or_self(id))?].clone())
}
