//! New exports of models that were placed by hand, linked to, or merged.

use super::job::*;
use crate::geometry::Vec3;
use crate::model::Placement;
use crate::review::Status;
use crate::workspace::Workspace;
use std::path::Path;

fn beams(shift: Vec3, ids: &str) -> String {
    model(&Vec::from_iter((0..6).map(|index| Part { id: format!("{ids}{index}"), ..beam(index).moved(shift) })))
}

/// Its steel is exported `astray`, and put right by hand.
fn placed(astray: Vec3) -> Job {
    let job = Job::of(&[("hvac.ifc", model(&three(duct))), ("steel.ifc", beams(astray, "beam"))]);
    job.change(|workspace| {
        _ = workspace.editor().place(1, Some(Placement { by: (-astray).into(), ..Placement::default() }))
    });
    job.reviewed()
}

fn shift_by_hand(workspace: &Workspace) -> [f64; 3] {
    workspace.building().files[1].placing.by_hand.unwrap_or_default().by
}

#[test]
fn what_an_export_has_corrected_of_a_placement_is_not_made_again() {
    let cases = [
        ([0.0, 0.0, 0.7], [0.0; 3], "beam"),
        ([0.0, 0.0, 0.7], [0.0; 3], "new"),
        ([0.0, 40.0, 12.0], [0.0, 40.0, 0.0], "beam"),
        ([0.0, 0.0, 12.0], [0.0, 0.0, 5.0], "beam"),
    ];
    for (astray, still, ids) in cases {
        let job = placed(astray.into());
        let corrected = job.replace("steel", &beams(still.into(), ids));
        corrected.assert_reviewed();
        assert_eq!(Vec3::from(shift_by_hand(&corrected)), -Vec3::from(still));
        assert!(corrected.work().warnings()[0].contains("has corrected its own place"));
        job.open().assert_reviewed();
    }
}

#[test]
fn a_placed_model_whose_design_changes_keeps_its_placement() {
    let job = placed(Vec3::Z * 3.0);
    let raised = job.replace("steel", &beams(Vec3::Z * 3.15, "beam"));
    assert_eq!((shift_by_hand(&raised), raised.work().document.summary.unwrap().resolved), ([0.0, 0.0, -3.0], 3));
}

#[test]
fn two_models_that_are_merged_in_two_steps_leave_nothing_missing() {
    for ids in ["duct", "new"] {
        let models = [
            ("west.ifc", model(&[duct(0)])),
            ("east.ifc", model(&[duct(1), duct(2)])),
            ("steel.ifc", model(&three(beam))),
        ];
        let job = Job::of(&models).reviewed();
        job.replace("west", &model(&three(|index| Part { id: format!("{ids}{index}"), ..duct(index) })));
        for merged in [job.save(job.open_after(|draft| draft.remove(Path::new("east")).unwrap())), job.open()] {
            merged.assert_reviewed();
            assert_eq!(merged.ledger().listed().count(), 3, "{:#?}", merged.overview());
            assert_eq!(merged.ledger().rounds[0].summary().to_string(), "0 new, 3 persisting, 0 resolved, 0 missing");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_model_or_to_its_folder_is_followed_anew_at_each_opening() {
    for (link, inside) in [("latest.ifc", None), ("latest", Some("hvac.ifc"))] {
        let job = Job::of(&[("steel.ifc", model(&three(beam)))]);
        let link = job.folder.path().join(link);
        let point_at = |week: &str, parts: &[Part]| {
            let file = job.write(&format!("{week}/hvac.ifc"), &model(parts));
            std::fs::remove_file(&link).ok();
            std::os::unix::fs::symlink(if inside.is_some() { file.parent().unwrap() } else { &file }, &link).unwrap();
        };
        point_at("1", &three(duct));
        let ours =
            job.open_after(|draft| draft.add_all(&[inside.map_or(link.clone(), |name| link.join(name))]).unwrap());
        job.change(|theirs| {
            _ = theirs.editor().review("Owner", &[], |ledger| ledger.meeting.owners.push("Steel".into()))
        });
        job.save(ours);
        point_at("2", &[duct(0).moved(Vec3::NEG_Z), duct(1), duct(2)]);
        let elsewhere = job.folder.path().join("2/job.plenum");
        std::os::unix::fs::symlink(&job.path, &elsewhere).unwrap();
        assert_eq!(crate::testing::open(&[elsewhere]).ledger().records[0].status, Status::Resolved);
    }
}

#[test]
fn a_level_is_corrected_though_the_elements_are_longer_too() {
    let job = placed(Vec3::Z * 3.0);
    let longer = |index| Part { max: beam(index).max + Vec3::X * 0.8, ..beam(index) };
    let corrected = job.replace("steel", &model(&Vec::from_iter((0..6).map(longer))));
    assert_eq!((shift_by_hand(&corrected), corrected.work().document.summary.unwrap().resolved), ([0.0; 3], 0));
}
