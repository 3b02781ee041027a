//! The shapes of products, read from their representations.
//!
//! Each file reads one family of IFC's geometry and hands it to `geometry::modelling`. Whatever cannot be made is
//! a [`Fault`] that names the entity, and is never left out in silence.

mod booleans;
mod colours;
mod curves;
mod directrix;
mod entity;
mod faces;
mod items;
mod product;
mod profiles;
mod representations;
mod steel;
mod surfaces;
mod sweeps;

pub use curves::curve;
pub use entity::{Entity, Made, Source};
pub use product::{Outline, ProductShape, Shaper};
pub use representations::Representations;

#[cfg(test)]
mod tests;
