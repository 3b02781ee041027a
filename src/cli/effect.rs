//! What a change has done to the clashes.

use crate::model::{Nature, Pair};
use crate::review::Status;
use crate::words::{abridged, counted};
use crate::workspace::Workspace;
use std::collections::BTreeSet;

/// A sentence names this many clashes.
const NAMED: usize = 12;

/// The clashes before a change. A new part counts as the straight that it is a piece of.
pub struct Standing {
    clashes: BTreeSet<Pair>,
    conflicts: BTreeSet<Pair>,
    approved: BTreeSet<u32>,
}

pub struct Effect {
    /// How many clashes it ended, and how many it began.
    pub fixed: usize,
    pub new: usize,
    /// The same for conflicts alone.
    pub conflicts_fixed: usize,
    pub conflicts_made: usize,
    /// The numbers of the approved clashes whose holes it has moved or enlarged.
    pub reopened: Vec<u32>,
}

impl Standing {
    pub fn of(workspace: &Workspace) -> Self {
        let building = workspace.building();
        let all = || workspace.clashes().iter().map(|(pair, clash)| (building.origins(pair), clash.nature()));
        let approved = workspace.ledger().listed().filter(|(_, record)| record.status == Status::Approved);
        Self {
            clashes: all().map(|(pair, _)| pair).collect(),
            conflicts: all().filter(|(_, nature)| *nature == Nature::Conflict).map(|(pair, _)| pair).collect(),
            approved: approved.map(|(_, record)| record.number).collect(),
        }
    }

    pub fn effect_on(&self, workspace: &Workspace) -> Effect {
        let now = Self::of(workspace);
        let open = workspace.ledger().listed().filter(|(_, record)| record.status.is_open());
        Effect {
            fixed: self.clashes.difference(&now.clashes).count(),
            new: now.clashes.difference(&self.clashes).count(),
            conflicts_fixed: self.conflicts.difference(&now.conflicts).count(),
            conflicts_made: now.conflicts.difference(&self.conflicts).count(),
            reopened: open.map(|(_, record)| record.number).filter(|number| self.approved.contains(number)).collect(),
        }
    }
}

impl Effect {
    /// A sentence on the approvals that have lapsed, with a space before it. Empty if none has.
    pub fn reopened_words(&self) -> String {
        if self.reopened.is_empty() {
            return String::new();
        }
        let numbers = Vec::from_iter(self.reopened.iter().map(u32::to_string));
        format!(
            " It reopens {}, whose hole has changed: {}.",
            counted(numbers.len(), "approved clash"),
            abridged(&numbers, NAMED)
        )
    }
}
