//! Making a plan of a spread: edits for what only moves, and new parts and joints for each line that is cut.

use super::course::Course;
use super::fitting::parts_of;
use super::insulating::Cover;
use super::line::{Attachment, Level};
use super::links::SAME_LEVEL;
use super::spread::{Spread, face_of};
use crate::geometry::Vec3;
use crate::model::network::Joint;
use crate::model::{Edit, ElementId, Holder, NewJoint, NewPart, Part, PartKind, Role};
use crate::resolve::connected::{FLEXIBLE_SHARE, SHORTEST_STRAIGHT};
use crate::resolve::{Cause, Limit, Plan};
use crate::scene::{JointKey, Layout};
use std::collections::BTreeMap;

/// Saving rounds a part's place, so a straight that comes back this near to its own place is in it.
const BACK_IN_PLACE: f64 = 1e-6;
/// A takeoff's collar may stand this far proud of the face that it sits on.
const COLLAR: f64 = 0.03;

struct Assembly<'a> {
    spread: &'a Spread<'a>,
    layout: &'a Layout,
    plan: Plan,
    /// The joints of lines that are made anew.
    joints: BTreeMap<JointKey, NewJoint>,
}

/// Fails with each limit, and the step that led to it.
pub(super) fn assemble(spread: &Spread) -> Result<Plan, Vec<(Limit, Option<usize>)>> {
    let plan = Plan { by: spread.request.by, ..Plan::default() };
    let mut assembly = Assembly { spread, layout: spread.layout, plan, joints: BTreeMap::new() };
    let mut limits = Vec::new();
    let mut note = |element: ElementId, outcome: Result<(), Cause>| {
        let step = spread.arrivals.get(&element).and_then(|arrival| arrival.step);
        limits.extend(outcome.err().map(|cause| (Limit { element, cause }, step)));
    };
    for (&key, course) in &spread.courses {
        note(key, assembly.add_course(course.clone()));
    }
    for (&id, &shift) in &spread.followers {
        note(id, assembly.add_follower(id, shift));
    }
    if !limits.is_empty() {
        return Err(limits);
    }
    let is_loaded = |joint: &NewJoint| match joint.holders {
        [Holder::Old(a), Holder::Old(b)] => spread.layout.building.network.joins(a, b),
        _ => false,
    };
    assembly.plan.refit.joints.extend(assembly.joints.into_values().filter(|joint| !is_loaded(joint)));
    Ok(assembly.plan)
}

