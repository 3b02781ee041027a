//! Reading IFC models, and writing edited copies of them.

mod axes;
mod grid;
mod lite;
mod placement;
mod read;
mod relations;
mod scan;
mod shape;
mod step;
mod units;
mod value;
pub mod write;

pub use lite::class_named;
pub use read::loaded::Loaded;
pub use read::loader::{Loader, serve};
#[cfg(test)]
pub use read::source::read;

pub use write::export::export;

#[cfg(test)]
mod tests;
