//! Moving lights and diffusers by whole ceiling tiles.

use super::offset::routed;
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::resolve::router::{Demand, Extent, Request};
use crate::resolve::{Cause, Limit, MayMove, Plan};
use crate::scene::Layout;

/// Their flexible ducts are lengthened, and their takeoffs slide.
pub fn move_terminals(layout: &Layout, terminals: &[ElementId], by: Vec3, may_move: MayMove) -> Plan {
    if let Some(&element) = terminals.iter().find(|&&id| layout.is_locked(id)) {
        return Plan::refused(Limit { element, cause: Cause::Locked });
    }
    let demands = terminals.iter().map(|&id| Demand::moved(id, by, Extent::Most)).collect();
    routed(layout, Request { lengthens_flexibles: true, ..Request::by_hand(demands, may_move) }, by)
}
