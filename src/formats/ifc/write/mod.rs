//! Writing IFC: edited copies of models, and a model of the openings.

pub(super) mod edit;
pub(super) mod export;
pub(super) mod new_parts;
pub(super) mod new_ports;
pub(super) mod part_shape;
pub(super) mod patches;
pub(super) mod quantities;
pub(super) mod relocation;
pub(super) mod removal;
pub(super) mod reshape;
pub mod voids;
pub mod writer;

#[cfg(test)]
mod editing_tests;
