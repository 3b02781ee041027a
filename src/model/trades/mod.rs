//! Judging the trade of each element, and whether it is a service or fabric.

pub(super) mod classify;
pub(super) mod run_trades;
pub(super) mod side;
pub(super) mod trade;
pub mod vocabulary;
