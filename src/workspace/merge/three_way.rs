//! Telling who changed a value, and settling it when both did.

use rustc_hash::FxHashMap;
use std::hash::Hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    /// What is in the file now.
    Theirs,
}

impl Side {
    pub(super) fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

/// Something as it was when we opened the project, as we have it, and as the file now has it.
#[derive(Clone, Copy, Default)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn side(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }
}

impl<T: Copy> Versions<Option<T>> {
    /// The item, unless it was there and one side has taken it away.
    pub fn kept(self) -> Option<T> {
        if self.base.is_some() { self.ours.and(self.theirs) } else { self.theirs.or(self.ours) }
    }
}

impl<'a, T> Versions<&'a [T]> {
    /// Lines up the items of three lists, in the order of theirs and then ours. Where a key repeats within
    /// a list, the items with it are taken in turn.
    pub fn by_key<K: Clone + Eq + Hash>(self, key: impl Fn(&T) -> K) -> Vec<(K, Versions<Option<&'a T>>)> {
        let mut rows: Vec<(K, Versions<Option<&T>>)> = Vec::new();
        let mut places = FxHashMap::default();
        let mut line_up = |list: &'a [T], put: fn(&mut Versions<Option<&'a T>>, &'a T)| {
            let mut counts = FxHashMap::<K, usize>::default();
            for item in list {
                let count = counts.entry(key(item)).or_default();
                *count += 1;
                let place = *places.entry((key(item), *count)).or_insert_with(|| {
                    rows.push((key(item), Versions::default()));
                    rows.len() - 1
                });
                put(&mut rows[place].1, item);
            }
        };
        line_up(self.theirs, |row, item| row.theirs = Some(item));
        line_up(self.ours, |row, item| row.ours = Some(item));
        line_up(self.base, |row, item| row.base = Some(item));
        rows
    }
}

pub struct Judge {
    prefer: Option<Side>,
    conflicts: Vec<String>,
}

impl Judge {
    pub fn new(prefer: Option<Side>) -> Self {
        Self { prefer, conflicts: Vec::new() }
    }

    /// The side that wins where both have changed `what`. With no preference, it is noted as a conflict.
    pub fn settle(&mut self, what: String) -> Side {
        self.conflicts.extend(self.prefer.is_none().then_some(what));
        self.prefer.unwrap_or(Side::Theirs)
    }

    pub fn choose<T: PartialEq>(&mut self, versions: Versions<T>, what: impl FnOnce() -> String) -> T {
        if versions.ours == versions.base || versions.ours == versions.theirs {
            versions.theirs
        } else if versions.theirs == versions.base {
            versions.ours
        } else {
            versions.side(self.settle(what()))
        }
    }

    pub fn conflicts(self) -> Vec<String> {
        self.conflicts
    }
}
