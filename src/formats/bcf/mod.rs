//! The BIM Collaboration Format, versions 2.1 and 3.0.

mod answer;
mod archive;
mod attachments;
mod export;
mod extensions;
mod guids;
mod import;
mod markup;
mod merge;
mod note;
mod own_topic;
mod recognise;
mod version;
mod visinfo;
mod xml;

pub use export::write;
pub use import::read;
pub use merge::{Imported, merge};
pub use version::Version;

#[cfg(test)]
mod tests;
