//! What elements are, apart from where they stand now: facts, joints, rules and units.

mod building;
pub mod checker;
mod classify;
mod edit;
mod facts;
pub mod floors;
pub mod infer;
mod insulation;
pub mod joints;
pub mod length;
pub mod pattern;
pub mod rules;
mod spine;

pub use building::{Building, Element, ElementId, File, Pair, pair};
pub use classify::{Role, Trade};
pub use edit::Edit;
pub use facts::{Class, Facts, GridAxis, MapConversion, Model, PortJoint, PropertySet, Skipped, Storey};
pub use spine::Spine;
