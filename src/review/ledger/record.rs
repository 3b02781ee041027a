//! What is remembered about one clash.

use super::comment::{Comment, is_default};
use super::history::{Cause, Choice, Entry};
use super::status::Status;
use super::topic::Details;
use crate::geometry::Aabb;
use crate::model::{Building, ElementId, Nature, Trade};
use crate::narrow_phase::Kind;
use crate::resolve::campaign::Goal;
use crate::review::matching::identity::Identity;
use crate::review::viewpoint::Viewpoint;
use crate::scene::Layout;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// An approval lapses when the clash grows by this share and by [`LEAST_GROWTH`], which is more than remeshing gives.
const GROWTH_SHARE: f64 = 0.25;
const LEAST_GROWTH: f64 = 0.01;

/// It also lapses when the two elements no longer meet within this of the place that was approved.
const FURTHEST_TRAVEL: f64 = 0.5;
/// The size of a clash that has been found but not yet measured.
pub(in crate::review) const UNMEASURED: f64 = 0.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub number: u32,
    pub status: Status,
    /// The user's own status, while an automatic one stands in for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Option<Status>,
    pub kind: Kind,
    /// When it was last seen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nature: Nature,
    /// The nature that the user has given it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overruled: Option<Nature>,
    /// Why the user has set it aside. That stands over any other nature.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aside: String,
    /// The issue that it is in whenever it is a conflict.
    #[serde(default, skip_serializing_if = "is_default")]
    pub issue: Option<u32>,
    /// For a conflict, the trade of the element that would be moved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trade: Option<Trade>,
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
    /// The point that was approved, once `point` has become another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approved_at: Option<[f64; 3]>,
    /// The nature that was approved, unless it was conflict.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approved_nature: Nature,
    /// It exists only because of a proposal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub made_here: bool,
    /// A fix has cut one of its elements into parts, and another record has the first clash of the same two.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assignee: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub due: Option<Date>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comments: Vec<Comment>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: Vec<Entry>,
    /// What other tools have added to its BCF topic.
    #[serde(default, skip_serializing_if = "is_default")]
    pub viewpoints: Vec<Viewpoint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub details: Option<Box<Details>>,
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
    pub fn new(number: u32, kind: Kind, [a, b]: [Identity; 2]) -> Self {
        Self {
            number,
            status: Status::New,
            was: None,
            kind,
            nature: Nature::Conflict,
            overruled: None,
            aside: String::new(),
            issue: None,
            trade: None,
            point: a.bounds.map_or([0.0; 3], |bounds| Identity::unflatten(&bounds).center().to_array()),
            a,
            b,
            rule: String::new(),
            limits: [0.0; 2],
            size: UNMEASURED,
            approved_as: None,
            approved_at: None,
            approved_nature: Nature::Conflict,
            made_here: false,
            extra: false,
            group: String::new(),
            title: String::new(),
            priority: String::new(),
            labels: Vec::new(),
            assignee: String::new(),
            due: None,
            comments: Vec::new(),
            history: Vec::new(),
            viewpoints: Vec::new(),
            details: None,
            first_ids: String::new(),
            elements: [None; 2],
            dormant: false,
            approximate: false,
            in_files: None,
        }
    }

    pub fn both(&self) -> Option<[ElementId; 2]> {
        Some([self.elements[0]?, self.elements[1]?])
    }

    /// The clearance that it was last found under.
    pub(in crate::review) fn clearance(&self) -> f64 {
        self.limits[1]
    }

    /// The number of its issue, if it is a conflict.
    pub fn issue_now(&self) -> Option<u32> {
        self.issue.filter(|_| self.nature == Nature::Conflict)
    }

    /// Why it is set aside, by itself or with one of its elements or their families.
    pub fn why_aside<'a>(&'a self, layout: &'a Layout) -> Option<&'a str> {
        let with_element = || layout.asides().covering(&layout.building, self.both()?).next().map(|(_, reason)| reason);
        let reason = if self.aside.is_empty() { with_element()? } else { &self.aside };
        (self.nature == Nature::Aside).then_some(reason)
    }

    /// Whether the present rules leave it out, though it has not been cleared.
    pub fn is_left_out(&self) -> bool {
        self.dormant && !self.made_here
    }

    /// Whether it is another conflict of the same issue.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.number != other.number && self.issue_now().is_some() && self.issue_now() == other.issue_now()
    }

    pub(super) fn chosen_nature(&self) -> Option<Nature> {
        if self.aside.is_empty() { self.overruled } else { Some(Nature::Aside) }
    }

    /// It as something to resolve; `None` unless it is an open conflict of a segment, a fitting or their insulation.
    pub fn goal(&self, building: &Building) -> Option<Goal> {
        Goal::new(building, self.number, self.issue_now().filter(|_| self.status.is_open())?, self.both()?)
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

    /// Gives it other identities, and keeps its key.
    pub(in crate::review) fn identify(&mut self, a: Identity, b: Identity) {
        let key = self.stable_key();
        self.a = a;
        self.b = b;
        if self.stable_key() != key {
            self.first_ids = key;
        }
    }

    /// The status that a person gave it, whatever automatic one stands over that.
    pub fn own_status(&self) -> Status {
        self.was.unwrap_or(self.status)
    }

    /// The value of each thing that can be decided.
    pub fn choices(&self) -> [Choice; 9] {
        [
            Choice::Status(self.own_status()),
            Choice::Assignee(self.assignee.clone()),
            Choice::Due(self.due),
            Choice::Group(self.group.clone()),
            Choice::Nature(self.overruled),
            Choice::Title(self.title.clone()),
            Choice::Priority(self.priority.clone()),
            Choice::Labels(self.labels.clone()),
            Choice::Aside(self.aside.clone()),
        ]
    }

    /// Sets a value without a line in the history.
    pub fn set(&mut self, choice: Choice) {
        match choice {
            Choice::Status(status) => self.set_status(status),
            Choice::Assignee(name) => self.assignee = name,
            Choice::Due(date) => self.due = date,
            Choice::Group(name) => self.group = name,
            Choice::Nature(nature) => self.overruled = nature,
            Choice::Aside(reason) => self.aside = reason,
            Choice::Title(title) => self.title = title,
            Choice::Priority(priority) => self.priority = priority,
            Choice::Labels(labels) => self.labels = labels,
            Choice::Withdrawn(_) => {}
        }
    }

    pub fn set_status(&mut self, status: Status) {
        self.status = status;
        self.was = None;
        self.approved_as = (status == Status::Approved).then_some((self.kind, self.size));
        self.approved_at = None;
        self.approved_nature = if status == Status::Approved { self.nature } else { Nature::Conflict };
    }

    /// Makes a decision and notes it in the history. Returns whether it changed anything.
    pub fn decide(&mut self, entry: Entry) -> bool {
        // To approve a clash that has outgrown its approval is news, though its own status stays.
        let renews = entry.set == Choice::Status(Status::Approved) && self.status.is_open();
        let is_news = renews || !self.choices().contains(&entry.set);
        if is_news {
            self.set(entry.set.clone());
            self.history.push(entry);
        }
        is_news
    }

    /// When a person last gave a value to the thing that `choice` is a value for.
    pub fn last_decided(&self, choice: &Choice) -> Option<Timestamp> {
        let entries = self.history.iter().filter(|entry| entry.cause != Cause::Export && entry.set.rivals(choice));
        entries.map(|entry| entry.date).max()
    }

    /// Goes to another state of itself, for undo and redo. The history grows, because a report may have gone
    /// out in between. Only an import is taken back without a trace, so that it can be made again.
    pub fn return_to(&mut self, other: &Self) {
        let imports = |record: &Self| record.history.iter().filter(|entry| entry.cause == Cause::Bcf).count();
        let is_import = imports(self) != imports(other);
        let old = std::mem::replace(self, other.clone());
        self.elements = old.elements;
        if is_import {
            return;
        }
        let changed = other.choices().into_iter().filter(|choice| !old.choices().contains(choice));
        let taken_back = old
            .comments
            .iter()
            .filter(|own| own.guid.is_empty() && other.comments.iter().all(|kept| !kept.is_same(own)));
        let undone: Vec<Choice> = changed.chain(taken_back.map(|comment| Choice::Withdrawn(comment.date))).collect();
        self.history = old.history;
        self.history.extend(undone.into_iter().map(|choice| Entry::now("", choice, Cause::Undo)));
    }

    /// Takes the clash's present kind, size and point.
    pub(in crate::review) fn measure(&mut self, kind: Kind, size: f64, point: [f64; 3]) {
        match self.approved_as {
            // A clash can be approved before its first size is in, and then that size is what was approved.
            Some(approved) if approved == (kind, UNMEASURED) => self.approved_as = Some((kind, size)),
            Some(_) if point != self.point => _ = self.approved_at.get_or_insert(self.point),
            _ => {}
        }
        self.kind = kind;
        self.size = size;
        self.point = point;
    }

    /// Puts an automatic status over the user's, or with `None` takes it off again.
    pub(in crate::review) fn overlay(&mut self, automatic: Option<Status>) {
        let own = self.own_status();
        self.status = automatic.unwrap_or(own);
        self.was = automatic.map(|_| own);
    }

    /// Whether it is approved, but now clearly worse than what was approved, hard where it was only too close,
    /// or a conflict where it was none.
    pub fn has_outgrown_approval(&self) -> bool {
        if self.nature == Nature::Conflict && self.approved_nature != Nature::Conflict {
            return true;
        }
        self.approved_as.is_some_and(|(kind, size)| {
            let worse_by = if self.kind == Kind::Clearance { size - self.size } else { self.size - size };
            if kind == self.kind { worse_by > (size * GROWTH_SHARE).max(LEAST_GROWTH) } else { kind == Kind::Clearance }
        })
    }

    /// Whether it is approved, but its elements, which have these boxes, now meet somewhere else. The point
    /// of a long clash can jump from end to end, so it is the boxes that are compared with the old point.
    pub(in crate::review) fn has_left_approved_place(&self, boxes: [Aabb; 2]) -> bool {
        let slack = FURTHEST_TRAVEL + if self.kind == Kind::Clearance { self.size } else { 0.0 };
        self.approved_at.is_some_and(|point| boxes.iter().any(|bounds| bounds.distance_to(point.into()) > slack))
    }

    pub fn has_decisions(&self) -> bool {
        let has_notes = !self.comments.is_empty() || !self.viewpoints.is_empty() || self.details.is_some();
        has_notes || !self.choices().iter().all(Choice::is_blank)
    }

    /// The same, but not for being active alone, which any clash is that outlasts an export.
    pub fn has_considered_decisions(&self) -> bool {
        let is_telling = |choice: &Choice| !choice.is_blank() && *choice != Choice::Status(Status::Active);
        !self.comments.is_empty() || self.choices().iter().any(is_telling)
    }

    /// The storey at the height of a clash. Where heights are not known, it is that of the first of its elements
    /// that has one.
    pub fn storey<'a>(&self, building: &'a Building) -> &'a str {
        let elements = || self.elements.iter().flatten().copied();
        let files: Vec<u32> = elements().map(|id| building.element(id).file).collect();
        let housed = elements().find(|&id| !building.storey_name(id).is_empty());
        let at_height = building
            .floors
            .at(self.point.into(), &files)
            .filter(|_| housed.is_none_or(|id| building.floor(id).is_some()));
        at_height.map(|floor| floor.name.as_str()).or(housed.map(|id| building.storey_name(id))).unwrap_or_default()
    }
}
