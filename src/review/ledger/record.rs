//! What is remembered about one clash.

use super::approval::Approval;
use super::comment::Comment;
use super::decided::Decided;
use super::heading::Heading;
use super::history::{Cause, Choice, Entry};
use super::seen::{Seen, UNMEASURED};
use super::status::Status;
use super::topic::Details;
use crate::geometry::Obb;
use crate::model::rules::Keep;
use crate::model::{Building, ElementId, Nature};
use crate::narrow_phase::Kind;
use crate::resolve::batch::Goal;
use crate::review::matching::identity::Identity;
use crate::review::viewpoint::Viewpoint;
use crate::scene::Layout;
use jiff::civil::Date;

/// `formats::project` has its form in the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub number: u32,
    pub a: Identity,
    pub b: Identity,
    /// The key of its BCF topics: the elements' ids when it was first seen. Empty while those are still their ids.
    pub first_ids: String,
    /// The number of the issue that it is in whenever it is a conflict.
    pub issue: Option<u32>,
    pub status: Status,
    /// The user's own status, while an automatic one stands in for it.
    pub was: Option<Status>,
    /// It is no clash of the design. A proposal made it, or a model's wrong place, or a model that was there twice.
    pub made_here: bool,
    /// A fix has cut one of its elements into parts, and another record has the first clash of the same two.
    pub extra: bool,
    pub seen: Seen,
    pub decided: Decisions,
    pub live: Live,
}

/// What people have said about a clash, besides its status.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decisions {
    /// While their status is approved.
    pub approval: Option<Approval>,
    /// The nature that they have given it.
    pub overruled: Option<Nature>,
    /// Why they have set it aside. That stands over any other nature.
    pub aside: String,
    pub group: String,
    /// Blank for a conflict, which has that of its issue.
    pub heading: Heading,
    pub assignee: String,
    pub due: Option<Date>,
    pub comments: Vec<Comment>,
    /// Oldest first.
    pub history: Vec<Entry>,
    /// What other tools have added to its BCF topic.
    pub viewpoints: Vec<Viewpoint>,
    pub details: Option<Box<Details>>,
}

/// How a record stands in the open building. None of it is saved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Live {
    /// A and B, where they are found.
    pub elements: [Option<ElementId>; 2],
    /// The present rules do not report it, though its elements have not changed. It keeps its number
    /// and decisions, but is not listed.
    pub dormant: bool,
    /// Its verdict rests on the inferred inside of an open mesh.
    pub approximate: bool,
    /// Whether the elements clash as their files have them, once that has been tested.
    pub(super) in_files: Option<bool>,
    pub(super) hole_test: Option<Box<HoleTest>>,
}

/// Whether an approval covered the hole when the elements had these boxes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct HoleTest {
    pub approval: Approval,
    pub boxes: [Obb; 2],
    pub is_covered: bool,
}

impl Decided for Record {
    fn choices(&self) -> Vec<Choice> {
        let Decisions { assignee, due, group, overruled, aside, heading, .. } = &self.decided;
        let own = [
            Choice::Status(self.own_status()),
            Choice::Assignee(assignee.clone()),
            Choice::Due(*due),
            Choice::Group(group.clone()),
            Choice::Nature(*overruled),
            Choice::Aside(aside.clone()),
        ];
        own.into_iter().chain(heading.choices()).collect()
    }

    fn set(&mut self, choice: Choice) {
        match choice {
            Choice::Status(status) => self.set_status(status),
            Choice::Assignee(name) => self.decided.assignee = name,
            Choice::Due(date) => self.decided.due = date,
            Choice::Group(name) => self.decided.group = name,
            Choice::Nature(nature) => self.decided.overruled = nature,
            Choice::Aside(reason) => self.decided.aside = reason,
            Choice::Title(_) | Choice::Priority(_) | Choice::Labels(_) => self.decided.heading.set(choice),
            Choice::Withdrawn(_) => {}
        }
    }

    fn history(&self) -> &[Entry] {
        &self.decided.history
    }

    fn history_mut(&mut self) -> &mut Vec<Entry> {
        &mut self.decided.history
    }

    /// To approve a clash whose approval has lapsed is news, though its own status stays.
    fn is_news(&self, choice: &Choice) -> bool {
        (*choice == Choice::Status(Status::Approved) && self.status.is_open()) || !self.choices().contains(choice)
    }
}

impl Record {
    pub fn new(number: u32, kind: Kind, [a, b]: [Identity; 2]) -> Self {
        let point = a.bounds.map_or([0.0; 3], |bounds| Identity::unflatten(&bounds).center().to_array());
        Self {
            number,
            a,
            b,
            first_ids: String::new(),
            issue: None,
            status: Status::New,
            was: None,
            made_here: false,
            extra: false,
            seen: Seen {
                kind,
                nature: Nature::Conflict,
                trade: None,
                rule: String::new(),
                limits: [0.0; 2],
                keeps: Keep::AllRound,
                size: UNMEASURED,
                point,
                old_boxes: None,
            },
            decided: Decisions::default(),
            live: Live::default(),
        }
    }

