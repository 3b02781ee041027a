//! The BIM Collaboration Format, versions 2.1 and 3.0.

mod answer;
mod export;
mod extensions;
mod import;
mod markup;
mod merge;
mod note;
mod own_topic;
mod visinfo;
mod xml;

pub use export::write;
pub use import::read;
pub use merge::{Imported, merge};

use crate::review::viewpoint::Viewpoint;
use crate::review::{Comment, Record};
use jiff::Timestamp;
use uuid::Uuid;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    #[default]
    V2_1,
    V3_0,
}

impl Version {
    pub const ALL: [Self; 2] = [Self::V2_1, Self::V3_0];

    pub fn name(self) -> &'static str {
        ["2.1", "3.0"][self as usize]
    }
}

/// This many of a GUID's characters come before its last group.
const GUID_HEAD: usize = 24;

/// Text as it comes back from XML: trimmed, and without the control characters that XML cannot hold.
fn xml_text(text: &str) -> String {
    let is_allowed = |&c: &char| (c >= ' ' || c == '\n' || c == '\t') && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(is_allowed).collect::<String>().trim().into()
}

/// The same name always gives the same GUID.
fn guid(name: &str) -> String {
    const PLENUM: Uuid = Uuid::from_u128(0x6f1c_52d4_9b0e_4a37_8c55_1d7a_e3b9_40c2);
    Uuid::new_v5(&PLENUM, name.as_bytes()).to_string()
}

fn clash_guid(record: &Record) -> String {
    guid(&record.stable_key())
}

/// A group goes by its oldest clash, so that its GUID outlives the arrival of others.
fn group_guid(oldest: &Record) -> String {
    guid(&format!("group {}", oldest.stable_key()))
}

/// A comment that was written here gets its GUID from its topic, its date and its words.
fn comment_guid(topic: &str, comment: &Comment) -> String {
    if comment.guid.is_empty() {
        guid(&format!("{topic} {} {}", comment.date, comment.text))
    } else {
        comment.guid.clone()
    }
}

/// The GUID for a second use of a comment or a viewpoint within one archive.
fn guid_in_topic(topic: &str, first_guid: &str) -> String {
    guid(&format!("{topic} {first_guid}"))
}

/// Its head is always the same for one topic, so that an import knows it for ours. Its tail follows what it shows.
fn own_view_guid(topic: &str, view: &Viewpoint) -> String {
    let contents = serde_json::to_string(view).expect("plain data always serialises");
    format!("{}{}", &guid(&format!("view {topic}"))[..GUID_HEAD], &guid(&contents)[GUID_HEAD..])
}

fn is_own_view(topic: &str, view_guid: &str) -> bool {
    view_guid.starts_with(&guid(&format!("view {topic}"))[..GUID_HEAD])
}

/// A time without a zone is taken as UTC.
fn date_from(text: &str) -> Option<Timestamp> {
    text.parse().or_else(|_| format!("{text}Z").parse()).ok()
}

#[cfg(test)]
mod tests;
