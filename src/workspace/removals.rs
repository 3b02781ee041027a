//! Proposing a removal again when an element that an export had dropped is back.

use crate::formats::project::{ConfirmedRemoval, OperationEntry, Project, ProposalEntry};
use crate::model::Building;
use crate::review::look_alikes;

/// Returns a sentence on each.
pub(super) fn propose_again(project: &mut Project, building: &Building) -> Vec<String> {
    let is_back = |removal: &mut ConfirmedRemoval| look_alikes(building, &removal.element).len() > removal.twins;
    let mut notes = Vec::new();
    for ConfirmedRemoval { element, twins } in Vec::from_iter(project.confirmed_removals.extract_if(.., is_back)) {
        for side in project.clashes.iter_mut().flat_map(|record| [&mut record.a, &mut record.b]) {
            side.removed &= !side.fills_place_of(&element);
        }
        notes.push(format!("{} is back in the models, so its removal is proposed again", element.label()));
        let number = project.proposals.iter().map(|proposal| proposal.number).max().unwrap_or_default() + 1;
        let operations = vec![OperationEntry::Remove { element, twins }];
        project.proposals.push(ProposalEntry { number, operations, ..ProposalEntry::default() });
    }
    notes
}
