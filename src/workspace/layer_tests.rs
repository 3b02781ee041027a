//! Fixes that rest on each other, through withdrawing, saving and new exports.

use super::Workspace;
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::{ElementId, Nature, pair};
use crate::resolve::editing::{Stretch, offset};
use crate::resolve::{MayMove, Mode, Plan, opened_joints};
use crate::review::Status;
use crate::review::listing::Scope;
use crate::testing::*;
use std::path::Path;

const BRANCHES: [(&str, f64); 2] = [("first branch", 3.0), ("second branch", 8.0)];

/// A main under a beam, with two branches that each meet a beam of their own. `length` is that of the second branch.
fn tree(length: f64) -> String {
    let mut blocks = vec![
        ("IFCDUCTSEGMENT", "main", [1.0, 0.0, 3.1], [10.0, 0.6, 0.4]),
        ("IFCBEAM", "main beam", [6.0, -1.0, 3.4], [0.3, 2.0, 0.6]),
    ];
    for ((name, x), length) in BRANCHES.into_iter().zip([6.0, length]) {
        blocks.push(("IFCDUCTFITTING", "takeoff", [x, 0.6, 3.2], [0.2, 0.1, 0.2]));
        blocks.push(("IFCDUCTSEGMENT", name, [x, 0.7, 3.2], [0.2, length, 0.2]));
        blocks.push(("IFCBEAM", "side beam", [x - 0.5, 4.0, 3.1], [1.2, 0.3, 0.9]));
    }

    model_of(&blocks)
}

fn dip(workspace: &mut Workspace, name: &str, obstacles: &[ElementId], depth: f64) {
    let layout = workspace.layout();
    let stretch = Stretch::of(layout, id(workspace, name), obstacles).unwrap();
    let plan = offset(layout, &stretch, &[], Vec3::NEG_Z * depth, None, MayMove::of(layout, false));
    workspace.editor().propose_plan("Offset", &plan);
    workspace.settle();
}

/// Fix 1 lowers the main with its branches, and fixes 2 and 3 dip a branch each. It is saved as `job.plenum`.
fn layered(folder: &Path) -> Workspace {
    let mut workspace = open(&[write(folder, "a.ifc", tree(6.0))]);
    let lowering = Plan::whole(workspace.layout(), &[id(&workspace, "main")], Vec3::NEG_Z * 0.15, Mode::Connected);
    workspace.editor().propose_plan("Move", &lowering.unwrap());
    for (name, _) in BRANCHES {
        let beams = workspace.layout().clashing_with(id(&workspace, name));
        dip(&mut workspace, name, &beams, 0.25);
    }
    workspace.settle();
    workspace.save(&folder.join("job.plenum")).unwrap();
    workspace
}

fn reopened(folder: &Path) -> Workspace {
    open(&[folder.join("job.plenum")])
}

/// The numbers of the fixes in force, and how many conflicts are left. Nothing may be torn.
fn state(workspace: &Workspace) -> (Vec<u32>, usize) {
    assert_eq!(opened_joints(workspace.layout(), workspace.layout().present()), []);
    (workspace.work().proposals.iter().map(|fix| fix.number).collect(), workspace.clashes().count_of(Nature::Conflict))
}

fn withdrawn(workspace: &mut Workspace, number: u32) -> (Vec<u32>, usize) {
    workspace.editor().withdraw("Withdraw", &[number]);
    workspace.settle();
    state(workspace)
}

#[test]
fn a_branch_goes_back_to_following_its_main_and_goes_with_the_main() {
    let folder = tempfile::tempdir().unwrap();
    for mut workspace in [layered(folder.path()), reopened(folder.path())] {
        assert_eq!(state(&workspace), (vec![1, 2, 3], 0));
        assert_eq!(workspace.work().instructions(Units::Millimetres)[2].purpose(), "Clears clash #3. Rests on fix 1");
        assert_eq!(withdrawn(&mut workspace, 2), (vec![1, 3], 1));
        assert_near(workspace.layout().edit(id(&workspace, "first branch")).offset.z, -0.15, 1e-9);
        assert_eq!(withdrawn(&mut workspace, 1), (vec![], 3));
        assert!(workspace.work().changes().is_empty());
    }
}

#[test]
fn an_issue_is_exported_with_what_it_rests_on_and_confirmed_without_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = layered(folder.path());
    let branch = id(&workspace, "first branch");
    let record = workspace.ledger().records.iter().position(|record| record.both().unwrap().contains(&branch));
    let scope = Scope { records: vec![record.unwrap()], is_picked: true, ..Scope::default() };
    let handover = workspace.work().handover(&scope, Units::Millimetres);
    assert_eq!(Vec::from_iter(handover.list.fixes().filter_map(|fix| fix.fix)), [1, 2]);

    let copy = crate::formats::ifc::export(&handover.layout, &folder.path().join("out"), &Default::default()).unwrap();
    std::fs::copy(&copy[0], folder.path().join("a.ifc")).unwrap();
    let next = reopened(folder.path());
    let resolved = next.ledger().listed().filter(|(_, record)| record.status == Status::Resolved).count();
    assert_eq!((resolved, state(&next).1, next.work().document.held.len()), (2, 1, 1));
}

#[test]
fn an_export_of_all_confirms_all() {
    let folder = tempfile::tempdir().unwrap();
    let copy = layered(folder.path()).export_ifc(&folder.path().join("out")).unwrap();
    std::fs::copy(&copy[0], folder.path().join("a.ifc")).unwrap();
    let next = reopened(folder.path());
    assert_eq!((state(&next), next.work().document.held.len()), ((vec![], 0), 0));
}

