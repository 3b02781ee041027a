//! `plenum check`.

use super::args::RuleArgs;
use super::check_json::CheckJson;
use super::loading::{open, save};
use super::outcome::Outcome;
use super::output;
use super::scope::ScopeArgs;
use super::values::one_of;
use crate::broad_phase::Method;
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::formats::write_output;
use crate::formats::{Report, bcf, csv, files, html, json, tables, workbook};
use crate::model::Nature;
use crate::model::length::Units;
use crate::narrow_phase::Kind;
use crate::review::Identity;
use crate::review::listing::Item;
use crate::review::listing::filter::Order;
use crate::review::listing::groups::{Group, Grouping};
use crate::review::listing::issue_fields::IssueFields;
use crate::review::listing::severity::shared;
use crate::words::{abridged, counted, grouped};
use crate::workspace::{Draft, Workspace};
use clap::{Args, ValueEnum};
use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::PathBuf;

/// A row of the table of issues names this many of its clashes.
const NUMBERS_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Table,
    Json,
    Csv,
    Html,
    Bcf,
    Xlsx,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Models (.ifc, .ifczip) and projects (.plenum, .json)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub rules: RuleArgs,
    /// List only clashes of these natures, and exit by them [default: all]
    #[arg(long, value_delimiter = ',', value_parser = one_of(&Nature::ALL, Nature::name))]
    pub nature: Vec<Nature>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    /// How to find candidate pairs; all give the same clashes
    #[arg(long, value_parser = one_of(&Method::ALL, Method::name), default_value = "grid")]
    pub broad_phase: Method,
    /// The kind of report [default: by the ending of -o, or else table]
    #[arg(long, value_enum)]
    pub format: Option<ReportFormat>,
    /// Write the report here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Save the models, rules and numbered clashes as a project
    #[arg(long, value_name = "PROJECT")]
    pub save: Option<PathBuf>,
    /// How to group clashes in a report; `pattern` and `issue` make a table of those too [default: issue for HTML, Excel, and BCF of chosen issues; or else none]
    #[arg(long, value_parser = one_of(Grouping::ALL, Grouping::name))]
    pub group: Option<Grouping>,
    /// The version of BCF to write
    #[arg(long, value_parser = one_of(&bcf::Version::ALL, bcf::Version::name), default_value = "2.1")]
    pub bcf_version: bcf::Version,
    /// Give only the first N groups of HTML, Excel or BCF a picture
    #[arg(long, value_name = "N")]
    pub max_pictures: Option<usize>,
}

