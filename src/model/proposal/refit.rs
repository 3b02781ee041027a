//! New parts in the place of straights, before they have ids.

use super::addition::Piece;
use crate::geometry::{Solid, Vec3};
use crate::model::length::Units;
use crate::model::naming::{noun, profile_words};
use crate::model::{Addition, Building, Class, Element, ElementId, Facts, Part, PartKind, Role, Spine, global_id};

/// A part's id follows from where its ports are, to this many steps a metre.
const ID_GRID: f64 = 1e4;
/// A shift smaller than this is none.
const LEAST_SHIFT: f64 = 0.0005;

#[derive(Clone, Debug)]
pub struct NewPart {
    pub part: Part,
    pub solid: Solid,
    /// The loaded straight, or the loaded insulation, that it is a piece of.
    pub origin: ElementId,
    /// For insulation, the index of the part that it covers.
    pub host: Option<usize>,
    /// How far it is from where the run lay before.
    pub shift: Vec3,
}

/// The solid follows from the part.
impl PartialEq for NewPart {
    fn eq(&self, other: &Self) -> bool {
        (self.part, self.origin, self.host) == (other.part, other.origin, other.host)
    }
}

/// One side of a new joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Old(ElementId),
    /// An index into [`Refit::parts`].
    New(usize),
}

impl Holder {
    pub fn old(self) -> Option<ElementId> {
        if let Self::Old(id) = self { Some(id) } else { None }
    }
}

/// As a [`Joint`](crate::model::network::Joint).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewJoint {
    pub holders: [Holder; 2],
    pub points: [Vec3; 2],
    pub on_side: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Refit {
    pub removed: Vec<ElementId>,
    /// Loaded elements that come back, because their run is straight again.
    pub restored: Vec<ElementId>,
    pub parts: Vec<NewPart>,
    pub joints: Vec<NewJoint>,
}

impl Refit {
    pub fn is_empty(&self) -> bool {
        self.removed.is_empty()
    }

    /// Its parts, without their insulation.
    pub fn bare_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|new| new.host.is_none()).map(|new| &new.part)
    }

    /// The same refit for a building in which the parts that it refers to have other ids.
    pub fn renamed(&self, rename: impl Fn(ElementId) -> ElementId) -> Self {
        let holder = |holder: Holder| holder.old().map_or(holder, |id| Holder::Old(rename(id)));
        let joints =
            self.joints.iter().map(|joint| NewJoint { holders: joint.holders.map(holder), ..*joint }).collect();
        Self { removed: self.removed.iter().map(|&id| rename(id)).collect(), joints, ..self.clone() }
    }
}

impl NewPart {
    /// False for a straight that lies just where its origin did.
    pub fn is_shifted(&self) -> bool {
        self.part.kind != PartKind::Straight || self.shift.length() >= LEAST_SHIFT
    }

    /// The same for the same part of the same element, so that it lasts through saving and exporting.
    pub fn global_id(&self, building: &Building) -> String {
        let places = self.part.ports.map(|port| (port.center * ID_GRID).round().as_i64vec3());
        global_id(&format!("{} {places:?} {:?}", building.facts(self.origin).id, self.part.ports[0].profile))
    }

    fn name(&self, building: &Building) -> String {
        let [first, second] = self.part.ports.map(|port| profile_words(&port.profile, Units::Millimetres));
        let degrees = self.part.angle().to_degrees().round();
        let shape = match self.part.kind {
            PartKind::Straight => first,
            PartKind::Elbow => format!("elbow {degrees}°, {first}"),
            PartKind::Mitre => format!("mitred elbow {degrees}°, {first}"),
            PartKind::Transition => format!("transition {first} to {second}"),
        };
        format!("New {} {shape}", noun(building, self.origin))
    }

    /// It has the storey, system, type and properties of its origin.
    pub fn addition(
        &self,
        building: &Building,
        id: String,
        host: Option<ElementId>,
        insulation: Vec<ElementId>,
    ) -> Addition {
        let is_straight = self.part.kind == PartKind::Straight;
        let role = match host {
            Some(_) => Role::Insulation,
            None if is_straight => Role::Straight,
            None => Role::Fitting,
        };
        let spine = is_straight.then(|| Spine { ends: self.part.ports.map(|port| port.center), cuffs: None });
        let size = (role == Role::Straight).then(|| self.part.ports[0].profile.nominal());
        let element =
            Element { solid: self.solid.clone(), role, spine, size, host, ..building.element(self.origin).clone() };
        let facts = Facts { id, name: self.name(building), tag: String::new(), ..building.facts(self.origin).clone() };
        let class = building.class(self.origin);
        let class = if role == Role::Fitting { fitting_class(class) } else { class.clone() };
        Addition { element, facts, class, piece: Some(Piece { part: self.part, origin: self.origin, insulation }) }
    }
}

/// A conveyor has no fitting of its own, and gets that of its supertype.
fn fitting_class(segment: &Class) -> Class {
    let known = segment.lineage.iter().filter(|name| *name != "IfcConveyorSegment");
    let rename = |name: &String| name.replace("Segment", "Fitting");
    let name = if segment.name == "IfcConveyorSegment" { "IfcFlowFitting".into() } else { rename(&segment.name) };
    Class { name, lineage: known.map(rename).collect(), ..segment.clone() }
}
