use super::harness::Viewer;
use crate::model::Proposals;
use crate::narrow_phase::Kind;
use crate::review::Status;
use crate::scene::Clashes;
use crate::viewer::command::Command;
use crate::viewer::dialog::{DialogAction, Purpose};
use crate::viewer::selection::SelectionAction;
use bevy_egui::egui::Key;

#[test]
fn the_fix_follows_a_clash_that_is_approved_and_reopened() {
    let mut viewer = Viewer::demo();
    for key in [Key::N, Key::Num4] {
        viewer.key(key);
    }
    assert!(viewer.shows("No open conflict to clear"));
    viewer.key(Key::Num2);
    assert!(!viewer.shows("No open conflict to clear") && viewer.shows("Suggestion 1: Move down"));
    viewer.key(Key::Num4);
    assert!(viewer.shows("No open conflict to clear"));
}

#[test]
fn a_duplicate_is_deleted_from_its_clash_listed_and_withdrawn() {
    let mut viewer = Viewer::demo();
    let (pair, _) = viewer.get::<Clashes>().iter().find(|(_, clash)| clash.kind() == Kind::Duplicate).unwrap();
    let record = viewer.ledger().index_of(pair).unwrap();
    viewer.act(SelectionAction::ShowClashes(vec![record]));
    viewer.click("Delete");
    assert_eq!(viewer.ledger().records[record].status, Status::FixProposed);
    // The twin that is left must not go the same way on a second press.
    viewer.key(Key::Delete);
    assert_eq!(pair.iter().filter(|&&id| viewer.layout().is_present(id)).count(), 1);

    viewer.click("Changes");
    assert!(viewer.shows("Delete it") && viewer.shows("Fix 1"));
    let list = viewer.folder.path().join("changes.csv");
    viewer.act(DialogAction::Use(Purpose::Changes, vec![list.clone()]));
    assert!(std::fs::read_to_string(list).unwrap().contains(",removed,1"));
    viewer.click("Withdraw");
    assert!(viewer.clash_count() == 12 && viewer.get::<Proposals>().is_empty());
    assert_eq!(viewer.ledger().records[record].status, Status::New);
}

#[test]
fn what_is_saved_straight_after_a_move_has_the_statuses_that_follow_from_it() {
    let mut viewer = Viewer::demo();
    viewer.click("#1 Extract duct");
    let path = viewer.folder.path().join("job.plenum");
    viewer.send(Command::Delete);
    viewer.act(DialogAction::Use(Purpose::Save(None), vec![path.clone()]));
    let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(saved["clashes"][0]["status"], serde_json::to_value(Status::FixProposed).unwrap());
}
