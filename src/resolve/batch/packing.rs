//! Giving the parallel runs at one obstacle a lane and a level each. They are packed as rectangles in one cross-section,
//! and the router then only has to take each to its place.

use super::draft::{Context, Draft};
use super::jobs::{Job, grouped, mover};
use crate::geometry::{Aabb, Obb, Vec2, shadow_of};
use crate::model::ElementId;
use crate::model::network::ServiceKind;
use crate::resolve::constraints::breach_of_move;
use crate::resolve::corridor::{Corridor, Rectangle, leg_of};
use crate::resolve::precedence::is_fixed;
use crate::resolve::reroute::{Leg, SAME_LINE, Tracks};
use crate::resolve::router::rounded_up;
use crate::scene::Layout;
use std::collections::{BTreeMap, BTreeSet};

/// Parallel runs with no more than this between them, at one obstacle, are in one rack.
const RACK_GAP: f64 = 0.5;
/// Conflicts that reach further than this are not at one place.
const LONGEST_CROSSING: f64 = 3.0;
/// What stands this near to the obstacle along the corridor narrows it too.
const APPROACH: f64 = 0.1;
/// How many orders of packing are tried.
const ORDERS: u64 = 8;
/// The costs of a place, in metres of shift: for a level that no other run has, for each metre to the side, for stepping two ways
/// with a section that cannot roll, for a tray under water, and for each run that it would have to pass through.
const NEW_LAYER: f64 = 0.2;
const PER_METRE_ASIDE: f64 = 1.2;
const TWO_WAYS: f64 = 2.5;
const UNDER_WATER: f64 = 2.0;
const CROSSES: f64 = 1.5;
const NO_PLACE: f64 = 100.0;

/// A job's straight, where it meets the fabric.
struct Crossing {
    leg: Leg,
    /// Round all its conflicts.
    place: Aabb,
    obstacles: BTreeSet<ElementId>,
}

/// That of a job whose run is in the fabric at one place only. One that is so at many is better lowered as a whole.
fn crossing(layout: &Layout, context: &Context, tracks: &mut Tracks, job: &Job) -> Option<Crossing> {
    let obstacles =
        BTreeSet::from_iter(job.goals.iter().flat_map(|goal| goal.origins).filter(|&id| is_fixed(layout, id)));
    let place = Aabb::of_boxes(job.places.iter().copied());
    if obstacles.is_empty() || place.size().length() > LONGEST_CROSSING {
        return None;
    }
    let clash = *job.goals[0].clashes(layout).first()?;
    let leg = leg_of(tracks, layout, mover(layout, context.may_move, clash)?)?;
    (!leg.is_drain).then_some(Crossing { leg, place, obstacles })
}

impl Crossing {
    fn corridor(&self) -> Option<Corridor> {
        Corridor::along(&self.leg, self.place.center())
    }
}

/// The jobs that lie side by side at one obstacle, two or more at a time.
pub(super) fn racks(layout: &Layout, context: &Context, jobs: Vec<Job>) -> Vec<Vec<Job>> {
    let mut tracks = Tracks::new(layout, context.may_move, Vec::new());
    let crossings = Vec::from_iter(jobs.into_iter().filter_map(|job| {
        let crossing = crossing(layout, context, &mut tracks, &job)?;
        Some((job, crossing))
    }));
    let mut counts = BTreeMap::<ElementId, usize>::new();
    for &obstacle in crossings.iter().flat_map(|(_, crossing)| &crossing.obstacles) {
        *counts.entry(obstacle).or_default() += 1;
    }
    let busiest = |crossing: &Crossing| crossing.obstacles.iter().copied().max_by_key(|obstacle| counts[obstacle]);
    let by_obstacle = grouped(crossings.into_iter().map(|(job, crossing)| (busiest(&crossing), (job, crossing))));
    let mut racks = Vec::new();
    for mut waiting in by_obstacle {
        while !waiting.is_empty() {
            let (job, first) = waiting.remove(0);
            let Some(corridor) = first.corridor() else { continue };
            let mut rack = vec![job];
            let mut sections = Vec::from_iter(corridor.section_of(&first.leg));
            while let Some((place, section)) = next_beside(&corridor, &sections, &waiting) {
                rack.push(waiting.remove(place).0);
                sections.push(section);
            }
            racks.extend((rack.len() > 1).then_some(rack));
        }
    }
    racks
}

