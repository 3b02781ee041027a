use super::Workspace;
use crate::formats::{fixes, html};
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::{Edit, Placement, pair};
use crate::resolve::Mode;
use crate::resolve::fixes::{FixRequest, rank};
use crate::review::instructions::{Handover, Instruction};
use crate::review::listing::Scope;
use crate::review::{Choice, Comment};
use crate::testing::*;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::atomic::AtomicBool;

fn handover(workspace: &Workspace) -> Handover {
    workspace.work().handover(&Scope::all(workspace.ledger()), Units::Millimetres)
}

fn only_fix(workspace: &Workspace) -> Instruction {
    workspace.work().instructions(Units::Millimetres).remove(0)
}

/// Of its two beams, the duct dips under the first.
fn dipped(folder: &Path) -> Workspace {
    let second = ("IFCBEAM", "second beam", [10.5, -4.0, 3.2], [0.3, 8.0, 0.8]);
    let mut workspace = open(&[write(folder, "a.ifc", held_duct(&[beam_at(4.0, 3.2), second]))]);
    let [duct, beam] = ["duct", "beam"].map(|name| id(&workspace, name));
    let fix_request = FixRequest::new(duct, vec![pair(duct, beam)], Mode::Connected, 1.0);
    let best = rank(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes.remove(0);
    workspace.editor().propose_plan("Fix", &best.plan);
    workspace.settle();
    workspace
}

fn minutes(workspace: &Workspace) -> String {
    String::from_utf8(html::write(&workspace.work().minutes_on(&Scope::all(workspace.ledger()))).unwrap()).unwrap()
}

#[test]
fn the_list_ends_with_the_fittings_to_order_and_what_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let list = handover(&dipped(folder.path())).list;
    assert_eq!(Vec::from_iter(list.fittings), [("Duct 400 × 400: 30° elbow of radius 600 mm".into(), 4)]);
    assert_eq!(list.left.len(), 1);
    assert!(list.left[0].contains("Duct 400 × 400 in beam (1 conflict"), "{:?}", list.left);
}

#[test]
fn the_centrelines_run_from_corner_to_corner_in_the_models_own_coordinates_however_it_is_placed() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = dipped(folder.path());
    workspace.editor().place(0, Some(Placement { by: [40.0, -7.0, 3.0], turn: 30.0, ..Placement::default() }));
    workspace.settle();
    let file: Value = serde_json::from_slice(&fixes::write(&handover(&workspace))).unwrap();
    let fix = &file["fixes"][0];
    let before = &fix["before"][0];
    assert_eq!(
        json!([before["start"], before["end"], before["width"], before["diameter"]]),
        json!([[1.0, 0.2, 3.3], [11.0, 0.2, 3.3], 0.4, null])
    );

    let after = fix["after"].as_array().unwrap();
    let mut points =
        Vec::from_iter(after.iter().flat_map(|straight| [straight["start"].to_string(), straight["end"].to_string()]));
    points.sort();
    points.dedup();
    assert_eq!((after.len(), points.len()), (5, 6));
    assert_eq!(after.iter().filter(|straight| !straight["element"].is_null()).count(), 1);
    assert!(fix["fittings"].as_array().unwrap().iter().all(|elbow| points.contains(&elbow["corner"].to_string())));
}

#[test]
fn a_fix_stays_ticked_off_through_saving_and_not_through_editing() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = dipped(folder.path());
    let key = only_fix(&workspace).key;
    workspace.editor().review("Tick", &[], |ledger| ledger.meeting.redone.push(key));
    workspace.save(&folder.path().join("job.plenum")).unwrap();
    let mut reopened = open(&[folder.path().join("job.plenum")]);
    let fix = only_fix(&reopened);
    assert!(fix.is_done);
    reopened.apply("Move", [(fix.steps[0].element, Edit::NONE.moved(Vec3::Z * -0.01))]);
    reopened.settle();
    assert!(!only_fix(&reopened).is_done);
}

#[test]
fn the_minutes_say_what_was_agreed_and_show_a_change_before_and_after() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = dipped(folder.path());
    let all = Scope::all(workspace.ledger());
    workspace.editor().decide("Own", &all, "", &Choice::Assignee("Vent".into()));
    workspace.editor().comment(&all, &Comment::now("", "Vent asks for a <hole>"));
    workspace.editor().review("Head", &[], |ledger| {
        ledger.meeting.project = "North <wing>".into();
        ledger.meeting.set_attendees("Vent, Ltd; ; Frame");
        ledger.meeting.next = "Monday at 9".into();
    });
    let page = minutes(&workspace);
    let actions = &page[..page.find("Since the last round").unwrap()];
    for wanted in [
        "North &lt;wing&gt;",
        "Vent, Ltd; Frame",
        "Monday at 9",
        "Vent asks for a &lt;hole&gt;",
        "Model fix 1. Duct 400 × 400",
    ] {
        assert!(actions.contains(wanted), "{wanted}");
    }
    let pictures_of = |page: &str| -> Vec<String> {
        page.split("<figure>")
            .skip(1)
            .map(|figure| figure.split("base64,").nth(1).unwrap().split('"').next().unwrap().into())
            .collect()
    };
    let proposed = pictures_of(&page);
    assert!(page.contains("As proposed") && proposed.len() == 2 && proposed[0] != proposed[1]);

    // Once the export has the dip, the old duct is known only by its box, which the project keeps.
    workspace.save(&folder.path().join("job.plenum")).unwrap();
    let copy = workspace.export_ifc(&folder.path().join("out")).unwrap();
    std::fs::copy(&copy[0], folder.path().join("a.ifc")).unwrap();
    open(&[folder.path().join("job.plenum")]).save(&folder.path().join("job.plenum")).unwrap();
    let page = minutes(&open(&[folder.path().join("job.plenum")]));
    let confirmed = pictures_of(&page);
    assert!(page.contains("In the new export") && confirmed.len() == 2 && confirmed[0] != confirmed[1]);
}
