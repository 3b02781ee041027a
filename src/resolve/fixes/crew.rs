//! The parts of a run that move as one to clear some clashes.

use crate::geometry::{Mat3, Obb, Vec3, across, shadow_of, silhouette};
use crate::model::network::{Onward, Reached, walk};
use crate::model::{ElementId, Profile, Role};
use crate::resolve::reroute::{Freedom, Line, Pull, Request};
use crate::scene::Layout;
use std::collections::BTreeSet;
use std::iter::successors;

/// Movers with no more than this length of run between them go together, and so save four elbows.
const FURTHEST_BRIDGE: f64 = 4.0;
/// A straight whose axis rises by less than this is level, and moves straight up or down.
const LEVEL: f64 = 0.1;
/// What only touches the side of a body is not in its way.
const TOUCH: f64 = 0.001;

/// A mover, and what it must come clear of.
pub(super) type Task = [ElementId; 2];

#[derive(Clone)]
struct Member {
    line: Line,
    element: ElementId,
    span: [f64; 2],
    /// How far the furthest leg in the span lies beyond the element's own, if they are all to come to one level.
    levelled: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Crew<'a> {
    layout: &'a Layout,
    pub tasks: Vec<Task>,
    members: Vec<Member>,
    carried: Vec<ElementId>,
    freedom: Freedom,
}

/// How far a body must go along `way` to be past `other` by `gap`. `None` if that is not in its path within `reach`.
pub(super) fn distance_past(
    layout: &Layout,
    body: &Obb,
    other: ElementId,
    way: Vec3,
    [gap, reach]: [f64; 2],
) -> Option<f64> {
    let flattest = (0..3).map(|index| body.axis(index)).min_by(|a, b| a.dot(way).abs().total_cmp(&b.dot(way).abs()))?;
    let side = flattest.reject_from_normalized(way).normalize();
    let axes = Mat3::from_cols(side, way.cross(side), way);
    let half = Vec3::from_array([0, 1, 2].map(|index| body.radius(axes.col(index))));
    // The window goes on past the reach, so that what ends beyond it is seen to be too far.
    let window =
        Obb { center: body.center + way * reach, axes, half: half + Vec3::new(gap - TOUCH, gap - TOUCH, reach + gap) };
    let solid = layout.solid(other);
    let furthest = [Some(solid.clone()), solid.zone()]
        .iter()
        .flatten()
        .filter_map(|solid| silhouette(solid, &window))
        .map(|seen| seen.max.z)
        .reduce(f64::max)?;
    Some(furthest + reach + half.z + gap)
}

impl<'a> Crew<'a> {
    /// Tasks whose movers are flexible, or must stay put, are left out. `None` if that leaves none.
    pub fn of(layout: &'a Layout, tasks: &[Task], freedom: Freedom, chosen: ElementId) -> Option<Self> {
        let building = &layout.building;
        let can_go = |id: ElementId| {
            let role = building.element(id).role;
            role.is_in_run() && role != Role::Flexible && (id == chosen || !freedom.holds(layout, id))
        };
        let tasks: Vec<Task> = tasks.iter().copied().filter(|task| can_go(building.carrier(task[0]))).collect();
        let movers: BTreeSet<ElementId> = tasks.iter().map(|task| building.carrier(task[0])).collect();
        let all: BTreeSet<ElementId> = movers.iter().flat_map(|&id| bridges(layout, id, &movers, can_go)).collect();
        let mut crew = Self { layout, tasks, members: Vec::new(), carried: Vec::new(), freedom };
        for &id in &all {
            crew.enlist(id, &all);
        }
        crew.members.sort_by_key(|member| !movers.contains(&member.element));
        (!crew.tasks.is_empty()).then_some(crew)
    }

    /// The crew with these parts of its own runs, which are in its way and are to go along. `None` if one cannot.
    pub fn joined_by(&self, blockers: &[ElementId]) -> Option<Self> {
        let layout = self.layout;
        let building = &layout.building;
        let runs: BTreeSet<ElementId> = self.movers().into_iter().map(|id| building.system(id)).collect();
        let all: BTreeSet<ElementId> = blockers.iter().map(|&id| building.carrier(id)).collect();
        let mut crew = self.clone();
        for &id in &all {
            let is_free = building.element(id).role != Role::Flexible && !self.freedom.holds(layout, id);
            if !runs.contains(&building.system(id)) || !is_free || layout.is_locked(id) || crew.carried.contains(&id) {
                return None;
            }
            match Line::of(layout, id) {
                Some(line) if crew.members.iter().any(|member| member.line.key() == line.key()) => {}
                Some(line) => crew.members.push(Member { span: [0.0, line.length], line, element: id, levelled: None }),
                None => crew.carried.push(id),
            }
        }
        (crew.members.len() + crew.carried.len() > self.members.len() + self.carried.len()).then_some(crew)
    }

