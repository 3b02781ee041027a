//! What a clash means for the building, and what the user has said about that.

use crate::words::{counted, grouped};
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
    /// A pipe or conduit is laid in a wall or floor, or a service is buried in the ground.
    Embedded,
    /// Neighbouring parts of a run overlap where they meet, or a run ends in its plant.
    Joint,
    /// The building overlaps itself.
    Fabric,
    Duplicate,
    /// The user has set it aside as a fault of the modelling, or one of the two is to be demolished.
    Aside,
}

impl Nature {
    pub const ALL: [Self; 8] = [
        Self::Conflict,
        Self::Penetration,
        Self::Seated,
        Self::Embedded,
        Self::Joint,
        Self::Fabric,
        Self::Duplicate,
        Self::Aside,
    ];

    /// Those that can be given by hand with no reason.
    pub fn choices() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&nature| nature != Self::Aside)
    }

    /// Such as `3 penetrations` or `12 seated`.
    pub fn counted(self, count: usize) -> String {
        match self {
            Self::Seated | Self::Embedded | Self::Fabric | Self::Aside => {
                format!("{} {}", grouped(count as u64), self.name())
            }
            _ => counted(count, self.name()),
        }
    }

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
