//! What can be undone: proposals, decisions, rules, locks, trades, joints, levels, asides and placements.

use crate::model::floors::Level;
use crate::model::network::ChosenJoints;
use crate::model::rules::Rules;
use crate::model::{Asides, ChosenTrades, Exchange, Placement};
use crate::review::meeting::{Meeting, SavedView, Subject};
use crate::review::{Issue, Record, Topic};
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

pub(super) struct ReviewChange {
    /// By their index in the ledger.
    pub records: Vec<(usize, Swap<Record>)>,
    pub issues: Vec<Swap<Issue>>,
    pub topics: Swap<Vec<Topic>>,
    pub meeting: Swap<Meeting>,
    /// Only those that the step changed, since views are also remembered between steps.
    pub views: Vec<(Subject, Swap<Option<SavedView>>)>,
}

impl ReviewChange {
    pub fn changes_nothing(&self) -> bool {
        let Self { records, issues, topics, meeting, views } = self;
        records.is_empty()
            && issues.is_empty()
            && views.is_empty()
            && topics.before == topics.after
            && meeting.before == meeting.after
    }

    fn reversed(self) -> Self {
        Self {
            records: self.records.into_iter().map(|(index, record)| (index, record.reversed())).collect(),
            issues: self.issues.into_iter().map(Swap::reversed).collect(),
            topics: self.topics.reversed(),
            meeting: self.meeting.reversed(),
            views: self.views.into_iter().map(|(subject, view)| (subject, view.reversed())).collect(),
        }
    }
}

pub(super) enum Change {
    Proposals(Vec<Exchange>),
    Review(Box<ReviewChange>),
    Rules(Box<Swap<Rules>>),
    Locks(Swap<Locks>),
    Trades(Swap<ChosenTrades>),
    Joints(Swap<ChosenJoints>),
    Levels(Swap<Vec<Level>>),
    Asides(Swap<Asides>),
    /// Of the model with this index.
    Placement(u32, Swap<Option<Placement>>),
}

impl Change {
    /// The change that takes this one back.
    pub fn reversed(self) -> Self {
        match self {
            Self::Proposals(exchanges) => Self::Proposals(exchanges.iter().rev().map(Exchange::reversed).collect()),
            Self::Review(review) => Self::Review(Box::new(review.reversed())),
            Self::Rules(rules) => Self::Rules(Box::new(rules.reversed())),
            Self::Locks(locks) => Self::Locks(locks.reversed()),
            Self::Trades(trades) => Self::Trades(trades.reversed()),
            Self::Joints(joints) => Self::Joints(joints.reversed()),
            Self::Levels(levels) => Self::Levels(levels.reversed()),
            Self::Asides(asides) => Self::Asides(asides.reversed()),
            Self::Placement(file, placement) => Self::Placement(file, placement.reversed()),
        }
    }
}

pub(super) struct UndoStep {
    pub label: String,
    pub change: Change,
}

/// It changes with every step that is made, undone or redone, and when a prepared view changes.
#[derive(Resource, Default)]
pub struct History {
    /// Each step holds the change that was last carried out for it, so reversing it undoes or redoes it.
    pub(super) done: Vec<UndoStep>,
    pub(super) undone: Vec<UndoStep>,
}

impl History {
    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn undo_changes_more_than_review(&self) -> bool {
        self.done.last().is_some_and(|step| !matches!(step.change, Change::Review(_) | Change::Asides(_)))
    }

    pub fn redo_changes_more_than_review(&self) -> bool {
        self.undone.last().is_some_and(|step| !matches!(step.change, Change::Review(_) | Change::Asides(_)))
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }
}
