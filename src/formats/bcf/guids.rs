//! The GUIDs of topics, comments and viewpoints, which stay the same from one export to the next.

use crate::formats::fingerprint::{fingerprint, fingerprint_text};
use crate::review::viewpoint::Viewpoint;
use crate::review::{Comment, Record};
use uuid::Uuid;

/// This many of a GUID's characters come before its last group.
const GUID_HEAD: usize = 24;

/// The same name always gives the same GUID.
pub(super) fn guid(name: &str) -> String {
    const PLENUM: Uuid = Uuid::from_u128(0x6f1c_52d4_9b0e_4a37_8c55_1d7a_e3b9_40c2);
    Uuid::new_v5(&PLENUM, name.as_bytes()).to_string()
}

/// The text itself if it is a GUID, and otherwise one that stands for it.
pub(super) fn valid_guid(text: &str) -> String {
    Uuid::parse_str(text).map_or_else(|_| guid(text), |uuid| uuid.to_string())
}

pub(super) fn clash_guid(record: &Record) -> String {
    guid(&record.stable_key())
}

/// A group goes by its oldest clash, so that its GUID outlives the arrival of others.
pub(super) fn group_guid(oldest: &Record) -> String {
    guid(&format!("group {}", oldest.stable_key()))
}

/// A comment that was written here gets its GUID from its topic, its date and its words.
pub(super) fn comment_guid(topic: &str, comment: &Comment) -> String {
    if comment.guid.is_empty() {
        guid(&format!("{topic} {} {}", comment.date, comment.text))
    } else {
        comment.guid.clone()
    }
}

/// The GUID for a second use of a comment or a viewpoint within one archive.
pub(super) fn guid_in_topic(topic: &str, first_guid: &str) -> String {
    guid(&format!("{topic} {first_guid}"))
}

/// Its head is always the same for one topic, so that an import knows it for ours. Its tail follows what it shows.
pub(super) fn own_view_guid(topic: &str, view: &Viewpoint) -> String {
    let contents = serde_json::to_string(view).expect("plain data always serialises");
    format!("{}{}", own_view_head(topic), &guid(&contents)[GUID_HEAD..])
}

pub(super) fn is_own_view(topic: &str, view_guid: &str) -> bool {
    view_guid.starts_with(&own_view_head(topic))
}

pub(super) fn own_view_head(topic: &str) -> String {
    guid(&format!("view {topic}"))[..GUID_HEAD].into()
}

/// Stands for a topic in its own description. It is not the GUID itself, which a server may replace wherever it occurs.
pub(super) fn topic_mark(topic: &str) -> String {
    fingerprint_text(fingerprint(topic.as_bytes()))
}
