//! What an approval was given for, and when it lapses.

use super::hole::{FURTHEST_TRAVEL, GROWTH_SHARE, Hole, LEAST_CHANGE};
use super::seen::Seen;
use crate::geometry::Solid;
use crate::model::Nature;
use crate::narrow_phase::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approval {
    pub kind: Kind,
    pub nature: Nature,
    pub size: f64,
    pub point: [f64; 3],
    /// `None` until the clash has been seen with these figures.
    pub hole: Option<Hole>,
}

impl Approval {
    pub fn of(seen: &Seen) -> Self {
        Self { kind: seen.kind, nature: seen.nature, size: seen.size, point: seen.point, hole: None }
    }

    /// Whether the clash is now hard where it was only too close, a conflict where it was none, or clearly closer.
    ///
    /// A depth is the shortest way out, which can depend on the far end of a wall. So it counts only while no hole is known.
    pub(super) fn is_worsened_by(&self, seen: &Seen) -> bool {
        let margin = (self.size * GROWTH_SHARE).max(LEAST_CHANGE);
        if seen.nature == Nature::Conflict && self.nature != Nature::Conflict {
            return true;
        }
        match (self.kind, seen.kind) {
            (Kind::Clearance, Kind::Clearance) => self.size - seen.size > margin,
            (Kind::Clearance, _) => true,
            (approved, now) => self.hole.is_none() && approved == now && seen.size - self.size > margin,
        }
    }

    /// Whether the elements now meet somewhere else altogether. The point of a long clash can jump from end to end, so it
    /// is their boxes that are compared with the approved point.
    pub(super) fn is_left_by(&self, seen: &Seen, solids: [&Solid; 2]) -> bool {
        let slack = FURTHEST_TRAVEL + if seen.kind == Kind::Clearance { seen.size } else { 0.0 };
        self.point != seen.point && solids.iter().any(|solid| solid.reach().distance_to(self.point.into()) > slack)
    }

    /// Whether the hole is still the approved one. A clash that has become only too close needs none.
    pub(super) fn covers(&self, seen: &Seen, solids: [&Solid; 2]) -> bool {
        match self.hole {
            Some(hole) if seen.kind != Kind::Clearance => hole.covers(seen.kind, seen.size, solids),
            Some(hole) if self.kind == Kind::Clearance => hole.covers(self.kind, self.size, solids),
            _ => true,
        }
    }
}
