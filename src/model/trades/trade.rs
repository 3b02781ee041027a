//! The trades, and the user's own choices of them.

use crate::model::ElementId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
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
        match self {
            Self::Ducts => "Ducts",
            Self::Pipes => "Pipes",
            Self::Electrical => "Electrical",
            Self::Structure => "Structure",
            Self::Architecture => "Architecture",
            Self::Other => "Other",
        }
    }

    pub fn is_service(self) -> bool {
        matches!(self, Self::Ducts | Self::Pipes | Self::Electrical)
    }

    /// Whether it is the building itself, which services are moved round.
    pub fn is_fabric(self) -> bool {
        matches!(self, Self::Structure | Self::Architecture)
    }
}

impl TryFrom<String> for Trade {
    type Error = String;

    /// In any letter case.
    fn try_from(name: String) -> Result<Self, String> {
        Self::ALL.into_iter().find(|trade| trade.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            format!("unknown trade `{name}`; use ducts, pipes, electrical, structure, architecture or other")
        })
    }
}

/// The trades that have runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServiceTrade {
    Ducts,
    Pipes,
    Electrical,
}

impl From<ServiceTrade> for Trade {
    fn from(service: ServiceTrade) -> Self {
        match service {
            ServiceTrade::Ducts => Self::Ducts,
            ServiceTrade::Pipes => Self::Pipes,
            ServiceTrade::Electrical => Self::Electrical,
        }
    }
}

/// Trades that the user has set. An element's own goes before its family's, and that before its file's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChosenTrades {
    pub files: BTreeMap<u32, Trade>,
    pub families: BTreeMap<String, Trade>,
    pub elements: BTreeMap<ElementId, Trade>,
}
