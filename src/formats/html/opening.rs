//! What the minutes begin with: who is to do what, and what has changed.

use super::items::{anchor, name};
use crate::formats::Report;
use crate::review::Decided;
use crate::review::listing::Item;
use crate::review::listing::issue_fields::urgency;
use crate::review::{Choice, Ledger, Record, Status};
use crate::words::{abridged, counted};
use jiff::civil::Date;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// A kind of change names this many issues.
const NAMED: usize = 15;
/// An action spells out this many fixes.
const NAMED_FIXES: usize = 3;

/// Each owner's issues that are open or wait for a fix to be modelled, the earliest first. Those without an owner
/// come last, and are only counted unless they were picked or have a date.
pub fn actions(report: &Report, today: Date) -> Value {
    let ledger = report.ledger;
    let mut by_owner = BTreeMap::<&str, Vec<&Item>>::new();
    let mut unowned = 0;
    for item in &report.items {
        let issue_fields = item.issue_fields(ledger);
        let is_proposed = item.records(ledger).iter().any(|record| record.status == Status::FixProposed);
        if !issue_fields.status.is_open() && !is_proposed {
            continue;
        }
        for owner in &issue_fields.owners {
            by_owner.entry(owner).or_default().push(item);
        }
        if issue_fields.owners.is_empty() && (report.scope.is_picked || issue_fields.due.is_some()) {
            by_owner.entry("").or_default().push(item);
        } else if issue_fields.owners.is_empty() && item.issue(ledger).is_some() {
            unowned += 1;
        }
    }
    let row = |item: &&Item| {
        let issue_fields = item.issue_fields(ledger);
        json!({
            "anchor": anchor(item), "name": name(report, item), "title": item.title(ledger), "agreed": agreed(report, item), "priority": issue_fields.priority,
            "status": issue_fields.status.word(), "due": issue_fields.due, "is_overdue": issue_fields.is_overdue(today),
        })
    };
    let mut owners = Vec::from_iter(by_owner);
    owners.sort_by_key(|(owner, _)| (owner.is_empty(), owner.to_lowercase()));
    let mut tables = Vec::new();
    for (owner, mut items) in owners {
        items.sort_by_cached_key(|item| {
            let issue_fields = item.issue_fields(ledger);
            (issue_fields.due.unwrap_or(Date::MAX), urgency(issue_fields.priority))
        });
        tables.push(json!({"owner": owner, "rows": items.iter().map(row).collect::<Vec<_>>()}));
    }
    json!({"owners": tables, "unowned": (unowned > 0).then(|| counted(unowned, "open issue"))})
}

/// The last thing that was said about it, and the fixes that are to be modelled for it.
fn agreed(report: &Report, item: &Item) -> Vec<String> {
    let last_word = item.comments(report.ledger).into_iter().rfind(|comment| !comment.text.trim().is_empty());
    let mut lines = Vec::from_iter(last_word.map(|comment| comment.text));
    let fixes = report.fixes_for(&item.records(report.ledger));
    lines.extend(
        fixes.iter().take(NAMED_FIXES).map(|fix| format!("Model {}. {}.", fix.title().to_lowercase(), fix.summary())),
    );
    if fixes.len() > NAMED_FIXES {
        lines.push(format!("Model {} too.", counted(fixes.len() - NAMED_FIXES, "more fix")));
    }
    lines
}

/// Of the whole project: what the last round of exports did to the issues, and what has been decided since.
pub fn news(ledger: &Ledger) -> Value {
    let round = ledger.rounds.last();
    let since = round.map(|round| round.date).or(ledger.started).unwrap_or_default();
    let mut rows = Vec::new();
    let mut add = |what: &str, issues: BTreeSet<u32>, conflicts: Option<usize>| {
        let numbers: Vec<String> = issues.iter().map(u32::to_string).collect();
        if !numbers.is_empty() {
            let issues =
                format!("{} {}", if numbers.len() == 1 { "Issue" } else { "Issues" }, abridged(&numbers, NAMED));
            rows.push(json!({"what": what, "conflicts": conflicts, "issues": issues}));
        }
    };
    let mut add_conflicts = |what: &str, is_meant: &dyn Fn(&Record) -> bool| {
        let meant = ledger.listed().filter(|(_, record)| is_meant(record));
        let issues: Vec<u32> = meant.filter_map(|(_, record)| record.issue_now()).collect();
        add(what, issues.iter().copied().collect(), Some(issues.len()));
    };
    if let Some(round) = round {
        let kinds = [
            ("New", &round.new),
            ("Reopened", &round.reopened),
            ("Resolved", &round.resolved),
            ("An element is gone", &round.missing),
        ];
        for (what, numbers) in kinds {
            add_conflicts(what, &|record| numbers.contains(&record.number));
        }
    }
    let approval = Choice::Status(Status::Approved);
    add_conflicts("Approved", &|record| {
        record.status == Status::Approved && record.last_decided(&approval) >= Some(since)
    });
    add_conflicts("Fix proposed", &|record| record.status == Status::FixProposed);
    let raised =
        ledger.topics.iter().filter(|topic| topic.details.created.as_ref().is_some_and(|stamp| stamp.date >= since));
    add("Raised", raised.map(|topic| topic.number).collect(), None);
    json!({
        "round": round.map(|round| format!("Round {}, {round}", ledger.rounds.len())),
        "since": since.strftime("%F").to_string(),
        "rows": rows,
    })
}
