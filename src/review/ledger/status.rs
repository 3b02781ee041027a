//! Where a clash stands.

use serde::{Deserialize, Serialize};

/// In order of progress. An issue or an opening has the least status of its clashes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    #[default]
    New,
    Active,
    Reviewed,
    Approved,
    /// Cleared only by a proposal.
    FixProposed,
    /// Gone in a new export.
    Resolved,
    /// One of its elements is gone.
    Missing,
}

impl Status {
    pub const ALL: [Self; 7] =
        [Self::New, Self::Active, Self::Reviewed, Self::Approved, Self::FixProposed, Self::Resolved, Self::Missing];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// As BCF and reports for people have it.
    pub fn word(self) -> &'static str {
        match self {
            Self::New => "New",
            Self::Active => "Active",
            Self::Reviewed => "Reviewed",
            Self::Approved => "Approved",
            Self::FixProposed => "Fix proposed",
            Self::Resolved => "Resolved",
            Self::Missing => "Missing",
        }
    }

    /// Reads our own words, and those that other tools commonly put in their place.
    pub fn from_word(word: &str) -> Option<Self> {
        let plain = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
        Self::ALL.into_iter().find(|status| plain(status.name()) == plain(word)).or(match plain(word).as_str() {
            "open" | "reopened" | "inprogress" | "assigned" => Some(Self::Active),
            "closed" | "done" | "fixed" | "solved" => Some(Self::Resolved),
            "accepted" => Some(Self::Approved),
            _ => None,
        })
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::New | Self::Active | Self::Reviewed)
    }

    /// Whether nobody need do any more about it. A proposed fix has yet to be made.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Approved | Self::Resolved | Self::Missing)
    }

    /// Whether it says that the clash is no longer there.
    pub fn is_gone(self) -> bool {
        matches!(self, Self::FixProposed | Self::Resolved | Self::Missing)
    }
}
