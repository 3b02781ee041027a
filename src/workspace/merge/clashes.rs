//! Merging the decisions, clash by clash and field by field.

use super::issue_numbers::IssueNumbers;
use super::three_way::{Judge, Side, Versions};
use crate::formats::project::Project;
use crate::review::{Cause, Choice, Entry, Record, Status, gather_comments, gather_viewpoints};

/// Fills in the clashes of `merged`.
pub fn merge(all: Versions<&Project>, leader: Side, issues: &IssueNumbers, judge: &mut Judge, merged: &mut Project) {
    let their_last = all.theirs.clashes.iter().map(|record| record.number).fold(all.theirs.last_clash_number, u32::max);
    let mut last = their_last.max(all.ours.last_clash_number);
    merged.clashes = Vec::new();
    for (_, versions) in all.map(|project| &project.clashes[..]).by_key(Record::stable_key) {
        let mut record = match (versions.ours, versions.theirs) {
            (Some(ours), Some(theirs)) => of_both(versions.base, ours, theirs, leader, judge),
            (Some(only), None) | (None, Some(only)) => only.clone(),
            (None, None) => continue,
        };
        let our_issue = versions.ours.and_then(|ours| ours.issue).map(|number| issues.of_ours(number));
        let their_issue = versions.theirs.and_then(|theirs| theirs.issue);
        record.issue = if leader == Side::Ours { our_issue.or(their_issue) } else { their_issue.or(our_issue) };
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
        Choice::Status(Status::Approved) if side.approved_as != base.approved_as => true,
        _ => !base.choices().contains(choice),
    }
}

fn of_both(base: Option<&Record>, ours: &Record, theirs: &Record, leader: Side, judge: &mut Judge) -> Record {
    let blank = Record::new(theirs.number, theirs.kind, Default::default());
    let all = Versions { base: base.unwrap_or(&blank), ours, theirs };
    let other = all.side(leader.other());
    let mut record = all.side(leader).clone();
    let decisions = other.history.iter().filter(|entry| entry.cause != Cause::Export);
    record.history.extend(decisions.filter(|entry| !all.side(leader).history.contains(entry)).cloned());
    record.history.sort_by_key(|entry| entry.date);

    for (our_choice, their_choice) in ours.choices().into_iter().zip(theirs.choices()) {
        let have_decided = [has_decided(ours, all.base, &our_choice), has_decided(theirs, all.base, &their_choice)];
        let is_conflict = have_decided == [true; 2] && our_choice != their_choice;
        let winner = match have_decided {
            _ if is_conflict => {
                judge.settle(format!("clash {} ({our_choice} here, {their_choice} there)", theirs.number))
            }
            [true, false] => Side::Ours,
            [false, true] => Side::Theirs,
            _ => leader,
        };
        let choice = if winner == Side::Ours { our_choice } else { their_choice };
        if is_conflict {
            record.history.push(Entry::now("", choice.clone(), Cause::Merge));
        }
        if winner != leader {
            take_choice(&mut record, other, choice);
        }
    }

    let is_taken_back = |comment| {
        all.base.comments.iter().any(|old| old.is_same(comment))
            && [ours, theirs].iter().any(|side| side.comments.iter().all(|kept| !kept.is_same(comment)))
    };
    let mut comments = Vec::new();
    gather_comments(
        &mut comments,
        theirs.comments.iter().chain(&ours.comments).filter(|&comment| !is_taken_back(comment)).cloned(),
    );
    record.comments = comments;
    gather_viewpoints(&mut record.viewpoints, other.viewpoints.iter().cloned());
    let modified = |record: &Record| record.details.as_ref().map(|details| details.modified_date());
    if record.details == all.base.details || modified(other) > modified(&record) {
        record.details.clone_from(&other.details);
    }
    record
}

/// An approval is of the clash as its giver saw it, which may be in an earlier export.
fn take_choice(record: &mut Record, giver: &Record, choice: Choice) {
    let is_approval = choice == Choice::Status(Status::Approved);
    record.set(choice);
    if is_approval {
        record.approved_as = giver.approved_as;
        record.approved_nature = giver.approved_nature;
        record.approved_at = giver.approved_at.or(Some(giver.point)).filter(|point| *point != record.point);
    }
}
