//! What is remembered about one clash, and about a topic from another tool.

use super::Identity;
use super::viewpoint::Viewpoint;
use crate::model::ElementId;
use crate::narrow_phase::Kind;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// An approval lapses when the clash grows by this share and by [`LEAST_GROWTH`], which is more than remeshing gives.
const GROWTH_SHARE: f64 = 0.25;
const LEAST_GROWTH: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    New,
    Active,
    Reviewed,
    Approved,
    /// Cleared only by a proposal.
    FixProposed,
    /// Gone in a new export.
    Resolved,
    /// One of its elements is gone.
    Missing,
}

impl Status {
    pub const ALL: [Self; 7] =
        [Self::New, Self::Active, Self::Reviewed, Self::Approved, Self::FixProposed, Self::Resolved, Self::Missing];

    pub fn name(self) -> &'static str {
        ["new", "active", "reviewed", "approved", "fix-proposed", "resolved", "missing"][self as usize]
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::New | Self::Active | Self::Reviewed)
    }

    /// Whether it says that the clash is no longer there.
    pub fn is_gone(self) -> bool {
        matches!(self, Self::FixProposed | Self::Resolved | Self::Missing)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comment {
    pub date: Timestamp,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub author: String,
    pub text: String,
}

impl Comment {
    /// Dated now, to the second, which is all that BCF keeps.
    pub fn now(author: &str, text: &str) -> Self {
        let date = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        Self { date, author: author.into(), text: text.into() }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub number: u32,
    pub status: Status,
    /// The user's own status, while an automatic one stands in for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Option<Status>,
    pub kind: Kind,
    pub a: Identity,
    pub b: Identity,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule: String,
    /// The tolerance and clearance that it was last found under.
    pub limits: [f64; 2],
    /// The depth or the distance when last seen.
    pub size: f64,
    pub point: [f64; 3],
    /// The kind and size that were approved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approved_as: Option<(Kind, f64)>,
    /// It exists only because of a proposal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub made_here: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assignee: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub due: Option<Date>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comments: Vec<Comment>,
    /// The key of its BCF topics: the elements' ids when it was first seen. Empty while those are
    /// still their ids.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_ids: String,
    /// A and B in the open building, where they are found.
    #[serde(skip)]
    pub elements: [Option<ElementId>; 2],
    /// The present rules do not report it, though its elements have not changed. It keeps its number
    /// and decisions, but is not listed.
    #[serde(skip)]
    pub dormant: bool,
    /// Its verdict rests on the inferred inside of an open mesh.
    #[serde(skip)]
    pub approximate: bool,
    /// Whether the elements clash as their files have them, once that has been tested.
    #[serde(skip)]
    pub in_files: Option<bool>,
}

impl Record {
    pub fn both(&self) -> Option<[ElementId; 2]> {
        Some([self.elements[0]?, self.elements[1]?])
    }

    /// Stays the same for good, whatever happens to the elements' ids.
    pub fn stable_key(&self) -> String {
        if !self.first_ids.is_empty() {
            return self.first_ids.clone();
        }
        let mut ids = [&self.a, &self.b].map(|side| format!("{}#{}", side.model, side.id));
        ids.sort();
        ids.join(" ")
    }

    /// The user's decision.
    pub fn set_status(&mut self, status: Status) {
        (self.status, self.was) = (status, None);
        self.approved_as = (status == Status::Approved).then_some((self.kind, self.size));
    }

    /// Puts an automatic status over the user's, or with `None` takes it off again.
    pub(super) fn overlay(&mut self, automatic: Option<Status>) {
        let own = self.was.take().unwrap_or(self.status);
        (self.status, self.was) = automatic.map_or((own, None), |status| (status, Some(own)));
    }

    /// Whether it is approved, but now clearly worse than what was approved, or hard where it was only too close.
    pub(super) fn has_outgrown_approval(&self) -> bool {
        self.approved_as.is_some_and(|(kind, size)| {
            let worse_by = if self.kind == Kind::Clearance { size - self.size } else { self.size - size };
            if kind == self.kind { worse_by > (size * GROWTH_SHARE).max(LEAST_GROWTH) } else { kind == Kind::Clearance }
        })
    }

    pub fn has_decisions(&self) -> bool {
        let notes = !(self.group.is_empty() && self.assignee.is_empty() && self.comments.is_empty());
        notes || self.due.is_some() || self.was.unwrap_or(self.status) != Status::New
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
}
