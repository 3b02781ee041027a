//! Choosing and ordering the clashes to show.

use super::filter::{Deadline, Filter, Order, Terms};
use super::issue_fields::{IssueFields, today};
use super::search::Search;
use super::severity::{severity, shared};
use crate::model::{Building, Nature, Trade};
use crate::narrow_phase::Kind;
use crate::review::meeting::Subject;
use crate::review::{Ledger, Record, Topic};
use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// What is due within this many days is due soon.
const SOON: i32 = 7;

impl Deadline {
    pub fn of(issue_fields: &IssueFields, today: Date) -> Self {
        match issue_fields.due {
            None => Self::Undated,
            Some(_) if issue_fields.is_overdue(today) => Self::Overdue,
            Some(due) if due < today => Self::Settled,
            Some(due) if (due - today).get_days() <= SOON => Self::Soon,
            Some(_) => Self::Later,
        }
    }
}

impl Terms {
    fn are_met_by(&self, issue_fields: &IssueFields, today: Date) -> bool {
        let IssueFields { owners, priority, labels, .. } = issue_fields;
        let has_owner = |name: &String| owners.contains(&name.as_str()) || (name.is_empty() && owners.is_empty());
        let has_label = |label: &String| labels.contains(label) || (label.is_empty() && labels.is_empty());
        self.owner.as_ref().is_none_or(has_owner)
            && self.label.as_ref().is_none_or(has_label)
            && self.priority.as_ref().is_none_or(|wanted| wanted == priority)
            && self.deadline.is_none_or(|wanted| wanted == Deadline::of(issue_fields, today))
    }
}

impl Filter {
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
        let search = Search::new(&self.search);
        let today = today();
        let passes = |topic: &Topic| {
            (self.statuses.is_empty() || self.statuses.contains(&topic.standing()))
                && (!self.only_agenda || ledger.meeting.agenda.contains(&Subject::Issue(topic.number)))
                && self.terms.are_met_by(&IssueFields::of_topic(topic), today)
                && search.finds_topic(topic)
        };
        (0..ledger.topics.len()).filter(|&index| passes(&ledger.topics[index])).collect()
    }

    /// The indices of the records to show, in order.
    pub fn apply(&self, ledger: &Ledger, building: &Building) -> Vec<usize> {
        let is_found = Search::new(&self.search).test(ledger, building, self.units);
        let has_terms = self.terms != Terms::default();
        let issues = if has_terms { fields_of_issues(ledger) } else { FxHashMap::default() };
        let today = today();
        let meets_terms = |record: &Record| {
            let own = IssueFields::of(ledger, &[record]);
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
            let elements = record.live.elements.map(|id| id.map(|id| building.element(id)));
            !record.live.dormant
                && self.nature.is_none_or(|nature| nature == record.seen.nature)
                && (self.least_size == 0.0 || shared(building, record) >= self.least_size)
                && (record.live.approximate || !self.only_approximate)
                && (self.kinds.is_empty() || self.kinds.contains(&record.seen.kind))
                && (self.statuses.is_empty() || self.statuses.contains(&record.status))
                && self.rule.as_ref().is_none_or(|rule| *rule == record.seen.rule)
                && self.storey.as_ref().is_none_or(|storey| storey == record.storey(building))
                && self.room.as_ref().is_none_or(|room| room == record.room(building))
                && fit_either_way(elements.map(|element| Some(element?.trade)), self.trades)
                && fit_either_way(elements.map(|element| Some(element?.file)), self.files)
                && (!self.only_agenda || is_on_agenda(record))
                && (!has_terms || meets_terms(record))
                && is_found(record)
        };
        let mut shown: Vec<usize> = (0..ledger.records.len()).into_par_iter().filter(passes).collect();
        if self.order.is_worst_first() {
            shown.par_sort_by_cached_key(|&index| {
                let record = &ledger.records[index];
                (record.seen.nature, std::cmp::Reverse(severity(building, [record]).to_bits()))
            });
            return shown;
        }
        let size =
            |record: &Record| shared(building, record) * if record.seen.kind == Kind::Clearance { 1.0 } else { -1.0 };
        shown.par_sort_by(|&i, &j| {
            let (a, b) = (&ledger.records[i], &ledger.records[j]);
            match self.order {
                Order::Size => size(a).total_cmp(&size(b)),
                Order::Status => a.status.cmp(&b.status),
                Order::Storey => {
                    let [a, b] = [a, b].map(|record| building.floors.sort_key(record.storey(building)));
                    a.cmp(&b)
                }
                Order::Name => a.a.label().cmp(b.a.label()),
                Order::Rule => a.seen.rule.cmp(&b.seen.rule),
                _ => i.cmp(&j),
            }
        });
        shown
    }
}

/// By number.
pub fn fields_of_issues(ledger: &Ledger) -> FxHashMap<u32, IssueFields<'_>> {
    ledger.by_issue().into_iter().map(|(number, records)| (number, IssueFields::of(ledger, &records))).collect()
}

fn fit_either_way<T: Copy + PartialEq>([a, b]: [Option<T>; 2], wanted: [Option<T>; 2]) -> bool {
    let fit = |own: [Option<T>; 2]| own.into_iter().zip(wanted).all(|(own, wanted)| wanted.is_none() || own == wanted);
    fit([a, b]) || fit([b, a])
}

/// The open clashes of one nature, or of any, by the trades of their two elements. It is symmetric.
pub fn trade_matrix(
    ledger: &Ledger,
    building: &Building,
    nature: Option<Nature>,
) -> [[usize; Trade::ALL.len()]; Trade::ALL.len()] {
    let mut counts = [[0; Trade::ALL.len()]; Trade::ALL.len()];
    let open = ledger
        .listed()
        .filter(|(_, record)| record.status.is_open() && nature.is_none_or(|nature| nature == record.seen.nature));
    for both in open.filter_map(|(_, record)| record.both()) {
        let [a, b] = both.map(|id| building.element(id).trade as usize);
        counts[a][b] += 1;
        counts[b][a] = counts[a][b];
    }
    counts
}
