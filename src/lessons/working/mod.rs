//! Worked steps, as lines that a student can check with a calculator. There is a file for each method.

pub mod blocks;
pub mod gaps;
mod line;
pub mod moving;
pub mod shadows;
pub mod sweep_and_prune;
mod term;

pub use line::{Line, Tone, point, spans};
pub use term::{Term, figure, number};
