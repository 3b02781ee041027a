//! Headroom: the clear height from a floor to what hangs over it, wherever someone could stand.

use super::pattern::Pattern;
use crate::geometry::lines::{clip_polygon, outline, sides};
use crate::geometry::{Aabb, Solid, Vec3, triangle};
use crate::model::floor_heights::is_deck;
use crate::model::naming::is_fixture;
use crate::model::rooms::Room;
use crate::model::{Building, Construct, ElementId, Role, Trade};
use crate::narrow_phase::Gap;
use rustc_hash::FxHashSet;

/// What comes nearer to the floor than this stands on it.
const STANDS_WITHIN: f64 = 0.3;
/// What is wholly lower than this is a fixture or its pipework, unless it is a straight of the other length.
const WAIST: f64 = 1.0;
const LONG_STRAIGHT: f64 = 1.5;
/// Nobody's head is nearer to a wall than this, and that leaves out what is mounted on it.
const FROM_WALLS: f64 = 0.15;
/// A room's floor can lie this far from the slab that carries it.
const FLOOR_BUILD_UP: f64 = 0.5;
/// Of the places that are this near together in plan, only the lowest is tried.
const SPACING: f64 = 0.05;
/// A face is tried at this spacing, which is less than anyone is wide.
const STEP: f64 = 0.25;
/// A corner is drawn in by this, so that it is over the same floor as its face.
const INSET: f64 = 1e-4;
/// Two floors whose tops are this near are one floor in two files.
const SAME_TOP: f64 = 1e-4;

type Polygon = smallvec::SmallVec<[Vec3; 9]>;

pub fn is_floor(building: &Building, id: ElementId) -> bool {
    let element = building.element(id);
    element.construct == Construct::Slab || (element.construct == Construct::Finish && is_deck(element))
}

pub(super) fn may_hang(building: &Building, id: ElementId) -> bool {
    let (element, class) = (building.element(id), building.class(id));
    let is_in_wall = matches!(element.construct, Construct::Door | Construct::Window | Construct::Finish)
        || (element.construct == Construct::Beam && !class.is("IfcBeam") && element.trade != Trade::Structure)
        || class.wholes.iter().any(|whole| whole == "IfcCurtainWall");
    let is_fitted = class.is_any(&["IfcFurnishingElement", "IfcRailing", "IfcCurtainWall"]) || is_fixture(building, id);
    !(is_in_wall
        || is_fitted
        || matches!(element.construct, Construct::Ground | Construct::Column)
        || element.solid.is_zone())
}

/// The rooms that have any of these words in their names.
pub fn rooms_named(building: &Building, words: &[String]) -> Vec<Room> {
    let patterns = Vec::from_iter(words.iter().map(|word| Pattern::part(word)));
    let is_named = |room: &&Room| patterns.iter().any(|pattern| pattern.matches(&room.name));
    building.rooms.all().iter().filter(is_named).cloned().collect()
}

/// Whether a room lies on a floor that stands as `floor`.
pub(super) fn carries(floor: &Solid, room: &Room) -> bool {
    let bounds = floor.obb.aabb();
    let is_at_height = (bounds.min.z - FLOOR_BUILD_UP..bounds.max.z + FLOOR_BUILD_UP).contains(&room.bottom);
    is_at_height && bounds.gaps(&room.obb.aabb()).truncate().max_element() < 0.0
}

/// The least clear height from a floor to the second element, if that is under `wanted`. With `rooms`, only those count.
/// `is_checked` says which other floors are tested against that element too, and so can stand in for this one.
pub fn least(
    building: &Building,
    both: [ElementId; 2],
    [floor, solid]: [&Solid; 2],
    rooms: Option<&[Room]>,
    wanted: f64,
    is_checked: impl Fn(ElementId) -> bool,
) -> Option<Gap> {
    if !is_floor(building, both[0]) || !hangs(building, both[1], [floor, solid], wanted) {
        return None;
    }
    let mut tops = places(floor, solid, rooms);
    tops.sort_by_key(|top| (top.z / SAME_TOP).round() as i64);
    let mut tried = FxHashSet::default();
    tops.retain(|top| tried.insert([top.x, top.y].map(|part| (part / SPACING).floor() as i64)));
    let mut gaps = Vec::new();
    for top in tops {
        let height = floor.cast(top, Vec3::NEG_Z, [0.0, wanted]);
        gaps.extend(height.map(|height| Gap { height, top }).filter(|gap| gap.is_under(wanted)));
    }
    gaps.sort_by_key(|gap| (gap.height / SAME_TOP).round() as i64);
    gaps.into_iter().find(|gap| !is_by_wall(building, both[1], gap) && !is_shielded(building, both, gap, &is_checked))
}

