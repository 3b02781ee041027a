//! The table of issues. Which conflicts are in each is for their records to say.

use super::comment::is_default;
use super::decided::Decided;
use super::heading::Heading;
use super::history::{Choice, Entry};
use super::record::Record;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Issue {
    /// What people call it. Another copy of the project may have given it another.
    pub number: u32,
    /// The same in every copy, for good.
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub heading: Heading,
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: Vec<Entry>,
}

impl Decided for Issue {
    fn choices(&self) -> Vec<Choice> {
        self.heading.choices().to_vec()
    }

    fn set(&mut self, choice: Choice) {
        self.heading.set(choice);
    }

    fn history(&self) -> &[Entry] {
        &self.history
    }

    fn history_mut(&mut self) -> &mut Vec<Entry> {
        &mut self.history
    }
}

impl Issue {
    /// Takes whatever it lacks from an issue or a clash that has become a part of it, with the history of that.
    fn inherit(&mut self, other: &dyn Decided) {
        for theirs in other.choices().into_iter().filter(|choice| !choice.is_blank()) {
            if self.choices().iter().any(|own| own.rivals(&theirs) && own.is_blank()) {
                self.history.extend(other.history().iter().filter(|entry| entry.set.rivals(&theirs)).cloned());
                self.set(theirs);
            }
        }
        self.history.sort_by_key(|entry| entry.date);
    }
}

/// In order of number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Issues(Vec<Issue>);

impl FromIterator<Issue> for Issues {
    fn from_iter<I: IntoIterator<Item = Issue>>(issues: I) -> Self {
        let mut all = Vec::from_iter(issues);
        all.sort_by_key(|issue| issue.number);
        Self(all)
    }
}

impl Issues {
    pub fn all(&self) -> &[Issue] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn place_of(&self, number: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&number, |issue| issue.number)
    }

    pub fn get(&self, number: u32) -> Option<&Issue> {
        self.0.get(self.place_of(number).ok()?)
    }

    pub fn get_mut(&mut self, number: u32) -> Option<&mut Issue> {
        let place = self.place_of(number).ok()?;
        self.0.get_mut(place)
    }

    /// Enters each issue that a record is in and the table lacks. Its id comes from its first conflict, so two people who
    /// find the same issue give it the same id.
    pub fn enter_new(&mut self, records: &[Record]) {
        let mut taken: Option<FxHashSet<String>> = None;
        for record in records {
            let Some(number) = record.issue else { continue };
            let Err(place) = self.place_of(number) else { continue };
            let taken = taken.get_or_insert_with(|| self.0.iter().map(|issue| issue.id.clone()).collect());
            let key = record.stable_key();
            let mut ids =
                (0..).map(|seed| format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(key.as_bytes(), seed)));
            let id = ids.find(|id| taken.insert(id.clone())).unwrap_or_default();
            self.0.insert(place, Issue { number, id, ..Issue::default() });
        }
    }

    /// Hands the heading that a clash was given by itself to the issue that it is now in.
    pub fn take_headings(&mut self, records: &mut [Record]) {
        for record in records.iter_mut().filter(|record| !is_default(&record.decided.heading)) {
            let Some(issue) = record.issue_now().and_then(|number| self.get_mut(number)) else { continue };
            issue.inherit(record);
            let is_handed = |entry: &Entry| issue.history.iter().any(|own| own.set == entry.set);
            record.decided.history.retain(|entry| !is_handed(entry));
            record.decided.heading = Heading::default();
        }
    }

    /// A conflict has gone from one issue to another.
    pub fn pass_on(&mut self, from: u32, to: u32) {
        if let Some(old) = self.get(from).filter(|old| from != to && !is_default(&old.heading)).cloned()
            && let Some(new) = self.get_mut(to)
        {
            new.inherit(&old);
        }
    }
}
