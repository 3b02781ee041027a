//! Merging what two people have decided about one clash, issue or topic, field by field.

use super::three_way::{Judge, Side, Versions};
use crate::review::{Cause, Choice, Decided, Entry};

/// Whether this side has another value than `base` for the thing that `choice`, its value there, is for.
pub fn has_changed<T: Decided>(_side: &T, base: &T, choice: &Choice) -> bool {
    !base.choices().contains(choice)
}

/// Gives `merged`, which began as a copy of one side, both sides' history and each field from the side that has decided it.
/// `name` is what a conflict calls it. Returns the values that were set, each with its side.
pub fn merge<T: Decided>(
    merged: &mut T,
    all: Versions<&T>,
    has_decided: fn(&T, &T, &Choice) -> bool,
    name: &str,
    judge: &mut Judge,
) -> Vec<(Choice, Side)> {
    for entry in all.theirs.history().iter().chain(all.ours.history()) {
        if entry.cause != Cause::Export && !merged.history().contains(entry) {
            merged.history_mut().push(entry.clone());
        }
    }
    merged.history_mut().sort_by_key(|entry| entry.date);
    let mut taken = Vec::new();
    for (ours, theirs) in all.ours.choices().into_iter().zip(all.theirs.choices()) {
        let have_decided = [has_decided(all.ours, all.base, &ours), has_decided(all.theirs, all.base, &theirs)];
        let is_conflict = have_decided == [true; 2] && ours != theirs;
        let winner = match have_decided {
            _ if is_conflict => judge.settle(format!("{name} ({ours} here, {theirs} there)")),
            [true, false] => Side::Ours,
            [false, true] => Side::Theirs,
            _ => continue,
        };
        let choice = if winner == Side::Ours { ours } else { theirs };
        if is_conflict {
            merged.history_mut().push(Entry::now("", choice.clone(), Cause::Merge));
        }
        if !merged.choices().contains(&choice) {
            merged.set(choice.clone());
        }
        taken.push((choice, winner));
    }
    taken
}
