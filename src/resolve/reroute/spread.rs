//! Passing a request along the run.
//!
//! It is a connected move in which each leg of a line counts as a straight of its own, so that nothing passes a gap.
//! It does not stop at a limit. It notes the way by which it came there, so that the router can cut that.

use super::course::{Course, Gap};
use super::line::{Attachment, Level, Line};
use super::links::SAME_LEVEL;
use super::request::Request;
use crate::geometry::Vec3;
use crate::model::network::anchors;
use crate::model::{ElementId, Role};
use crate::resolve::connected::SHORTEST_STRAIGHT;
use crate::resolve::{Cause, Limit};
use crate::scene::{JointKey, Layout};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

/// An element reached this often is in a loop that does not settle.
const MOST_ARRIVALS: u32 = 24;

/// The lines that have been read, by each of their members.
#[derive(Default)]
pub(super) struct Lines(RefCell<FxHashMap<ElementId, Option<Rc<Line>>>>);

impl Lines {
    pub fn of(&self, layout: &Layout, id: ElementId) -> Option<Rc<Line>> {
        self.0.borrow_mut().entry(id).or_insert_with(|| Line::of(layout, id).map(Rc::new)).clone()
    }
}

/// The stretch of a line that the change came along.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage {
    pub line: ElementId,
    pub stations: [f64; 2],
}

/// One step of the change, over a joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub before: Option<usize>,
    pub passage: Option<Passage>,
}

/// How the change first came to an element, or to a leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// An index into the steps; `None` where it began.
    pub step: Option<usize>,
    /// On a line, where it came in.
    pub station: f64,
    count: u32,
}

pub(super) struct Spread<'a> {
    pub layout: &'a Layout,
    pub request: &'a Request,
    lines: &'a Lines,
    cuts: &'a [(ElementId, Gap)],
    pub shifts: FxHashMap<JointKey, Vec3>,
    /// By the key of their lines.
    pub courses: BTreeMap<ElementId, Course>,
    /// How far each other element goes. A flexible duct is here with no shift, since its ends go by their joints.
    pub followers: BTreeMap<ElementId, Vec3>,
    pub steps: Vec<Step>,
    pub arrivals: FxHashMap<ElementId, Arrival>,
    pub limits: Vec<(Limit, Option<usize>)>,
    open: VecDeque<(ElementId, JointKey, usize)>,
}

impl<'a> Spread<'a> {
    /// The pulled lines, with nothing yet passed on.
    pub fn new(layout: &'a Layout, request: &'a Request, lines: &'a Lines, cuts: &'a [(ElementId, Gap)]) -> Self {
        let mut spread = Self {
            layout,
            request,
            lines,
            cuts,
            shifts: FxHashMap::default(),
            courses: BTreeMap::new(),
            followers: BTreeMap::new(),
            steps: Vec::new(),
            arrivals: FxHashMap::default(),
            limits: Vec::new(),
            open: VecDeque::new(),
        };
        for pull in &request.pulls {
            let Some(line) = lines.of(layout, pull.element) else { continue };
            let mut course = Course::new(line);
            course.pull(pull, layout.solid(pull.element).obb.center, request.by);
            spread.enter(course);
        }
        spread
    }

    fn enter(&mut self, mut course: Course) {
        let key = course.line.key();
        for (_, gap) in self.cuts.iter().filter(|(line, _)| *line == key) {
            course.cut(*gap);
        }
        self.courses.insert(key, course);
    }

    pub fn run(mut self) -> Self {
        for key in Vec::from_iter(self.courses.keys().copied()) {
            self.arrive(key, None, 0.0);
            for leg in 0..self.courses[&key].legs.len() {
                self.pass_along_leg(key, leg, None, None);
            }
        }
        for &id in &self.request.carried {
            self.arrive(id, None, 0.0);
            self.carry(id, self.request.by, None);
        }
        while let Some((id, joint, step)) = self.open.pop_front() {
            match self.lines.of(self.layout, id) {
                Some(line) => self.reach_line(line, joint, step),
                None => self.reach_element(id, joint, step),
            }
        }
        self
    }

