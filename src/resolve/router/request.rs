//! What a reroute is asked to do.

use crate::geometry::Vec3;
use crate::model::{ElementId, Profile};
use crate::resolve::may_move::MayMove;
use std::collections::BTreeSet;

/// By hand, a run may go this much further than the furthest place that is asked for.
const SPARE_REACH: f64 = 2.0;

/// A kind of fix that the user can allow or rule out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum AllowedKind {
    Moves,
    Offsets,
    /// Fittings of the model are replaced.
    Reroutes,
    Resizes,
}

impl AllowedKind {
    pub const ALL: [Self; 4] = [Self::Moves, Self::Offsets, Self::Reroutes, Self::Resizes];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// How much of a straight a demand is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// As much as can be, with room left for the fittings.
    Most,
    /// All that lies between two points.
    Stretch([Vec3; 2]),
    /// The same, of a straight that lies in an offset. The fittings are made anew at the two points.
    Refitted([Vec3; 2]),
}

/// Where the user wants a straight, a fitting or a terminal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    pub element: ElementId,
    /// `None` for a straight that may lie wherever suits its neighbours.
    pub shift: Option<Vec3>,
    /// `None` for the section that it has.
    pub profile: Option<Profile>,
    pub extent: Extent,
}

impl Demand {
    pub fn moved(element: ElementId, by: Vec3, extent: Extent) -> Self {
        Self { element, shift: Some(by), profile: None, extent }
    }
}

/// A part of a run, and what it is to come clear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub mover: ElementId,
    pub obstacle: ElementId,
}

/// How long the router goes on before it gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Usual,
    Thorough,
}

impl Effort {
    /// The moves that may be made, where `usual` many are the rule.
    pub(super) fn moves(self, usual: usize) -> usize {
        match self {
            Self::Usual => usual,
            Self::Thorough => 3 * usual,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub demands: Vec<Demand>,
    pub targets: Vec<Target>,
    /// What will move aside afterwards, and so is no obstacle.
    pub making_way: BTreeSet<ElementId>,
    /// A fitting that the run is to do without.
    pub dropped: Option<ElementId>,
    pub may_move: MayMove,
    /// Of the elbows of offsets, in degrees; `None` for the first that fits.
    pub angle: Option<f64>,
    pub reach: f64,
    pub allowed_kinds: Vec<AllowedKind>,
    /// What to leave round the run. `None` by hand, where it goes wherever it is put.
    pub gap: Option<f64>,
    /// Flexible ducts may be replaced by longer ones.
    pub lengthens_flexibles: bool,
    pub effort: Effort,
}

impl Request {
    pub fn by_hand(demands: Vec<Demand>, may_move: MayMove) -> Self {
        let furthest = demands.iter().filter_map(|demand| demand.shift).map(Vec3::length).fold(0.0, f64::max);
        Self {
            demands,
            targets: Vec::new(),
            making_way: BTreeSet::new(),
            dropped: None,
            may_move,
            angle: None,
            reach: furthest + SPARE_REACH,
            allowed_kinds: AllowedKind::ALL.into(),
            gap: None,
            lengthens_flexibles: false,
            effort: Effort::Usual,
        }
    }

    pub fn allows(&self, kind: AllowedKind) -> bool {
        self.allowed_kinds.contains(&kind)
    }

    pub fn is_automatic(&self) -> bool {
        self.gap.is_some()
    }
}
