//! Merging the issues and the topics, by their ids. Their numbers are in the file, so it is ours that give way.

use super::fields::{self, has_changed};
use super::three_way::{Judge, Versions};
use crate::formats::project::Project;
use crate::review::{Issue, Topic};
use rustc_hash::{FxHashMap, FxHashSet};

/// Hands out the numbers of what only we have.
struct Numbers {
    /// Those that they have used.
    theirs: FxHashSet<u32>,
    last: u32,
    /// By our number, the one that it has now.
    of_ours: FxHashMap<u32, u32>,
}

impl Numbers {
    fn new(all: Versions<&Project>) -> Self {
        let spent = all.map(|project| {
            let of_topics = project.topics.iter().map(|topic| topic.number);
            FxHashSet::from_iter(project.issues.all().iter().map(|issue| issue.number).chain(of_topics))
        });
        let counters = [all.ours.last_issue_number, all.theirs.last_issue_number];
        let last = spent.ours.iter().chain(&spent.theirs).copied().chain(counters).max().unwrap_or_default();
        Self { theirs: spent.theirs, last, of_ours: FxHashMap::default() }
    }

    fn settle(&mut self, ours: Option<u32>, theirs: Option<u32>) -> u32 {
        let Some(ours) = ours else { return theirs.unwrap_or_default() };
        let number = match theirs {
            Some(theirs) => theirs,
            None if ours != 0 && self.theirs.contains(&ours) => {
                self.last += 1;
                self.last
            }
            None => ours,
        };
        self.of_ours.insert(ours, number);
        number
    }
}

/// Fills in the issues and topics of `merged`. Returns what ours are numbered there.
pub fn merge(all: Versions<&Project>, judge: &mut Judge, merged: &mut Project) -> FxHashMap<u32, u32> {
    let mut numbers = Numbers::new(all);
    let mut issues = Vec::new();
    for (_, versions) in all.map(|project| project.issues.all()).by_key(|issue| issue.id.clone()) {
        let Some(mut issue) = versions.theirs.or(versions.ours).cloned() else { continue };
        if let (Some(ours), Some(theirs)) = (versions.ours, versions.theirs) {
            let blank = Issue::default();
            let all = Versions { base: versions.base.unwrap_or(&blank), ours, theirs };
            fields::merge(&mut issue, all, has_changed, &format!("issue {}", theirs.number), judge);
        }
        issue.number =
            numbers.settle(versions.ours.map(|ours| ours.number), versions.theirs.map(|theirs| theirs.number));
        issues.push(issue);
    }
    merged.issues = issues.into_iter().collect();
    merged.topics = Vec::new();
    for (_, versions) in all.map(|project| &project.topics[..]).by_key(|topic| topic.guid.clone()) {
        let Some(mut topic) = versions.kept().cloned() else { continue };
        if let (Some(ours), Some(theirs)) = (versions.ours, versions.theirs) {
            topic = topic_of_both(versions.base, ours, theirs, judge);
        }
        topic.number =
            numbers.settle(versions.ours.map(|ours| ours.number), versions.theirs.map(|theirs| theirs.number));
        merged.topics.push(topic);
    }
    merged.last_issue_number = numbers.last;
    numbers.of_ours
}

fn topic_of_both(base: Option<&Topic>, ours: &Topic, theirs: &Topic, judge: &mut Judge) -> Topic {
    let mut joined = vec![theirs.clone()];
    ours.clone().join(&mut joined, None);
    let mut topic = joined.remove(0);
    topic.history.clone_from(&theirs.history);
    let name = format!("issue {}", theirs.number);
    // Both may have imported it, and then the later copy stands.
    let Some(base) = base else {
        fields::merge(&mut topic, Versions { base: theirs, ours, theirs }, |_, _, _| false, &name, judge);
        return topic;
    };
    let all = Versions { base, ours, theirs };
    fields::merge(&mut topic, all, has_changed, &name, judge);
    topic
        .description
        .clone_from(judge.choose(all.map(|topic| &topic.description), || format!("the description of {name}")));
    topic
}
