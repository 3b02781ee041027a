//! The joints that the user has made or ruled out, for two elements or for two families.

use super::{OperationEntry, ProposalEntry};
use crate::model::network::Tie;
use crate::review::Identity;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TieEntry {
    /// One of these two is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub between: Option<Box<[Identity; 2]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub families: Option<[String; 2]>,
    pub are: Tie,
}

impl TieEntry {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.between.is_some() == self.families.is_some() {
            return Err("an entry of `joints` must have either two elements `between` or two `families`".into());
        }
        Ok(())
    }

    pub fn identities(&self) -> impl Iterator<Item = &Identity> {
        self.between.iter().flat_map(|both| both.iter())
    }

    /// The same for all entries about the same two.
    pub fn key(&self) -> (BTreeSet<u64>, BTreeSet<String>) {
        (self.identities().map(Identity::present_key).collect(), self.families.iter().flatten().cloned().collect())
    }

    /// What it is about, in words.
    pub fn subject(&self) -> String {
        let families = self.families.iter().flatten().map(String::as_str);
        Vec::from_iter(self.identities().map(Identity::label).chain(families)).join(" and ")
    }
}

/// Takes the `unjoin` operations out of the proposals. Parting two elements changes no design.
pub(super) fn take_unjoins(proposals: &mut Vec<ProposalEntry>) -> Vec<TieEntry> {
    let mut entries = Vec::new();
    proposals.retain_mut(|proposal| {
        let before = entries.len();
        for operation in std::mem::take(&mut proposal.operations) {
            match operation {
                OperationEntry::Unjoin { between } => {
                    entries.push(TieEntry { between: Some(between), families: None, are: Tie::Parted })
                }
                other => proposal.operations.push(other),
            }
        }
        entries.len() == before || !proposal.operations.is_empty()
    });
    entries
}
