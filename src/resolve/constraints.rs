//! Where a run may go, whatever it hits there: it stays in its space, and keeps headroom, doorways and its fall.

use super::limit::STILL;
use super::precedence::is_drain;
use super::seating;
use crate::geometry::{Obb, Solid, Vec3, sat};
use crate::model::network::{Onward, walk};
use crate::model::{Construct, Edit, ElementId, NewPart, Part, Role};
use crate::resolve::device::Device;
use crate::resolve::may_move::MayMove;
use crate::resolve::{Cause, Limit, Plan};
use crate::scene::Layout;

/// A straight is probed at about this spacing, and at no more than this many places.
const PROBE_SPACING: f64 = 0.75;
const MOST_PROBES: f64 = 12.0;
/// A covering that is less than this above the floor is flooring, whatever its file calls it.
const LOWEST_CEILING: f64 = 1.0;
/// How far down a floor is looked for.
const TALLEST_STOREY: f64 = 12.0;
/// People need this much on each side of a door.
const DOORWAY_DEPTH: f64 = 0.6;
/// A run is followed this far to find where it passes through a wall, while it stays this near to one line in plan.
const ALONG_RUN: f64 = 3.0;
const IN_LINE: f64 = 0.05;

/// A lane that is less than this to the side passes through no wall.
const ASIDE: f64 = 0.03;
/// In degrees, the only bend on which a drain steps aside.
pub(super) const DRAIN_BEND: f64 = 45.0;
/// A drain keeps this fall, or its own if that is less. One with less than the other figure is level.
const LEAST_FALL: f64 = 0.01;
const NO_FALL: f64 = 0.003;
/// A drain that is steeper than this is a stack.
const STACK: f64 = 0.7;
/// One that is steeper than this is the slant of an offset, and one that drops by less than this was meant to be level.
const SLANT: f64 = 0.3;
const ROUNDED_OFF: f64 = 0.004;

/// Something that a plan does and must not.
#[derive(Clone, Copy, Debug)]
pub struct Violation {
    /// What does it, as the layout has it before the plan.
    pub mover: ElementId,
    /// Where the mover comes to stand.
    pub body: Obb,
    pub point: Vec3,
    pub limit: Limit,
}

/// One element of a plan: where it was, and where it goes.
struct Journey {
    mover: ElementId,
    before: Solid,
    after: Solid,
    /// Points on its centre line, each with its shift.
    probes: Vec<[Vec3; 2]>,
    /// It would change the fall of a drain.
    changes_level: bool,
}

/// `chosen` is the element that the user asked to move, which may be a terminal.
pub fn breaches(layout: &Layout, plan: &Plan, chosen: ElementId, may_move: MayMove) -> Vec<Violation> {
    let moved = plan.edits.iter().map(|(id, edit)| Journey::of_edit(layout, *id, edit));
    let made = plan.refit.parts.iter().filter(|new| new.is_shifted()).map(|new| Journey::of_part(layout, new));
    let may_move = MayMove { equipment: true, ..may_move };
    let violation = |journey: Journey| {
        let mover = journey.mover;
        let (limit, point) = match journey.device_breach(layout, chosen, may_move) {
            Some(limit) => (limit, journey.after.obb.center),
            None => journey.breach(layout)?,
        };
        Some(Violation { mover, body: journey.after.obb, point, limit })
    };
    moved.chain(made).filter_map(violation).collect()
}

/// What would be wrong with moving `body`, which is a stretch of `mover` or all of it.
pub(super) fn breach_of_move(layout: &Layout, mover: ElementId, body: &Obb, by: Vec3) -> Option<Limit> {
    Journey::of_body(layout, mover, body, by).breach(layout).map(|(limit, _)| limit)
}

