//! The space that the two elements of a clash share: the hole that would have to be cut.

use crate::geometry::{Aabb, Obb, Pose, Quat, Solid, Vec3, degrees_from_turn, turn_from_degrees};
use crate::model::length::round_to;
use crate::narrow_phase::{Kind, shared_corners};
use serde::{Deserialize, Serialize};

/// A side has grown if it is longer by this share and by [`LEAST_CHANGE`], which is more than remeshing gives.
pub(super) const GROWTH_SHARE: f64 = 0.25;
pub(super) const LEAST_CHANGE: f64 = 0.01;
/// It has moved if it stands out by this share of a side, or by [`FURTHEST_TRAVEL`].
const TRAVEL_SHARE: f64 = 0.5;
pub(super) const FURTHEST_TRAVEL: f64 = 0.5;
/// Two elements that are only too close share what their boxes do, when those are grown by their distance and by this.
const AROUND_GAP: f64 = 0.1;
const DECIMALS: usize = 4;

/// The box round it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hole {
    pub center: [f64; 3],
    pub half_size: [f64; 3],
    /// In degrees about X, Y and Z.
    pub rotation: [f64; 3],
}

/// `size` is the depth or the distance of a clash of this kind.
fn corners(kind: Kind, size: f64, [a, b]: [&Solid; 2]) -> Vec<Vec3> {
    match kind {
        Kind::Duplicate => a.obb.corners().to_vec(),
        Kind::Clearance if size > 0.0 || (a.any_zone().is_none() && b.any_zone().is_none()) => {
            let [a, b] = [a, b].map(|solid| Solid::cuboid(solid.obb.grown(size + AROUND_GAP)));
            shared_corners(&a, &b)
        }
        _ => shared_corners(a, b),
    }
}

impl Hole {
    /// It lies square to whichever of the two gives the smaller box. `None` if they share nothing.
    pub fn between(kind: Kind, size: f64, solids: [&Solid; 2]) -> Option<Self> {
        let corners = corners(kind, size, solids);
        let first = *corners.first()?;
        let boxes = solids.map(|solid| {
            let frame = Obb { center: first, ..solid.obb };
            let bounds = Aabb::of(corners.iter().map(|&corner| frame.local_point(corner)));
            Obb { center: frame.world_point(bounds.center()), half: bounds.size() / 2.0, ..frame }
        });
        let volume = |obb: &Obb| (obb.half + LEAST_CHANGE).element_product();
        boxes.into_iter().min_by(|a, b| volume(a).total_cmp(&volume(b))).map(Self::of_box)
    }

    pub fn of_box(obb: Obb) -> Self {
        let angles = degrees_from_turn(Quat::from_mat3(&obb.axes));
        let [center, half_size, rotation] =
            [obb.center.into(), obb.half.into(), angles].map(|parts| parts.map(|part| round_to(part, DECIMALS)));
        Self { center, half_size, rotation }
    }

    /// Stands for a hole that was not recorded, and that may have changed since. It covers no clash.
    pub fn unknown(point: [f64; 3]) -> Self {
        Self { center: point, half_size: [0.0; 3], rotation: [0.0; 3] }
    }

    fn obb(&self) -> Obb {
        Obb::new(self.center.into(), self.half_size.into(), turn_from_degrees(self.rotation))
    }

    pub(super) fn placed(&self, motion: &Pose) -> Self {
        Self::of_box(self.obb().placed(motion))
    }

    /// Whether what the two share now is much the same as this, or a part of it.
    pub(super) fn covers(&self, kind: Kind, size: f64, solids: [&Solid; 2]) -> bool {
        let obb = self.obb();
        let now = Aabb::of(corners(kind, size, solids).into_iter().map(|corner| obb.local_point(corner)));
        if now.is_empty() {
            return true;
        }
        let sides = 2.0 * obb.half;
        let least = Vec3::splat(LEAST_CHANGE);
        let most_growth = (sides * GROWTH_SHARE).max(least);
        let most_travel = (sides * TRAVEL_SHARE).clamp(least, Vec3::splat(FURTHEST_TRAVEL));
        let overhang = now.max.max(-now.min) - obb.half;
        (now.size() - sides).cmple(most_growth).all() && overhang.cmple(most_travel).all()
    }
}
