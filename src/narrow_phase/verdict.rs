//! Whether two solids clash, and how.

use super::{duplicate, escape, probe, zone};
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::sat::{self, AxisSet};
use crate::geometry::{Form, SKIN, Solid, Substance, convex_sat};
use serde::{Deserialize, Serialize};

/// A length within this of a limit counts as at the limit, so rounding never decides a verdict.
pub(super) const AT_LIMIT: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Hard,
    Clearance,
    Duplicate,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Hard, Self::Clearance, Self::Duplicate];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hard => "hard",
            Self::Clearance => "clearance",
            Self::Duplicate => "duplicate",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// How far two solids may reach into each other and still only touch.
    pub tolerance: f64,
    /// How far apart they must stay. Zero lets them touch.
    pub clearance: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { tolerance: 0.001, clearance: 0.0 }
    }
}

impl Limits {
    /// The same tolerance, with no clearance.
    pub fn touching(self) -> Self {
        Self { clearance: 0.0, ..self }
    }

    /// The depth above which a pair is hard.
    pub(super) fn hard_above(&self) -> f64 {
        self.tolerance + AT_LIMIT
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub kind: Kind,
    /// A depth that is proven without measuring: no move shorter than this frees the pair.
    pub at_least: f64,
}

/// Whether two solids clash. It stops as soon as it knows; [`measure`](super::measure()) gives the sizes.
pub fn verdict(a: &Solid, b: &Solid, same_class: bool, limits: Limits) -> Option<Verdict> {
    let are_material = !a.is_zone() && !b.is_zone();
    let of_zones = || {
        let is_entered = |[a, b]: [Solid; 2]| {
            let (a, b, _) = in_order(&a, &b);
            hard_depth(a, b, limits.hard_above()).is_some()
        };
        zone::intrusions(a, b).any(is_entered).then_some(Verdict { kind: Kind::Clearance, at_least: 0.0 })
    };
    are_material.then(|| of_material(a, b, same_class, limits)).flatten().or_else(of_zones)
}

fn of_material(a: &Solid, b: &Solid, same_class: bool, limits: Limits) -> Option<Verdict> {
    let (a, b, _) = in_order(a, b);
    if same_class && duplicate::same_solid(a, b, limits.hard_above()) {
        return Some(Verdict { kind: Kind::Duplicate, at_least: 0.0 });
    }
    if let Some(at_least) = hard_depth(a, b, limits.hard_above()) {
        return Some(Verdict { kind: Kind::Hard, at_least });
    }
    let required = limits.clearance - AT_LIMIT;
    let too_close = required > 0.0
        && sat::pushes_exceed(&a.obb, &b.obb, axis_set(a, b), -required)
        && (MeshPair::new(a, b).closest_points(required, required).is_some() || penetrates(a, b));
    too_close.then_some(Verdict { kind: Kind::Clearance, at_least: 0.0 })
}

/// Whether two solids share any material at all, whatever the tolerance.
pub fn penetrates(a: &Solid, b: &Solid) -> bool {
    sat::pushes_exceed(&a.obb, &b.obb, axis_set(a, b), SKIN) && probe::penetrates(&MeshPair::new(a, b))
}

/// Whether either mesh lacks a proper inside, so that a verdict on it rests on a guessed one.
pub fn is_approximate(a: &Solid, b: &Solid) -> bool {
    [a, b].iter().any(|solid| {
        solid.shape.form == Form::Mesh && solid.shape.substance != Substance::Sheet && !solid.shape.mesh().is_closed()
    })
}

/// A proven depth, if the pair is hard.
fn hard_depth(a: &Solid, b: &Solid, tolerance: f64) -> Option<f64> {
    let set = axis_set(a, b);
    if !sat::pushes_exceed(&a.obb, &b.obb, set, tolerance) {
        return None;
    }
    if both_boxes(a, b) {
        return Some(sat::least_push(sat::shadows(&a.obb, &b.obb, set)).0.push());
    }
    let pair = MeshPair::new(a, b);
    if let (Some(convex_a), Some(convex_b)) = (a.shape.convex(), b.shape.convex()) {
        let mut pushes = convex_sat::shadows(convex_a, &pair.a_frame, convex_b).map(|shadows| shadows.push());
        return pushes.try_fold(f64::INFINITY, |least, push| (push > tolerance).then_some(least.min(push)));
    }
    let tolerance = tolerance.max(SKIN);
    let evidence = probe::gather(&pair, tolerance);
    if evidence.reach > tolerance && evidence.proven {
        return Some(evidence.reach);
    }
    let suspect = evidence.reach > tolerance || evidence.passes_through;
    (suspect && escape::shortest(&pair, tolerance).is_none()).then_some(tolerance)
}

pub(super) fn both_boxes(a: &Solid, b: &Solid) -> bool {
    a.shape.form != Form::Mesh && b.shape.form != Form::Mesh
}

pub fn axis_set(a: &Solid, b: &Solid) -> AxisSet {
    if a.shape.form == Form::Plan && b.shape.form == Form::Plan { AxisSet::Plan } else { AxisSet::Space }
}

/// Puts a pair in an order that depends on the solids alone, so that no result depends on the order
/// of files or elements. The flag says whether they were swapped.
pub(super) fn in_order<'a>(a: &'a Solid, b: &'a Solid) -> (&'a Solid, &'a Solid, bool) {
    let key =
        |solid: &Solid| (solid.shape.triangles.len(), solid.obb.half.element_sum() as f32, solid.obb.center.to_array());
    if key(a) < key(b) { (b, a, true) } else { (a, b, false) }
}