    pub fn both(&self) -> Option<[ElementId; 2]> {
        Some([self.live.elements[0]?, self.live.elements[1]?])
    }

    /// The clearance that it was last found under.
    pub(in crate::review) fn clearance(&self) -> f64 {
        self.seen.limits[1]
    }

    /// The number of its issue, if it is a conflict.
    pub fn issue_now(&self) -> Option<u32> {
        if self.seen.nature == Nature::Conflict { self.issue } else { None }
    }

    /// Why it is set aside, by itself or with one of its elements or their families.
    pub fn why_aside<'a>(&'a self, layout: &'a Layout) -> Option<&'a str> {
        let with_element = || layout.asides().covering(&layout.building, self.both()?).next().map(|(_, reason)| reason);
        let reason = if self.decided.aside.is_empty() { with_element()? } else { &self.decided.aside };
        (self.seen.nature == Nature::Aside).then_some(reason)
    }

    /// Whether the present rules leave it out, though it has not been cleared.
    pub fn is_left_out(&self) -> bool {
        self.live.dormant && !self.made_here
    }

    /// Whether it is another conflict of the same issue.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.number != other.number && self.issue_now().is_some() && self.issue_now() == other.issue_now()
    }

    pub(super) fn chosen_nature(&self) -> Option<Nature> {
        if self.decided.aside.is_empty() { self.decided.overruled } else { Some(Nature::Aside) }
    }

    /// It as something to resolve; `None` unless it is an open conflict of a segment, a fitting or their insulation.
    pub fn goal(&self, building: &Building) -> Option<Goal> {
        if !self.status.is_open() {
            return None;
        }
        Goal::new(building, self.number, self.issue_now()?, self.both()?)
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

    pub fn set_status(&mut self, status: Status) {
        self.status = status;
        self.was = None;
        self.decided.approval = (status == Status::Approved).then(|| Approval::of(&self.seen));
    }

    /// Goes to another state of itself, for undo and redo.
    pub fn return_to(&mut self, other: &Self) {
        let old = std::mem::replace(self, other.clone());
        self.live.elements = old.live.elements;
        if !self.note_undoing(&old) {
            return;
        }
        for comment in old.decided.comments.iter().filter(|own| own.guid.is_empty()) {
            if other.decided.comments.iter().all(|kept| !kept.is_same(comment)) {
                self.decided.history.push(Entry::now("", Choice::Withdrawn(comment.date), Cause::Undo));
            }
        }
    }

    /// Takes the clash's present kind, size and point.
    pub(in crate::review) fn measure(&mut self, kind: Kind, size: f64, point: [f64; 3]) {
        // A clash can be approved before its first size is in, and then that size is what was approved.
        if let Some(approval) = &mut self.decided.approval
            && (approval.kind, approval.size, self.seen.size) == (kind, UNMEASURED, UNMEASURED)
        {
            approval.size = size;
            approval.point = point;
        }
        self.seen.kind = kind;
        self.seen.size = size;
        self.seen.point = point;
    }

    /// Puts an automatic status over the user's, or with `None` takes it off again.
    pub(in crate::review) fn overlay(&mut self, automatic: Option<Status>) {
        let own = self.own_status();
        self.status = automatic.unwrap_or(own);
        self.was = automatic.map(|_| own);
    }

    pub fn has_decisions(&self) -> bool {
        let has_notes =
            !self.decided.comments.is_empty() || !self.decided.viewpoints.is_empty() || self.decided.details.is_some();
        has_notes || !self.choices().iter().all(Choice::is_blank)
    }

    /// The same, but not for being active alone, which any clash is that outlasts an export.
    pub fn has_considered_decisions(&self) -> bool {
        let is_telling = |choice: &Choice| !choice.is_blank() && *choice != Choice::Status(Status::Active);
        !self.decided.comments.is_empty() || self.choices().iter().any(is_telling)
    }

    /// Whether all that it has came with an export, such as the owner of its issue.
    pub(super) fn is_untouched(&self) -> bool {
        let Decisions { history, comments, .. } = &self.decided;
        let is_inherited =
            !history.is_empty() && history.iter().all(|entry| entry.cause == Cause::Export && entry.set.is_duty());
        !self.has_considered_decisions() || (is_inherited && comments.is_empty())
    }

    /// The storey at the height of a clash. Where heights are not known, it is that of the first of its elements
    /// that has one.
    pub fn storey<'a>(&self, building: &'a Building) -> &'a str {
        let mut storeys = self.live.elements.iter().flatten().map(|&id| building.storey_name(id));
        let at_height = building.floors.at(self.seen.point.into()).map(|floor| floor.name.as_str());
        at_height.or_else(|| storeys.find(|name| !name.is_empty())).unwrap_or_default()
    }

    /// Empty outside every room.
    pub fn room<'a>(&self, building: &'a Building) -> &'a str {
        building.room_name(self.seen.point.into())
    }
}