#[test]
fn fixes_that_wait_for_their_model_are_kept_through_a_save() {
    let folder = tempfile::tempdir().unwrap();
    layered(folder.path());
    write(folder.path(), "a.ifc", tree(6.5));
    let mut changed = reopened(folder.path());
    assert_eq!((state(&changed), changed.work().document.held.len()), ((vec![], 3), 3));
    assert!(changed.work().warnings().iter().any(|warning| warning.contains("it rests on fix 1")));
    changed.save(&folder.path().join("job.plenum")).unwrap();

    write(folder.path(), "a.ifc", tree(6.0));
    let mut back = reopened(folder.path());
    assert_eq!(state(&back), (vec![1, 2, 3], 0));
    assert_eq!(withdrawn(&mut back, 3), (vec![1, 2], 1));
}

#[test]
fn a_dip_under_one_beam_of_two_resolves_only_that_clash() {
    let folder = tempfile::tempdir().unwrap();
    let beams = [beam_at(5.0, 3.3), beam_at(8.0, 3.3)];
    let mut workspace = open(&[write(folder.path(), "a.ifc", held_duct(&beams))]);
    let mut author = open(&[folder.path().join("a.ifc")]);
    let duct = id(&workspace, "duct");
    let beams = workspace.layout().clashing_with(duct);
    for record in &mut workspace.ledger_mut().records {
        record.decided.assignee = "Ducts".into();
    }

    let numbers = |workspace: &Workspace| Vec::from_iter(workspace.ledger().listed().map(|(_, record)| record.number));
    let before = numbers(&workspace);
    let is_first =
        |record: &&crate::review::Record| record.both().is_some_and(|[a, b]| pair(a, b) == pair(duct, beams[0]));
    let first = workspace.ledger().records.iter().find(is_first).unwrap().number;
    dip(&mut workspace, "duct", &beams, 0.3);
    workspace.save(&folder.path().join("job.plenum")).unwrap();
    dip(&mut author, "duct", &beams[..1], 0.3);
    let copy = author.export_ifc(&folder.path().join("out")).unwrap();
    std::fs::copy(&copy[0], folder.path().join("a.ifc")).unwrap();

    let next = reopened(folder.path());
    assert_eq!(numbers(&next), before);
    for (_, record) in next.ledger().listed() {
        assert_eq!(
            (record.status == Status::Resolved, record.status.is_open()),
            (record.number == first, record.number != first)
        );
        assert_eq!(record.decided.assignee, "Ducts");
    }
}

#[test]
fn a_decision_on_a_new_part_survives_its_arrival() {
    let folder = tempfile::tempdir().unwrap();
    let tray = ("IFCCABLECARRIERSEGMENT", "tray", [6.0, -3.0, 2.8], [0.3, 6.0, 0.1]);
    let mut workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[beam_at(6.0, 3.3), tray]))]);
    let beam = id(&workspace, "beam");
    dip(&mut workspace, "duct", &[beam], 0.25);
    let made = workspace.ledger_mut().records.iter_mut().find(|record| record.status.is_open()).unwrap();
    made.set_status(Status::Approved);
    let number = made.number;
    workspace.save(&folder.path().join("job.plenum")).unwrap();
    let copy = workspace.export_ifc(&folder.path().join("out")).unwrap();
    std::fs::copy(&copy[0], folder.path().join("a.ifc")).unwrap();

    let next = reopened(folder.path());
    let statuses = Vec::from_iter(next.ledger().listed().map(|(_, record)| (record.number, record.status)));
    assert_eq!(statuses, [(1, Status::Resolved), (number, Status::Approved)]);
}

#[test]
fn a_fix_says_when_its_beam_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    let frame = |underside| model_of(&[beam_at(6.0, underside)]);
    let files = [write(folder.path(), "a.ifc", held_duct(&[])), write(folder.path(), "frame.ifc", frame(3.3))];
    let mut workspace = open(&files);
    let beam = id(&workspace, "beam");
    dip(&mut workspace, "duct", &[beam], 0.25);
    workspace.save(&folder.path().join("job.plenum")).unwrap();
    let is_needless = || reopened(folder.path()).work().instructions(Units::Millimetres)[0].is_needless;
    assert!(!is_needless());
    write(folder.path(), "frame.ifc", frame(3.7));
    assert!(is_needless());
}

#[test]
fn fixes_of_two_people_that_collide_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let ducts =
        [("left", 0.0), ("right", 2.0)].map(|(name, y)| ("IFCDUCTSEGMENT", name, [0.0, y, 3.0], [5.0, 0.4, 0.4]));
    let path = folder.path().join("job.plenum");
    open(&[write(folder.path(), "a.ifc", model_of(&ducts))]).save(&path).unwrap();
    let mut people = [reopened(folder.path()), reopened(folder.path())];
    for (person, (name, by)) in people.iter_mut().zip([("left", 0.9), ("right", -0.9)]) {
        let plan = Plan::whole(person.layout(), &[id(person, name)], Vec3::Y * by, Mode::Connected).unwrap();
        person.editor().propose_plan("Move", &plan);
        person.settle();
        person.save(&path).unwrap();
    }
    assert_eq!(reopened(folder.path()).work().warnings(), ["fixes 1 and 2 collide, in clash 1"]);
}
