//! Saying what meets what, as in "Duct 400 × 300 in beam".

use super::severity::severity;
use crate::model::length::Units;
use crate::model::naming::{noun, sized_noun};
use crate::model::network::ServiceKind;
use crate::model::rules::Keep;
use crate::model::{Building, ElementId, FixLimits, Nature, Role, Side, Trade};
use crate::narrow_phase::Kind;
use crate::review::Record;
use crate::words::{capitalised, counted};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Straights within about 25° of each other run along together.
const PARALLEL: f64 = 0.9;

/// With a service first, and of two straights the thinner.
fn elements(building: &Building, record: &Record) -> Option<[ElementId; 2]> {
    let mut both = record.both()?;
    let thickness = |id: ElementId| building.element(id).solid.obb.half.min_element();
    if both.iter().all(|&id| building.element(id).role == Role::Straight) && thickness(both[1]) < thickness(both[0]) {
        both.reverse();
    }
    both.sort_by_key(|&id| building.side(id) != Side::Service || building.element(id).solid.is_zone());
    Some(both)
}

/// The worst clash between the two families whose clashes are worst together.
fn spokesman<'a>(building: &Building, records: &[&'a Record]) -> Option<&'a Record> {
    let families = |record: &Record| elements(building, record).map(|both| both.map(|id| building.family(id)));
    let mut totals = FxHashMap::<_, f64>::default();
    for &record in records {
        *totals.entry(families(record)).or_default() += severity(building, [record]);
    }
    let is_straight =
        |record: &Record| record.live.elements[0].is_some_and(|id| building.element(id).role == Role::Straight);
    let weight = |record: &Record| {
        let total = families(record).map(|families| totals[&Some(families)].to_bits());
        (total, is_straight(record), severity(building, [record]).to_bits())
    };
    records.iter().rev().copied().max_by_key(|record| weight(record))
}

/// What a clash, or an issue of several, is about. Clashes that are gone count only once all are.
pub fn headline(building: &Building, records: &[&Record], units: Units) -> String {
    let standing: Vec<&Record> = records.iter().copied().filter(|record| !record.status.is_gone()).collect();
    let records = if standing.is_empty() { records } else { &standing };
    let Some(worst) = spokesman(building, records) else { return String::new() };
    let Some([own, other]) = elements(building, worst) else {
        return format!("{} × {}", worst.a.label(), worst.b.label());
    };
    // The parts of a run count as one thing, and devices and pieces of the building each as one.
    let words = |id: ElementId| {
        let kind = noun(building, id);
        let is_run = !matches!(building.element(id).role, Role::Equipment | Role::Other);
        let all: BTreeSet<ElementId> = records.iter().filter_map(|record| record.both()).flatten().collect();
        let is_counted = !is_run && records.len() > 1 && noun(building, own) != noun(building, other);
        match all.into_iter().filter(|&other| is_counted && noun(building, other) == kind).count() {
            0 | 1 => sized_noun(building, id, units),
            count => counted(count, &kind),
        }
    };
    let [subject, object] = told_apart(building, [own, other], [own, other].map(words));
    let object = if subject == object { "another".into() } else { object };
    let subject = capitalised(&subject);
    let height = |id: ElementId| building.element(id).solid.obb.center.z;
    let verb = match (worst.seen.nature, worst.seen.kind) {
        (Nature::Duplicate, _) | (_, Kind::Duplicate) => return format!("{subject} twice"),
        _ if worst.seen.keeps == Keep::Headroom => {
            let is_upper = height(own) > height(other);
            return format!("{} hangs too low", if is_upper { subject } else { capitalised(&words(other)) });
        }
        (_, Kind::Clearance) if worst.seen.keeps != Keep::AllRound => {
            if height(own) > height(other) {
                "too close above"
            } else {
                "too close under"
            }
        }
        (_, Kind::Clearance) if building.element(other).solid.is_zone() => "in",
        (_, Kind::Clearance) if worst.seen.size == 0.0 && building.element(other).solid.zone().is_some() => {
            "in the zone of"
        }
        (_, Kind::Clearance) => "near",
        (Nature::Penetration, _) => "through",
        (Nature::Joint, _) => "into",
        _ if building.both([own, other]).iter().all(|element| element.role == Role::Straight) => {
            meeting(building, [own, other])
        }
        _ => "in",
    };
    format!("{subject} {verb} {object}")
}

/// Two parts of one kind are told apart by their systems, or else by which of them is a drain.
fn told_apart(building: &Building, both: [ElementId; 2], [own, other]: [String; 2]) -> [String; 2] {
    let [a, b] = building.both(both);
    if !(a.role.is_part() && b.role.is_part() && a.trade == b.trade) {
        return [own, other];
    }
    let systems = both.map(|id| building.facts(id).system.as_str());
    let are_drains = both.map(|id| building.service_kind(id, FixLimits::default().drain_fall) == ServiceKind::Drain);
    match (systems, are_drains) {
        ([first, second], _) if first != second && !first.is_empty() && !second.is_empty() => {
            [format!("{own} ({first})"), format!("{other} ({second})")]
        }
        (_, [true, false]) => [format!("drain {own}"), other],
        (_, [false, true]) => [own, format!("drain {other}")],
        _ => [own, other],
    }
}

fn meeting(building: &Building, straights: [ElementId; 2]) -> &'static str {
    match building.both(straights).map(|element| element.spine) {
        [Some(a), Some(b)] if a.axis().dot(b.axis()).abs() > PARALLEL => "along",
        _ => "across",
    }
}

/// In the order of [`Trade::ALL`]. `None` if one of the elements is gone.
pub fn trades(building: &Building, record: &Record) -> Option<[Trade; 2]> {
    let mut trades = record.both()?.map(|id| building.element(id).trade);
    trades.sort();
    Some(trades)
}
