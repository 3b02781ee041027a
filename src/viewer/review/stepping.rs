//! What can be asked of the clash list: filtering, folding, choosing rows and stepping through them.

use super::list::{ClashList, MOST_UNFOLDED, Place, RowKey};
use super::rows::Row;
use crate::model::Building;
use crate::review::Ledger;
use crate::review::listing::Item;
use crate::review::listing::filter::{Filter, SavedFilter};
use crate::review::listing::severity::severity;
use crate::review::meeting::Subject;
use crate::viewer::selection::{Selection, SelectionAction, SelectionContext};
use crate::viewer::settings::{LeftTab, Settings};
use crate::workspace::Editor;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

#[derive(Event, Clone, Debug)]
pub enum ListAction {
    Filter(Box<Filter>),
    ShowFilters(bool),
    ToggleFold(RowKey),
    ToggleHeading(String),
    /// Brings the records of a row into view.
    Open(Vec<usize>),
    /// The same for those of a marker, whose row is unfolded and scrolled to.
    GoTo(Vec<usize>),
    /// The same for the topic with this number.
    OpenTopic(u32),
    /// Chooses all from the row in view to the row with this index.
    ExtendTo(usize),
    ChooseAll,
    /// Goes this many rows on. It goes through the issues of a pattern only while that is unfolded.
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

/// What brings an item into view.
pub fn showing(item: &Item, ledger: &Ledger, building: &Building) -> SelectionAction {
    match item {
        Item::Clashes(group) => showing_records(group.records.clone(), ledger, building),
        Item::Topic(index) => SelectionAction::ShowTopic(ledger.topics[*index].number),
    }
}

/// Of a group, a clash that is still open is the one in view: the one that its own view shows, or else the worst.
fn showing_records(mut records: Vec<usize>, ledger: &Ledger, building: &Building) -> SelectionAction {
    let view = Subject::of(ledger, &records).and_then(|subject| ledger.view_of(ledger.lender_of_view(subject)));
    records.sort_by_cached_key(|&index| {
        let record = &ledger.records[index];
        let off_centre = view.map(|view| view.off_centre(record.seen.point.into()));
        (!record.status.is_open(), off_centre, Reverse(severity(building, [record]).to_bits()))
    });
    SelectionAction::ShowClashes(records)
}

pub(super) fn act(
    action: On<ListAction>,
    mut commands: Commands,
    mut list: ResMut<ClashList>,
    context: SelectionContext,
    settings: Res<Settings>,
) {
    let SelectionContext { ledger, selection, layout, .. } = &context;
    match action.event().clone() {
        ListAction::Filter(filter) => list.filter = *filter,
        ListAction::ShowFilters(is_shown) => list.shows_filters = is_shown,
        ListAction::ToggleFold(key) => {
            let was_visited = list.visited.take_if(|visited| RowKey::Group(*visited) == key).is_some();
            if !list.unfolded.remove(&key) && !was_visited {
                list.unfolded.insert(key);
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
            list.enter(&records, ledger);
            commands.trigger(showing_records(records, ledger, &layout.building));
        }
        ListAction::GoTo(records) => {
            list.unfold_pattern_with(records[0]);
            if let Some(stop) = list.enter(&records, ledger) {
                list.scroll_to_stop(&stop);
            }
            commands.trigger(showing_records(records, ledger, &layout.building));
        }
        ListAction::OpenTopic(number) => commands.trigger(SelectionAction::ShowTopic(number)),
        ListAction::ExtendTo(row) => commands.trigger(list.extending(selection, ledger, row)),
        ListAction::ChooseAll => commands.trigger(SelectionAction::ChooseIssues {
            records: list.records().collect(),
            topics: list.items.iter().filter_map(|item| Some(item.topic(ledger)?.number)).collect(),
        }),
        ListAction::Step(_) if matches!(settings.left, LeftTab::Openings | LeftTab::Agenda) => {}
        ListAction::Step(by) => match list.step(selection, ledger, by) {
            Some(Row::Item(item)) => commands.trigger(showing(&list.items[item], ledger, &layout.building)),
            Some(stop) => commands.trigger(showing_records(list.records_in(&stop).to_vec(), ledger, &layout.building)),
            None => {}
        },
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

impl ClashList {
    /// The rows that a step can come to: each item, and the issues of the patterns that are unfolded.
    fn stops(&self) -> Vec<Row> {
        let mut stops = Vec::new();
        for (item, own) in self.items.iter().enumerate() {
            stops.push(Row::Item(item));
            if let Some(group) = own.group().filter(|group| self.is_unfolded(group)) {
                stops.extend((0..group.issues.len()).map(|place| Row::Issue { item, place }));
            }
        }
        stops
    }

    fn key_of(&self, stop: &Row) -> Option<RowKey> {
        if let Row::Item(item) = *stop
            && let Item::Topic(index) = self.items[item]
        {
            return Some(RowKey::Topic(index));
        }
        self.group_in(stop).map(RowKey::of)
    }

    fn find(&self, stops: &[Row], key: RowKey) -> Option<usize> {
        match key {
            // An issue comes after its pattern, which has the record too.
            RowKey::Group(record) => stops.iter().rposition(|stop| self.records_in(stop).contains(&record)),
            _ => stops.iter().position(|stop| self.key_of(stop) == Some(key)),
        }
    }

    fn key_for(&self, records: &[usize]) -> Option<RowKey> {
        let first = *records.first()?;
        Some(self.pattern_of(records).map_or(RowKey::Group(first), RowKey::of))
    }

    fn key_in_view(&self, selection: &Selection, ledger: &Ledger) -> Option<RowKey> {
        match selection.topic_in_view(ledger) {
            Some(topic) => Subject::Issue(topic.number).topic(ledger).map(RowKey::Topic),
            None => self.key_for(&selection.clashes),
        }
    }

    fn is_settled(&self, stop: &Row, ledger: &Ledger) -> bool {
        match self.key_of(stop) {
            Some(RowKey::Topic(index)) => ledger.topics[index].standing().is_settled(),
            _ => self.group_in(stop).is_some_and(|group| group.is_settled(ledger)),
        }
    }

    fn unfold_pattern_with(&mut self, record: usize) {
        let mut patterns = self.items.iter().filter_map(Item::group).filter(|group| group.pattern.is_some());
        self.unfolded.extend(patterns.find(|group| group.records.contains(&record)).map(RowKey::of));
    }

    /// Visits the stop that has these records, if one has.
    fn enter(&mut self, records: &[usize], ledger: &Ledger) -> Option<Row> {
        let stops = self.stops();
        let place = self.find(&stops, self.key_for(records)?)?;
        self.visit(&stops, place, ledger);
        Some(stops[place].clone())
    }

    /// Shows the rows of a small group, in place of those of the last one that was chosen.
    fn visit(&mut self, stops: &[Row], place: usize, ledger: &Ledger) {
        let stop = &stops[place];
        let small = self.group_in(stop).filter(|group| group.pattern.is_none() && group.records.len() <= MOST_UNFOLDED);
        self.visited = small.map(|group| group.records[0]);

        let is_within =
            |later: &&Row| matches!((stop, later), (Row::Item(own), Row::Issue { item, .. }) if own == item);
        let after = stops[place + 1..].iter().find(|later| !is_within(later)).unwrap_or(&stops[0]);
        let before = &stops[(place + stops.len() - 1) % stops.len()];
        let was_settled = self.is_settled(stop, ledger);
        self.place =
            self.key_of(before).zip(self.key_of(after)).map(|(before, after)| Place { before, after, was_settled });

        if let Row::Item(item) = *stop
            && let Some(heading) = self.headings.get(item)
        {
            self.folded_headings.remove(heading);
        }
        self.lay_out();
    }

    /// A row is scrolled to two fifths of the way down the list. So is the same share of its group, and all of that shows.
    fn scroll_to_stop(&mut self, stop: &Row) {
        let own = if let Row::Item(item) = *stop { self.row_of(item) } else { stop.clone() };
        let members = if self.visited.is_some() { self.records_in(stop).len() } else { 0 };
        self.scroll_to = self.rows.iter().position(|row| *row == own).map(|row| row + members * 2 / 5);
    }

    /// Visits the stop `by` on from the one in view, going round at the ends.
    fn step(&mut self, selection: &Selection, ledger: &Ledger, by: isize) -> Option<Row> {
        let stops = self.stops();
        let here = self.key_in_view(selection, ledger).and_then(|key| self.find(&stops, key));
        let has_sunk =
            |here: usize| self.place.is_some_and(|place| !place.was_settled && self.is_settled(&stops[here], ledger));
        let beside = self.place.and_then(|place| self.find(&stops, if by < 0 { place.before } else { place.after }));
        let next = match (here, beside) {
            (Some(here), Some(beside)) if has_sunk(here) => beside as isize,
            (Some(here), _) => here as isize + by,
            (None, Some(beside)) => beside as isize,
            (None, None) => by.min(0),
        };
        let next = next.checked_rem_euclid(stops.len() as isize)? as usize;
        self.visit(&stops, next, ledger);
        self.scroll_to_stop(&stops[next]);
        Some(stops[next].clone())
    }

    /// Chooses the rows between the one in view and `last`. What is in view stays so.
    fn extending(&self, selection: &Selection, ledger: &Ledger, last: usize) -> SelectionAction {
        let in_view = selection.clashes.first().copied();
        let chosen: FxHashSet<usize> = selection.clashes.iter().copied().collect();
        let is_start = |row: &Row| match in_view {
            Some(record) => {
                self.records_in(row).contains(&record) && self.records_in(row).iter().all(|own| chosen.contains(own))
            }
            None => self.key_of(row).is_some() && self.key_of(row) == self.key_in_view(selection, ledger),
        };
        let first = self.rows.iter().position(is_start).unwrap_or(last);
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
}
