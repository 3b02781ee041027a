//! The rows of the clash list, and stepping through them.

use super::rows::{self, Heading, Row};
use crate::model::Nature;
use crate::review::Ledger;
use crate::review::listing::Item;
use crate::review::listing::filter::{Filter, SavedFilter};
use crate::review::listing::groups::{Group, Grouping};
use crate::review::meeting::Subject;
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::settings::{LeftTab, Settings};
use crate::workspace::Editor;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;

/// A group of up to this many clashes unfolds when it is chosen, and its rows fit on the screen.
pub const MOST_UNFOLDED: usize = 10;

#[derive(Event, Clone, Debug)]
pub enum ListAction {
    Filter(Box<Filter>),
    ShowFilters(bool),
    /// Folds or unfolds the group that starts with this record.
    ToggleGroup(usize),
    ToggleHeading(Heading),
    /// Brings the records of a row into view.
    Open(Vec<usize>),
    /// The same for the topic with this number.
    OpenTopic(u32),
    /// Chooses all from the row in view to the row with this index.
    ExtendTo(usize),
    /// Goes this many rows on: to a group if the list is grouped, and otherwise to a clash.
    Step(isize),
    /// The panel has scrolled to [`ClashList::scroll_to`].
    Scrolled,
}

impl ListAction {
    pub fn filter(filter: Filter) -> Self {
        Self::Filter(Box::new(filter))
    }
}

#[derive(Event, Clone, Debug)]
pub enum FilterAction {
    /// Keeps the list's filter and order under this name.
    Save(String),
    Delete(String),
}

