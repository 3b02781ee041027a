//! Merging the decisions, clash by clash and field by field.

use super::fields;
use super::three_way::{Judge, Side, Versions};
use crate::formats::project::Project;
use crate::review::{Choice, Decided, Record, Status, gather_comments, gather_viewpoints};
use rustc_hash::FxHashMap;

/// Fills in the clashes of `merged`, which has its issues already. `issues` says what ours are numbered there.
pub fn merge(
    all: Versions<&Project>,
    leader: Side,
    issues: &FxHashMap<u32, u32>,
    judge: &mut Judge,
    merged: &mut Project,
) {
    let their_last = all.theirs.clashes.iter().map(|record| record.number).fold(all.theirs.last_clash_number, u32::max);
    let mut last = their_last.max(all.ours.last_clash_number);
    merged.clashes = Vec::new();
    for (_, versions) in all.map(|project| &project.clashes[..]).by_key(Record::stable_key) {
        let mut record = match (versions.ours, versions.theirs) {
            (Some(ours), Some(theirs)) => of_both(versions.base, ours, theirs, leader, judge),
            (Some(only), None) | (None, Some(only)) => only.clone(),
            (None, None) => continue,
        };
        let our_issue = versions.ours.and_then(|ours| issues.get(&ours.issue?).copied());
        let their_issue = versions.theirs.and_then(|theirs| theirs.issue);
        record.issue = if leader == Side::Ours { our_issue.or(their_issue) } else { their_issue.or(our_issue) };
        for (old, new) in [our_issue, their_issue].into_iter().filter_map(|old| old.zip(record.issue)) {
            merged.issues.pass_on(old, new);
        }
        // Their numbers are in the file, and so may already be in someone's report.
        if let Some(ours) = versions.ours {
            record.number = match versions.theirs {
                Some(theirs) => theirs.number,
                None if ours.number > their_last => ours.number,
                None if versions.base.is_some()
                    && all.theirs.clashes.iter().all(|other| other.number != ours.number) =>
                {
                    ours.number
                }
                None => {
                    last += 1;
                    last
                }
            };
        }
        merged.clashes.push(record);
    }
    merged.clashes.sort_by_key(|record| record.number);
    merged.last_clash_number = last;
}

/// Whether a person on this side has changed the thing that `choice`, its value there, is for.
fn has_decided(side: &Record, base: &Record, choice: &Choice) -> bool {
    let has_entry = side.last_decided(choice) != base.last_decided(choice);
    match choice {
        // An export makes a clash active with nobody's say.
        Choice::Status(Status::Active) if !matches!(base.own_status(), Status::Reviewed | Status::Approved) => {
            has_entry && base.status != Status::Active
        }
        Choice::Status(Status::Approved) if has_entry => true,
        _ => !base.choices().contains(choice),
    }
}

fn of_both(base: Option<&Record>, ours: &Record, theirs: &Record, leader: Side, judge: &mut Judge) -> Record {
    let blank = Record::new(theirs.number, theirs.seen.kind, Default::default());
    let all = Versions { base: base.unwrap_or(&blank), ours, theirs };
    let other = all.side(leader.other());
    let mut record = all.side(leader).clone();
    for (choice, side) in fields::merge(&mut record, all, has_decided, &format!("clash {}", theirs.number), judge) {
        // An approval is of the clash as its giver saw it, which may be in an earlier export.
        if side != leader && choice == Choice::Status(Status::Approved) {
            record.set(choice);
            record.decided.approval = other.decided.approval;
        }
    }

    let is_taken_back = |comment| {
        all.base.decided.comments.iter().any(|old| old.is_same(comment))
            && [ours, theirs].iter().any(|side| side.decided.comments.iter().all(|kept| !kept.is_same(comment)))
    };
    let mut comments = Vec::new();
    gather_comments(
        &mut comments,
        theirs
            .decided
            .comments
            .iter()
            .chain(&ours.decided.comments)
            .filter(|&comment| !is_taken_back(comment))
            .cloned(),
    );
    record.decided.comments = comments;
    gather_viewpoints(&mut record.decided.viewpoints, other.decided.viewpoints.iter().cloned());
    let modified = |record: &Record| record.decided.details.as_ref().map(|details| details.modified_date());
    if record.decided.details == all.base.decided.details || modified(other) > modified(&record) {
        record.decided.details.clone_from(&other.decided.details);
    }
    record
}
