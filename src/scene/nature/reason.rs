//! Why a clash has its nature.

use crate::model::naming::noun;
use crate::model::{Building, ElementId, Nature};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Duplicate,
    Doubled,
    PassesThrough,
    LinesOpening,
    Sits,
    Anchored,
    LiesInTray,
    LaidIn,
    Buried,
    Meets,
    EndsAt,
    Grips,
    Sleeves,
    PartsOfOne,
    Demolished,
    BothFabric,
    LapsFrame,
    EntersZone,
    InRoomAbove,
    InRoomBelow,
    HangsLow,
    OwnRun,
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
    GoesOnThrough,
    CouldBePlant,
    BlocksOpening,
    BlocksStair,
    Unknown,
    SetAside,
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
            Self::Duplicate | Self::Doubled => Nature::Duplicate,
            Self::PassesThrough | Self::LinesOpening => Nature::Penetration,
            Self::Sits | Self::Anchored | Self::LiesInTray => Nature::Seated,
            Self::LaidIn | Self::Buried => Nature::Embedded,
            Self::Meets | Self::OwnRun | Self::EndsAt | Self::Grips | Self::Sleeves | Self::PartsOfOne => Nature::Joint,
            Self::Demolished | Self::SetAside => Nature::Aside,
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
            Reason::Doubled => format!("The same {a} is placed twice on one spot, though not the same way round."),
            Reason::LinesOpening => format!("The {a} is a sleeve, and the opening in the {b} holds it."),
            Reason::Anchored => format!("The {a} is a hanger, and is fixed to the {b} or passes through it."),
            Reason::LiesInTray => format!("The {a} lies along in the {b} that carries it."),
            Reason::LaidIn => format!("The {a} belongs to a run that is laid within the thickness of the {b}."),
            Reason::Buried => format!("The {a} is buried in the ground."),
            Reason::EndsAt => format!("The run of the {a} ends in the {b} that it serves."),
            Reason::Grips => format!("The {a} is a hanger that grips the {b}."),
            Reason::Sleeves => format!("The {a} is a sleeve round the {b}."),
            Reason::PartsOfOne => format!("The {a} and the {b} are parts of one machine or device."),
            Reason::Demolished => format!("The {a} is to be demolished."),
            Reason::GoesOnThrough => format!("The {a} does not end in the {b}, but goes on through it."),
            Reason::CouldBePlant => format!("The {a} is bulky enough to be plant, and stands in the {b}."),
            Reason::SetAside | Reason::SetForClash(Nature::Aside) => {
                "It was set aside as a fault of the modelling.".into()
            }
            Reason::BothFabric => format!("Neither the {a} nor the {b} is a service, so only the modelling overlaps."),
            Reason::LapsFrame => format!("The {a} laps the frame of the {b}, and leaves its opening clear."),
            Reason::EntersZone => format!("The {a} is in a space that must stay free for access."),
            Reason::InRoomAbove => format!("The {a} is in the room that must stay free above the {b}."),
            Reason::InRoomBelow => format!("The {a} is in the room that must stay free below the {b}."),
            Reason::HangsLow => format!("The {a} hangs lower than the headroom that is asked for."),
            Reason::OwnRun => format!("The {a} and the {b} are near together in one run."),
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
