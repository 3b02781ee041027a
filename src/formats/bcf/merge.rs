//! Merging topics into the review.

use super::decision::Decision;
use super::{MEMBERS, clash_guid, group_guid, status_from_word, xml_text};
use crate::review::{Comment, Ledger, Status, Topic};
use crate::words::{abridged, counted};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// What an import did.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Imported {
    /// Topics that are about this project's clashes, whether or not they changed any.
    pub own_topics: usize,
    pub clashes_updated: usize,
    pub other_topics: usize,
    pub warnings: Vec<String>,
}

impl std::fmt::Display for Imported {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{} matched, {} updated, {} imported",
            counted(self.own_topics, "topic"),
            counted(self.clashes_updated, "clash"),
            counted(self.other_topics, "other topic")
        )
    }
}

/// Our own topics update their clashes. Others are kept as they are, replacing earlier copies.
pub fn merge(ledger: &mut Ledger, topics: Vec<Topic>) -> Imported {
    let named = ledger
        .records
        .iter()
        .enumerate()
        .rev()
        .flat_map(|(index, record)| [(clash_guid(record), (index, false)), (group_guid(record), (index, true))]);
    let (ours, mut outcome): (FxHashMap<String, (usize, bool)>, _) = (named.collect(), Imported::default());
    let mut behind = Vec::new();
    for topic in topics {
        let Some(&(oldest, is_group)) = ours.get(&topic.guid) else {
            ledger.topics.retain(|known| known.guid != topic.guid);
            ledger.topics.push(topic);
            outcome.other_topics += 1;
            continue;
        };
        let listed = topic
            .description
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix(MEMBERS))
            .filter(|_| is_group)
            .unwrap_or_default();
        let index_of = |number: &str| ledger.index_of_number(number.parse().ok()?);
        let listed: Vec<usize> = listed.split_whitespace().filter_map(index_of).collect();
        // The numbers are trusted only if they are this project's.
        let members = if listed.iter().min() == Some(&oldest) { listed } else { vec![oldest] };
        if status_from_word(&topic.status).is_none() && !topic.status.is_empty() {
            outcome.warnings.push(format!(
                "topic \"{}\": the status \"{}\" is not one of Plenum's, and was left out",
                topic.title, topic.status
            ));
        }
        let Update { changed, is_behind } = update(ledger, &members, &topic);
        (outcome.own_topics, outcome.clashes_updated) = (outcome.own_topics + 1, outcome.clashes_updated + changed);
        behind.extend(is_behind.then(|| ledger.records[oldest].number));
    }
    if !behind.is_empty() {
        behind.sort_unstable();
        let numbers: Vec<String> = behind.iter().map(|number| format!("#{number}")).collect();
        outcome
            .warnings
            .push(format!("decisions here that differ from an unchanged topic were kept: {}", abridged(&numbers, 8)));
    }
    outcome
}

struct Update {
    /// How many clashes changed.
    changed: usize,
    /// Something in the topic was passed over as out of date.
    is_behind: bool,
}

/// A topic sums up its clashes, so only what differs from that summary is news. What nobody has changed
/// since the export may be older than the review, so it fills blanks and advances a status, but undoes nothing.
fn update(ledger: &mut Ledger, members: &[usize], topic: &Topic) -> Update {
    let records = || members.iter().map(|&index| &ledger.records[index]);
    let (ours, exported) = (Decision::of(records()), Decision::noted_in(&topic.description));
    let mut status = status_from_word(&topic.status).filter(|&status| status != ours.status && status != Status::New);
    let mut due = topic.due.filter(|&due| Some(due) != ours.due);
    let mut assignee = Some(&topic.assignee)
        .filter(|name| !name.is_empty() && records().all(|record| xml_text(&record.assignee) != **name));
    let is_behind = exported.is_some_and(|exported| {
        let old_status = status.take_if(|status| *status == exported.status && *status < ours.status);
        let old_due = due.take_if(|due| Some(*due) == exported.due && ours.due.is_some());
        let old_assignee = assignee.take_if(|name| **name == exported.assignee && !ours.assignee.is_empty());
        old_status.is_some() || old_due.is_some() || old_assignee.is_some()
    });
    let is_known = |new: &Comment| {
        records().flat_map(|record| &record.comments).any(|old| old.date == new.date && xml_text(&old.text) == new.text)
    };
    let comments: Vec<Comment> = topic.comments.iter().filter(|new| !is_known(new)).cloned().collect();
    let mut changed = 0;
    for &index in members {
        let record = &mut ledger.records[index];
        let before = record.clone();
        if let Some(status) = status {
            record.set_status(status);
        }
        if let Some(name) = assignee {
            record.assignee.clone_from(name);
        }
        record.due = due.or(record.due);
        record.comments.extend(comments.iter().cloned());
        record.comments.sort_by_key(|comment| comment.date);
        changed += usize::from(*record != before);
    }
    Update { changed, is_behind }
}
