//! The fixes in force. At any time an element is changed by at most one of them.

use super::operations::Operation;
use crate::model::{Edit, ElementId};
use bevy_ecs::prelude::Resource;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// One run's change, with what must follow it. It is the unit of preview, undo, saving and export.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proposal {
    pub number: u32,
    /// Those in force, in order of element, with the joints last.
    pub operations: Vec<Operation>,
    /// The numbers of the proposals whose elements it has changed again, or is joined to.
    pub rests_on: BTreeSet<u32>,
    /// Its operations that later proposals have replaced, by their numbers. They come back when those are withdrawn.
    pub covered: BTreeMap<u32, Vec<Operation>>,
}

impl Proposal {
    /// An element can come more than once.
    pub fn changed(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.operations.iter().filter_map(Operation::changed)
    }
}

/// One proposal put in the place of others. Read backwards, it is its own undo.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub withdrawn: Vec<Arc<Proposal>>,
    pub made: Vec<Arc<Proposal>>,
}

impl Exchange {
    pub fn changes_nothing(&self) -> bool {
        self.withdrawn == self.made
    }

    pub fn reversed(&self) -> Self {
        Self { withdrawn: self.made.clone(), made: self.withdrawn.clone() }
    }
}

/// The proposals in force.
#[derive(Resource, Clone, Debug, Default)]
pub struct Proposals {
    pub(super) by_number: BTreeMap<u32, Arc<Proposal>>,
    owners: FxHashMap<ElementId, u32>,
    /// Numbers up to this one may belong to proposals that are saved but not in force.
    reserved: u32,
}

impl Proposals {
    pub fn numbered_after(reserved: u32) -> Self {
        Self { reserved, ..Self::default() }
    }

    /// In order of number.
    pub fn iter(&self) -> impl Iterator<Item = &Proposal> {
        self.by_number.values().map(Arc::as_ref)
    }

    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    pub fn number_of(&self, id: ElementId) -> Option<u32> {
        self.owners.get(&id).copied()
    }

    pub fn get(&self, number: u32) -> Option<&Proposal> {
        self.by_number.get(&number).map(Arc::as_ref)
    }

    /// All that the proposals do to one element, apart from adding it.
    pub fn edit(&self, id: ElementId) -> Edit {
        self.number_of(id).map_or(Edit::NONE, |number| Operation::edit_of(&self.by_number[&number].operations, id))
    }

    pub fn next_number(&self) -> u32 {
        self.by_number.keys().next_back().map_or(self.reserved, |&last| last.max(self.reserved)) + 1
    }

    /// The exchange that makes them all.
    pub fn in_force(&self) -> Exchange {
        Exchange { withdrawn: Vec::new(), made: self.by_number.values().cloned().collect() }
    }

    pub fn carry_out(&mut self, exchange: &Exchange) {
        for proposal in &exchange.withdrawn {
            self.by_number.remove(&proposal.number);
            for id in proposal.changed() {
                self.owners.remove(&id);
            }
        }
        for proposal in &exchange.made {
            self.by_number.insert(proposal.number, proposal.clone());
            self.owners.extend(proposal.changed().map(|id| (id, proposal.number)));
        }
    }
}
