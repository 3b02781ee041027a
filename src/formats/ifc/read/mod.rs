//! Reading a model: its shapes and its facts, through the cache and in a process of its own.

pub(super) mod facts;
pub(super) mod georeference;
pub(super) mod loaded;
pub(super) mod loader;
pub(super) mod preparing;
pub(super) mod products;
pub(super) mod properties;
pub(super) mod raw_shape;
pub(super) mod reading;
pub(super) mod screen;
pub(super) mod source;
pub(super) mod storeys;
pub(super) mod systems;

#[cfg(test)]
mod meaning_tests;
#[cfg(test)]
mod oddity_tests;
