//! A joint between two elements, and why it was taken.

use crate::geometry::Vec3;
use crate::model::spine::JOINT_REACH;
use crate::model::{Edit, Element, ElementId, Pair, pair};

/// What says that two elements belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Evidence {
    Ports,
    Shape,
    User,
}

/// How the two shapes meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fit {
    Butts,
    Gasket,
    PushedIn,
    /// Two parts in line that are drawn much further into each other than a joint needs.
    Overlaps,
    /// An end lies on or in a shape that has no face to match it.
    EndsIn,
    Side,
    /// The first element is no part of the way through the run: a collar, an actuator or a sensor.
    Mounted,
    MissingLength,
    MissingBend,
    MissingTakeoff,
    Apart,
}

impl Fit {
    /// Whether something is left out between the two.
    pub fn is_gap(self) -> bool {
        matches!(self, Self::MissingLength | Self::MissingBend | Self::MissingTakeoff | Self::Apart)
    }

    /// Whether the two were found face to face, so that they overlap no more than a joint does.
    pub fn is_snug(self) -> bool {
        matches!(self, Self::Butts | Self::Gasket | Self::PushedIn | Self::Mounted)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Butts => "the ends meet face to face",
            Self::Gasket => "the ends stand a gasket apart",
            Self::PushedIn => "one end is pushed into the other",
            Self::Overlaps => "they are drawn far into each other",
            Self::EndsIn => "one ends on or in the other",
            Self::Side => "one sits on the side of the other",
            Self::Mounted => "one is mounted on the other",
            Self::MissingLength => "the ends are in line, and the part between them is missing",
            Self::MissingBend => "the ends point at one corner, and its fitting is missing",
            Self::MissingTakeoff => "one points at the side of the other, and its takeoff is missing",
            Self::Apart => "the shapes do not meet",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub elements: [ElementId; 2],
    /// Where it is on each element, as that stands without any edit.
    pub points: [Vec3; 2],
    /// The second element is a straight and the first sits on its side.
    pub on_side: bool,
    pub evidence: Evidence,
    pub fit: Fit,
}

impl Joint {
    /// One that a proposal makes.
    pub fn made(elements: [ElementId; 2], points: [Vec3; 2], on_side: bool) -> Self {
        let fit = if on_side { Fit::Side } else { Fit::Butts };
        Self { elements, points, on_side, evidence: Evidence::Shape, fit }
    }

    pub fn pair(&self) -> Pair {
        pair(self.elements[0], self.elements[1])
    }

    pub fn other(&self, id: ElementId) -> ElementId {
        self.elements[usize::from(self.elements[0] == id)]
    }

    pub fn point_on(&self, id: ElementId) -> Vec3 {
        self.points[usize::from(self.elements[1] == id)]
    }

    /// Whether the other element sits on the side of this one, or is mounted on it.
    pub fn is_hosted_by(&self, id: ElementId) -> bool {
        (self.on_side || self.fit == Fit::Mounted) && self.elements[1] == id
    }

    /// Whether the model leaves out or garbles what is really there, and nobody has vouched for the joint.
    pub fn is_doubtful(&self) -> bool {
        let is_unclear = matches!(self.fit, Fit::Overlaps | Fit::MissingBend | Fit::MissingTakeoff | Fit::Apart);
        is_unclear && self.evidence != Evidence::User
    }

    /// Why it was taken, as a sentence without its full stop.
    pub fn reason(&self) -> String {
        match self.evidence {
            Evidence::Ports => format!("Their ports are connected; {}", self.fit.words()),
            Evidence::Shape => format!("By shape: {}", self.fit.words()),
            Evidence::User => "Joined by hand".into(),
        }
    }

    /// Where it is on one of its elements under an edit. A joint at an end goes with that end, even where a gap or an
    /// overlap puts its point a little off.
    pub fn point_under(&self, id: ElementId, element: &Element, edit: &Edit) -> Vec3 {
        let point = self.point_on(id);
        let is_on_its_side = self.on_side && self.elements[1] == id;
        match element.spine {
            Some(spine) if !is_on_its_side => {
                let end = spine.ends[spine.nearest_end(point)];
                edit.point(element, end) + edit.turn * (point - end)
            }
            _ => edit.point(element, point),
        }
    }

    /// Whether the joint still holds its elements together under their edits.
    pub fn holds(&self, elements: [&Element; 2], edits: [Edit; 2]) -> bool {
        let is_as_made = edits == [Edit::NONE; 2] && self.points[0] == self.points[1];
        is_as_made || (edits.iter().all(|edit| !edit.removed) && self.opening(elements, edits) <= JOINT_REACH)
    }

    /// How far the edits of its two elements have pulled the joint apart. A takeoff may slide along
    /// its host, but not off the end.
    pub fn opening(&self, elements: [&Element; 2], edits: [Edit; 2]) -> f64 {
        let [first, second] = [0, 1].map(|k| self.point_under(self.elements[k], elements[k], &edits[k]));
        match edits[1].spine(elements[1]) {
            Some(host) if self.on_side => {
                let along = (first - host.ends[0]).dot(host.axis());
                let overhang = (-along).max(along - host.length()).max(0.0);
                (first - second).reject_from_normalized(host.axis()).length().hypot(overhang)
            }
            _ => first.distance(second),
        }
    }
}
