//! The last lines of our topics' descriptions, which say what was exported.
//!
//! Other tools hand them back untouched. So an import can tell what somebody changed from what they left alone.

use super::{status_from_word, status_word, xml_text};
use crate::narrow_phase::Kind;
use crate::review::{Choice, Record};
use jiff::Timestamp;
use jiff::civil::Date;

const MEMBERS: &str = "Plenum clashes: ";
const EXPORTED: &str = "Exported as: ";
const DECIDED: &str = "Decided at: ";
const FOUND: &str = "Found as: ";
/// Stands for a date that there is none of.
const NEVER: &str = "-";

/// The status, the assignee and the due date, which are what a topic has fields for.
pub type Fields<T> = [T; 3];

/// What a topic says for all of its clashes: the least advanced status, the first assignee and the earliest date.
pub fn summary(records: &[&Record]) -> Fields<Choice> {
    let mut names = records.iter().map(|record| xml_text(&record.assignee).replace('\n', " "));
    [
        Choice::Status(records.iter().map(|record| record.status).min().unwrap_or_default()),
        Choice::Assignee(names.find(|name| !name.is_empty()).unwrap_or_default()),
        Choice::Due(records.iter().filter_map(|record| record.due).min()),
    ]
}

/// A clash as it was when it was exported, which is what an approval that comes back is of.
#[derive(Clone, Copy)]
pub struct Found {
    pub kind: Kind,
    pub size: f64,
    pub point: [f64; 3],
}

#[derive(Default)]
pub struct Note {
    /// The numbers of a group's clashes.
    pub members: Vec<u32>,
    pub exported: Option<Fields<Choice>>,
    /// When a person had last set each field, if it stands for all of the clashes.
    pub decided: Fields<Option<Timestamp>>,
    /// The topic's modified date as it was written.
    pub modified: Option<Timestamp>,
    /// One for each clash.
    pub found: Vec<Found>,
}

impl Note {
    pub fn of(records: &[&Record], modified: Option<Timestamp>) -> Self {
        let exported = summary(records);
        let decided = exported.each_ref().map(|choice| {
            let stands = |record: &&Record| record.choices().contains(choice);
            records.iter().filter_map(|record| record.last_decided(choice)).max().filter(|_| records.iter().all(stands))
        });
        Self {
            members: records.iter().map(|record| record.number).filter(|_| records.len() > 1).collect(),
            exported: Some(exported),
            decided,
            modified,
            found: records
                .iter()
                .map(|record| Found { kind: record.kind, size: record.size, point: record.point })
                .collect(),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.members.is_empty() {
            lines.push(format!("{MEMBERS}{}", self.members.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")));
        }
        let found = |&Found { kind, size, point: [x, y, z] }: &Found| format!("{} {size} {x} {y} {z}", kind.name());
        lines.push(format!("{FOUND}{}", self.found.iter().map(found).collect::<Vec<_>>().join("; ")));
        let dates = self.decided.into_iter().chain([self.modified]);
        let dates: Vec<String> = dates.map(|date| date.map_or(NEVER.into(), |date| date.to_string())).collect();
        lines.extend(dates.iter().any(|date| date != NEVER).then(|| format!("{DECIDED}{}", dates.join(" "))));
        if let Some([Choice::Status(status), Choice::Assignee(assignee), Choice::Due(due)]) = &self.exported {
            let due = due.map(|due| format!(", due {due}")).unwrap_or_default();
            let assignee = if assignee.is_empty() { String::new() } else { format!(", for {assignee}") };
            lines.push(format!("{EXPORTED}{}{due}{assignee}", status_word(*status)));
        }
        lines
    }

    /// Whatever of it a description still has. Archives from version 1 projects have only the members and what was exported.
    pub fn read(description: &str) -> Self {
        let line = |start: &str| {
            description.lines().rev().find_map(|line| line.trim().strip_prefix(start)).unwrap_or_default()
        };
        let mut dates = line(DECIDED).split_whitespace().map(|date| date.parse().ok());
        let decided = [(); 3].map(|()| dates.next().flatten());
        Self {
            members: line(MEMBERS).split_whitespace().filter_map(|number| number.parse().ok()).collect(),
            exported: read_exported(line(EXPORTED)),
            decided,
            modified: dates.next().flatten(),
            found: line(FOUND).split(';').map_while(read_found).collect(),
        }
    }

    /// The same for every copy of one export, and for no other export that differs from it.
    pub fn fingerprint(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(self.lines().concat().as_bytes()))
    }
}

fn read_exported(line: &str) -> Option<Fields<Choice>> {
    let (rest, assignee) = line.split_once(", for ").unwrap_or((line, ""));
    let (status, due) = rest.split_once(", due ").unwrap_or((rest, ""));
    Some([
        Choice::Status(status_from_word(status)?),
        Choice::Assignee(assignee.into()),
        Choice::Due(due.parse::<Date>().ok()),
    ])
}

fn read_found(text: &str) -> Option<Found> {
    let mut words = text.split_whitespace();
    let name = words.next()?;
    let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
    let [size, x, y, z] = numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()?;
    Some(Found { kind: Kind::ALL.into_iter().find(|kind| kind.name() == name)?, size, point: [x, y, z] })
}
