//! Why a clash has its nature.

use crate::model::naming::noun;
use crate::model::{Building, ElementId, Nature};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Duplicate,
    PassesThrough,
    Sits,
    Meets,
    BothFabric,
    LapsFrame,
    EntersZone,
    RunsAlong,
    ClipsEdge,
    StopsShort,
    TakesNoOpening,
    CarriesNothing,
    CarriedElsewhere,
    NotCarried,
    Torn,
    PushedTooFar,
    Unrelated,
    BlocksOpening,
    BlocksStair,
    Unknown,
    SetForClash(Nature),
    SetForFamilies(Nature),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub reason: Reason,
    /// The two elements, with the one that the reason is about first.
    pub elements: [ElementId; 2],
    /// The other elements that were looked at. It is made again when one of them changes.
    pub rests_on: Witnesses,
}

pub type Witnesses = SmallVec<[ElementId; 2]>;

impl Reason {
    pub fn nature(self) -> Nature {
        match self {
            Self::Duplicate => Nature::Duplicate,
            Self::PassesThrough => Nature::Penetration,
            Self::Sits => Nature::Seated,
            Self::Meets => Nature::Joint,
            Self::BothFabric | Self::LapsFrame => Nature::Fabric,
            Self::SetForClash(nature) | Self::SetForFamilies(nature) => nature,
            _ => Nature::Conflict,
        }
    }
}

impl Judgement {
    pub fn sentence(&self, building: &Building) -> String {
        let [a, b] = self.elements.map(|id| noun(building, id));
        let b = if a == b { format!("other {b}") } else { b };
        match self.reason {
            Reason::Duplicate => format!("The same {a} is there twice."),
            Reason::PassesThrough => {
                format!("The {a} passes right through the {b} with its run, so an opening settles it.")
            }
            Reason::Sits => format!("The {a} sits in the {b} that carries it."),
            Reason::Meets => format!("The {a} and the {b} are neighbours in a run, and overlap only where they meet."),
            Reason::BothFabric => format!("Neither the {a} nor the {b} is a service, so only the modelling overlaps."),
            Reason::LapsFrame => format!("The {a} laps the frame of the {b}, and leaves its opening clear."),
            Reason::EntersZone => format!("The {a} is in a space that must stay free for access."),
            Reason::RunsAlong => format!("The {a} runs along the {b}, so no opening would settle it."),
            Reason::ClipsEdge => format!("The {a} clips the edge of the {b}, so no opening would hold it."),
            Reason::StopsShort => format!("The run of the {a} does not pass right through the {b}."),
            Reason::TakesNoOpening => {
                format!("The {b} is no wall, slab, roof or ceiling, so an opening for the {a} is no answer.")
            }
            Reason::CarriesNothing => format!("The {b} is no wall, ceiling or slab that the {a} could sit in."),
            Reason::CarriedElsewhere => format!("Something else carries the {a}, so it does not belong in the {b}."),
            Reason::NotCarried => format!("The {a} does not sit in the {b} as something mounted there would."),
            Reason::Torn => format!("A move has torn the joint between the {a} and the {b}."),
            Reason::PushedTooFar => format!("The {a} and the {b} overlap by more than half their section."),
            Reason::Unrelated => format!("The {a} and the {b} are not neighbours in a run, so one must give way."),
            Reason::BlocksOpening => format!("The {a} stands in the clear opening of the {b}."),
            Reason::BlocksStair => format!("The {a} is in the way on the {b}."),
            Reason::Unknown => format!("Nothing shows that the {a} and the {b} are meant to meet."),
            Reason::SetForClash(nature) => format!("It was set to {} by hand.", nature.name()),
            Reason::SetForFamilies(nature) => {
                let [a, b] = self.elements.map(|id| building.family(id));
                format!("Every clash of {a} with {b} was set to {} by hand.", nature.name())
            }
        }
    }
}
