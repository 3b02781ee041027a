//! Deciding each end by itself, from ports and shapes together, across all files. A port says who; the shape says where.
//!
//! The surest evidence is taken first, and each later step sees only the ends that are still free.

mod axes;
mod connect;
mod contact;
mod draft;
mod faces;
mod facing;
mod free_ends;
mod gaps;
mod kinship;
mod mounted;
mod named;
mod sides;

pub use connect::connect;
