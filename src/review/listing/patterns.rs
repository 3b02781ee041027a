//! Gathering the issues that repeat into patterns, each of which one decision could settle.
//!
//! A pattern is worked out from all the issues, whatever has been decided about them, so that deciding renumbers none.

use super::headline::headline;
use super::parties::{Tier, parties};
use super::severity::{shared, worst};
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::naming::{family_noun, noun};
use crate::model::rules::Keep;
use crate::model::{Building, Construct, Element, ElementId, Nature, Trade};
use crate::narrow_phase::Kind;
use crate::review::Seen;
use crate::review::{Ledger, Record, Status};
use crate::words::{capitalised, counted, plural};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// An element that is in this many issues is their cause, unless this share of them have one cause anyway.
const LEAST_AT_ONE_ELEMENT: usize = 8;
const MOSTLY: f64 = 0.8;
/// Copies of one clash agree in size to this, and heights are given in steps of it.
const STEP: f64 = 0.01;
/// A straight that climbs by more than this share of its length is not level.
const STEEPEST_LEVEL: f64 = 0.3;
/// What reaches further than this above an underside is on its way up, whatever its shape.
const MOST_EXCESS: f64 = 1.2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Cause {
    Element(ElementId),
    /// Level runs that would pass under the beams or the slab if they were lower.
    TooHigh {
        trade: Trade,
        storey: String,
        overhead: String,
    },
    /// Upright runs in the beams of any storey.
    Risers(Trade),
    /// Runs against a kind of thing that is all over a storey, such as walls or lights.
    Runs {
        trade: Trade,
        storey: String,
        against: String,
    },
    /// One family of devices, or one kind of fabric, against one kind of thing anywhere.
    Kinds {
        own: String,
        against: String,
    },
    /// The same clash at several places, as on identical floors.
    Copies {
        headline: String,
        steps: i64,
    },
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub number: u32,
    /// At least two, in order.
    pub issues: Vec<u32>,
    cause: Cause,
}

/// An issue, with the elements and the cause of its worst clash.
struct Case {
    issue: u32,
    parties: [ElementId; 2],
    cause: Cause,
}

/// They are numbered in the order of their second issues, which is that in which they came to be patterns.
pub fn find(ledger: &Ledger, building: &Building) -> Vec<Pattern> {
    let mut cases = cases(ledger, building);
    blame_single_elements(&mut cases);
    let mut by_cause = FxHashMap::<Cause, Vec<u32>>::default();
    for case in cases {
        by_cause.entry(case.cause).or_default().push(case.issue);
    }
    let mut repeated: Vec<(Cause, Vec<u32>)> = by_cause.into_iter().filter(|(_, issues)| issues.len() > 1).collect();
    repeated.sort_by_key(|(_, issues)| issues[1]);
    (1..).zip(repeated).map(|(number, (cause, issues))| Pattern { number, issues, cause }).collect()
}

fn cases(ledger: &Ledger, building: &Building) -> Vec<Case> {
    let mut members = BTreeMap::<u32, Vec<&Record>>::new();
    for (_, record) in ledger.listed() {
        let was_conflict =
            matches!(record.seen.nature, Nature::Conflict | Nature::Aside) || record.decided.overruled.is_some();
        if let (Some(issue), Some(_), true) = (record.issue, record.both(), was_conflict) {
            members.entry(issue).or_default().push(record);
        }
    }
    let case = |(issue, records): (u32, Vec<&Record>)| {
        let record = worst(building, records)?;
        let parties = parties(building, record.both()?);
        Some(Case { issue, parties, cause: Cause::of(building, record, parties) })
    };
    members.into_iter().filter_map(case).collect()
}

/// Gives the issues of an element that meets all kinds of things that element as their cause, the busiest first.
fn blame_single_elements(cases: &mut [Case]) {
    let mut at_elements = BTreeMap::<ElementId, Vec<usize>>::new();
    for (index, case) in cases.iter().enumerate() {
        for id in case.parties {
            at_elements.entry(id).or_default().push(index);
        }
    }
    let mut busiest = Vec::from_iter(at_elements);
    busiest.sort_by_key(|(_, own)| std::cmp::Reverse(own.len()));
    for (id, mut own) in busiest {
        own.retain(|&index| !matches!(cases[index].cause, Cause::Element(_)));
        if own.len() >= LEAST_AT_ONE_ELEMENT && !have_mostly_one_cause(cases, &own) {
            for index in own {
                cases[index].cause = Cause::Element(id);
            }
        }
    }
}

fn have_mostly_one_cause(cases: &[Case], indices: &[usize]) -> bool {
    let mut counts = FxHashMap::<&Cause, usize>::default();
    for &index in indices {
        *counts.entry(&cases[index].cause).or_default() += 1;
    }
    counts.into_values().any(|count| count as f64 >= MOSTLY * indices.len() as f64)
}

fn is_upright(element: &Element) -> bool {
    element.spine.is_some_and(|spine| spine.cuffs.is_none() && spine.axis().z.abs() > STEEPEST_LEVEL)
}

