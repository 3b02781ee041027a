//! What the right-hand panel puts first, and the ways into the tools that have no tab of their own.

use super::harness::Viewer;
use crate::testing::{model_of, write};
use crate::viewer::advisor::Advisor;
use crate::viewer::command::Command;
use crate::viewer::notice::Notice;
use crate::viewer::settings::{RightTab, Settings};
use bevy_egui::egui::{Key, Pos2};

#[test]
fn an_issue_is_headed_by_its_own_number_with_its_status_and_fix_above_the_shadows() {
    let mut viewer = Viewer::demo();
    viewer.click("Issue 5:");
    assert!(viewer.has_label("Issue 5: Duct 400 × 300 in beam") && !viewer.shows("Clash 3"));
    let in_order = ["Hard conflict", "Status: new", "Fix for issue 5", "Suggestion 1:", "Axis Up and down"];
    let places: [Pos2; 5] = in_order.map(|label| viewer.find(label));
    assert!(places.is_sorted_by_key(|place| place.y) && places[4].y < 680.0, "{places:?}");
    assert!(viewer.shows("Axis Along the duct") && !viewer.shows("Axis Ax"));

    let clashes = viewer.clash_count();
    viewer.click("Suggestion 1:");
    assert!(viewer.clash_count() == clashes - 1 && viewer.has_label("Cleared"));
}

#[test]
fn the_other_fixes_and_the_map_wait_to_be_asked_for() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    assert!(viewer.get::<Advisor>().answer.as_ref().unwrap().ranking.fixes.len() > 1);
    assert!(!viewer.shows("Suggestion 2:") && viewer.get::<Advisor>().map.is_none());
    viewer.click("More fixes");
    assert!(viewer.shows("Suggestion 2:") && viewer.get::<Advisor>().map.is_some());
}

#[test]
fn a_run_that_grilles_hold_is_offered_the_switch_that_frees_them() {
    let model = model_of(&[
        ("IFCDUCTSEGMENT", "duct", [1.0, 0.0, 3.1], [10.0, 0.4, 0.4]),
        ("IFCAIRTERMINAL", "first grille", [0.9, 0.0, 3.1], [0.1, 0.4, 0.4]),
        ("IFCAIRTERMINAL", "last grille", [11.0, 0.0, 3.1], [0.1, 0.4, 0.4]),
        ("IFCBEAM", "beam", [1.2, -4.0, 3.4], [9.6, 8.0, 0.6]),
    ]);
    let mut viewer = Viewer::on(|folder| vec![write(folder, "grilles.ifc", model)]);
    viewer.key(Key::N);
    assert!(!viewer.shows("Suggestion 1:") && !viewer.shows("To let it follow"));
    viewer.click("Let terminals move");
    assert!(viewer.shows("Suggestion 1: Move down 125 mm"));
}

#[test]
fn a_route_is_checked_from_the_element_tab_and_closed_again() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    viewer.click("Element");
    viewer.click("Check a route");
    assert!(viewer.shows("It starts inside") && !viewer.has_label("GlobalId"));
    viewer.click("Close");
    assert!(viewer.has_label("GlobalId"));
}

#[test]
fn a_mode_that_is_switched_on_by_key_gets_a_button_that_switches_it_off() {
    let mut viewer = Viewer::demo();
    for command in [Command::RotateTool, Command::SlideToContact, Command::SectionBox, Command::Solid] {
        assert!(!viewer.has_label(command.label()));
        viewer.act(command);
        viewer.click(command.label());
        assert!(!viewer.has_label(command.label()), "{command:?}");
    }
}

#[test]
fn a_long_banner_leaves_the_storeys_to_be_clicked() {
    let mut viewer = Viewer::demo();
    viewer.act(Notice::Error("A long story. ".repeat(30)));
    assert!(viewer.find("Dismiss").x < viewer.find("Plan of Level 2").x - 60.0);
}

#[test]
fn settings_that_name_a_merged_tab_open_whole() {
    for (saved, tab) in [("Fix", RightTab::Clash), ("Shadows", RightTab::Clash), ("Route", RightTab::Element)] {
        let settings: Settings = serde_json::from_str(&format!(r#"{{"right": "{saved}", "dark": false}}"#)).unwrap();
        assert!(settings.right == tab && !settings.dark);
    }
}
