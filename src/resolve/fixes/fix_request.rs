//! What fixes are sought for, and by what means.

use crate::geometry::Vec3;
use crate::model::{ElementId, Pair};
use crate::resolve::router::Effort;
use crate::resolve::{AllowedKind, MayMove, Mode};
use crate::scene::Layout;
use std::collections::BTreeSet;

pub const DEFAULT_REACH: f64 = 1.0;
const MOST_FIXES: usize = 3;

/// A mover, and what it must come clear of.
pub(super) type Task = [ElementId; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Somebody will look at the fix. It may move open ends, and change several runs to clear all.
    Suggestion,
    /// The same, for one run of such a fix.
    OneRun,
    /// It is one of many, and may be made unseen. It changes one run, and has few fittings in any one place.
    Batch,
}

/// How much of the installation gap a fix is to leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Whole,
    /// A little less, where the whole is known not to fit, or much less for a fix that clears many conflicts.
    Less,
    /// The whole, unless more can be cleared with less.
    Best,
}

#[derive(Clone, Debug)]
pub struct FixRequest {
    /// The element that the user asked about.
    pub element: ElementId,
    pub clashes: Vec<Pair>,
    /// Conflicts of branches, which a fix is to clear too if it takes those along.
    pub companions: Vec<Pair>,
    /// What will move aside afterwards, so that a fix may run into it.
    pub making_way: BTreeSet<ElementId>,
    pub mode: Mode,
    pub reach: f64,
    pub allowed_kinds: Vec<AllowedKind>,
    /// A service that has the right of way may move too.
    pub may_go_out_of_turn: bool,
    pub gap: Gap,
    /// The only shift to try, where a plan for the whole corridor has chosen it.
    pub lane: Option<Vec3>,
    /// How many different fixes are wanted.
    pub count: usize,
    pub effort: Effort,
    pub purpose: Purpose,
}

impl FixRequest {
    /// For every fix that there is.
    pub fn new(element: ElementId, clashes: Vec<Pair>, mode: Mode, reach: f64) -> Self {
        Self {
            element,
            clashes,
            companions: Vec::new(),
            making_way: BTreeSet::new(),
            mode,
            reach,
            allowed_kinds: AllowedKind::ALL.into(),
            may_go_out_of_turn: true,
            gap: Gap::Best,
            lane: None,
            count: MOST_FIXES,
            effort: Effort::Usual,
            purpose: Purpose::Suggestion,
        }
    }

    pub(in crate::resolve) fn may_move(&self, layout: &Layout) -> MayMove {
        MayMove { open_ends: self.purpose != Purpose::Batch, ..MayMove::of(layout, self.mode == Mode::WithEquipment) }
    }
}
