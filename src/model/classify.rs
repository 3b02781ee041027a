//! An element's trade, and the part that it plays in a run.

use super::{Class, Facts};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trade {
    Ducts,
    Pipes,
    Electrical,
    Structure,
    Architecture,
    Other,
}

impl Trade {
    pub const ALL: [Self; 6] =
        [Self::Ducts, Self::Pipes, Self::Electrical, Self::Structure, Self::Architecture, Self::Other];

    pub fn name(self) -> &'static str {
        ["Ducts", "Pipes", "Electrical", "Structure", "Architecture", "Other"][self as usize]
    }

    pub fn is_service(self) -> bool {
        matches!(self, Self::Ducts | Self::Pipes | Self::Electrical)
    }

    /// Whether it is the building itself, which services are moved round.
    pub fn is_fabric(self) -> bool {
        matches!(self, Self::Structure | Self::Architecture)
    }

    /// `None` for a service whose class and names give no hint, such as a bare `IfcFlowTerminal`.
    pub(super) fn of(class: &Class, facts: &Facts) -> Option<Self> {
        const STRUCTURE: &[&str] = &[
            "IfcBeam",
            "IfcColumn",
            "IfcSlab",
            "IfcFooting",
            "IfcPile",
            "IfcMember",
            "IfcPlate",
            "IfcFastener",
            "IfcMechanicalFastener",
            "IfcReinforcingElement",
            "IfcDiscreteAccessory",
            "IfcElementAssembly",
        ];
        const WORDS: [(Trade, &[&str]); 3] = [
            (
                Trade::Electrical,
                &[
                    "cable",
                    "light",
                    "lamp",
                    "electric",
                    "outlet",
                    "receptacle",
                    "switch",
                    "conduit",
                    "junctionbox",
                    "panelboard",
                    "transformer",
                ],
            ),
            (
                Trade::Ducts,
                &[
                    "duct",
                    "airterminal",
                    "airtoair",
                    "damper",
                    "fan",
                    "diffuser",
                    "register",
                    "grill",
                    "unitaryequipment",
                    "vav",
                ],
            ),
            (
                Trade::Pipes,
                &[
                    "pipe",
                    "valve",
                    "pump",
                    "boiler",
                    "sanitary",
                    "tank",
                    "spaceheater",
                    "firesuppression",
                    "sprinkler",
                    "waste",
                    "sink",
                    "toilet",
                    "lavatory",
                    "urinal",
                ],
            ),
        ];
        let by_words = |text: &str| {
            let text = text.to_lowercase().replace("product", "");
            WORDS.iter().find(|(_, words)| words.iter().any(|word| text.contains(word))).map(|(trade, _)| *trade)
        };
        if class.is("IfcDistributionElement") {
            return by_words(&class.lineage[0])
                .or_else(|| by_words(&facts.type_name))
                .or_else(|| by_words(&facts.name));
        }
        let glazing = class.is_any(&["IfcMember", "IfcPlate"])
            && ["mullion", "glaz", "curtain"].iter().any(|word| facts.name.to_lowercase().contains(word));
        Some(if class.is_any(STRUCTURE) && !glazing {
            Self::Structure
        } else if class.is("IfcBuildingElementProxy") {
            Self::Other
        } else if class.is_any(&[
            "IfcBuildingElement",
            "IfcBuiltElement",
            "IfcFurnishingElement",
            "IfcBuildingElementPart",
        ]) {
            Self::Architecture
        } else {
            Self::Other
        })
    }
}

/// How an element behaves when the run that it is part of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Changes length along its own axis.
    Straight,
    /// Bends.
    Flexible,
    /// Travels rigidly.
    Fitting,
    /// A terminal or a machine: stays put unless selected.
    Equipment,
    /// Rides on its host.
    Insulation,
    /// Not part of any run.
    Other,
}

impl Role {
    /// A segment comes out as `Straight`; its shape may yet make it a `Fitting`.
    pub(super) fn of(class: &Class, facts: &Facts) -> Self {
        let names =
            || [&facts.predefined_type, &facts.name, &facts.type_name].into_iter().map(|text| text.to_lowercase());
        let called = |word: &str| names().any(|name| name.contains(word));
        // "Armaflex" is a make of insulation for rigid pipes, so only the start of a word counts.
        let is_flexible = || {
            names().any(|name| name.split(|letter: char| !letter.is_alphabetic()).any(|word| word.starts_with("flex")))
        };
        if class.is("IfcFlowSegment") {
            if is_flexible() { Self::Flexible } else { Self::Straight }
        } else if class.is_any(&["IfcFlowFitting", "IfcDamper", "IfcValve", "IfcDuctSilencer", "IfcFlowMeter"]) {
            Self::Fitting
        } else if class.is("IfcDistributionElement") {
            Self::Equipment
        } else if class.is_any(&["IfcCovering", "IfcBuildingElementProxy"])
            && (called("insulation") || called("wrapping"))
        {
            Self::Insulation
        } else {
            Self::Other
        }
    }

    /// Whether it can have joints.
    pub fn is_in_run(self) -> bool {
        matches!(self, Self::Straight | Self::Flexible | Self::Fitting | Self::Equipment)
    }
}

#[cfg(test)]
mod tests {
    use super::{Class, Facts, Role};

    #[test]
    fn a_segment_is_flexible_only_if_a_word_of_its_name_says_so() {
        let class = Class { name: "IfcFlowSegment".into(), lineage: vec!["IfcFlowSegment".into()] };
        let role = |name: &str| Role::of(&class, &Facts { name: name.into(), ..Facts::default() });
        assert_eq!(["M_Flex Duct", "Alu-Flexrohr"].map(role), [Role::Flexible; 2]);
        assert_eq!(["Armaflex copper pipe", "Duct"].map(role), [Role::Straight; 2]);
    }
}
