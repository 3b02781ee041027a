//! Writing a topic for each clash or group.

use super::decision::Decision;
use super::{MEMBERS, Version, clash_guid, group_guid, guid, status_word, xml_text};
use crate::error::{Error, Result};
use crate::formats::{Report, picture};
use crate::geometry::Vec3;
use crate::review::groups::Group;
use crate::review::viewpoint::{FIELD_OF_VIEW, Framing};
use crate::review::{Comment, Identity, Record, Status};
use rustc_hash::FxHashSet;
use std::io::Write;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
/// A description names this many of a group's clashes in full.
const DESCRIBED: usize = 20;

/// An element with text in it; nothing if the text is blank, which BCF 3.0 forbids.
fn field(name: &str, text: &str) -> String {
    wrap(name, &quick_xml::escape::escape(xml_text(text)))
}

fn wrap(name: &str, xml: &str) -> String {
    if xml.trim().is_empty() { String::new() } else { format!("<{name}>{xml}</{name}>\n") }
}

fn vector(name: &str, value: Vec3) -> String {
    format!("<{name}><X>{}</X><Y>{}</Y><Z>{}</Z></{name}>\n", value.x, value.y, value.z)
}

pub fn write(report: &Report, version: Version) -> Result<Vec<u8>> {
    let mut taken = FxHashSet::default();
    let name = |group: &Group| {
        let oldest = &report.ledger.records[*group.records.iter().min().expect("a group is never empty")];
        let usual = if group.records.len() == 1 { clash_guid(oldest) } else { group_guid(oldest) };
        // Only a file that repeats a GlobalId can make two alike.
        if taken.insert(usual.clone()) { usual } else { guid(&format!("{usual} {}", oldest.number)) }
    };
    let topics: Vec<String> = report.groups.iter().map(name).collect();
    let mut entries: Vec<(String, Vec<u8>)> = vec![("bcf.version".into(), version_file(version).into())];
    if version == Version::V3_0 {
        entries.push(("extensions.xml".into(), extensions().into()));
    }
    let folders = report.each_group(|index, group| {
        let (topic, leader) = (&topics[index], report.leader(group));
        let framing = report.framing(leader);
        let snapshot = (index < report.most_pictures).then(|| picture::of_clash(report.layout, leader, &framing));
        let markup = markup(report, group, topic, version, snapshot.is_some());
        let view = viewpoint(report.records(group), &framing, &guid(&format!("view {topic}")), version);
        let files = [
            ("markup.bcf", Some(markup.into_bytes())),
            ("viewpoint.bcfv", Some(view.into_bytes())),
            ("snapshot.png", snapshot),
        ];
        files.into_iter().filter_map(|(name, bytes)| Some((format!("{topic}/{name}"), bytes?))).collect::<Vec<_>>()
    })?;
    entries.extend(folders.into_iter().flatten());
    pack(entries).map_err(|cause| Error::Request(format!("the BCF archive could not be made: {cause}")))
}

fn pack(entries: Vec<(String, Vec<u8>)>) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let method =
            if name.ends_with(".png") { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        archive.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method))?;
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

fn extensions() -> String {
    let statuses: String = Status::ALL.iter().map(|&status| field("TopicStatus", status_word(status))).collect();
    let lists = wrap("TopicTypes", &field("TopicType", "Clash")) + &wrap("TopicStatuses", &statuses);
    format!("{DECLARATION}{}", wrap("Extensions", &lists))
}

