//! One conflict that a campaign is to clear.

use crate::model::{Building, ElementId, Pair, Role};

/// A conflict to clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// That of its clash.
    pub number: u32,
    pub issue: u32,
    /// Its elements as their files have them, whatever parts they have been cut into.
    pub origins: Pair,
}

impl Goal {
    /// `None` unless one of the two is a segment, a fitting or the insulation of one.
    pub fn new(building: &Building, number: u32, issue: u32, both: [ElementId; 2]) -> Option<Self> {
        both.iter().any(|&id| is_run_part(building, id)).then(|| Self {
            number,
            issue,
            origins: building.origins(both),
        })
    }

    /// Whether it is a conflict of one of these elements, or of its insulation.
    pub fn is_of(&self, building: &Building, elements: &[ElementId]) -> bool {
        let whole = |id: ElementId| building.origin(building.carrier(id));
        self.origins.iter().any(|&own| elements.iter().any(|&id| whole(id) == whole(own)))
    }
}

/// Insulation counts as what it covers.
pub(super) fn is_run_part(building: &Building, id: ElementId) -> bool {
    matches!(building.element(building.carrier(id)).role, Role::Straight | Role::Flexible | Role::Fitting)
}
