//! What a clash means for the building, and what the user has said about that.

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Nature {
    /// Something must move.
    #[default]
    Conflict,
    /// A run passes right through a wall, slab, roof or ceiling, and needs an opening.
    Penetration,
    /// A terminal or device sits in what carries it.
    Seated,
    /// Neighbouring parts of a run overlap where they meet.
    Joint,
    /// The building overlaps itself.
    Fabric,
    Duplicate,
}

impl Nature {
    pub const ALL: [Self; 6] =
        [Self::Conflict, Self::Penetration, Self::Seated, Self::Joint, Self::Fabric, Self::Duplicate];

    /// Whether the clash has to go. Those of the other natures may stay.
    pub fn needs_mending(self) -> bool {
        matches!(self, Self::Conflict | Self::Duplicate)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The nature that the user has given to every clash between two families.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FamilyNature {
    pub families: [String; 2],
    pub nature: Nature,
}

impl FamilyNature {
    /// In either order and any letter case.
    pub fn is_for(&self, [a, b]: [&str; 2]) -> bool {
        let same = |own: &str, other: &str| {
            own.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
        };
        let [first, second] = &self.families;
        (same(first, a) && same(second, b)) || (same(first, b) && same(second, a))
    }
}

/// How openings are sized.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpeningRules {
    /// The gap all round a service.
    pub oversize: f64,
    /// Openings that are closer than this become one.
    pub merge: f64,
}

impl Default for OpeningRules {
    fn default() -> Self {
        Self { oversize: 0.025, merge: 0.1 }
    }
}
