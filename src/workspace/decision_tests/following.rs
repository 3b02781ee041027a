//! Decisions and proposals follow their elements.

use super::job::*;
use crate::formats::ifc::Loader;
use crate::geometry::Vec3;
use crate::model::{Edit, Operation};
use crate::review::{Cause, Choice, Status};
use crate::workspace::{Draft, Workspace};
use std::path::Path;

fn renamed(part: Part, id: &str, tag: &str) -> Part {
    Part { id: id.into(), tag: tag.into(), ..part }
}

/// Proposes lowering the duct at the third beam, which leaves it 50 mm in.
fn with_a_move(job: Job) -> Job {
    job.change(|workspace| {
        let duct = workspace.at(2).live.elements[0].unwrap();
        workspace.apply("Move", [(duct, Edit::NONE.moved(Vec3::NEG_Z * 0.05))]);
    });
    job
}

#[track_caller]
fn assert_all_followed(workspace: &Workspace) {
    workspace.assert_reviewed();
    assert_eq!((workspace.ledger().listed().count(), workspace.at(2).seen.size), (3, 0.05));
    assert_eq!(workspace.work().document.doubts, Vec::<String>::new());
}

#[test]
fn the_same_class_in_the_same_place_beats_a_tag_elsewhere() {
    for drop in [0.0, 0.02] {
        let job = Job::new().reviewed();
        let export = three(|i| renamed(duct(i).moved(Vec3::NEG_Z * drop), &format!("new{i}"), &format!("10{}", 2 - i)));
        job.replace("hvac", &model(&export)).assert_reviewed();
    }
}

#[test]
fn the_wrong_floor_is_doubted_and_the_right_one_brings_everything_back() {
    let upstairs = |i: usize| duct(i).moved(Vec3::Z * 4.0);
    let wrong_files = [three(|i| renamed(upstairs(i), &format!("up{i}"), &duct(i).tag)), three(upstairs)];
    let right_files = [three(duct), three(|i| renamed(duct(i), &format!("new{i}"), ""))];
    for (wrong, right) in wrong_files.iter().flat_map(|wrong| right_files.iter().map(move |right| (wrong, right))) {
        let job = with_a_move(Job::new().reviewed());
        let doubts = job.replace("hvac", &model(wrong)).work().warnings();
        assert!(doubts.iter().any(|doubt| doubt.contains("matches almost nothing: 0 of the 3 elements")), "{doubts:?}");
        assert_all_followed(&job.replace("hvac", &model(right)));
    }
}

#[test]
fn a_guess_by_a_far_tag_does_not_overwrite_what_was_known() {
    let job = Job::of(&[("hvac.ifc", model(&[duct(0)])), ("steel.ifc", model(&three(beam)))]);
    job.change(|workspace| workspace.decide(0, Choice::Status(Status::Approved)));
    let guessed = job.replace("hvac", &model(&[renamed(duct(2), "other", "100")]));
    assert_eq!(guessed.ledger().records[0].a.id, global_id("other"));
    let both = job.replace("hvac", &model(&[duct(0), renamed(duct(2), "other", "102")]));
    assert_eq!((both.at(0).number, both.at(0).status, both.at(2).status), (1, Status::Approved, Status::Active));
}

#[test]
fn a_proposed_removal_is_not_confirmed_by_the_wrong_file() {
    let job = Job::new();
    job.change(|workspace| {
        let duct = workspace.at(0).live.elements[0].unwrap();
        workspace.editor().propose("Delete", &[Operation::Remove(duct)]);
    });
    job.replace("hvac", &model(&three(|i| renamed(duct(i).moved(Vec3::Z * 4.0), &format!("up{i}"), ""))));
    assert_eq!(job.replace("hvac", &model(&three(duct))).ledger().records[0].status, Status::FixProposed);
}

