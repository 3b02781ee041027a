//! What is to be resolved and how, and what is said of the conflicts that are left.

use super::goal::Goal;
use super::planned::PlannedFix;
use crate::model::ElementId;
use crate::resolve::{AllowedKind, Limit, MayMove, Mode};
use crate::scene::Layout;

#[derive(Clone, Debug)]
pub struct Order {
    pub goals: Vec<Goal>,
    pub mode: Mode,
    pub reach: f64,
    pub allowed_kinds: Vec<AllowedKind>,
    /// Nothing like one of these is proposed for its goals again.
    pub refused: Vec<PlannedFix>,
}

impl Order {
    /// It is for those of `goals` that are worth trying with what may move.
    pub fn new(layout: &Layout, mut goals: Vec<Goal>, mode: Mode, reach: f64, allowed_kinds: Vec<AllowedKind>) -> Self {
        let may_move = MayMove::of(layout, mode == Mode::WithEquipment);
        goals.retain(|goal| goal.is_for(&layout.building, may_move));
        Self { goals, mode, reach, allowed_kinds, refused: Vec::new() }
    }

    pub(super) fn may_move(&self, layout: &Layout) -> MayMove {
        MayMove { open_ends: false, ..MayMove::of(layout, self.mode == Mode::WithEquipment) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    /// The search was stopped before it had tried everything.
    Stopped,
    /// The user has turned down its fix.
    Refused,
    /// Its fix no longer fitted when it was to be made.
    Stale,
    /// There is at least one limit, and its element is one that a file has.
    Held(Vec<Limit>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unresolved {
    pub goal: Goal,
    pub why: Why,
}

impl Why {
    pub fn limits(&self) -> &[Limit] {
        if let Self::Held(limits) = self { limits } else { &[] }
    }

    /// One word for scripts, and to count by.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Stopped => "stopped",
            Self::Refused => "refused",
            Self::Stale => "stale",
            Self::Held(limits) => limits[0].cause.into(),
        }
    }

    pub fn describe(&self, name: impl Fn(ElementId) -> String) -> String {
        match self {
            Self::Stopped => "the search was stopped before it had tried everything".into(),
            Self::Refused => "its fix was turned down".into(),
            Self::Stale => "its fix no longer fitted".into(),
            Self::Held(limits) => {
                Vec::from_iter(limits.iter().map(|limit| limit.describe(&name(limit.element)))).join("; ")
            }
        }
    }
}
