//! The steps that make the network, in order.

use super::draft::Draft;
use super::kinship::{can_be_plant, has_ends};
use super::{axes, contact, faces, facing, free_ends, gaps, mounted, named, sides};
use crate::broad_phase::{BroadPhase, Method};
use crate::geometry::faces::FlatFace;
use crate::geometry::{DisjointSets, Vec3};
use crate::model::network::loaded::Network;
use crate::model::network::{insulation, sizes};
use crate::model::{Building, Construct, Element, ElementId, Pair, Role};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Services whose middles share a cell of this size are on one spot.
const SPOT: f64 = 0.02;
/// More services than this on one spot are a modelling accident, not a junction.
const CROWD: usize = 32;

/// Gives the building its network, and each element its spine, its size and its host.
pub fn connect(building: &mut Building) {
    let entity = |id: ElementId| ((building.element(id).file, building.facts(id).entity), id);
    let services = building.loaded_ids().filter(|&id| building.element(id).role.is_in_run());
    let by_entity: FxHashMap<(u32, u32), ElementId> = services.map(entity).collect();
    let insulated = insulation::hosts(building, &by_entity);
    for &(covering, host) in &insulated {
        let element = &mut building.loaded_mut()[covering.index()];
        *element = Element { role: Role::Insulation, construct: Construct::Other, host: Some(host), ..element.clone() };
    }
    let named = named::pairs(building, &by_entity);
    let members = uncrowded(building);
    let neighbours = neighbours(building, &members);
    axes::settle(building, &neighbours, &named);

    let mut draft = Draft::new(building, &named);
    faces::join(&mut draft, &neighbours);
    named::join_those_that_meet(&mut draft, &named);
    mounted::join_collars(&mut draft, &neighbours, true);
    sides::seat_fittings(&mut draft, &neighbours);
    contact::join_fittings_to_plant(&mut draft, &neighbours);
    let mut free = free_ends::of_all(&draft, &members);
    contact::join_touching(&mut draft, &mut free);
    mounted::join_collars(&mut draft, &neighbours, false);
    draft.keep_free(&mut free);
    gaps::join_corners(&mut draft, &mut free);
    sides::join_branches(&mut draft, &mut free);
    contact::join_within_plant(&mut draft, &mut free);
    // Two branches on opposite sides of a main are in line too.
    sides::join_across_missing_takeoffs(&mut draft, &mut free);
    gaps::join_in_line(&mut draft, &mut free);
    named::join_the_rest(&mut draft, &named, &mut free);
    mounted::join_devices(&mut draft, &neighbours);

    let open = free_ends::open(&draft, &free);
    let facings = facing::find(&draft, &open);
    let mut network = Network { facings, ..draft.finish(&open) };
    settle_roles(building, &network);
    network.systems = systems(building, &network);
    for (covering, host) in insulated {
        let Element { spine, trade, .. } = *building.element(host);
        let element = &mut building.loaded_mut()[covering.index()];
        element.spine = spine;
        element.trade = trade;
        network.systems[covering.index()] = network.system(host);
        network.insulation.entry(host).or_default().push(covering);
    }
    building.network = Arc::new(network);
    sizes::settle(building);
}

/// The elements that can have joints.
fn uncrowded(building: &Building) -> Vec<ElementId> {
    let mut crowds = FxHashMap::<[i64; 3], usize>::default();
    let mut members = Vec::new();
    for id in building.loaded_ids().filter(|&id| building.element(id).role.is_part() || can_be_plant(building, id)) {
        let spot = (building.element(id).solid.obb.center / SPOT).to_array().map(|part| part as i64);
        let count = crowds.entry(spot).or_default();
        *count += 1;
        if *count <= CROWD {
            members.push(id);
        }
    }
    members
}

/// The pairs that are near enough to touch, in order.
fn neighbours(building: &Building, members: &[ElementId]) -> Vec<Pair> {
    let bounds = |id: &ElementId| (id.0, building.element(*id).solid.obb.aabb().grown(faces::GASKET / 2.0));
    let boxes: Vec<_> = members.iter().map(bounds).collect();
    let found = BroadPhase::new(Method::Grid).update(&boxes);
    let mut pairs: Vec<Pair> = found.pairs.into_iter().map(|pair| pair.map(ElementId)).collect();
    pairs.retain(|pair| pair.iter().any(|&id| has_ends(building, id)));
    pairs.par_sort_unstable();
    pairs
}

/// Whatever a run ends at is its plant, whatever its class. A flexible duct bends between its two ends.
fn settle_roles(building: &mut Building, network: &Network) {
    for (id, element) in (0..).map(ElementId).zip(building.loaded_mut()) {
        match element.role {
            Role::Other if network.joints_of(id).next().is_some() => element.role = Role::Equipment,
            Role::Flexible => {
                let ends: &[FlatFace] = network.ends.get(&id).map_or(&[], Vec::as_slice);
                let is_joined = network.joints_of(id).next().is_some();
                let points: Vec<Vec3> = ends.iter().map(|end| end.center).collect();
                element.settle_flexible(if is_joined { &points } else { &[] });
            }
            _ => {}
        }
    }
}

/// By element, the lowest id of the parts that hang together with it. Plant parts one system from the next.
fn systems(building: &Building, network: &Network) -> Vec<ElementId> {
    let mut sets = DisjointSets::new(building.loaded().len());
    for joint in &network.joints {
        if joint.elements.iter().all(|&id| building.element(id).role.is_part()) {
            sets.join(joint.elements[0].index(), joint.elements[1].index());
        }
    }
    building.loaded_ids().map(|id| ElementId(sets.leader(id.index()) as u32)).collect()
}
