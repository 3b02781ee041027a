//! The rows of issues, clashes, openings and changes, for CSV and for the workbook.

use super::Report;
use crate::model::Building;
use crate::model::length::Units;
use crate::resolve::changes::Change;
use crate::review::listing::Item;
use crate::review::listing::groups::Group;
use crate::review::listing::issue_fields::{IssueFields, today};
use crate::review::listing::severity::shared;
use crate::review::openings::{Cover, Entry};
use crate::review::{Comment, Record};
use crate::scene::Layout;
use jiff::civil::Date;

pub enum Cell {
    Empty,
    Text(String),
    Number { value: f64, decimals: usize },
    Date(Date),
}

pub struct Table {
    /// With commas between the columns.
    header: &'static str,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn columns(&self) -> impl Iterator<Item = &'static str> {
        self.header.split(',')
    }
}

fn text(words: impl AsRef<str>) -> Cell {
    Cell::Text(words.as_ref().into())
}

fn yes_or_no(is_so: bool) -> Cell {
    text(if is_so { "yes" } else { "no" })
}

fn whole(number: Option<u32>) -> Cell {
    number.map_or(Cell::Empty, |number| Cell::Number { value: number.into(), decimals: 0 })
}

fn count(count: usize) -> Cell {
    Cell::Number { value: count as f64, decimals: 0 }
}

fn metres(value: f64) -> Cell {
    Cell::Number { value, decimals: 3 }
}

fn millimetres(metres: f64) -> Cell {
    Cell::Number { value: metres * 1000.0, decimals: 1 }
}

fn millimetres_if_any(metres: Option<f64>) -> Cell {
    metres.map_or(Cell::Empty, millimetres)
}

fn date(date: Option<Date>) -> Cell {
    date.map_or(Cell::Empty, Cell::Date)
}

