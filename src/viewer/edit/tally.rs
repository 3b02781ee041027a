//! What a drag or an edit does to the clashes of what it moves.

use crate::model::{ElementId, Nature, Pair};
use crate::resolve::count_tears;
use crate::scene::{Clashes, Layout};
use crate::words::counted;
use bevy::ecs::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// It exists from an edit, or a drag's first preview, until the last verdict on its move is in.
#[derive(Resource, Default)]
pub struct Tally {
    /// Everything that has moved at any time in this drag.
    pub touched: FxHashSet<ElementId>,
    /// The clashes that those had before. A new part counts as the straight that it is a piece of.
    before: FxHashMap<Pair, Nature>,
    /// How many clashes needed mending before, apart from those in `before`. `None` until the first elements are taken in.
    others_before: Option<usize>,
    /// What else there is to say when the drag has ended.
    pub remark: Option<String>,
}

/// Conflicts, and duplicates too, since a move can make or mend one.
pub struct Balance {
    pub fixed: usize,
    pub new: Vec<Pair>,
    pub remaining: usize,
    /// How many penetrations are gone, and how many are new.
    openings: [usize; 2],
    /// How many more conflicts the elements that stay have among themselves, as when a torn run now ends in a wall.
    elsewhere: isize,
    /// How many joints of what has moved are torn.
    tears: usize,
}

impl Balance {
    pub fn is_clear(&self) -> bool {
        self.new.len() + self.remaining + self.tears == 0 && self.elsewhere <= 0
    }

    /// `None` if it changes no penetration.
    pub fn openings_in_words(&self) -> Option<String> {
        match self.openings {
            [0, 0] => None,
            [0, new] => Some(format!("{} needed", counted(new, "new opening"))),
            [gone, 0] => Some(format!("{} no longer needed", counted(gone, "opening"))),
            [gone, new] => Some(format!("{}, {gone} no longer needed", counted(new, "new opening"))),
        }
    }
}

impl std::fmt::Display for Balance {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} fixed, {} new, {} remaining", self.fixed, self.new.len(), self.remaining)?;
        if self.tears > 0 {
            write!(f, "; {} torn", counted(self.tears, "joint"))?;
        }
        match self.elsewhere {
            0 => Ok(()),
            1.. => write!(f, "; {} more elsewhere", self.elsewhere),
            _ => write!(f, "; {} fewer elsewhere", -self.elsewhere),
        }
    }
}

impl Tally {
    /// Notes the clashes of what is about to move for the first time.
    pub fn take_in(&mut self, moving: impl Iterator<Item = ElementId>, layout: &Layout, clashes: &Clashes) {
        let joining: Vec<ElementId> = moving.filter(|id| !self.touched.contains(id)).collect();
        let pairs = joining.iter().flat_map(|&id| clashes.of(id)).map(|(pair, clash)| (pair, clash.nature()));
        let untouched = pairs.filter(|(pair, _)| pair.iter().all(|id| !self.touched.contains(id)));
        let untouched: FxHashMap<Pair, Nature> = untouched.collect();
        let others = self.others_before.unwrap_or_else(|| count_to_mend(clashes));
        self.others_before =
            Some(others.saturating_sub(untouched.values().filter(|nature| nature.needs_mending()).count()));
        self.before.extend(untouched.into_iter().map(|(pair, nature)| (layout.building.origins(pair), nature)));
        self.touched.extend(joining);
    }

    pub fn balance(&self, layout: &Layout, clashes: &Clashes) -> Balance {
        let to_mend = self.own(clashes, Nature::needs_mending);
        let others = count_to_mend(clashes).saturating_sub(to_mend.len());
        let (fixed, new, remaining) = self.compare(layout, to_mend, Nature::needs_mending);
        let is_penetration = |nature| nature == Nature::Penetration;
        let (gone, fresh, _) = self.compare(layout, self.own(clashes, is_penetration), is_penetration);
        let elsewhere = others as isize - self.others_before.unwrap_or(others) as isize;
        let tears = count_tears(layout, self.touched.iter().copied());
        Balance { fixed, new, remaining, openings: [gone, fresh.len()], elsewhere, tears }
    }

    /// What there is to say once the change is made and checked.
    pub fn news(&self, layout: &Layout, clashes: &Clashes) -> Option<String> {
        let balance = self.balance(layout, clashes);
        let has_figures = balance.fixed + balance.new.len() + balance.tears > 0 || balance.elsewhere != 0;
        let figures = has_figures.then(|| format!("{balance}."));
        let sentences = [figures, balance.openings_in_words().map(|words| words + "."), self.remark.clone()];
        sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
    }

    /// The present clashes of what has moved, whose nature `counts`.
    fn own(&self, clashes: &Clashes, counts: fn(Nature) -> bool) -> BTreeSet<Pair> {
        let all = self.touched.iter().flat_map(|&id| clashes.of(id));
        all.filter(|(_, clash)| counts(clash.nature())).map(|(pair, _)| pair).collect()
    }

    /// `now` are the present clashes whose nature `counts`. Gives how many are gone, those that are new, and how many remain.
    fn compare(&self, layout: &Layout, now: BTreeSet<Pair>, counts: fn(Nature) -> bool) -> (usize, Vec<Pair>, usize) {
        let origins = |pair: &Pair| layout.building.origins(*pair);
        let (old, new): (Vec<Pair>, Vec<Pair>) =
            now.into_iter().partition(|pair| self.before.get(&origins(pair)).copied().is_some_and(counts));
        let old: BTreeSet<Pair> = old.iter().map(origins).collect();
        (self.before.values().filter(|nature| counts(**nature)).count() - old.len(), new, old.len())
    }
}

fn count_to_mend(clashes: &Clashes) -> usize {
    Nature::ALL.into_iter().filter(|nature| nature.needs_mending()).map(|nature| clashes.count_of(nature)).sum()
}
