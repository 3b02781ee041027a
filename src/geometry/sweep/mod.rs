//! Solids that move in a straight line. Every test here is continuous: nothing is sampled.

pub mod edges;
mod impact;
pub mod meshes;
pub mod passage;
pub mod volume;

use super::{Obb, Quat, SKIN, Solid, Vec3, convex_sat, sat};
pub use impact::Impact;

/// The convex sweep tries every pair of edges, so a larger solid goes through its hierarchy instead.
const MOST_CONVEX_TRIANGLES: usize = 64;

/// Where `mover` first runs into `obstacle` on its way along `by`. Sliding along it, or grazing it
/// by no more than `tolerance`, is no impact.
pub fn first_impact(mover: &Solid, by: Vec3, obstacle: &Solid, tolerance: f64) -> Option<Impact> {
    let direction = by.try_normalize()?;
    let graze = tolerance.max(SKIN);
    let stays_apart = |shadows: sat::Shadows| {
        let travel = shadows.direction.dot(by);
        let swept = [shadows.a[0] + travel.min(0.0), shadows.a[1] + travel.max(0.0)];
        sat::Shadows { a: swept, ..shadows }.push() <= graze
    };
    if sat::shadows(&mover.obb, &obstacle.obb, sat::AxisSet::Space).any(stays_apart) {
        return None;
    }
    let small = |solid: &Solid| solid.shape.triangles.len() <= MOST_CONVEX_TRIANGLES;
    if small(mover)
        && small(obstacle)
        && let (Some(a), Some(b)) = (mover.convex(), obstacle.convex())
    {
        if !volume::SweptVolume::new(&a, by).meets(&b) {
            return None;
        }
        // The plain convex method holds for a clean hit. Resting, sliding and grazing need the tolerance.
        let runs_in = |impact: &Impact| {
            let closing = -impact.normal.dot(direction);
            let left = by.length() - impact.distance;
            let further = direction * (impact.distance + left.min(2.0 * graze / closing.max(1e-9)));
            let frame = Obb::new(further, Vec3::ZERO, Quat::IDENTITY);
            impact.distance > SKIN && convex_sat::shadows(&a, &frame, &b).all(|shadows| shadows.push() > graze)
        };
        if let Some(impact) = edges::first_impact(&a, by, &b).filter(runs_in) {
            return Some(impact);
        }
    }
    meshes::first_impact(mover, direction, by.length(), obstacle, graze)
}

#[cfg(test)]
mod tests;
