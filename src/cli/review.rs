//! `plenum review`.

use super::args::ReviewArgs;
use super::output;
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::ifc::Loader;
use crate::model::pair;
use crate::review::{Cause, Choice, Comment, Entry, Ledger, Record, Status, Topic};
use crate::workspace::{Draft, user_name};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

fn choices(args: &ReviewArgs) -> impl Iterator<Item = Choice> {
    let due = args.due.map(|date| Choice::Due(Some(date)));
    let nature = args.nature.filter(|_| !args.families).map(|choice| Choice::Nature(choice.0));
    [args.status.map(Choice::Status), args.assignee.clone().map(Choice::Assignee), due, nature].into_iter().flatten()
}

fn decide(record: &mut Record, args: &ReviewArgs) {
    for choice in choices(args) {
        record.decide(Entry::now(&user_name(), choice, Cause::Decision));
    }
    record.comments.extend(args.comment.iter().map(|text| Comment::now(&user_name(), text)));
}

/// The indices of the records that the flags name, each once.
fn chosen(ledger: &Ledger, args: &ReviewArgs) -> Result<Vec<usize>> {
    let absent = |what: &str, number: u32| Error::file(&args.project, format!("it has no {what} number {number}"));
    let mut chosen = Vec::new();
    for &number in &args.clash {
        chosen.push(ledger.index_of_number(number).ok_or_else(|| absent("clash", number))?);
    }
    for &number in &args.issue {
        let mut members: Vec<(usize, &Record)> =
            ledger.listed().filter(|(_, record)| record.issue_now() == Some(number)).collect();
        if members.is_empty() {
            return Err(absent("issue", number));
        }
        if args.status.is_some() && members.iter().any(|(_, record)| record.status.is_open()) {
            members.retain(|(_, record)| record.status.is_open());
        }
        chosen.extend(members.into_iter().map(|(index, _)| index));
    }
    let mut seen = BTreeSet::new();
    chosen.retain(|index| seen.insert(*index));
    Ok(chosen)
}

fn draft(args: &ReviewArgs) -> Result<Draft> {
    let mut draft = super::project(&args.project)?;
    for name in &args.remove {
        draft.remove(name)?;
    }
    for pair in args.replace.chunks(2) {
        draft.replace(&pair[0], &pair[1])?;
    }
    if let Some(path) = args.add.iter().find(|path| files::is_project(path)) {
        return Err(Error::file(path, "--add takes a model, and this is a project"));
    }
    draft.add_all(&args.add)?;
    Ok(draft)
}

pub fn run(args: &ReviewArgs, loader: &Loader) -> Result<()> {
    let mut workspace = super::open(draft(args)?, loader, true)?;
    let summary = workspace.work().document.summary;
    let mut lines: Vec<String> = summary.iter().map(|summary| format!("Since the last export: {summary}.")).collect();
    if !args.replace.is_empty() && summary.is_none() {
        lines.push("The new file is the same as the old one.".into());
    }
    let mut imports = Vec::new();
    for path in &args.import {
        let imported = workspace.editor().import_bcf(path)?;
        for warning in &imported.warnings {
            output::note(&format!("warning: {warning}"));
        }
        lines.push(format!("{imported}."));
        lines.extend(imported.updates.iter().map(|update| format!("  {update}")));
        imports.push(imported);
    }
    let chosen = chosen(workspace.ledger(), args)?;
    workspace.editor().review("Decide", &chosen, |ledger| {
        for &index in &chosen {
            decide(&mut ledger.records[index], args);
        }
    });
    if let Some(choice) = args.nature.filter(|_| args.families) {
        let mut rules = workspace.layout().rules().clone();
        for both in chosen.iter().filter_map(|&index| workspace.ledger().records[index].both()) {
            rules.set_nature(both.map(|id| workspace.building().family(id)), choice.0);
        }
        workspace.editor().change_rules("Set the nature", rules, false);
    }
    workspace.settle();
    if [&args.replace, &args.add, &args.remove, &args.import].iter().any(|paths| !paths.is_empty())
        || !chosen.is_empty()
    {
        super::save(&mut workspace, &args.project)?;
    }

    let ledger = workspace.ledger();
    let chosen: Vec<&Record> = chosen.into_iter().map(|index| &ledger.records[index]).collect();
    for record in &chosen {
        lines.push(format!("Clash {} is {}.", record.number, record.status.name()));
        if args.nature.is_some() {
            let clash = record.both().and_then(|[a, b]| workspace.clashes().get(pair(a, b)));
            let why = clash.map(|clash| clash.judgement.sentence(workspace.building())).unwrap_or_default();
            lines.push(format!("  Its nature is {}. {why}", record.nature.name()));
        }
        lines.extend(record.history.iter().map(|entry| format!("  {entry}")));
    }
    let count = |status: Status| ledger.listed().filter(|(_, record)| record.status == status).count();
    let statuses: BTreeMap<_, _> = Status::ALL.into_iter().map(|status| (status.name(), count(status))).collect();
    let topics: Vec<Topic> = ledger.topics.iter().map(without_pictures).collect();
    let json = json!({"statuses": statuses, "revision": summary, "rounds": ledger.rounds, "imports": imports, "topics": topics});
    output::result(args.format, &json, || {
        let statuses = output::table(
            "Status|>Clashes",
            Status::ALL.map(|status| vec![status.name().into(), count(status).to_string()]),
        );
        let topics = output::table(
            "Other topic|Status",
            topics.iter().map(|topic| vec![topic.title.clone(), topic.status.clone()]),
        );
        lines.iter().map(|line| format!("{line}\n")).collect::<String>() + &statuses + &topics + &rounds(ledger)
    })
}

fn without_pictures(topic: &Topic) -> Topic {
    let mut topic = topic.clone();
    for view in &mut topic.viewpoints {
        view.snapshot = None;
        view.bitmaps.clear();
    }
    topic
}

fn rounds(ledger: &Ledger) -> String {
    (1..).zip(&ledger.rounds).map(|(number, round)| format!("Round {number}, {round}.\n")).collect()
}