impl Assembly<'_> {
    fn add_follower(&mut self, id: ElementId, shift: Vec3) -> Result<(), Cause> {
        let element = self.layout.building.element(id);
        let mut ends = [shift; 2];
        if let Some(spine) = element.spine.filter(|_| element.role == Role::Flexible) {
            for (key, joint) in self.layout.intact_joints(id) {
                ends[spine.nearest_end(joint.point_on(id))] = self.spread.shift(key);
            }
            let before = self.layout.edit(id);
            if before.with_ends_moved(ends).stretch.length()
                > (spine.length() * FLEXIBLE_SHARE).max(before.stretch.length())
            {
                return Err(Cause::OverBent);
            }
        }
        self.move_ends(id, ends)
    }

    fn move_ends(&mut self, id: ElementId, ends: [Vec3; 2]) -> Result<(), Cause> {
        for member in std::iter::once(id).chain(self.layout.riders(id)).filter(|_| ends != [Vec3::ZERO; 2]) {
            if self.layout.is_locked(member) {
                return Err(Cause::Locked);
            }
            self.plan.edits.push((member, self.layout.edit(member).with_ends_moved(ends)));
        }
        Ok(())
    }

    fn add_course(&mut self, mut course: Course) -> Result<(), Cause> {
        course.merge_level_legs();
        let line = course.line.clone();
        if course.ends[1] - course.ends[0] < SHORTEST_STRAIGHT.min(line.length) - SAME_LEVEL {
            return Err(Cause::TooShort);
        }
        for attachment in &line.attachments {
            self.check_seat(&course, attachment)?;
        }
        if !course.is_changed() {
            return Ok(());
        }
        let level = course.legs[0].level;
        if line.members == [line.origin] && course.gaps.is_empty() && level.profile == line.levels[0].profile {
            let ends = [course.ends[0], course.ends[1] - line.length].map(|along| level.place + line.axis() * along);
            return self.move_ends(line.origin, ends);
        }
        if line.elements(self.layout).any(|id| self.layout.is_locked(id)) {
            return Err(Cause::Locked);
        }
        if self.layout.building.file(line.origin).is_typed() {
            return Err(Cause::NoRoom);
        }
        let parts = parts_of(self.layout, &course, self.spread.request.angle).ok_or(Cause::NoRoom)?;
        self.plan.refit.removed.extend(line.elements(self.layout));
        match self.edit_as(&course, &parts) {
            Some(edit) => self.restore(&course, edit),
            None => self.add_parts(&course, &parts)?,
        }
        Ok(())
    }

    /// Whether an attachment still fits where it comes to sit.
    fn check_seat(&self, course: &Course, attachment: &Attachment) -> Result<(), Cause> {
        let line = &course.line;
        let [before, now] = [attachment.level.profile, course.legs[course.leg_of(attachment)].level.profile];
        if attachment.end.is_some() {
            return if now.matches(&before) { Ok(()) } else { Err(Cause::NoRoom) };
        }
        let slide = self.spread.shift(attachment.key).dot(line.axis());
        let overhang = |ends: [f64; 2], slide: f64| {
            (ends[0] - attachment.extent[0] - slide).max(attachment.extent[1] + slide - ends[1]).max(0.0)
        };
        let fits_face = || {
            let side = 1 - face_of(self.layout, line, attachment).0;
            let obb = &self.layout.solid(attachment.other).obb;
            let from_axis = obb.center - line.port(attachment.station, &attachment.level).center;
            let reach = from_axis.dot(line.sides()[side]).abs() + obb.radius(line.sides()[side]);
            let is_shrunk = now.size()[side] < before.size()[side];
            now.contour == before.contour && !(is_shrunk && 2.0 * reach > now.size()[side] + COLLAR)
        };
        let stays_on = overhang(course.ends, slide) <= overhang([0.0, line.length], 0.0) + SAME_LEVEL;
        if stays_on && (now.matches(&before) || fits_face()) { Ok(()) } else { Err(Cause::OffHost) }
    }

    /// The edit that makes the line's own straight take the place of `parts`, if they are one straight like it.
    fn edit_as(&self, course: &Course, parts: &[Part]) -> Option<Edit> {
        let building = &self.layout.building;
        let line = &course.line;
        let origin = building.element(line.origin);
        let spine = origin.spine?;
        let [Part { kind: PartKind::Straight, ports }] = parts else { return None };
        let (profile, across) = building.profile(line.origin, &origin.solid, spine.axis());
        let is_alike = profile.matches(&ports[0].profile)
            && spine.axis().distance(ports[0].direction) < BACK_IN_PLACE
            && across.distance(ports[0].across) < BACK_IN_PLACE;
        let is_other_piece = |id: ElementId| {
            building.origin(id) == line.origin && self.layout.is_present(id) && !line.members.contains(&id)
        };
        let shift = |end: usize| Some(ports[end].center - spine.ends[end]).filter(|by| by.length() > BACK_IN_PLACE);
        (is_alike && !building.added_ids().any(is_other_piece))
            .then(|| Edit::NONE.with_ends_moved([0, 1].map(|end| shift(end).unwrap_or_default())))
    }

    fn restore(&mut self, course: &Course, edit: Edit) {
        let line = &course.line;
        let covers = Cover::all_on(self.layout, line).into_iter().map(|cover| cover.origin);
        for id in covers.chain([line.origin]) {
            self.plan.refit.restored.push(id);
            self.plan.edits.push((id, edit));
        }
        for attachment in &line.attachments {
            let stretch = if attachment.end == Some(1) { edit.stretch } else { Vec3::ZERO };
            self.rejoin(attachment, Holder::Old(line.origin), self.new_point(attachment) - edit.offset - stretch);
        }
    }

    fn add_parts(&mut self, course: &Course, parts: &[Part]) -> Result<(), Cause> {
        let line = &course.line;
        let first = self.plan.refit.parts.len();
        let new_part = |part: Part, origin: ElementId, host: Option<usize>| {
            let station = line.station(part.middle());
            let before: Level = line.level_at(station);
            let shift = part.middle() - line.port(station, &before).center;
            Ok(NewPart { part, solid: part.solid().ok_or(Cause::NoRoom)?, origin, host, shift })
        };
        for (index, part) in parts.iter().enumerate() {
            self.plan.refit.parts.push(new_part(*part, line.origin, None)?);
            if index > 0 {
                let holders = [index - 1, index].map(|index| Holder::New(first + index));
                self.plan.refit.joints.push(NewJoint { holders, points: [part.ports[0].center; 2], on_side: false });
            }
        }
        for cover in Cover::all_on(self.layout, line) {
            for (index, part) in parts.iter().enumerate() {
                let Some(round) = cover.round(line, part) else { continue };
                self.plan.refit.parts.push(new_part(round, cover.origin, Some(first + index))?);
            }
        }
        for attachment in &line.attachments {
            let point = self.new_point(attachment);
            let carries = |part: &Part| {
                let [from, to] = part.ports.map(|port| line.station(port.center));
                let is_leg = part.kind == PartKind::Straight && part.ports[0].direction.dot(line.axis()) > 1.0 - 1e-9;
                is_leg && (from..=to).contains(&line.station(point))
            };
            let index = attachment.end.map(|end| end * (parts.len() - 1)).or_else(|| parts.iter().position(carries));
            self.rejoin(attachment, Holder::New(first + index.ok_or(Cause::OffHost)?), point);
        }
        Ok(())
    }

    fn new_point(&self, attachment: &Attachment) -> Vec3 {
        attachment.point + self.spread.shift(attachment.key)
    }

    /// Puts `holder` in the line's place at one of its joints.
    fn rejoin(&mut self, attachment: &Attachment, holder: Holder, point: Vec3) {
        let Joint { elements, points, on_side, .. } = attachment.joint;
        let joint = self.joints.entry(attachment.key);
        let joint = joint.or_insert(NewJoint { holders: elements.map(Holder::Old), points, on_side });
        let side = usize::from(elements[0] == attachment.other);
        joint.holders[side] = holder;
        joint.points[side] = point;
    }
}
