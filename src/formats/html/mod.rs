//! Minutes as one self-contained HTML page. It has no script, and the template escapes all text.

mod comparisons;
mod drawings;
mod items;
mod opening;

use super::Report;
use crate::error::Result;
use crate::model::Nature;
use crate::model::Trade;
use crate::model::length::Units;
use crate::review::listing::filter::Order;
use crate::review::listing::issue_fields::today;
use crate::review::listing::list;
use crate::review::listing::trend::Trend;
use crate::review::{Record, Status};
use crate::words::{counted, grouped};
use minijinja::{Environment, Value};
use serde_json::json;

pub fn write(report: &Report) -> Result<Vec<u8>> {
    let Report { layout, ledger, .. } = report;
    let building = &layout.building;
    let today = today();
    let bounds = building.bounds();
    let items =
        report.each(&report.items, |item, has_picture| items::describe(report, item, has_picture, &bounds, today))?;
    let records: Vec<&Record> = report.groups().flat_map(|group| group.members(ledger)).collect();
    let if_any = |count: usize, noun: &str| (count > 0).then(|| counted(count, noun));
    let limits = layout.rules().limits;
    let trend = Trend::of(ledger, today);
    let context = json!({
        "name": report.name,
        "attendees": ledger.meeting.attendees,
        "next_meeting": ledger.meeting.next,
        "date": today,
        "files": building.files.iter().map(|file| file.name()).collect::<Vec<_>>().join(", "),
        "summary": summary(report, records.len()),
        "is_agenda": report.scope.order == Order::Agenda && report.scope.is_picked,
        "coverage": format!(
            "{} loaded, {} not checked, {} ignored as intended contact. Tolerance {}, clearance {}.",
            counted(layout.present_count(), "element"), building.skipped_count(), counted(report.clashes.dropped_total(), "pair"),
            Units::Millimetres.show(limits.tolerance), Units::Millimetres.show(limits.clearance)
        ),
        "rules": layout.rules().rules.iter().map(|rule| rule.name.as_str()).collect::<Vec<_>>().join("; "),
        "pictured": if items.len() > report.most_pictures { report.most_pictures } else { 0 },
        "approximate": if_any(records.iter().filter(|record| record.live.approximate).count(), "clash"),
        "left_out": if_any(ledger.listed().count().saturating_sub(records.len()), "more clash"),
        "warnings": report.warnings,
        "actions": opening::actions(report, today),
        "news": opening::news(ledger),
        "comparisons": comparisons::of(report)?,
        "trend": drawings::chart(&trend),
        "overdue": if_any(trend.overdue_issues, "issue"),
        "statuses": statuses(&records),
        "matrix": matrix(report),
        "plans": drawings::key_plans(building, items.iter().filter_map(|item| Some(item.spot.as_ref()?.floor)).collect()),
        "items": items,
    });
    let page = Environment::new().render_named_str(
        "report.html",
        include_str!("../../../assets/report.html"),
        Value::from(minijinja::value::Serde(context)),
    );
    Ok(page.expect("the template is valid").into_bytes())
}

fn summary(report: &Report, clashes: usize) -> String {
    let issues = report.items.iter().filter(|item| item.issue(report.ledger).is_some()).count();
    match [issues, report.items.len() - issues] {
        [0, groups] => format!("{} in {}", counted(clashes, "clash"), counted(groups, "group")),
        [_, 0] => format!("{}, with {}", counted(issues, "issue"), counted(clashes, "clash")),
        [_, groups] => {
            format!(
                "{} and {}, with {}",
                counted(issues, "issue"),
                counted(groups, "other group"),
                counted(clashes, "clash")
            )
        }
    }
}

fn statuses(records: &[&Record]) -> Vec<[String; 2]> {
    let counts = Status::ALL.map(|status| (status, records.iter().filter(|record| record.status == status).count()));
    let present = counts.into_iter().filter(|(_, count)| *count > 0);
    present.map(|(status, count)| [status.name().into(), grouped(count as u64)]).collect()
}

fn matrix(report: &Report) -> Vec<(&'static str, Vec<usize>)> {
    let building = &report.layout.building;
    let trades: Vec<Trade> = building.trades();
    let counts = list::trade_matrix(report.ledger, building, Some(Nature::Conflict));
    let row = |trade: Trade| trades.iter().map(|&other| counts[trade as usize][other as usize]).collect();
    trades.iter().map(|&trade| (trade.name(), row(trade))).collect()
}
