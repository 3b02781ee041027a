use super::harness::Viewer;
use crate::geometry::Vec3;
use crate::review::meeting::SavedView;
use crate::review::viewpoint::Viewpoint;
use crate::review::{Cause, Choice, Entry, Status};
use crate::testing::{SIX, VOID, open, write};
use crate::viewer::camera::View;
use crate::viewer::dialog::{DialogAction, Next, Purpose};
use crate::viewer::document::{DocumentAction, Saving};
use crate::viewer::selection::{Hidden, Selection, SelectionAction};
use bevy_egui::egui::Key;
use std::path::PathBuf;

fn project(viewer: &Viewer) -> PathBuf {
    viewer.folder.path().join("scene.plenum")
}

fn someone_else_saves(viewer: &Viewer, index: usize, status: Status) {
    let mut workspace = open(&[project(viewer)]);
    workspace.ledger_mut().decide_on(index, Entry::now("Other", Choice::Status(status), Cause::Decision));
    workspace.save(&project(viewer)).unwrap();
}

fn statuses(ledger: &crate::review::Ledger) -> Vec<Status> {
    ledger.records.iter().map(|record| record.status).collect()
}

#[test]
fn saving_merges_and_shows_what_someone_else_saved_and_asks_where_both_changed() {
    for (button, winner) in [("Keep mine", Status::Approved), ("Take theirs", Status::Active)] {
        let mut viewer = Viewer::typed(SIX);
        viewer.key(Key::N);
        viewer.key(Key::Num3);
        someone_else_saves(&viewer, 1, Status::Approved);
        viewer.ctrl(Key::S);
        assert_eq!(statuses(viewer.ledger()), [Status::Reviewed, Status::Approved]);
        assert!(viewer.shows("someone else had saved") && viewer.shows("Status: reviewed"));

        viewer.key(Key::Num4);
        someone_else_saves(&viewer, 0, Status::Active);
        viewer.ctrl(Key::S);
        assert!(viewer.shows("clash 1 (approved here, active there)"));
        viewer.click(button);
        assert_eq!(statuses(viewer.ledger()), [winner, Status::Approved]);
        assert_eq!(statuses(open(&[project(&viewer)]).ledger()), [winner, Status::Approved]);
        viewer.click("Issue");
        assert!(viewer.shows("active (Other)"));
        assert!(!viewer.app.world_mut().run_system_cached(|saving: Saving| saving.is_dirty()).unwrap());
    }
}

#[test]
fn reloading_takes_in_a_changed_project_and_keeps_unsaved_work() {
    let mut viewer = Viewer::typed(SIX);
    viewer.key(Key::N);
    viewer.key(Key::Num3);
    someone_else_saves(&viewer, 1, Status::Approved);
    viewer.key(Key::F5);
    assert_eq!(statuses(viewer.ledger()), [Status::Reviewed, Status::Approved]);
    assert_eq!(statuses(open(&[project(&viewer)]).ledger()), [Status::New, Status::Approved]);
}

#[test]
fn a_file_that_matches_almost_nothing_is_asked_about() {
    let mut viewer = Viewer::on(|folder| vec![write(folder, "void.ifc", VOID)]);
    let upstairs = VOID.replace("(0.,0.,4.)", "(0.,0.,40.)").replace("'0Duct", "'1Duct").replace("'0Beam", "'1Beam");
    let path = write(viewer.folder.path(), "upstairs.ifc", upstairs);
    for (button, wanted) in [("Cancel", &[Status::New][..]), ("Use it", &[Status::Missing, Status::New])] {
        viewer.act(DialogAction::Use(Purpose::Replace("void".into()), vec![path.clone()]));
        assert!(viewer.shows("Is this the right file?"));
        viewer.click(button);
        assert_eq!(statuses(viewer.ledger()), wanted);
    }
}

#[test]
fn a_model_is_removed_from_the_menu_or_when_its_file_is_gone() {
    let mut viewer = Viewer::demo();
    for label in ["File", "Remove a model", "Remove structure.ifc"] {
        viewer.click(label);
    }
    assert!(viewer.shows("Beam I400: missing") && viewer.clash_count() == 6);
    viewer.act(DialogAction::Use(Purpose::Save(None), vec![project(&viewer)]));
    std::fs::remove_file(viewer.folder.path().join("architecture.ifc")).unwrap();
    viewer.act(DocumentAction::GoTo(Next::Open(vec![project(&viewer)])));
    viewer.click("Remove it from the project");
    viewer.click("All");
    assert!(viewer.shows("Partition 150: missing") && viewer.clash_count() == 4);
}

#[test]
fn an_imported_viewpoint_has_its_field_of_view_up_vector_and_visibility_and_an_assembly_means_its_parts() {
    let assembly = "#60=IFCELEMENTASSEMBLY('0Whole0000000000000000',$,'Run',$,$,#19,$,$,$,$);\n\
        #61=IFCRELAGGREGATES('0RelWhole0000000000000',$,$,$,#60,(#36,#46));\n#50=";
    let mut viewer = Viewer::on(|folder| vec![write(folder, "void.ifc", VOID.replace("#50=", assembly))]);
    let whole = vec!["0Whole0000000000000000".to_owned()];
    for (direction, up) in [(Vec3::Y, Vec3::new(0.6, 0.0, 0.8)), (Vec3::NEG_Z, Vec3::X)] {
        viewer.act(SelectionAction::ShowView(Box::new(SavedView::of_viewpoint(&Viewpoint {
            eye: [1.0, -6.0, 9.0],
            direction: direction.into(),
            up: up.into(),
            field_of_view: Some(80.0),
            selected: whole.clone(),
            hides_the_rest: true,
            exceptions: whole.clone(),
            ..Viewpoint::default()
        }))));
        let camera = viewer.get::<View>().camera;
        assert!(camera.eye().distance(Vec3::new(1.0, -6.0, 9.0)) + camera.up().distance(up) < 1e-9, "{camera:?}");
        assert!((camera.spread() - 40f64.to_radians().tan()).abs() < 1e-9);
    }
    assert_eq!(viewer.get::<Selection>().elements, [viewer.id("first"), viewer.id("second")]);
    assert_eq!(Vec::from_iter(viewer.get::<Hidden>().0.clone()), [viewer.id("Träger")]);
}