fn markup<'a>(report: &Report<'a>, group: &'a Group, topic: &str, version: Version, has_snapshot: bool) -> String {
    let mut description: Vec<String> =
        report.records(group).take(DESCRIBED).map(|record| report.describe(record)).collect();
    if group.records.len() > 1 {
        description.push(format!(
            "{MEMBERS}{}",
            report.records(group).map(|record| record.number.to_string()).collect::<Vec<_>>().join(" ")
        ));
    }
    let author = |name: &str| if name.trim().is_empty() { "Plenum".into() } else { name.to_owned() };
    let decision = Decision::of(report.records(group));
    description.push(decision.note());
    let fields = [
        field("Title", &report.title(group)),
        field("CreationDate", &Comment::now("", "").date.to_string()),
        field("CreationAuthor", &author(&report.author)),
        field("DueDate", &decision.due.map(|due| format!("{due}T12:00:00Z")).unwrap_or_default()),
        field("AssignedTo", &decision.assignee),
        field("Description", &description.join("\n")),
    ];

    let mut comments: Vec<&Comment> =
        report.records(group).flat_map(|record| &record.comments).filter(|note| !note.text.trim().is_empty()).collect();
    comments.sort_by_key(|note| (note.date, &note.text));
    comments.dedup_by_key(|note| (note.date, &note.text));
    let comment = |note: &Comment| {
        let body = field("Date", &note.date.to_string())
            + &field("Author", &author(&note.author))
            + &field("Comment", &note.text);
        format!("<Comment Guid=\"{}\">\n{body}</Comment>\n", guid(&format!("{topic} {} {}", note.date, note.text)))
    };
    let comments: String = comments.into_iter().map(comment).collect();
    let files =
        field("Viewpoint", "viewpoint.bcfv") + &field("Snapshot", if has_snapshot { "snapshot.png" } else { "" });
    let view = |name: &str| format!("<{name} Guid=\"{}\">\n{files}</{name}>\n", guid(&format!("view {topic}")));
    let (inside, after) = match version {
        Version::V2_1 => (String::new(), comments + &view("Viewpoints")),
        Version::V3_0 => (wrap("Comments", &comments) + &wrap("Viewpoints", &view("ViewPoint")), String::new()),
    };
    let (status, fields) = (status_word(decision.status), fields.concat());
    format!(
        "{DECLARATION}<Markup>\n<Topic Guid=\"{topic}\" TopicType=\"Clash\" TopicStatus=\"{status}\">\n{fields}{inside}</Topic>\n{after}</Markup>\n"
    )
}

fn component(identity: &Identity) -> String {
    let is_global_id = identity.id.len() == 22
        && identity.id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte));
    match is_global_id {
        true => format!(
            "<Component IfcGuid=\"{}\">{}</Component>\n",
            identity.id,
            field("AuthoringToolId", &identity.tag).trim_end()
        ),
        false => wrap("Component", field("AuthoringToolId", &identity.id).trim_end()),
    }
}

fn viewpoint<'a>(records: impl Iterator<Item = &'a Record>, framing: &Framing, id: &str, version: Version) -> String {
    let (mut seen, mut sides) = (FxHashSet::default(), [String::new(), String::new()]);
    for (side, identity) in records
        .flat_map(|record| [(0, &record.a), (1, &record.b)])
        .filter(|(_, identity)| seen.insert((&identity.model, &identity.id)))
    {
        sides[side] += &component(identity);
    }
    let colour = |(components, [red, green, blue]): (&String, [u8; 3])| {
        let list = if version == Version::V3_0 { wrap("Components", components) } else { components.clone() };
        format!("<Color Color=\"{red:02X}{green:02X}{blue:02X}\">\n{list}</Color>\n")
    };
    let colouring: String =
        sides.iter().zip(picture::PAIR_COLOURS).filter(|(side, _)| !side.is_empty()).map(colour).collect();
    let components = wrap("Selection", &sides.concat())
        + "<Visibility DefaultVisibility=\"true\"/>\n"
        + &wrap("Coloring", &colouring);

    let aspect = (picture::WIDTH as f64 / picture::HEIGHT as f64).to_string();
    let camera = [
        vector("CameraViewPoint", framing.eye()),
        vector("CameraDirection", framing.direction),
        vector("CameraUpVector", framing.up()),
        field("FieldOfView", &FIELD_OF_VIEW.to_string()),
        field("AspectRatio", if version == Version::V3_0 { &aspect } else { "" }),
    ];
    let half = framing.section().size() / 2.0;
    let plane = |outward: Vec3| {
        wrap("ClippingPlane", &(vector("Location", framing.target + outward * half) + &vector("Direction", outward)))
    };
    let planes: String = Vec3::AXES.into_iter().flat_map(|axis| [axis, Vec3::ZERO - axis]).map(plane).collect();
    let body = wrap("Components", &components)
        + &wrap("PerspectiveCamera", &camera.concat())
        + &wrap("ClippingPlanes", &planes);
    format!("{DECLARATION}<VisualizationInfo Guid=\"{id}\">\n{body}</VisualizationInfo>\n")
}
