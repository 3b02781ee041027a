//! What has been decided about an issue as a whole, whether it is made of clashes or is a topic.

use crate::review::{Comment, Ledger, Record, Status, Topic, gather_comments};
use jiff::civil::Date;
use std::collections::BTreeSet;

/// The priorities that Plenum offers, most pressing first.
pub const PRIORITIES: [&str; 4] = ["Critical", "High", "Normal", "Low"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct IssueFields<'a> {
    /// Empty unless somebody has given one.
    pub title: &'a str,
    /// The least advanced.
    pub status: Status,
    pub priority: &'a str,
    pub labels: &'a [String],
    /// Those who are named, or else the default for the trade.
    pub owners: Vec<&'a str>,
    pub is_default_owner: bool,
    /// The earliest.
    pub due: Option<Date>,
}

/// The date where the user is.
pub fn today() -> Date {
    jiff::ZonedDateTime::now().date()
}

/// Less is more pressing. No priority, or a word that is not known, counts as normal.
pub fn urgency(priority: &str) -> usize {
    match priority.to_lowercase().as_str() {
        "critical" | "blocker" | "highest" => 0,
        "high" | "major" => 1,
        "low" | "minor" | "lowest" | "trivial" => 3,
        _ => 2,
    }
}

impl<'a> IssueFields<'a> {
    pub fn of(ledger: &'a Ledger, records: &[&'a Record]) -> Self {
        let headings = || records.iter().map(|record| ledger.heading_of(record));
        // Once a conflict is settled, its owner and date no longer speak for those that are open.
        let any_open = records.iter().any(|record| record.status.is_open());
        let current = || records.iter().filter(|record| record.status.is_open() || !any_open);
        let named: BTreeSet<&str> =
            current().map(|record| record.decided.assignee.as_str()).filter(|name| !name.is_empty()).collect();
        let lead_trade =
            current().filter(|record| record.issue_now().is_some()).filter_map(|record| record.seen.trade).min();
        let default = match lead_trade {
            Some(trade) if named.is_empty() => ledger.meeting.default_owners.get(&trade),
            _ => None,
        };
        Self {
            title: headings().map(|heading| heading.title.as_str()).find(|text| !text.is_empty()).unwrap_or_default(),
            status: records.iter().map(|record| record.status).min().unwrap_or_default(),
            priority: headings()
                .map(|heading| heading.priority.as_str())
                .find(|text| !text.is_empty())
                .unwrap_or_default(),
            labels: headings().map(|heading| &heading.labels[..]).find(|labels| !labels.is_empty()).unwrap_or_default(),
            owners: named.into_iter().chain(default.map(String::as_str)).collect(),
            is_default_owner: default.is_some(),
            due: current().filter_map(|record| record.decided.due).min(),
        }
    }

    pub fn of_topic(topic: &'a Topic) -> Self {
        Self {
            title: &topic.title,
            status: topic.standing(),
            priority: &topic.details.priority,
            labels: &topic.details.labels,
            owners: Vec::from_iter(Some(topic.assignee.as_str()).filter(|name| !name.is_empty())),
            is_default_owner: false,
            due: topic.due,
        }
    }

    /// Those of one conflict, with its issue's owner and date if it has none.
    pub fn within(self, issue: &Self) -> Self {
        let has_owner = !self.owners.is_empty() && !self.is_default_owner;
        Self {
            is_default_owner: !has_owner && issue.is_default_owner,
            owners: if has_owner { self.owners } else { issue.owners.clone() },
            due: self.due.or(issue.due),
            ..self
        }
    }

    pub fn owner(&self) -> String {
        self.owners.join(", ")
    }

    /// Whether it has nothing but a status and perhaps a title.
    pub fn is_blank(&self) -> bool {
        self.priority.is_empty() && self.labels.is_empty() && self.owners.is_empty() && self.due.is_none()
    }

    pub fn is_overdue(&self, today: Date) -> bool {
        self.status.is_open() && self.due.is_some_and(|due| due < today)
    }
}

/// The comments on some clashes, each once, oldest first.
pub fn comments_on(records: &[&Record]) -> Vec<Comment> {
    let mut comments = Vec::new();
    for record in records {
        gather_comments(&mut comments, record.decided.comments.iter().cloned());
    }
    comments
}

/// The words that are in use or on offer, to pick from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    pub owners: Vec<String>,
    pub priorities: Vec<String>,
    pub labels: Vec<String>,
}

impl Vocabulary {
    pub fn of(ledger: &Ledger) -> Self {
        let meeting = &ledger.meeting;
        let mut owners: BTreeSet<&str> =
            meeting.owners.iter().chain(meeting.default_owners.values()).map(String::as_str).collect();
        let mut priorities = BTreeSet::from(PRIORITIES);
        let mut labels = BTreeSet::new();
        let of_records = ledger.listed().map(|(_, record)| {
            let heading = ledger.heading_of(record);
            (&record.decided.assignee, &heading.priority, &heading.labels)
        });
        let of_topics =
            ledger.topics.iter().map(|topic| (&topic.assignee, &topic.details.priority, &topic.details.labels));
        for (owner, priority, own_labels) in of_records.chain(of_topics) {
            owners.insert(owner);
            priorities.insert(priority);
            labels.extend(own_labels.iter().map(String::as_str));
        }
        let listed = |words: BTreeSet<&str>| -> Vec<String> {
            words.into_iter().filter(|word| !word.is_empty()).map(String::from).collect()
        };
        let mut priorities = listed(priorities);
        priorities.sort_by_key(|priority| urgency(priority));
        Self { owners: listed(owners), priorities, labels: listed(labels) }
    }
}
