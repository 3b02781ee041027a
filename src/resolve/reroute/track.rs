//! A run as it stands, carried on straight through its tees.
//!
//! A station is a distance along a leg from its start. A lane is a line beside a leg, on which it could lie instead.

use crate::geometry::{Obb, Vec3};
use crate::model::network::Joint;
use crate::model::{Contour, ElementId, Port, Profile};
use crate::resolve::Limit;
use crate::scene::JointKey;

/// Lines that are nearer than this are one. It is a little less than opens a joint.
pub const SAME_LINE: f64 = 0.0009;
/// The cosine of about 2°.
const ALIGNED: f64 = 0.9994;
/// A leg that rises by less than this is level.
const LEVEL: f64 = 0.003;

/// One end of a straight or of a flexible duct, in the order of its spine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpineEnd {
    pub element: ElementId,
    pub end: usize,
}

/// Where two tracks meet. Both know it by the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connection {
    /// A branch begins at a tee.
    End(SpineEnd),
    /// A takeoff sits on the side of a straight.
    Side(JointKey),
}

/// Something beyond the track that would have to follow it.
#[derive(Clone, Copy, Debug)]
pub enum Outlet {
    Track { connection: Connection, element: ElementId },
    Flexible(SpineEnd),
    Held(Limit),
}

impl Outlet {
    pub fn connection(&self) -> Option<Connection> {
        match *self {
            Self::Track { connection, .. } => Some(connection),
            Self::Flexible(_) | Self::Held(_) => None,
        }
    }
}

/// What sits on the side of a leg, or faces it there.
#[derive(Clone, Debug)]
pub struct Takeoff {
    pub outlet: Outlet,
    pub joint: Option<(JointKey, Joint)>,
    pub body: Obb,
    /// The stations that it covers.
    pub extent: [f64; 2],
}
/// The cosine of about 2.5°.
const UPRIGHT: f64 = 0.999;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lane {
    /// From the leg's own centre line, square to it.
    pub shift: Vec3,
    /// `None` for the leg's own section.
    pub profile: Option<Profile>,
}

impl Lane {
    pub fn is_present(&self) -> bool {
        self.is_same(&Self::default())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let has_same_section = match (self.profile, other.profile) {
            (Some(own), Some(theirs)) => own.matches(&theirs),
            (own, theirs) => own.is_none() && theirs.is_none(),
        };
        has_same_section && self.shift.distance(other.shift) < SAME_LINE
    }
}

/// One straight.
#[derive(Clone, Debug)]
pub struct Leg {
    pub element: ElementId,
    pub start: Port,
    pub length: f64,
    /// The track runs against its spine.
    pub is_reversed: bool,
    /// How far its insulation or its flanges stand out.
    pub cover: f64,
    /// In order of station.
    pub takeoffs: Vec<Takeoff>,
    /// Those at its start, and those at its end.
    pub joints: [Vec<(JointKey, Joint)>; 2],
    /// How far each end is pushed into a socket or into plant.
    pub sockets: [f64; 2],
    /// How far each end stops short of the side that it leads into, where a fix is to close that.
    pub gaps: [f64; 2],
    pub can_be_cut: bool,
    pub is_drain: bool,
    /// Only a duct can change its section and carry the same.
    pub is_duct: bool,
}

impl Leg {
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

    pub fn point(&self, station: f64) -> Vec3 {
        self.start.center + self.axis() * station
    }

    pub fn ends(&self) -> [Vec3; 2] {
        [self.start.center, self.point(self.length)]
    }

    pub fn across(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.axis())
    }

    pub fn is_round_riser(&self) -> bool {
        self.start.profile.is_circle() && self.axis().z.abs() > UPRIGHT
    }

    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.axis().dot(other.axis()).abs() > ALIGNED
    }

    /// The length at one end that cannot take a fitting. It is less than none where the leg is drawn out to close a gap.
    pub fn lost_at(&self, end: usize) -> f64 {
        self.sockets[end] - self.gaps[end]
    }

    pub fn is_level(&self) -> bool {
        self.axis().z.abs() < LEVEL
    }

    pub fn port(&self, station: f64, lane: &Lane) -> Port {
        let profile = lane.profile.unwrap_or(self.start.profile);
        Port { center: self.point(station) + lane.shift, profile, ..self.start }
    }

    /// The lane that a shift takes it to, with `profile` if that is not its own.
    pub fn lane(&self, shift: Vec3, profile: Option<Profile>) -> Lane {
        let shift = self.across(shift);
        let shift = if shift.length() < SAME_LINE { Vec3::ZERO } else { shift };
        Lane { shift, profile: profile.filter(|profile| !profile.matches(&self.start.profile)) }
    }

    /// The section of a port that is parallel to it, by its own width and height. `None` if the port is twisted.
    pub fn section_of(&self, port: &Port) -> Option<Profile> {
        let [across, up] = self.sides();
        let profile = port.profile;
        if profile.contour == Contour::Channel {
            return (port.up().dot(up) > ALIGNED).then_some(profile);
        }
        if profile.is_circle() || port.across.dot(across).abs() > ALIGNED {
            return Some(profile);
        }
        (port.across.dot(up).abs() > ALIGNED).then(|| profile.turned())
    }

    pub(super) fn reverse(&mut self) {
        self.start = Port { center: self.point(self.length), ..self.start }.reversed();
        self.is_reversed = !self.is_reversed;
        self.takeoffs.reverse();
        for takeoff in &mut self.takeoffs {
            takeoff.extent = [self.length - takeoff.extent[1], self.length - takeoff.extent[0]];
        }
        self.joints.reverse();
        self.sockets.reverse();
        self.gaps.reverse();
    }
}

