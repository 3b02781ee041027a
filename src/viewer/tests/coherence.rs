use super::harness::Viewer;
use crate::geometry::Vec3;
use crate::model::{ChosenTrades, Trade};
use crate::testing::{model_of, write};
use crate::viewer::camera::View;
use crate::viewer::command::Command;
use crate::viewer::dialog::NewIssue;
use crate::viewer::edit::EditAction;
use crate::viewer::placing::Placer;
use crate::viewer::review::ClashList;
use crate::viewer::selection::Selection;
use crate::viewer::views::{ActiveViewpoint, ViewAction};
use bevy_egui::egui::Key;

#[test]
fn the_tabs_on_the_left_take_one_row() {
    let viewer = Viewer::demo();
    assert_eq!(viewer.find("Clashes").y, viewer.find("Model").y);
}

#[test]
fn the_list_is_narrowed_to_an_unlocked_model_and_stays_so_when_a_trade_is_set() {
    let mut viewer = Viewer::demo();
    let all = viewer.get::<ClashList>().items.len();
    viewer.act(EditAction::ToggleFileLock(0));
    viewer.click("electrical.ifc");
    let own = viewer.get::<ClashList>().items.len();
    assert!(0 < own && own < all);
    viewer.act(EditAction::SetTrades(ChosenTrades { files: [(3, Trade::Ducts)].into(), ..ChosenTrades::default() }));
    assert_eq!(viewer.get::<ClashList>().items.len(), own);
}

#[test]
fn a_meeting_is_told_that_an_issue_is_fixed_and_no_model_is_being_placed_in_it() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    viewer.key(Key::A);
    viewer.key(Key::W);
    viewer.click("Suggestion 1:");
    viewer.act(Command::PlaceModel);
    viewer.key(Key::F11);
    assert!(viewer.shows("0 of 1 clash left") && viewer.shows("✓ Fix proposed") && viewer.shows("Beam I400"));
    assert!(!viewer.app.world().contains_resource::<Placer>());
}

#[test]
fn a_tab_says_when_its_exports_would_take_only_the_agenda() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    viewer.key(Key::A);
    viewer.act(Command::TakeAgenda);
    viewer.click("Openings");
    assert!(viewer.shows("Only those of the agenda."));
    viewer.click("Take the list");
    assert!(!viewer.shows("Only those of"));
}

#[test]
fn an_issue_that_is_raised_at_a_clash_shows_both_of_its_elements() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    let both = viewer.get::<Selection>().pair(viewer.ledger(), viewer.layout()).unwrap();
    viewer.act(ViewAction::Raise(NewIssue { title: "Hatch".into(), ..NewIssue::default() }));
    assert!(both.iter().all(|id| viewer.get::<Selection>().elements.contains(id)));
}

#[test]
fn the_next_issue_is_in_perspective_after_one_whose_own_view_is_a_plan() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    viewer.key(Key::Y);
    viewer.act(Command::KeepView);
    viewer.key(Key::Y);
    assert!(viewer.get::<View>().camera.orthographic);
    viewer.key(Key::N);
    assert!(!viewer.get::<View>().camera.orthographic);
}

#[test]
fn a_move_counts_the_conflict_that_it_leaves_between_two_things_that_stay() {
    let model = model_of(&[
        ("IFCWALL", "wall", [5.0, -2.0, 0.0], [0.2, 4.0, 4.0]),
        ("IFCDUCTSEGMENT", "staying", [1.0, 0.0, 3.0], [4.1, 0.4, 0.4]),
        ("IFCDUCTSEGMENT", "leaving", [5.1, 0.0, 3.0], [4.0, 0.4, 0.4]),
    ]);
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", model)]);
    viewer.select("leaving");
    viewer.key(Key::C);
    viewer.key(Key::G);
    viewer.text("x1000");
    assert!(viewer.shows("0 fixed, 0 new, 0 remaining; 1 joint torn; 1 more elsewhere"));
}

#[test]
fn keeping_a_view_keeps_the_lines_that_another_tool_drew_on_it() {
    let mut viewer = Viewer::demo();
    let lines = vec![[Vec3::ZERO, Vec3::X]];
    viewer.key(Key::N);
    viewer.app.world_mut().resource_mut::<ActiveViewpoint>().lines.clone_from(&lines);
    viewer.act(Command::KeepView);
    viewer.key(Key::N);
    assert!(viewer.get::<ActiveViewpoint>().lines.is_empty());
    viewer.key(Key::P);
    assert_eq!(viewer.get::<ActiveViewpoint>().lines, lines);
}
