//! The rows of the clash list, and stepping through them.

use crate::review::Ledger;
use crate::review::groups::{self, Group, Grouping};
use crate::review::list::Filter;
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;

#[derive(Event, Clone, Debug)]
pub enum ListAction {
    Filter(Filter),
    ShowFilters(bool),
    ShowTopics(bool),
    /// Folds or unfolds the group that starts with this record.
    ToggleGroup(usize),
    /// Brings the records of a row into view.
    Open(Vec<usize>),
    /// Goes this many rows on: to a group if the list is grouped, and otherwise to a clash.
    Step(isize),
    /// The panel has scrolled to [`ClashList::scroll_to`].
    Scrolled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// An index into [`ClashList::groups`].
    Group(usize),
    /// `record` is an index into the ledger.
    Clash { record: usize, is_in_group: bool },
}

#[derive(Resource, Default)]
pub struct ClashList {
    pub filter: Filter,
    pub groups: Vec<Group>,
    pub rows: Vec<Row>,
    /// Open groups, each by its first record.
    pub unfolded: FxHashSet<usize>,
    pub shows_filters: bool,
    pub shows_topics: bool,
    pub scroll_to: Option<usize>,
    /// The group last stepped to. It keeps the place when a new status takes that group off the list.
    place: Option<usize>,
    /// What the groups were made by.
    built_from: (Filter, Grouping),
}

pub(super) fn act(
    action: On<ListAction>,
    mut commands: Commands,
    mut list: ResMut<ClashList>,
    ledger: Res<Ledger>,
    selection: Res<Selection>,
) {
    let mut show = |mut records: Vec<usize>| {
        // Of a group, a clash that is still open is the one in view.
        records.sort_by_key(|&index| !ledger.records[index].status.is_open());
        commands.trigger(SelectionAction::ShowClashes(records));
    };
    match action.event().clone() {
        ListAction::Filter(filter) => list.filter = filter,
        ListAction::ShowFilters(is_shown) => list.shows_filters = is_shown,
        ListAction::ShowTopics(is_shown) => list.shows_topics = is_shown,
        ListAction::ToggleGroup(first) => {
            if !list.unfolded.remove(&first) {
                list.unfolded.insert(first);
            }
            list.lay_out();
        }
        ListAction::Open(records) => {
            list.place = list.group_of(records[0]).or(list.place);
            show(records);
        }
        ListAction::Step(by) => {
            if let Some(records) = list.step(selection.clashes.first().copied(), by) {
                show(records);
            }
        }
        ListAction::Scrolled => list.scroll_to = None,
    }
}

pub(super) fn carry_over(opened: On<ProjectOpened>, mut list: ResMut<ClashList>) {
    let filter = if opened.continues { list.filter.clone() } else { Filter::default() };
    *list = ClashList { filter, scroll_to: Some(0), ..ClashList::default() };
}

pub(super) fn refresh(layout: Res<Layout>, ledger: Res<Ledger>, settings: Res<Settings>, mut list: ResMut<ClashList>) {
    let wanted = (list.filter.clone(), settings.grouping);
    if wanted != list.built_from {
        list.built_from = wanted;
        list.place = None;
        list.scroll_to = Some(0);
    } else if !ledger.is_changed() {
        return;
    }
    let shown = list.filter.apply(&ledger, &layout.building);
    list.groups = groups::group(&ledger, &layout.building, shown, settings.grouping);
    list.lay_out();
}

impl ClashList {
    /// The listed records, group by group.
    pub fn records(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(|group| &group.records).copied()
    }

    fn lay_out(&mut self) {
        let (_, grouping) = self.built_from;
        self.rows.clear();
        for (index, group) in self.groups.iter().enumerate() {
            if group.records.len() == 1 && grouping != Grouping::Hand {
                self.rows.push(Row::Clash { record: group.records[0], is_in_group: false });
                continue;
            }
            self.rows.push(Row::Group(index));
            if self.unfolded.contains(&group.records[0]) {
                self.rows.extend(group.records.iter().map(|&record| Row::Clash { record, is_in_group: true }));
            }
        }
    }

    fn group_of(&self, record: usize) -> Option<usize> {
        self.groups.iter().position(|group| group.records.contains(&record))
    }

    /// The records of the group `by` on from the one that holds `current`, going round at the ends.
    fn step(&mut self, current: Option<usize>, by: isize) -> Option<Vec<usize>> {
        let next = match (current.and_then(|record| self.group_of(record)), self.place) {
            (Some(here), _) => here as isize + by,
            (None, Some(gap)) => gap as isize + by.min(0),
            (None, None) => by.min(0),
        };
        let next = next.checked_rem_euclid(self.groups.len() as isize)? as usize;
        let records = self.groups[next].records.clone();
        let alone = Row::Clash { record: records[0], is_in_group: false };
        self.place = Some(next);
        self.scroll_to = self.rows.iter().position(|&row| row == Row::Group(next) || row == alone);
        Some(records)
    }
}
