//! The squares of the structural grid, and the mistakes that are made in them.

use crate::geometry::Vec3;

pub(super) const STOREY_HEIGHT: f64 = 4.2;

/// A mistake that is made on purpose in one bay. Each gives exactly one clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    DuctInBeam,
    PipeInDuct,
    TrayInPipe,
    OpeningTooLow,
    CopiedColumn,
}

/// One square of the structural grid, on one storey.
#[derive(Clone, Copy)]
pub(super) struct Bay {
    pub x: [f64; 2],
    pub y: [f64; 2],
    pub storey: usize,
    /// Whether it is the last along X, and along Y.
    pub last: [bool; 2],
    pub has_wall: bool,
    pub fault: Option<Fault>,
}

impl Bay {
    /// The point at `x` and `y` from the bay's corner, `z` above its floor.
    pub fn at(&self, x: f64, y: f64, z: f64) -> Vec3 {
        Vec3::new(self.x[0] + x, self.y[0] + y, self.storey as f64 * STOREY_HEIGHT + z)
    }

    pub fn width(&self) -> f64 {
        self.x[1] - self.x[0]
    }
}
