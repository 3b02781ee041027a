//! What elements are, and what may be proposed about them: facts, joints, rules, operations and units.

mod building;
pub mod checker;
mod classify;
mod edit;
mod element;
mod facts;
pub mod floors;
mod id;
pub mod infer;
mod insulation;
pub mod joints;
pub mod length;
pub mod pattern;
mod proposal;
pub mod rules;
mod set;
mod spine;

pub use building::{Building, File};
pub use classify::{Role, Trade};
pub use edit::{Edit, Movement};
pub use element::{Addition, Element};
pub use facts::{Class, Facts, GridAxis, MapConversion, Model, PortJoint, PropertySet, Skipped, Storey};
pub use id::{ElementId, Pair, pair};
pub use proposal::{Exchange, Operation, Proposal, Proposals};
pub use spine::Spine;
