//! Sweep and prune on one list, kept sorted by minimum X between frames.

use crate::geometry::Aabb;
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: u32,
    pub bounds: Aabb,
}

impl Entry {
    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        self.bounds.min.x.total_cmp(&other.bounds.min.x).then(self.id.cmp(&other.id))
    }
}

#[derive(Clone, Debug, Default)]
pub struct SortedList {
    entries: Vec<Entry>,
}

impl SortedList {
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by(Entry::order);
        Self { entries }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Replaces a box and repairs the order. An empty box is an absent one. Returns the number of
    /// neighbours that the box had to swap with, which is small when it moved a little.
    pub fn change(&mut self, id: u32, old: &Aabb, new: &Aabb) -> usize {
        let (was, entry) = (Entry { id, bounds: *old }, Entry { id, bounds: *new });
        let found = if old.is_empty() { None } else { self.entries.binary_search_by(|other| other.order(&was)).ok() };
        let Some(start) = found else {
            if !new.is_empty() {
                self.entries.insert(self.entries.partition_point(|other| other.order(&entry).is_lt()), entry);
            }
            return 0;
        };
        if new.is_empty() {
            self.entries.remove(start);
            return 0;
        }
        let mut place = start;
        while place > 0 && self.entries[place - 1].order(&entry).is_gt() {
            self.entries[place] = self.entries[place - 1];
            place -= 1;
        }
        while place + 1 < self.entries.len() && self.entries[place + 1].order(&entry).is_lt() {
            self.entries[place] = self.entries[place + 1];
            place += 1;
        }
        self.entries[place] = entry;
        place.abs_diff(start)
    }

    /// Scans forward from each box, stopping at the first that lies wholly beyond it. Calls `tested`
    /// with each pair tried and whether it overlaps, and returns their number.
    #[inline]
    pub fn sweep(&self, mut tested: impl FnMut(&Entry, &Entry, bool)) -> u64 {
        let mut tests = 0;
        for (place, entry) in self.entries.iter().enumerate() {
            for later in self.entries[place + 1..].iter().take_while(|later| later.bounds.min.x < entry.bounds.max.x) {
                tests += 1;
                tested(entry, later, entry.bounds.overlaps(&later.bounds));
            }
        }
        tests
    }

    /// Visits the entries that overlap `bounds`, and returns the number of box tests.
    #[inline]
    pub fn query(&self, bounds: &Aabb, mut visit: impl FnMut(&Entry)) -> u64 {
        let mut tests = 0;
        for entry in self.entries.iter().take_while(|entry| entry.bounds.min.x < bounds.max.x) {
            if entry.bounds.max.x > bounds.min.x {
                tests += 1;
                if entry.bounds.overlaps(bounds) {
                    visit(entry);
                }
            }
        }
        tests
    }
}
