//! `plenum review`.

use super::loading::{open, project, save};
use super::output;
use super::review_args::ReviewArgs;
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::ifc::Loader;
use crate::model::{Nature, pair};
use crate::review::listing::groups::Grouping;
use crate::review::listing::{Item, Scope};
use crate::review::{Ledger, Record, Status, Topic};
use crate::words::counted;
use crate::workspace::Draft;
use serde_json::json;
use std::collections::BTreeMap;

fn draft(args: &ReviewArgs) -> Result<Draft> {
    let mut draft = project(&args.project)?;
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

/// Where several models have moved, each can be put right by itself.
fn save_unchecked(draft: Draft, args: &ReviewArgs) -> Result<()> {
    let lost: Vec<Error> = draft
        .lost_models()
        .map(|model| Error::ModelMoved { path: model.path.clone(), key: model.key.clone() })
        .collect();
    draft.save_unopened(&args.project)?;
    for error in &lost {
        output::note(&format!("warning: {error}"));
    }
    let json = json!({"statuses": null, "revision": null, "lost_models": lost.len()});
    output::result(args.format, &json, || {
        format!("Saved, but not checked, with {} still to be found.\n", counted(lost.len(), "model"))
    })
}

pub fn run(args: &ReviewArgs, loader: &Loader) -> Result<()> {
    let draft = draft(args)?;
    if draft.lost_models().next().is_some() && args.only_changes_models() {
        return save_unchecked(draft, args);
    }
    let mut workspace = open(draft, loader)?;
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
    let chosen = super::review_edits::apply(&mut workspace, args)?;
    workspace.settle();
    for subject in super::review_edits::aside_subjects(&workspace, args)? {
        let building = workspace.building();
        let own = workspace.clashes().iter().filter(|(pair, _)| pair.iter().any(|&id| subject.holds(building, id)));
        let count = own.filter(|(_, clash)| clash.nature() == Nature::Aside).count();
        lines.push(format!("Set aside now, of {}: {}.", subject.words(building), counted(count, "clash")));
    }
    if [&args.replace, &args.add, &args.remove, &args.import].iter().any(|paths| !paths.is_empty())
        || workspace.editor().has_steps()
    {
        save(&mut workspace, &args.project)?;
    }

    let ledger = workspace.ledger();
    for topic in chosen.topics.iter().map(|&index| &ledger.topics[index]) {
        lines.push(format!("Issue {} is {}: {}", topic.number, topic.standing().name(), topic.title));
        lines.extend(topic.history.iter().map(|entry| format!("  {entry}")));
    }
    let chosen: Vec<&Record> = chosen.records.iter().map(|&index| &ledger.records[index]).collect();
    for record in &chosen {
        lines.push(format!("Clash {} is {}.", record.number, record.status.name()));
        if args.nature.is_some() || args.aside.is_some() {
            let clash = record.both().and_then(|[a, b]| workspace.clashes().get(pair(a, b)));
            let why = clash.map(|clash| clash.judgement.sentence(workspace.building())).unwrap_or_default();
            lines.push(format!("  Its nature is {}. {why}", record.seen.nature.name()));
        }
        lines.extend(ledger.history_of(record).iter().map(|entry| format!("  {entry}")));
    }
    let count = |status: Status| ledger.listed().filter(|(_, record)| record.status == status).count();
    let statuses: BTreeMap<_, _> = Status::ALL.into_iter().map(|status| (status.name(), count(status))).collect();
    let topics: Vec<Topic> = ledger.topics.iter().map(without_files).collect();
    let building = workspace.building();
    let agenda = Scope::agenda(ledger, building).items(ledger, building, Grouping::Issue);
    let json = json!({"statuses": statuses, "revision": summary, "rounds": ledger.rounds, "imports": imports, "topics": topics,
        "agenda": ledger.meeting.agenda, "default_owners": ledger.meeting.default_owners});
    output::result(args.format, &json, || {
        let statuses = output::table(
            "Status|>Clashes",
            Status::ALL.map(|status| vec![status.name().into(), count(status).to_string()]),
        );
        let topics = output::table(
            ">Issue|Other topic|Status",
            topics.iter().map(|topic| vec![topic.number.to_string(), topic.title.clone(), topic.status.clone()]),
        );
        lines.iter().map(|line| format!("{line}\n")).collect::<String>()
            + &statuses
            + &topics
            + &agenda_table(ledger, &agenda)
            + &rounds(ledger)
    })?;
    workspace.leave();
    Ok(())
}

fn agenda_table(ledger: &Ledger, items: &[Item]) -> String {
    let row = |item: &Item| {
        let issue_fields = item.issue_fields(ledger);
        let due = issue_fields.due.map(|due| due.to_string()).unwrap_or_default();
        vec![
            item.subject(ledger).to_string(),
            item.title(ledger).into(),
            issue_fields.priority.into(),
            issue_fields.owner(),
            due,
        ]
    };
    output::table("Agenda|What|Priority|Owner|Due", items.iter().map(row))
}

fn without_files(topic: &Topic) -> Topic {
    let mut topic = topic.clone();
    for view in &mut topic.viewpoints {
        view.snapshot = None;
        view.bitmaps.clear();
    }
    let snippet = topic.details.snippet.as_mut().map(|snippet| &mut snippet.file);
    for file in topic.details.documents.iter_mut().chain(snippet) {
        file.base64 = None;
    }
    topic
}

fn rounds(ledger: &Ledger) -> String {
    (1..).zip(&ledger.rounds).map(|(number, round)| format!("Round {number}, {round}.\n")).collect()
}
