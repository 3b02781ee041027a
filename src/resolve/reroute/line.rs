//! A straight as it stands, with any parts that it has been cut into.
//!
//! A station is a distance along it. It lies on one level after another, with a link of fittings between each two.

use crate::geometry::Vec3;
use crate::model::network::{Anchor, Fit, JOINT_REACH, Joint, Onward, anchors, walk};
use crate::model::{ElementId, Part, PartKind, Port, Profile, Role, Section, Trade};
use crate::scene::{JointKey, Layout};

/// Ports are in line with the straight when their directions differ from its by less than this.
const IN_LINE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Where its centre line is, across the straight from the line's base.
    pub place: Vec3,
    pub profile: Profile,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub span: [f64; 2],
    pub parts: Vec<Part>,
}

/// Something that is joined to the line.
#[derive(Clone, Debug)]
pub(super) struct Attachment {
    pub key: JointKey,
    pub joint: Joint,
    pub other: ElementId,
    pub point: Vec3,
    pub station: f64,
    /// `None` for a takeoff.
    pub end: Option<usize>,
    /// The stations that a takeoff covers.
    pub extent: [f64; 2],
    /// How far the end of the line is pushed into it.
    pub entry: f64,
    pub level: Level,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// The straight as its file has it.
    pub origin: ElementId,
    /// In order, what it is made of now, without insulation.
    pub members: Vec<ElementId>,
    /// Its first end, at station zero.
    start: Port,
    pub length: f64,
    pub levels: Vec<Level>,
    pub links: Vec<Link>,
    pub(super) attachments: Vec<Attachment>,
    pub(super) anchors: Vec<Anchor>,
}

impl Line {
    /// `None` for anything but a straight or a new part, and for parts that a move has left out of line.
    pub fn of(layout: &Layout, id: ElementId) -> Option<Self> {
        let id = layout.building.carrier(id);
        let (members, parts) = if layout.building.is_part(id) { chain(layout, id) } else { whole(layout, id)? };
        let start = parts.first()?.ports[0];
        let last = parts.last()?.ports[1];
        let origin = layout.building.origin(id);
        let mut line = Self {
            origin,
            members,
            start,
            length: (last.center - start.center).dot(start.direction),
            levels: Vec::new(),
            links: Vec::new(),
            attachments: Vec::new(),
            anchors: Vec::new(),
        };
        line.runs_along(&last).then_some(())?;
        line.read_links(&parts);
        line.read_attachments(layout);
        Some(line)
    }

    /// The same for all of its members.
    pub fn key(&self) -> ElementId {
        self.members[0]
    }

    pub fn axis(&self) -> Vec3 {
        self.start.direction
    }

    /// The directions of its width and its height.
    pub fn sides(&self) -> [Vec3; 2] {
        [self.start.across, self.start.up()]
    }

    pub fn station(&self, point: Vec3) -> f64 {
        (point - self.start.center).dot(self.axis())
    }