/// The same for a lane of a search, which asks very often: only whether it would hang too low, or leave its space.
pub(super) fn breach_of_lane(layout: &Layout, mover: ElementId, body: &Obb, by: Vec3) -> Option<Limit> {
    let journey = || Journey::of_body(layout, mover, body, by);
    if by.truncate().length() > ASIDE && layout.building.element(mover).role.is_part() {
        return journey().breach_at(layout, [body.center, by]).map(|(limit, _)| limit);
    }
    (by.z < -STILL).then(|| journey().hangs_too_low(layout, [body.center, body.center + by])).flatten()
}

/// Whether a part of a drain may go `by` so much. A branch that is drawn level may be lowered as a whole, its drops getting longer
/// and its stack shorter, for that makes no dip. One that is drawn with a fall has its levels worked out, and keeps them.
fn keeps_level(layout: &Layout, id: ElementId, by: Vec3) -> bool {
    let id = layout.building.host_or_self(id);
    let element = layout.building.element(id);
    let has_fall = layout.edit(id).spine(element).is_some_and(|spine| {
        let fall = spine.axis().z.abs();
        (NO_FALL..SLANT).contains(&fall) && fall * spine.length() > ROUNDED_OFF
    });
    by.z.abs() <= STILL || (by.z < 0.0 && !has_fall && element.role != Role::Flexible)
}

/// Whether a new part of a drain that runs along `axis` has enough fall.
pub(super) fn keeps_fall(axis: Vec3, part: &Part) -> bool {
    let fall = axis.z.abs();
    let least = if fall < NO_FALL { 0.0 } else { fall.min(LEAST_FALL) };
    fall > STACK || part.ports.iter().all(|port| port.direction.z.abs() >= least)
}

fn spaced([from, to]: [Vec3; 2]) -> impl Iterator<Item = Vec3> {
    let count = (from.distance(to) / PROBE_SPACING).ceil().clamp(1.0, MOST_PROBES);
    (0..count as u32).map(move |step| from.lerp(to, (f64::from(step) + 0.5) / count))
}

impl Journey {
    fn of_body(layout: &Layout, mover: ElementId, body: &Obb, by: Vec3) -> Self {
        let [before, after] = [*body, body.moved(by)].map(Solid::cuboid);
        Self { mover, before, after, probes: vec![[body.center, by]], changes_level: !keeps_level(layout, mover, by) }
    }

    fn of_edit(layout: &Layout, mover: ElementId, edit: &Edit) -> Self {
        let element = layout.building.element(mover);
        let is_straight = layout.building.element(layout.building.host_or_self(mover)).role == Role::Straight;
        let spine = if is_straight { element.spine } else { None };
        let shift = |point: Vec3| edit.point(element, point) - layout.point(mover, point);
        let axis = if is_straight { edit.spine(element).map(|spine| spine.axis()) } else { None };
        // A straight that gets longer or shorter passes through nothing new by that alone.
        let is_stretched = edit.stretch != layout.edit(mover).stretch;
        let probe = |point: Vec3| {
            let by = match axis {
                Some(axis) if is_stretched => shift(point).reject_from_normalized(axis),
                _ => shift(point),
            };
            [layout.point(mover, point), by]
        };
        let ends = spine.map_or([element.solid.obb.center; 2], |spine| spine.ends);
        let is_stack = axis.is_some_and(|axis| axis.z.abs() > 0.99);
        Self {
            mover,
            before: layout.solid(mover).clone(),
            after: layout.solid_under(mover, edit),
            probes: spaced(ends).map(probe).collect(),
            changes_level: !is_stack && ends.iter().any(|&end| !keeps_level(layout, mover, shift(end))),
        }
    }

    fn of_part(layout: &Layout, new: &NewPart) -> Self {
        // A straight that is drawn out passes through nothing new by that alone.
        let is_drawn_out = new.shift.reject_from_normalized(new.part.ports[0].direction).length() <= STILL;
        let by = if is_drawn_out { Vec3::ZERO } else { new.shift };
        let probes = spaced(new.part.ports.map(|port| port.center)).map(|point| [point - by, by]).collect();
        let axis = layout.building.element(new.origin).spine.map_or(Vec3::X, |spine| spine.axis());
        let changes_level = new.shift.reject_from_normalized(axis).z.abs() > STILL || !keeps_fall(axis, &new.part);
        Self { mover: new.origin, before: new.solid.moved(-new.shift), after: new.solid.clone(), probes, changes_level }
    }

