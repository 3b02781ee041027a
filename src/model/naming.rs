//! Plain words for what an element is, such as "duct 400 × 300".

use super::floors::Floor;
use super::length::Units;
use super::trades::vocabulary::{FIXTURE_WORDS, has_word};
use super::{Building, Construct, ElementId, Profile, Role, Trade};

/// Classes whose own names would not be what people call them. The first that fits is used.
const NOUNS: [(&str, &str); 17] = [
    ("IfcLightFixture", "light"),
    ("IfcSwitchingDevice", "switch"),
    ("IfcAirTerminalBox", "terminal box"),
    ("IfcElectricDistributionBoard", "distribution board"),
    ("IfcElectricDistributionPoint", "distribution board"),
    ("IfcFireSuppressionTerminal", "fire terminal"),
    ("IfcSpaceHeater", "heater"),
    ("IfcUnitaryEquipment", "packaged unit"),
    ("IfcCableCarrierFitting", "tray fitting"),
    ("IfcFurnishingElement", "furnishing"),
    ("IfcMechanicalFastener", "fastener"),
    ("IfcGeographicElement", "terrain"),
    ("IfcBeam", "beam"),
    ("IfcMember", "member"),
    ("IfcPlate", "plate"),
    ("IfcRamp", "ramp"),
    ("IfcRampFlight", "ramp"),
];

/// The same for classes that say little. They count only for an element with no narrower class and no family.
const VAGUE_NOUNS: [(&str, &str); 8] = [
    ("IfcFlowTerminal", "terminal"),
    ("IfcFlowFitting", "fitting"),
    ("IfcFlowController", "controller"),
    ("IfcFlowMovingDevice", "fan or pump"),
    ("IfcFlowStorageDevice", "tank"),
    ("IfcFlowTreatmentDevice", "filter"),
    ("IfcEnergyConversionDevice", "plant"),
    ("IfcDistributionControlElement", "control device"),
];

const SPRINKLER_WORDS: &str = "sprinkler sprinklers sprinklerkopf";
const BOARD_WORDS: &str = "panelboard panelboards switchboard switchboards unterverteilung verteilerschrank";

/// A longer family name would push the other element out of an issue's title.
const LONGEST_NOUN: usize = 32;

/// In lower case, unless it is the name of a family that has no telling class.
pub fn noun(building: &Building, id: ElementId) -> String {
    let element = building.element(id);
    let class = building.class(id);
    if element.solid.is_zone() {
        return "access zone".into();
    }
    if let Some(host) = element.host {
        return format!("{} insulation", noun(building, host));
    }
    if element.construct == Construct::Ground {
        return "ground".into();
    }
    let mut neighbours = building.network.joints_of(id).map(|(_, joint)| building.element(joint.other(id)));
    if class.is("IfcCableCarrierFitting") && neighbours.any(|other| other.size.is_some_and(|size| size.is_round)) {
        return "conduit fitting".into();
    }
    if class.is("IfcFlowSegment") {
        let flexible = if element.role == Role::Flexible { "flexible " } else { "" };
        return format!("{flexible}{}", segment(building, id));
    }
    if let Some(noun) = by_name(building, id) {
        return noun.into();
    }
    let own = class.lineage.first().unwrap_or(&class.name);
    let vague = VAGUE_NOUNS.iter().find(|(name, _)| own == name).map(|(_, noun)| *noun);
    match (NOUNS.iter().find(|(name, _)| class.is(name)), element.construct) {
        (Some((_, noun)), _) => (*noun).into(),
        (_, Construct::Wall) => "wall".into(),
        (_, Construct::Slab) => "slab".into(),
        (_, Construct::Roof) => "roof".into(),
        (_, Construct::Ceiling) => "ceiling".into(),
        (_, Construct::Column) => "column".into(),
        (_, Construct::Door) => "door".into(),
        (_, Construct::Window) => "window".into(),
        (_, Construct::Stair) => "stair".into(),
        _ if vague.is_some() || own == "IfcBuildingElementProxy" || !class.is("IfcRoot") => {
            let family = Some(narrowest_family(building, id)).filter(|family| *family != class.name);
            let is_unnamed = building.facts(id).name.is_empty() && !building.file(id).is_typed();
            let label = if is_unnamed { "unnamed element" } else { building.label(id) };
            let plain = vague.or((element.role == Role::Equipment).then_some("equipment"));
            family
                .map(short_family)
                .filter(|family| plain.is_none() || is_handy(family))
                .or(plain)
                .unwrap_or(label)
                .into()
        }
        _ => in_words(own),
    }
}

/// Whether it is a WC, a basin or the like.
pub fn is_fixture(building: &Building, id: ElementId) -> bool {
    let is_device = building.element(id).role == Role::Equipment;
    building.class(id).is("IfcSanitaryTerminal") || (is_device && has_word(&building.facts(id).name, FIXTURE_WORDS))
}