fn hangs(building: &Building, id: ElementId, [floor, solid]: [&Solid; 2], wanted: f64) -> bool {
    let [under, over] = [floor, solid].map(|solid| solid.obb.aabb());
    if over.min.z >= under.max.z + wanted || over.max.z <= under.min.z {
        return false;
    }
    let above = over.center().with_z(under.max.z + STANDS_WITHIN);
    let level = floor.cast(above, Vec3::NEG_Z, [0.0, f64::MAX]).map_or(under.max.z, |depth| above.z - depth);
    let is_long_straight = building.element(building.host_or_self(id)).role == Role::Straight
        && over.size().truncate().length() >= LONG_STRAIGHT;
    solid.tight_bounds().min.z - level >= STANDS_WITHIN && (over.max.z - level >= WAIST || is_long_straight)
}

/// The part of a convex polygon that lies over a convex outline, which is anticlockwise from above.
fn clipped_in_plan(polygon: &[Vec3], outline: &[Vec3]) -> Polygon {
    let mut kept = Polygon::from_slice(polygon);
    for [from, to] in sides(outline) {
        kept = clip_polygon(&kept, |point| (point - from).cross(to - from).z);
    }
    kept
}

/// Points of a solid's surface over the floor and the rooms: on each face, as far as that is there, from the middle
/// to every corner.
fn places(floor: &Solid, solid: &Solid, rooms: Option<&[Room]>) -> Vec<Vec3> {
    let bounds = solid.obb.aabb();
    let is_under = |room: &&Room| carries(floor, room) && bounds.gaps(&room.obb.aabb()).truncate().max_element() < 0.0;
    let of_floor = outline(&floor.obb.corners().map(|corner| corner.with_z(0.0)), Vec3::Z, INSET);
    let outlines: Vec<&[Vec3]> = match rooms {
        Some(rooms) => rooms.iter().filter(is_under).flat_map(|room| &room.floor).map(|corners| &corners[..]).collect(),
        None => vec![&of_floor],
    };
    let (mut middles, mut corners) = (Vec::new(), Vec::new());
    let is_seen_in_plan = |face: &[Vec3; 3]| triangle::area_vector(face).z.abs() > INSET * INSET;
    for outline in outlines {
        for face in solid.triangles().filter(is_seen_in_plan) {
            let polygon = clipped_in_plan(&clipped_in_plan(&face, outline), &of_floor);
            if polygon.len() < 3 {
                continue;
            }
            let middle = polygon.iter().sum::<Vec3>() / polygon.len() as f64;
            middles.push(middle);
            for corner in polygon {
                let (way, length) = (middle - corner).normalize_and_length();
                let steps = (0..=(length / STEP) as u32).map(|step| INSET + f64::from(step) * STEP);
                corners.extend(steps.map(|along| corner + way * along));
            }
        }
    }
    [middles, corners].concat()
}

fn is_by_wall(building: &Building, own: ElementId, gap: &Gap) -> bool {
    building.search(|bounds| bounds.grown(FROM_WALLS).contains(gap.top)).any(|id| {
        let element = building.element(id);
        let solid = &element.solid;
        id != own
            && matches!(element.construct, Construct::Wall | Construct::Column | Construct::Door | Construct::Window)
            && solid.obb.grown(FROM_WALLS).contains(gap.top)
            && (solid.closest_surface_point(gap.top).distance(gap.top) < FROM_WALLS || solid.contains(gap.top))
    })
}

/// Whether something that stays in its place lies between: a higher floor, a ceiling, or what stands there.
fn is_shielded(
    building: &Building,
    [floor, own]: [ElementId; 2],
    gap: &Gap,
    is_checked: impl Fn(ElementId) -> bool,
) -> bool {
    let line = Aabb::of([gap.top, gap.top - Vec3::Z * gap.height]).grown(2.0 * SAME_TOP);
    building.search(move |bounds| bounds.overlaps(&line)).any(|id| {
        let element = building.element(id);
        let is_hung_service = element.role != Role::Other && element.solid.obb.aabb().min.z > line.min.z + WAIST;
        let may_move = is_hung_service || building.element(building.host_or_self(id)).role.is_part();
        if id == floor || id == building.origin(own) || may_move || element.solid.is_zone() {
            return false;
        }
        let Some(depth) = element.solid.cast(gap.top, Vec3::NEG_Z, [2.0 * SAME_TOP, gap.height + SAME_TOP]) else {
            return false;
        };
        if is_floor(building, id) && is_checked(id) {
            return depth < gap.height - SAME_TOP || id < floor;
        }
        depth < gap.height - STANDS_WITHIN
    })
}
