//! All the openings, kept in step with the penetrations.

use super::opening::Opening;
use super::provisions::cover_of;
use super::sizing::{Cut, holes};
use crate::model::{ElementId, Nature, OpeningRules};
use crate::scene::{Clashes, Layout};
use bevy_ecs::prelude::Resource;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Fewer elements than this are done on the spot, since waking other threads would cost more.
const ELEMENTS_A_TASK: usize = 64;

#[derive(Resource, Clone, Default)]
pub struct Openings {
    /// By host, and then by service.
    cuts: FxHashMap<ElementId, BTreeMap<ElementId, Vec<Cut>>>,
    /// By service.
    hosts: FxHashMap<ElementId, Vec<ElementId>>,
    by_host: BTreeMap<ElementId, Vec<Opening>>,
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
            changed.into_iter().flat_map(|id| [id, layout.building.carrier(id)]).collect();
        let cuts_of = |&service: &ElementId| {
            let own = clashes.of(service).filter(|(_, clash)| clash.nature() == Nature::Penetration);
            let hosts = own.map(|(_, clash)| clash.judgement.elements).filter(|[first, _]| *first == service);
            (service, Vec::from_iter(hosts.map(|[_, host]| (host, Cut::all_of(layout, service, host)))))
        };
        let found: Vec<_> = Vec::from_iter(changed).par_iter().with_min_len(ELEMENTS_A_TASK).map(cuts_of).collect();

        let mut stale = BTreeSet::new();
        for (service, cuts) in found {
            for host in self.hosts.remove(&service).into_iter().flatten() {
                self.cuts.entry(host).or_default().remove(&service);
                stale.insert(host);
            }
            for (host, cuts) in cuts {
                self.hosts.entry(service).or_default().push(host);
                self.cuts.entry(host).or_default().insert(service, cuts);
                stale.insert(host);
            }
        }
        if !self.is_sized_by(layout.rules().openings) {
            self.sized_by = layout.rules().openings;
            stale.extend(self.cuts.keys());
        }
        let sized = |&host: &ElementId| (host, self.size_in(layout, host));
        let sized: Vec<_> = Vec::from_iter(stale).par_iter().with_min_len(ELEMENTS_A_TASK).map(sized).collect();
        self.by_host.extend(sized);
    }

    fn size_in(&self, layout: &Layout, host: ElementId) -> Vec<Opening> {
        let mut openings: Vec<Opening> = Vec::new();
        for hole in holes(self.cuts[&host].values().flatten(), self.sized_by) {
            let services = Vec::from_iter(BTreeSet::from_iter(hole.cuts.iter().map(|cut| cut.service)));
            let shares_a_service = |other: &&Opening| other.services.iter().any(|id| services.contains(id));
            let repeat = openings.iter().filter(shares_a_service).count();
            let (cover, provisions) = cover_of(&hole, layout);
            openings.push(Opening {
                host,
                services,
                obb: hole.obb,
                is_round: hole.is_round,
                cover,
                provisions,
                repeat,
            });
        }
        openings
    }

    pub fn iter(&self) -> impl Iterator<Item = &Opening> {
        self.by_host.values().flatten()
    }

    pub fn in_host(&self, host: ElementId) -> &[Opening] {
        self.by_host.get(&host).map_or(&[], Vec::as_slice)
    }

    /// The openings that a service passes through.
    pub fn for_service(&self, service: ElementId) -> impl Iterator<Item = &Opening> {
        let in_hosts = self.hosts.get(&service).into_iter().flatten().flat_map(|&host| self.in_host(host));
        in_hosts.filter(move |opening| opening.services.contains(&service))
    }

    /// The opening that settles a clash.
    pub fn for_clash(&self, [a, b]: [ElementId; 2]) -> Option<&Opening> {
        let between =
            |service: ElementId, host: ElementId| self.for_service(service).find(|opening| opening.host == host);
        between(a, b).or_else(|| between(b, a))
    }
}
