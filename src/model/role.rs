//! The part that an element plays in a run.

use super::{Class, Facts};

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

    /// Whether runs are made of it.
    pub fn is_part(self) -> bool {
        matches!(self, Self::Straight | Self::Flexible | Self::Fitting)
    }

    /// Whether it can have joints.
    pub fn is_in_run(self) -> bool {
        self.is_part() || self == Self::Equipment
    }
}

#[cfg(test)]
mod tests {
    use super::{Class, Facts, Role};

    #[test]
    fn a_segment_is_flexible_only_if_a_word_of_its_name_says_so() {
        let class = Class { name: "IfcFlowSegment".into(), lineage: vec!["IfcFlowSegment".into()], ..Class::default() };
        let role = |name: &str| Role::of(&class, &Facts { name: name.into(), ..Facts::default() });
        assert_eq!(["M_Flex Duct", "Alu-Flexrohr"].map(role), [Role::Flexible; 2]);
        assert_eq!(["Armaflex copper pipe", "Duct"].map(role), [Role::Straight; 2]);
    }
}
