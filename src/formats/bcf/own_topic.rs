//! The topic for one clash or group, and what Plenum adds to the topics of others.

use super::guids::{comment_guid, is_own_view, own_view_guid, topic_mark};
use super::note::{self, Note};
use super::xml::date_from;
use crate::formats::{Report, picture};
use crate::geometry::Obb;
use crate::review::listing::Item;
use crate::review::listing::groups::Group;
use crate::review::meeting::Holder;
use crate::review::viewpoint::{Colouring, Picture, Viewpoint};
use crate::review::{
    Cause, Choice, Comment, Decided, Details, Record, Stamp, Topic, TopicFile, gather_comments, gather_viewpoints,
    this_second,
};
use jiff::Timestamp;
use rustc_hash::FxHashSet;

/// A description names this many of a group's clashes in full.
const DESCRIBED: usize = 20;

pub fn own_topic<'a>(report: &Report<'a>, item: &'a Item, group: &'a Group, guid: &str, has_snapshot: bool) -> Topic {
    let records: Vec<&Record> = report.records(group).collect();
    let made_up = report.title(group);
    let mut topic = Topic {
        guid: guid.into(),
        title: made_up.clone(),
        viewpoints: vec![own_view(report, item, group, guid, has_snapshot)],
        details: details(report, &records),
        ..Topic::default()
    };
    let mut exported = note::summary(report.ledger, &records);
    for choice in &mut exported {
        match choice {
            Choice::Title(title) if title.is_empty() || !group.takes_title() => title.clear(),
            _ => topic.set(choice.clone()),
        }
    }
    let mut note = Note {
        topic: topic_mark(guid),
        viewed: viewed(report, item),
        ..Note::of(report.ledger, report.layout, &records, exported, topic.details.modified_date())
    };
    if group.takes_title() && topic.title == made_up {
        note.headed = note::heading_hash(&made_up);
    }
    let number = if topic.title == made_up { None } else { group.issue.map(|issue| format!("Issue {issue}")) };
    let described = records.iter().take(DESCRIBED).map(|record| report.describe(record));
    let lines = number.into_iter().chain(described).chain(report.fixes_of(&records)).chain(note.lines());
    topic.description = lines.collect::<Vec<_>>().join("\n");
    for record in records {
        let is_said = |comment: &&Comment| !comment.text.trim().is_empty() || !comment.viewpoint.is_empty();
        gather_comments(&mut topic.comments, record.decided.comments.iter().filter(is_said).cloned());
        gather_viewpoints(&mut topic.viewpoints, record.decided.viewpoints.iter().cloned());
    }
    for comment in &mut topic.comments {
        comment.guid = comment_guid(guid, comment);
    }
    topic
}

/// What other tools have given the topic, with our own dates and files.
fn details(report: &Report, records: &[&Record]) -> Details {
    let mut details = records.iter().find_map(|record| record.decided.details.as_deref()).cloned().unwrap_or_default();
    for other in records.iter().filter_map(|record| record.decided.details.as_deref()) {
        details.keep_attachments(other);
    }
    let found = records.iter().filter_map(|record| report.ledger.found_on(record)).min();
    details.created.get_or_insert(Stamp { date: found.unwrap_or_else(this_second), author: report.author.clone() });
    let entries =
        records.iter().flat_map(|record| report.ledger.history_of(record)).filter(|entry| entry.cause != Cause::Bcf);
    let stamps = entries.filter_map(|entry| {
        Some(Stamp { date: Timestamp::from_second(entry.date.as_second()).ok()?, author: entry.author })
    });
    details.modified = details.modified.take().into_iter().chain(stamps).max_by_key(|stamp| stamp.date);
    if details.kind.is_empty() {
        details.kind = "Clash".into();
    }
    let models: FxHashSet<&str> =
        records.iter().flat_map(|record| [&record.a, &record.b]).map(|side| side.model.as_str()).collect();
    let files =
        report.layout.building.files.iter().filter(|file| !file.is_typed() && models.contains(file.key.as_str()));
    let topic_file = |file: &std::sync::Arc<crate::model::File>| TopicFile {
        name: file.name(),
        project: file.model.project.clone(),
        date: date_from(&file.model.time_stamp),
    };
    details.files = files.map(topic_file).collect();
    details
}

/// A topic that is no clash, with the view that it has here and a note of what was decided here.
pub fn with_our_part<'a>(report: &Report<'a>, item: &'a Item, mut topic: Topic, has_snapshot: bool) -> Topic {
    if let Some(mut view) = remembered_view(report, item, has_snapshot) {
        view.guid = own_view_guid(&topic.guid, &view);
        topic.viewpoints.retain(|old| !is_own_view(&topic.guid, &old.guid));
        topic.viewpoints.insert(0, view);
    }
    let note = Note {
        topic: topic_mark(&topic.guid),
        exported: Some(topic.fields()),
        viewed: viewed(report, item),
        ..Note::default()
    };
    if !topic.history.is_empty() || note.viewed.is_some() {
        topic.description = format!("{}\n{}", topic.description, note.lines().join("\n"));
    }
    topic
}

fn viewed(report: &Report, item: &Item) -> Option<Timestamp> {
    let (_, Holder::Subject(subject)) = item.view(report.ledger)? else { return None };
    Some(report.ledger.remembered(subject)?.date)
}

fn remembered_view<'a>(report: &Report<'a>, item: &'a Item, has_snapshot: bool) -> Option<Viewpoint> {
    let shot = report.shot(item)?;
    Some(Viewpoint {
        lines: shot.lines(report.layout).into_iter().map(|ends| ends.map(|end| end.to_array())).collect(),
        snapshot: has_snapshot.then(|| Picture::of(&shot.png(report.layout))),
        ..shot.view.viewpoint.clone()
    })
}

fn own_view<'a>(report: &Report<'a>, item: &'a Item, group: &'a Group, topic: &str, has_snapshot: bool) -> Viewpoint {
    let mut seen = FxHashSet::default();
    let mut sides = [Vec::new(), Vec::new()];
    for record in report.records(group) {
        for (side, identity) in sides.iter_mut().zip([&record.a, &record.b]) {
            side.extend(seen.insert(&identity.id).then(|| identity.id.clone()));
        }
    }
    let colouring = |(elements, [red, green, blue]): (Vec<String>, [u8; 3])| Colouring {
        colour: format!("{red:02X}{green:02X}{blue:02X}"),
        elements,
    };
    let mut view = remembered_view(report, item, has_snapshot).unwrap_or_else(|| {
        let leader = report.leader(group);
        let framing = report.framing(group);
        let mut view = framing.viewpoint();
        view.aspect = Some(picture::WIDTH as f64 / picture::HEIGHT as f64);
        view.cut_to(&Obb::aligned(framing.section));
        view.snapshot = has_snapshot.then(|| Picture::of(&picture::of_clash(report.layout, leader, &framing)));
        view
    });
    view.selected = sides.concat();
    view.colouring = sides.into_iter().zip(picture::PAIR_COLOURS).map(colouring).collect();
    view.guid = own_view_guid(topic, &view);
    view
}
