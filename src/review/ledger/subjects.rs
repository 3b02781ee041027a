//! The records and topics of a ledger that a subject stands for.

use crate::review::Ledger;
use crate::review::meeting::Subject;

impl Subject {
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
