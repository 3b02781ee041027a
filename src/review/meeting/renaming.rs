//! What the issues and clashes of one state of a project are called in another.

use super::Subject;
use crate::review::{Issues, Record, Topic};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Holds only the numbers that differ.
#[derive(Clone, Debug, Default)]
pub struct Renaming(BTreeMap<Subject, Subject>);

/// What has a number in one state of a project.
#[derive(Clone, Copy)]
pub struct Numbered<'a> {
    pub records: &'a [Record],
    pub issues: &'a Issues,
    pub topics: &'a [Topic],
}

impl Numbered<'_> {
    /// By id, the number of each issue and topic.
    fn numbers(&self) -> FxHashMap<&str, u32> {
        let of_issues = self.issues.all().iter().map(|issue| (issue.id.as_str(), issue.number));
        of_issues.chain(self.topics.iter().map(|topic| (topic.guid.as_str(), topic.number))).collect()
    }
}

/// How many conflicts of an old issue are in a new one.
#[derive(Default)]
struct Share {
    standing: usize,
    all: usize,
}

impl Renaming {
    /// An issue goes by its id. If all its remaining conflicts are in other issues now, it goes where most of them are.
    pub fn between(before: Numbered, after: Numbered) -> Self {
        let mut names = BTreeMap::new();
        let numbers = after.numbers();
        for (id, old) in before.numbers() {
            names.extend(numbers.get(id).map(|&new| (Subject::Issue(old), Subject::Issue(new))));
        }
        let by_key: FxHashMap<String, &Record> =
            after.records.iter().map(|record| (record.stable_key(), record)).collect();
        let mut shares = BTreeMap::<u32, BTreeMap<u32, Share>>::new();
        for old in before.records {
            let Some(new) = by_key.get(&old.stable_key()) else { continue };
            names.insert(Subject::Clash(old.number), Subject::Clash(new.number));
            if let (Some(from), Some(to)) = (old.issue, new.issue) {
                let share = shares.entry(from).or_default().entry(to).or_default();
                share.standing += usize::from(!new.status.is_gone());
                share.all += 1;
            }
        }
        for (from, successors) in shares {
            let own = names.get(&Subject::Issue(from)).map(|subject| subject.number());
            let successor = successors
                .into_iter()
                .max_by_key(|(to, share)| (share.standing > 0, Some(*to) == own, share.standing, share.all));
            names.extend(successor.map(|(to, _)| (Subject::Issue(from), Subject::Issue(to))));
        }
        names.retain(|old, new| old != new);
        Self(names)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, old: Subject) -> Subject {
        self.0.get(&old).copied().unwrap_or(old)
    }

    pub fn of_issue(&self, old: u32) -> u32 {
        self.of(Subject::Issue(old)).number()
    }

    pub fn of_clash(&self, old: u32) -> u32 {
        self.of(Subject::Clash(old)).number()
    }

    /// Such as "Clash 4 is now clash 7."
    pub fn sentences(&self) -> Vec<String> {
        self.0.iter().map(|(old, new)| format!("{old} is now {}.", new.to_string().to_lowercase())).collect()
    }
}