#[test]
fn a_model_is_split_into_two_files_and_merged_again() {
    for has_new_ids in [false, true] {
        let export =
            |week: usize, i: usize| if has_new_ids { renamed(duct(i), &format!("w{week}d{i}"), "") } else { duct(i) };
        let job = with_a_move(Job::new().reviewed());
        let east = job.write("east.ifc", &model(&[export(1, 1), export(1, 2)]));
        let west = job.write("west.ifc", &model(&[export(1, 0)]));
        assert_all_followed(&job.save(job.open_after(|draft| {
            draft.replace(Path::new("hvac"), &west).unwrap();
            draft.add_all(std::slice::from_ref(&east)).unwrap();
        })));
        let whole = job.write("whole.ifc", &model(&three(|i| export(2, i))));
        std::fs::remove_file(&east).unwrap();
        assert_all_followed(&job.save(job.open_after(|draft| {
            draft.remove(Path::new("east.ifc")).unwrap();
            draft.replace(Path::new("hvac"), &whole).unwrap();
        })));
    }
}

#[test]
fn a_removed_model_leaves_its_decisions_until_it_is_added_again() {
    let job = with_a_move(Job::new().reviewed());
    let without = job.save(job.open_after(|draft| draft.remove(Path::new("hvac")).unwrap()));
    assert_eq!(without.work().document.summary.unwrap().missing, 3);
    let again = job.write("ducts.ifc", &model(&three(duct)));
    assert_all_followed(&job.open_after(|draft| draft.add_all(&[again]).unwrap()));
}

#[test]
fn two_files_of_one_name_come_in_another_order() {
    // Both files use the same GlobalIds, as copies of one template do.
    let steel = three(|i| Part { id: duct(i).id, ..beam(i) });
    for folders in [["ducts", "steel"], ["b", "a"]] {
        let job = with_a_move(
            Job::of(&[("1/ducts/model.ifc", model(&three(duct))), ("1/steel/model.ifc", model(&steel))]).reviewed(),
        );
        let ducts = job.write(&format!("2/{}/model.ifc", folders[0]), &(model(&three(duct)) + "\n"));
        let beams = job.write(&format!("2/{}/model.ifc", folders[1]), &(model(&steel) + "\n"));
        let mut draft = Draft::of_files(&[beams, ducts]).unwrap();
        draft.continue_from(&job.path).unwrap();
        assert_all_followed(&job.save(Workspace::open(draft, &Loader::default()).unwrap()));
    }
}

#[test]
fn repeated_global_ids_are_told_apart_by_place() {
    let same = |i: usize| renamed(duct(i), "same", "1");
    let beams = model(&three(|i| renamed(beam(i), "beam", "2")));
    let job = with_a_move(Job::of(&[("hvac.ifc", model(&three(same))), ("steel.ifc", beams)]).reviewed());
    assert_all_followed(&job.replace("hvac", &model(&[same(2), same(0).moved(Vec3::X * 0.05), same(1)])));
    let keys =
        std::collections::BTreeSet::from_iter(job.open().ledger().records.iter().map(|record| record.stable_key()));
    assert_eq!(keys.len(), 3);
    let fewer = job.replace("hvac", &model(&[same(2), same(1)]));
    assert_eq!((fewer.ledger().records[0].status, fewer.at(1).number, fewer.at(2).number), (Status::Missing, 2, 3));
}

#[test]
fn two_copies_with_one_global_id_in_one_place_stay_one_duplicate() {
    let job = Job::of(&[("hvac.ifc", model(&[duct(0), duct(0)]))]);
    job.change(|workspace| workspace.ledger_mut().records[0].set_status(Status::Approved));
    assert_eq!(Vec::from_iter(job.open().ledger().records.iter().map(|record| record.status)), [Status::Approved]);
}

#[test]
fn the_first_file_gets_a_new_local_origin_at_the_same_place_on_the_map() {
    let here = Some((Vec3::ZERO, 0.0));
    for degrees in [0.0, 30.0] {
        let models = [("hvac.ifc", model_on_map(&three(duct), here)), ("steel.ifc", model_on_map(&three(beam), here))];
        let job = with_a_move(Job::of(&models).reviewed());
        let export = three(|i| renamed(duct(i), &format!("new{i}"), ""));
        let origin = Vec3::new(120.0, -40.0, 2.0);
        assert_all_followed(&job.replace("hvac", &model_on_map(&export, Some((origin, degrees)))));

        // Other tools show the first file in its own coordinates.
        let topics = crate::formats::bcf::read(&job.open().bcf(Default::default())).unwrap();
        assert!(topics.iter().all(|topic| Vec3::from_array(topic.viewpoints[0].eye).length() > 100.0));
    }
}

