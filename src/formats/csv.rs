//! CSV that opens properly in Excel: UTF-8 with a byte-order mark, CRLF, and no live formulas.

use super::Report;
use crate::model::Building;
use crate::model::length::{Units, rounded};
use crate::resolve::changes::Change;
use crate::review::openings::{Cover, Entry};
use crate::scene::Layout;

/// Text from a file or a user. A leading apostrophe keeps a spreadsheet from running it.
fn text(value: &str) -> String {
    let is_live = value.starts_with(['\t', '\r']) || value.trim_start().starts_with(['=', '+', '-', '@']);
    if is_live { format!("'{value}") } else { value.into() }
}

fn millimetres(metres: f64) -> String {
    rounded(metres * 1000.0, 1)
}

fn millimetres_if_any(metres: Option<f64>) -> String {
    metres.map(millimetres).unwrap_or_default()
}

fn table(header: &str, rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".as_bytes().to_vec());
    let header = header.split(',').map(String::from).collect();
    std::iter::once(header)
        .chain(rows)
        .for_each(|row: Vec<String>| writer.write_record(row).expect("rows are as wide as the header"));
    writer.into_inner().expect("memory takes any text")
}

pub fn clashes(report: &Report) -> Vec<u8> {
    const HEADER: &str = "Number,Status,Kind,Rule,Group,Depth (mm),Overlap (mm),Distance (mm),Storey,Grid,X (m),Y (m),Z (m),\
        A model,A GlobalId,A Tag,A name,A class,B model,B GlobalId,B Tag,B name,B class,Approximate,Assignee,Due,Comments,\
        Nature,Issue,Why";
    let rows = report.groups.iter().flat_map(|group| report.records(group).map(move |record| (group, record))).map(
        |(group, record)| {
            let measure = report.measure(record);
            let sizes = measure.map_or([None; 3], |measure| [measure.depth(), measure.overlap, measure.distance]);
            let comments: Vec<String> = record
                .comments
                .iter()
                .map(|note| format!("{} {}: {}", note.date.strftime("%F"), note.author, note.text))
                .collect();
            let title = if group.records.len() > 1 { &group.title } else { &record.group };
            let mut row = vec![
                record.number.to_string(),
                record.status.name().into(),
                record.kind.name().into(),
                text(&record.rule),
                text(title),
            ];
            row.extend(sizes.map(millimetres_if_any));
            row.extend(report.place(record).map(|part| text(&part)));
            row.extend(record.point.map(|part| rounded(part, 3)));
            row.extend(
                [&record.a, &record.b]
                    .into_iter()
                    .flat_map(|side| [&side.model, &side.id, &side.tag, &side.name, &side.class])
                    .map(|part| text(part)),
            );
            let approximate = if measure.is_some_and(|measure| measure.approximate) { "yes" } else { "no" };
            row.extend([
                approximate.into(),
                text(&record.assignee),
                record.due.map(|due| due.to_string()).unwrap_or_default(),
                text(&comments.join("\n")),
                record.nature.name().into(),
                record.issue_now().map(|issue| issue.to_string()).unwrap_or_default(),
                text(&report.why(record)),
            ]);
            row
        },
    );
    table(HEADER, rows)
}

pub fn openings(building: &Building, entries: &[Entry]) -> Vec<u8> {
    const HEADER: &str = "Mark,Status,Host,Host GlobalId,Host file,Storey,Grid,Shape,Width (mm),Height (mm),Diameter (mm),\
        Depth (mm),Centre height (mm),Height from,X (m),Y (m),Z (m),Services,Systems,Service GlobalIds,Provision,Conflicts at it";
    let rows = entries.iter().map(|entry| {
        let opening = &entry.opening;
        let host = building.facts(opening.host);
        let size = opening.size();
        let mut row = vec![entry.mark.clone(), entry.status.name().into()];
        row.extend([host.label(), &host.id, &building.file(opening.host).name(), &entry.storey, &entry.grid].map(text));
        row.push(if opening.is_round { "round" } else { "rectangle" }.into());
        let sizes = if opening.is_round { [None, None, Some(size.x)] } else { [Some(size.x), Some(size.y), None] };
        row.extend(sizes.map(millimetres_if_any));
        row.extend([size.z, entry.elevation].map(millimetres));
        row.push(if entry.is_above_storey { "storey" } else { "world Z" }.into());
        row.extend(opening.obb.center.to_array().map(|part| rounded(part, 3)));
        let ids: Vec<&str> = opening.services.iter().map(|&id| building.facts(id).id.as_str()).collect();
        let services = [entry.services_in_words(building, Units::Millimetres), entry.systems(building), ids.join(" ")];
        row.extend(services.map(|words| text(&words)));
        row.push(if opening.cover == Cover::None { "" } else { opening.cover.name() }.into());
        row.push(entry.conflicts_in_words());
        row
    });
    table(HEADER, rows)
}

pub fn change_list(layout: &Layout, changes: &[Change]) -> Vec<u8> {
    const HEADER: &str = "Tag,GlobalId,Name,System,Storey,Grid,File,Move X (mm),Move Y (mm),Move Z (mm),Length change (mm),\
        Turn X (deg),Turn Y (deg),Turn Z (deg),Old bottom elevation (mm),New bottom elevation (mm),\
        Old top elevation (mm),New top elevation (mm),Elevations from,One end stays,\
        Old bottom above inferred floor (mm),New bottom above inferred floor (mm),Change,Fix";
    let building = &layout.building;
    let rows = changes.iter().map(|change| {
        let id = change.element;
        let facts = building.facts(id);
        let grid = building.grid_crossing(layout.solid(id).obb.center);
        let file = building.file(id).name();
        let mut row =
            [facts.authoring_id(), &facts.id, &facts.name, &facts.system, building.storey_name(id), &grid, &file]
                .map(text)
                .to_vec();
        row.extend(change.by.to_array().into_iter().chain([change.lengthening]).map(millimetres));
        row.extend(change.turn.map(|angle| rounded(angle, 2)));
        row.extend(change.bottom.into_iter().chain(change.top).map(millimetres_if_any));
        row.push(if change.above_storey { "storey" } else { "world Z" }.into());
        row.push(if change.is_anchored { "yes" } else { "no" }.into());
        row.extend(
            change
                .bottom
                .map(|level| millimetres_if_any(level.zip(change.likely_floor).map(|(level, floor)| level - floor))),
        );
        row.push(change.kind.name().into());
        row.push(change.fix.map(|number| number.to_string()).unwrap_or_default());
        row
    });
    table(HEADER, rows)
}
