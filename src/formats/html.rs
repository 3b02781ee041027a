//! One self-contained HTML report. It has no script, and the template escapes all text.

use super::{Report, picture};
use crate::error::Result;
use crate::model::Trade;
use crate::model::length::Units;
use crate::review::{Record, Status, list};
use crate::words::{counted, grouped};
use base64::Engine;
use minijinja::{Environment, Value};
use serde_json::json;

pub fn write(report: &Report) -> Result<Vec<u8>> {
    let layout = report.layout;
    let building = &layout.building;
    let clash = |record: &Record| {
        let comments: Vec<_> = record
            .comments
            .iter()
            .map(|note| json!({"date": note.date.strftime("%F").to_string(), "author": note.author, "text": note.text}))
            .collect();
        let place: Vec<String> = report.place(record).into_iter().filter(|part| !part.is_empty()).collect();
        json!({
            "number": record.number, "status": record.status.name(), "kind": record.kind.name(), "size": Units::Millimetres.show(record.size),
            "approximate": record.approximate, "a": record.a.label(), "b": record.b.label(), "place": place.join(", "), "assignee": record.assignee,
            "due": record.due.map(|due| due.to_string()).unwrap_or_default(), "comments": comments,
            "nature": record.nature.name(), "why": report.why(record),
        })
    };
    let groups = report.each_group(|index, group| {
        let leader = report.leader(group);
        let draw = || base64::engine::general_purpose::STANDARD.encode(picture::of_clash(layout, leader, &report.framing(leader)));
        let clashes: Vec<_> = report.records(group).map(clash).collect();
        json!({"title": report.title(group), "picture": if index < report.most_pictures { draw() } else { String::new() }, "clashes": clashes})
    })?;

    let records = || report.groups.iter().flat_map(|group| report.records(group));
    let count = |status: Status| records().filter(|record| record.status == status).count();
    let statuses: Vec<_> = Status::ALL
        .into_iter()
        .filter(|&status| count(status) > 0)
        .map(|status| json!([status.name(), grouped(count(status) as u64)]))
        .collect();
    let trades: Vec<Trade> = building.trades();
    let counts = list::trade_matrix(report.ledger, building);
    let row = |&trade: &Trade| {
        json!([trade.name(), trades.iter().map(|&other| counts[trade as usize][other as usize]).collect::<Vec<_>>()])
    };
    let limits = layout.rules().limits;
    let context = json!({
        "date": jiff::Timestamp::now().strftime("%F").to_string(),
        "files": building.files.iter().map(|file| file.name()).collect::<Vec<_>>().join(", "),
        "summary": format!("{} in {}", counted(records().count(), "clash"), counted(groups.len(), "group")),
        "coverage": format!(
            "{} loaded, {} not checked, {} ignored as intended contact. Tolerance {}, clearance {}.",
            counted(layout.present_count(), "element"), building.skipped_count(), counted(report.clashes.dropped_total(), "pair"),
            Units::Millimetres.show(limits.tolerance), Units::Millimetres.show(limits.clearance)
        ),
        "rules": layout.rules().rules.iter().map(|rule| rule.name.as_str()).collect::<Vec<_>>().join("; "),
        "pictured": if groups.len() > report.most_pictures { report.most_pictures } else { 0 },
        "approximate": Some(records().filter(|record| record.approximate).count()).filter(|&count| count > 0).map(|count| counted(count, "clash")),
        "left_out": Some(report.ledger.listed().count() - records().count()).filter(|&count| count > 0).map(|count| counted(count, "more clash")),
        "revision": report.revision.map(|summary| summary.to_string()),
        "warnings": report.warnings, "statuses": statuses, "matrix": trades.iter().map(row).collect::<Vec<_>>(), "groups": groups,
    });
    let page = Environment::new().render_named_str(
        "report.html",
        include_str!("../../assets/report.html"),
        Value::from(minijinja::value::Serde(context)),
    );
    Ok(page.expect("the template is valid").into_bytes())
}
