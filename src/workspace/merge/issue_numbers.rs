//! Numbering the issues of two projects as one. Their numbers are in the file, so it is ours that give way.

use super::three_way::Versions;
use crate::formats::project::Project;
use crate::review::Record;
use rustc_hash::FxHashMap;

pub struct IssueNumbers {
    /// By our number.
    changed: FxHashMap<u32, u32>,
    pub last: u32,
}

impl IssueNumbers {
    pub fn of(all: Versions<&Project>) -> Self {
        let mut changed = FxHashMap::default();
        let is_new = |number: u32| number > all.base.last_issue_number;
        let clashes = all.map(|project| &project.clashes[..]).by_key(Record::stable_key);
        let of_clashes = clashes.into_iter().map(|(_, versions)| versions.map(|record| record?.issue));
        let topics = all.map(|project| &project.topics[..]).by_key(|topic| topic.guid.clone());
        let of_topics = topics.into_iter().map(|(_, versions)| versions.map(|topic| Some(topic?.number)));
        let numbers: Vec<Versions<Option<u32>>> = of_clashes.chain(of_topics).collect();
        // Where only we have put a conflict in a new issue, an export has split the old one.
        for versions in numbers.iter().filter(|versions| versions.theirs != versions.base) {
            if let (Some(ours), Some(theirs)) = (versions.ours.filter(|&ours| is_new(ours)), versions.theirs) {
                changed.entry(ours).or_insert(theirs);
            }
        }
        let mut last = all.ours.last_issue_number.max(all.theirs.last_issue_number);
        for ours in numbers.iter().filter_map(|versions| versions.ours) {
            if is_new(ours) && ours <= all.theirs.last_issue_number {
                changed.entry(ours).or_insert_with(|| {
                    last += 1;
                    last
                });
            }
        }
        Self { changed, last }
    }

    pub fn of_ours(&self, number: u32) -> u32 {
        self.changed.get(&number).copied().unwrap_or(number)
    }
}
