//! Which of two things gives way to the other.

use super::device::Device;
use super::may_move::MayMove;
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
    building.element(building.host_or_self(id)).role.is_part()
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

fn outranks(layout: &Layout, own: ElementId, other: ElementId) -> bool {
    let [own, other] = [own, other].map(|id| layout.building.host_or_self(id));
    let is_fed = |id: ElementId| layout.neighbours(id).next().is_some();
    match [own, other].map(|id| tier(layout, id)) {
        [Tier::Fixed, Tier::Fixed] => false,
        // A light goes anywhere, and a diffuser must take its duct along.
        [Tier::Device, Tier::Device] if is_fed(own) != is_fed(other) => is_fed(own),
        [first, second] if first == second => area(layout, own) > EQUAL_WITHIN * area(layout, other),
        [first, second] => first > second,
    }
}

/// Whether it would be out of turn for `own` to give way to `other`. A terminal that the user lets move has no such right.
pub fn has_right_of_way(layout: &Layout, own: ElementId, other: ElementId) -> bool {
    let is_free = layout.rules().fixes.moves_terminals && Device::of(layout, own) == Some(Device::Terminal);
    let meets_run = layout.building.element(layout.building.host_or_self(other)).role.is_part();
    outranks(layout, own, other) && !(is_free && meets_run)
}

impl MayMove {
    /// Whether a fix could move it.
    pub fn may_give_way(self, layout: &Layout, id: ElementId) -> bool {
        !is_fixed(layout, id) && !self.holds(layout, layout.building.host_or_self(id))
    }

    /// As [`yielder_first`], but with the other one first if only that may move.
    pub fn yielder_first(self, layout: &Layout, clash: Pair) -> [ElementId; 2] {
        let [first, second] = yielder_first(layout, clash);
        let is_turned = !self.may_give_way(layout, first) && self.may_give_way(layout, second);
        if is_turned { [second, first] } else { [first, second] }
    }
}

/// The two elements, with the one that should give way first.
pub fn yielder_first(layout: &Layout, clash: Pair) -> [ElementId; 2] {
    let [first, second] = layout.building.movable_first(clash);
    if outranks(layout, first, second) { [second, first] } else { [first, second] }
}

pub fn is_fixed(layout: &Layout, id: ElementId) -> bool {
    tier(layout, layout.building.host_or_self(id)) == Tier::Fixed
}
