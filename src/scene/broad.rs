//! The broad phase stage: incremental sweep and prune over what moved.

use super::edits::{Edits, Moved};
use super::narrow::Queue;
use super::stacks::Stacks;
use super::{Clashes, Solids, Stats};
use crate::broad_phase::{BroadPhase, Found, Method};
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Aabb, Obb, SKIN};
use crate::model::{ElementId, Pair};
use bevy_ecs::prelude::*;
use rayon::prelude::*;
use std::time::Instant;

/// How many levels the `bvh` method descends.
const BVH_DEPTH: usize = 6;

#[derive(Resource)]
pub(super) struct Broad {
    phase: BroadPhase,
    pub stacks: Stacks,
    /// Everything is to be checked afresh.
    pub restart: bool,
}

impl Broad {
    pub fn new(method: Method) -> Self {
        Self { phase: BroadPhase::new(method), stacks: Stacks::default(), restart: true }
    }

    pub fn method(&self) -> Method {
        self.phase.method()
    }
}

/// The box by which an element takes part: grown by half the clearance that it needs, or else shrunk
/// by a hair, so that rounding never makes candidates of boxes that only touch. Flat boxes are
/// thickened instead, or they would overlap nothing.
pub fn search_box(obb: &Obb, clearance: f64) -> Aabb {
    let bounds = obb.aabb();
    let margin = bounds.size().map(|size| if size < SKIN { SKIN } else { -1e-7 }) + clearance / 2.0;
    Aabb { min: bounds.min - margin, max: bounds.max + margin }
}

pub(super) fn sweep_and_prune(
    mut moved: ResMut<Messages<Moved>>,
    solids: Solids,
    edits: Res<Edits>,
    mut broad: ResMut<Broad>,
    mut queue: ResMut<Queue>,
    mut clashes: ResMut<Clashes>,
    mut stats: ResMut<Stats>,
) {
    let mut movers: Vec<ElementId> = moved.drain().map(|Moved(id)| id).collect();
    if movers.is_empty() && !broad.restart {
        return;
    }
    let (started, site, broad) = (Instant::now(), &solids.site, &mut *broad);
    let restart = std::mem::take(&mut broad.restart) || movers.iter().any(|&id| broad.stacks.holds(id));
    movers.iter().for_each(|&id| clashes.forget(id));
    if restart {
        movers = site.building.ids().collect();
        broad.phase = BroadPhase::new(broad.method());
        clashes.clear();
        queue.pairs.clear();
    } else {
        movers.sort_unstable();
        movers.dedup();
        queue.pairs.retain(|pair| pair.iter().all(|id| movers.binary_search(id).is_err()));
        queue.unsettled.extend(&movers);
    }
    let box_of = |&id: &ElementId| {
        let obb = solids.bodies.get(site.entities[id as usize]).expect("every element has an entity").0;
        let reach = site.checker.widest_clearance(id).filter(|_| !edits.is_removed(id));
        (id, reach.map_or(Aabb::EMPTY, |reach| search_box(obb, reach)))
    };
    let mut boxes: Vec<(ElementId, Aabb)> = movers.iter().map(box_of).collect();
    let stacked = if restart { broad.stacks.thin_out(&mut boxes) } else { Vec::new() };
    let mut found = broad.phase.update(&boxes);
    found.pairs.retain(|&pair| site.checker.limits(pair).is_some());
    if broad.method() == Method::Bvh {
        found = descend_hierarchies(found, &solids);
    }
    found.pairs.extend(stacked);
    // Neighbouring pairs share elements, and so find their hierarchies in the cache.
    if restart {
        found.pairs.par_sort_unstable();
    }
    *stats = Stats {
        box_tests: found.box_tests,
        candidates: found.pairs.len() as u64,
        broad: started.elapsed(),
        ..Stats::default()
    };
    queue.pairs.append(&mut found.pairs);
    queue.fresh = true;
}

/// Keeps the pairs whose hierarchies still meet some levels down, or of which one may hold the other.
fn descend_hierarchies(roots: Found, solids: &Solids) -> Found {
    let descend = |&pair: &Pair| {
        let [a, b] = pair.map(|id| solids.get(id));
        let limits = solids.site.checker.limits(pair).unwrap_or_default();
        let meshes = MeshPair::new(&a, &b);
        let descent = meshes.descend(BVH_DEPTH, limits.clearance + SKIN);
        (descent.box_tests, (!descent.meeting.is_empty() || meshes.might_nest()).then_some(pair))
    };
    let (tests, kept): (Vec<u64>, Vec<Option<Pair>>) = roots.pairs.par_iter().map(descend).unzip();
    Found { pairs: kept.into_iter().flatten().collect(), box_tests: roots.box_tests + tests.iter().sum::<u64>() }
}
