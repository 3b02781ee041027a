//! Which of two things gives way to the other.

use crate::model::network::Graph;
use crate::model::{ElementId, Pair, Role, Trade};
use crate::scene::Layout;

/// Sections whose areas are within this factor are equals.
const EQUAL_WITHIN: f64 = 1.15;

/// Those that come first give way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Flexible,
    Tray,
    /// Ducts and pressure pipes, among which the smaller gives way.
    Pressure,
    Drain,
    Device,
    Fixed,
}

/// Whether it is a pipe that must keep its fall.
pub(super) fn is_drain(layout: &Layout, id: ElementId) -> bool {
    let building = &layout.building;
    building.element(building.carrier(id)).role.is_part()
        && building.keeps_its_fall(id, layout.rules().fixes.drain_fall)
}

fn tier(layout: &Layout, id: ElementId) -> Tier {
    let element = layout.building.element(id);
    match element.role {
        _ if layout.is_locked(id) || element.trade.is_fabric() || element.solid.is_zone() => Tier::Fixed,
        Role::Equipment | Role::Other | Role::Insulation => Tier::Device,
        _ if is_drain(layout, id) => Tier::Drain,
        Role::Flexible => Tier::Flexible,
        _ if element.trade == Trade::Electrical => Tier::Tray,
        _ => Tier::Pressure,
    }
}

/// That of a straight's section. A fitting counts as the largest straight that it is joined to.
pub fn area(layout: &Layout, id: ElementId) -> f64 {
    let of_straight = |id: ElementId| layout.building.element(id).size.map(|size| size.width * size.height);
    let of_neighbours = || layout.neighbours(id).filter_map(of_straight).reduce(f64::max);
    let [least, middle, _] = layout.solid(id).obb.sorted_sizes();
    of_straight(id).or_else(of_neighbours).unwrap_or(least * middle)
}

/// Whether `own` has the right of way over `other`.
pub fn outranks(layout: &Layout, own: ElementId, other: ElementId) -> bool {
    let [own, other] = [own, other].map(|id| layout.building.carrier(id));
    match [own, other].map(|id| tier(layout, id)) {
        [Tier::Fixed, Tier::Fixed] => false,
        [first, second] if first == second => area(layout, own) > EQUAL_WITHIN * area(layout, other),
        [first, second] => first > second,
    }
}

/// The two elements, with the one that should give way first.
pub fn yielder_first(layout: &Layout, clash: Pair) -> [ElementId; 2] {
    let [first, second] = layout.building.movable_first(clash);
    if outranks(layout, first, second) { [second, first] } else { [first, second] }
}

pub fn is_fixed(layout: &Layout, id: ElementId) -> bool {
    tier(layout, layout.building.carrier(id)) == Tier::Fixed
}