/// How far a level run would have to come down to pass under the beam or slab that it is in.
fn excess_height(building: &Building, record: &Record) -> Option<f64> {
    // The models no longer have it where it clashed.
    if record.status == Status::Resolved {
        return None;
    }
    let mut both = record.both()?;
    both.sort_by_key(|&id| Tier::of(building, id));
    let [run, obstacle] = building.both(both);

    let point = Vec3::from_array(record.seen.point);
    let [own, theirs] = [run, obstacle].map(|element| element.solid.obb.grown(STEP / 100.0).clip_line(point, Vec3::Z));
    let ([bottom, top], [underside, upper_side]) = (own?, theirs?);
    let is_overhead = match obstacle.construct {
        Construct::Beam => bottom.midpoint(top) < upper_side,
        Construct::Slab | Construct::Roof => bottom < underside,
        _ => false,
    };
    let excess = top - underside;
    (!is_upright(run) && is_overhead && record.seen.kind == Kind::Hard && excess <= MOST_EXCESS).then_some(excess)
}

impl Cause {
    fn of(building: &Building, record: &Record, [own, other]: [ElementId; 2]) -> Self {
        let tiers = [own, other].map(|id| Tier::of(building, id));
        let trade = building.element(own).trade;
        let storey = record.storey(building).to_owned();
        let against = noun(building, other);
        let construct = building.element(other).construct;
        let is_all_over = tiers[1].is_device() || construct.is_flat_host() || construct == Construct::Beam;
        match tiers[0] {
            Tier::Run if excess_height(building, record).is_some() => {
                Self::TooHigh { trade, storey, overhead: against }
            }
            Tier::Run if construct == Construct::Beam && is_upright(building.element(own)) => Self::Risers(trade),
            Tier::Run if is_all_over => Self::Runs { trade, storey, against },
            Tier::Run => {
                let as_conflict =
                    Record { seen: Seen { nature: Nature::Conflict, ..record.seen.clone() }, ..record.clone() };
                let headline = headline(building, &[&as_conflict], Units::Millimetres);
                Self::Copies { headline, steps: (shared(building, record) / STEP).round() as i64 }
            }
            _ if tiers[1].is_device() => {
                Self::Kinds { own: family_noun(building, own), against: family_noun(building, other) }
            }
            tier if tier.is_device() => Self::Kinds { own: family_noun(building, own), against },
            _ => Self::Kinds { own: noun(building, own), against },
        }
    }
}

impl Pattern {
    /// `records` are those of its clashes that are listed.
    pub fn title(&self, building: &Building, records: &[&Record], units: Units) -> String {
        let count = BTreeSet::from_iter(records.iter().map(|record| record.issue)).len();
        let times = counted(count, "time");
        let verb = if records.iter().all(|record| record.seen.kind == Kind::Clearance) { "near" } else { "in" };
        let worst_headline = || headline(building, &Vec::from_iter(worst(building, records.iter().copied())), units);
        match &self.cause {
            _ if records.iter().all(|record| record.seen.keeps != Keep::AllRound) => {
                format!("{}, {times}", worst_headline())
            }
            Cause::Element(id) => format!("One {} is in {}", noun(building, *id), counted(count, "issue")),
            Cause::TooHigh { trade, storey, overhead } => {
                format!(
                    "{} are {}too high for the {}",
                    runs_on(*trade, storey),
                    range(building, records, units),
                    plural(overhead)
                )
            }
            Cause::Risers(trade) => format!("{} rise through beams, {times}", runs_on(*trade, "")),
            Cause::Runs { trade, storey, against } => {
                format!("{} {verb} {}, {times}", runs_on(*trade, storey), plural(against))
            }
            Cause::Kinds { own, against } if own == against => format!("{} {verb} another, {times}", capitalised(own)),
            Cause::Kinds { own, against } => format!("{} {verb} {against}, {times}", capitalised(own)),
            Cause::Copies { .. } => format!("{}, {times} alike", worst_headline()),
        }
    }
}

fn runs_on(trade: Trade, storey: &str) -> String {
    let runs = match trade {
        Trade::Ducts | Trade::Pipes => trade.name(),
        Trade::Electrical => "Cable routes",
        _ => "Runs",
    };
    if storey.is_empty() { runs.into() } else { format!("{runs} on {storey}") }
}

/// Such as `100 to 300 mm `, from how far each issue would have to come down.
fn range(building: &Building, records: &[&Record], units: Units) -> String {
    let mut drops = BTreeMap::<Option<u32>, f64>::new();
    for record in records {
        if let Some(height) = excess_height(building, record) {
            let drop = drops.entry(record.issue).or_default();
            *drop = drop.max((height / STEP).round().max(1.0) * STEP);
        }
    }
    let ends = [f64::min, f64::max].map(|pick| drops.values().copied().reduce(pick).map(|drop| units.show(drop)));
    match ends {
        [Some(least), Some(most)] if least == most => format!("{most} "),
        [Some(least), Some(most)] => format!("{} to {most} ", least.trim_end_matches(" mm")),
        _ => String::new(),
    }
}
