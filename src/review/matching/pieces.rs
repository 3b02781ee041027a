//! Keeping a clash's record when a fix cuts one of its elements into parts, and when that fix is taken back.
//!
//! A record rests with the elements of the files, and is lent to a pair of parts for as long as those clash.

use crate::geometry::Vec3;
use crate::model::{Building, ElementId, Pair, pair};
use crate::review::Record;
use crate::scene::{Clashes, Layout};
use rustc_hash::{FxHashMap, FxHashSet};

/// By pair, the index of the record that has it.
pub(in crate::review) type Owners = FxHashMap<Pair, usize>;

/// Takes each record back from parts that clash no more.
pub(in crate::review) fn take_back(records: &mut [Record], owners: &mut Owners, layout: &Layout, clashes: &Clashes) {
    let building = &layout.building;
    for (index, record) in records.iter_mut().enumerate() {
        let Some([a, b]) = record.both().filter(|both| both.iter().any(|&id| building.is_part(id))) else { continue };
        if clashes.get(pair(a, b)).is_none() {
            owners.remove(&pair(a, b));
            record.live.elements = [a, b].map(|id| Some(building.origin(id)));
            if !record.extra {
                owners.insert(building.origins([a, b]), index);
            }
        }
    }
}

/// Lends the records that rest to `fresh` clashes of parts, the nearest first. Returns those that found one.
pub(in crate::review) fn lend(
    records: &mut [Record],
    owners: &mut Owners,
    layout: &Layout,
    fresh: &[Pair],
) -> Vec<Pair> {
    let building = &layout.building;
    let mut offers = Vec::new();
    for &clash in fresh.iter().filter(|&&clash| building.origins(clash) != clash) {
        let rests = |record: &Record| record.both().is_some_and(|[a, b]| pair(a, b) == building.origins(clash));
        for (index, record) in records.iter().enumerate().filter(|(_, record)| rests(record)) {
            let distance = |id: ElementId| layout.solid(id).reach().distance_to(Vec3::from_array(record.seen.point));
            offers.push((distance(clash[0]) + distance(clash[1]), index, clash));
        }
    }
    offers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut served = Vec::new();
    for (_, index, clash) in offers {
        let record = &mut records[index];
        let origins = building.origins(clash);
        if owners.contains_key(&clash) || record.both().is_none_or(|[a, b]| pair(a, b) != origins) {
            continue;
        }
        if !record.extra {
            owners.remove(&origins);
        }
        let is_in_order = record.live.elements[0] == Some(building.origin(clash[0]));
        record.live.elements = if is_in_order { clash } else { [clash[1], clash[0]] }.map(Some);
        owners.insert(clash, index);
        served.push(clash);
    }
    served
}

/// Marks each new record whose elements are pieces of a pair that has a record already, and gives it a key of its own.
pub(in crate::review) fn mark_extras(known: &[Record], new: &mut [Record], building: &Building) {
    let origins = |record: &Record| record.both().map(|both| building.origins(both));
    let is_on_part = |record: &Record| record.live.elements.iter().flatten().any(|&id| building.is_part(id));
    if !new.iter().any(is_on_part) {
        return;
    }
    let mut taken: FxHashSet<Pair> = known.iter().filter_map(origins).collect();
    for record in new {
        record.extra = origins(record).is_some_and(|both| !taken.insert(both) || both[0] == both[1]);
        if record.extra {
            record.first_ids = format!("{} {}", record.stable_key(), record.number);
        }
    }
}
