//! The elements and families that the user has set aside as faults of the modelling.

use crate::model::naming::narrowest_family;
use crate::model::{Building, ElementId};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AsideSubject {
    Element(ElementId),
    Family(String),
}

/// Each with its reason. Every clash of one has the nature `aside`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asides(pub BTreeMap<AsideSubject, String>);

impl AsideSubject {
    /// A new part stands for the straight that it is a piece of.
    pub fn element(building: &Building, id: ElementId) -> Self {
        Self::Element(building.origin(id))
    }

    pub fn family(building: &Building, id: ElementId) -> Self {
        Self::Family(narrowest_family(building, id).into())
    }

    /// Insulation goes with its host.
    pub fn holds(&self, building: &Building, id: ElementId) -> bool {
        [id, building.host_or_self(id)].into_iter().any(|id| match self {
            Self::Element(own) => *own == building.origin(id),
            Self::Family(name) => name == narrowest_family(building, id),
        })
    }

    pub fn words(&self, building: &Building) -> String {
        match self {
            Self::Element(id) => building.label(*id).into(),
            Self::Family(name) => format!("the family {name}"),
        }
    }
}

impl Asides {
    /// Those that hold one of two elements.
    pub fn covering(
        &self,
        building: &Building,
        both: [ElementId; 2],
    ) -> impl Iterator<Item = (&AsideSubject, &String)> {
        self.0.iter().filter(move |(subject, _)| both.iter().any(|&id| subject.holds(building, id)))
    }

    /// An empty reason brings it back.
    pub fn set(&mut self, subject: AsideSubject, reason: &str) {
        match reason.trim() {
            "" => self.0.remove(&subject),
            reason => self.0.insert(subject, reason.into()),
        };
    }
}