    /// The crew with its stretches drawn out to take in the offsets along `way` that its straights have near by, so
    /// that the run does not come back up between them. `None` if they have none.
    pub fn levelled(&self, way: Vec3) -> Option<Self> {
        let mut crew = self.clone();
        for Member { line, element, span, levelled } in &mut crew.members {
            let own = line.leg_at(line.station(self.layout.solid(*element).obb.center));
            let beyond = |leg: usize| line.levels[leg].place - line.levels[own].place;
            let is_in_plane = |leg: &usize| {
                beyond(*leg).reject_from_normalized(way).length() < TOUCH
                    && line.levels[*leg].profile == line.levels[own].profile
            };
            let lower = (0..own).rev().take_while(is_in_plane).collect::<Vec<_>>();
            let higher = (own + 1..line.levels.len()).take_while(is_in_plane).collect();
            for leg in [lower, higher].concat().into_iter().filter(|&leg| beyond(leg).dot(way) > TOUCH) {
                let [from, to] = line.span_of(leg);
                if from - span[1] < FURTHEST_BRIDGE && span[0] - to < FURTHEST_BRIDGE {
                    *span = [span[0].min(from), span[1].max(to)];
                    *levelled = Some(beyond(leg).dot(way).max(levelled.unwrap_or_default()));
                }
            }
        }
        crew.members.iter().any(|member| member.levelled.is_some()).then_some(crew)
    }

    /// How far it must go for no leg that is levelled to come back.
    pub fn least_to_level(&self) -> f64 {
        self.members.iter().filter_map(|member| member.levelled).fold(0.0, f64::max)
    }

    fn enlist(&mut self, id: ElementId, all: &BTreeSet<ElementId>) {
        let layout = self.layout;
        let Some(line) = Line::of(layout, id) else { return self.carried.push(id) };
        let to_others = layout.intact_joints(id).filter(|(_, joint)| all.contains(&joint.other(id)));
        let mut points: Vec<Vec3> = to_others.map(|(_, joint)| layout.joint_point(joint, id)).collect();
        for &[mover, other] in self.tasks.iter().filter(|task| layout.building.carrier(task[0]) == id) {
            let window = layout.solid(mover).obb.grown(layout.checker.widest_clearance(mover).unwrap_or_default());
            let obstacle = layout.solid(other);
            let seen = silhouette(obstacle, &window).or_else(|| silhouette(&obstacle.zone()?, &window));
            points.extend(
                seen.map_or(window.corners(), |seen| Obb::aligned(seen).corners().map(|at| window.world_point(at))),
            );
        }
        let start = line.station(Vec3::ZERO);
        let span = shadow_of(&points, line.axis()).map(|along| (start + along).clamp(0.0, line.length));
        match self.members.iter_mut().find(|member| member.line.key() == line.key()) {
            Some(member) => member.span = [member.span[0].min(span[0]), member.span[1].max(span[1])],
            None => self.members.push(Member { line, element: id, span, levelled: None }),
        }
    }

    /// Without their insulation.
    pub fn movers(&self) -> Vec<ElementId> {
        let movers: BTreeSet<ElementId> = self.tasks.iter().map(|task| self.layout.building.carrier(task[0])).collect();
        movers.into_iter().collect()
    }

    /// The directions that are worth trying, the usual ones first.
    pub fn ways(&self) -> Vec<Vec3> {
        let axes = match self.members.first() {
            Some(Member { line, .. }) if line.axis().z.abs() < LEVEL => vec![Vec3::Z, across(line.axis())[0]],
            Some(Member { line, .. }) => line.sides().to_vec(),
            None => self.axes_of_fitting(),
        };
        axes.into_iter().flat_map(|axis| [-axis, axis]).collect()
    }

    fn axes_of_fitting(&self) -> Vec<Vec3> {
        let layout = self.layout;
        let joined =
            self.carried.iter().flat_map(|&id| layout.intact_joints(id).map(move |(_, joint)| joint.other(id)));
        let mut axes =
            joined.filter_map(|id| layout.edit(id).spine(layout.building.element(id))).map(|spine| spine.axis());
        let heading = axes.find(|axis| axis.z.abs() < LEVEL).map_or(Vec3::X, |axis| axis.with_z(0.0).normalize());
        vec![Vec3::Z, heading, heading.cross(Vec3::Z)]
    }

    /// The section of the one duct that the crew consists of, and which of its two sizes lies along `way`.
    pub fn duct(&self, way: Vec3) -> Option<(Profile, usize)> {
        let [Member { line, span, .. }] = &self.members[..] else { return None };
        let side = line.sides().iter().position(|side| side.dot(way).abs() > 1.0 - LEVEL * LEVEL)?;
        (self.carried.is_empty() && line.is_duct(self.layout)).then(|| (line.level_at(span[0]).profile, side))
    }

