//! The conflicts that are to be cleared.

use crate::model::{Building, ElementId, Pair, Role, pair};
use crate::resolve::targets::needs_mending;
use crate::resolve::{MayMove, Plan};
use crate::scene::Layout;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A conflict to clear. Goals are in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Goal {
    /// That of its clash.
    pub number: u32,
    pub issue: u32,
    /// Its elements as their files have them, whatever parts they have been cut into.
    pub origins: Pair,
}

impl Goal {
    /// `None` unless one of the two is a segment, a fitting, equipment or the insulation of one.
    pub fn new(building: &Building, number: u32, issue: u32, both: [ElementId; 2]) -> Option<Self> {
        let is_of_service = both.iter().any(|&id| role(building, id).is_in_run());
        is_of_service.then(|| Self { number, issue, origins: building.origins(both) })
    }

    /// Whether it is worth trying. One of equipment alone is only where some equipment may move.
    pub fn is_for(&self, building: &Building, may_move: MayMove) -> bool {
        may_move.equipment || may_move.terminals || self.origins.iter().any(|&id| role(building, id).is_part())
    }

    /// Whether it is a conflict of one of these elements, or of its insulation.
    pub fn is_of(&self, building: &Building, elements: &[ElementId]) -> bool {
        self.origins.iter().any(|&own| elements.iter().any(|&id| building.whole(id) == building.whole(own)))
    }

    /// The clashes that it consists of now.
    pub(super) fn clashes(&self, layout: &Layout) -> Vec<Pair> {
        let mut clashes = Vec::new();
        for own in layout.pieces(self.origins[0]) {
            clashes.extend(layout.pieces(self.origins[1]).filter(|&other| other != own).map(|other| pair(own, other)));
        }
        clashes.retain(|&clash| needs_mending(layout, clash));
        clashes
    }

    pub(super) fn is_open(&self, layout: &Layout) -> bool {
        !self.clashes(layout).is_empty()
    }
}

/// Insulation counts as what it covers.
pub(super) fn role(building: &Building, id: ElementId) -> Role {
    building.element(building.host_or_self(id)).role
}

/// The goals of each element, with those of its insulation and its pieces.
pub(super) struct GoalIndex(FxHashMap<ElementId, Vec<Goal>>);

impl GoalIndex {
    pub fn new(building: &Building, goals: &[Goal]) -> Self {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for goal in goals {
            for id in goal.origins {
                index.entry(building.whole(id)).or_default().push(*goal);
            }
        }
        Self(index)
    }

    pub fn of(&self, building: &Building, elements: impl Iterator<Item = ElementId>) -> BTreeSet<Goal> {
        elements.filter_map(|id| self.0.get(&building.whole(id))).flatten().copied().collect()
    }

    /// The open ones that a plan could end.
    pub fn at_stake(&self, layout: &Layout, plan: &Plan) -> Vec<Goal> {
        self.of(&layout.building, plan.touched()).into_iter().filter(|goal| goal.is_open(layout)).collect()
    }
}
