//! Changes that lie on top of the loaded models, and the new parts that they add.

pub(super) mod addition;
pub(super) mod chains;
pub(super) mod edit;
mod layering;
pub(super) mod operations;
pub(super) mod part;
pub(super) mod profile;
pub(super) mod proposals;
pub(super) mod refit;