    pub fn across(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.axis())
    }

    pub fn port(&self, station: f64, level: &Level) -> Port {
        Port { profile: level.profile, ..self.start.moved(self.axis() * station + level.place) }
    }

    /// An index into its levels.
    pub fn leg_at(&self, station: f64) -> usize {
        self.links.iter().take_while(|link| link.span[0] + link.span[1] < 2.0 * station).count()
    }

    pub fn level_at(&self, station: f64) -> Level {
        self.levels[self.leg_at(station)]
    }

    /// The stations between which it lies on one of its levels.
    pub fn span_of(&self, leg: usize) -> [f64; 2] {
        let from = leg.checked_sub(1).map_or(0.0, |link| self.links[link].span[1]);
        [from, self.links.get(leg).map_or(self.length, |link| link.span[0])]
    }

    /// Its members and their insulation.
    pub fn elements<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = ElementId> + 'a {
        self.members.iter().flat_map(|&id| std::iter::once(id).chain(layout.riders(id)))
    }

    /// How far its insulation or its flanges stand out, at the most.
    pub fn cover(&self, layout: &Layout) -> f64 {
        let building = &layout.building;
        let Some(spine) = building.element(self.origin).spine else { return 0.0 };
        let height = |id: ElementId| Section::of(&building.element(id).solid, spine.axis()).height;
        let thickness = |rider: &ElementId| (height(*rider) - height(self.origin)) / 2.0;
        let obb = &building.element(self.origin).solid.obb;
        let upward = obb.local_direction(self.sides()[1]).abs().max_position();
        let flange = obb.half[upward] - height(self.origin) / 2.0;
        building.riders(self.origin).iter().map(thickness).fold(flange.max(0.0), f64::max)
    }

    /// Only a duct can change its section and carry the same.
    pub fn is_duct(&self, layout: &Layout) -> bool {
        let building = &layout.building;
        building.element(self.origin).trade == Trade::Ducts && !building.class(self.origin).is("IfcPipeSegment")
    }

    pub fn original_profile(&self, layout: &Layout) -> Profile {
        let origin = layout.building.element(self.origin);
        layout.building.profile(self.origin, &origin.solid, origin.spine.map_or(self.axis(), |spine| spine.axis())).0
    }

    fn runs_along(&self, port: &Port) -> bool {
        port.direction.distance(self.axis()) < IN_LINE
    }

    fn level_of(&self, port: &Port) -> Level {
        Level { place: self.across(port.center - self.start.center), profile: port.profile }
    }

    fn read_links(&mut self, parts: &[Part]) {
        let is_leg = |part: &Part| part.kind == PartKind::Straight && self.runs_along(&part.ports[0]);
        let mut levels = vec![self.level_of(&self.start)];
        let mut links = Vec::new();
        for fittings in parts.split(is_leg).filter(|fittings| !fittings.is_empty()) {
            let [first, last] = [fittings[0].ports[0], fittings[fittings.len() - 1].ports[1]];
            levels.push(self.level_of(&last));
            links.push(Link { span: [first, last].map(|port| self.station(port.center)), parts: fittings.to_vec() });
        }
        self.levels = levels;
        self.links = links;
    }

    fn read_attachments(&mut self, layout: &Layout) {
        let mut attachments = Vec::new();
        for &member in &self.members {
            for (key, joint) in layout.intact_joints(member) {
                let other = joint.other(member);
                if !self.members.contains(&other) {
                    attachments.push(self.attachment(layout, key, joint, other));
                }
            }
        }
        self.anchors = self.members.iter().flat_map(|&member| anchors(layout, member)).collect();
        self.attachments = attachments;
    }

    fn attachment(&self, layout: &Layout, key: JointKey, joint: &Joint, other: ElementId) -> Attachment {
        let point = layout.joint_point(joint, other);
        let station = self.station(point);
        let is_takeoff = joint.on_side && joint.elements[0] == other;
        let nearer = usize::from(2.0 * station > self.length);
        let end = (!is_takeoff).then_some(nearer);
        let obb = &layout.solid(other).obb;
        // A long branch that leaves at a slant covers much more than the hole that it sits on.
        let reach = obb.radius(self.axis()).min(obb.sorted_sizes()[1]);
        let middle = self.station(obb.center).clamp(station - reach, station + reach);
        let level = end.map_or(self.level_at(station), |end| self.levels[end * self.links.len()]);
        let inward = if nearer == 0 { self.axis() } else { -self.axis() };
        let is_entered = end.is_some() && matches!(joint.fit, Fit::PushedIn | Fit::EndsIn | Fit::Mounted);
        let within =
            is_entered.then(|| obb.clip_line(self.port(nearer as f64 * self.length, &level).center, inward)).flatten();
        let entry = within.map_or(0.0, |[_, leave]| leave.max(0.0));
        Attachment {
            key,
            entry,
            joint: *joint,
            other,
            point,
            station,
            end,
            extent: [middle - reach, middle + reach],
            level,
        }
    }
}

fn whole(layout: &Layout, id: ElementId) -> Option<(Vec<ElementId>, Vec<Part>)> {
    let element = layout.building.element(id);
    let spine = layout.edit(id).spine(element).filter(|_| element.role == Role::Straight)?;
    let direction = spine.axis();
    let (profile, across) = layout.building.profile(id, layout.solid(id), direction);
    let across = across.reject_from_normalized(direction).try_normalize()?;
    let ports = spine.ends.map(|center| Port { center, direction, across, profile });
    Some((vec![id], vec![Part { kind: PartKind::Straight, ports }]))
}

/// In order, the parts of one straight that hang together with `first`.
fn chain(layout: &Layout, first: ElementId) -> (Vec<ElementId>, Vec<Part>) {
    let building = &layout.building;
    let is_piece = |id: ElementId| building.origin(id) == building.origin(first);
    let members = walk(layout, [first], |next, _| if is_piece(next.element) { Onward::Continue } else { Onward::Skip });
    let mut parts: Vec<(ElementId, Part)> =
        members.iter().filter_map(|member| Some((member.element, layout.part(member.element)?))).collect();
    let follows = |a: &Part, b: &Part| a.ports[1].center.distance(b.ports[0].center) < JOINT_REACH;
    let head = parts.iter().position(|(id, part)| parts.iter().all(|(own, other)| own == id || !follows(other, part)));
    parts.swap(0, head.unwrap_or_default());
    for place in 1..parts.len() {
        let gap = |index: &usize| parts[place - 1].1.ports[1].center.distance(parts[*index].1.ports[0].center);
        let nearest = (place..parts.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        parts.swap(place, nearest.unwrap_or(place));
    }
    parts.into_iter().unzip()
}
