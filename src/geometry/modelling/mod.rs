//! Making triangles from curves, sweeps, trimmed surfaces and booleans, to a known accuracy.

pub mod boolean;
pub mod curve;
pub mod fill;
mod flush;
mod limits;
mod mend;
pub mod patch;
pub mod piece;
pub mod section;
pub mod solids;
pub mod spline;
pub mod surface;

pub use limits::{CHORD, Flaw, MAX_TRIANGLES, TOO_MANY_TRIANGLES};

#[cfg(test)]
mod askew_tests;
#[cfg(test)]
mod tests;
