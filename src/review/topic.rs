//! What other tools write in BCF, which is kept so that it can go back to them.

use super::comment::{Comment, Stamp, gather_comments, is_default};
use super::viewpoint::Viewpoint;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// A model that a topic names in its header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TopicFile {
    pub name: String,
    /// The GlobalId of its `IfcProject`.
    #[serde(skip_serializing_if = "is_default")]
    pub project: String,
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<Timestamp>,
}

/// The parts of a topic that Plenum has no use for itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    #[serde(skip_serializing_if = "is_default")]
    pub created: Option<Stamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub modified: Option<Stamp>,
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub priority: String,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub stage: String,
    #[serde(skip_serializing_if = "is_default")]
    pub links: Vec<String>,
    /// The GUIDs of related topics.
    #[serde(skip_serializing_if = "is_default")]
    pub related: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub files: Vec<TopicFile>,
}

impl Details {
    pub fn modified_date(&self) -> Option<Timestamp> {
        self.modified.as_ref().map(|stamp| stamp.date)
    }

    /// The priority, stage and labels, as far as there are any.
    pub fn in_words(&self) -> String {
        let priority = (!self.priority.is_empty()).then(|| format!("priority {}", self.priority));
        let stage = (!self.stage.is_empty()).then(|| format!("stage {}", self.stage));
        priority.into_iter().chain(stage).chain(self.labels.iter().cloned()).collect::<Vec<_>>().join(", ")
    }
}

/// A BCF topic that is not one of our clashes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Topic {
    pub guid: String,
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub status: String,
    #[serde(skip_serializing_if = "is_default")]
    pub assignee: String,
    #[serde(skip_serializing_if = "is_default")]
    pub due: Option<Date>,
    #[serde(skip_serializing_if = "is_default")]
    pub comments: Vec<Comment>,
    #[serde(skip_serializing_if = "is_default")]
    pub viewpoints: Vec<Viewpoint>,
    #[serde(skip_serializing_if = "is_default")]
    pub details: Details,
}

impl Topic {
    fn last_activity(&self) -> Option<Timestamp> {
        self.comments.iter().map(Comment::last_date).chain(self.details.modified_date()).max()
    }

    /// Adds it to a list, or to the copy of it that is there.
    pub fn join(self, topics: &mut Vec<Self>) {
        match topics.iter_mut().find(|known| known.guid == self.guid) {
            Some(known) => known.take_in(self),
            None => topics.push(self),
        }
    }

    /// The later of the two copies gives the fields, and no comment or viewpoint is lost.
    fn take_in(&mut self, mut other: Self) {
        if other.last_activity() >= self.last_activity() {
            std::mem::swap(self, &mut other);
        }
        gather_comments(&mut self.comments, other.comments);
        gather_viewpoints(&mut self.viewpoints, other.viewpoints);
    }
}

/// Adds the viewpoints that are new.
pub fn gather_viewpoints(own: &mut Vec<Viewpoint>, others: impl IntoIterator<Item = Viewpoint>) {
    for other in others {
        if own.iter().all(|known| !other.is_copied_by(known) && !known.is_copied_by(&other)) {
            own.push(other);
        }
    }
}
