//! The steps of a campaign while they wait for the user, and which of them rest on which.

use super::order::{Unresolved, Why};
use super::step::Step;

#[derive(Clone, Debug)]
pub struct Entry {
    pub number: usize,
    pub step: Step,
    /// The numbers of the earlier steps that it needs.
    rests_on: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Slate {
    /// In the order in which they are to be made.
    waiting: Vec<Entry>,
    pub accepted: Vec<Step>,
    pub unresolved: Vec<Unresolved>,
    last_number: usize,
}

impl Slate {
    pub fn waiting(&self) -> &[Entry] {
        &self.waiting
    }

    pub fn entry(&self, number: usize) -> Option<&Entry> {
        self.waiting.iter().find(|entry| entry.number == number)
    }

    /// Adds a step that was planned on top of all that wait. Returns its number.
    pub fn push(&mut self, step: Step) -> usize {
        let earlier = self.waiting.iter().filter(|entry| step.rests_on(&entry.step));
        let rests_on = earlier.map(|entry| entry.number).collect();
        self.unresolved.retain(|left| !step.goals.contains(&left.goal));
        self.last_number += 1;
        self.waiting.push(Entry { number: self.last_number, step, rests_on });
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

    /// Undoes [`Slate::take`], if no step has been added since.
    pub fn put_back(&mut self, entries: Vec<Entry>) {
        self.unresolved.retain(|left| !entries.iter().any(|entry| entry.step.goals.contains(&left.goal)));
        self.waiting.extend(entries);
        self.waiting.sort_by_key(|entry| entry.number);
    }

    /// Lists a step's goals as left.
    pub fn give_up(&mut self, step: &Step, why: &Why) {
        self.unresolved.extend(step.goals.iter().map(|&goal| Unresolved { goal, why: why.clone() }));
    }

    /// Those that are accepted, and those that wait.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.accepted.iter().chain(self.waiting.iter().map(|entry| &entry.step))
    }
}