pub fn run(args: &CheckArgs, loader: &Loader) -> Result<Outcome> {
    let by_ending = || match files::extension(args.output.as_deref()?).as_str() {
        "json" => Some(ReportFormat::Json),
        "csv" => Some(ReportFormat::Csv),
        "html" | "htm" => Some(ReportFormat::Html),
        "bcf" | "bcfzip" => Some(ReportFormat::Bcf),
        "xlsx" => Some(ReportFormat::Xlsx),
        _ => None,
    };
    let format = args.format.or_else(by_ending).unwrap_or(ReportFormat::Table);
    let is_unknown =
        |path: &&std::path::PathBuf| matches!(files::extension(path).as_str(), "xls" | "pdf" | "docx" | "xml");
    if let Some(path) = args.output.as_ref().filter(is_unknown) {
        return Err(Error::file(
            path,
            "Plenum cannot write that kind of file; use .xlsx, .csv, .html, .bcf, .json or .txt",
        ));
    }
    if format == ReportFormat::Bcf && args.output.is_none() && std::io::stdout().is_terminal() {
        return Err(Error::Request("BCF is an archive; name a file for it with -o FILE.bcf".into()));
    }
    if format == ReportFormat::Xlsx && args.output.is_none() && std::io::stdout().is_terminal() {
        return Err(Error::Request("a workbook is not text; name a file for it with -o FILE.xlsx".into()));
    }
    args.output.iter().chain(&args.save).try_for_each(|path| files::refuse_model(path))?;
    if let Some(path) = args
        .output
        .as_ref()
        .filter(|path| args.files.iter().chain(&args.save).any(|input| files::same_file(input, path)))
    {
        return Err(Error::file(path, "the report would replace a file that this command uses; choose another name"));
    }
    let mut draft = Draft::of_files(&args.files)?;
    args.save.iter().try_for_each(|path| draft.continue_from(path))?;
    draft.method = args.broad_phase;
    let mut workspace = open(args.rules.apply(draft)?, loader)?;
    if let Some(summary) = workspace.work().document.summary {
        output::note(&format!("A model has changed: {summary}"));
    }
    args.save.iter().try_for_each(|path| save(&mut workspace, path))?;

    let work = workspace.work();
    let mut scope = args.scope.scope(work)?;
    scope
        .records
        .retain(|&index| args.nature.is_empty() || args.nature.contains(&work.ledger.records[index].seen.nature));
    if args.group == Some(Grouping::Pattern) {
        scope.order = Order::Severity;
    }
    if scope.order == Order::Agenda {
        let items = scope.items(work.ledger, &work.layout.building, Grouping::Issue);
        scope.records = items.iter().flat_map(Item::indices).copied().collect();
    }
    let listed = &scope.records;
    let most_pictures = args.max_pictures.unwrap_or(usize::MAX);
    let finished = |report| Report { most_pictures, progress: loader.progress.clone(), ..report };
    let report = |grouping: Grouping| finished(work.report_on(&scope, grouping));
    let usual_for_bcf = if scope.is_picked { Grouping::Issue } else { Grouping::None };
    let bytes = output::with_progress(&loader.progress, || match format {
        ReportFormat::Table => match args.group.filter(|grouping| grouping.is_by_issue()) {
            Some(grouping) => Ok(page(&workspace, issue_table(&report(grouping)))),
            None => Ok(page(&workspace, clash_table(&workspace, listed))),
        },
        ReportFormat::Json => Ok(json::to_bytes(&CheckJson::new(&workspace, listed, &report(Grouping::Issue)), 2)),
        ReportFormat::Csv => Ok(csv::write(&tables::clashes(&report(args.group.unwrap_or(Grouping::None))))),
        ReportFormat::Html => html::write(&args.group.map_or_else(|| finished(work.minutes_on(&scope)), report)),
        ReportFormat::Xlsx => workbook::write(&report(args.group.unwrap_or(Grouping::Issue))),
        ReportFormat::Bcf => bcf::write(&report(args.group.unwrap_or(usual_for_bcf)), args.bcf_version),
    })?;
    match &args.output {
        Some(path) => write_output(path, &bytes)
            .map(|()| output::note(&format!("{} Written to {}.", headline(&workspace), path.display())))?,
        None => output::print(&bytes)?,
    }
    let is_any_open = listed.iter().any(|&index| workspace.ledger().records[index].status.is_open());
    let outcome = if !is_any_open && workspace.work().is_complete() { Outcome::Clean } else { Outcome::Findings };
    workspace.leave();
    Ok(outcome)
}

fn headline(workspace: &Workspace) -> String {
    let clashes = workspace.clashes();
    let building = workspace.building();
    let kinds = Kind::ALL
        .into_iter()
        .filter(|&kind| clashes.count(kind) > 0)
        .map(|kind| format!("{} {}", grouped(clashes.count(kind) as u64), kind.name()));
    let found = match (clashes.len(), workspace.work().is_complete()) {
        (0, true) => "No clashes".into(),
        (0, false) => "Incomplete: no clashes found".into(),
        (count, _) => format!(
            "{} ({}), {} open,",
            counted(count, "clash"),
            kinds.collect::<Vec<_>>().join(", "),
            grouped(workspace.ledger().open_count() as u64)
        ),
    };
    let elements = counted(workspace.layout().present_count(), "element");
    let ignored = counted(clashes.dropped_total(), "pair");
    format!(
        "{found} among {elements}. {} approximate, {ignored} ignored, {} not checked.",
        workspace.clashes().approximate_count(),
        building.skipped_count()
    )
}

