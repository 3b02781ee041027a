//! The dated history of one clash's decisions.

use super::comment::is_default;
use super::status::Status;
use crate::model::Nature;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// One thing that can be decided about a clash, with its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    Status(Status),
    Assignee(String),
    Due(Option<Date>),
    Group(String),
    /// `None` leaves it to be judged.
    Nature(Option<Nature>),
    /// Why it is set aside. Empty brings it back.
    Aside(String),
    /// Empty leaves it to Plenum to say what meets what.
    Title(String),
    Priority(String),
    Labels(Vec<String>),
    /// The comment of this date was taken back.
    Withdrawn(Timestamp),
}

impl Choice {
    /// Whether the two are values for the same thing.
    pub fn rivals(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    /// Labels as people type them, with commas between.
    pub fn labels(text: &str) -> Self {
        let mut labels: Vec<String> = Vec::new();
        for label in text.split(',').map(str::trim) {
            if !label.is_empty() && labels.iter().all(|known| known != label) {
                labels.push(label.into());
            }
        }
        Self::Labels(labels)
    }

    /// Whether it is part of a heading, and so goes to the issue when one of its conflicts is chosen.
    pub fn is_for_whole_issue(&self) -> bool {
        matches!(self, Self::Title(_) | Self::Priority(_) | Self::Labels(_))
    }

    /// Whether it says who is to act, or by when.
    pub fn is_duty(&self) -> bool {
        matches!(self, Self::Assignee(_) | Self::Due(_))
    }

    pub fn is_blank(&self) -> bool {
        match self {
            Self::Assignee(text) | Self::Group(text) | Self::Aside(text) | Self::Title(text) | Self::Priority(text) => {
                text.is_empty()
            }
            Self::Labels(labels) => labels.is_empty(),
            _ => matches!(self, Self::Status(Status::New) | Self::Due(None) | Self::Nature(None)),
        }
    }
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Status(status) => write!(f, "{}", status.name()),
            Self::Assignee(name) if name.is_empty() => write!(f, "assigned to nobody"),
            Self::Assignee(name) => write!(f, "assigned to {name}"),
            Self::Due(None) => write!(f, "no due date"),
            Self::Due(Some(date)) => write!(f, "due {date}"),
            Self::Group(name) if name.is_empty() => write!(f, "in no group"),
            Self::Group(name) => write!(f, "in the group {name}"),
            Self::Nature(None) => write!(f, "its nature left to Plenum"),
            Self::Nature(Some(nature)) => write!(f, "its nature set to {}", nature.name()),
            Self::Aside(reason) if reason.is_empty() => write!(f, "brought back"),
            Self::Aside(reason) => write!(f, "set aside: {reason}"),
            Self::Title(title) if title.is_empty() => write!(f, "no title of its own"),
            Self::Title(title) => write!(f, "titled \"{title}\""),
            Self::Priority(priority) if priority.is_empty() => write!(f, "no priority"),
            Self::Priority(priority) => write!(f, "priority {priority}"),
            Self::Labels(labels) if labels.is_empty() => write!(f, "no labels"),
            Self::Labels(labels) => write!(f, "labelled {}", labels.join(", ")),
            Self::Withdrawn(_) => write!(f, "a comment taken back"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    #[default]
    Decision,
    Undo,
    Bcf,
    /// A new export of a model changed the status, or brought a conflict that took a value from its issue. Nobody decided it.
    Export,
    /// Two people saved different values, and this one was chosen.
    Merge,
    /// A topic came with this value.
    Found,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub date: Timestamp,
    #[serde(default, skip_serializing_if = "is_default")]
    pub author: String,
    pub set: Choice,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Cause,
    /// For a change from BCF, stands for the export that it was made in answer to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answers: String,
}

impl Entry {
    pub fn now(author: &str, set: Choice, cause: Cause) -> Self {
        Self { date: Timestamp::now(), author: author.into(), set, cause, answers: String::new() }
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let how = match self.cause {
            Cause::Decision => "",
            Cause::Undo => "undo",
            Cause::Bcf => "from BCF",
            Cause::Export => "new export",
            Cause::Merge => "chosen in a merge",
            Cause::Found => "at first",
        };
        let origin: Vec<&str> = [self.author.as_str(), how].into_iter().filter(|part| !part.is_empty()).collect();
        write!(f, "{} {}", self.date.strftime("%F"), self.set)?;
        if origin.is_empty() { Ok(()) } else { write!(f, " ({})", origin.join(", ")) }
    }
}
