//! The rows of the clash list, and which of them are unfolded.

use super::rows::{self, Row};
use crate::model::{Nature, Trade};
use crate::review::Ledger;
use crate::review::listing::Item;
use crate::review::listing::filter::Filter;
use crate::review::listing::groups::{Group, Grouping};
use crate::review::listing::issue_fields::today;
use crate::review::listing::list::trade_matrix;
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;

/// A group of up to this many clashes unfolds when it is chosen, and its rows fit on the screen.
pub const MOST_UNFOLDED: usize = 10;

/// Names a row that can be stepped to, whatever has become of the list since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RowKey {
    Pattern(u32),
    /// The group that has this record.
    Group(usize),
    /// An index into the ledger's topics.
    Topic(usize),
}

impl RowKey {
    pub fn of(group: &Group) -> Self {
        group.pattern.as_ref().map_or(Self::Group(group.records[0]), |pattern| Self::Pattern(pattern.number))
    }
}

/// Where the list was last entered. It keeps the place when a decision sinks that row, or takes it off the list.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub before: RowKey,
    pub after: RowKey,
    pub was_settled: bool,
}

#[derive(Resource)]
pub struct ClashList {
    pub filter: Filter,
    pub items: Vec<Item>,
    pub rows: Vec<Row>,
    /// The open clashes of the listed nature, by the trades of their two elements.
    pub matrix: [[usize; Trade::ALL.len()]; Trade::ALL.len()],
    pub(super) unfolded: FxHashSet<RowKey>,
    /// The first record of the group that is open only because it is chosen.
    pub(super) visited: Option<usize>,
    pub folded_headings: FxHashSet<String>,
    /// For each item, its heading. Empty where the list has none.
    pub(super) headings: Vec<String>,
    pub shows_filters: bool,
    pub scroll_to: Option<usize>,
    pub(super) place: Option<Place>,
    /// What the items were made by.
    built_from: Option<(Filter, Grouping)>,
}

impl Default for ClashList {
    /// It opens on the conflicts.
    fn default() -> Self {
        Self {
            filter: Filter { nature: Some(Nature::Conflict), ..Filter::default() },
            items: Vec::new(),
            rows: Vec::new(),
            matrix: Default::default(),
            unfolded: FxHashSet::default(),
            visited: None,
            folded_headings: FxHashSet::default(),
            headings: Vec::new(),
            shows_filters: false,
            scroll_to: None,
            place: None,
            built_from: None,
        }
    }
}

pub(super) fn carry_over(opened: On<ProjectOpened>, mut list: ResMut<ClashList>) {
    if opened.has_same_ids {
        list.built_from = None;
        return;
    }
    let old = std::mem::take(&mut *list);
    if opened.continues {
        // A reload can bring other files, or the same in another order.
        list.filter = Filter { files: [None; 2], ..old.filter };
    }
}

pub(super) fn refresh(layout: Res<Layout>, ledger: Res<Ledger>, settings: Res<Settings>, mut list: ResMut<ClashList>) {
    let grouping = settings.grouping_for(list.filter.nature);
    let filter = list.applied_filter(&settings);
    let wanted = Some((filter.clone(), grouping));
    if wanted != list.built_from {
        list.built_from = wanted;
        list.place = None;
        list.scroll_to = Some(0);
    } else if !ledger.is_changed() {
        return;
    }
    list.items = rows::items(&ledger, &layout.building, &filter, grouping);
    let today = today();
    let headed = if grouping.has_headings() { &list.items[..] } else { &[] };
    list.headings = headed.iter().map(|item| item.heading(&ledger, grouping, today)).collect();
    list.matrix = trade_matrix(&ledger, &layout.building, filter.nature);
    list.lay_out();
}

impl ClashList {
    /// Sizes are sought in the units that the rows show.
    pub fn applied_filter(&self, settings: &Settings) -> Filter {
        Filter { units: settings.units, ..self.filter.clone() }
    }

    /// The listed records, item by item.
    pub fn records(&self) -> impl Iterator<Item = usize> {
        self.items.iter().flat_map(Item::indices).copied()
    }

    pub fn is_unfolded(&self, group: &Group) -> bool {
        let is_visited = group.pattern.is_none() && self.visited.is_some_and(|own| group.records.contains(&own));
        is_visited || self.unfolded.contains(&RowKey::of(group))
    }

    pub fn has_row_for(&self, index: usize) -> bool {
        self.rows.iter().any(|row| self.records_in(row) == [index])
    }

    /// The pattern of which these are all the listed clashes.
    pub fn pattern_of(&self, records: &[usize]) -> Option<&Group> {
        let mut patterns = self.items.iter().filter_map(Item::group).filter(|group| group.pattern.is_some());
        patterns.find(|group| group.records.len() == records.len() && group.records.contains(&records[0]))
    }

    pub fn group_in(&self, row: &Row) -> Option<&Group> {
        match *row {
            Row::Item(item) => self.items[item].group(),
            Row::Issue { item, place } => self.items[item].group().map(|pattern| &pattern.issues[place]),
            Row::Heading(..) | Row::Clash { .. } => None,
        }
    }

    pub fn records_in<'a>(&'a self, row: &'a Row) -> &'a [usize] {
        match row {
            Row::Clash { record, .. } => std::slice::from_ref(record),
            _ => self.group_in(row).map(|group| &group.records[..]).unwrap_or_default(),
        }
    }

    /// The row of an item. A clash that is alone has no row above its own.
    pub(super) fn row_of(&self, item: usize) -> Row {
        let is_by_hand = self.built_from.as_ref().is_some_and(|(_, grouping)| *grouping == Grouping::Hand);
        match self.items[item].group() {
            Some(group) if group.records.len() == 1 && group.issue.is_none() && !(is_by_hand && group.is_by_hand) => {
                Row::Clash { record: group.records[0], depth: 0 }
            }
            _ => Row::Item(item),
        }
    }

    pub(super) fn lay_out(&mut self) {
        let mut rows = Vec::new();
        for index in 0..self.items.len() {
            if let Some(heading) = self.headings.get(index) {
                if index == 0 || self.headings[index - 1] != *heading {
                    let count = self.headings[index..].iter().take_while(|own| *own == heading).count();
                    rows.push(Row::Heading(heading.clone(), count));
                }
                if self.folded_headings.contains(heading) {
                    continue;
                }
            }
            self.push_unfolding(&mut rows, self.row_of(index), 0);
        }
        self.rows = rows;
    }

    fn push_unfolding(&self, rows: &mut Vec<Row>, row: Row, depth: u8) {
        rows.push(row.clone());
        let Some(group) = self.group_in(&row).filter(|group| group.records.len() > 1 && self.is_unfolded(group)) else {
            return;
        };
        match row {
            Row::Item(item) if group.pattern.is_some() => {
                for place in 0..group.issues.len() {
                    self.push_unfolding(rows, Row::Issue { item, place }, depth + 1);
                }
            }
            _ => rows.extend(group.records.iter().map(|&record| Row::Clash { record, depth: depth + 1 })),
        }
    }
}
