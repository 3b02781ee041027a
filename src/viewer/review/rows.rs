//! The items of the clash list, and the headings that they stand under.

use crate::model::{Building, Trade};
use crate::review::Ledger;
use crate::review::listing::filter::{Filter, Order};
use crate::review::listing::groups::{self, Group, Grouping};
use crate::review::listing::headline::trades;
use crate::review::listing::particulars::today;
use crate::review::listing::{Item, Scope};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    /// The trades that meet in an issue. `None` where its elements are gone.
    Trades(Option<[Trade; 2]>),
    Topics,
    Words(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Row {
    /// Over so many items.
    Heading(Heading, usize),
    /// An index into the list's items.
    Item(usize),
    /// `record` is an index into the ledger.
    Clash { record: usize, is_in_group: bool },
}

pub(super) fn items(ledger: &Ledger, building: &Building, filter: &Filter, grouping: Grouping) -> Vec<Item> {
    let scope = Scope::filtered(ledger, building, filter);
    if grouping.is_by_issue() || grouping == Grouping::None {
        return scope.items(ledger, building, grouping);
    }
    let mut groups = groups::group(ledger, building, scope.records, grouping);
    if grouping == Grouping::Hand {
        // Clashes that nobody has grouped have nothing in common, so no decision may take them together.
        let is_rest = |group: &mut Group| ledger.records[group.records[0]].group.is_empty();
        let rest: Vec<usize> = groups.extract_if(.., is_rest).flat_map(|group| group.records).collect();
        groups.extend(groups::group(ledger, building, rest, Grouping::None));
    } else if filter.order == Order::Severity {
        groups::sort_worst_first(&mut groups, ledger, building);
    }
    groups.into_iter().map(Item::Clashes).chain(scope.topics.into_iter().map(Item::Topic)).collect()
}

/// Brings the items of each heading together, and returns the heading of each item. None has one in some lists.
pub(super) fn head(
    items: &mut Vec<Item>,
    ledger: &Ledger,
    building: &Building,
    order: Order,
    grouping: Grouping,
) -> Vec<Heading> {
    if grouping.has_headings() {
        let today = today();
        return items.iter().map(|item| Heading::Words(item.heading(ledger, grouping, today))).collect();
    }
    // Headings by trade would break up an order by owner, date or the like.
    if grouping != Grouping::Issue || order.is_by_particulars() {
        return Vec::new();
    }
    // Topics are few and were raised on purpose, so they come first. The rest come in the order of their first issues.
    let mut headings = vec![Heading::Topics];
    let mut headed = Vec::new();
    for item in items.drain(..) {
        let heading = item.group().map_or(Heading::Topics, |group| {
            Heading::Trades(group.members(ledger).find_map(|record| trades(building, record)))
        });
        if !headings.contains(&heading) {
            headings.push(heading.clone());
        }
        headed.push((heading, item));
    }
    headed.sort_by_key(|(heading, _)| headings.iter().position(|own| own == heading));
    (headings, *items) = headed.into_iter().unzip();
    headings
}
