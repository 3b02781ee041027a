//! Saving and restoring the joints that the user has made or ruled out.

use crate::formats::project::TieEntry;
use crate::model::network::ChosenJoints;
use crate::model::{Building, pair};
use crate::review::{Finder, Identity};

pub(super) fn store(building: &Building) -> Vec<TieEntry> {
    let chosen = building.chosen_joints();
    let of_families =
        chosen.families().map(|(names, are)| TieEntry { between: None, families: Some(names.clone()), are });
    let of_pairs = chosen.pairs.iter().map(|(both, &are)| TieEntry {
        between: Some(Box::new(both.map(|id| Identity::of(building, id)))),
        families: None,
        are,
    });
    of_families.chain(of_pairs).collect()
}

/// Those that apply, and those with an element that is not in the present models.
pub(super) fn restore(entries: &[TieEntry], finder: &Finder) -> (ChosenJoints, Vec<TieEntry>) {
    let mut chosen = ChosenJoints::default();
    let mut held = Vec::new();
    for entry in entries {
        if let Some(names) = &entry.families {
            chosen.set_families(names.each_ref().map(String::as_str), Some(entry.are));
            continue;
        }
        match Vec::from_iter(entry.identities().filter_map(|element| finder.find_surely(element)))[..] {
            [a, b] if a != b => _ = chosen.pairs.insert(pair(a, b), entry.are),
            _ => held.push(entry.clone()),
        }
    }
    (chosen, held)
}
