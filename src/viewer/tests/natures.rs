//! The list of issues, the other natures, and the openings.

use super::harness::Viewer;
use crate::model::Nature;
use crate::review::Status;
use crate::review::listing::groups::Grouping;
use crate::testing::{boxed, scene_of};
use crate::viewer::selection::SelectionAction;
use crate::viewer::settings::{LeftTab, SettingsAction};
use bevy_egui::egui::Key;

/// A duct through a wall and in `joists` beams, a socket in the wall, and a pipe in a column.
fn viewer(joists: u32) -> Viewer {
    let joist = |k: u32| {
        boxed(&format!("joist {k}"), "Beam", [0.0, 1.0 + 0.3 * f64::from(k), 2.2], [3.0, 1.1 + 0.3 * f64::from(k), 2.6])
    };
    let mut entries = vec![
        boxed("wall", "Wall", [0.0, -0.1, 0.0], [6.0, 0.1, 3.0]),
        boxed("duct", "DuctSegment", [1.0, -2.0, 2.0], [1.4, 8.0, 2.3]),
        boxed("socket", "Outlet", [3.0, 0.06, 0.3], [3.08, 0.11, 0.38]),
        boxed("column", "Column", [5.0, 2.0, 0.0], [5.3, 2.3, 3.0]),
        boxed("tray", "CableCarrierSegment", [4.0, 2.1, 2.0], [6.0, 2.2, 2.05]),
    ];
    entries.extend((0..joists).map(joist));
    Viewer::typed(&scene_of("", &entries))
}

fn approved(viewer: &Viewer) -> usize {
    viewer.ledger().listed().filter(|(_, record)| record.status == Status::Approved).count()
}

#[test]
fn the_window_opens_on_the_issues_and_the_other_natures_are_a_click_away() {
    let mut viewer = viewer(3);
    assert!(viewer.shows("Issue 1: Tray 100 × 50 in column") && viewer.shows("Issue 2: Duct 400 × 300 in 3 beams"));
    assert!(!viewer.shows("in wall"));
    viewer.click("1 seated");
    viewer.click("Outlet in wall");
    assert!(viewer.shows("The outlet sits in the wall that carries it.") && !viewer.shows("Issue 2"));

    viewer.click("Nature: seated");
    viewer.click_beside("This clash", "As judged");
    viewer.click("conflict");
    assert!(viewer.shows("3 issues") && viewer.shows("It was set to conflict by hand."));
    viewer.ctrl(Key::Z);
    assert!(viewer.shows("2 issues"));
}

#[test]
fn a_key_decides_only_what_is_in_sight() {
    let mut few = viewer(3);
    few.click("Issue 2");
    assert_eq!((0..3).filter(|k| few.shows(&format!("duct × joist {k}"))).count(), 3);
    few.key(Key::Num4);
    assert_eq!(approved(&few), 3);

    let mut many = viewer(14);
    many.click("in 14 beams");
    many.key(Key::Num4);
    assert!(many.shows("It takes 14 clashes") && approved(&many) == 0);
    many.text("Agreed");
    many.click("Mark them");
    assert_eq!(approved(&many), 14);
    many.ctrl(Key::Z);

    many.act(SettingsAction::Grouping(Some(Nature::Conflict), Grouping::Hand));
    many.key(Key::N);
    many.key(Key::Num4);
    assert_eq!(approved(&many), 1);
}

#[test]
fn suggestions_clear_the_conflicts_and_leave_a_penetration_be() {
    let mut viewer = viewer(3);
    viewer.click("Issue 2");
    viewer.key(Key::W);
    viewer.click("Suggestion 1: Move down 100 mm");
    assert!(viewer.shows("1 issue") && viewer.shows("1 penetration"));
}

#[test]
fn the_schedule_is_stepped_through_where_there_is_no_issue() {
    let entries = [
        boxed("wall", "Wall", [0.0, -0.1, 0.0], [6.0, 0.1, 3.0]),
        boxed("duct", "DuctSegment", [1.0, -2.0, 2.0], [1.4, 2.0, 2.3]),
    ];
    let mut viewer = Viewer::typed(&scene_of("", &entries));
    assert!(viewer.shows("No conflicts. The switches above"));
    viewer.click("Openings");
    viewer.key(Key::N);
    assert!(viewer.shows("Opening O-1: 450 × 350"));
}

#[test]
fn an_opening_is_offered_follows_a_move_and_is_counted_apart() {
    let mut viewer = viewer(3);
    viewer.click("1 penetration");
    viewer.key(Key::N);
    assert!(viewer.shows(": 450 × 350") && viewer.shows("2150 mm") && !viewer.shows("freed by"));
    viewer.click("Show the schedule");
    viewer.key(Key::Num3);
    assert!(viewer.shows("450 × 350 in wall: reviewed"));

    viewer.key(Key::G);
    viewer.text("z-150");
    assert!(viewer.shows("3 fixed, 0 new, 0 remaining") && viewer.shows("2000 mm"));
    viewer.key(Key::Escape);
    viewer.key(Key::G);
    viewer.text("z850");
    assert!(viewer.shows("3 fixed, 1 new, 0 remaining") && viewer.shows("1 opening no longer needed"));
    viewer.key(Key::Enter);
    assert!(viewer.shows("0 openings"));
    viewer.act(SettingsAction::Left(LeftTab::Clashes));
    assert!(viewer.shows("No clashes of this nature"));
}

#[test]
fn the_clash_tab_offers_the_rest_of_an_issue_to_an_element_that_is_clear() {
    let entries = [
        boxed("first", "DuctSegment", [0.0, 0.0, 2.7], [3.0, 0.4, 3.0]),
        boxed("second", "DuctSegment", [3.0, 0.0, 2.7], [6.0, 0.4, 3.0]),
        boxed("deep beam", "Beam", [1.0, -2.0, 2.8], [1.2, 2.0, 3.3]),
        boxed("beam", "Beam", [4.0, -2.0, 2.9], [4.2, 2.0, 3.3]),
    ];
    let mut viewer = Viewer::typed(&scene_of("", &entries));
    viewer.act(SelectionAction::ShowClashes(vec![0]));
    viewer.key(Key::Num4);
    viewer.key(Key::W);
    assert!(!viewer.shows("No open conflict to clear") && viewer.shows("Fix for issue 1"));
}
