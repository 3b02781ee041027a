//! Choosing and ordering the clashes to show.

use super::{Ledger, Record, Status, groups};
use crate::model::pattern::Pattern;
use crate::model::{Building, Trade};
use crate::narrow_phase::Kind;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Number,
    /// Deepest first, then closest first.
    Size,
    Status,
    Storey,
    Name,
    Rule,
}

impl Order {
    pub const ALL: [Self; 6] = [Self::Number, Self::Size, Self::Status, Self::Storey, Self::Name, Self::Rule];

    pub fn name(self) -> &'static str {
        ["number", "size", "status", "storey", "name", "rule"][self as usize]
    }
}

/// An empty list or a `None` lets everything through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Words that must all appear in the names, ids, number, assignee, group or comments.
    pub search: String,
    pub rule: Option<String>,
    pub storey: Option<String>,
    pub kinds: Vec<Kind>,
    pub statuses: Vec<Status>,
    /// One element is of the first trade and the other of the second.
    pub trades: [Option<Trade>; 2],
    pub least_size: f64,
    pub only_approximate: bool,
    pub order: Order,
}

impl Filter {
    pub fn is_narrowed(&self) -> bool {
        *self != Self { order: self.order, ..Self::default() }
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
            texts.any(|text| word.matches(text)) || word.matches(&format!("#{}", record.number))
        };
        let passes = |&index: &usize| {
            let record = &ledger.records[index];
            let [a, b] = record.elements.map(|id| id.map(|id| building.element(id).trade));
            let fits = |first, second| {
                [first, second].iter().zip(self.trades).all(|(&own, wanted)| wanted.is_none() || own == wanted)
            };
            !record.dormant
                && record.size >= self.least_size
                && (record.approximate || !self.only_approximate)
                && (self.kinds.is_empty() || self.kinds.contains(&record.kind))
                && (self.statuses.is_empty() || self.statuses.contains(&record.status))
                && self.rule.as_ref().is_none_or(|rule| *rule == record.rule)
                && self.storey.as_ref().is_none_or(|storey| storey == groups::storey(building, record))
                && (fits(a, b) || fits(b, a))
                && words.iter().all(|word| mentions(record, word))
        };
        let mut shown: Vec<usize> = (0..ledger.records.len()).into_par_iter().filter(passes).collect();
        let severity = |record: &Record| if record.kind == Kind::Clearance { record.size } else { -record.size };
        shown.par_sort_by(|&i, &j| {
            let (a, b) = (&ledger.records[i], &ledger.records[j]);
            match self.order {
                Order::Number => i.cmp(&j),
                Order::Size => severity(a).total_cmp(&severity(b)),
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

/// Open clashes by the trades of their two elements. It is symmetric.
pub fn trade_matrix(ledger: &Ledger, building: &Building) -> [[usize; Trade::ALL.len()]; Trade::ALL.len()] {
    let mut counts = [[0; Trade::ALL.len()]; Trade::ALL.len()];
    for both in ledger.listed().filter(|(_, record)| record.status.is_open()).filter_map(|(_, record)| record.both()) {
        let [a, b] = both.map(|id| building.element(id).trade as usize);
        counts[a][b] += 1;
        counts[b][a] = counts[a][b];
    }
    counts
}
