//! Making triangles from curves, sweeps, trimmed surfaces and booleans, to a known accuracy.

pub mod boolean;
pub mod curve;
pub mod fill;
mod mend;
pub mod patch;
pub mod piece;
pub mod section;
pub mod solids;
pub mod spline;
pub mod surface;

/// The furthest that a chord lies from its curve. A surface that bends both ways is twice as far from its
/// triangles, which is the half millimetre that the manual promises.
pub const CHORD: f64 = 0.000_25;
/// No one solid is given more triangles than this.
pub const MAX_TRIANGLES: usize = 5_000_000;

/// Why something could not be made, in words that can follow its name.
pub type Flaw = &'static str;
pub const TOO_MANY_TRIANGLES: Flaw = "needs more triangles than the limit of 5 million";

#[cfg(test)]
mod tests;
