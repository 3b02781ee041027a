//! Choosing and ordering the clashes to show.

use super::meeting::Subject;
use super::particulars::{Particulars, today};
use super::severity::{severity, shared};
use super::{Ledger, Record, Status, Topic, groups};
use crate::model::naming::noun;
use crate::model::pattern::Pattern;
use crate::model::{Building, Nature, Trade};
use crate::narrow_phase::Kind;
use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// What is due within this many days is due soon.
const SOON: i32 = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    /// Conflicts first. Groups are put in this order as wholes.
    #[default]
    Severity,
    Number,
    /// Most shared first, then closest first.
    Size,
    Status,
    Storey,
    Name,
    Rule,
    /// This and the following order rows as wholes, and are the worst first among equals.
    Priority,
    Owner,
    Due,
    Title,
    Label,
    Agenda,
}

impl Order {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it goes by what people have decided, and not by the clashes themselves.
    pub fn is_by_particulars(self) -> bool {
        self != Self::Severity && self.is_worst_first()
    }

    /// Whether rows begin in the order of severity.
    pub fn is_worst_first(self) -> bool {
        !matches!(self, Self::Number | Self::Size | Self::Status | Self::Storey | Self::Name | Self::Rule)
    }
}

/// Where a due date lies from today.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deadline {
    Overdue,
    Soon,
    Later,
    /// The date has passed, and so has the need.
    Settled,
    Undated,
}

impl Deadline {
    pub const ALL: [Self; 5] = [Self::Overdue, Self::Soon, Self::Later, Self::Settled, Self::Undated];

    pub fn of(particulars: &Particulars, today: Date) -> Self {
        match particulars.due {
            None => Self::Undated,
            Some(_) if particulars.is_overdue(today) => Self::Overdue,
            Some(due) if due < today => Self::Settled,
            Some(due) if (due - today).get_days() <= SOON => Self::Soon,
            Some(_) => Self::Later,
        }
    }

    pub fn name(self) -> &'static str {
        ["Overdue", "Due within a week", "Due later", "Past and settled", "No due date"][self as usize]
    }
}

/// What a filter asks of the decisions about an issue. An empty name asks for those that have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    pub owner: Option<String>,
    pub priority: Option<String>,
    pub label: Option<String>,
    pub deadline: Option<Deadline>,
}

impl Terms {
    fn are_met_by(&self, particulars: &Particulars, today: Date) -> bool {
        let Particulars { owners, priority, labels, .. } = particulars;
        let has_owner = |name: &String| owners.contains(&name.as_str()) || (name.is_empty() && owners.is_empty());
        let has_label = |label: &String| labels.contains(label) || (label.is_empty() && labels.is_empty());
        self.owner.as_ref().is_none_or(has_owner)
            && self.label.as_ref().is_none_or(has_label)
            && self.priority.as_ref().is_none_or(|wanted| wanted == priority)
            && self.deadline.is_none_or(|wanted| wanted == Deadline::of(particulars, today))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedFilter {
    pub name: String,
    filter: Filter,
    /// The keys of the filter's files.
    #[serde(default)]
    models: [Option<String>; 2],
}

impl SavedFilter {
    pub fn new(name: &str, filter: &Filter, building: &Building) -> Self {
        let models = filter.files.map(|file| Some(building.files.get(file? as usize)?.key.clone()));
        Self { name: name.into(), filter: Filter { files: [None; 2], ..filter.clone() }, models }
    }

    /// A model that has left the project no longer narrows it.
    pub fn filter(&self, building: &Building) -> Filter {
        let index =
            |key: &String| (0..).zip(&building.files).find(|(_, file)| file.key == *key).map(|(index, _)| index);
        Filter { files: self.models.each_ref().map(|key| index(key.as_ref()?)), ..self.filter.clone() }
    }
}

/// An empty list or a `None` lets everything through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Words that must all appear in the names, ids, number, title, labels, assignee, group or comments.
    pub search: String,
    pub nature: Option<Nature>,
    pub rule: Option<String>,
    pub storey: Option<String>,
    pub kinds: Vec<Kind>,
    pub statuses: Vec<Status>,
    /// One element is of the first trade and the other of the second.
    pub trades: [Option<Trade>; 2],
    /// The same for their files.
    #[serde(skip)]
    pub files: [Option<u32>; 2],
    pub least_size: f64,
    pub only_approximate: bool,
    pub terms: Terms,
    pub only_agenda: bool,
    pub order: Order,
}

impl Filter {
    /// With the same nature and order, and nothing else.
    pub fn cleared(&self) -> Self {
        Self { nature: self.nature, order: self.order, ..Self::default() }
    }

    pub fn is_narrowed(&self) -> bool {
        *self != self.cleared()
    }

    /// The indices of the topics to show. They stand among the conflicts, and fail whatever is asked of elements.
    pub fn topics(&self, ledger: &Ledger) -> Vec<usize> {
        let of_any_issue = Self {
            search: self.search.clone(),
            nature: self.nature.filter(|&nature| nature == Nature::Conflict),
            statuses: self.statuses.clone(),
            terms: self.terms.clone(),
            only_agenda: self.only_agenda,
            ..self.cleared()
        };
        if *self != of_any_issue {
            return Vec::new();
        }
        let words: Vec<Pattern> = self.search.split_whitespace().map(Pattern::part).collect();
        let mentions = |topic: &Topic, word: &Pattern| {
            let comments = topic.comments.iter().map(|comment| &comment.text);
            let texts = [&topic.title, &topic.description, &topic.assignee].into_iter().chain(&topic.details.labels);
            texts.chain(comments).any(|text| word.matches(text)) || self.search.trim() == topic.number.to_string()
        };
        let today = today();
        let passes = |topic: &Topic| {
            (self.statuses.is_empty() || self.statuses.contains(&topic.standing()))
                && (!self.only_agenda || ledger.meeting.agenda.contains(&Subject::Issue(topic.number)))
                && self.terms.are_met_by(&Particulars::of_topic(topic), today)
                && words.iter().all(|word| mentions(topic, word))
        };
        (0..ledger.topics.len()).filter(|&index| passes(&ledger.topics[index])).collect()
    }

