//! The items of the clash list, and the rows that show them.

use crate::model::Building;
use crate::review::Ledger;
use crate::review::listing::filter::{Filter, Order};
use crate::review::listing::groups::{self, Group, Grouping};
use crate::review::listing::{Item, Scope};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Row {
    /// Over so many items.
    Heading(String, usize),
    /// An index into the list's items.
    Item(usize),
    /// An issue of the pattern that is this item.
    Issue { item: usize, place: usize },
    /// `record` is an index into the ledger, and `depth` counts the rows that it is unfolded from.
    Clash { record: usize, depth: u8 },
}

pub(super) fn items(ledger: &Ledger, building: &Building, filter: &Filter, grouping: Grouping) -> Vec<Item> {
    let scope = Scope::filtered(ledger, building, filter);
    if grouping.is_by_issue() || grouping == Grouping::None {
        let mut items = scope.items(ledger, building, grouping);
        if matches!(grouping, Grouping::Pattern | Grouping::Issue) && !filter.order.is_by_issue_fields() {
            // Topics are few and were raised on purpose, so the open ones come first.
            items.sort_by_key(|item| item.topic(ledger).is_none_or(|topic| topic.standing().is_settled()));
        }
        return items;
    }
    let mut groups = groups::group(ledger, building, scope.records, grouping);
    if grouping == Grouping::Hand {
        // Clashes that nobody has grouped have nothing in common, so no decision may take them together.
        let is_rest = |group: &mut Group| ledger.records[group.records[0]].decided.group.is_empty();
        let rest: Vec<usize> = groups.extract_if(.., is_rest).flat_map(|group| group.records).collect();
        groups.extend(groups::group(ledger, building, rest, Grouping::None));
    } else if filter.order == Order::Severity {
        groups::sort_worst_first(&mut groups, ledger, building);
    }
    groups.into_iter().map(Item::Clashes).chain(scope.topics.into_iter().map(Item::Topic)).collect()
}
