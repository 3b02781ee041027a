//! `plenum export`.

use super::loading::load;
use super::loading::project;
use super::output::{self, metres, point};
use super::scope::ScopeArgs;
use super::values::Format;
use crate::error::Result;
use crate::formats::ElementRef;
use crate::formats::ifc::{self, Loader};
use crate::formats::write_output;
use crate::formats::{change_page, csv, fixes, pdf, revit, tables};
use crate::model::length::Units;
use crate::resolve::changes::Change;
use crate::words::counted;
use crate::workspace::Work;
use clap::Args;
use serde_json::json;
use std::path::PathBuf;

#[derive(Args)]
pub struct ExportArgs {
    /// The project whose proposals to write
    pub project: PathBuf,
    /// Write the list of changes as CSV
    #[arg(long, value_name = "FILE.csv")]
    pub changes: Option<PathBuf>,
    /// Write a plan of each storey, and each fix in words and in two views, as a PDF to scale
    #[arg(long, value_name = "FILE.pdf")]
    pub drawings: Option<PathBuf>,
    /// Write the same as an HTML page
    #[arg(long, value_name = "FILE.html")]
    pub html: Option<PathBuf>,
    /// Write each fix as centrelines, in its model's own coordinates
    #[arg(long, value_name = "FILE.json")]
    pub fixes: Option<PathBuf>,
    /// Write that file and a pyRevit script that applies it into this folder. The script has not been run in Revit
    #[arg(long, value_name = "DIR")]
    pub revit: Option<PathBuf>,
    /// Write edited copies of the models into this folder
    #[arg(long, value_name = "DIR")]
    pub ifc: Option<PathBuf>,
    /// Write its rules, sets, limits, owners and decisions about families, to open with another job's models
    #[arg(long, value_name = "FILE.plenum")]
    pub template: Option<PathBuf>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub fn changes_table(work: Work) -> String {
    table(work, &work.changes())
}

fn table(work: Work, changes: &[Change]) -> String {
    let units = Units::Millimetres;
    let row = |change: &Change| {
        let facts = work.layout.building.facts(change.element);
        let mut row = vec![facts.authoring_id().into(), facts.label().into(), change.describe(units)];
        row.push(units.show(change.lengthening));
        row.extend(change.bottom.map(|level| level.map(|level| units.show(level)).unwrap_or_default()));
        row.push(change.fix.map(|number| number.to_string()).unwrap_or_default());
        row
    };
    output::table("Tag|Element|Move|>Length change|>Old bottom|>New bottom|>Fix", changes.iter().map(row))
}

pub fn run(args: &ExportArgs, loader: &Loader) -> Result<()> {
    let workspace = load(project(&args.project)?, loader)?;
    let layout = workspace.layout();
    let scope = args.scope.scope(workspace.work())?;
    let changes = workspace.work().changes_for(&scope);
    let mut written = Vec::new();
    if let Some(path) = &args.changes {
        write_output(path, &csv::write(&tables::changes(layout, &changes)))?;
        written.push(path.clone());
    }
    let handover = workspace.work().handover(&scope, Units::Millimetres);
    if let Some(path) = &args.drawings {
        write_output(path, &pdf::write(&handover)?)?;
        written.push(path.clone());
    }
    if let Some(path) = &args.html {
        write_output(path, &change_page::write(&handover))?;
        written.push(path.clone());
    }
    if let Some(path) = &args.fixes {
        write_output(path, &fixes::write(&handover))?;
        written.push(path.clone());
    }
    if let Some(folder) = &args.revit {
        written.extend(revit::export(&handover, folder)?);
    }
    if let Some(folder) = &args.ifc {
        written.extend(output::with_progress(&loader.progress, || {
            ifc::export(&handover.layout, folder, &loader.progress)
        })?);
    }

    if let Some(path) = &args.template {
        workspace.work().project().save_as_template(path)?;
        written.push(path.clone());
    }
    let entry = |change: &Change| {
        json!({
            "element": ElementRef::new(&layout.building, change.element),
            "move": point(change.by),
            "length_change": metres(change.lengthening),
            "bottom": change.bottom.map(|level| level.map(metres)),
            "top": change.top.map(|level| level.map(metres)),
            "change": change.kind.name(),
            "fix": change.fix,
        })
    };
    let written: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
    let json = json!({"changes": changes.iter().map(entry).collect::<Vec<_>>(), "written": written});
    output::result(args.format, &json, || {
        let files: String = written.iter().map(|path| format!("Wrote {path}\n")).collect();
        format!("{}{}.\n{files}", table(workspace.work(), &changes), counted(changes.len(), "changed element"))
    })
}
