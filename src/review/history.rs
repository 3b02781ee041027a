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
    /// The comment of this date was taken back.
    Withdrawn(Timestamp),
}

impl Choice {
    /// Whether the two are values for the same thing.
    pub fn rivals(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    pub fn is_blank(&self) -> bool {
        match self {
            Self::Assignee(text) | Self::Group(text) => text.is_empty(),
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
    /// A new export of a model changed the status. Nobody decided it.
    Export,
    /// Two people saved different values, and this one was chosen.
    Merge,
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
        };
        let origin: Vec<&str> = [self.author.as_str(), how].into_iter().filter(|part| !part.is_empty()).collect();
        write!(f, "{} {}", self.date.strftime("%F"), self.set)?;
        if origin.is_empty() { Ok(()) } else { write!(f, " ({})", origin.join(", ")) }
    }
}