#[derive(Resource)]
pub struct ClashList {
    pub filter: Filter,
    pub items: Vec<Item>,
    pub rows: Vec<Row>,
    /// The indices of the rows that have an owner, a date, a priority or labels to show, in order.
    pub rows_with_particulars: Vec<usize>,
    /// The same for each item.
    has_particulars: Vec<bool>,
    /// Open groups, each by its first record.
    unfolded: FxHashSet<usize>,
    /// The first record of the group that is open only because it is chosen.
    visited: Option<usize>,
    pub folded_headings: FxHashSet<Heading>,
    /// For each item, its heading. Empty where the list has none.
    headings: Vec<Heading>,
    pub shows_filters: bool,
    pub scroll_to: Option<usize>,
    /// The item last stepped to. It keeps the place when a new status takes that item off the list.
    place: Option<usize>,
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
            rows_with_particulars: Vec::new(),
            has_particulars: Vec::new(),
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

/// What brings an item into view.
pub fn showing(item: &Item, ledger: &Ledger) -> SelectionAction {
    match item {
        Item::Clashes(group) => showing_records(group.records.clone(), ledger),
        Item::Topic(index) => SelectionAction::ShowTopic(ledger.topics[*index].number),
    }
}

/// Of a group, a clash that is still open is the one in view: the one that its own view shows, or else the first.
fn showing_records(mut records: Vec<usize>, ledger: &Ledger) -> SelectionAction {
    let view = Subject::of(ledger, &records).and_then(|subject| ledger.view_of(ledger.lender_of_view(subject)));
    records.sort_by_key(|&index| {
        let record = &ledger.records[index];
        (!record.status.is_open(), view.map(|view| view.off_centre(record.point.into())))
    });
    SelectionAction::ShowClashes(records)
}

pub(super) fn act(
    action: On<ListAction>,
    mut commands: Commands,
    mut list: ResMut<ClashList>,
    ledger: Res<Ledger>,
    selection: Res<Selection>,
    settings: Res<Settings>,
) {
    match action.event().clone() {
        ListAction::Filter(filter) => list.filter = *filter,
        ListAction::ShowFilters(is_shown) => list.shows_filters = is_shown,
        ListAction::ToggleGroup(first) => {
            let was_visited = list.visited.take_if(|visited| *visited == first).is_some();
            if !list.unfolded.remove(&first) && !was_visited {
                list.unfolded.insert(first);
            }
            list.lay_out();
        }
        ListAction::ToggleHeading(heading) => {
            if !list.folded_headings.remove(&heading) {
                list.folded_headings.insert(heading);
            }
            list.lay_out();
        }
        ListAction::Open(records) => {
            if let Some(group) = list.group_of(records[0]) {
                list.visit(group);
            }
            commands.trigger(showing_records(records, &ledger));
        }
        ListAction::OpenTopic(number) => commands.trigger(SelectionAction::ShowTopic(number)),
        ListAction::ExtendTo(row) => commands.trigger(list.extending(&selection, &ledger, row)),
        ListAction::Step(_) if matches!(settings.left, LeftTab::Openings | LeftTab::Agenda) => {}
        ListAction::Step(by) => {
            let here = list.item_in_view(&selection, &ledger);
            if let Some(next) = list.step(here, by) {
                commands.trigger(showing(&list.items[next], &ledger));
            }
        }
        ListAction::Scrolled => list.scroll_to = None,
    }
}

pub(super) fn keep_filters(action: On<FilterAction>, mut editor: Editor, list: Res<ClashList>) {
    match action.event() {
        FilterAction::Save(name) => {
            let saved = SavedFilter::new(name, &list.filter, &editor.layout().building);
            editor.review("Save the filter", &[], |ledger| ledger.meeting.save_filter(saved));
        }
        FilterAction::Delete(name) => {
            editor.review("Delete the filter", &[], |ledger| ledger.meeting.filters.retain(|own| own.name != *name));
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
    let wanted = Some((list.filter.clone(), grouping));
    if wanted != list.built_from {
        list.built_from = wanted;
        list.place = None;
        list.scroll_to = Some(0);
    } else if !ledger.is_changed() {
        return;
    }
    let mut items = rows::items(&ledger, &layout.building, &list.filter, grouping);
    list.headings = rows::head(&mut items, &ledger, &layout.building, list.filter.order, grouping);
    list.has_particulars = items.iter().map(|item| !item.particulars(&ledger).is_blank()).collect();
    list.items = items;
    list.lay_out();
}

impl ClashList {
    /// The listed records, item by item.
    pub fn records(&self) -> impl Iterator<Item = usize> {
        self.items.iter().flat_map(Item::indices).copied()
    }

    pub fn is_unfolded(&self, group: &Group) -> bool {
        self.unfolded.contains(&group.records[0]) || self.visited.is_some_and(|own| group.records.contains(&own))
    }

    pub fn has_row_for(&self, index: usize) -> bool {
        self.rows.iter().any(|row| self.records_in(row) == [index])
    }

    fn records_in<'a>(&'a self, row: &'a Row) -> &'a [usize] {
        match row {
            Row::Clash { record, .. } => std::slice::from_ref(record),
            Row::Item(item) => self.items[*item].indices(),
            Row::Heading(..) => &[],
        }
    }

    fn lay_out(&mut self) {
        let is_by_hand = self.built_from.as_ref().is_some_and(|(_, grouping)| *grouping == Grouping::Hand);
        let mut rows = Vec::new();
        self.rows_with_particulars.clear();
        for (index, item) in self.items.iter().enumerate() {
            if let Some(heading) = self.headings.get(index) {
                if index == 0 || self.headings[index - 1] != *heading {
                    let count = self.headings[index..].iter().take_while(|own| *own == heading).count();
                    rows.push(Row::Heading(heading.clone(), count));
                }
                if self.folded_headings.contains(heading) {
                    continue;
                }
            }
            if self.has_particulars[index] {
                self.rows_with_particulars.push(rows.len());
            }
            let Some(group) = item.group() else {
                rows.push(Row::Item(index));
                continue;
            };
            let is_named = group.issue.is_some() || (is_by_hand && group.is_by_hand);
            if group.records.len() == 1 && !is_named {
                rows.push(Row::Clash { record: group.records[0], is_in_group: false });
                continue;
            }
            rows.push(Row::Item(index));
            if group.records.len() > 1 && self.is_unfolded(group) {
                rows.extend(group.records.iter().map(|&record| Row::Clash { record, is_in_group: true }));
            }
        }
        self.rows = rows;
    }

    fn group_of(&self, record: usize) -> Option<usize> {
        self.items.iter().position(|item| item.indices().contains(&record))
    }

    fn item_in_view(&self, selection: &Selection, ledger: &Ledger) -> Option<usize> {
        match selection.topic_in_view(ledger) {
            Some(topic) => self.items.iter().position(|item| item.issue(ledger) == Some(topic.number)),
            None => self.group_of(*selection.clashes.first()?),
        }
    }

    /// Chooses the rows between the one in view and `last`. What is in view stays so.
    fn extending(&self, selection: &Selection, ledger: &Ledger, last: usize) -> SelectionAction {
        let in_view = selection.clashes.first().copied();
        let item_row = self.item_in_view(selection, ledger).map(Row::Item);
        let is_clash = |row: &Row| matches!(row, Row::Clash { record, .. } if Some(*record) == in_view);
        let of_item = self.rows.iter().position(|row| Some(row) == item_row.as_ref());
        let is_whole = of_item.is_some_and(|row| {
            self.records_in(&self.rows[row]).iter().all(|record| selection.clashes.contains(record))
        });
        let of_clash = self.rows.iter().position(is_clash).filter(|_| !is_whole);
        let first = of_clash.or(of_item).unwrap_or(last);

        let range = self.rows.get(first.min(last)..=first.max(last)).unwrap_or_default();
        let mut seen = FxHashSet::default();
        let listed = range.iter().flat_map(|row| self.records_in(row)).copied();
        let mut records: Vec<usize> = listed.filter(|&record| seen.insert(record)).collect();
        records.sort_by_key(|&record| Some(record) != in_view);
        let topics = range.iter().filter_map(|row| match row {
            Row::Item(item) => self.items[*item].topic(ledger).map(|topic| topic.number),
            _ => None,
        });
        SelectionAction::ChooseIssues { records, topics: topics.collect() }
    }

    /// Shows the rows of a small group, in place of those of the last one that was chosen.
    fn visit(&mut self, item: usize) {
        let records = self.items[item].indices();
        self.visited = records.first().copied().filter(|_| records.len() <= MOST_UNFOLDED);
        self.place = Some(item);
        if let Some(heading) = self.headings.get(item) {
            self.folded_headings.remove(heading);
        }
        self.lay_out();
    }

    /// The item `by` on from `here`, going round at the ends.
    fn step(&mut self, here: Option<usize>, by: isize) -> Option<usize> {
        let next = match (here, self.place) {
            (Some(here), _) => here as isize + by,
            (None, Some(gap)) => gap as isize + by.min(0),
            (None, None) => by.min(0),
        };
        let next = next.checked_rem_euclid(self.items.len() as isize)? as usize;
        self.visit(next);
        let records = self.items[next].indices();
        let alone = records.first().map(|&record| Row::Clash { record, is_in_group: false });
        let row = self.rows.iter().position(|row| *row == Row::Item(next) || Some(row) == alone.as_ref());
        // A row is scrolled to two fifths of the way down the list. So is the same share of its group, and all of that shows.
        let members = if self.visited.is_some() { records.len() } else { 0 };
        self.scroll_to = row.map(|row| row + members * 2 / 5);
        Some(next)
    }
}
