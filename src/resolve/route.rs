//! Route checks: what an element would hit if it were carried along some legs.

use crate::geometry::sweep::{self, Impact};
use crate::geometry::{Solid, Vec3};
use crate::model::ElementId;
use crate::narrow_phase::{self, Kind, Limits};
use crate::scene::Layout;

#[derive(Clone, Debug)]
pub struct Hit {
    pub element: ElementId,
    pub leg: usize,
    /// Its distance is the travel to first touch, added up over the legs.
    pub impact: Impact,
}

/// The first hit on each obstacle, nearest first. Every element is an obstacle, whatever the rules,
/// but for the mover's own insulation.
pub fn hits(layout: &Layout, id: ElementId, legs: &[Vec3]) -> Vec<Hit> {
    let (building, tolerance) = (&layout.building, layout.checker.rules.limits.tolerance);
    let (mut solid, mut travelled, mut found) = (layout.solid(id).clone(), 0.0, Vec::<Hit>::new());
    for (leg, &by) in legs.iter().enumerate() {
        for element in layout.near(&solid.obb.aabb().swept(by)) {
            if building.host_or_self(element) != building.host_or_self(id)
                && found.iter().all(|hit| hit.element != element)
                && let Some(impact) = impact(&solid, by, layout.solid(element), tolerance)
            {
                found.push(Hit { element, leg, impact: Impact { distance: travelled + impact.distance, ..impact } });
            }
        }
        solid = solid.moved(by);
        travelled += by.length();
    }
    found.sort_by(|a, b| a.impact.distance.total_cmp(&b.impact.distance));
    found
}

/// An obstacle that the mover is in already is a hit only if the move takes it deeper.
fn impact(mover: &Solid, by: Vec3, obstacle: &Solid, tolerance: f64) -> Option<Impact> {
    if narrow_phase::verdict(mover, obstacle, false, Limits { tolerance, clearance: 0.0 }).is_none() {
        return sweep::first_impact(mover, by, obstacle, tolerance);
    }
    let measure = narrow_phase::measure(mover, obstacle, Kind::Hard);
    let normal = measure.escape?.try_normalize()?;
    (by.dot(normal) < -tolerance).then(|| Impact { distance: 0.0, normal, region: vec![measure.point] })
}