    pub fn shift(&self, joint: JointKey) -> Vec3 {
        self.shifts.get(&joint).copied().unwrap_or_default()
    }

    /// Returns false if it has come too often.
    fn arrive(&mut self, id: ElementId, step: Option<usize>, station: f64) -> bool {
        let arrival = self.arrivals.entry(id).or_insert(Arrival { step, station, count: 0 });
        arrival.count += 1;
        arrival.count <= MOST_ARRIVALS + self.layout.joints_of(id).count() as u32
    }

    fn stop(&mut self, element: ElementId, cause: Cause, step: Option<usize>) {
        self.limits.push((Limit { element, cause }, step));
    }

    /// Moves a joint further, and has `other` follow it.
    fn push(&mut self, other: ElementId, joint: JointKey, lag: Vec3, step: Step) {
        if lag.length() > SAME_LEVEL {
            *self.shifts.entry(joint).or_default() += lag;
            self.open.push_back((other, joint, self.steps.len()));
            self.steps.push(step);
        }
    }

    fn carry(&mut self, id: ElementId, shift: Vec3, before: Option<usize>) {
        self.followers.insert(id, shift);
        let anchors = anchors(self.layout, id);
        let limit = anchors.iter().find_map(|anchor| self.request.freedom.limit_at(id, anchor));
        self.limits.extend(limit.map(|limit| (limit, before)));
        for (key, joint) in self.layout.intact_joints(id) {
            self.push(joint.other(id), key, shift - self.shift(key), Step { before, passage: None });
        }
    }

    fn reach_element(&mut self, id: ElementId, joint: JointKey, step: usize) {
        let shift = self.shift(joint);
        let step = Some(step);
        if self.request.carried.contains(&id) {
            if shift.distance(self.request.by) > 2.0 * SAME_LEVEL {
                self.stop(id, Cause::Loop, step);
            }
        } else if self.layout.is_locked(id) {
            self.stop(id, Cause::Locked, step);
        } else if self.request.freedom.holds(self.layout, id) {
            self.stop(id, Cause::Equipment, step);
        } else if !self.arrive(id, step, 0.0) {
            self.stop(id, Cause::Loop, step);
        } else if self.layout.building.element(id).role == Role::Flexible {
            self.followers.insert(id, Vec3::ZERO);
        } else {
            self.carry(id, shift, step);
        }
    }

    fn reach_line(&mut self, line: Rc<Line>, joint: JointKey, step: usize) {
        let key = line.key();
        let step = Some(step);
        let Some(attachment) = line.attachments.iter().find(|attachment| attachment.key == joint) else { return };
        if !self.arrive(key, step, attachment.station) {
            return self.stop(key, Cause::Loop, step);
        }
        if !self.courses.contains_key(&key) {
            self.enter(Course::new(line.clone()));
        }
        let shift = self.shift(joint);
        let along = Some(shift.dot(line.axis())).filter(|along| along.abs() > SAME_LEVEL).unwrap_or_default();
        if let Some(end) = attachment.end {
            self.move_end(&line, end, along, step);
        }
        let Some(course) = self.courses.get_mut(&key) else { return };
        let index = course.leg_of(attachment);
        let leg = &mut course.legs[index];
        let lag = line.across(shift) - wanted_shift(self.layout, &line, attachment, &leg.level);
        if lag.length() <= 2.0 * SAME_LEVEL {
            return;
        }
        if leg.is_pulled {
            return self.stop(key, Cause::Loop, step);
        }
        leg.level.place += lag;
        self.pass_along_leg(key, index, Some(attachment.station), step);
    }