    fn device_breach(&self, layout: &Layout, chosen: ElementId, may_move: MayMove) -> Option<Limit> {
        let device = Device::of(layout, self.mover)?;
        if may_move.holds(layout, self.mover) {
            return (self.mover != chosen).then_some(Limit { element: self.mover, cause: Cause::Terminal });
        }
        if device == Device::Terminal { seating::breach(layout, self.mover, &self.after) } else { None }
    }

    fn breach(&self, layout: &Layout) -> Option<(Limit, Vec3)> {
        if self.changes_level && is_drain(layout, self.mover) {
            return Some((Limit { element: self.mover, cause: Cause::Drain }, self.after.obb.center));
        }
        self.probes.iter().find_map(|probe| self.breach_at(layout, *probe)).or_else(|| self.doorway(layout))
    }

    fn breach_at(&self, layout: &Layout, [from, by]: [Vec3; 2]) -> Option<(Limit, Vec3)> {
        let (way, length) = by.normalize_and_length();
        let is_barrier = |id: ElementId| {
            let construct = layout.building.element(id).construct;
            // What goes straight down into the top of a wall is still on neither side of it.
            let is_edge_on = construct == Construct::Wall && way.truncate().length() < STILL;
            id != self.mover
                && construct.is_flat_host()
                && !is_edge_on
                && !self.may_leave(layout.solid(id), [from, way])
                && !(construct == Construct::Wall && follows_run_through(layout, self.mover, id, [from, way]))
        };
        let jumped = (length > STILL).then(|| layout.cast(from, way, [0.0, length], is_barrier)).flatten();
        let limit = jumped.map(|(element, _)| Limit { element, cause: Cause::Jumps });
        let limit = limit.or_else(|| self.hangs_too_low(layout, [from, from + by]));
        limit.or_else(|| leaves_outline(layout, [from, from + by])).map(|limit| (limit, from + by))
    }

    /// Whether a probe is in a wall or a slab, and may come out of that along `way`. A part that is only sunk into one face
    /// belongs on that side.
    fn may_leave(&self, host: &Solid, [from, way]: [Vec3; 2]) -> bool {
        let to_edge = way * self.before.obb.radius(way);
        host.contains(from) && (host.contains(from - to_edge) || !host.contains(from + to_edge))
    }

    fn hangs_too_low(&self, layout: &Layout, [from, to]: [Vec3; 2]) -> Option<Limit> {
        let underside = self.after.tight_bounds().min.z;
        let is_hung = layout.building.element(layout.building.host_or_self(self.mover)).role.is_in_run();
        // A straight that only gets longer ends in a fitting, which is judged by itself.
        if !is_hung || from.distance(to) <= STILL || underside > self.before.tight_bounds().min.z - STILL {
            return None;
        }
        let below = Below::of(layout, self.mover, to);
        if below.ceiling.is_some() {
            return None;
        }
        // A ceiling has holes for its lights, and a probe can pass through one.
        if let Some((element, _)) = Below::of(layout, self.mover, from).ceiling.filter(|(_, level)| to.z < *level) {
            return Some(Limit { element, cause: Cause::Jumps });
        }
        // A riser that passes through the floor does not hang over it.
        let too_low = -STILL..layout.rules().fixes.headroom - STILL;
        let is_low = below.floor.is_some_and(|floor| too_low.contains(&(underside - floor)));
        is_low.then_some(Limit { element: self.mover, cause: Cause::Headroom })
    }

