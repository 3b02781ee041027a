//! How fine and how large a made shape may be, and why one could not be made.

/// The furthest that a chord lies from its curve. A surface that bends both ways is twice as far from its
/// triangles, which is the half millimetre that the manual promises.
pub const CHORD: f64 = 0.000_25;
/// No one solid is given more triangles than this.
pub const MAX_TRIANGLES: usize = 5_000_000;

/// Why something could not be made, in words that can follow its name.
pub type Flaw = &'static str;

pub const TOO_MANY_TRIANGLES: Flaw = "needs more triangles than the limit of 5 million";
