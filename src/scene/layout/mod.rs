//! Where everything stands: the loaded models with the proposals laid over them.

mod changing;
mod reading;

pub use changing::{Layout, Locks};