/// All that is rigid at the end of a leg. It may have no members, as at an open end or where two lengths butt.
#[derive(Clone, Debug, Default)]
pub struct Junction {
    pub members: Vec<ElementId>,
    pub outlets: Vec<Outlet>,
    /// How many open ends and doubtful joints would go with it.
    pub loose_ends: usize,
    /// The straight at which the model lacks its elbow, where a fix that changes the corner is to put one in.
    pub lacks_elbow: Option<ElementId>,
    /// It lies between two legs, and has nothing but elbows and transitions.
    pub is_replaceable: bool,
}

/// There is one junction more than there are legs, and leg `n` runs from junction `n` to the next.
#[derive(Clone, Debug)]
pub struct Track {
    pub junctions: Vec<Junction>,
    pub legs: Vec<Leg>,
}

impl Track {
    /// A round riser has no sides of its own, so it takes them from the nearest leg that is not upright.
    pub(super) fn square_round_risers(&mut self) {
        let headings = Vec::from_iter(self.legs.iter().enumerate().filter_map(|(place, leg)| {
            let heading = leg.axis().with_z(0.0).try_normalize()?;
            (leg.axis().z.abs() <= UPRIGHT).then_some((place, heading))
        }));
        for (place, leg) in self.legs.iter_mut().enumerate().filter(|(_, leg)| leg.is_round_riser()) {
            if let Some(&(_, heading)) = headings.iter().min_by_key(|(other, _)| other.abs_diff(place)) {
                let side = if heading.x.abs() >= heading.y.abs() { heading } else { heading.cross(Vec3::Z) };
                leg.start.across = leg.across(side * side.x.signum()).normalize();
            }
        }
    }

    /// For moving an element by itself, whatever it is joined to.
    pub fn of_one(element: ElementId) -> Self {
        Self { junctions: vec![Junction { members: vec![element], ..Junction::default() }], legs: Vec::new() }
    }

    /// Without their insulation.
    pub fn elements(&self) -> impl Iterator<Item = ElementId> + '_ {
        let members = self.junctions.iter().flat_map(|junction| &junction.members).copied();
        self.legs.iter().map(|leg| leg.element).chain(members)
    }

    /// The same from whichever element and in whichever direction it is read.
    pub fn key(&self) -> Option<ElementId> {
        self.elements().min()
    }

    pub fn leg_of(&self, id: ElementId) -> Option<usize> {
        self.legs.iter().position(|leg| leg.element == id)
    }

    pub fn junction_of(&self, id: ElementId) -> Option<usize> {
        self.junctions.iter().position(|junction| junction.members.contains(&id))
    }

    /// In order along it.
    pub fn outlets(&self) -> Vec<Outlet> {
        let mut outlets = Vec::new();
        for (index, junction) in self.junctions.iter().enumerate() {
            outlets.extend(&junction.outlets);
            if let Some(leg) = self.legs.get(index) {
                outlets.extend(leg.takeoffs.iter().map(|takeoff| takeoff.outlet));
            }
        }
        outlets
    }

    /// The length of its legs before the junction or the leg that has this connection.
    pub fn distance_to(&self, connection: Connection) -> Option<f64> {
        let mut distance = 0.0;
        for (index, junction) in self.junctions.iter().enumerate() {
            if junction.outlets.iter().any(|outlet| outlet.connection() == Some(connection)) {
                return Some(distance);
            }
            let leg = self.legs.get(index)?;
            if let Some(takeoff) = leg.takeoffs.iter().find(|takeoff| takeoff.outlet.connection() == Some(connection)) {
                return Some(distance + takeoff.extent[0]);
            }
            distance += leg.length;
        }
        None
    }

    pub fn length(&self) -> f64 {
        self.legs.iter().map(|leg| leg.length).sum()
    }

    pub fn reversed(&self) -> Self {
        let mut track = self.clone();
        track.junctions.reverse();
        track.legs.reverse();
        track.legs.iter_mut().for_each(Leg::reverse);
        track
    }
}
