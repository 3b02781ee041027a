//! What the issues and clashes of one state of a project are called in another.

use super::Subject;
use crate::review::{Record, Topic};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Holds only the numbers that differ.
#[derive(Clone, Debug, Default)]
pub struct Renaming(BTreeMap<Subject, Subject>);

/// How many conflicts of an old issue are in a new one.
#[derive(Default)]
struct Share {
    standing: usize,
    all: usize,
}

impl Renaming {
    /// Each pair is the old and then the new. An issue goes where most of its remaining conflicts have gone.
    pub fn between([old_records, new_records]: [&[Record]; 2], [old_topics, new_topics]: [&[Topic]; 2]) -> Self {
        let by_key: FxHashMap<String, &Record> =
            new_records.iter().map(|record| (record.stable_key(), record)).collect();
        let mut names = BTreeMap::new();
        let mut shares = BTreeMap::<u32, BTreeMap<u32, Share>>::new();
        for old in old_records {
            let Some(new) = by_key.get(&old.stable_key()) else { continue };
            names.insert(Subject::Clash(old.number), Subject::Clash(new.number));
            if let (Some(from), Some(to)) = (old.issue, new.issue) {
                let share = shares.entry(from).or_default().entry(to).or_default();
                share.standing += usize::from(!new.status.is_gone());
                share.all += 1;
            }
        }
        for (from, heirs) in shares {
            let heir = heirs.into_iter().max_by_key(|(to, share)| (share.standing, *to == from, share.all));
            names.extend(heir.map(|(to, _)| (Subject::Issue(from), Subject::Issue(to))));
        }
        for old in old_topics {
            let new = new_topics.iter().find(|new| new.guid == old.guid);
            names.extend(new.map(|new| (Subject::Issue(old.number), Subject::Issue(new.number))));
        }
        names.retain(|old, new| old != new);
        Self(names)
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