    /// The indices of the records to show, in order.
    pub fn apply(&self, ledger: &Ledger, building: &Building) -> Vec<usize> {
        let words: Vec<Pattern> = self.search.split_whitespace().map(Pattern::part).collect();
        let mentions = |record: &Record, word: &Pattern| {
            let of_elements =
                [&record.a, &record.b].into_iter().flat_map(|side| [&side.name, &side.id, &side.tag, &side.class]);
            let mut texts = of_elements
                .chain([&record.assignee, &record.group, &record.title])
                .chain(&record.labels)
                .chain(record.comments.iter().map(|comment| &comment.text));
            let nouns = || record.elements.iter().flatten().any(|&id| word.matches(&noun(building, id)));
            let is_issue = || record.issue_now().is_some_and(|issue| self.search.trim() == issue.to_string());
            texts.any(|text| word.matches(text))
                || word.matches(&format!("#{}", record.number))
                || is_issue()
                || nouns()
        };
        let has_terms = self.terms != Terms::default();
        let issues = if has_terms { particulars_of_issues(ledger) } else { FxHashMap::default() };
        let today = today();
        let meets_terms = |record: &Record| {
            let own = Particulars::of(ledger, &[record]);
            match record.issue_now().and_then(|number| issues.get(&number)) {
                Some(issue) => self.terms.are_met_by(&own.within(issue), today),
                None => self.terms.are_met_by(&own, today),
            }
        };
        let agenda: FxHashSet<Subject> = ledger.meeting.agenda.iter().copied().collect();
        let is_on_agenda = |record: &Record| {
            agenda.contains(&Subject::around(record)) || agenda.contains(&Subject::Clash(record.number))
        };
        let passes = |&index: &usize| {
            let record = &ledger.records[index];
            let elements = record.elements.map(|id| id.map(|id| building.element(id)));
            !record.dormant
                && self.nature.is_none_or(|nature| nature == record.nature)
                && (self.least_size == 0.0 || shared(building, record) >= self.least_size)
                && (record.approximate || !self.only_approximate)
                && (self.kinds.is_empty() || self.kinds.contains(&record.kind))
                && (self.statuses.is_empty() || self.statuses.contains(&record.status))
                && self.rule.as_ref().is_none_or(|rule| *rule == record.rule)
                && self.storey.as_ref().is_none_or(|storey| storey == groups::storey(building, record))
                && fit_either_way(elements.map(|element| Some(element?.trade)), self.trades)
                && fit_either_way(elements.map(|element| Some(element?.file)), self.files)
                && (!self.only_agenda || is_on_agenda(record))
                && (!has_terms || meets_terms(record))
                && words.iter().all(|word| mentions(record, word))
        };
        let mut shown: Vec<usize> = (0..ledger.records.len()).into_par_iter().filter(passes).collect();
        if self.order.is_worst_first() {
            shown.par_sort_by_cached_key(|&index| {
                let record = &ledger.records[index];
                (record.nature, std::cmp::Reverse(severity(building, [record]).to_bits()))
            });
            return shown;
        }
        let size = |record: &Record| shared(building, record) * if record.kind == Kind::Clearance { 1.0 } else { -1.0 };
        shown.par_sort_by(|&i, &j| {
            let (a, b) = (&ledger.records[i], &ledger.records[j]);
            match self.order {
                Order::Size => size(a).total_cmp(&size(b)),
                Order::Status => a.status.cmp(&b.status),
                Order::Storey => {
                    let [a, b] = [a, b].map(|record| building.floors.sort_key(groups::storey(building, record)));
                    a.cmp(&b)
                }
                Order::Name => a.a.label().cmp(b.a.label()),
                Order::Rule => a.rule.cmp(&b.rule),
                _ => i.cmp(&j),
            }
        });
        shown
    }
}

/// By number.
pub fn particulars_of_issues(ledger: &Ledger) -> FxHashMap<u32, Particulars<'_>> {
    let mut members = FxHashMap::<u32, Vec<&Record>>::default();
    for (_, record) in ledger.listed() {
        if let Some(number) = record.issue_now() {
            members.entry(number).or_default().push(record);
        }
    }
    members.into_iter().map(|(number, records)| (number, Particulars::of(ledger, &records))).collect()
}

fn fit_either_way<T: Copy + PartialEq>([a, b]: [Option<T>; 2], wanted: [Option<T>; 2]) -> bool {
    let fit = |own: [Option<T>; 2]| own.into_iter().zip(wanted).all(|(own, wanted)| wanted.is_none() || own == wanted);
    fit([a, b]) || fit([b, a])
}

/// Open conflicts by the trades of their two elements. It is symmetric.
pub fn trade_matrix(ledger: &Ledger, building: &Building) -> [[usize; Trade::ALL.len()]; Trade::ALL.len()] {
    let mut counts = [[0; Trade::ALL.len()]; Trade::ALL.len()];
    let open = ledger.listed().filter(|(_, record)| record.status.is_open() && record.nature == Nature::Conflict);
    for both in open.filter_map(|(_, record)| record.both()) {
        let [a, b] = both.map(|id| building.element(id).trade as usize);
        counts[a][b] += 1;
        counts[b][a] = counts[a][b];
    }
    counts
}
