//! Moving lights and diffusers by whole ceiling tiles.

use super::offset::routed;
use crate::geometry::Vec3;
use crate::model::{Construct, ElementId, Role};
use crate::resolve::router::{Demand, Extent, Request};
use crate::resolve::{Cause, Freedom, Limit, Plan};
use crate::scene::Layout;

const METRIC_TILE: f64 = 0.6;
const TWO_FEET: f64 = 0.6096;
/// A terminal is made for a tile if a side of it is within this of whole ones.
const FITS_TILE: f64 = 0.004;
/// A terminal is in a ceiling that is within this of it.
const IN_CEILING: f64 = 0.05;

/// For a terminal in a ceiling, one tile along each of its two level sides. The first runs more nearly along X.
pub fn tile_steps(layout: &Layout, id: ElementId) -> Option<[Vec3; 2]> {
    let building = &layout.building;
    let obb = layout.solid(id).obb;
    let is_ceiling = |&other: &ElementId| building.element(other).construct == Construct::Ceiling;
    let is_terminal = building.element(id).role == Role::Equipment && building.class(id).is("IfcFlowTerminal");
    if !is_terminal || !layout.near(&obb.aabb().grown(IN_CEILING)).iter().any(is_ceiling) {
        return None;
    }
    let upright = obb.local_direction(Vec3::Z).abs().max_position();
    let sides = [(upright + 1) % 3, (upright + 2) % 3];
    let is_imperial = sides.iter().any(|&side| {
        let size = 2.0 * obb.half[side];
        size > METRIC_TILE && (size - (size / TWO_FEET).round() * TWO_FEET).abs() < FITS_TILE
    });
    let mut ways = sides.map(|side| obb.axis(side).with_z(0.0).normalize());
    ways.sort_by(|a, b| b.x.abs().total_cmp(&a.x.abs()));
    let tile = if is_imperial { TWO_FEET } else { METRIC_TILE };
    Some([ways[0] * ways[0].x.signum() * tile, ways[1] * ways[1].y.signum() * tile])
}

/// Their flexible ducts are lengthened, and their takeoffs slide.
pub fn move_terminals(layout: &Layout, terminals: &[ElementId], by: Vec3, freedom: Freedom) -> Plan {
    if let Some(&element) = terminals.iter().find(|&&id| layout.is_locked(id)) {
        return Plan::refused(Limit { element, cause: Cause::Locked });
    }
    let demands = terminals.iter().map(|&id| Demand::moved(id, by, Extent::Most)).collect();
    routed(layout, Request { lengthens_flexibles: true, ..Request::by_hand(demands, freedom) }, by)
}
