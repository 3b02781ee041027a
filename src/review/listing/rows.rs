//! One list of groups of clashes and of topics, for the window and for every export.

use super::filter::{Deadline, Filter, Order};
use super::groups::{self, Group, Grouping};
use super::issue_fields::{IssueFields, comments_on, today, urgency};
use crate::model::{Building, Nature};
use crate::review::meeting::{Holder, SavedView, Subject};
use crate::review::openings::Entry;
use crate::review::{Comment, Ledger, Record, Topic};
use crate::words::counted;
use jiff::civil::Date;
use rustc_hash::FxHashSet;

#[derive(Clone, Debug)]
pub enum Item {
    Clashes(Group),
    /// An index into [`Ledger::topics`].
    Topic(usize),
}

/// Some of a ledger's records and topics, by index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    pub records: Vec<usize>,
    pub topics: Vec<usize>,
    /// How its items are put in order.
    pub order: Order,
    /// They were picked one by one, so only their own openings and fixes go with them.
    pub is_picked: bool,
}

impl Item {
    pub fn group(&self) -> Option<&Group> {
        if let Self::Clashes(group) = self { Some(group) } else { None }
    }

    pub fn topic<'a>(&self, ledger: &'a Ledger) -> Option<&'a Topic> {
        if let Self::Topic(index) = self { Some(&ledger.topics[*index]) } else { None }
    }

    pub fn indices(&self) -> &[usize] {
        self.group().map(|group| &group.records[..]).unwrap_or_default()
    }

    pub fn records<'a>(&self, ledger: &'a Ledger) -> Vec<&'a Record> {
        self.indices().iter().map(|&index| &ledger.records[index]).collect()
    }

    /// Its number, if it is an issue.
    pub fn issue(&self, ledger: &Ledger) -> Option<u32> {
        match self {
            Self::Clashes(group) => group.issue,
            Self::Topic(index) => Some(ledger.topics[*index].number),
        }
    }

    /// What stands for it on an agenda. For a group of several issues, that is the first.
    pub fn subject(&self, ledger: &Ledger) -> Subject {
        match self {
            Self::Clashes(group) => Subject::around(&ledger.records[group.records[0]]),
            Self::Topic(index) => Subject::Issue(ledger.topics[*index].number),
        }
    }

    pub fn title<'a>(&'a self, ledger: &'a Ledger) -> &'a str {
        match self {
            Self::Clashes(group) => &group.title,
            Self::Topic(index) => &ledger.topics[*index].title,
        }
    }

    pub fn issue_fields<'a>(&self, ledger: &'a Ledger) -> IssueFields<'a> {
        match self {
            Self::Clashes(_) => IssueFields::of(ledger, &self.records(ledger)),
            Self::Topic(index) => IssueFields::of_topic(&ledger.topics[*index]),
        }
    }

    pub fn comments(&self, ledger: &Ledger) -> Vec<Comment> {
        match self {
            Self::Clashes(_) => comments_on(&self.records(ledger)),
            Self::Topic(index) => ledger.topics[*index].comments.clone(),
        }
    }

    /// The view that it was left in, and who holds the marks for that. A conflict that has none has its issue's.
    pub fn view<'a>(&self, ledger: &'a Ledger) -> Option<(&'a SavedView, Holder)> {
        let own = self.group().filter(|group| group.issue.is_none());
        let own = own.map(|group| Subject::Clash(ledger.records[group.records[0]].number));
        let mut subjects = own.into_iter().chain([ledger.lender_of_view(self.subject(ledger))]);
        subjects.find_map(|subject| Some((ledger.view_of(subject)?, Holder::Subject(subject))))
    }

    /// What it stands under. Empty if the grouping has no headings.
    pub fn heading(&self, ledger: &Ledger, grouping: Grouping, today: Date) -> String {
        if !grouping.has_headings() {
            return String::new();
        }
        let issue_fields = self.issue_fields(ledger);
        let (words, if_none) = match grouping {
            Grouping::Owner => (issue_fields.owner(), "No owner"),
            Grouping::Priority => (issue_fields.priority.into(), "No priority"),
            Grouping::Label => (issue_fields.labels.join(", "), "No label"),
            _ => return Deadline::of(&issue_fields, today).name().into(),
        };
        if words.is_empty() { if_none.into() } else { words }
    }
}

impl Scope {
    pub fn all(ledger: &Ledger) -> Self {
        Self {
            records: ledger.listed().map(|(index, _)| index).collect(),
            topics: (0..ledger.topics.len()).collect(),
            ..Self::default()
        }
    }

    pub fn filtered(ledger: &Ledger, building: &Building, filter: &Filter) -> Self {
        Self {
            records: filter.apply(ledger, building),
            topics: filter.topics(ledger),
            order: filter.order,
            is_picked: filter.only_agenda,
        }
    }

    pub fn agenda(ledger: &Ledger, building: &Building) -> Self {
        Self::filtered(ledger, building, &Filter { only_agenda: true, order: Order::Agenda, ..Filter::default() })
    }

