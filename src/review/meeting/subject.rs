//! What an item of an agenda, or a remembered view, is about.

use crate::review::{Ledger, Record};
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

    /// What a view of these records is of. One conflict has a view of its own while its issue has other open ones.
    pub fn of(ledger: &Ledger, records: &[usize]) -> Option<Self> {
        let first = &ledger.records[*records.first()?];
        let own = Self::around(first);
        let is_whole = match records {
            [only] => own.records(ledger).iter().all(|index| index == only || !ledger.records[*index].status.is_open()),
            _ => records.iter().all(|&index| Self::around(&ledger.records[index]) == own),
        };
        Some(if is_whole { own } else { Self::Clash(first.number) })
    }

    pub fn number(self) -> u32 {
        let (Self::Issue(number) | Self::Clash(number)) = self;
        number
    }

    /// Indices into the ledger's records. A topic has none.
    pub fn records(self, ledger: &Ledger) -> Vec<usize> {
        match self {
            Self::Clash(number) => Vec::from_iter(ledger.index_of_number(number)),
            Self::Issue(number) => {
                let members = ledger.listed().filter(|(_, record)| record.issue_now() == Some(number));
                members.map(|(index, _)| index).collect()
            }
        }
    }

    /// An index into the ledger's topics.
    pub fn topic(self, ledger: &Ledger) -> Option<usize> {
        ledger.topics.iter().position(|topic| self == Self::Issue(topic.number))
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
