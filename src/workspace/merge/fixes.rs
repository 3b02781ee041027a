//! Merging the proposals. Each is kept or dropped whole.

use super::three_way::{Judge, Side, Versions};
use crate::formats::project::{MoveEntry, OperationEntry, Project, ProposalEntry};
use crate::review::Identity;

/// A proposal with the entries of `moves` that it refers to, or a move that is in no proposal.
#[derive(Clone)]
struct Fix<'a> {
    proposal: Option<&'a ProposalEntry>,
    moves: Vec<&'a MoveEntry>,
}

impl Fix<'_> {
    fn operations(&self) -> &[OperationEntry] {
        self.proposal.map_or(&[], |proposal| &proposal.operations)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.moves == other.moves && self.operations() == other.operations()
    }

    fn identities(&self) -> impl Iterator<Item = &Identity> {
        self.moves
            .iter()
            .map(|entry| &entry.element)
            .chain(self.operations().iter().flat_map(OperationEntry::identities))
    }

    fn typed_ids(&self) -> impl Iterator<Item = &str> {
        self.operations().iter().filter_map(|operation| match operation {
            OperationEntry::Add { id } => Some(id.as_str()),
            OperationEntry::Reshape { from } => Some(from.id.as_str()),
            _ => None,
        })
    }

    /// The name of an element that both change. One side may know it by the ids of a newer export.
    fn shared_element<'s>(&'s self, other: &Self) -> Option<&'s str> {
        let is_shared = |own: &&Identity| {
            other.identities().any(|their| own.present_key() == their.present_key() || own.fills_place_of(their))
        };
        let typed = self.typed_ids().find(|id| other.typed_ids().any(|their| their == *id));
        self.identities().find(is_shared).map(Identity::label).or(typed)
    }

    /// Whether it only gathers moves that `base` has too, as the first opening of a version 1 project does.
    fn only_regroups(&self, base: &Project) -> bool {
        self.operations().len() == self.moves.len() && self.moves.iter().all(|entry| base.moves.contains(entry))
    }
}

fn fixes_of(project: &Project) -> Vec<Fix<'_>> {
    let mut unclaimed: Vec<&MoveEntry> = project.moves.iter().collect();
    let mut fixes = Vec::new();
    for proposal in &project.proposals {
        let mut moves = Vec::new();
        for operation in &proposal.operations {
            if let OperationEntry::Move { model, id } = operation
                && let Some(place) =
                    unclaimed.iter().position(|entry| entry.element.model == *model && entry.element.id == *id)
            {
                moves.push(unclaimed.remove(place));
            }
        }
        fixes.push(Fix { proposal: Some(proposal), moves });
    }
    fixes.extend(unclaimed.into_iter().map(|entry| Fix { proposal: None, moves: vec![entry] }));
    fixes
}

/// Fills in the moves and proposals of `merged`.
pub fn merge(all: Versions<&Project>, judge: &mut Judge, merged: &mut Project) {
    let Versions { base, mut ours, mut theirs } = all.map(fixes_of);
    let is_in = |fix: &Fix, list: &[Fix]| list.iter().any(|other| other.is_same(fix));
    // What one side has withdrawn or changed goes from the other too.
    theirs.retain(|fix| is_in(fix, &ours) || !is_in(fix, &base));
    let common = Vec::from_iter(theirs.iter().filter(|fix| is_in(fix, &ours)).cloned());
    ours.retain(|fix| !is_in(fix, &theirs) && !is_in(fix, &base));
    let mut winners = Vec::new();
    for own in ours {
        let is_rival = |their: &Fix| own.shared_element(their).is_some() && !is_in(their, &common);
        let rivals: Vec<&Fix> = theirs.iter().filter(|their| is_rival(their)).collect();
        let winner = match rivals.first().and_then(|rival| own.shared_element(rival)) {
            None => Side::Ours,
            Some(_) if own.only_regroups(all.base) => Side::Theirs,
            Some(_) if rivals.iter().all(|rival| rival.only_regroups(all.base)) => Side::Ours,
            Some(name) => judge.settle(format!("what is proposed for {name}")),
        };
        if winner == Side::Ours {
            theirs.retain(|their| !is_rival(their));
            winners.push(own);
        }
    }
    let [earlier, later] = [&theirs, &winners].map(|fixes| Vec::from_iter(fixes.iter().filter_map(|fix| fix.proposal)));
    let numbers = ProposalEntry::numbers_to_part(&earlier, &later);
    merged.proposals = earlier.into_iter().cloned().collect();
    for mut proposal in later.into_iter().cloned() {
        proposal.renumber(&numbers);
        merged.proposals.push(proposal);
    }

    // Proposals claim the entries of `moves` in order, so those in no proposal come last.
    theirs.extend(winners);
    theirs.sort_by_key(|fix| fix.proposal.is_none());
    merged.moves = theirs.into_iter().flat_map(|fix| fix.moves).cloned().collect();
}
