//! Two people with one project.

use super::job::*;
use crate::error::Error;
use crate::geometry::Vec3;
use crate::model::Edit;
use crate::review::{Choice, Status};
use crate::workspace::{Side, Workspace};
use std::path::Path;

fn lower(workspace: &mut Workspace, place: usize, by: f64) {
    let duct = workspace.at(place).live.elements[0].unwrap();
    workspace.apply("Move", [(duct, Edit::NONE.moved(Vec3::NEG_Z * by))]);
    workspace.settle();
}

fn set_clearance(workspace: &mut Workspace, clearance: f64) {
    let mut rules = workspace.layout().rules().clone();
    rules.limits.clearance = clearance;
    workspace.editor().change_rules("Rules", rules);
}

#[test]
fn two_savers_keep_each_others_decisions_comments_moves_and_rules() {
    let job = Job::new();
    let [mut first, mut second] = [job.open(), job.open()];
    first.decide(0, Choice::Status(Status::Approved));
    first.comment(1, "One");
    lower(&mut first, 1, 0.02);
    set_clearance(&mut first, 0.01);
    second.decide(0, Choice::Assignee("Steel".into()));
    second.comment(1, "Two");
    lower(&mut second, 2, 0.05);
    job.save(first);
    let mut second = job.save(second);
    // The second has not seen the first's work, and saving again does not take that for a deletion.
    second.decide(2, Choice::Status(Status::Reviewed));
    job.save(second);

    let both = job.open();
    assert_eq!(
        (both.at(0).status, both.at(0).decided.assignee.as_str(), both.at(0).decided.history.len()),
        (Status::Approved, "Steel", 2)
    );
    assert_eq!((both.at(1).decided.comments.len(), both.at(1).seen.size), (2, 0.08));
    assert_eq!((both.at(2).status, both.at(2).seen.size), (Status::Reviewed, 0.05));
    assert_eq!(both.layout().rules().limits.clearance, 0.01);
    assert_eq!(Vec::from_iter(both.work().proposals.iter().map(|proposal| proposal.number)), [1, 2]);
}

#[test]
fn what_both_have_changed_is_refused_until_a_side_is_chosen() {
    type Change = fn(&mut Workspace, bool);
    let changes: [(&str, Change); 3] = [
        ("clash 1 (approved here, reviewed there)", |work, is_ours| {
            work.decide(0, Choice::Status(if is_ours { Status::Approved } else { Status::Reviewed }));
        }),
        ("what is proposed for part", |work, is_ours| lower(work, 0, if is_ours { 0.02 } else { 0.03 })),
        ("the rules", |work, is_ours| set_clearance(work, if is_ours { 0.02 } else { 0.03 })),
    ];
    let state = |work: &Workspace| (work.at(0).status, work.at(0).seen.size, work.layout().rules().limits.clearance);
    for ((what, change), side) in changes.into_iter().flat_map(|change| [(change, Side::Ours), (change, Side::Theirs)])
    {
        let job = Job::new();
        let mut ours = job.open();
        let theirs = job.change(|theirs| change(theirs, false));
        change(&mut ours, true);
        ours.settle();
        let before = std::fs::read(&job.path).unwrap();
        assert!(matches!(ours.save(&job.path), Err(Error::Conflict { what: found, .. }) if found == [what]), "{what}");
        assert_eq!(std::fs::read(&job.path).unwrap(), before);
        ours.work().save(&job.path, Some(side)).unwrap();
        assert_eq!(state(&job.open()), state(if side == Side::Ours { &ours } else { &theirs }), "{what}");
    }
}

#[test]
fn a_decision_made_while_someone_else_takes_in_an_export_is_of_the_clash_as_it_was_seen() {
    for exporter_is_first in [true, false] {
        let job = Job::new();
        let export = [duct(0).moved(Vec3::Z * 0.25), Part { id: "new".into(), ..duct(1) }, duct(2)];
        let export = job.write("week 2.ifc", &model(&export));
        let exporter = job.open_after(|draft| draft.replace(Path::new("hvac"), &export).unwrap());
        let mut reviewer = job.open();
        reviewer.decide(0, Choice::Status(Status::Approved));
        reviewer.decide(1, Choice::Status(Status::Approved));
        for workspace in if exporter_is_first { [exporter, reviewer] } else { [reviewer, exporter] } {
            job.save(workspace);
        }
        let both = job.open();
        assert_eq!([0, 1].map(|place| both.at(place).status), [Status::Active, Status::Approved]);
        assert_eq!((both.at(0).seen.size, both.ledger().records.len(), both.ledger().rounds.len()), (0.35, 3, 1));
    }
}

#[test]
fn two_new_clashes_with_one_number_both_stay() {
    let clear = |i: usize| duct(i).moved(Vec3::NEG_Z * 0.2);
    let job = Job::of(&[("hvac.ifc", model(&three(clear))), ("steel.ifc", model(&three(beam)))]);
    let [first, mut second] = [0, 1].map(|place| {
        let mut workspace = job.open();
        let duct = crate::testing::id(&workspace, &global_id(&duct(place).id));
        workspace.apply("Move", [(duct, Edit::NONE.moved(Vec3::Z * 0.2))]);
        workspace.settle();
        workspace.comment(place, &format!("At {place}"));
        workspace
    });
    job.save(first);
    let renumbered = second.save(&job.path).unwrap().renumbered;
    assert_eq!(renumbered.sentences(), ["Issue 1 is now issue 2.", "Clash 1 is now clash 2."]);
    let both = job.open();
    assert_eq!(
        [0, 1].map(|place| (both.at(place).number, both.at(place).decided.comments[0].text.as_str())),
        [(1, "At 0"), (2, "At 1")]
    );
}

#[test]
fn a_withdrawn_fix_stays_withdrawn_after_another_persons_save() {
    let job = Job::new();
    job.change(|workspace| lower(workspace, 0, 0.02));
    let mut other = job.open();
    job.change(|workspace| _ = workspace.editor().withdraw("Withdraw", &[1]));
    other.comment(1, "Unrelated");
    job.save(other);
    assert!(job.open().work().proposals.is_empty());
}
