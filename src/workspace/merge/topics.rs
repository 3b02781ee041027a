//! Merging the issues that are not clashes, field by field.

use super::issue_numbers::IssueNumbers;
use super::three_way::{Judge, Versions};
use crate::review::Topic;

pub fn merge(all: Versions<&[Topic]>, issues: &IssueNumbers, judge: &mut Judge) -> Vec<Topic> {
    let mut merged = Vec::new();
    for (_, versions) in all.by_key(|topic| topic.guid.clone()) {
        match (versions.ours, versions.theirs) {
            _ if versions.kept().is_none() => {}
            (Some(ours), Some(theirs)) => merged.push(of_both(versions.base, ours, theirs, judge)),
            (Some(ours), None) => merged.push(Topic { number: issues.of_ours(ours.number), ..ours.clone() }),
            (None, theirs) => merged.extend(theirs.cloned()),
        }
    }
    merged
}

fn of_both(base: Option<&Topic>, ours: &Topic, theirs: &Topic, judge: &mut Judge) -> Topic {
    let mut joined = vec![theirs.clone()];
    ours.clone().join(&mut joined, None);
    let mut topic = joined.remove(0);
    topic.history.clone_from(&theirs.history);
    topic.history.extend(ours.history.iter().filter(|entry| !theirs.history.contains(entry)).cloned());
    topic.history.sort_by_key(|entry| entry.date);
    // Both may have imported it, and then the later copy stands.
    let Some(base) = base else { return topic };
    let all = Versions { base, ours, theirs };
    for (field, now) in topic.choices().into_iter().enumerate() {
        let choices = all.map(|topic| topic.choices()[field].clone());
        let what = format!("issue {} ({} here, {} there)", theirs.number, choices.ours, choices.theirs);
        let choice = judge.choose(choices, || what);
        if choice != now {
            topic.set(choice);
        }
    }
    topic.description.clone_from(
        judge.choose(all.map(|topic| &topic.description), || format!("the description of issue {}", theirs.number)),
    );
    topic
}
