//! What is taught, apart from how the window draws it: the lessons' names, worked steps, and exercises.
//!
//! Every result comes from the functions that `plenum check` uses. This layer only writes out the sums that lead there.

mod catalogue;
pub mod exercises;
pub mod funnel;
pub mod working;
pub mod worksheet;

pub use catalogue::{LESSONS, find, index_of};

#[cfg(test)]
pub mod arithmetic_tests;
#[cfg(test)]
pub mod exercise_tests;
