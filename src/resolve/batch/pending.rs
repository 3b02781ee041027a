//! Planned fixes while they wait for the user, and which of them rest on which.

use super::goal::Goal;
use super::order::{Unresolved, Why};
use super::planned::PlannedFix;

#[derive(Clone, Debug)]
pub struct Entry {
    pub number: usize,
    pub step: PlannedFix,
    /// The numbers of the earlier steps that it needs.
    rests_on: Vec<usize>,
    was_accepted: bool,
}

#[derive(Clone, Debug, Default)]
pub struct PendingFixes {
    /// In the order in which they are to be made.
    waiting: Vec<Entry>,
    /// Those that are made, or whose goals have been cleared in some other way.
    settled: Vec<Entry>,
    pub unresolved: Vec<Unresolved>,
    /// Those that were left, and have since been cleared or approved.
    closed: Vec<Unresolved>,
    last_number: usize,
}

impl PendingFixes {
    pub fn waiting(&self) -> &[Entry] {
        &self.waiting
    }

    pub fn entry(&self, number: usize) -> Option<&Entry> {
        self.waiting.iter().find(|entry| entry.number == number)
    }

    /// Adds a step that was planned on top of all that wait. Returns its number.
    pub fn push(&mut self, step: PlannedFix) -> usize {
        let earlier = self.waiting.iter().filter(|entry| step.rests_on(&entry.step));
        let rests_on = earlier.map(|entry| entry.number).collect();
        self.unresolved.retain(|left| !step.goals.contains(&left.goal));
        self.last_number += 1;
        self.waiting.push(Entry { number: self.last_number, step, rests_on, was_accepted: false });
        self.last_number
    }

    /// In order, the numbers of the waiting steps that one needs, and last its own.
    pub fn with_foundations(&self, number: usize) -> Vec<usize> {
        let mut needed = vec![number];
        let mut found = Vec::new();
        for entry in self.waiting.iter().rev() {
            if needed.contains(&entry.number) {
                needed.extend(&entry.rests_on);
                found.insert(0, entry.number);
            }
        }
        found
    }

    /// In order, its own number and those of the steps that need it.
    pub fn with_dependents(&self, number: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for entry in &self.waiting {
            if entry.number == number || entry.rests_on.iter().any(|other| found.contains(other)) {
                found.push(entry.number);
            }
        }
        found
    }

    pub fn take(&mut self, numbers: &[usize]) -> Vec<Entry> {
        self.waiting.extract_if(.., |entry| numbers.contains(&entry.number)).collect()
    }

    /// Undoes [`PendingFixes::take`], if no step has been added since.
    pub fn put_back(&mut self, entries: Vec<Entry>) {
        self.unresolved.retain(|left| !entries.iter().any(|entry| entry.step.goals.contains(&left.goal)));
        self.waiting.extend(entries);
        self.waiting.sort_by_key(|entry| entry.number);
    }

    /// Lists a step's goals as left.
    pub fn give_up(&mut self, step: &PlannedFix, why: &Why) {
        self.unresolved.extend(step.goals.iter().map(|&goal| Unresolved { goal, why: why.clone() }));
    }

    /// Notes that an entry which was taken has been made.
    pub fn accept(&mut self, entry: Entry) {
        self.settled.push(Entry { was_accepted: true, ..entry });
    }

    /// Keeps up with undo, redo and fixes by hand. A step waits for as long as any of its goals is open.
    pub fn follow(&mut self, is_open: impl Fn(&Goal) -> bool) {
        let has_goals = |entry: &Entry| !entry.step.goals.is_empty();
        let is_needed = |entry: &Entry| entry.step.goals.iter().any(&is_open);
        self.settled.extend(self.waiting.extract_if(.., |entry| has_goals(entry) && !is_needed(entry)));
        self.waiting.extend(self.settled.extract_if(.., |entry| is_needed(entry)));
        self.waiting.sort_by_key(|entry| entry.number);
        self.closed.extend(self.unresolved.extract_if(.., |left| !is_open(&left.goal)));
        self.unresolved.extend(self.closed.extract_if(.., |left| is_open(&left.goal)));
    }

    pub fn accepted(&self) -> impl Iterator<Item = &PlannedFix> {
        self.settled.iter().filter(|entry| entry.was_accepted).map(|entry| &entry.step)
    }

    /// Those that are accepted, and those that wait.
    pub fn steps(&self) -> impl Iterator<Item = &PlannedFix> {
        self.accepted().chain(self.waiting.iter().map(|entry| &entry.step))
    }

    /// How many goals are gone, or will be once all that waits is made.
    pub fn cleared(&self) -> usize {
        self.settled.iter().chain(&self.waiting).map(|entry| entry.step.goals.len()).sum::<usize>() + self.closed.len()
    }
}
