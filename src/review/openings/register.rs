//! All the openings, kept in step with the penetrations.

use super::opening::Opening;
use super::provisions::cover_of;
use super::sizing::{Cut, holes};
use crate::geometry::{Obb, Solid, Vec3};
use crate::model::{Building, ElementId, Nature, OpeningRules, Pair};
use crate::narrow_phase::penetrates;
use crate::scene::{Clashes, Layout};
use bevy_ecs::prelude::Resource;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Fewer elements than this are done on the spot, since waking other threads would cost more.
const ELEMENTS_A_TASK: usize = 64;

/// A conflict this near to an opening is at it.
const NEAR: f64 = 0.05;

/// A wall, slab, roof or ceiling with all its parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Whole {
    Element(ElementId),
    /// A file, and an entity in it.
    Assembly(u32, u32),
}

impl Whole {
    fn of(building: &Building, host: ElementId) -> Self {
        let assembly = building.facts(host).assembly;
        assembly.map_or(Self::Element(host), |entity| Self::Assembly(building.element(host).file, entity))
    }
}

#[derive(Resource, Clone, Default)]
pub struct Openings {
    /// By host, and then by service.
    cuts: FxHashMap<Whole, BTreeMap<ElementId, Vec<Cut>>>,
    /// By service.
    hosts: FxHashMap<ElementId, BTreeSet<Whole>>,
    by_host: BTreeMap<Whole, Vec<Opening>>,
    sized_by: OpeningRules,
}

impl Openings {
    pub fn of(layout: &Layout, clashes: &Clashes) -> Self {
        let mut openings = Self::default();
        let penetrations = clashes.iter().filter(|(_, clash)| clash.nature() == Nature::Penetration);
        openings.update(layout, clashes, penetrations.map(|(_, clash)| clash.judgement.elements[0]));
        openings
    }

    pub fn is_sized_by(&self, rules: OpeningRules) -> bool {
        self.sized_by == rules
    }

    /// Follows a change to these elements or to their clashes. Only their hosts are worked through again.
    pub fn update(&mut self, layout: &Layout, clashes: &Clashes, changed: impl IntoIterator<Item = ElementId>) {
        let changed: BTreeSet<ElementId> =
            changed.into_iter().flat_map(|id| [id, layout.building.host_or_self(id)]).collect();
        let cuts_of = |&service: &ElementId| {
            let own = clashes.of(service).filter(|(_, clash)| clash.nature() == Nature::Penetration);
            let hosts = own.map(|(_, clash)| clash.judgement.elements).filter(|[first, _]| *first == service);
            (
                service,
                Vec::from_iter(
                    BTreeSet::from_iter(hosts).into_iter().flat_map(|[_, host]| Cut::all_of(layout, service, host)),
                ),
            )
        };
        let found: Vec<_> = Vec::from_iter(changed).par_iter().with_min_len(ELEMENTS_A_TASK).map(cuts_of).collect();

        let mut stale = BTreeSet::new();
        for (service, cuts) in found {
            for host in self.hosts.remove(&service).into_iter().flatten() {
                self.cuts.entry(host).or_default().remove(&service);
                stale.insert(host);
            }
            for cut in cuts {
                let host = Whole::of(&layout.building, cut.host);
                self.hosts.entry(service).or_default().insert(host);
                self.cuts.entry(host).or_default().entry(service).or_default().push(cut);
                stale.insert(host);
            }
        }
        if !self.is_sized_by(layout.rules().openings) {
            self.sized_by = layout.rules().openings;
            stale.extend(self.cuts.keys());
        }
        let sized = |&host: &Whole| (host, self.size_in(layout, clashes, host));
        let sized: Vec<_> = Vec::from_iter(stale).par_iter().with_min_len(ELEMENTS_A_TASK).map(sized).collect();
        self.by_host.extend(sized);
    }

    fn size_in(&self, layout: &Layout, clashes: &Clashes, host: Whole) -> Vec<Opening> {
        let mut openings: Vec<Opening> = Vec::new();
        // By penetration, the openings so far that have it.
        let mut earlier = FxHashMap::<[ElementId; 2], Vec<usize>>::default();
        for hole in holes(self.cuts[&host].values().flatten(), self.sized_by) {
            let services = Vec::from_iter(BTreeSet::from_iter(hole.cuts.iter().map(|cut| cut.service)));
            let penetrations = Vec::from_iter(BTreeSet::from_iter(hole.cuts.iter().map(|cut| [cut.service, cut.host])));
            let mut sharing = BTreeSet::new();
            for &penetration in &penetrations {
                let own = earlier.entry(penetration).or_default();
                sharing.extend(own.iter().copied());
                own.push(openings.len());
            }
            let thickest = hole.cuts.iter().max_by(|a, b| a.faces.thickness().total_cmp(&b.faces.thickness()));
            let (cover, provisions) = cover_of(&hole, layout);
            openings.push(Opening {
                host: thickest.unwrap_or(&hole.cuts[0]).host,
                repeat: sharing.len(),
                conflicts: conflicts_at(layout, clashes, &services, &hole.obb),
                penetrations,
                services,
                obb: hole.obb,
                is_round: hole.is_round,
                cover,
                provisions,
            });
        }
        openings
    }

    pub fn iter(&self) -> impl Iterator<Item = &Opening> {
        self.by_host.values().flatten()
    }

    fn in_whole(&self, whole: Whole) -> &[Opening] {
        self.by_host.get(&whole).map_or(&[], Vec::as_slice)
    }

    pub fn in_host(&self, building: &Building, host: ElementId) -> &[Opening] {
        self.in_whole(Whole::of(building, host))
    }

    /// The openings that a service passes through.
    pub fn for_service(&self, service: ElementId) -> impl Iterator<Item = &Opening> {
        let in_hosts = self.hosts.get(&service).into_iter().flatten().flat_map(|&host| self.in_whole(host));
        in_hosts.filter(move |opening| opening.services.binary_search(&service).is_ok())
    }

    /// The opening that settles a clash.
    pub fn for_clash(&self, [a, b]: [ElementId; 2]) -> Option<&Opening> {
        let between = |both: [ElementId; 2]| {
            self.for_service(both[0]).find(|opening| opening.penetrations.binary_search(&both).is_ok())
        };
        between([a, b]).or_else(|| between([b, a]))
    }
}

fn conflicts_at(layout: &Layout, clashes: &Clashes, services: &[ElementId], opening: &Obb) -> Vec<Pair> {
    let around = Obb { half: opening.half + Vec3::Z * NEAR, ..*opening };
    let is_there =
        |id: &ElementId| services.binary_search(id).is_ok() || penetrates(&Solid::cuboid(around), layout.solid(*id));
    let own = services.iter().flat_map(|&id| clashes.of(id)).filter(|(_, clash)| clash.nature() == Nature::Conflict);
    Vec::from_iter(BTreeSet::from_iter(own.map(|(pair, _)| pair).filter(|pair| pair.iter().all(is_there))))
}
