//! The openings that the penetrations need, and the provisions for voids that the models already have.

mod opening;
mod provisions;
mod register;
mod schedule;
mod sizing;
#[cfg(test)]
mod tests;

pub use opening::Opening;
pub use provisions::Cover;
pub use register::Openings;
pub use schedule::{Entry, Schedule};
