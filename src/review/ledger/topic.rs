//! Issues that are not clashes: raised here, or by another tool. All that BCF says of one is kept, to go back.

use super::attachment::{Attachment, Snippet};
use super::comment::{Comment, Stamp, gather_comments, is_default, this_second};
use super::decided::Decided;
use super::history::{Cause, Choice, Entry};
use super::status::Status;
use crate::review::viewpoint::Viewpoint;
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

/// The lesser parts of a topic. A clash keeps its priority and labels in its record instead.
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
    /// The name that a server has given the topic, and its place in that server's list.
    #[serde(skip_serializing_if = "is_default")]
    pub server_id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub index: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub documents: Vec<Attachment>,
    #[serde(skip_serializing_if = "is_default")]
    pub snippet: Option<Snippet>,
}

impl Details {
    pub fn modified_date(&self) -> Option<Timestamp> {
        self.modified.as_ref().map(|stamp| stamp.date)
    }

    /// Takes what another copy has attached, and what a server has called it. Many tools drop these, which takes none back.
    pub fn keep_attachments(&mut self, other: &Self) {
        for document in &other.documents {
            if self.documents.iter().all(|own| own.name != document.name || own.base64 != document.base64) {
                self.documents.push(document.clone());
            }
        }
        self.snippet = self.snippet.take().or_else(|| other.snippet.clone());
        if self.server_id.is_empty() {
            self.server_id.clone_from(&other.server_id);
        }
    }

    /// The priority, stage, labels and attachments, as far as there are any.
    pub fn in_words(&self) -> String {
        let priority = (!self.priority.is_empty()).then(|| format!("priority {}", self.priority));
        let stage = (!self.stage.is_empty()).then(|| format!("stage {}", self.stage));
        let attached = self.documents.iter().map(|document| format!("{} attached", document.name));
        priority
            .into_iter()
            .chain(stage)
            .chain(self.labels.iter().cloned())
            .chain(attached)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// A BCF topic that is not one of our clashes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Topic {
    pub guid: String,
    /// Its number among the issues. Zero until the ledger has given it one.
    #[serde(skip_serializing_if = "is_default")]
    pub number: u32,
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
    /// What was decided about it here, each time after the value that it had come with. Oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub history: Vec<Entry>,
}

/// The status, assignee, due date, title, priority and labels: what a topic has fields for.
pub type Fields<T> = [T; 6];

impl Decided for Topic {
    fn choices(&self) -> Vec<Choice> {
        self.fields().to_vec()
    }

    fn set(&mut self, choice: Choice) {
        match choice {
            Choice::Status(status) => self.status = status.word().into(),
            Choice::Assignee(name) => self.assignee = name,
            Choice::Due(date) => self.due = date,
            Choice::Title(title) => self.title = title,
            Choice::Priority(priority) => self.details.priority = priority,
            Choice::Labels(labels) => self.details.labels = labels,
            Choice::Group(_) | Choice::Nature(_) | Choice::Aside(_) | Choice::Withdrawn(_) => {}
        }
    }

    fn history(&self) -> &[Entry] {
        &self.history
    }

    fn history_mut(&mut self) -> &mut Vec<Entry> {
        &mut self.history
    }
}

impl Topic {
    pub fn raised(author: &str, title: &str) -> Self {
        let guid = uuid::Builder::from_random_bytes(fastrand::u128(..).to_le_bytes()).into_uuid().to_string();
        let created = Some(Stamp { date: this_second(), author: author.into() });
        let details = Details { created, kind: "Issue".into(), ..Details::default() };
        Self { guid, title: title.into(), status: Status::New.word().into(), details, ..Self::default() }
    }

    /// A word that Plenum does not know leaves the topic open.
    pub fn standing(&self) -> Status {
        Status::from_word(&self.status).unwrap_or(Status::Active)
    }

    pub fn fields(&self) -> Fields<Choice> {
        [
            Choice::Status(self.standing()),
            Choice::Assignee(self.assignee.clone()),
            Choice::Due(self.due),
            Choice::Title(self.title.clone()),
            Choice::Priority(self.details.priority.clone()),
            Choice::Labels(self.details.labels.clone()),
        ]
    }

    /// Makes a decision and notes it in the history. A topic cannot do without a title.
    pub fn decide_here(&mut self, author: &str, choice: Choice) {
        let Some(old) = self.choices().into_iter().find(|old| old.rivals(&choice)) else { return };
        if old == choice || choice == Choice::Title(String::new()) {
            return;
        }
        let date = this_second();
        if !old.is_blank() && self.entries_for(&old).next().is_none() {
            let since = self.details.created.as_ref().map_or(date, |stamp| stamp.date);
            self.history.push(Entry { date: since, ..Entry::now("", old, Cause::Found) });
        }
        self.history.push(Entry { date, ..Entry::now(author, choice.clone(), Cause::Decision) });
        self.history.sort_by_key(|entry| entry.date);
        self.details.modified = Some(Stamp { date, author: author.into() });
        self.set(choice);
    }

    fn entries_for<'a>(&'a self, choice: &'a Choice) -> impl DoubleEndedIterator<Item = &'a Entry> {
        self.history.iter().filter(|entry| entry.set.rivals(choice))
    }

    fn last_activity(&self) -> Option<Timestamp> {
        self.comments.iter().map(Comment::last_date).chain(self.details.modified_date()).max()
    }

    /// Adds it to a list, or to the copy of it that is there. If it left here with decisions, `exported` are those.
    pub fn join(self, topics: &mut Vec<Self>, exported: Option<&Fields<Choice>>) {
        match topics.iter_mut().find(|known| known.guid == self.guid) {
            Some(known) => known.take_in(self, exported),
            None => topics.push(self),
        }
    }

    /// The later of the two copies gives the fields, and no comment or viewpoint is lost. What was decided here
    /// gives way only to a change that was made to the other copy afterwards.
    fn take_in(&mut self, mut other: Self, exported: Option<&Fields<Choice>>) {
        let mut kept = Vec::new();
        for (field, (ours, theirs)) in self.choices().into_iter().zip(other.choices()).enumerate() {
            let Some(decided) = self.entries_for(&ours).next_back().map(|entry| entry.date) else { continue };
            let found = self.entries_for(&ours).find(|entry| entry.cause == Cause::Found).map(|entry| &entry.set);
            let started_from = exported.map(|exported| &exported[field]).or(found);
            let is_changed = !theirs.is_blank() && started_from != Some(&theirs);
            match other.last_activity().filter(|&date| is_changed && date >= decided) {
                Some(date) if theirs != ours => self.history.push(Entry { date, ..Entry::now("", theirs, Cause::Bcf) }),
                Some(_) => {}
                None => kept.push(ours),
            }
        }
        if other.last_activity() >= self.last_activity() {
            std::mem::swap(self, &mut other);
            self.number = other.number;
            self.history = std::mem::take(&mut other.history);
        }
        for choice in kept {
            if !self.choices().contains(&choice) {
                self.set(choice);
            }
        }
        self.details.keep_attachments(&other.details);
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
