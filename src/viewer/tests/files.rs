use super::harness::Viewer;
use crate::testing::*;
use crate::viewer::dialog::{Dialog, DialogAction, Next, PathRequest, Purpose};
use crate::viewer::document::DocumentAction;
use crate::viewer::settings::Settings;

fn enter_path(viewer: &mut Viewer, purpose: Purpose, name: &str) {
    let typed = viewer.folder.path().join(name).to_string_lossy().into();
    viewer.act(DialogAction::Enter(PathRequest { typed, ..PathRequest::new(purpose, false) }));
}

#[test]
fn a_semicolon_in_the_name_of_a_new_file_is_part_of_that_name() {
    let mut viewer = Viewer::demo();
    let other = write(viewer.folder.path(), "report", "kept");
    enter_path(&mut viewer, Purpose::Csv, "report;v2.csv");
    assert!(viewer.folder.path().join("report;v2.csv").is_file());
    assert_eq!(std::fs::read_to_string(other).unwrap(), "kept");
}

#[test]
fn a_model_is_not_replaced_by_the_first_of_several_files() {
    let mut viewer = Viewer::demo();
    enter_path(&mut viewer, Purpose::Replace("hvac".into()), "*.ifc");
    assert!(viewer.shows("That names 5 files, and only one is wanted."));
}

#[test]
fn models_that_are_added_in_quick_succession_all_arrive() {
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", VOID)]);
    for name in ["b.ifc", "c.ifc"] {
        let path = write(viewer.folder.path(), name, VOID.replace("first", name));
        viewer.send(DialogAction::Use(Purpose::Add, vec![path]));
    }
    viewer.settle();
    assert_eq!(viewer.layout().building.files.len(), 3);
}

#[test]
fn a_project_whose_model_had_moved_is_among_the_recent_ones_once_that_is_found() {
    let mut viewer = Viewer::empty();
    write(viewer.folder.path(), "moved.ifc", VOID);
    let project = write(viewer.folder.path(), "job.plenum", r#"{"models": ["gone.ifc"]}"#);
    viewer.act(DocumentAction::GoTo(Next::Open(vec![project])));
    let Dialog::Lost { key, .. } = viewer.get::<Dialog>().clone() else { panic!("it does not ask for the model") };
    enter_path(&mut viewer, Purpose::Locate(key), "moved.ifc");
    assert!(viewer.clash_count() > 0 && viewer.get::<Settings>().recent[0][0].ends_with("job.plenum"));
}
