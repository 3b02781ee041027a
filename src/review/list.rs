//! Choosing and ordering the clashes to show.

use super::severity::{severity, shared};
use super::{Ledger, Record, Status, groups};
use crate::model::naming::noun;
use crate::model::pattern::Pattern;
use crate::model::{Building, Nature, Trade};
use crate::narrow_phase::Kind;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
}

impl Order {
    pub const ALL: [Self; 7] =
        [Self::Severity, Self::Number, Self::Size, Self::Status, Self::Storey, Self::Name, Self::Rule];

    pub fn name(self) -> &'static str {
        ["severity", "number", "size", "status", "storey", "name", "rule"][self as usize]
    }
}

/// An empty list or a `None` lets everything through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Words that must all appear in the names, ids, number, assignee, group or comments.
    pub search: String,
    pub nature: Option<Nature>,
    pub rule: Option<String>,
    pub storey: Option<String>,
    pub kinds: Vec<Kind>,
    pub statuses: Vec<Status>,
    /// One element is of the first trade and the other of the second.
    pub trades: [Option<Trade>; 2],
    /// The same for their files.
    pub files: [Option<u32>; 2],
    pub least_size: f64,
    pub only_approximate: bool,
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

    /// The indices of the records to show, in order.
    pub fn apply(&self, ledger: &Ledger, building: &Building) -> Vec<usize> {
        let words: Vec<Pattern> = self.search.split_whitespace().map(Pattern::part).collect();
        let mentions = |record: &Record, word: &Pattern| {
            let of_elements =
                [&record.a, &record.b].into_iter().flat_map(|side| [&side.name, &side.id, &side.tag, &side.class]);
            let mut texts = of_elements
                .chain([&record.assignee, &record.group])
                .chain(record.comments.iter().map(|comment| &comment.text));
            let nouns = || record.elements.iter().flatten().any(|&id| word.matches(&noun(building, id)));
            let is_issue = || record.issue_now().is_some_and(|issue| self.search.trim() == issue.to_string());
            texts.any(|text| word.matches(text))
                || word.matches(&format!("#{}", record.number))
                || is_issue()
                || nouns()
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
                && words.iter().all(|word| mentions(record, word))
        };
        let mut shown: Vec<usize> = (0..ledger.records.len()).into_par_iter().filter(passes).collect();
        if self.order == Order::Severity {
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
                Order::Number | Order::Severity => i.cmp(&j),
                Order::Size => size(a).total_cmp(&size(b)),
                Order::Status => a.status.cmp(&b.status),
                Order::Storey => {
                    let [a, b] = [a, b].map(|record| building.floors.sort_key(groups::storey(building, record)));
                    a.cmp(&b)
                }
                Order::Name => a.a.label().cmp(b.a.label()),
                Order::Rule => a.rule.cmp(&b.rule),
            }
        });
        shown
    }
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