#[test]
fn models_that_are_only_put_right_on_the_map_keep_their_own_coordinates() {
    let both = [three(duct), three(beam)].concat();
    let job = with_a_move(Job::of(&[("all.ifc", model_on_map(&both, Some((Vec3::ZERO, 0.0))))]).reviewed());
    let shift = Vec3::X * 700.0;
    let shifted: Vec<Part> = both.iter().map(|part| part.moved(shift)).collect();
    assert_all_followed(&job.replace("all", &model_on_map(&shifted, Some((shift, 0.0)))));
}

#[test]
fn the_decision_stays_with_the_half_that_still_clashes() {
    for keeps_id in [true, false] {
        let job = Job::new().reviewed();
        let [mut clear, clashing] = duct(0).cut_at(-0.5, "half");
        if !keeps_id {
            clear.id = "other".into();
        }
        let split = job.replace("hvac", &model(&[clear, clashing, duct(1), duct(2)]));
        split.assert_reviewed();
        assert_eq!((split.at(0).a.id.clone(), split.ledger().records.len()), (global_id("half"), 3));
        job.open().assert_reviewed();
        job.replace("hvac", &model(&three(duct))).assert_reviewed();
    }
}

#[test]
fn an_approval_reopens_when_its_clash_has_travelled() {
    let wall = Part { class: "IFCWALL", max: Vec3::new(50.0, 0.3, 3.5), ..beam(0) };
    let job = Job::of(&[("hvac.ifc", model(&[duct(0)])), ("walls.ifc", model(&[wall]))]);
    job.change(|workspace| workspace.decide(0, Choice::Status(Status::Approved)));
    let after = |along: f64| {
        let workspace = job.replace("hvac", &model(&[duct(0).moved(Vec3::X * along)]));
        assert_eq!(workspace.ledger().records.len(), 1);
        workspace.ledger().records[0].status
    };
    // Small steps do not add up to an approval of another place.
    let wanted = [Status::Approved, Status::Active, Status::Approved, Status::Approved, Status::Active];
    assert_eq!([0.1, 30.0, 0.0, 0.19, 0.3].map(after), wanted);
}

#[test]
fn the_files_of_one_round_add_up_and_each_round_and_decision_stays_on_record() {
    let job = Job::new().reviewed();
    job.replace("hvac", &model(&[duct(0).moved(Vec3::NEG_Z), duct(1), duct(2)]));
    let second =
        job.replace("steel", &model(&[beam(0), beam(1), beam(2), renamed(beam(2).moved(Vec3::Y), "extra", "")]));
    assert_eq!(second.work().document.summary.unwrap().to_string(), "1 new, 2 persisting, 1 resolved, 0 missing");
    job.replace("hvac", &model(&three(duct)));

    let reopened = job.open();
    let rounds = &reopened.ledger().rounds;
    assert_eq!(Vec::from_iter(rounds.iter().map(|round| round.exports.len())), [2, 1]);
    assert_eq!((rounds[0].resolved.first(), rounds[0].new.first(), rounds[1].persisting), (Some(&1), Some(&4), 4));
    let history =
        reopened.at(0).decided.history.iter().map(|entry| (entry.set.to_string(), entry.author.as_str(), entry.cause));
    let wanted =
        [("approved", "Reviewer", Cause::Decision), ("resolved", "", Cause::Export), ("approved", "", Cause::Export)];
    assert!(history.eq(wanted.map(|(status, author, cause)| (status.to_owned(), author, cause))));
    assert!(reopened.at(0).decided.history.is_sorted_by_key(|entry| entry.date));
}
