//! Where and when a moving solid meets another.

use crate::geometry::{SKIN, Vec3, lines};

/// The first contact of a moving solid with an obstacle.
#[derive(Clone, Debug)]
pub struct Impact {
    /// How far the mover has gone.
    pub distance: f64,
    /// The unit normal of the contact, from the obstacle to the mover.
    pub normal: Vec3,
    /// Where they touch: one point, the two ends of a line, or the outline of a patch.
    pub region: Vec<Vec3>,
}

impl Impact {
    /// The impact made of the earliest of `meetings`, each a distance and a point.
    pub(super) fn earliest(meetings: &[(f64, Vec3)], normal: Vec3) -> Option<Self> {
        let distance = meetings.iter().map(|meeting| meeting.0).reduce(f64::min)?;
        let first: Vec<Vec3> = meetings.iter().filter(|m| m.0 <= distance + SKIN).map(|m| m.1).collect();
        Some(Self { distance: distance.max(0.0), normal, region: lines::outline(&first, normal, SKIN) })
    }

    pub fn point(&self) -> Vec3 {
        self.region.iter().sum::<Vec3>() / self.region.len() as f64
    }

    pub fn region_name(&self) -> &'static str {
        match self.region.len() {
            1 => "point",
            2 => "line",
            _ => "patch",
        }
    }
}