    pub fn of(ledger: &Ledger, subjects: &[Subject]) -> Self {
        let mut records: Vec<usize> = subjects.iter().flat_map(|subject| subject.records(ledger)).collect();
        records.sort_unstable();
        records.dedup();
        let is_wanted = |&index: &usize| subjects.contains(&Subject::Issue(ledger.topics[index].number));
        Self {
            records,
            topics: (0..ledger.topics.len()).filter(is_wanted).collect(),
            order: Order::Number,
            is_picked: true,
        }
    }

    /// The same clashes and topics, worst first and gathered into patterns.
    pub fn by_pattern(&self, ledger: &Ledger, building: &Building) -> Vec<Item> {
        Self { order: Order::Severity, ..self.clone() }.items(ledger, building, Grouping::Pattern)
    }

    /// Such as `12 clashes`, or with none of those `2 issues`.
    pub fn in_words(&self) -> String {
        match self.records.len() {
            0 if !self.topics.is_empty() => counted(self.topics.len(), "issue"),
            count => counted(count, "clash"),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.topics.is_empty()
    }

    /// The numbers of its clashes.
    pub fn numbers(&self, ledger: &Ledger) -> FxHashSet<u32> {
        self.records.iter().map(|&index| ledger.records[index].number).collect()
    }

    /// Leaves the openings that go with it.
    pub fn narrow(&self, entries: &mut Vec<Entry>, ledger: &Ledger) {
        if self.is_picked {
            let own = self.numbers(ledger);
            entries.retain(|entry| {
                let penetrations = entry.records.iter().map(|&index| &ledger.records[index].number);
                penetrations.chain(&entry.conflicts).any(|number| own.contains(number))
            });
        }
    }

    /// Topics follow the groups, unless the order or the grouping is one that they have a value for.
    pub fn items(&self, ledger: &Ledger, building: &Building, grouping: Grouping) -> Vec<Item> {
        // Beside patterns, the clashes that are in no issue are gathered by their families.
        let is_gathered = |index: &usize| {
            grouping == Grouping::Pattern
                && ledger.records[*index].issue_now().is_none()
                && ledger.records[*index].decided.group.is_empty()
        };
        let (others, records): (Vec<usize>, Vec<usize>) = self.records.iter().copied().partition(is_gathered);
        let mut groups = groups::group(ledger, building, records, grouping);
        for nature in Nature::ALL {
            let own = others.iter().copied().filter(|&index| ledger.records[index].seen.nature == nature);
            groups.extend(groups::group(ledger, building, own, Grouping::Families));
        }
        if grouping.is_by_issue() && self.order.is_worst_first() {
            groups::sort_worst_first(&mut groups, ledger, building);
            // A pattern has no one owner, date or the like to be put in order by.
            if grouping == Grouping::Pattern && self.order == Order::Severity {
                groups = groups::gather_patterns(groups, ledger, building);
                groups::sort_worst_first(&mut groups, ledger, building);
            }
            groups.sort_by_key(|group| group.members(ledger).all(|record| record.issue_now().is_none()));
        }
        let topics = self.topics.iter().map(|&index| Item::Topic(index));
        let mut items: Vec<Item> = groups.into_iter().map(Item::Clashes).chain(topics).collect();
        if grouping.is_by_issue() && self.order == Order::Number {
            items.sort_by_key(|item| item.subject(ledger));
        }
        sort(&mut items, ledger, self.order);
        match grouping {
            Grouping::Owner => sort(&mut items, ledger, Order::Owner),
            Grouping::Priority => sort(&mut items, ledger, Order::Priority),
            Grouping::Label => sort(&mut items, ledger, Order::Label),
            Grouping::Due => {
                let today = today();
                items.sort_by_cached_key(|item| Deadline::of(&item.issue_fields(ledger), today));
            }
            _ => {}
        }
        items
    }
}

/// Equals keep their order, and those without a value go last.
fn sort(items: &mut [Item], ledger: &Ledger, order: Order) {
    let by_words = |words: String| (words.is_empty(), words.to_lowercase(), words);
    match order {
        Order::Priority => items.sort_by_cached_key(|item| {
            let priority = item.issue_fields(ledger).priority;
            (urgency(priority), by_words(priority.into()))
        }),
        Order::Owner => items.sort_by_cached_key(|item| by_words(item.issue_fields(ledger).owner())),
        Order::Label => items.sort_by_cached_key(|item| by_words(item.issue_fields(ledger).labels.join(", "))),
        Order::Title => items.sort_by_cached_key(|item| by_words(item.title(ledger).into())),
        Order::Due => items.sort_by_cached_key(|item| item.issue_fields(ledger).due.unwrap_or(Date::MAX)),
        Order::Status => items.sort_by_cached_key(|item| item.issue_fields(ledger).status),
        Order::Agenda => items.sort_by_cached_key(|item| {
            let alone = item.records(ledger).into_iter().map(|record| Subject::Clash(record.number));
            let places =
                alone.chain([item.subject(ledger)]).filter_map(|subject| ledger.meeting.place_on_agenda(subject));
            places.min().unwrap_or(usize::MAX)
        }),
        _ => {}
    }
}
