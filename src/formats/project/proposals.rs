//! Proposals as a project file has them. Their lengths are always metres.

use super::{RefitEntry, TypedElement};
use crate::model::length::LONGEST;
use crate::review::Identity;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Numbers above this leave no room for more.
const HIGHEST_NUMBER: u32 = u32::MAX / 2;

/// All that moves one element. Scripts read these, so they stand apart from the proposals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveEntry {
    pub element: Identity,
    #[serde(default)]
    pub by: [f64; 3],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[f64; 3]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stretch: Option<[f64; 3]>,
    /// How far the middle of a flexible duct moves relative to its ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bow: Option<[f64; 3]>,
    /// Its box after the move, by which an export that has adopted the move is recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<[f64; 6]>,
}

/// A move whose element may have a slightly different box today, though its model is unchanged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CoarseMove {
    pub id: String,
    /// Of the model that it was saved with.
    pub fingerprint: String,
    /// Its clashes show that it was not being held.
    pub was_in_force: bool,
}

/// A proposed removal that an export has made. It is proposed again if the element comes back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConfirmedRemoval {
    pub element: Identity,
    /// How many elements of its class were left in its very place.
    pub twins: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProposalEntry {
    pub number: u32,
    /// The numbers of the proposals that it applies only together with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rests_on: Vec<u32>,
    pub operations: Vec<OperationEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<CoveredEntry>,
}

/// Operations that a later proposal has replaced. They count only without that one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CoveredEntry {
    pub by: u32,
    pub operations: Vec<OperationEntry>,
    /// Those that its operations refer to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<MoveEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum OperationEntry {
    /// Refers to the entry in `moves` for this element. Where ids repeat, the entries are taken in order.
    Move {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        model: String,
        id: String,
    },
    /// Refers to an entry in `elements`.
    Add { id: String },
    Remove {
        element: Identity,
        /// How many elements of its class stay in the very same place. An export with no more than
        /// these there has made the removal, whichever of them it dropped.
        #[serde(default)]
        twins: usize,
    },
    /// The entry in `elements` with the same id is the box as it now stands, and this is as it was.
    Reshape { from: Box<TypedElement> },
    Join {
        between: Box<[Identity; 2]>,
        points: [[f64; 3]; 2],
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        on_side: bool,
    },
    /// It is read, as an entry of `joints`, and never written.
    Unjoin { between: Box<[Identity; 2]> },
    /// New parts, as they now stand, in the place of straights.
    Refit(RefitEntry),
}

impl OperationEntry {
    /// The elements that it removes or replaces.
    pub fn taken_out(&self) -> &[Identity] {
        match self {
            Self::Remove { element, .. } => std::slice::from_ref(element),
            Self::Refit(refit) => &refit.replaces,
            _ => &[],
        }
    }

    /// The elements that it describes itself, and does not refer to by id.
    pub fn identities(&self) -> Vec<&Identity> {
        match self {
            Self::Remove { element, .. } => vec![element],
            Self::Join { between, .. } | Self::Unjoin { between } => between.iter().collect(),
            Self::Refit(refit) => refit.identities().collect(),
            Self::Move { .. } | Self::Add { .. } | Self::Reshape { .. } => Vec::new(),
        }
    }
}

fn is_huge<'a>(lengths: impl IntoIterator<Item = &'a f64>) -> bool {
    lengths.into_iter().any(|length| length.abs() > LONGEST)
}

impl MoveEntry {
    pub(super) fn check(&self) -> Result<(), String> {
        if is_huge(self.by.iter().chain(self.stretch.iter().chain(&self.bow).flatten())) {
            return Err(format!("the move of `{}` is too large", self.element.id));
        }
        Ok(())
    }
}

impl ProposalEntry {
    /// Changes its own number, and those by which it refers to others.
    pub fn renumber(&mut self, new: &BTreeMap<u32, u32>) {
        let covering = self.covered.iter_mut().map(|covered| &mut covered.by);
        for number in covering.chain(&mut self.rests_on).chain([&mut self.number]) {
            *number = new.get(number).copied().unwrap_or(*number);
        }
    }

    /// New numbers for those of `later` that one of `earlier` has too.
    pub fn numbers_to_part<'a>(earlier: &[&'a Self], later: &[&'a Self]) -> BTreeMap<u32, u32> {
        let last = earlier.iter().chain(later).map(|proposal| proposal.number).max().unwrap_or_default();
        let taken = later.iter().map(|own| own.number).filter(|&own| earlier.iter().any(|other| other.number == own));
        taken.zip(last + 1..).collect()
    }

    /// Checks what the types cannot.
    pub(super) fn settle(&mut self) -> Result<(), String> {
        let number = self.number;
        if number > HIGHEST_NUMBER {
            return Err(format!("the proposal number {number} is too large"));
        }
        self.covered.iter().flat_map(|covered| &covered.moves).try_for_each(MoveEntry::check)?;
        let covered = self.covered.iter_mut().flat_map(|covered| &mut covered.operations);
        for operation in self.operations.iter_mut().chain(covered) {
            match operation {
                OperationEntry::Reshape { from } => {
                    from.settle(0, 1.0).map_err(|cause| format!("proposal {number}: {cause}"))?;
                }
                OperationEntry::Join { points, .. } if is_huge(points.iter().flatten()) => {
                    return Err(format!("proposal {number}: a joint is too far away"));
                }
                OperationEntry::Refit(refit) => {
                    refit.check().map_err(|cause| format!("proposal {number}: {cause}"))?;
                    refit.trace_centrelines();
                }
                _ => {}
            }
        }
        Ok(())
    }
}
