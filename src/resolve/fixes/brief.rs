//! What fixes are sought for, and by what means.

use super::effect::FixKind;
use crate::model::{ElementId, Pair};
use crate::resolve::Mode;
use crate::resolve::reroute::Freedom;
use crate::scene::Layout;

/// A kind of fix that the user can allow or rule out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    Moves,
    Offsets,
    Resizes,
}

impl Means {
    pub const ALL: [Self; 3] = [Self::Moves, Self::Offsets, Self::Resizes];

    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Offsets => "offsets",
            Self::Resizes => "resizes",
        }
    }

    /// A bend adds no part, so it counts as a move.
    pub fn of(kind: FixKind) -> Self {
        match kind {
            FixKind::Move | FixKind::Bend => Self::Moves,
            FixKind::Offset => Self::Offsets,
            FixKind::Resize(_) => Self::Resizes,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Brief {
    /// The element that the user asked about.
    pub element: ElementId,
    pub clashes: Vec<Pair>,
    pub mode: Mode,
    pub reach: f64,
    pub means: Vec<Means>,
    /// A service that has the right of way may move too.
    pub may_go_out_of_turn: bool,
    /// Somebody will look at the fix, and be told that it does.
    pub may_move_open_ends: bool,
}

impl Brief {
    /// For every fix that there is.
    pub fn new(element: ElementId, clashes: Vec<Pair>, mode: Mode, reach: f64) -> Self {
        Self {
            element,
            clashes,
            mode,
            reach,
            means: Means::ALL.into(),
            may_go_out_of_turn: true,
            may_move_open_ends: true,
        }
    }

    pub(in crate::resolve) fn freedom(&self, layout: &Layout) -> Freedom {
        Freedom { open_ends: self.may_move_open_ends, ..Freedom::of(layout, self.mode == Mode::WithEquipment) }
    }
}
