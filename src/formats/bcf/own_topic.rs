//! The topic for one clash or group.

use super::note::Note;
use super::{comment_guid, own_view_guid, status_word};
use crate::formats::{Report, picture};
use crate::geometry::Vec3;
use crate::review::framing::{FIELD_OF_VIEW, Framing};
use crate::review::groups::Group;
use crate::review::viewpoint::{Colouring, Picture, Viewpoint};
use crate::review::{
    Cause, Choice, Comment, Details, Record, Stamp, Topic, TopicFile, gather_comments, gather_viewpoints, this_second,
};
use jiff::Timestamp;
use rustc_hash::FxHashSet;

/// A description names this many of a group's clashes in full.
const DESCRIBED: usize = 20;

pub fn own_topic<'a>(report: &Report<'a>, group: &'a Group, guid: &str, has_snapshot: bool) -> Topic {
    let records: Vec<&Record> = report.records(group).collect();
    let details = details(report, &records);
    let note = Note::of(&records, details.modified_date());
    let described = records.iter().take(DESCRIBED).map(|record| report.describe(record));
    let fixes = report.fixes.iter().filter(|fix| records.iter().any(|record| fix.clashes.contains(&record.number)));
    let steps =
        fixes.flat_map(|fix| fix.steps.iter().map(|step| format!("{}, proposed. {}", fix.title(), step.text())));
    let mut topic = Topic {
        guid: guid.into(),
        title: report.title(group),
        description: described.chain(steps).chain(note.lines()).collect::<Vec<_>>().join("\n"),
        viewpoints: vec![own_view(report, &records, report.leader(group), guid, has_snapshot)],
        details,
        ..Topic::default()
    };
    for choice in note.exported.into_iter().flatten() {
        match choice {
            Choice::Status(status) => topic.status = status_word(status).into(),
            Choice::Assignee(name) => topic.assignee = name,
            Choice::Due(date) => topic.due = date,
            Choice::Group(_) | Choice::Nature(_) | Choice::Withdrawn(_) => {}
        }
    }
    for record in records {
        let is_said = |comment: &&Comment| !comment.text.trim().is_empty() || !comment.viewpoint.is_empty();
        gather_comments(&mut topic.comments, record.comments.iter().filter(is_said).cloned());
        gather_viewpoints(&mut topic.viewpoints, record.viewpoints.iter().cloned());
    }
    for comment in &mut topic.comments {
        comment.guid = comment_guid(guid, comment);
    }
    topic
}

/// What other tools have given the topic, with our own dates and files.
fn details(report: &Report, records: &[&Record]) -> Details {
    let mut details = records.iter().find_map(|record| record.details.as_deref()).cloned().unwrap_or_default();
    let found = records.iter().filter_map(|record| report.ledger.found_on(record)).min();
    details.created.get_or_insert(Stamp { date: found.unwrap_or_else(this_second), author: report.author.clone() });
    let entries = records.iter().flat_map(|record| &record.history).filter(|entry| entry.cause != Cause::Bcf);
    let stamps = entries.filter_map(|entry| {
        Some(Stamp { date: Timestamp::from_second(entry.date.as_second()).ok()?, author: entry.author.clone() })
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
        date: super::date_from(&file.model.time_stamp),
    };
    details.files = files.map(topic_file).collect();
    details
}

fn own_view(report: &Report, records: &[&Record], leader: &Record, topic: &str, has_snapshot: bool) -> Viewpoint {
    let mut seen = FxHashSet::default();
    let mut sides = [Vec::new(), Vec::new()];
    for record in records {
        for (side, identity) in sides.iter_mut().zip([&record.a, &record.b]) {
            side.extend(seen.insert(&identity.id).then(|| identity.id.clone()));
        }
    }
    let colouring = |(elements, [red, green, blue]): (Vec<String>, [u8; 3])| Colouring {
        colour: format!("{red:02X}{green:02X}{blue:02X}"),
        elements,
    };
    let framing: Framing = report.framing(leader);
    let half = framing.section().size() / 2.0;
    let outwards = Vec3::AXES.into_iter().flat_map(|axis| [axis, Vec3::ZERO - axis]);
    let mut view = Viewpoint {
        eye: framing.eye().to_array(),
        direction: framing.direction.to_array(),
        up: framing.up().to_array(),
        field_of_view: Some(FIELD_OF_VIEW),
        aspect: Some(picture::WIDTH as f64 / picture::HEIGHT as f64),
        selected: sides.concat(),
        colouring: sides.into_iter().zip(picture::PAIR_COLOURS).map(colouring).collect(),
        planes: outwards.map(|outward| [(framing.target + outward * half).to_array(), outward.to_array()]).collect(),
        snapshot: has_snapshot.then(|| Picture::of(&picture::of_clash(report.layout, leader, &framing))),
        ..Viewpoint::default()
    };
    view.guid = own_view_guid(topic, &view);
    view
}
