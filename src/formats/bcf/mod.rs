//! The BIM Collaboration Format, versions 2.1 and 3.0.

mod decision;
mod export;
mod import;
mod merge;

pub use export::write;
pub use import::read;
pub use merge::{Imported, merge};

use crate::review::{Record, Status};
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

/// A line of a group's description that lists its clashes by number.
const MEMBERS: &str = "Plenum clashes: ";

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

fn status_word(status: Status) -> &'static str {
    ["New", "Active", "Reviewed", "Approved", "Fix proposed", "Resolved", "Missing"][status as usize]
}

/// Reads our own words, and those that other tools commonly put in their place.
fn status_from_word(word: &str) -> Option<Status> {
    let plain = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
    Status::ALL.into_iter().find(|status| plain(status.name()) == plain(word)).or(match plain(word).as_str() {
        "open" | "reopened" | "inprogress" | "assigned" => Some(Status::Active),
        "closed" | "done" | "fixed" | "solved" => Some(Status::Resolved),
        "accepted" => Some(Status::Approved),
        _ => None,
    })
}

#[cfg(test)]
mod tests;
