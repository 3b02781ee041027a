//! What elements are, and what may be proposed about them: facts, the network, rules, operations and units.

mod assembling;
mod building;
mod construct;
mod element;
mod facts;
mod file;
mod floor_levels;
pub mod floors;
mod ground;
mod id;

pub mod length;
mod lookup;
pub mod naming;
pub mod network;
pub mod placing;
mod proposal;
mod provision;
mod role;
pub mod rules;
mod section;
mod spine;
pub mod trades;

pub use building::Building;
pub use construct::Construct;
pub use element::Element;
pub use facts::{Class, Facts, GridAxis, Model, PortJoint, PropertySet, RawProvision, Skipped, Storey};
pub use file::File;
pub use id::{ElementId, Pair, global_id, pair};
pub use placing::georeference::{Georeference, MapConversion};
pub use placing::placement::{Basis, Placement, Placing};
pub use proposal::addition::Addition;
pub use proposal::edit::{Edit, Movement};
pub use proposal::operations::{Exchange, Operation, Proposal, Proposals};
pub use proposal::part::{Part, PartKind, Port};
pub use proposal::profile::{Contour, Profile, Size};
pub use proposal::refit::{Holder, NewJoint, NewPart, Refit};
pub use provision::Provision;
pub use role::Role;
pub use rules::aside::{AsideSubject, Asides};
pub use rules::fix_limits::FixLimits;
pub use rules::nature::{FamilyNature, Nature, OpeningRules};
pub use section::{NominalSize, Section};
pub use spine::Spine;
pub use trades::side::Side;
pub use trades::trade::{ChosenTrades, ServiceTrade, Trade};