/// Sprinklers share their class with hose reels, and Revit exports distribution boards as proxies.
fn by_name(building: &Building, id: ElementId) -> Option<&'static str> {
    let (class, facts) = (building.class(id), building.facts(id));
    let is_called = |words: &str| has_word(&facts.name, words) || has_word(&facts.type_name, words);
    if class.is("IfcFlowTerminal") && (facts.predefined_type == "SPRINKLER" || is_called(SPRINKLER_WORDS)) {
        return Some("sprinkler");
    }
    let may_be_board = class.is("IfcBuildingElementProxy") || building.element(id).role == Role::Equipment;
    (may_be_board && is_called(BOARD_WORDS)).then_some("distribution board")
}

/// The name of its family where that is handy, as `Pendant Light` is, and else its noun.
pub fn family_noun(building: &Building, id: ElementId) -> String {
    let family = revit_family(building, id).map(short_family).filter(|family| is_handy(family));
    family.map_or_else(|| noun(building, id), String::from)
}

/// Whether a name is short, and more of a word than a product code.
fn is_handy(family: &str) -> bool {
    let count = |is: fn(char) -> bool| family.chars().filter(|&letter| is(letter)).count();
    family.chars().count() <= LONGEST_NOUN && count(char::is_alphabetic) > count(char::is_numeric)
}

/// As [`Building::family`], but never the category that some exports put first in a name.
pub fn narrowest_family(building: &Building, id: ElementId) -> &str {
    revit_family(building, id).unwrap_or_else(|| building.family(id))
}

/// From a name of the form `Family:Type:id`, or `Category: Family: Type` with spaces.
fn revit_family(building: &Building, id: ElementId) -> Option<&str> {
    let name = &building.facts(building.origin(id)).name;
    let family = match Vec::from_iter(name.split(": "))[..] {
        [_, family, _, ..] => family,
        _ => name.split_once(':')?.0,
    };
    Some(family.trim()).filter(|family| !family.is_empty())
}

/// `M_Troffer Light - Parabolic` as `Troffer Light`.
fn short_family(family: &str) -> &str {
    family.split(" - ").next().unwrap_or(family).trim_start_matches("M_")
}

fn segment(building: &Building, id: ElementId) -> &'static str {
    let element = building.element(id);
    match element.trade {
        // Some files put pipes on an air system.
        Trade::Ducts if element.judged_trade == Trade::Ducts && building.class(id).is("IfcPipeSegment") => "pipe",
        Trade::Ducts => "duct",
        Trade::Pipes => "pipe",
        _ if building.class(id).is("IfcCableSegment") => "cable",
        _ if building.facts(id).predefined_type == "CONDUITSEGMENT" => "conduit",
        Trade::Electrical if element.size.is_some_and(|size| size.is_round) => "conduit",
        Trade::Electrical => "tray",
        _ if element.size.is_some_and(|size| !size.is_round) => "duct or tray",
        _ => "pipe or duct",
    }
}

/// `IfcAirTerminal` as `air terminal`.
fn in_words(class: &str) -> String {
    let mut words = String::new();
    for letter in class.trim_start_matches("Ifc").chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase());
    }
    words
}

/// `400 × 300` or `Ø200`.
pub fn profile_words(profile: &Profile, units: Units) -> String {
    profile.nominal().words(units)
}

/// What a height is measured from, such as `above Level 2`.
pub fn datum_words(floor: Option<&Floor>) -> String {
    floor.map_or("at world Z".into(), |floor| format!("above {}", floor_words(floor)))
}

/// Such as `2800 mm above Level 2` or `5 mm below Roof`.
pub fn height_words(level: f64, floor: Option<&Floor>, units: Units) -> String {
    let height = level - floor.map_or(0.0, |floor| floor.level);
    match floor {
        Some(floor) if height < 0.0 && units.show(-height) != units.show(0.0) => {
            format!("{} below {}", units.show(-height), floor_words(floor))
        }
        _ => format!("{} {}", units.show(height), datum_words(floor)),
    }
}

fn floor_words(floor: &Floor) -> String {
    let name = if floor.name.is_empty() { "the floor" } else { &floor.name };
    format!("{name}{}", if floor.is_guessed { " (guessed)" } else { "" })
}

/// The noun, with the size of a straight, or for another part that of the largest straight at it.
pub fn sized_noun(building: &Building, id: ElementId, units: Units) -> String {
    let noun = noun(building, id);
    let element = building.element(id);
    let mut size = element.size;
    if size.is_none() && element.role.is_part() {
        let of_straights =
            building.network.joints_of(id).filter_map(|(_, joint)| building.element(joint.other(id)).size);
        size = of_straights.max_by(|a, b| a.width.total_cmp(&b.width));
    }
    match size {
        Some(size) => format!("{noun} {}", size.words(units)),
        None => noun,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_height_is_above_or_below_its_floor_and_never_negative() {
        let roof = Floor { name: "Roof".into(), level: 6.0, is_guessed: false, plan: None };
        let words = [6.25, 5.995].map(|level| height_words(level, Some(&roof), Units::Millimetres));
        assert_eq!(words, ["250 mm above Roof", "5 mm below Roof"]);
    }
}
