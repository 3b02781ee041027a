//! `plenum check`.

use super::Outcome;
use super::args::{CheckArgs, ReportFormat};
use super::output::{self, ElementRef, SkippedRef, metres, point};
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::formats::{Report, bcf, csv, files, html, json, writing};
use crate::model::ElementId;
use crate::model::length::{Units, round_to};
use crate::model::rules::Ignore;
use crate::narrow_phase::Kind;
use crate::review::groups::{self, Grouping};
use crate::review::{Comment, Entry, Identity, Record, Round, Status, Summary};
use crate::words::{counted, grouped};
use crate::workspace::{Draft, Workspace};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::IsTerminal;

pub fn run(args: &CheckArgs, loader: &Loader) -> Result<Outcome> {
    let by_ending = || match files::extension(args.output.as_deref()?).as_str() {
        "json" => Some(ReportFormat::Json),
        "csv" => Some(ReportFormat::Csv),
        "html" | "htm" => Some(ReportFormat::Html),
        "bcf" | "bcfzip" => Some(ReportFormat::Bcf),
        _ => None,
    };
    let format = args.format.or_else(by_ending).unwrap_or(ReportFormat::Table);
    let is_unknown =
        |path: &&std::path::PathBuf| matches!(files::extension(path).as_str(), "xls" | "xlsx" | "pdf" | "docx" | "xml");
    if let Some(path) = args.output.as_ref().filter(is_unknown) {
        return Err(Error::file(path, "Plenum cannot write that kind of file; use .csv, .html, .bcf, .json or .txt"));
    }
    if format == ReportFormat::Bcf && args.output.is_none() && std::io::stdout().is_terminal() {
        return Err(Error::Request("BCF is an archive; name a file for it with -o FILE.bcf".into()));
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
    let mut workspace = super::open(args.rules.apply(draft)?, loader, true)?;
    if let Some(summary) = workspace.work().document.summary {
        output::note(&format!("A model has changed: {summary}"));
    }
    args.save.iter().try_for_each(|path| super::save(&mut workspace, path))?;

    let report = |usual: Grouping| {
        let report =
            workspace.work().report(workspace.ledger().listed().map(|(index, _)| index), args.group.unwrap_or(usual));
        Report { most_pictures: args.max_pictures.unwrap_or(usize::MAX), progress: loader.progress.clone(), ..report }
    };
    let bytes = output::with_progress(&loader.progress, || match format {
        ReportFormat::Table => Ok(table(&workspace).into_bytes()),
        ReportFormat::Json => Ok(json::to_bytes(&CheckJson::new(&workspace), 2)),
        ReportFormat::Csv => Ok(csv::clashes(&report(Grouping::None))),
        ReportFormat::Html => html::write(&report(Grouping::Cause)),
        ReportFormat::Bcf => bcf::write(&report(Grouping::None), args.bcf_version),
    })?;
    match &args.output {
        Some(path) => writing::write_output(path, &bytes)
            .map(|()| output::note(&format!("{} Written to {}.", headline(&workspace), path.display())))?,
        None => output::print(&bytes)?,
    }
    let outcome = if workspace.ledger().open_count() == 0 && workspace.work().is_complete() {
        Outcome::Clean
    } else {
        Outcome::Findings
    };
    // Freeing a large building piece by piece takes longer than the exit that follows.
    std::mem::forget(workspace);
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

fn table(workspace: &Workspace) -> String {
    let building = workspace.building();
    let row = |(_, record): (usize, &Record)| {
        let measure = record.both().and_then(|both| workspace.clashes().measure(both));
        let sizes = measure.map_or([None; 3], |measure| [measure.depth(), measure.overlap, measure.distance]);
        let mark = if measure.is_some_and(|measure| measure.approximate) { " ~" } else { "" };
        let name = |side: &Identity| {
            if side.name == side.id { side.id.clone() } else { format!("{} [{}]", side.label(), side.id) }
        };
        let mut row =
            vec![record.number.to_string(), record.status.name().into(), format!("{}{mark}", record.kind.name())];
        row.extend(sizes.map(|size| size.map(|size| Units::Millimetres.show(size)).unwrap_or_default()));
        row.extend([
            groups::storey(building, record).into(),
            building.grid_crossing(record.point.into()),
            name(&record.a),
            name(&record.b),
        ]);
        row
    };
    let rows = output::table(
        ">No.|Status|Kind|>Depth|>Overlap|>Distance|Storey|Grid|A|B",
        workspace.ledger().listed().map(row),
    );
    let parts = [rows, output::skipped_table(building), headline(workspace) + "\n"];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

#[derive(Serialize)]
struct CheckJson<'a> {
    version: u32,
    clashes: Vec<ClashJson<'a>>,
    skipped: Vec<SkippedRef<'a>>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<Summary>,
    rounds: &'a [Round],
    stats: StatsJson,
}

#[derive(Serialize)]
struct ClashJson<'a> {
    number: u32,
    kind: Kind,
    a: ElementRef<'a>,
    b: ElementRef<'a>,
    depth: Option<f64>,
    #[serde(rename = "move")]
    escape: Option<[f64; 3]>,
    overlap: Option<f64>,
    distance: Option<f64>,
    zone_depth: Option<f64>,
    point: [f64; 3],
    contacts: Option<[[f64; 3]; 2]>,
    approximate: bool,
    status: Status,
    rule: &'a str,
    storey: &'a str,
    grid: String,
    assignee: &'a str,
    due: Option<jiff::civil::Date>,
    comments: &'a [Comment],
    history: &'a [Entry],
}

#[derive(Serialize)]
struct StatsJson {
    elements: usize,
    all_pairs: u64,
    box_tests: u64,
    candidates: u64,
    ignored: usize,
    ignored_by: BTreeMap<&'static str, usize>,
    approximate: usize,
    seconds: BTreeMap<&'static str, f64>,
}

impl<'a> CheckJson<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        let scene = &workspace.scene;
        let building = workspace.building();
        let side = |identity: &'a Identity, id: Option<ElementId>| match id {
            Some(id) => ElementRef::new(building, id),
            None => {
                let file = building
                    .files
                    .iter()
                    .find(|file| file.key == identity.model)
                    .map(|file| file.path.to_string_lossy());
                ElementRef {
                    file: file.unwrap_or_default(),
                    id: &identity.id,
                    name: &identity.name,
                    class: &identity.class,
                }
            }
        };
        let clash = |(_, record): (usize, &'a Record)| {
            let measure = record.both().and_then(|both| scene.clashes().measure(both));
            ClashJson {
                number: record.number,
                kind: record.kind,
                a: side(&record.a, record.elements[0]),
                b: side(&record.b, record.elements[1]),
                depth: measure.and_then(|measure| measure.depth()).map(metres),
                escape: measure.and_then(|measure| measure.escape).map(point),
                overlap: measure.and_then(|measure| measure.overlap).map(metres),
                distance: measure.and_then(|measure| measure.distance).map(metres),
                zone_depth: measure.and_then(|measure| measure.out_of_zone).map(|by| metres(by.length())),
                point: measure.map_or(record.point, |measure| point(measure.point)),
                contacts: measure.map(|measure| measure.contacts.map(point)),
                approximate: measure.is_some_and(|measure| measure.approximate),
                status: record.status,
                rule: &record.rule,
                storey: groups::storey(building, record),
                grid: building.grid_crossing(record.point.into()),
                assignee: &record.assignee,
                due: record.due,
                comments: &record.comments,
                history: &record.history,
            }
        };
        let stats = scene.stats();
        let elements = scene.layout().present_count();
        let times = [
            ("load", workspace.work().document.load_time),
            ("broad", stats.broad),
            ("narrow", workspace.work().document.prepare_time + stats.narrow),
            ("measure", stats.measure),
        ];
        let stats = StatsJson {
            elements,
            all_pairs: elements as u64 * (elements as u64).saturating_sub(1) / 2,
            box_tests: stats.box_tests,
            candidates: stats.candidates,
            ignored: scene.clashes().dropped_total(),
            ignored_by: Ignore::ALL.into_iter().map(|rule| (rule.name(), scene.clashes().dropped(rule))).collect(),
            approximate: workspace.clashes().approximate_count(),
            seconds: times.into_iter().map(|(name, time)| (name, round_to(time.as_secs_f64(), 6))).collect(),
        };
        let clashes = workspace.ledger().listed().map(clash).collect();
        Self {
            version: 1,
            clashes,
            skipped: output::skipped(building),
            warnings: workspace.work().warnings(),
            revision: workspace.work().document.summary,
            rounds: &workspace.ledger().rounds,
            stats,
        }
    }
}
