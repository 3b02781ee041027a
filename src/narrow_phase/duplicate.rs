//! Whether two solids are the same one twice.

use crate::geometry::triangle::centroid;
use crate::geometry::{SKIN, Solid};
use std::sync::Arc;

/// Boxes fitted to two triangulations of one solid can differ, but not by this share of their size.
const BOX_SLACK: f64 = 0.25;

/// Whether the boxes are alike enough for [`same_solid`] to be worth asking.
pub fn may_be_same(a: &Solid, b: &Solid, tolerance: f64) -> bool {
    let (size_a, size_b) = (a.obb.half.length(), b.obb.half.length());
    let slack = BOX_SLACK * size_a.max(size_b) + 2.0 * tolerance;
    a.obb.center.distance(b.obb.center) <= slack && (size_a - size_b).abs() <= slack
}

/// Whether each surface lies within `tolerance` of the other, however the two are triangulated.
pub(super) fn same_solid(a: &Solid, b: &Solid, tolerance: f64) -> bool {
    if !may_be_same(a, b, tolerance) {
        return false;
    }
    if a.obb == b.obb && Arc::ptr_eq(&a.shape, &b.shape) {
        return true;
    }
    let lies_on = |one: &Solid, other: &Solid| {
        let mut samples = one.vertices().chain(one.triangles().map(|triangle| centroid(&triangle)));
        samples.all(|point| other.closest_surface_point(point).distance(point) <= tolerance)
    };
    let (bounds_a, bounds_b) = (a.tight_bounds(), b.tight_bounds());
    // Two thin sheets laid on each other are within the tolerance everywhere, yet are two things.
    let same_place = bounds_a.grown(SKIN).contains(bounds_b.center());
    same_place && bounds_a.difference(&bounds_b) <= tolerance && lies_on(a, b) && lies_on(b, a)
}
