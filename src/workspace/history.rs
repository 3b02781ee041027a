//! Changes that can be undone: moves, decisions, rules and locks.

use super::Workspace;
use crate::model::rules::Rules;
use crate::model::{Edit, ElementId};
use crate::review::{Ledger, Record, Topic};
use crate::scene::Locks;

/// Each pair holds the state before, and then the state after.
enum Change {
    Edits(Vec<(ElementId, [Edit; 2])>),
    /// Records by their index in the ledger, and the other tools' topics.
    Review(Vec<(usize, [Record; 2])>, [Vec<Topic>; 2]),
    Rules([Rules; 2]),
    Locks([Locks; 2]),
}

struct Step {
    label: String,
    change: Change,
}

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl History {
    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }
}

/// The methods that change something return whether anything did change.
impl Workspace {
    pub fn apply(&mut self, label: &str, edits: impl IntoIterator<Item = (ElementId, Edit)>) -> bool {
        let changes = edits.into_iter().map(|(id, after)| (id, [self.scene.edit(id), after]));
        let changes: Vec<_> = changes.filter(|(_, [before, after])| before != after).collect();
        !changes.is_empty() && self.make(label, Change::Edits(changes))
    }

    /// Lets `change` alter the topics, and the records at `indices`.
    pub fn review(&mut self, label: &str, indices: &[usize], change: impl FnOnce(&mut Ledger)) -> bool {
        let before: Vec<Record> = indices.iter().map(|&index| self.ledger.records[index].clone()).collect();
        let old_topics = self.ledger.topics.clone();
        change(&mut self.ledger);
        let both = indices.iter().zip(before).map(|(&index, old)| (index, [old, self.ledger.records[index].clone()]));
        let records: Vec<_> = both.filter(|(_, [before, after])| before != after).collect();
        let topics = [old_topics, self.ledger.topics.clone()];
        (!records.is_empty() || topics[0] != topics[1]) && self.make(label, Change::Review(records, topics))
    }

    /// With `is_typing`, it joins a last step of the same label, so that a word is undone whole.
    pub fn change_rules(&mut self, label: &str, rules: Rules, is_typing: bool) -> bool {
        if rules == *self.scene.rules() {
            return false;
        }
        let continues = |last: &mut Step| is_typing && last.label == label && matches!(last.change, Change::Rules(_));
        let before = match self.history.done.pop_if(continues) {
            Some(Step { change: Change::Rules([before, _]), .. }) => before,
            _ => self.scene.rules().clone(),
        };
        self.make(label, Change::Rules([before, rules]))
    }

    pub fn change_locks(&mut self, label: &str, locks: Locks) -> bool {
        locks != self.locks && self.make(label, Change::Locks([self.locks.clone(), locks]))
    }

    pub fn undo(&mut self) {
        if let Some(step) = self.history.done.pop() {
            self.restore(&step.change, 0);
            self.history.undone.push(step);
        }
    }

    pub fn redo(&mut self) {
        if let Some(step) = self.history.undone.pop() {
            self.restore(&step.change, 1);
            self.history.done.push(step);
        }
    }

    fn make(&mut self, label: &str, change: Change) -> bool {
        self.restore(&change, 1);
        self.history.done.push(Step { label: label.into(), change });
        self.history.undone.clear();
        true
    }

    /// Puts one side of a change in force.
    fn restore(&mut self, change: &Change, side: usize) {
        match change {
            Change::Edits(edits) => self.scene.request(edits.iter().map(|&(id, edits)| (id, edits[side]))),
            Change::Review(records, topics) => {
                for (index, states) in records {
                    self.ledger.records[*index].clone_from(&states[side]);
                }
                self.ledger.topics.clone_from(&topics[side]);
            }
            Change::Rules(rules) => self.scene.set_rules(rules[side].clone()),
            Change::Locks(locks) => self.locks.clone_from(&locks[side]),
        }
    }
}