fn next_beside(corridor: &Corridor, rack: &[Rectangle], waiting: &[(Job, Crossing)]) -> Option<(usize, Rectangle)> {
    waiting.iter().enumerate().find_map(|(place, (_, other))| {
        let section = corridor.section_of(&other.leg)?;
        rack.iter().any(|own| own.is_within(&section, RACK_GAP)).then_some((place, section))
    })
}

struct Member {
    leg: Leg,
    section: Rectangle,
    kind: ServiceKind,
}

struct Packing<'a> {
    layout: &'a Layout,
    corridor: Corridor,
    half_length: f64,
    members: Vec<Member>,
    /// What is in the cross-section and stays there.
    fixed: Vec<Rectangle>,
    gap: f64,
    reach: f64,
}

/// Takes each run of a rack to its place. Those that cannot get there are left for later passes.
pub(super) fn lay_out(draft: &mut Draft, rack: &[Job]) {
    let Some(packing) = Packing::of(&draft.layout, draft.context, rack) else { return };
    let shifts = packing.best().into_iter().map(|shift| shift.map(|by| packing.corridor.shift(by)));
    let mut waiting = Vec::from_iter(rack.iter().zip(shifts).filter_map(|(job, shift)| Some((job, shift?))));
    // One may have to wait until another is out of its way.
    loop {
        let count = waiting.len();
        waiting.retain(|(job, shift)| !draft.clear_on_lane(&job.goals, *shift));
        if waiting.len() == count {
            break;
        }
    }
}

impl<'a> Packing<'a> {
    fn of(layout: &'a Layout, context: &Context, rack: &[Job]) -> Option<Self> {
        let mut tracks = Tracks::new(layout, context.may_move, Vec::new());
        let crossings: Vec<Crossing> =
            rack.iter().map(|job| crossing(layout, context, &mut tracks, job)).collect::<Option<_>>()?;
        let corridor = crossings[0].corridor()?;
        let meetings = crossings.iter().flat_map(|crossing| Obb::aligned(crossing.place).corners());
        let [from, to] = shadow_of(&Vec::from_iter(meetings), corridor.axis());
        let mut members = Vec::new();
        for Crossing { leg, .. } in crossings {
            members.push(Member { section: corridor.section_of(&leg)?, kind: layout.service_kind(leg.element), leg });
        }
        let reach = context.order.reach;
        let mut around = members[0].section;
        for member in &members {
            around = Rectangle {
                min: around.min.min(member.section.min - reach),
                max: around.max.max(member.section.max + reach),
            };
        }
        let half_length = (to - from) / 2.0 + APPROACH;
        let window = corridor.window(&around, half_length);
        let mut near = layout.near(&window.aabb());
        near.retain(|&id| members.iter().all(|member| member.leg.element != layout.building.host_or_self(id)));
        let fixed = near.into_iter().filter_map(|id| corridor.outline_of(layout, id, &window)).collect();
        Some(Self { layout, corridor, half_length, members, fixed, gap: layout.rules().fixes.gap, reach })
    }

    /// The shift of each member in the cheapest packing. The first order tried is that of the jobs, which is by size.
    fn best(&self) -> Vec<Option<Vec2>> {
        let mut order = Vec::from_iter(0..self.members.len());
        let mut best = self.packed(&order);
        for seed in 1..ORDERS {
            fastrand::Rng::with_seed(seed).shuffle(&mut order);
            let other = self.packed(&order);
            if other.1 < best.1 - SAME_LINE {
                best = other;
            }
        }
        best.0
    }

