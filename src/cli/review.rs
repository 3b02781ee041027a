//! `plenum review` and `export`, the commands that work on a saved project.

use super::args::{ExportArgs, ReviewArgs};
use super::output::{self, ElementRef, metres, point};
use crate::error::{Error, Result};
use crate::formats::ifc::{self, Loader};
use crate::formats::{csv, files};
use crate::model::length::Units;
use crate::resolve::changes::{Change, changes};
use crate::review::{Comment, Status};
use crate::words::counted;
use crate::workspace::{Draft, Workspace, user_name};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::Path;

fn project(path: &Path) -> Result<Draft> {
    if !files::is_project(path) {
        return Err(Error::file(
            path,
            "this command needs a project (.plenum or .json); make one with `plenum check FILE… --save PROJECT`",
        ));
    }
    Draft::of_files(&[path.into()])
}

pub fn run(args: &ReviewArgs, loader: &Loader) -> Result<()> {
    let mut draft = project(&args.project)?;
    args.replace.chunks(2).try_for_each(|pair| draft.replace(&pair[0], &pair[1]))?;
    let mut workspace = super::open(draft, loader, true)?;
    let imports = args.import.iter().map(|path| workspace.import_bcf(path)).collect::<Result<Vec<_>>>()?;
    imports.iter().flat_map(|import| &import.warnings).for_each(|warning| output::note(&format!("warning: {warning}")));
    let mut lines: Vec<String> =
        workspace.summary.iter().map(|summary| format!("Since the last export: {summary}.")).collect();
    if !args.replace.is_empty() && workspace.summary.is_none() {
        lines.push("The new file is the same as the old one.".into());
    }
    lines.extend(imports.iter().map(|import| format!("{import}.")));
    for &number in &args.clash {
        let absent = || Error::file(&args.project, format!("it has no clash number {number}"));
        let index = workspace.ledger.index_of_number(number).ok_or_else(absent)?;
        let record = &mut workspace.ledger.records[index];
        if let Some(status) = args.status {
            record.set_status(status);
        }
        record.comments.extend(args.comment.iter().map(|text| Comment::now(&user_name(), text)));
        if let Some(name) = &args.assignee {
            record.assignee.clone_from(name);
        }
        record.due = args.due.or(record.due);
        lines.push(format!("Clash {number} is {}.", record.status.name()));
    }
    if !(args.clash.is_empty() && args.replace.is_empty() && args.import.is_empty()) {
        workspace.save(&args.project)?;
    }

    let count = |status: Status| workspace.ledger.listed().filter(|(_, record)| record.status == status).count();
    let statuses: BTreeMap<_, _> = Status::ALL.into_iter().map(|status| (status.name(), count(status))).collect();
    let json = json!({"statuses": statuses, "revision": workspace.summary, "imports": imports, "topics": workspace.ledger.topics});
    output::result(args.format, &json, || {
        let statuses = output::table(
            "Status|>Clashes",
            Status::ALL.map(|status| vec![status.name().into(), count(status).to_string()]),
        );
        let topics = output::table(
            "Other topic|Status",
            workspace.ledger.topics.iter().map(|topic| vec![topic.title.clone(), topic.status.clone()]),
        );
        lines.iter().map(|line| format!("{line}\n")).collect::<String>() + &statuses + &topics
    })
}

pub fn changes_table(workspace: &Workspace) -> String {
    let (building, units) = (workspace.scene.building(), Units::Millimetres);
    let row = |change: Change| {
        let facts = building.facts(change.element);
        let mut row = vec![facts.authoring_id().into(), facts.label().into(), change.show_move(units)];
        row.extend([change.lengthening, change.bottom[0], change.bottom[1]].map(|length| units.show(length)));
        row
    };
    output::table(
        "Tag|Element|Move|>Length change|>Old bottom|>New bottom",
        changes(&workspace.scene).into_iter().map(row),
    )
}

pub fn export(args: &ExportArgs, loader: &Loader) -> Result<()> {
    let workspace = super::open(project(&args.project)?, loader, false)?;
    let (scene, mut written) = (&workspace.scene, Vec::new());
    if let Some(path) = &args.changes {
        files::write_output(path, &csv::change_list(scene))?;
        written.push(path.clone());
    }
    if let Some(folder) = &args.ifc {
        loader.progress.set("Writing edited copies", 0.0);
        written.extend(output::with_progress(&loader.progress, || ifc::edit::export(scene, folder))?);
    }
    let entry = |change: &Change| {
        json!({
            "element": ElementRef::new(scene.building(), change.element), "move": point(change.by), "length_change": metres(change.lengthening),
            "bottom": change.bottom.map(metres), "top": change.top.map(metres),
        })
    };
    let (list, written) = (changes(scene), written.iter().map(|path| path.display().to_string()).collect::<Vec<_>>());
    output::result(
        args.format,
        &json!({"changes": list.iter().map(entry).collect::<Vec<_>>(), "written": written}),
        || {
            let files: String = written.iter().map(|path| format!("Wrote {path}\n")).collect();
            format!("{}{}.\n{files}", changes_table(&workspace), counted(list.len(), "changed element"))
        },
    )
}
