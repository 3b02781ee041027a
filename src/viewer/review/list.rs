//! The rows of the clash list, and stepping through them.

use crate::model::{Building, Nature, Trade};
use crate::review::Ledger;
use crate::review::groups::{self, Group, Grouping};
use crate::review::headline::trades;
use crate::review::list::{Filter, Order};
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::settings::{LeftTab, Settings};
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;

/// A group of up to this many clashes unfolds when it is chosen, and its rows fit on the screen.
pub const MOST_UNFOLDED: usize = 10;

#[derive(Event, Clone, Debug)]
pub enum ListAction {
    Filter(Filter),
    ShowFilters(bool),
    ShowTopics(bool),
    /// Folds or unfolds the group that starts with this record.
    ToggleGroup(usize),
    ToggleHeading(Trades),
    /// Brings the records of a row into view.
    Open(Vec<usize>),
    /// Goes this many rows on: to a group if the list is grouped, and otherwise to a clash.
    Step(isize),
    /// The panel has scrolled to [`ClashList::scroll_to`].
    Scrolled,
}

/// The trades that meet in an issue. `None` where its elements are gone.
pub type Trades = Option<[Trade; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// Over so many groups.
    Heading(Trades, usize),
    /// An index into [`ClashList::groups`].
    Group(usize),
    /// `record` is an index into the ledger.
    Clash { record: usize, is_in_group: bool },
}

#[derive(Resource)]
pub struct ClashList {
    pub filter: Filter,
    pub groups: Vec<Group>,
    pub rows: Vec<Row>,
    /// Open groups, each by its first record.
    unfolded: FxHashSet<usize>,
    /// The first record of the group that is open only because it is chosen.
    visited: Option<usize>,
    pub folded_headings: FxHashSet<Trades>,
    /// For each group, its heading. Empty where the list has none.
    headings: Vec<Trades>,
    pub shows_filters: bool,
    pub shows_topics: bool,
    pub scroll_to: Option<usize>,
    /// The group last stepped to. It keeps the place when a new status takes that group off the list.
    place: Option<usize>,
    /// What the groups were made by.
    built_from: Option<(Filter, Grouping)>,
}

impl Default for ClashList {
    /// It opens on the conflicts.
    fn default() -> Self {
        Self {
            filter: Filter { nature: Some(Nature::Conflict), ..Filter::default() },
            groups: Vec::new(),
            rows: Vec::new(),
            unfolded: FxHashSet::default(),
            visited: None,
            folded_headings: FxHashSet::default(),
            headings: Vec::new(),
            shows_filters: false,
            shows_topics: false,
            scroll_to: None,
            place: None,
            built_from: None,
        }
    }
}

pub(super) fn act(
    action: On<ListAction>,
    mut commands: Commands,
    mut list: ResMut<ClashList>,
    ledger: Res<Ledger>,
    selection: Res<Selection>,
    settings: Res<Settings>,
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
            let was_visited = list.visited.take_if(|visited| *visited == first).is_some();
            if !list.unfolded.remove(&first) && !was_visited {
                list.unfolded.insert(first);
            }
            list.lay_out();
        }
        ListAction::ToggleHeading(trades) => {
            if !list.folded_headings.remove(&trades) {
                list.folded_headings.insert(trades);
            }
            list.lay_out();
        }
        ListAction::Open(records) => {
            if let Some(group) = list.group_of(records[0]) {
                list.visit(group);
            }
            show(records);
        }
        ListAction::Step(_) if settings.left == LeftTab::Openings => {}
        ListAction::Step(by) => {
            if let Some(records) = list.step(selection.clashes.first().copied(), by) {
                show(records);
            }
        }
        ListAction::Scrolled => list.scroll_to = None,
    }
}

pub(super) fn carry_over(opened: On<ProjectOpened>, mut list: ResMut<ClashList>) {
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
    list.gather(&ledger, &layout.building, grouping);
    list.lay_out();
}

impl ClashList {
    /// The listed records, group by group.
    pub fn records(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(|group| &group.records).copied()
    }

    pub fn is_unfolded(&self, group: &Group) -> bool {
        self.unfolded.contains(&group.records[0]) || self.visited.is_some_and(|own| group.records.contains(&own))
    }

