//! A seeded, synthetic hospital as IFC, with planted clashes. A small one is the demo.

mod annex;
mod author;
mod bay;
mod corridor;
mod fabric;
mod folder;
mod hospital;
mod runs;
mod services;
mod site;

pub use hospital::{Hospital, MOST_ELEMENTS};
