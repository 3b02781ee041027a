//! Whether one piece of the building is in the way of another, or only overlaps it.

use super::host_faces::HostFaces;
use super::reason::Reason;
use crate::geometry::{Obb, Solid, Vec3};
use crate::model::{Building, Construct, ElementId};
use crate::narrow_phase;
use crate::scene::layout::Layout;

/// The frame and trim of a door or window are up to this wide, and no more than this share of a small one.
const FRAME: f64 = 0.1;
const FRAME_SHARE: f64 = 0.25;
/// People keep this far from the edges of a stair, and need the space between these heights above it.
const STAIR_MARGIN: f64 = 0.12;
const WALKING_SPACE: [f64; 2] = [0.1, 1.8];
/// A stair is probed at about this spacing, and at no more than this many places each way.
const PROBE_SPACING: f64 = 0.1;
const MOST_PROBES: f64 = 24.0;

/// Something with no class may be plant if it is at least this thick and this wide, which a bracket or a plate is not.
const SMALLEST_PLANT: [f64; 2] = [0.08, 0.25];
/// It is taken for a beam or a column if it is longer than this, more slender than this, and thinner than this.
const LONGEST_UNIT: f64 = 3.0;
const MOST_SLENDER_PLANT: f64 = 6.0;
const THICKEST_MEMBER: f64 = 0.8;
/// What is this thick, and stands this far out of both faces, goes through a wall.
const THINNEST_IN_WALL: f64 = 0.3;
const THROUGH_WALL: f64 = 0.1;

/// Puts whichever is in the way first in `both`.
pub fn judge(layout: &Layout, both: &mut [ElementId; 2], gap: f64) -> Reason {
    let building = &layout.building;
    let mut lapping = None;
    for [other, own] in [*both, [both[1], both[0]]] {
        let is_part_of_it = belong_together(building, own, other);
        let [solid, obstacle] = [own, other].map(|id| layout.solid(id));
        let blocked = match building.element(own).construct {
            Construct::Door | Construct::Window => {
                lapping = Some([other, own]);
                let is_blocked = !is_part_of_it && narrow_phase::penetrates(&clear_opening(&solid.obb, gap), obstacle);
                is_blocked.then_some(Reason::BlocksOpening)
            }
            Construct::Stair if !is_part_of_it && !building.class(other).is("IfcRailing") => {
                is_in_the_way(solid, obstacle).then_some(Reason::BlocksStair)
            }
            Construct::Beam | Construct::Column if !is_part_of_it => {
                let is_frame = building.class(own).is_any(&["IfcBeam", "IfcColumn"]);
                (is_frame && could_be_plant(building, other)).then_some(Reason::CouldBePlant)
            }
            Construct::Wall if could_be_plant(building, other) && !belong_together(building, other, own) => {
                goes_through(&obstacle.obb, solid).then_some(Reason::CouldBePlant)
            }
            _ => None,
        };
        if let Some(reason) = blocked {
            *both = [other, own];
            return reason;
        }
    }
    *both = lapping.unwrap_or(*both);
    if lapping.is_some() { Reason::LapsFrame } else { Reason::BothFabric }
}

/// A lift, or a bulky proxy that nothing speaks for. The user can make one fabric by setting its trade.
fn could_be_plant(building: &Building, id: ElementId) -> bool {
    let element = building.element(id);
    let class = building.class(id);
    let [thickness, width, length] = element.solid.obb.sorted_sizes();
    let is_member = length > LONGEST_UNIT.max(MOST_SLENDER_PLANT * width) && thickness < THICKEST_MEMBER;
    let is_bulky = thickness >= SMALLEST_PLANT[0] && width >= SMALLEST_PLANT[1] && !is_member;
    let is_unknown = element.construct == Construct::Other && !element.trade.is_fabric();
    class.is("IfcTransportElement") || (class.is("IfcBuildingElementProxy") && is_unknown && is_bulky)
}

fn goes_through(unit: &Obb, wall: &Solid) -> bool {
    let [thickness, _, length] = unit.sorted_sizes();
    let is_out_of_both_faces = |faces: HostFaces| faces.overhangs(unit).iter().all(|overhang| *overhang > THROUGH_WALL);
    let is_in_its_length = wall.obb.grown(thickness / 2.0).contains(unit.center);
    thickness >= THINNEST_IN_WALL
        && length <= LONGEST_UNIT
        && is_in_its_length
        && HostFaces::of_flat(wall).is_some_and(is_out_of_both_faces)
}

/// Whether `own` fills an opening of `other`, or the two are parts of one whole.
fn belong_together(building: &Building, own: ElementId, other: ElementId) -> bool {
    let [ours, theirs] = [own, other].map(|id| building.facts(id));
    let names_other = |whole: Option<u32>| whole.is_some() && [Some(theirs.entity), theirs.assembly].contains(&whole);
    building.element(own).file == building.element(other).file
        && (names_other(ours.fills) || names_other(ours.assembly))
}

fn clear_opening(frame: &Obb, gap: f64) -> Solid {
    let mut half = frame.half.map(|half| half - FRAME.min(2.0 * half * FRAME_SHARE));
    let thin = frame.half.min_position();
    half[thin] = frame.half[thin] + gap;
    Solid::cuboid(Obb { half, ..*frame })
}

fn is_in_the_way(stair: &Solid, obstacle: &Solid) -> bool {
    let [own, other] = [stair, obstacle].map(|solid| solid.obb.aabb());
    let shared = own.intersection(&other);
    let counts = (shared.size() / PROBE_SPACING).ceil().clamp(Vec3::ONE, Vec3::splat(MOST_PROBES));
    let top = other.max.z - WALKING_SPACE[0];
    // The highest tread at a place that the obstacle could be above.
    let tread = |place: Vec3| Some(top - stair.cast(place.with_z(top), Vec3::NEG_Z, [0.0, f64::MAX])?);
    let is_blocked = |place: Vec3| {
        let Some(foot) = tread(place).map(|level| place.with_z(level)) else { return false };
        let knee = foot + Vec3::Z * WALKING_SPACE[0];
        let is_hit = obstacle.cast(foot, Vec3::Z, WALKING_SPACE).is_some() || obstacle.contains(knee);
        let around = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|way| place + way * STAIR_MARGIN);
        let is_on_stair = |place: Vec3| stair.cast(place.with_z(foot.z), Vec3::Z, [-0.5, 0.5]).is_some();
        is_hit && !stair.contains(knee) && around.into_iter().all(is_on_stair)
    };
    let cells =
        (0..counts.x as u32).flat_map(|x| (0..counts.y as u32).map(move |y| Vec3::new(x.into(), y.into(), 0.0)));
    cells.map(|cell| shared.min + (cell + 0.5) / counts * shared.size()).any(is_blocked)
}