    pub fn has_row_for(&self, index: usize) -> bool {
        self.rows.iter().any(|row| match *row {
            Row::Clash { record, .. } => record == index,
            Row::Group(group) => self.groups[group].records == [index],
            Row::Heading(..) => false,
        })
    }

    fn gather(&mut self, ledger: &Ledger, building: &Building, grouping: Grouping) {
        self.groups = groups::group(ledger, building, self.filter.apply(ledger, building), grouping);
        if grouping == Grouping::Hand {
            // Clashes that nobody has grouped have nothing in common, so no decision may take them together.
            let is_rest = |group: &mut Group| ledger.records[group.records[0]].group.is_empty();
            let rest: Vec<usize> = self.groups.extract_if(.., is_rest).flat_map(|group| group.records).collect();
            self.groups.extend(groups::group(ledger, building, rest, Grouping::None));
        } else if self.filter.order == Order::Severity && grouping != Grouping::None {
            groups::sort_worst_first(&mut self.groups, ledger, building);
        } else if self.filter.order == Order::Number && grouping == Grouping::Issue {
            self.groups.sort_by_key(|group| group.issue.unwrap_or(u32::MAX));
        }
        self.headings.clear();
        if grouping == Grouping::Issue {
            // The headings come in the order of their first issues.
            let mut order: Vec<Trades> = Vec::new();
            let mut headed = Vec::new();
            for group in self.groups.drain(..) {
                let heading = group.members(ledger).find_map(|record| trades(building, record));
                order.extend((!order.contains(&heading)).then_some(heading));
                headed.push((heading, group));
            }
            headed.sort_by_key(|(heading, _)| order.iter().position(|own| own == heading));
            (self.headings, self.groups) = headed.into_iter().unzip();
        }
    }

    fn lay_out(&mut self) {
        let is_by_hand = self.built_from.as_ref().is_some_and(|(_, grouping)| *grouping == Grouping::Hand);
        let mut rows = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            if let Some(&heading) = self.headings.get(index) {
                if index == 0 || self.headings[index - 1] != heading {
                    rows.push(Row::Heading(
                        heading,
                        self.headings[index..].iter().take_while(|own| **own == heading).count(),
                    ));
                }
                if self.folded_headings.contains(&heading) {
                    continue;
                }
            }
            let is_named = group.issue.is_some() || (is_by_hand && group.is_by_hand);
            if group.records.len() == 1 && !is_named {
                rows.push(Row::Clash { record: group.records[0], is_in_group: false });
                continue;
            }
            rows.push(Row::Group(index));
            if group.records.len() > 1 && self.is_unfolded(group) {
                rows.extend(group.records.iter().map(|&record| Row::Clash { record, is_in_group: true }));
            }
        }
        self.rows = rows;
    }

    fn group_of(&self, record: usize) -> Option<usize> {
        self.groups.iter().position(|group| group.records.contains(&record))
    }

    /// Shows the rows of a small group, in place of those of the last one that was chosen.
    fn visit(&mut self, group: usize) {
        let records = &self.groups[group].records;
        self.visited = records.first().copied().filter(|_| records.len() <= MOST_UNFOLDED);
        self.place = Some(group);
        if let Some(heading) = self.headings.get(group) {
            self.folded_headings.remove(heading);
        }
        self.lay_out();
    }

    /// The records of the group `by` on from the one that holds `current`, going round at the ends.
    fn step(&mut self, current: Option<usize>, by: isize) -> Option<Vec<usize>> {
        let next = match (current.and_then(|record| self.group_of(record)), self.place) {
            (Some(here), _) => here as isize + by,
            (None, Some(gap)) => gap as isize + by.min(0),
            (None, None) => by.min(0),
        };
        let next = next.checked_rem_euclid(self.groups.len() as isize)? as usize;
        self.visit(next);
        let records = self.groups[next].records.clone();
        let alone = Row::Clash { record: records[0], is_in_group: false };
        let row = self.rows.iter().position(|&row| row == Row::Group(next) || row == alone);
        // The middle of an unfolded group is scrolled to, so that all of it shows.
        let members = if self.visited.is_some() { records.len() } else { 0 };
        self.scroll_to = row.map(|row| row + members * 2 / 5);
        Some(records)
    }
}
