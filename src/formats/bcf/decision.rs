//! What a topic says has been decided about its clashes.

use super::{status_from_word, status_word, xml_text};
use crate::review::{Record, Status};
use jiff::civil::Date;

/// Starts the line of a description that keeps the decision as it was exported.
const EXPORTED: &str = "Exported as: ";

pub struct Decision {
    /// The least advanced of the clashes' statuses.
    pub status: Status,
    /// The earliest of their dates.
    pub due: Option<Date>,
    /// The first of their assignees.
    pub assignee: String,
}

impl Decision {
    pub fn of<'a>(records: impl Iterator<Item = &'a Record>) -> Self {
        let records: Vec<&Record> = records.collect();
        let mut names = records.iter().map(|record| xml_text(&record.assignee));
        Self {
            status: records.iter().map(|record| record.status).min().unwrap_or_default(),
            due: records.iter().filter_map(|record| record.due).min(),
            assignee: names.find(|name| !name.is_empty()).unwrap_or_default(),
        }
    }

    /// The line by which an import tells what other people changed from what they left alone.
    pub fn note(&self) -> String {
        let due = self.due.map(|due| format!(", due {due}")).unwrap_or_default();
        let assignee = if self.assignee.is_empty() { String::new() } else { format!(", for {}", self.assignee) };
        format!("{EXPORTED}{}{due}{assignee}", status_word(self.status))
    }

    pub fn noted_in(description: &str) -> Option<Self> {
        let note = description.lines().rev().find_map(|line| line.strip_prefix(EXPORTED))?;
        let (rest, assignee) = note.split_once(", for ").unwrap_or((note, ""));
        let (status, due) = rest.split_once(", due ").unwrap_or((rest, ""));
        Some(Self { status: status_from_word(status)?, due: due.parse().ok(), assignee: assignee.into() })
    }
}