/// Such as `By nature: 12 conflict in 3 issues, 40 penetration.` It counts all clashes, whichever are listed.
fn natures(workspace: &Workspace) -> String {
    let clashes = workspace.clashes();
    let standing = workspace.ledger().listed().filter(|(_, record)| !record.status.is_gone());
    let issues: BTreeSet<u32> = standing.filter_map(|(_, record)| record.issue_now()).collect();
    let words = |nature: Nature| match nature {
        Nature::Conflict => {
            format!("{} in {}", counted(clashes.count_of(nature), "conflict"), counted(issues.len(), "issue"))
        }
        _ => nature.counted(clashes.count_of(nature)),
    };
    let present: Vec<String> =
        Nature::ALL.into_iter().filter(|&nature| clashes.count_of(nature) > 0).map(words).collect();
    if present.is_empty() { String::new() } else { format!("By nature: {}.\n", present.join(", ")) }
}

fn page(workspace: &Workspace, table: String) -> Vec<u8> {
    let parts = [table, output::skipped_table(workspace.building()), natures(workspace) + &headline(workspace) + "\n"];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n").into_bytes()
}

/// A row for each issue or pattern, each group made by hand, and each clash of another nature.
fn issue_table(report: &Report) -> String {
    let building = &report.layout.building;
    let is_by_pattern = report.grouping == Grouping::Pattern;
    let row = |group: &Group| {
        let members = || group.members(report.ledger);
        let most_shared = members().map(|record| shared(building, record)).fold(0.0, f64::max);
        let numbers: Vec<String> = members().map(|record| record.number.to_string()).collect();
        let first = &report.ledger.records[group.records[0]];
        let name = if is_by_pattern { group.name() } else { group.issue.map(|issue| issue.to_string()) };
        let mut row = vec![name.unwrap_or(first.seen.nature.name().into()), group.title.clone()];
        row.push(Units::Millimetres.show(most_shared));
        row.push(members().filter(|record| record.status.is_open()).count().to_string());
        row.extend(report.place(if is_by_pattern { report.leader(group) } else { first }));
        row.push(abridged(&numbers, NUMBERS_SHOWN));
        let issue_fields = IssueFields::of(report.ledger, &Vec::from_iter(members()));
        row.extend([issue_fields.priority.into(), issue_fields.owner()]);
        row.push(issue_fields.due.map(|due| due.to_string()).unwrap_or_default());
        row
    };
    let first_column = if is_by_pattern { "Decision" } else { ">Issue" };
    output::table(
        &format!("{first_column}|What|>Size|>Open|Storey|Grid|Clashes|Priority|Owner|Due"),
        report.groups().map(row),
    )
}

fn clash_table(workspace: &Workspace, listed: &[usize]) -> String {
    let building = workspace.building();
    let row = |&index: &usize| {
        let record = &workspace.ledger().records[index];
        let measure = record.both().and_then(|both| workspace.clashes().measure(both));
        let sizes = measure.map_or([None; 3], |measure| [measure.depth(), measure.overlap, measure.distance]);
        let mark = if measure.is_some_and(|measure| measure.approximate) { " ~" } else { "" };
        let name = |side: &Identity| {
            if side.name == side.id { side.id.clone() } else { format!("{} [{}]", side.label(), side.id) }
        };
        let mut row =
            vec![record.number.to_string(), record.status.name().into(), format!("{}{mark}", record.seen.kind.name())];
        row.extend([
            record.seen.nature.name().into(),
            record.issue_now().map(|issue| issue.to_string()).unwrap_or_default(),
        ]);
        row.extend(sizes.map(|size| size.map(|size| Units::Millimetres.show(size)).unwrap_or_default()));
        row.extend([
            record.storey(building).into(),
            building.grid_crossing(record.seen.point.into()),
            name(&record.a),
            name(&record.b),
        ]);
        row
    };
    output::table(">No.|Status|Kind|Nature|>Issue|>Depth|>Overlap|>Distance|Storey|Grid|A|B", listed.iter().map(row))
}