    /// How far it must go along `way` to be past all that it is to clear, with `profile` if that is given.
    pub fn distance(&self, way: Vec3, profile: Option<Profile>, [gap, reach]: [f64; 2]) -> f64 {
        let layout = self.layout;
        let past = |&[mover, other]: &Task| {
            let clearance = layout.checker.limits([mover, other]).map_or(0.0, |limits| limits.clearance);
            distance_past(layout, &self.body(mover, profile), other, way, [gap.max(clearance), reach])
        };
        self.tasks.iter().filter_map(past).fold(0.0, f64::max)
    }

    /// A ceiling, slab or wall that it would enter or pass by going `by`, however it were routed.
    pub fn barrier(&self, by: Vec3, profile: Option<Profile>) -> Option<ElementId> {
        let layout = self.layout;
        let (way, distance) = by.normalize_and_length();
        self.tasks.iter().find_map(|&[mover, _]| {
            let body = self.body(mover, profile);
            // The box of a fitting is larger than the fitting.
            let is_straight = layout.building.element(layout.building.carrier(mover)).role == Role::Straight;
            let half = (0..3).map(|index| body.half[index] / body.axis(index).dot(way).abs()).fold(f64::MAX, f64::min);
            let range = [0.0, distance + if is_straight { half - 2.0 * TOUCH } else { 0.0 }];
            let is_sheet = |id: ElementId| layout.building.element(id).construct.is_sheet();
            let is_ahead = |id: ElementId| is_sheet(id) && layout.clash(mover, id).is_none();
            layout.cast(body.center, way, range, is_ahead).map(|(id, _)| id)
        })
    }

    /// What its straights would meet if they went `by`, of other runs and of the building. Each is given with its
    /// mover, and where that would stand.
    pub fn obstacles(&self, by: Vec3, profile: Option<Profile>) -> Vec<(Task, Obb)> {
        let layout = self.layout;
        let building = &layout.building;
        let mut found = Vec::new();
        for &[mover, _] in
            self.tasks.iter().filter(|task| building.element(building.carrier(task[0])).role == Role::Straight)
        {
            let body = self.body(mover, profile).moved(by);
            let is_new =
                |&id: &ElementId| building.system(id) != building.system(mover) && layout.clash(mover, id).is_none();
            let near = layout.near(&body.aabb()).into_iter().filter(is_new);
            found
                .extend(near.filter(|&id| silhouette(layout.solid(id), &body).is_some()).map(|id| ([mover, id], body)));
        }
        found
    }

    fn body(&self, mover: ElementId, profile: Option<Profile>) -> Obb {
        let layout = self.layout;
        let carrier = layout.building.carrier(mover);
        let is_straight = layout.building.element(carrier).role == Role::Straight;
        let Some(Member { line, span, .. }) =
            self.members.iter().find(|member| is_straight && member.element == carrier)
        else {
            return layout.solid(mover).obb;
        };
        let middle = (span[0] + span[1]) / 2.0;
        let port = line.port(middle, &line.level_at(middle));
        let half = profile.unwrap_or(port.profile).size() / 2.0 + line.cover(layout);
        Obb { center: port.center, axes: port.axes(), half: half.extend((span[1] - span[0]) / 2.0) }
    }

    pub fn request(&self, by: Vec3, profile: Option<Profile>) -> Request {
        let pull = |Member { line, element, span, levelled }: &Member| {
            let stretch = span.map(|station| line.port(station, &line.levels[0]).center);
            Pull { element: *element, stretch, profile, is_again: false, is_levelled: levelled.is_some() }
        };
        let pulls = self.members.iter().map(pull).collect();
        Request { pulls, carried: self.carried.clone(), by, freedom: self.freedom, avoids: true, ..Request::default() }
    }
}

/// `start`, and the parts on the way from it to each of `movers` that is near along the run.
fn bridges(
    layout: &Layout,
    start: ElementId,
    movers: &BTreeSet<ElementId>,
    can_go: impl Fn(ElementId) -> bool,
) -> Vec<ElementId> {
    if movers.len() < 2 {
        return vec![start];
    }
    let reached = walk(layout, [start], |next, _| {
        let is_far = next.distance + 2.0 * layout.solid(next.element).obb.half.max_element() > FURTHEST_BRIDGE;
        match next.element {
            id if !can_go(id) => Onward::Skip,
            id if is_far || movers.contains(&id) => Onward::Stop,
            _ => Onward::Continue,
        }
    });
    let way_back = |mover: &Reached| successors(mover.before, |&place| reached[place].before);
    let between = reached.iter().filter(|part| movers.contains(&part.element)).flat_map(way_back);
    between.map(|place| reached[place].element).chain([start]).collect()
}