    /// Stretches a line. What it has no room for is pushed on ahead: its takeoffs, and then its other end.
    fn move_end(&mut self, line: &Line, end: usize, along: f64, before: Option<usize>) {
        let Some(course) = self.courses.get_mut(&line.key()) else { return };
        course.ends[end] = end as f64 * line.length + along;
        let inward = if end == 0 { 1.0 } else { -1.0 };
        let slack = line.length - SHORTEST_STRAIGHT.min(line.length);
        let takeoffs = line.attachments.iter().filter(|attachment| attachment.end.is_none());
        let free = takeoffs.clone().map(|takeoff| inward * (takeoff.extent[end] - end as f64 * line.length));
        let push = inward * along - free.fold(slack, f64::min).max(0.0);
        let far = (1 - end) as f64 * line.length;
        let is_far_end_held = line.anchors.iter().any(|anchor| {
            let is_there = (line.station(anchor.point) - far).abs() <= SAME_LEVEL;
            is_there && self.request.freedom.limit_at(line.origin, anchor).is_some()
        });
        if push <= SAME_LEVEL || !course.gaps.is_empty() || is_far_end_held {
            return;
        }
        let behind_last = takeoffs.clone().map(|takeoff| inward * (far - takeoff.extent[1 - end])).reduce(f64::min);
        let far_push = push - behind_last.unwrap_or_default().max(0.0);
        if far_push > inward * (course.ends[1 - end] - far) {
            course.ends[1 - end] = far + inward * far_push;
        }
        let at_far_end = line.attachments.iter().filter(|attachment| attachment.end == Some(1 - end));
        for (attachment, wanted) in takeoffs.map(|own| (own, push)).chain(at_far_end.map(|own| (own, far_push))) {
            let way = line.axis() * inward;
            let lag = (wanted - self.shift(attachment.key).dot(way)).max(0.0);
            self.push(attachment.other, attachment.key, way * lag, Step { before, passage: None });
        }
    }

    /// Has all that is joined to a leg follow it. `entry` is `None` on a pulled line.
    fn pass_along_leg(&mut self, key: ElementId, leg: usize, entry: Option<f64>, before: Option<usize>) {
        let course = self.courses[&key].clone();
        let line = &course.line;
        let level = course.legs[leg].level;
        let step_to = |station: f64| {
            let from = entry.or(course.pulled.map(|[first, last]| station.clamp(first, last)));
            Step { before, passage: from.map(|from| Passage { line: key, stations: [from, station] }) }
        };
        for attachment in line.attachments.iter().filter(|attachment| course.leg_of(attachment) == leg) {
            let lag = wanted_shift(self.layout, line, attachment, &level) - line.across(self.shift(attachment.key));
            self.push(attachment.other, attachment.key, lag, step_to(attachment.station));
        }
        for anchor in &line.anchors {
            let station = line.station(anchor.point);
            let is_moved = course.leg_at(station) == leg && !level.is_same(&line.level_at(station));
            if is_moved && let Some(limit) = self.request.freedom.limit_at(line.origin, anchor) {
                self.steps.push(step_to(station));
                self.limits.push((limit, Some(self.steps.len() - 1)));
            }
        }
    }
}

/// How far across the line an attachment must move to sit on `level`. A takeoff stays on its face.
fn wanted_shift(layout: &Layout, line: &Line, attachment: &Attachment, level: &Level) -> Vec3 {
    let of_middle = level.place - attachment.level.place;
    if attachment.end.is_some() || level.profile == attachment.level.profile {
        return of_middle;
    }
    let (side, outward) = face_of(layout, line, attachment);
    of_middle + outward * (level.profile.size() - attachment.level.profile.size())[side] / 2.0
}

/// Which of the line's two sizes a takeoff stands out from, and in which direction.
pub(super) fn face_of(layout: &Layout, line: &Line, takeoff: &Attachment) -> (usize, Vec3) {
    let from_axis = layout.solid(takeoff.other).obb.center - line.port(takeoff.station, &takeoff.level).center;
    let [sideways, upward] = [0, 1].map(|side| from_axis.dot(line.sides()[side]) / takeoff.level.profile.size()[side]);
    let side = usize::from(upward.abs() > sideways.abs());
    (side, line.sides()[side] * [sideways, upward][side].signum())
}