fn comments(comments: &[Comment]) -> Cell {
    let line = |comment: &Comment| format!("{} {}: {}", comment.date.strftime("%F"), comment.author, comment.text);
    text(comments.iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// Its second column is left for pictures.
pub fn issues<'a>(report: &Report<'a>, items: &[&'a Item]) -> Table {
    let header = "Issue,Picture,Title,Status,Priority,Owner,Due,Overdue,Labels,On the agenda,Storey,Grid,Clashes,\
        Open clashes,Size (mm),Comments,Description,Room";
    let ledger = report.ledger;
    let today = today();
    let row = |&item: &&'a Item| {
        let issue_fields = item.issue_fields(ledger);
        let records = item.records(ledger);
        let place = report.whereabouts(item).map(|place| [place.storey, place.grid]).unwrap_or_default();
        let on_agenda = ledger.meeting.place_on_agenda(item.subject(ledger));
        let size = records.iter().map(|record| shared(&report.layout.building, record)).reduce(f64::max);
        let description = match item {
            Item::Topic(index) => ledger.topics[*index].description.clone(),
            Item::Clashes(group) => report.describe(report.leader(group)),
        };
        let mut row = vec![whole(item.issue(ledger)), Cell::Empty, text(item.title(ledger))];
        row.extend([issue_fields.status.name(), issue_fields.priority, &issue_fields.owner()].map(text));
        row.extend([
            date(issue_fields.due),
            yes_or_no(issue_fields.is_overdue(today)),
            text(issue_fields.labels.join(", ")),
        ]);
        row.push(on_agenda.map_or(Cell::Empty, |place| count(place + 1)));
        row.extend(place.map(text));
        row.extend([records.len(), records.iter().filter(|record| record.status.is_open()).count()].map(count));
        row.extend([millimetres_if_any(size), comments(&item.comments(ledger)), text(description)]);
        row.push(text(item.group().map_or("", |group| report.leader(group).room(&report.layout.building))));
        row
    };
    Table { header, rows: items.iter().map(row).collect() }
}

pub fn clashes(report: &Report) -> Table {
    let header = "Number,Status,Kind,Rule,Group,Depth (mm),Overlap (mm),Distance (mm),Storey,Grid,X (m),Y (m),Z (m),\
        A model,A GlobalId,A Tag,A name,A class,B model,B GlobalId,B Tag,B name,B class,Approximate,Assignee,Due,Comments,\
        Nature,Issue,Why,Title,Priority,Labels,Room";
    let row = |group: &Group, record: &Record| {
        let measure = report.measure(record);
        let sizes = measure.map_or([None; 3], |measure| [measure.depth(), measure.overlap, measure.distance]);
        let title = if group.records.len() > 1 { &group.title } else { &record.decided.group };
        let mut row = vec![whole(Some(record.number))];
        row.extend([record.status.name(), record.seen.kind.name(), &record.seen.rule, title].map(text));
        row.extend(sizes.map(millimetres_if_any));
        row.extend(report.place(record).map(text));
        row.extend(record.seen.point.map(metres));
        for side in [&record.a, &record.b] {
            row.extend([&side.model, &side.id, &side.tag, &side.name, &side.class].map(text));
        }
        row.push(yes_or_no(measure.is_some_and(|measure| measure.approximate)));
        row.push(text(IssueFields::of(report.ledger, &[record]).owner()));
        row.extend([
            date(record.decided.due),
            comments(&record.decided.comments),
            text(record.seen.nature.name()),
            whole(record.issue_now()),
        ]);
        let heading = report.ledger.heading_of(record);
        row.extend([&report.why(record), &heading.title, &heading.priority, &heading.labels.join(", ")].map(text));
        row.push(text(record.room(&report.layout.building)));
        row
    };
    let rows = report.groups().flat_map(|group| group.members(report.ledger).map(move |record| row(group, record)));
    Table { header, rows: rows.collect() }
}

pub fn openings(building: &Building, entries: &[Entry]) -> Table {
    let header = "Mark,Status,Host,Host GlobalId,Host file,Storey,Grid,Shape,Width (mm),Height (mm),Diameter (mm),\
        Depth (mm),Centre height (mm),Height from,X (m),Y (m),Z (m),Services,Systems,Service GlobalIds,Provision,Conflicts at it,Room";
    let row = |entry: &Entry| {
        let opening = &entry.opening;
        let host = building.facts(opening.host);
        let size = opening.size();
        let mut row = vec![text(&entry.mark), text(entry.status.name())];
        row.extend([host.label(), &host.id, &building.file(opening.host).name(), &entry.storey, &entry.grid].map(text));
        row.push(text(if opening.is_round { "round" } else { "rectangle" }));
        let sizes = if opening.is_round { [None, None, Some(size.x)] } else { [Some(size.x), Some(size.y), None] };
        row.extend(sizes.map(millimetres_if_any));
        row.extend([size.z, entry.elevation].map(millimetres));
        row.push(text(if entry.is_above_storey { "storey" } else { "world Z" }));
        row.extend(opening.obb.center.to_array().map(metres));
        let ids: Vec<&str> = opening.services.iter().map(|&id| building.facts(id).id.as_str()).collect();
        row.extend(
            [entry.services_in_words(building, Units::Millimetres), entry.systems(building), ids.join(" ")].map(text),
        );
        row.push(text(if opening.cover == Cover::None { "" } else { opening.cover.name() }));
        row.extend([&entry.conflicts_in_words(), &entry.room].map(text));
        row
    };
    Table { header, rows: entries.iter().map(row).collect() }
}

pub fn changes(layout: &Layout, changes: &[Change]) -> Table {
    let header = "Tag,GlobalId,Name,System,Storey,Grid,File,Move X (mm),Move Y (mm),Move Z (mm),Length change (mm),\
        Turn X (deg),Turn Y (deg),Turn Z (deg),Old bottom elevation (mm),New bottom elevation (mm),\
        Old top elevation (mm),New top elevation (mm),Elevations from,One end stays,\
        Old bottom above inferred floor (mm),New bottom above inferred floor (mm),Change,Fix,Room";
    let building = &layout.building;
    let row = |change: &Change| {
        let id = change.element;
        let facts = building.facts(id);
        let grid = building.grid_crossing(layout.solid(id).obb.center);
        let file = building.file(id).name();
        let names =
            [facts.authoring_id(), &facts.id, &facts.name, &facts.system, building.storey_name(id), &grid, &file];
        let mut row = Vec::from(names.map(text));
        row.extend(change.by.to_array().into_iter().chain([change.lengthening]).map(millimetres));
        row.extend(change.turn.map(|value| Cell::Number { value, decimals: 2 }));
        row.extend(change.bottom.into_iter().chain(change.top).map(millimetres_if_any));
        row.push(text(if change.above_storey { "storey" } else { "world Z" }));
        row.push(yes_or_no(change.is_anchored));
        let above_floor = change.bottom.map(|level| level.zip(change.likely_floor).map(|(level, floor)| level - floor));
        row.extend(above_floor.map(millimetres_if_any));
        row.extend([text(change.kind.name()), whole(change.fix)]);
        row.push(text(building.room_name(layout.solid(id).obb.center)));
        row
    };
    Table { header, rows: changes.iter().map(row).collect() }
}

pub fn warnings(warnings: &[String]) -> Table {
    Table { header: "Warning", rows: warnings.iter().map(|warning| vec![text(warning)]).collect() }
}
