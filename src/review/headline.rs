//! Saying what meets what, as in "Duct 400 × 300 in beam".

use super::Record;
use super::severity::severity;
use crate::model::length::Units;
use crate::model::naming::{noun, sized_noun};
use crate::model::{Building, ElementId, Nature, Side, Trade};
use crate::narrow_phase::Kind;
use crate::words::{capitalised, counted};
use std::collections::BTreeSet;

/// With a service first.
fn elements(building: &Building, record: &Record) -> Option<[ElementId; 2]> {
    let mut both = record.both()?;
    both.sort_by_key(|&id| Side::of(building, id) != Side::Service || building.element(id).solid.is_zone());
    Some(both)
}

/// What a clash, or an issue of several, is about. The worst clash speaks for the rest.
pub fn headline(building: &Building, records: &[&Record], units: Units) -> String {
    let weight = |record: &Record| (record.both().is_some(), severity(building, [record]).to_bits());
    let Some(worst) = records.iter().rev().max_by_key(|record| weight(record)) else { return String::new() };
    let Some([own, other]) = elements(building, worst) else {
        return format!("{} × {}", worst.a.label(), worst.b.label());
    };
    let subject = capitalised(&sized_noun(building, own, units));
    let verb = match (worst.nature, worst.kind) {
        (_, Kind::Duplicate) => return format!("{subject} twice"),
        (_, Kind::Clearance) if building.element(other).solid.is_zone() => "in",
        (_, Kind::Clearance) if worst.size == 0.0 && building.element(other).solid.zone().is_some() => "in the zone of",
        (_, Kind::Clearance) => "near",
        (Nature::Penetration, _) => "through",
        (Nature::Joint, _) => "into",
        _ => "in",
    };
    let kind = noun(building, other);
    let obstacles = records.iter().filter_map(|record| elements(building, record)).map(|[_, other]| other);
    let distinct: BTreeSet<ElementId> = obstacles.map(|id| building.carrier(id)).collect();
    let is_run = building.element(other).role.is_in_run() && building.joints.of(other).next().is_some();
    match distinct.into_iter().filter(|&id| !is_run && noun(building, id) == kind).count() {
        0 | 1 => format!("{subject} {verb} {}", sized_noun(building, other, units)),
        count => format!("{subject} {verb} {}", counted(count, &kind)),
    }
}

/// In the order of [`Trade::ALL`]. `None` if one of the elements is gone.
pub fn trades(building: &Building, record: &Record) -> Option<[Trade; 2]> {
    let mut trades = record.both()?.map(|id| building.element(id).trade);
    trades.sort();
    Some(trades)
}
