//! The rises that would bring the levels of one model to those of the others.

use crate::model::{Building, ElementId, floor_heights};

/// Two levels are one within this.
const SAME_LEVEL: f64 = 0.003;
/// Two lists agree if this share of the shorter one does, and at least two levels.
const MOST_LEVELS: f64 = 0.75;

/// The levels of some elements, as their files state them and as their slabs and doors show them.
pub(super) fn levels(building: &Building, ids: &[ElementId]) -> Vec<f64> {
    let mut levels = floor_heights::find(building, ids);
    let files = std::collections::BTreeSet::from_iter(ids.iter().map(|&id| building.element(id).file));
    for file in files {
        let own = &building.files[file as usize];
        let stated = own.model.storeys.iter().filter_map(|storey| storey.elevation);
        levels.extend(stated.map(|elevation| elevation + own.world_from_file().translation.z));
    }
    levels.sort_by(f64::total_cmp);
    levels.dedup_by(|a, b| *a - *b <= SAME_LEVEL);
    levels
}

/// In groups, the most convincing first: where the two lists agree, where the model's file puts it, where a floor comes to lie
/// at the other side's zero, and where any two levels meet.
pub(super) fn rises(building: &Building, file: u32, [own, others]: [&[f64]; 2]) -> [Vec<f64>; 4] {
    let all = Vec::from_iter(own.iter().flat_map(|own| others.iter().map(move |other| other - own)));
    let needed = (MOST_LEVELS * own.len().min(others.len()) as f64).max(2.0);
    let agrees = |rise: &f64| all.iter().filter(|other| (*other - rise).abs() <= SAME_LEVEL).count() as f64 >= needed;
    let agreeing = all.iter().copied().filter(agrees).collect();
    let model = &building.files[file as usize];
    let own_zero = model.world_from_file().translation.z;
    let mut at_zero = Vec::new();
    if own.is_empty() {
        at_zero.extend(others.iter().map(|level| level - own_zero));
    }
    for (_, other) in (0..).zip(&building.files).filter(|(index, other)| *index != file && !other.is_typed()) {
        at_zero.extend(own.iter().map(|level| other.world_from_file().translation.z - level));
    }
    [agreeing, vec![model.placing.by_files.translation.z - own_zero], at_zero, all]
}
