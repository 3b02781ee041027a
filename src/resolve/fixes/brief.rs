//! What fixes are sought for, and by what means.

use crate::model::{ElementId, Pair};
use crate::resolve::{Freedom, Means, Mode};
use crate::scene::Layout;
use std::collections::BTreeSet;

pub const DEFAULT_REACH: f64 = 1.0;
const MOST_FIXES: usize = 3;

/// A mover, and what it must come clear of.
pub(super) type Task = [ElementId; 2];

#[derive(Clone, Debug)]
pub struct Brief {
    /// The element that the user asked about.
    pub element: ElementId,
    pub clashes: Vec<Pair>,
    /// Conflicts of branches, which a fix is to clear too if it takes those along.
    pub companions: Vec<Pair>,
    /// What will move aside afterwards, so that a fix may run into it.
    pub making_way: BTreeSet<ElementId>,
    pub mode: Mode,
    pub reach: f64,
    pub means: Vec<Means>,
    /// A service that has the right of way may move too.
    pub may_go_out_of_turn: bool,
    /// Somebody will look at the fix, and be told that it does.
    pub may_move_open_ends: bool,
    /// How many different fixes are wanted.
    pub count: usize,
    /// A fix may change several runs, one after the other, to clear all.
    pub may_combine_runs: bool,
}

impl Brief {
    /// For every fix that there is.
    pub fn new(element: ElementId, clashes: Vec<Pair>, mode: Mode, reach: f64) -> Self {
        Self {
            element,
            clashes,
            companions: Vec::new(),
            making_way: BTreeSet::new(),
            mode,
            reach,
            means: Means::ALL.into(),
            may_go_out_of_turn: true,
            may_move_open_ends: true,
            count: MOST_FIXES,
            may_combine_runs: true,
        }
    }

    pub(in crate::resolve) fn freedom(&self, layout: &Layout) -> Freedom {
        Freedom { open_ends: self.may_move_open_ends, ..Freedom::of(layout, self.mode == Mode::WithEquipment) }
    }
}
