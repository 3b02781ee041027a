//! An approval follows the hole.

use super::job::*;
use crate::geometry::Vec3;
use crate::review::{Choice, Status};

fn wall(length: f64) -> Part {
    Part { class: "IFCWALL", min: Vec3::new(-0.2, 0.0, 0.0), max: Vec3::new(length, 0.2, 3.2), ..beam(0) }
}

fn pipe() -> Part {
    Part { class: "IFCPIPESEGMENT", min: Vec3::new(0.1, -4.0, 2.0), max: Vec3::new(0.15, 2.0, 2.05), ..duct(0) }
}

/// The status of an approved clash after an export, in a building square to the axes and in one that is turned.
#[track_caller]
fn assert_status(before: [Part; 2], after: [Part; 2], wanted: Status) {
    for degrees in [0.0, 33.0] {
        let text = |parts: &[Part]| model_on_map(parts, Some((Vec3::ZERO, degrees)));
        let job = Job::of(&[("all.ifc", text(&before))]);
        job.change(|workspace| workspace.ledger_mut().records[0].set_status(Status::Approved));
        for workspace in [job.replace("all", &text(&after)), job.open()] {
            assert_eq!(
                Vec::from_iter(workspace.ledger().records.iter().map(|record| record.status)),
                [wanted],
                "{degrees}°"
            );
        }
    }
}

#[test]
fn it_lapses_when_the_hole_grows_or_moves_off_itself() {
    for host in [wall(5.0), beam(0)] {
        assert_status([duct(0), host.clone()], [duct(0).widened(1.2), host], Status::Active);
    }
    assert_status([pipe(), wall(5.0)], [pipe().moved(Vec3::Z * 0.06), wall(5.0)], Status::Active);
    let stub = |end: f64| Part { max: duct(0).max.with_y(end), ..duct(0) };
    assert_status([stub(0.05), beam(0)], [stub(0.2), beam(0)], Status::Active);
}

#[test]
fn it_holds_while_the_hole_is_much_the_same_or_less() {
    let low = duct(0).moved(Vec3::NEG_Z);
    assert_status([low.clone(), wall(0.5)], [low.clone(), wall(9.0)], Status::Approved);
    assert_status([low.clone(), wall(5.0)], [low.widened(0.2), wall(5.0)], Status::Approved);
    assert_status([pipe(), wall(5.0)], [pipe().moved(Vec3::Z * 0.008), wall(5.0)], Status::Approved);
}

#[test]
fn approving_again_approves_the_new_hole_and_another_saver_keeps_that() {
    let job = Job::new().reviewed();
    let wide = model(&[duct(0).widened(1.2), duct(1), duct(2)]);
    assert_eq!(job.replace("hvac", &wide).at(0).status, Status::Active);
    let mut ours = job.open();
    ours.decide(0, Choice::Status(Status::Approved));
    job.change(|theirs| theirs.comment(2, "Meanwhile"));
    job.save(ours);
    assert_eq!(job.open().at(0).status, Status::Approved);
}

#[test]
fn one_that_was_saved_without_its_hole_does_not_pass_to_a_wider_duct() {
    for (width, wanted) in [(0.41, Status::Approved), (1.2, Status::Active)] {
        let job = Job::new().reviewed();
        let mut old: serde_json::Value = serde_json::from_slice(&std::fs::read(&job.path).unwrap()).unwrap();
        assert!(old["clashes"][0].as_object_mut().unwrap().remove("approved_hole").is_some());
        std::fs::write(&job.path, old.to_string()).unwrap();
        job.replace("hvac", &model(&[duct(0).widened(width), duct(1), duct(2)]));
        assert_eq!(job.open().at(0).status, wanted);
    }
}

#[test]
fn one_of_a_near_miss_lapses_when_far_more_comes_near() {
    let job = Job::of(&[("hvac.ifc", model(&[duct(0).moved(Vec3::NEG_Z * 0.13)])), ("steel.ifc", model(&[beam(0)]))]);
    job.change(|workspace| {
        let mut rules = workspace.layout().rules().clone();
        rules.limits.clearance = 0.05;
        workspace.editor().change_rules("Rules", rules);
        workspace.settle();
        workspace.decide(0, Choice::Status(Status::Approved));
    });
    let after =
        |width: f64| job.replace("hvac", &model(&[duct(0).widened(width).moved(Vec3::NEG_Z * 0.128)])).at(0).status;
    assert_eq!([0.42, 1.2].map(after), [Status::Approved, Status::Active]);
}

#[test]
fn one_that_was_saved_without_its_hole_lapses_when_its_duct_is_widened() {
    for degrees in [0.0, 33.0] {
        let text = |parts: &[Part]| model_on_map(parts, Some((Vec3::ZERO, degrees)));
        let job = Job::of(&[("all.ifc", text(&[duct(0), wall(5.0)]))]);
        let mut workspace = job.open();
        workspace.ledger_mut().records[0].set_status(Status::Approved);
        let path = workspace.work().document.path.clone().unwrap();
        workspace.save(&path).unwrap();
        let next = job.replace("all", &text(&[duct(0).widened(1.2), wall(5.0)]));
        assert_eq!(next.ledger().records[0].status, Status::Active, "{degrees}°");
    }
}
