//! Which of two things gives way to the other.

use crate::model::trades::vocabulary::has_word;
use crate::model::{ElementId, Pair, Role, Section, Trade};
use crate::scene::Layout;

const DRAIN_WORDS: &str = "drain drainage sewage sewer sanitary soil waste wastewater rainwater rain storm stormwater \
    condensate abwasser* schmutzwasser* regenwasser* kondensat* riool* riolering* hwa vwa saneamiento pluvial usees";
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

/// Whether it is a pipe that runs by gravity, as its system or its fall says.
pub(super) fn is_drain(layout: &Layout, id: ElementId) -> bool {
    let building = &layout.building;
    let id = building.origin(building.carrier(id));
    let element = building.element(id);
    let is_pipe = element.trade == Trade::Pipes || building.class(id).is("IfcPipeSegment");
    let [least, most] = layout.rules().fixes.drain_fall;
    let fall = element.spine.filter(|_| element.role == Role::Straight).map(|spine| {
        let axis = spine.axis();
        100.0 * axis.z.abs() / axis.truncate().length()
    });
    let falls = fall.is_some_and(|fall| (least - 1e-6..=most + 1e-6).contains(&fall));
    is_pipe && element.role != Role::Equipment && (falls || has_word(&building.facts(id).system, DRAIN_WORDS))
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
    let of_straight = |id: ElementId| {
        let element = layout.building.element(id);
        let section = Section::of(&element.solid, element.spine.filter(|_| element.role == Role::Straight)?.axis());
        Some(section.width * section.height)
    };
    let of_neighbours =
        || layout.intact_joints(id).filter_map(|(_, joint)| of_straight(joint.other(id))).reduce(f64::max);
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
