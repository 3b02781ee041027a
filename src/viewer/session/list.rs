//! The rows of the clash list.

use crate::review::groups::{self, Group, Grouping};
use crate::review::list::Filter;
use crate::workspace::Workspace;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// An index into [`ClashList::groups`].
    Group(usize),
    /// An index into the ledger, and whether it is shown within a group.
    Clash(usize, bool),
}

#[derive(Default)]
pub struct ClashList {
    pub filter: Filter,
    pub grouping: Grouping,
    pub groups: Vec<Group>,
    pub rows: Vec<Row>,
    pub shown_count: usize,
    /// Open groups, each by its first record.
    pub unfolded: FxHashSet<usize>,
    pub shows_filters: bool,
    pub shows_topics: bool,
    pub is_stale: bool,
    /// Counts changes to the ledger.
    pub revision: u64,
    pub scroll_to: Option<usize>,
    /// The group last stepped to. It keeps the place when a new status takes that group off the list.
    place: Option<usize>,
    built_from: Option<(Filter, Grouping)>,
}

impl ClashList {
    pub fn refresh(&mut self, workspace: &Workspace) {
        let same = self
            .built_from
            .as_ref()
            .is_some_and(|(filter, grouping)| *filter == self.filter && *grouping == self.grouping);
        if same && !self.is_stale {
            return;
        }
        if !same {
            (self.place, self.scroll_to) = (None, Some(0));
        }
        self.revision += u64::from(std::mem::take(&mut self.is_stale));
        self.built_from = Some((self.filter.clone(), self.grouping));
        let shown = self.filter.apply(&workspace.ledger, workspace.scene.building());
        self.shown_count = shown.len();
        self.groups = groups::group(&workspace.ledger, workspace.scene.building(), shown, self.grouping);
        self.lay_out();
    }

    pub fn lay_out(&mut self) {
        self.rows.clear();
        for (index, group) in self.groups.iter().enumerate() {
            if group.records.len() == 1 && self.grouping != Grouping::Hand {
                self.rows.push(Row::Clash(group.records[0], false));
                continue;
            }
            self.rows.push(Row::Group(index));
            if self.unfolded.contains(&group.records[0]) {
                self.rows.extend(group.records.iter().map(|&record| Row::Clash(record, true)));
            }
        }
    }

    /// Notes where `record` is, so that stepping goes on from there.
    pub fn mark(&mut self, record: usize) -> Option<usize> {
        let found = self.groups.iter().position(|group| group.records.contains(&record));
        self.place = found.or(self.place);
        found
    }

    /// The records of the group `by` on from the one that holds `current`, going round at the ends.
    pub fn step(&mut self, current: Option<usize>, by: isize) -> Option<Vec<usize>> {
        let next = match (current.and_then(|record| self.mark(record)), self.place) {
            (Some(here), _) => here as isize + by,
            (None, Some(gap)) => gap as isize + by.min(0),
            (None, None) => by.min(0),
        };
        let next = next.checked_rem_euclid(self.groups.len() as isize)? as usize;
        let records = self.groups[next].records.clone();
        self.place = Some(next);
        self.scroll_to =
            self.rows.iter().position(|&row| row == Row::Group(next) || row == Row::Clash(records[0], false));
        Some(records)
    }
}
