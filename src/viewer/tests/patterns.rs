//! The list of patterns, deciding in bulk, and setting aside.

use super::harness::Viewer;
use crate::model::rules::{Rule, Rules, Set};
use crate::model::{Nature, Trade};
use crate::review::listing::groups::Grouping;
use crate::review::{Choice, Status};
use crate::scene::Clashes;
use crate::testing::{storey_with_patterns, write};
use crate::viewer::edit::EditAction;
use crate::viewer::paint::Paint;
use crate::viewer::review::{ClashList, Decision, ListAction};
use crate::viewer::selection::Selection;
use crate::viewer::settings::{Settings, SettingsAction};
use crate::viewer::theme;
use bevy_egui::egui::Key;

fn viewer() -> Viewer {
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", storey_with_patterns())]);
    viewer.act(SettingsAction::Grouping(Some(Nature::Conflict), Settings::default().conflict_grouping));
    viewer
}

fn chosen(viewer: &Viewer) -> usize {
    viewer.get::<Selection>().clashes.len()
}

#[test]
fn n_goes_down_the_decisions_and_keeps_its_place_when_one_sinks() {
    let mut viewer = viewer();
    assert!(viewer.shows("44 issues") && viewer.shows("44 open in 3 decisions"));
    viewer.key(Key::N);
    assert!(chosen(&viewer) == 3 && viewer.shows("Decision for all 3 clashes"));
    viewer.key(Key::N);
    viewer.key(Key::Num4);
    assert!(viewer.shows("43 issues"), "an approved issue is not counted");
    assert_eq!(viewer.get::<ClashList>().items[2].issue(viewer.ledger()), Some(1));
    viewer.key(Key::N);
    assert_eq!(chosen(&viewer), 40);
}

#[test]
fn a_bulk_approval_shows_its_patterns_and_needs_a_reason() {
    let mut viewer = viewer();
    viewer.ctrl(Key::A);
    viewer.key(Key::Num4);
    assert!(viewer.shows("It takes 44 clashes") && viewer.shows("Pendant Light in slab, 40 times (40 clashes)"));
    viewer.click("Duct 100 × 100 in column (1 clash)");
    viewer.key(Key::Enter);
    assert_eq!(viewer.ledger().open_count(), 44);
    viewer.enter("Agreed on site");
    let approved = || viewer.ledger().records.iter().filter(|record| record.status == Status::Approved);
    assert_eq!(approved().filter(|record| record.decided.comments[0].text == "Agreed on site").count(), 43);
    viewer.ctrl(Key::Z);
    assert!(viewer.ledger().records.iter().all(|record| record.status.is_open() && record.decided.comments.is_empty()));
}

#[test]
fn a_family_is_set_aside_and_brought_back() {
    let mut viewer = viewer();
    viewer.click("Pattern 2");
    viewer.key(Key::Num5);
    viewer.click("The whole family Pendant Light (40 clashes now)");
    viewer.enter("Hung from the wrong level");
    assert!(viewer.shows("40 aside") && viewer.shows("Reason: Hung from the wrong level") && viewer.shows("4 issues"));
    viewer.click("Bring back");
    assert_eq!(viewer.get::<Clashes>().count_of(Nature::Conflict), 44);
}

#[test]
fn the_matrix_narrows_the_list_and_a_marker_goes_to_its_row() {
    let mut viewer = viewer();
    viewer.click("List Electrical against Structure");
    assert_eq!(viewer.get::<ClashList>().records().count(), 40);
    viewer.click("List Electrical against Structure");
    let last = viewer.get::<ClashList>().records().last().unwrap();
    viewer.act(ListAction::GoTo(vec![last]));
    assert!(viewer.shows(&format!("Issue {}: Light in slab, #", viewer.ledger().records[last].issue.unwrap())));
}

#[test]
fn an_element_that_a_rule_leaves_out_is_not_green() {
    let mut viewer = viewer();
    viewer.click("Issue 1:");
    let rule = Rule { sets: [Trade::Electrical, Trade::Structure].map(Set::of_trade), ..Rule::default() };
    viewer.act(EditAction::SetRules { label: "Rule", rules: Rules { rules: vec![rule], ..Rules::default() } });
    let duct = viewer.id("small duct");
    let colour = viewer.get::<Paint>().foreground.iter().find(|(id, _)| *id == duct).unwrap().1;
    assert_eq!(colour, theme::SELECTED);
}

#[test]
fn settings_from_before_patterns_open_on_them_unless_another_grouping_was_chosen() {
    let grouping = |json: &str| serde_json::from_str::<Settings>(json).unwrap().migrated().conflict_grouping;
    assert_eq!(grouping(r#"{"conflict_grouping": "issue"}"#), Grouping::Pattern);
    assert_eq!(grouping(r#"{"conflict_grouping": "storey"}"#), Grouping::Storey);
    assert_eq!(grouping(r#"{"version": 1, "conflict_grouping": "issue"}"#), Grouping::Issue);
}

#[test]
fn a_patterns_row_says_who_has_it() {
    let mut viewer = viewer();
    viewer.click("Pendant Light in slab");
    viewer.act(Decision::Set(Choice::Assignee("Lighting".into())));
    assert!(viewer.labels().any(|label| label.contains("Pendant Light in slab") && label.contains("; Lighting")));
}
