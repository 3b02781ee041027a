//! The openings as a list to hand over: each with its mark, its place and its status.

use super::opening::Opening;
use super::provisions::{Cover, cover_alone};
use super::register::Openings;
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::naming::sized_noun;
use crate::model::network::Graph;
use crate::model::{Building, ElementId, Role};
use crate::review::{Ledger, Status};
use crate::scene::Layout;
use std::collections::BTreeMap;

/// An opening in a floor belongs to the storey that stands on it, so its storey is looked for this far above it.
const ABOVE_FLOOR: f64 = 0.15;

#[derive(Clone, Debug)]
pub struct Entry {
    pub opening: Opening,
    pub mark: String,
    pub status: Status,
    /// Indices into the ledger.
    pub records: Vec<usize>,
    /// The numbers of the conflicts at it.
    pub conflicts: Vec<u32>,
    pub storey: String,
    pub room: String,
    pub grid: String,
    /// The height of its centre above the storey's elevation, or else its Z.
    pub elevation: f64,
    pub is_above_storey: bool,
    /// One part of each run that passes through it.
    runs: Vec<ElementId>,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// Storey by storey, from the lowest.
    pub entries: Vec<Entry>,
    /// For each of the building's provisions.
    pub provisions: Vec<Cover>,
}

impl Entry {
    pub fn new(layout: &Layout, ledger: &Ledger, opening: &Opening) -> Self {
        let building = &layout.building;
        let obb = &opening.obb;
        let rise = if obb.axis(2).z > 0.5 { obb.half.z + ABOVE_FLOOR } else { 0.0 };
        let floor = building.floors.at(obb.center + Vec3::Z * rise);
        let elevation = floor.filter(|floor| !floor.is_guessed).map(|floor| floor.level);
        Self {
            opening: opening.clone(),
            mark: opening.mark(ledger),
            status: opening.status(ledger),
            records: opening.records(ledger),
            conflicts: opening
                .conflicts
                .iter()
                .filter_map(|&pair| Some(ledger.records[ledger.index_of(pair)?].number))
                .collect(),
            storey: floor.map_or(building.storey_name(opening.host), |floor| &floor.name).into(),
            runs: runs_through(layout, opening),
            room: building.room_name(obb.center + Vec3::Z * rise).into(),
            grid: building.grid_crossing(obb.center),
            elevation: obb.center.z - elevation.unwrap_or_default(),
            is_above_storey: elevation.is_some(),
        }
    }

    /// Such as `2 × pipe Ø50, duct 400 × 300`.
    pub fn services_in_words(&self, building: &Building, units: Units) -> String {
        let mut counts = BTreeMap::<String, usize>::new();
        for &id in &self.runs {
            *counts.entry(sized_noun(building, id, units)).or_default() += 1;
        }
        let words = |(name, count): (String, usize)| if count == 1 { name } else { format!("{count} × {name}") };
        counts.into_iter().map(words).collect::<Vec<_>>().join(", ")
    }

    /// Such as `#12 #40`.
    pub fn conflicts_in_words(&self) -> String {
        self.conflicts.iter().map(|number| format!("#{number}")).collect::<Vec<_>>().join(" ")
    }

    /// The names of its services' systems, each once.
    pub fn systems(&self, building: &Building) -> String {
        let mut names: Vec<&str> = self.opening.services.iter().map(|&id| building.facts(id).system.as_str()).collect();
        names.retain(|name| !name.is_empty());
        names.sort_unstable();
        names.dedup();
        names.join(", ")
    }
}

/// A fitting stands for a run only where there is no straight.
fn runs_through(layout: &Layout, opening: &Opening) -> Vec<ElementId> {
    let building = &layout.building;
    let mut parts: Vec<ElementId> = opening.services.iter().map(|&id| building.host_or_self(id)).collect();
    parts.sort_unstable();
    parts.dedup();
    let is_fitting = |id: &ElementId| building.element(*id).role == Role::Fitting;
    if !parts.iter().all(is_fitting) {
        parts.retain(|id| !is_fitting(id));
    }
    // Two straights that meet within the host, or at a fitting in it, are one service.
    let within =
        |id: ElementId| layout.neighbours(id).filter(|between| opening.services.binary_search(between).is_ok());
    let met = |id: ElementId| layout.neighbours(id).chain(within(id).flat_map(|between| layout.neighbours(between)));
    let continues = |id: ElementId| met(id).any(|other| other < id && parts.binary_search(&other).is_ok());
    parts.iter().copied().filter(|&id| !continues(id)).collect()
}

impl Schedule {
    pub fn new(layout: &Layout, ledger: &Ledger, openings: &Openings) -> Self {
        let building = &layout.building;
        let mut entries: Vec<Entry> = openings.iter().map(|opening| Entry::new(layout, ledger, opening)).collect();
        entries.sort_by(|a, b| {
            let [a, b] = [a, b].map(|entry| (building.floors.sort_key(&entry.storey), entry.records.first()));
            a.cmp(&b)
        });
        let mut provisions = vec![Cover::None; building.provisions().len()];
        for opening in openings.iter() {
            for &index in &opening.provisions {
                if provisions[index] != Cover::TooSmall {
                    provisions[index] = opening.cover;
                }
            }
        }
        for (cover, provision) in provisions.iter_mut().zip(building.provisions()) {
            if *cover == Cover::None {
                *cover = cover_alone(layout, &provision.solid);
            }
        }
        Self { entries, provisions }
    }

    /// How the provisions stand, or `None` where the models have none.
    pub fn provisions_in_words(&self) -> Option<String> {
        let count = |cover: Cover| self.provisions.iter().filter(|own| **own == cover).count();
        let counts = [Cover::Covered, Cover::TooSmall, Cover::Unused]
            .map(|cover| format!("{} {}", count(cover), cover.in_words()));
        (!self.provisions.is_empty()).then(|| format!("Provisions: {}", counts.join(", ")))
    }
}
