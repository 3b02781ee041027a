//! The parts of a run as they stand: which they are, and their outside size.

use crate::geometry::Vec3;
use crate::model::network::{Fit, Graph, Link, ends};
use crate::model::{ElementId, Role, Section, Spine, Trade};
use crate::scene::layout::Layout;

/// A fitting up to this long is taken to be about as thick as it is long.
const LONGEST_FITTING: f64 = 1.0;
/// An in-line device that is longer than this is plant, which has no place in a wall.
const LONGEST_DEVICE: f64 = 0.75;
/// A damper with its frame and actuator is up to this much wider than its run.
const WIDEST_CASING: f64 = 0.3;
/// The two ends of a damper differ in size by no more than this factor.
const END_SPREAD: f64 = 1.3;

/// Whether it can pass through a wall or slab with its run. Files call anything from a damper to a terminal box a
/// controller, a valve or a proxy, so there the shape decides: a damper is short, and its two ends are alike.
pub fn is_part_of_run(layout: &Layout, id: ElementId) -> bool {
    let class = layout.building.class(id);
    let role = layout.building.element(id).role;
    let is_proxy = role == Role::Equipment && class.is("IfcBuildingElementProxy");
    if is_proxy || (class.is("IfcFlowController") && !class.is("IfcAirTerminalBox")) {
        let mut links = layout.links(id);
        links.retain(|link| link.joint.fit != Fit::Mounted);
        let [one, other] = links[..] else { return role == Role::Fitting };
        let [a, b] = [one, other].map(|link| radius_at(layout, id, link.at));
        let has_shape_of_damper = one.at.distance(other.at) <= LONGEST_DEVICE && a.max(b) <= a.min(b) * END_SPREAD;
        return has_shape_of_damper && (!is_proxy || is_no_more_than_its_run(layout, id, [one, other]));
    }
    !matches!(role, Role::Equipment | Role::Other) && !class.is("IfcJunctionBox")
}

/// Whether a run goes in at one side of it and out at the other, and is nearly as wide. A basin also has two like ends.
fn is_no_more_than_its_run(layout: &Layout, id: ElementId, [one, other]: [Link; 2]) -> bool {
    let obb = &layout.solid(id).obb;
    let is_between = (one.at - obb.center).dot(other.at - obb.center) < 0.0;
    let length = 2.0 * obb.radius((other.at - one.at).normalize_or(Vec3::X));
    is_between && length <= LONGEST_DEVICE && obb.sorted_sizes()[1] <= outside_size(layout, one.other) + WIDEST_CASING
}

pub fn straight_spine(layout: &Layout, id: ElementId) -> Option<Spine> {
    let element = layout.building.element(id);
    layout.edit(id).spine(element).filter(|spine| spine.cuffs.is_none())
}

pub fn section(layout: &Layout, id: ElementId) -> Option<Section> {
    Some(Section::of(layout.solid(id), straight_spine(layout, id)?.axis()))
}

/// That of the flat face which is nearest to a point.
fn radius_at(layout: &Layout, id: ElementId, point: Vec3) -> f64 {
    let solid = layout.solid(id);
    let faces = solid.shape.end_faces().iter().map(|face| face.placed(&solid.obb));
    faces.min_by(|a, b| a.center.distance(point).total_cmp(&b.center.distance(point))).map_or(0.0, |face| face.radius)
}

/// Whether it is a whole bent run in one element, which can cross one wall or slab at several places. The two rails of a
/// ladder tray would pass for that, so no tray counts.
pub fn is_long_and_bent(layout: &Layout, id: ElementId) -> bool {
    let is_long = 2.0 * layout.solid(id).obb.half.max_element() > LONGEST_FITTING;
    is_long && straight_spine(layout, id).is_none() && layout.building.element(id).trade != Trade::Electrical
}

/// About how wide it is across its run, at the most.
pub fn outside_size(layout: &Layout, id: ElementId) -> f64 {
    let [least, middle, most] = layout.solid(id).obb.sorted_sizes();
    let cuffs = layout.building.element(id).spine.and_then(|spine| spine.cuffs);
    match (section(layout, id), cuffs) {
        (Some(section), _) => section.width.max(section.height),
        (_, Some([first, second])) => 2.0 * first.max(second),
        _ if most <= LONGEST_FITTING => most,
        _ if !is_long_and_bent(layout, id) => middle.min(LONGEST_FITTING),
        _ => ends(layout, id).iter().map(|end| 2.0 * radius_at(layout, id, end.at)).reduce(f64::max).unwrap_or(least),
    }
}
