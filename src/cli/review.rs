//! `plenum review`.

use super::args::ReviewArgs;
use super::output;
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::review::{Comment, Record, Status};
use crate::workspace::user_name;
use serde_json::json;
use std::collections::BTreeMap;

fn decide(record: &mut Record, args: &ReviewArgs) {
    if let Some(status) = args.status {
        record.set_status(status);
    }
    record.comments.extend(args.comment.iter().map(|text| Comment::now(&user_name(), text)));
    if let Some(name) = &args.assignee {
        record.assignee.clone_from(name);
    }
    record.due = args.due.or(record.due);
}

pub fn run(args: &ReviewArgs, loader: &Loader) -> Result<()> {
    let mut draft = super::project(&args.project)?;
    args.replace.chunks(2).try_for_each(|pair| draft.replace(&pair[0], &pair[1]))?;
    let mut workspace = super::open(draft, loader, true)?;
    let imports = args.import.iter().map(|path| workspace.editor().import_bcf(path)).collect::<Result<Vec<_>>>()?;
    imports.iter().flat_map(|import| &import.warnings).for_each(|warning| output::note(&format!("warning: {warning}")));
    let mut lines: Vec<String> =
        workspace.work().document.summary.iter().map(|summary| format!("Since the last export: {summary}.")).collect();
    if !args.replace.is_empty() && workspace.work().document.summary.is_none() {
        lines.push("The new file is the same as the old one.".into());
    }
    lines.extend(imports.iter().map(|import| format!("{import}.")));
    for &number in &args.clash {
        let absent = || Error::file(&args.project, format!("it has no clash number {number}"));
        let index = workspace.ledger().index_of_number(number).ok_or_else(absent)?;
        workspace.editor().review("Decide", &[index], |ledger| decide(&mut ledger.records[index], args));
        lines.push(format!("Clash {number} is {}.", workspace.ledger().records[index].status.name()));
    }
    if !(args.clash.is_empty() && args.replace.is_empty() && args.import.is_empty()) {
        workspace.save(&args.project)?;
    }

    let count = |status: Status| workspace.ledger().listed().filter(|(_, record)| record.status == status).count();
    let statuses: BTreeMap<_, _> = Status::ALL.into_iter().map(|status| (status.name(), count(status))).collect();
    let json = json!({"statuses": statuses, "revision": workspace.work().document.summary, "imports": imports, "topics": workspace.ledger().topics});
    output::result(args.format, &json, || {
        let statuses = output::table(
            "Status|>Clashes",
            Status::ALL.map(|status| vec![status.name().into(), count(status).to_string()]),
        );
        let topics = output::table(
            "Other topic|Status",
            workspace.ledger().topics.iter().map(|topic| vec![topic.title.clone(), topic.status.clone()]),
        );
        lines.iter().map(|line| format!("{line}\n")).collect::<String>() + &statuses + &topics
    })
}
