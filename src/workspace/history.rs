//! What can be undone: proposals, decisions, rules, locks, trades and placements.

use crate::model::rules::Rules;
use crate::model::{ChosenTrades, Exchange, Placement};
use crate::review::{Record, Topic};
use crate::scene::Locks;
use bevy_ecs::prelude::*;

#[derive(Clone)]
pub(super) struct Swap<T> {
    pub before: T,
    pub after: T,
}

impl<T> Swap<T> {
    fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }
}

pub(super) enum Change {
    Proposals(Vec<Exchange>),
    /// Records by their index in the ledger, and the other tools' topics.
    Review {
        records: Vec<(usize, Swap<Record>)>,
        topics: Swap<Vec<Topic>>,
    },
    Rules(Box<Swap<Rules>>),
    Locks(Swap<Locks>),
    Trades(Swap<ChosenTrades>),
    /// Of the model with this index.
    Placement(u32, Swap<Option<Placement>>),
}

impl Change {
    /// The change that takes this one back.
    pub fn reversed(self) -> Self {
        match self {
            Self::Proposals(exchanges) => Self::Proposals(exchanges.iter().rev().map(Exchange::reversed).collect()),
            Self::Review { records, topics } => Self::Review {
                records: records.into_iter().map(|(index, record)| (index, record.reversed())).collect(),
                topics: topics.reversed(),
            },
            Self::Rules(rules) => Self::Rules(Box::new(rules.reversed())),
            Self::Locks(locks) => Self::Locks(locks.reversed()),
            Self::Trades(trades) => Self::Trades(trades.reversed()),
            Self::Placement(file, placement) => Self::Placement(file, placement.reversed()),
        }
    }
}

pub(super) struct Step {
    pub label: String,
    pub change: Change,
}

/// It changes with every step that is made, undone or redone, and at no other time.
#[derive(Resource, Default)]
pub struct History {
    /// Each step holds the change that was last carried out for it, so reversing it undoes or redoes it.
    pub(super) done: Vec<Step>,
    pub(super) undone: Vec<Step>,
}

impl History {
    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }
}
