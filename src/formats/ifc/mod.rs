//! Reading IFC models, and writing edited copies of them.

mod axes;
mod edit;
mod export;
mod facts;
mod georeference;
mod grid;
mod lite;
mod loaded;
mod loader;
mod new_parts;
mod new_ports;
mod part_shape;
mod patches;
mod placement;
mod preparing;
mod products;
mod properties;
mod raw_shape;
mod reading;
mod relations;
mod relocation;
mod removal;
mod reshape;
mod scan;
mod screen;
mod shape;
mod source;
mod step;
mod storeys;
mod systems;
mod units;
mod value;
pub mod voids;
pub(super) mod writer;

pub use edit::is_edited_copy;
pub use export::export;
pub use lite::class_named;
pub use loaded::Loaded;
pub use loader::{Loader, serve};
#[cfg(test)]
pub use source::read;

#[cfg(test)]
mod editing_tests;
#[cfg(test)]
mod meaning_tests;
#[cfg(test)]
mod tests;
