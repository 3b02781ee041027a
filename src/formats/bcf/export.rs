//! Writing an archive: a topic for each item of a report.

use super::guids::{clash_guid, comment_guid, group_guid, guid, guid_in_topic, valid_guid};
use super::markup::{ViewEntry, markup};
use super::own_topic::{own_topic, with_our_part};
use super::visinfo::{self, Tags, visinfo};
use super::xml::{DECLARATION, escaped};
use super::{Version, attachments, extensions};
use crate::error::{Error, Result};
use crate::formats::Report;
use crate::geometry::Vec3;
use crate::review::listing::Item;
use crate::review::viewpoint::Viewpoint;
use crate::review::{Ledger, Stamp, Topic, this_second};
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::Write;
use zip::write::SimpleFileOptions;

/// The direction in which a viewpoint that has no camera is given one.
const OVERVIEW: Vec3 = Vec3::new(0.48, 0.64, -0.6);

/// A file's name and contents. A name that ends in `/` is a folder.
type Entry = (String, Vec<u8>);

pub fn write(report: &Report, version: Version) -> Result<Vec<u8>> {
    let named: Vec<(&Item, String)> = report.items.iter().map(|item| (item, topic_guid(report.ledger, item))).collect();
    let mut topics = report.each(&named, |(item, guid), has_snapshot| match item {
        Item::Clashes(group) => own_topic(report, item, group, guid, has_snapshot),
        Item::Topic(index) => with_our_part(report, item, completed(&report.ledger.topics[*index]), has_snapshot),
    })?;

    let building = &report.layout.building;
    let file_from_world = building.world_from_first_file().inverse();
    let overview = overview(report);
    let mut guids = Guids::default();
    for topic in &mut topics {
        let mut new_guids = FxHashMap::default();
        for (index, view) in topic.viewpoints.iter_mut().enumerate() {
            let old = view.guid.clone();
            // A viewpoint never changes, so one that had to is another.
            if visinfo::fit(view, version, &overview) || old.is_empty() {
                view.guid = guid(&format!("{} {index} {old} in {}", topic.guid, version.name()));
            }
            view.guid = guids.claim(&topic.guid, &view.guid);
            view.place(&file_from_world);
            new_guids.insert(old, view.guid.clone());
        }
        for comment in &mut topic.comments {
            comment.guid = guids.claim(&topic.guid, &comment_guid(&topic.guid, comment));
            if !comment.viewpoint.is_empty() {
                comment.viewpoint = new_guids.get(&comment.viewpoint).cloned().unwrap_or_default();
            }
        }
        topic.comments.retain(|comment| !escaped(&comment.text).is_empty() || !comment.viewpoint.is_empty());
    }

    let sides = report.ledger.records.iter().flat_map(|record| [&record.a, &record.b]);
    let tags: Tags = sides.map(|side| (side.id.as_str(), side.tag.as_str())).collect();
    let mut entries: Vec<Entry> = vec![("bcf.version".into(), version_file(version).into())];
    entries.extend(extensions::files(&topics, version).into_iter().map(|(name, text)| (name.into(), text.into())));
    entries.extend(topics.iter().flat_map(|topic| folder(topic, version, &tags)));
    entries.extend(attachments::files(&topics, version));
    pack(entries).map_err(|cause| Error::Request(format!("the BCF archive could not be made: {cause}")))
}

fn topic_guid(ledger: &Ledger, item: &Item) -> String {
    match item {
        Item::Topic(index) => valid_guid(&ledger.topics[*index].guid),
        Item::Clashes(group) => {
            let oldest = &ledger.records[*group.records.iter().min().expect("a group is never empty")];
            if group.records.len() == 1 { clash_guid(oldest) } else { group_guid(oldest) }
        }
    }
}

/// The GUIDs of comments and viewpoints. What came in on a group may go out on each of its clashes, and
/// no two in an archive may be alike.
#[derive(Default)]
struct Guids(FxHashSet<String>);

impl Guids {
    fn claim(&mut self, topic: &str, wanted: &str) -> String {
        if self.0.insert(wanted.into()) { valid_guid(wanted) } else { guid_in_topic(topic, wanted) }
    }
}

/// Another tool's topic, with whatever BCF demands and it came without.
fn completed(topic: &Topic) -> Topic {
    let mut topic = topic.clone();
    topic.guid = valid_guid(&topic.guid);
    let details = &mut topic.details;
    for (text, usual) in [(&mut topic.title, "Untitled"), (&mut topic.status, "Open"), (&mut details.kind, "Issue")] {
        if escaped(text).is_empty() {
            *text = usual.into();
        }
    }
    let first_comment = topic.comments.first().map(|comment| comment.date);
    details.created.get_or_insert(Stamp { date: first_comment.unwrap_or_else(this_second), author: String::new() });
    details.related = details.related.iter().map(|related| valid_guid(related)).collect();
    topic
}

fn overview(report: &Report) -> Viewpoint {
    let bounds = report.layout.building.bounds();
    let eye = if bounds.is_empty() { -OVERVIEW } else { bounds.center() - OVERVIEW * bounds.size().length() };
    let up = Vec3::Z.reject_from(OVERVIEW).normalize();
    Viewpoint { eye: eye.to_array(), direction: OVERVIEW.to_array(), up: up.to_array(), ..Viewpoint::default() }
}

fn folder(topic: &Topic, version: Version, tags: &Tags) -> Vec<Entry> {
    let mut files: Vec<Entry> = Vec::new();
    let mut views = Vec::new();
    for (index, view) in topic.viewpoints.iter().enumerate() {
        // The first has the plain names, which older tools look for.
        let suffix = if index == 0 { String::new() } else { format!("_{}", view.guid) };
        let mut entry =
            ViewEntry { guid: view.guid.clone(), file: format!("viewpoint{suffix}.bcfv"), snapshot: String::new() };
        if let Some(snapshot) = &view.snapshot {
            entry.snapshot = format!("snapshot{suffix}.{}", snapshot.ending());
            files.push((entry.snapshot.clone(), snapshot.bytes()));
        }
        let bitmaps = view.bitmaps.iter().map(|bitmap| &bitmap.picture);
        let names: Vec<String> = (1..)
            .zip(bitmaps.clone())
            .map(|(number, picture)| format!("bitmap{number}{suffix}.{}", picture.ending()))
            .collect();
        files.extend(names.iter().cloned().zip(bitmaps.map(|picture| picture.bytes())));
        files.push((entry.file.clone(), visinfo(view, &names, version, tags).into()));
        views.push(entry);
    }
    let first = [(String::new(), Vec::new()), ("markup.bcf".into(), markup(topic, &views, version).into())];
    first.into_iter().chain(files).map(|(name, bytes)| (format!("{}/{name}", topic.guid), bytes)).collect()
}

fn pack(entries: Vec<Entry>) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        if name.ends_with('/') {
            archive.add_directory(name, SimpleFileOptions::default())?;
            continue;
        }
        let is_picture = name.ends_with(".png") || name.ends_with(".jpg");
        let method = if is_picture { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        archive.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        archive.write_all(&bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn version_file(version: Version) -> String {
    match version {
        Version::V2_1 => {
            format!("{DECLARATION}<Version VersionId=\"2.1\"><DetailedVersion>2.1</DetailedVersion></Version>\n")
        }
        Version::V3_0 => format!("{DECLARATION}<Version VersionId=\"3.0\"/>\n"),
    }
}
