//! `plenum openings`.

use super::args::RuleArgs;
use super::loading::open;
use super::output::{self, metres, point};
use super::scope::ScopeArgs;
use super::values::size;
use crate::error::{Error, Result};
use crate::formats::ElementRef;
use crate::formats::ifc::Loader;
use crate::formats::ifc::write::voids;
use crate::formats::write_output;
use crate::formats::{csv, files, json, tables};
use crate::model::Building;
use crate::model::length::Units;
use crate::review::openings::{Cover, Entry, Openings, Schedule};
use crate::words::counted;
use crate::workspace::{Draft, Workspace};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OpeningsFormat {
    Table,
    Json,
    Csv,
    Ifc,
}

#[derive(Args)]
pub struct OpeningsArgs {
    /// Models (.ifc, .ifczip) and projects (.plenum, .json)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The gap all round a service [default: 25mm]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    pub oversize: Option<f64>,
    /// Openings closer than this become one [default: 100mm]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    pub merge: Option<f64>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub rules: RuleArgs,
    /// What to write [default: by the ending of -o, or else table]
    #[arg(long, value_enum)]
    pub format: Option<OpeningsFormat>,
    /// Write it here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

fn format(args: &OpeningsArgs) -> Result<OpeningsFormat> {
    let Some(path) = &args.output else { return Ok(args.format.unwrap_or(OpeningsFormat::Table)) };
    if args.files.iter().any(|input| files::same_file(input, path)) {
        return Err(Error::file(path, "the schedule would replace a file that this command uses; choose another name"));
    }
    match (args.format, files::extension(path).as_str()) {
        (Some(format), _) => Ok(format),
        (_, "json") => Ok(OpeningsFormat::Json),
        (_, "csv") => Ok(OpeningsFormat::Csv),
        (_, "ifc") => Ok(OpeningsFormat::Ifc),
        (_, "txt" | "") => Ok(OpeningsFormat::Table),
        _ => Err(Error::file(path, "Plenum cannot write that kind of file; use .csv, .ifc, .json or .txt")),
    }
}

pub fn run(args: &OpeningsArgs, loader: &Loader) -> Result<()> {
    let format = format(args)?;
    let mut draft = args.rules.apply(Draft::of_files(&args.files)?)?;
    let mut rules = draft.project.rule_set();
    rules.openings.oversize = args.oversize.unwrap_or(rules.openings.oversize);
    rules.openings.merge = args.merge.unwrap_or(rules.openings.merge);
    draft.project.set_rules(&rules);
    let workspace = open(draft, loader)?;
    let layout = workspace.layout();
    let building = workspace.building();
    let mut schedule = Schedule::new(layout, workspace.ledger(), &Openings::of(layout, workspace.clashes()));
    args.scope.scope(workspace.work())?.narrow(&mut schedule.entries, workspace.ledger());

    let bytes = || match format {
        OpeningsFormat::Table => table(building, &schedule).into_bytes(),
        OpeningsFormat::Json => json::to_bytes(&as_json(&workspace, &schedule), 2),
        OpeningsFormat::Csv => csv::write(&tables::openings(building, &schedule.entries)),
        OpeningsFormat::Ifc => voids::text(building, workspace.ledger(), &schedule.entries).into_bytes(),
    };
    let Some(path) = &args.output else { return output::print(&bytes()) };
    match format {
        OpeningsFormat::Ifc => voids::save(building, workspace.ledger(), &schedule.entries, path)?,
        _ => write_output(path, &bytes())?,
    }
    output::note(&format!("{} Written to {}.", headline(&schedule), path.display()));
    Ok(())
}

fn headline(schedule: &Schedule) -> String {
    let provisions = schedule.provisions_in_words().map(|words| format!(" {words}.")).unwrap_or_default();
    format!("{}.{provisions}", counted(schedule.entries.len(), "opening"))
}

fn table(building: &Building, schedule: &Schedule) -> String {
    let units = Units::Millimetres;
    let row = |entry: &Entry| {
        let opening = &entry.opening;
        let cover = if opening.cover == Cover::None { "" } else { opening.cover.in_words() };
        let host = format!("{} [{}]", building.label(opening.host), building.facts(opening.host).id);
        let mut row =
            vec![entry.mark.clone(), entry.status.name().into(), host, entry.storey.clone(), entry.grid.clone()];
        row.extend([opening.show_size(units), units.show(opening.size().z), units.show(entry.elevation)]);
        row.extend([entry.services_in_words(building, units), cover.into(), entry.conflicts_in_words()]);
        row
    };
    let header = "Mark|Status|Host|Storey|Grid|>Size|>Depth|>Centre height|Services|Provision|Conflicts at it";
    let wanting = building.provisions().iter().zip(&schedule.provisions).filter(|(_, cover)| **cover != Cover::Covered);
    let provisions = wanting.map(|(own, cover)| vec![format!("{} [{}]", own.name, own.id), cover.in_words().into()]);
    let parts = [
        output::table(header, schedule.entries.iter().map(row)),
        output::table("Provision|Status", provisions),
        output::skipped_table(building),
        headline(schedule) + "\n",
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn as_json(workspace: &Workspace, schedule: &Schedule) -> Value {
    let building = workspace.building();
    let opening = |entry: &Entry| {
        let opening = &entry.opening;
        let size = opening.size().to_array().map(metres);
        json!({
            "mark": entry.mark,
            "status": entry.status,
            "host": ElementRef::new(building, opening.host),
            "hosts": Vec::from_iter(opening.hosts().into_iter().map(|id| ElementRef::new(building, id))),
            "conflicts": entry.conflicts,
            "services": Vec::from_iter(opening.services.iter().map(|&id| ElementRef::new(building, id))),
            "clashes": Vec::from_iter(entry.records.iter().map(|&index| workspace.ledger().records[index].number)),
            "shape": if opening.is_round { "round" } else { "rectangle" },
            "center": point(opening.obb.center),
            "axes": Vec::from_iter((0..3).map(|axis| point(opening.obb.axis(axis)))),
            "width": (!opening.is_round).then_some(size[0]),
            "height": (!opening.is_round).then_some(size[1]),
            "diameter": opening.is_round.then_some(size[0]),
            "depth": size[2],
            "storey": entry.storey,
            "room": entry.room,
            "grid": entry.grid,
            "elevation": metres(entry.elevation),
            "provision": (opening.cover != Cover::None).then(|| opening.cover.name()),
        })
    };
    let provision = |(index, cover): (usize, &Cover)| {
        let own = &building.provisions()[index];
        let served = schedule.entries.iter().filter(|entry| entry.opening.provisions.contains(&index));
        json!({
            "file": building.files[own.file as usize].path.to_string_lossy(),
            "id": own.id,
            "name": own.name,
            "center": point(own.solid.obb.center),
            "status": cover.name(),
            "openings": Vec::from_iter(served.map(|entry| &entry.mark)),
        })
    };
    json!({
        "version": 1,
        "openings": Vec::from_iter(schedule.entries.iter().map(opening)),
        "provisions": Vec::from_iter(schedule.provisions.iter().enumerate().map(provision)),
        "skipped": output::skipped(building),
        "warnings": workspace.work().warnings(),
    })
}