    fn doorway(&self, layout: &Layout) -> Option<(Limit, Vec3)> {
        let near = layout.near(&self.after.obb.aabb().grown(DOORWAY_DEPTH));
        let mut doors = near.into_iter().filter(|&id| layout.building.element(id).construct == Construct::Door);
        let door = doors.find(|&door| {
            let mut space = layout.solid(door).obb;
            space.half += Vec3::AXES[space.half.min_position()] * DOORWAY_DEPTH;
            let enters = |solid: &Solid| sat::pushes_exceed(&solid.obb, &space, sat::AxisSet::Space, STILL);
            door != self.mover && enters(&self.after) && !enters(&self.before)
        })?;
        Some((Limit { element: door, cause: Cause::Doorway }, layout.solid(door).obb.center))
    }
}

/// Whether a point that goes along `way` stays, in plan, on a line on which the run of `mover` passes through a wall already.
fn follows_run_through(layout: &Layout, mover: ElementId, wall: ElementId, [from, way]: [Vec3; 2]) -> bool {
    let building = &layout.building;
    let Some(heading) = way.truncate().try_normalize() else { return false };
    let is_in_line = |point: Vec3| (point - from).truncate().perp_dot(heading).abs() < IN_LINE;
    let in_line = walk(layout, [building.host_or_self(mover)], |next, _| {
        let goes_on = next.distance < ALONG_RUN && is_in_line(layout.solid(next.element).obb.center);
        if goes_on { Onward::Continue } else { Onward::Skip }
    });
    let mut spines = in_line.iter().filter_map(|part| layout.edit(part.element).spine(building.element(part.element)));
    spines.any(|spine| {
        spine.ends.into_iter().all(is_in_line)
            && layout.solid(wall).cast(spine.ends[0], spine.axis(), [0.0, spine.length()]).is_some()
    })
}

/// A run stays under a slab or a roof if it was under one, and else over one if it was over one.
fn leaves_outline(layout: &Layout, [from, to]: [Vec3; 2]) -> Option<Limit> {
    if (to - from).truncate().length() <= STILL {
        return None;
    }
    let is_deck = |id: ElementId| matches!(layout.building.element(id).construct, Construct::Slab | Construct::Roof);
    let deck = |point: Vec3, way: Vec3| layout.cast(point, way, [0.0, TALLEST_STOREY], is_deck).map(|(id, _)| id);
    let (element, way) = [Vec3::Z, Vec3::NEG_Z].into_iter().find_map(|way| Some((deck(from, way)?, way)))?;
    // A slab has holes, so what counts is its outline.
    let is_within = layout.solid(element).obb.clip_line(to, way).is_some();
    (!is_within && deck(to, way).is_none()).then_some(Limit { element, cause: Cause::Outside })
}

pub(super) fn is_below_headroom(layout: &Layout, id: ElementId, point: Vec3) -> bool {
    let below = Below::of(layout, id, point);
    below.ceiling.is_none() && below.floor.is_some_and(|floor| point.z - floor < layout.rules().fixes.headroom)
}

pub(super) fn is_over_ceiling(layout: &Layout, id: ElementId) -> bool {
    let obb = layout.solid(id).obb;
    obb.corners().into_iter().chain([obb.center]).any(|point| Below::of(layout, id, point).ceiling.is_some())
}

/// What lies under a point, with world levels.
struct Below {
    ceiling: Option<(ElementId, f64)>,
    floor: Option<f64>,
}

impl Below {
    fn of(layout: &Layout, mover: ElementId, point: Vec3) -> Self {
        let first = |wanted: &[Construct]| {
            let admit = |id: ElementId| wanted.contains(&layout.building.element(id).construct);
            layout.cast(point, Vec3::NEG_Z, [0.0, TALLEST_STOREY], admit).map(|(id, depth)| (id, point.z - depth))
        };
        let of_storey = || layout.building.floor(mover).map(|floor| floor.level).filter(|level| *level < point.z);
        let floor =
            first(&[Construct::Slab, Construct::Roof, Construct::Stair]).map(|(_, level)| level).or_else(of_storey);
        let is_overhead = |(_, level): &(ElementId, f64)| floor.is_none_or(|floor| level - floor > LOWEST_CEILING);
        Self { ceiling: first(&[Construct::Ceiling]).filter(is_overhead), floor }
    }
}
