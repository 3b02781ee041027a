//! What an item of an agenda, or a remembered view, is about.

use crate::review::Record;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// A set of conflicts, or a topic. The two are numbered together.
    Issue(u32),
    Clash(u32),
}

impl Subject {
    /// What stands for a clash on an agenda: its issue, if it is a conflict.
    pub fn around(record: &Record) -> Self {
        record.issue_now().map_or(Self::Clash(record.number), Self::Issue)
    }

    pub fn number(self) -> u32 {
        let (Self::Issue(number) | Self::Clash(number)) = self;
        number
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Issue(number) => write!(f, "Issue {number}"),
            Self::Clash(number) => write!(f, "Clash {number}"),
        }
    }
}
