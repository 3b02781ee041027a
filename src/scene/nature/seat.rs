//! Whether a terminal or device sits in the one wall or slab that carries it.

use super::host_faces::{HostFaces, flat_hosts_near};
use super::reason::{Reason, Witnesses};
use crate::geometry::{Obb, across};
use crate::model::network::Graph;
use crate::model::{Construct, ElementId, Trade};
use crate::scene::layout::Layout;

/// A wall or slab within this distance of a device may be what it is mounted on.
const TOUCHING: f64 = 0.01;
/// A device may stand this far out of the back of a wall, and its face lie this far under the front.
const MOST_BEHIND: f64 = 0.03;
/// A wall or slab up to this thick is a lining, which any device goes right through.
const LINING: f64 = 0.06;
/// A box or a sensor up to this size can be cast in.
const LARGEST_CAST_IN: f64 = 0.3;
/// What stands out of a wall by more than this, and is slender, only pokes into it.
const SHALLOW: f64 = 0.56;
const SLENDER: f64 = 3.0;
/// Equipment that is deeper than this is plant, which is never built in.
const DEEPEST_DEVICE: f64 = 0.6;
/// Plant may be sunk this far into the floor that it stands on.
const MOST_SUNK: f64 = 0.05;
/// The layers of one wall or floor, each an element of its own, are no further apart than this.
const WIDEST_CAVITY: f64 = 0.1;

/// A wall or slab that the device lies against or in.
struct Seat {
    host: ElementId,
    faces: HostFaces,
    /// The device is let into a ceiling, which settles what carries it.
    is_recessed: bool,
    /// The device stands on it, whatever else it is against.
    is_underfoot: bool,
    /// The area that the device turns to the wall or slab.
    area: f64,
}

pub fn judge(layout: &Layout, device: ElementId, host: ElementId, gap: f64, rests_on: &mut Witnesses) -> Reason {
    let Some(own) = seat(layout, device, host, gap, rests_on) else { return Reason::NotCarried };
    if own.is_underfoot {
        return Reason::Sits;
    }
    let near = flat_hosts_near(layout, &layout.solid(device).obb.aabb().grown(TOUCHING));
    let others: Vec<ElementId> = near.filter(|&other| other != host).collect();
    rests_on.extend(others.iter().copied());
    let is_better = |other: &Seat| (other.is_recessed, other.area) > (own.is_recessed, own.area);
    let mut rivals = others.into_iter().filter_map(|other| seat(layout, device, other, 0.0, rests_on));
    if rivals.any(|other| is_better(&other) && !are_layers(layout, device, &own, &other)) {
        Reason::CarriedElsewhere
    } else {
        Reason::Sits
    }
}

/// Whether the two are layers of one wall or floor. A suspended ceiling is no layer of the slab above it.
fn are_layers(layout: &Layout, device: ElementId, a: &Seat, b: &Seat) -> bool {
    let center = layout.solid(device).obb.center;
    let between = a.faces.onto_middle(center).distance(b.faces.onto_middle(center));
    let cavity = between - (a.faces.thickness() + b.faces.thickness()) / 2.0;
    let has_ceiling = [a, b].iter().any(|seat| layout.building.element(seat.host).construct == Construct::Ceiling);
    a.faces.lies_like(&b.faces) && cavity <= if has_ceiling { TOUCHING } else { WIDEST_CAVITY }
}

/// How the device would sit in `host`, if it can be said to.
fn seat(layout: &Layout, device: ElementId, host: ElementId, gap: f64, rests_on: &mut Witnesses) -> Option<Seat> {
    let obb = &layout.solid(device).obb;
    let solid = layout.solid(host);
    let faces =
        HostFaces::of_flat(solid).or_else(|| HostFaces::at(solid, solid.closest_surface_point(obb.center), 0.0))?;
    let overhangs = faces.overhangs(obb);
    if overhangs.iter().any(|overhang| *overhang < -(faces.thickness() + gap + TOUCHING)) {
        return None;
    }
    let [width, height] = face(obb, &faces);
    let is_ceiling = layout.building.element(host).construct == Construct::Ceiling;
    let is_level = faces.normal.z > 0.5;
    let depth = 2.0 * obb.radius(faces.normal);
    let is_underfoot =
        is_level && !is_ceiling && overhangs[1] > MOST_SUNK && overhangs[0] + faces.thickness() <= MOST_SUNK;
    let fits = if is_plant(layout, device, depth) {
        is_underfoot
    } else if is_ceiling {
        // What only rests on the back of a ceiling, or grazes it, is not carried by it.
        overhangs[0] > -faces.thickness().min(LINING) + TOUCHING.min(faces.thickness() / 2.0)
    } else {
        let [back, front] = [overhangs[0].min(overhangs[1]), overhangs[0].max(overhangs[1])];
        let is_through = faces.thickness() > LINING && back > if is_level { -TOUCHING } else { MOST_BEHIND };
        let is_buried = front < -MOST_BEHIND && width.max(height) > LARGEST_CAST_IN;
        let is_slender = depth > SHALLOW && depth > SLENDER * width.min(height);
        let only_pokes = !is_level && is_slender && !layout.building.class(device).is("IfcSanitaryTerminal");
        !is_buried && !only_pokes && (!is_through || is_fed_through(layout, device, is_level))
    };
    let is_over_it =
        fits && (faces.spans(solid, obb.center, width.max(height)) || faces.goes_on_at(layout, obb.center, rests_on));
    let is_recessed = is_ceiling && overhangs[1] > TOUCHING - faces.thickness();
    is_over_it.then_some(Seat { host, faces, is_recessed, is_underfoot, area: rounded_area(width * height) })
}

/// Whether it is made to go right through: a grille in a wall, a drain, a cowl, or whatever a run feeds from behind.
fn is_fed_through(layout: &Layout, device: ElementId, is_level: bool) -> bool {
    let class = layout.building.class(device);
    class.is_any(&["IfcWasteTerminal", "IfcStackTerminal"])
        || (!is_level && layout.building.element(device).trade == Trade::Ducts)
        || (layout.neighbours(device).next().is_some() && !class.is("IfcSanitaryTerminal"))
}

/// To a square centimetre, so that rounding never chooses between two parallel walls and slabs.
fn rounded_area(area: f64) -> f64 {
    (area * 1e4).round()
}

/// The size of a box as it is seen from the wall or slab.
fn face(obb: &Obb, faces: &HostFaces) -> [f64; 2] {
    let facing = obb.local_direction(faces.normal).abs();
    if facing.max_element() > 0.99 {
        return [1, 2].map(|step| 2.0 * obb.half[(facing.max_position() + step) % 3]);
    }
    across(faces.normal).map(|way| 2.0 * obb.radius(way))
}

/// A machine, or a unit in the line of a duct, as against what is made to be built in.
pub(super) fn is_plant(layout: &Layout, device: ElementId, depth: f64) -> bool {
    let class = layout.building.class(device);
    let is_in_duct = layout.building.element(device).trade == Trade::Ducts && layout.neighbours(device).count() > 1;
    let is_terminal = class.is_any(&["IfcFlowTerminal", "IfcDistributionControlElement"]);
    !is_terminal && (depth > DEEPEST_DEVICE || is_in_duct || class.is("IfcAirTerminalBox"))
}
