//! Where each model stands: by its file, on the map and by hand.

pub mod adrift;
pub mod alignment;
mod fit;
pub(super) mod georeference;
pub mod placement;
pub mod rating;
