//! The parts of a run as they stand: their ends, their girth and their neighbours.

use crate::geometry::faces::FlatFace;
use crate::geometry::{Form, Vec3};
use crate::model::{ElementId, Role, Section, Spine, Trade};
use crate::scene::layout::Layout;
use smallvec::SmallVec;

/// A fitting up to this long is taken to be about as thick as it is long.
const LONGEST_FITTING: f64 = 1.0;
/// An in-line device that is longer than this is plant, which has no place in a wall.
const LONGEST_DEVICE: f64 = 0.75;
/// The mouths of one part differ in size by no more than this factor. Larger flat faces are its sides.
const MOUTH_SPREAD: f64 = 1.3;
/// A fitting that is thinner than this share of its width, as a cap or a flange is, has its mouths on its broad sides.
const PLATE: f64 = 0.25;
/// After a bend, a mouth is at least this share of its radius on from the last.
const LEAST_BEND: f64 = 0.4;
/// Mouths within about 25° of opposite face each other.
const FACING: f64 = -0.9;

/// Whether it can pass through a sheet with its run. Files call anything from a damper to a terminal box a
/// controller or a valve, so there the shape decides: a damper is short, and its two mouths are alike.
pub fn is_part_of_run(layout: &Layout, id: ElementId) -> bool {
    let class = layout.building.class(id);
    let role = layout.building.element(id).role;
    if class.is("IfcFlowController") && !class.is("IfcAirTerminalBox") {
        return match &joints(layout, id)[..] {
            [(_, one), (_, other)] => {
                let mouths = mouths(layout, id);
                let [a, b] = [one, other].map(|joint| nearest(&mouths, *joint).map_or(0.0, |mouth| mouth.radius));
                one.distance(*other) <= LONGEST_DEVICE && a.max(b) <= a.min(b) * MOUTH_SPREAD
            }
            _ => role == Role::Fitting,
        };
    }
    !matches!(role, Role::Equipment | Role::Other) && !class.is("IfcJunctionBox")
}

/// What it is joined to now, each with the place of the joint.
pub fn joints(layout: &Layout, id: ElementId) -> SmallVec<[(ElementId, Vec3); 4]> {
    layout.intact_joints(id).map(|(_, joint)| (joint.other(id), layout.point(id, joint.point_on(id)))).collect()
}

pub fn straight_spine(layout: &Layout, id: ElementId) -> Option<Spine> {
    let element = layout.building.element(id);
    layout.edit(id).spine(element).filter(|spine| spine.cuffs.is_none())
}

pub fn section(layout: &Layout, id: ElementId) -> Option<Section> {
    Some(Section::of(layout.solid(id), straight_spine(layout, id)?.axis()))
}

/// The faces by which it could be joined to something, with their normals pointing out.
pub fn mouths(layout: &Layout, id: ElementId) -> Vec<FlatFace> {
    if let Some((spine, section)) = straight_spine(layout, id).zip(section(layout, id)) {
        let radius = section.width.max(section.height) / 2.0;
        let mouth = |end: usize, normal: Vec3| FlatFace { center: spine.ends[end], normal, radius };
        return vec![mouth(0, -spine.axis()), mouth(1, spine.axis())];
    }
    let solid = layout.solid(id);
    let in_world = |face: FlatFace| FlatFace {
        center: solid.obb.world_point(face.center),
        normal: solid.obb.axes * face.normal,
        radius: face.radius,
    };
    solid.shape.end_faces().iter().copied().map(in_world).collect()
}

/// Points on its centre line at which its run goes on or ends.
pub fn ends(layout: &Layout, id: ElementId) -> SmallVec<[Vec3; 4]> {
    if let Some(spine) = layout.edit(id).spine(layout.building.element(id)) {
        return spine.ends.into_iter().collect();
    }
    let mut ends: SmallVec<[Vec3; 4]> = joints(layout, id).into_iter().map(|(_, point)| point).collect();
    if ends.len() > 1 {
        return ends;
    }
    let obb = &layout.solid(id).obb;
    let [thickness, width, length] = obb.sorted_sizes();
    let is_tray = layout.building.element(id).trade == Trade::Electrical;
    if is_tray && length > LONGEST_FITTING && width <= LONGEST_FITTING {
        // A ladder's rungs keep it from counting as a straight, and it has no face across its end.
        let reach = obb.axis(obb.half.max_position()) * length / 2.0;
        return [obb.center - reach, obb.center + reach].into_iter().collect();
    }
    let mut mouths = mouths(layout, id);
    mouths.sort_by(|a, b| a.radius.total_cmp(&b.radius));
    let of_plate = mouths.last().copied().filter(|_| !is_tray && thickness < PLATE * width);
    let known = ends.first().and_then(|&joint| nearest(&mouths, joint)).or(of_plate);
    let Some(usual) = known.or(mouths.get(mouths.len().saturating_sub(1) / 2).copied()) else { return ends };
    // The flat sides of an end cap or a plain box are no mouths.
    let is_side = |mouth: &FlatFace| {
        let is_close = (mouth.center - usual.center).dot(usual.normal).abs() < usual.radius * LEAST_BEND;
        let is_across = mouth.normal.dot(usual.normal).abs() < -FACING;
        known.is_some() && is_across && (is_close || layout.solid(id).shape.form != Form::Mesh)
    };
    mouths.retain(|mouth| mouth.radius <= usual.radius * MOUTH_SPREAD && !is_side(mouth));
    ends.extend(mouths.into_iter().map(|mouth| mouth.center));
    ends
}

fn nearest(mouths: &[FlatFace], point: Vec3) -> Option<FlatFace> {
    mouths.iter().copied().min_by(|a, b| a.center.distance(point).total_cmp(&b.center.distance(point)))
}

/// Whether it is a whole bent run in one element, which can cross one sheet at several places. The two rails of a
/// ladder tray would pass for that, so no tray counts.
pub fn is_long_and_bent(layout: &Layout, id: ElementId) -> bool {
    let is_long = 2.0 * layout.solid(id).obb.half.max_element() > LONGEST_FITTING;
    is_long && straight_spine(layout, id).is_none() && layout.building.element(id).trade != Trade::Electrical
}

/// About how wide it is across its run, at the most.
pub fn girth(layout: &Layout, id: ElementId) -> f64 {
    let [least, middle, most] = layout.solid(id).obb.sorted_sizes();
    let cuffs = layout.building.element(id).spine.and_then(|spine| spine.cuffs);
    match (section(layout, id), cuffs) {
        (Some(section), _) => section.width.max(section.height),
        (_, Some([first, second])) => 2.0 * first.max(second),
        _ if most <= LONGEST_FITTING => most,
        _ if !is_long_and_bent(layout, id) => middle.min(LONGEST_FITTING),
        _ => mouths(layout, id).iter().map(|mouth| 2.0 * mouth.radius).reduce(f64::max).unwrap_or(least),
    }
}

/// Whether two mouths are turned to each other, and on one line.
pub fn face_each_other(a: &FlatFace, b: &FlatFace) -> bool {
    let offset = b.center - a.center;
    let is_in_line = offset.reject_from_normalized(a.normal).length() <= a.radius.min(b.radius) / 2.0;
    a.normal.dot(b.normal) < FACING && is_in_line
}
