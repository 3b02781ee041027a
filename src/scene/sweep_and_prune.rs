//! The broad phase stage: incremental sweep and prune over what moved.

use super::clashes::Clashes;
use super::crowding;
use super::entities::{Added, Moved, Removed, RulesChanged, Solids};
use super::layout::Layout;
use super::sat::Queue;
use super::stacks::Stacks;
use super::stats::Stats;
use crate::broad_phase::{BroadPhase, Method};
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Aabb, SKIN};
use crate::model::{ElementId, Pair};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use rayon::prelude::*;
use std::time::Instant;

/// How many levels the `bvh` method descends.
const BVH_DEPTH: usize = 6;
/// How far a box is shrunk, so that rounding does not make it overlap one that it touches.
const HAIR: f64 = 1e-7;

/// The method to find candidates by. Choosing another starts the check afresh.
#[derive(Resource, Default)]
pub struct Search(pub Method);

/// The sorted lists, which last from frame to frame.
#[derive(Resource)]
pub(super) struct Broad {
    phase: BroadPhase,
    stacks: Stacks,
    /// The clearance is so wide that the boxes are not grown by it.
    is_crowded: bool,
}

impl Broad {
    pub fn new(method: Method) -> Self {
        Self { phase: BroadPhase::new(method), stacks: Stacks::default(), is_crowded: false }
    }

    pub fn method(&self) -> Method {
        self.phase.method()
    }
}

impl Default for Broad {
    fn default() -> Self {
        Self::new(Method::default())
    }
}

/// The box by which an element takes part: grown by half the clearance that it needs, or else shrunk
/// by a hair, so that rounding never makes candidates of boxes that only touch. Flat boxes are
/// thickened instead, or they would overlap nothing.
pub fn search_box(bounds: Aabb, clearance: f64) -> Aabb {
    let margin = bounds.size().map(|size| if size < SKIN { SKIN } else { -HAIR }) + clearance / 2.0;
    Aabb { min: bounds.min - margin, max: bounds.max + margin }
}

#[derive(SystemParam)]
pub(super) struct Changes<'w, 's> {
    moved: MessageReader<'w, 's, Moved>,
    added: MessageReader<'w, 's, Added>,
    removed: MessageReader<'w, 's, Removed>,
    rules: MessageReader<'w, 's, RulesChanged>,
    search: Res<'w, Search>,
}

impl Changes<'_, '_> {
    /// The elements whose pairs are out of date, in order.
    fn stale(&mut self, layout: &Layout) -> Vec<ElementId> {
        let moved = self.moved.read().map(|message| message.0);
        let added = self.added.read().map(|message| message.0);
        let removed = self.removed.read().map(|message| message.0);
        let mut stale = Vec::new();
        for id in moved.chain(added).chain(removed) {
            stale.push(id);
            // Insulation may lap over its host's joints only while those hold.
            stale.extend(layout.building.insulation_on(id));
        }
        stale.sort_unstable();
        stale.dedup();
        stale
    }
}

/// Repairs the sorted lists round the elements that changed, and queues their candidate pairs.
pub(super) fn sweep_and_prune(
    mut changes: Changes,
    layout: Res<Layout>,
    solids: Solids,
    mut broad: ResMut<Broad>,
    mut queue: ResMut<Queue>,
    mut clashes: ResMut<Clashes>,
    mut stats: ResMut<Stats>,
) {
    let stale = changes.stale(&layout);
    let method = changes.search.0;
    let is_all_stale = changes.rules.read().count() > 0 || method != broad.method();
    if stale.is_empty() && !is_all_stale {
        return;
    }
    let started = Instant::now();
    let box_of = |id: ElementId, is_grown: bool| {
        let present = solids.reach(id).zip(layout.checker.widest_clearance(id));
        let grow = |(bounds, clearance): (Aabb, f64)| {
            if is_grown {
                search_box(layout.checker.with_kept_room(id, bounds), clearance)
            } else {
                search_box(bounds, 0.0)
            }
        };
        (id.0, present.map_or(Aabb::EMPTY, grow))
    };
    for &id in &stale {
        clashes.forget(id);
    }

    let starts_afresh = is_all_stale || stale.iter().any(|&id| broad.stacks.holds(id));
    let mut stacked = Vec::new();
    let found = if starts_afresh {
        *broad = Broad::new(method);
        let all_boxes = |is_grown: bool| Vec::from_iter(layout.building.ids().map(|id| box_of(id, is_grown)));
        let mut boxes = all_boxes(true);
        let has_clearance = layout.rules().widest_clearance() > 0.0;
        let crowding = has_clearance.then(|| crowding::warning(&layout, &boxes, &all_boxes(false))).flatten();
        if crowding.is_some() {
            broad.is_crowded = true;
            boxes = all_boxes(false);
        }
        stacked = broad.stacks.thin_out(&mut boxes);
        clashes.restart(crowding.into_iter().chain(broad.stacks.warning()).collect());
        queue.pairs.clear();
        queue.uncounted.clear();
        queue.elsewhere = None;
        broad.phase.update(&boxes)
    } else {
        let still_holds = |pair: &Pair| pair.iter().all(|id| stale.binary_search(id).is_err());
        queue.pairs.retain(still_holds);
        queue.uncounted.retain(still_holds);
        queue.unsettled.extend(&stale);
        let boxes: Vec<(u32, Aabb)> = stale.into_iter().map(|id| box_of(id, !broad.is_crowded)).collect();
        broad.phase.update(&boxes)
    };

    let overlapping = found.pairs.into_iter().map(|pair| pair.map(ElementId));
    let mut candidates: Vec<Pair> = overlapping.filter(|&pair| layout.checker.covers(&layout.building, pair)).collect();
    let mut box_tests = found.box_tests;
    if method == Method::Bvh {
        box_tests += descend_hierarchies(&mut candidates, &layout, &solids);
    }
    candidates.extend(stacked);
    if starts_afresh {
        // Neighbouring pairs share elements, and so find their hierarchies in the cache.
        candidates.par_sort_unstable();
    }
    *stats = Stats { box_tests, candidates: candidates.len() as u64, broad: started.elapsed(), ..Stats::default() };
    queue.pairs.append(&mut candidates);
    queue.fresh = true;
}

/// Keeps the pairs whose hierarchies still meet some levels down, or of which one may hold the other.
/// Returns the number of box tests.
fn descend_hierarchies(pairs: &mut Vec<Pair>, layout: &Layout, solids: &Solids) -> u64 {
    let descend = |&pair: &Pair| {
        let [a, b] = pair.map(|id| solids.get(id));
        let limits = layout.limits(pair).unwrap_or_default();
        let meshes = MeshPair::new(&a, &b);
        let descent = meshes.descend(BVH_DEPTH, limits.clearance + SKIN);
        let has_zone = a.zone().or(b.zone()).is_some() || layout.checker.has_upright_rules();
        (descent.box_tests, (has_zone || !descent.meeting.is_empty() || meshes.might_nest()).then_some(pair))
    };
    let (tests, kept): (Vec<u64>, Vec<Option<Pair>>) = pairs.par_iter().map(descend).unzip();
    *pairs = kept.into_iter().flatten().collect();
    tests.iter().sum()
}
