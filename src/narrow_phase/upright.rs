//! The gap straight up from one solid to another, where they lie over each other in plan.

use super::verdict::AT_LIMIT;
use super::{Limits, Measure};
use crate::geometry::{Solid, Vec3, sweep};

/// The sweep goes this much further than the clearance, since it passes over a glancing contact at its very end.
const OVERRUN: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub height: f64,
    /// On the upper solid.
    pub top: Vec3,
}

impl Gap {
    /// The least one, if that is under the clearance. Solids that overlap in plan by no more than the tolerance have none.
    pub fn between(lower: &Solid, upper: &Solid, limits: Limits) -> Option<Self> {
        let impact = sweep::first_impact(lower, Vec3::Z * (limits.clearance + OVERRUN), upper, limits.tolerance)?;
        let gap = Self { height: impact.distance, top: impact.point() };
        gap.is_under(limits.clearance).then_some(gap)
    }

    pub fn is_under(&self, clearance: f64) -> bool {
        self.height < clearance - AT_LIMIT
    }

    /// With the lower solid as A.
    pub fn measure(&self) -> Measure {
        let foot = self.top - Vec3::Z * self.height;
        Measure {
            escape: None,
            overlap: None,
            distance: Some(self.height),
            out_of_zone: None,
            point: foot.midpoint(self.top),
            contacts: [foot, self.top],
            approximate: false,
        }
    }
}
