//! Gathering conflicts into issues, each of which one decision would settle.
//!
//! A conflict keeps its issue's number. Only a new export can split or merge issues, and then the larger part keeps it.

use crate::geometry::DisjointSets;
use crate::model::network::{Onward, walk};
use crate::model::{Building, Construct, ElementId, Nature, Role, Side};
use crate::review::Record;
use crate::review::listing::parties::{Tier, parties};
use crate::review::listing::severity::severity;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Two conflicts of a run are one decision if no more than this length, and this many parts, lie between them.
const FURTHEST_ALONG: f64 = 6.0;
const MOST_PARTS_BETWEEN: usize = 48;
/// A straight that climbs more steeply than 45°, and by more than this, is a riser.
const LEAST_RISE: f64 = 0.6;

/// What a mover is up against.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Obstacle<'a> {
    /// Any beam, joist or brace.
    Frame,
    Run(ElementId),
    Assembly(u32, u32),
    Element(ElementId),
    /// Devices of one family, such as a row of lights. They count as one only against one part.
    Family(&'a str),
}

/// The element that a decision would be about, and what it is up against.
fn sides(building: &Building, both: [ElementId; 2]) -> (ElementId, Vec<Obstacle<'_>>) {
    let [mover, other] = parties(building, both);
    let element = building.element(other);
    let is_service = |id: ElementId| building.side(id) == Side::Service;
    let whole = match building.facts(other).assembly {
        Some(assembly) => Obstacle::Assembly(element.file, assembly),
        None => Obstacle::Element(other),
    };
    let obstacles = match element.role {
        _ if element.construct == Construct::Beam && is_service(mover) => vec![Obstacle::Frame],
        _ if Tier::of(building, mover) == Tier::Passage => vec![Obstacle::Element(mover)],
        Role::Straight | Role::Flexible | Role::Fitting => vec![Obstacle::Run(building.system(other))],
        _ if is_service(other) => vec![whole, Obstacle::Family(building.family(other))],
        _ => vec![whole],
    };
    (mover, obstacles)
}

fn is_riser(building: &Building, id: ElementId) -> bool {
    let spine = building.element(id).spine.filter(|spine| spine.cuffs.is_none());
    spine.is_some_and(|spine| spine.axis().z.abs() > 0.7 && spine.length() > LEAST_RISE)
}

/// The parts that would go along if `start` were moved: the level stretch round it, or the rest of its riser.
/// A branch from the side of a straight is a run of its own.
fn stretch_round(building: &Building, start: ElementId) -> Vec<ElementId> {
    let is_alike = |id: ElementId| is_riser(building, id) == is_riser(building, start);
    let mut count = 0;
    let reached = walk(building, [start], |next, joint| {
        let element = building.element(next.element);
        if joint.on_side || count == MOST_PARTS_BETWEEN || !(is_alike(next.element) || element.role == Role::Fitting) {
            return Onward::Skip;
        }
        count += 1;
        let is_far = next.distance + 2.0 * element.solid.obb.half.max_element() > FURTHEST_ALONG;
        if is_far || element.role == Role::Equipment { Onward::Stop } else { Onward::Continue }
    });
    reached.into_iter().map(|part| part.element).filter(|&id| is_alike(id)).collect()
}

/// The conflicts in sets that belong together, as indices into `records`. Sets are only sought round `wanted` ones.
fn clusters(records: &[Record], building: &Building, wanted: impl Fn(&Record) -> bool) -> Vec<Vec<usize>> {
    let conflicts = records.iter().enumerate().filter(|(_, record)| is_conflict(record));
    let placed: Vec<(usize, ElementId, Vec<Obstacle>)> = conflicts
        .filter_map(|(index, record)| record.both().map(|both| (index, sides(building, both))))
        .map(|(index, (mover, obstacles))| (index, mover, obstacles))
        .collect();
    let mut linked = DisjointSets::new(records.len());
    let mut firsts = FxHashMap::default();
    for (index, mover, obstacles) in &placed {
        for obstacle in obstacles {
            linked.join(*index, *firsts.entry((*mover, *obstacle)).or_insert(*index));
        }
    }
    let mut stretches = FxHashMap::default();
    for (index, mover, obstacles) in placed.iter().filter(|(index, ..)| wanted(&records[*index])) {
        for &part in stretches.entry(*mover).or_insert_with(|| stretch_round(building, *mover)).iter() {
            if let Some(&other) = firsts.get(&(part, obstacles[0])) {
                linked.join(*index, other);
            }
        }
    }

    let mut sets = BTreeMap::<usize, Vec<usize>>::new();
    for index in (0..records.len()).filter(|&index| is_conflict(&records[index])) {
        sets.entry(linked.leader(index)).or_default().push(index);
    }
    sets.into_values().filter(|set| set.iter().any(|&index| wanted(&records[index]))).collect()
}

fn is_conflict(record: &Record) -> bool {
    record.seen.nature == Nature::Conflict && !record.live.dormant
}

/// Gives each conflict that has no issue that of its neighbours, or else a new one. The worst get the lowest numbers.
pub(in crate::review) fn number_new(records: &mut [Record], building: &Building, last_number: &mut u32) {
    let is_new = |record: &Record| is_conflict(record) && record.issue.is_none();
    if !records.iter().any(is_new) {
        return;
    }
    let mut sets = clusters(records, building, is_new);
    let worst = |set: &Vec<usize>| severity(building, set.iter().map(|&index| &records[index]));
    sets.sort_by_cached_key(|set| std::cmp::Reverse(worst(set).to_bits()));
    for set in sets {
        let number = set.iter().filter_map(|&index| records[index].issue).min().unwrap_or_else(|| {
            *last_number += 1;
            *last_number
        });
        for index in set {
            records[index].issue.get_or_insert(number);
        }
    }
}

/// Makes the issues fit the models of a new export. Each number stays with the set that has most of its conflicts.
pub(in crate::review) fn regroup(records: &mut [Record], building: &Building, last_number: &mut u32) {
    let mut sets = clusters(records, building, |_| true);
    for set in &mut sets {
        set.retain(|&index| !records[index].status.is_gone());
    }
    let mut votes = BTreeMap::<(u32, usize), usize>::new();
    for (place, set) in sets.iter().enumerate() {
        for number in set.iter().filter_map(|&index| records[index].issue) {
            *votes.entry((number, place)).or_default() += 1;
        }
    }
    let mut claims = Vec::from_iter(votes);
    claims.sort_by_key(|&(claim, count)| (std::cmp::Reverse(count), claim));
    let mut numbers = vec![None; sets.len()];
    let mut taken = FxHashSet::default();
    for ((number, place), _) in claims {
        if numbers[place].is_none() && taken.insert(number) {
            numbers[place] = Some(number);
        }
    }
    for (set, number) in sets.iter().zip(numbers).filter(|(set, _)| !set.is_empty()) {
        *last_number += u32::from(number.is_none());
        for &index in set {
            records[index].issue = number.or(Some(*last_number));
        }
    }
}
