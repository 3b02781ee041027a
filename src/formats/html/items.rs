//! What the minutes say of one issue or group.

use super::drawings::Spot;
use crate::formats::Report;
use crate::geometry::Aabb;
use crate::model::length::Units;
use crate::review::listing::Item;
use crate::review::listing::groups::Group;
use crate::review::viewpoint::Picture;
use crate::review::{Comment, Record};
use jiff::civil::Date;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct Described {
    /// What the action table links to.
    anchor: String,
    heading: String,
    name: String,
    title: String,
    status: String,
    priority: String,
    labels: Vec<String>,
    owner: String,
    due: Option<Date>,
    is_overdue: bool,
    place: String,
    description: String,
    picture: Option<Picture>,
    pub spot: Option<Spot>,
    comments: Vec<Value>,
    fixes: Vec<String>,
    clashes: Vec<Value>,
}

pub fn anchor(item: &Item) -> String {
    match item {
        Item::Clashes(group) => format!("group-{}", group.records[0]),
        Item::Topic(index) => format!("topic-{index}"),
    }
}

/// Such as `Issue 12`. Empty for a group that is no pattern, issue or single clash.
pub fn name(report: &Report, item: &Item) -> String {
    match (item.issue(report.ledger), item.indices()) {
        (Some(number), _) => format!("Issue {number}"),
        (None, [only]) => format!("Clash {}", report.ledger.records[*only].number),
        _ => item.group().and_then(Group::name).unwrap_or_default(),
    }
}

fn in_words(place: impl IntoIterator<Item = String>) -> String {
    place.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

pub fn describe<'a>(report: &Report<'a>, item: &'a Item, has_picture: bool, bounds: &Aabb, today: Date) -> Described {
    let ledger = report.ledger;
    let issue_fields = item.issue_fields(ledger);
    let mut records = item.records(ledger);
    // A long table is folded to its first rows.
    records.sort_by_key(|record| !record.status.is_open());
    let topic = item.topic(ledger);
    let whereabouts = report.whereabouts(item);
    let comment = |comment: &Comment| {
        let about = records.iter().filter(|record| record.decided.comments.iter().any(|own| own.is_same(comment)));
        let numbers: Vec<u32> = about.map(|record| record.number).collect();
        let only = if numbers.len() < records.len() { &numbers[..] } else { &[] };
        json!({"date": comment.date.strftime("%F").to_string(), "author": comment.author, "text": comment.text, "only": only})
    };
    let clash = |record: &&Record| {
        let has_other_owner =
            issue_fields.owners.len() > 1 || !issue_fields.owners.contains(&record.decided.assignee.as_str());
        json!({
            "number": record.number, "status": record.status.name(), "kind": record.seen.kind.name(), "nature": record.seen.nature.name(),
            "size": Units::Millimetres.show(record.seen.size), "approximate": record.live.approximate,
            "a": record.a.label(), "b": record.b.label(), "place": in_words(report.place(record)),
            "assignee": if has_other_owner { record.decided.assignee.as_str() } else { "" },
            "due": record.decided.due.filter(|due| Some(*due) != issue_fields.due),
            "why": if record.issue_now().is_none() || records.len() == 1 { report.why(record) } else { String::new() },
        })
    };
    Described {
        anchor: anchor(item),
        heading: item.heading(ledger, report.grouping, today),
        name: name(report, item),
        title: item.title(ledger).into(),
        status: topic.map_or(issue_fields.status.word(), |topic| &topic.status).into(),
        priority: issue_fields.priority.into(),
        labels: issue_fields.labels.to_vec(),
        owner: issue_fields.owner(),
        due: issue_fields.due,
        is_overdue: issue_fields.is_overdue(today),
        description: topic.map(|topic| topic.description.clone()).unwrap_or_default(),
        // A project's text is not trusted to be base64, so it is encoded afresh.
        picture: has_picture.then(|| report.picture(item)).flatten().map(|picture| Picture::of(&picture.bytes())),
        spot: whereabouts.as_ref().map(|place| Spot::new(bounds, place.floor, place.point)),
        place: whereabouts
            .map(|place| in_words([place.storey, report.layout.building.room_name(place.point).into(), place.grid]))
            .unwrap_or_default(),
        comments: item.comments(ledger).iter().map(comment).collect(),
        fixes: report.fixes_of(&records),
        clashes: records.iter().map(clash).collect(),
    }
}
