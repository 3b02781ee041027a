use super::harness::Viewer;
use crate::formats::generate::Hospital;
use crate::formats::project::Project;
use crate::review::Ledger;
use crate::scene::{Clashes, Layout};
use crate::viewer::command::{Command, Situation};
use crate::viewer::dialog::{DialogAction, Next, Purpose};
use crate::viewer::document::{DocumentAction, Patience};
use crate::viewer::edit::EditAction;
use crate::workspace::FirstCheck;
use std::time::Duration;

fn review(viewer: &Viewer) -> Vec<String> {
    let records = &viewer.app.world().resource::<Ledger>().records;
    records
        .iter()
        .map(|record| format!("{:?}", (record.number, record.issue, &record.a.id, &record.b.id, record.seen.size)))
        .collect()
}

fn in_first_check() -> Viewer {
    let mut viewer = Viewer::empty();
    viewer.app.insert_resource(Patience(Duration::ZERO));
    let files = Hospital::wards().write(viewer.folder.path()).unwrap();
    viewer.send(DocumentAction::GoTo(Next::Open(files)));
    while viewer.app.world().resource::<Layout>().present_count() == 0 {
        viewer.frame([]);
    }
    viewer
}

#[test]
fn a_building_is_shown_during_its_first_check_and_ends_with_the_same_review() {
    let mut viewer = in_first_check();
    let world = viewer.app.world_mut();
    assert!(world.contains_resource::<FirstCheck>() && !world.resource::<Clashes>().is_empty());
    assert!(world.resource::<Ledger>().records.is_empty());
    let refusals = |now: Situation| {
        [Command::ExportBcf2, Command::SetAside, Command::Resolve, Command::Orthographic]
            .map(|command| now.why_not(command))
    };
    let wait = Some("wait for the check to finish");
    assert_eq!(world.run_system_cached(refusals).unwrap(), [wait, wait, wait, None]);

    viewer.act(EditAction::AddBox);
    assert!(viewer.shows("Nothing can be changed until the check is done."));
    assert!(!viewer.app.world().contains_resource::<FirstCheck>());
    assert_eq!(
        viewer.app.world_mut().run_system_cached(refusals).unwrap(),
        [None, Some("choose a clash or one element first"), None, None]
    );
    assert_eq!(review(&viewer), review(&Viewer::demo()));
    assert!(review(&viewer).len() > 10);
}

#[test]
fn rules_that_are_changed_during_the_first_check_are_those_that_it_ends_with() {
    let [mut early, mut late] = [in_first_check(), Viewer::demo()];
    let under_old_rules = late.clash_count();
    for viewer in [&mut early, &mut late] {
        let mut rules = viewer.layout().rules().clone();
        rules.limits.tolerance = 0.15;
        viewer.act(EditAction::SetRules { label: "Tolerance", rules });
    }
    assert!(early.clash_count() == late.clash_count() && late.clash_count() < under_old_rules);
}

#[test]
fn no_model_is_removed_and_no_file_is_saved_from_half_a_review() {
    let mut viewer = in_first_check();
    let count = viewer.get::<Layout>().present_count();
    let key = viewer.get::<Layout>().building.files[0].key.clone();
    let path = viewer.folder.path().join("job.plenum");
    viewer.send(DocumentAction::RemoveModel(key));
    viewer.act(DialogAction::Use(Purpose::Save(None), vec![path.clone()]));
    assert_eq!(viewer.get::<Layout>().present_count(), count);
    assert_eq!(Project::read(&path).unwrap().clashes.len(), viewer.get::<Clashes>().len());
}