    /// Each member in turn takes its cheapest free place. Returns their shifts, and what they cost.
    fn packed(&self, order: &[usize]) -> (Vec<Option<Vec2>>, f64) {
        let mut shifts = vec![None; self.members.len()];
        let mut placed: Vec<(Rectangle, ServiceKind)> = Vec::new();
        let mut total = 0.0;
        for &index in order {
            let member = &self.members[index];
            let mut places = Vec::new();
            for by in self.free_shifts(member, &placed) {
                places.push((cost(member, by, &placed) + CROSSES * self.count_crossed(index, by, &shifts) as f64, by));
            }
            places.sort_by(|a, b| a.0.total_cmp(&b.0));
            let body = self.corridor.window(&member.section, self.half_length);
            let is_allowed =
                |by: Vec2| breach_of_move(self.layout, member.leg.element, &body, self.corridor.shift(by)).is_none();
            match places.into_iter().find(|(_, by)| is_allowed(*by)) {
                Some((cost, by)) => {
                    shifts[index] = Some(by);
                    placed.push((member.section.moved(by), member.kind));
                    total += cost;
                }
                None => total += NO_PLACE,
            }
        }
        (shifts, total)
    }

    /// How many of the others a member would meet on the way to its place. Two runs can turn off one after the other, so
    /// long as neither sweeps where the other starts, and one of them ends clear of the other's way.
    fn count_crossed(&self, index: usize, by: Vec2, shifts: &[Option<Vec2>]) -> usize {
        let own = &self.members[index].section;
        let mut count = 0;
        for (other, shift) in self.members.iter().zip(shifts) {
            let theirs = &other.section;
            let are_entwined = shift.is_some_and(|shift| {
                own.sweeps(by, &theirs.moved(shift), 0.0) && theirs.sweeps(shift, &own.moved(by), 0.0)
            });
            count += usize::from(theirs != own && (own.sweeps(by, theirs, 0.0) || are_entwined));
        }
        count
    }

    /// Those that bring it against the faces of what is there, or onto the underside of a run that is placed.
    fn free_shifts(&self, member: &Member, placed: &[(Rectangle, ServiceKind)]) -> Vec<Vec2> {
        let own = &member.section;
        let taken = Vec::from_iter(self.fixed.iter().chain(placed.iter().map(|(section, _)| section)));
        let mut steps = [vec![0.0], vec![0.0]];
        for (axis, steps) in steps.iter_mut().enumerate() {
            for other in &taken {
                let [back, forth] =
                    [own.max[axis] - other.min[axis], other.max[axis] - own.min[axis]].map(|past| past + self.gap);
                steps.extend((back > 0.0).then(|| -rounded_up(back)));
                steps.extend((forth > 0.0).then(|| rounded_up(forth)));
            }
        }
        steps[1].extend(placed.iter().map(|(section, _)| section.min.y - own.min.y));
        let mut shifts = Vec::new();
        for &aside in &steps[0] {
            shifts.extend(steps[1].iter().map(|&up| Vec2::new(aside, up)).filter(|by| by.length() <= self.reach));
        }
        shifts.retain(|&by| !taken.iter().any(|other| own.moved(by).is_within(other, self.gap - SAME_LINE)));
        shifts
    }
}

fn cost(member: &Member, by: Vec2, placed: &[(Rectangle, ServiceKind)]) -> f64 {
    let section = member.section.moved(by);
    let mut cost = PER_METRE_ASIDE * by.x.abs() + by.y.abs();
    if by.y != 0.0 && placed.iter().all(|(other, _)| (other.min.y - section.min.y).abs() >= SAME_LINE) {
        cost += NEW_LAYER;
    }
    if by.x != 0.0 && by.y != 0.0 && !member.leg.start.profile.is_circle() {
        cost += TWO_WAYS;
    }
    for &(other, kind) in placed {
        let (tray, pipe) = match (member.kind, kind) {
            (ServiceKind::Cable, ServiceKind::Pressure) => (section, other),
            (ServiceKind::Pressure, ServiceKind::Cable) => (other, section),
            _ => continue,
        };
        if tray.max.y <= pipe.min.y && tray.min.x < pipe.max.x && pipe.min.x < tray.max.x {
            cost += UNDER_WATER;
        }
    }
    cost
}
