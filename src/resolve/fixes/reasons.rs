//! Choosing, of all that has stopped a search, what says best why some clashes have no fix.

use crate::geometry::Aabb;
use crate::model::{Construct, Pair};
use crate::resolve::{Cause, Limit};
use crate::scene::Layout;

const MOST_REASONS: usize = 3;

/// The most telling first. Among equals, what stands nearest to the clashes comes first, to the nearest metre.
pub fn reasons(layout: &Layout, limits: &[Limit], clashes: &[Pair]) -> Vec<Limit> {
    let meetings =
        clashes.iter().map(|&[a, b]| layout.solid(a).reach().intersection(&layout.solid(b).reach()).center());
    let place = Aabb::of(meetings).center();
    let mut limits = limits.to_vec();
    limits.sort_by_cached_key(|limit| {
        (vagueness(layout, limit, clashes), layout.solid(limit.element).reach().distance_to(place) as u32)
    });
    let origin = |limit: &Limit| layout.building.origin(limit.element);
    let mut reasons: Vec<Limit> = Vec::new();
    for limit in limits {
        if reasons.len() < MOST_REASONS && reasons.iter().all(|known| origin(known) != origin(&limit)) {
            reasons.push(limit);
        }
    }
    reasons
}

/// The less a limit says, the greater.
fn vagueness(layout: &Layout, limit: &Limit, clashes: &[Pair]) -> u8 {
    let construct = layout.building.element(limit.element).construct;
    let is_own_obstacle = clashes.iter().flatten().any(|&id| id == limit.element);
    let is_at_column =
        |clash: &Pair| clash.iter().any(|&id| layout.building.element(id).construct == Construct::Column);
    match limit.cause {
        Cause::NotAllowed => 0,
        // Nobody expects a run to pass through a slab, or under a column.
        Cause::Jumps | Cause::InTheWay if matches!(construct, Construct::Slab | Construct::Roof) => 6,
        Cause::Headroom | Cause::OffLevel if clashes.iter().all(is_at_column) => 6,
        cause if cause.is_contact() && is_own_obstacle => 5,
        Cause::Jumps | Cause::OffLevel => 2,
        Cause::NoRoom | Cause::NoStock | Cause::TooShort | Cause::OffHost => 3,
        Cause::OutOfReach | Cause::Stays => 4,
        _ => 1,
    }
}
