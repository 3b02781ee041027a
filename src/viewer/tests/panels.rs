use super::harness::{Viewer, button, key_events};
use crate::review::{Choice, Status};
use crate::testing::{SIX, VOID, beam_at, held_duct, surveyed, write};
use crate::viewer::command::{Command, Menu, Situation};
use crate::viewer::review::Decision;
use crate::viewer::selection::SelectionAction;
use crate::viewer::settings::{RightTab, Settings};
use crate::viewer::widgets::short_name;
use bevy_egui::egui::{self, Event, Key, Modifiers};
use strum::VariantArray;

#[test]
fn keys_nudge_lock_and_hide_without_changing_the_check() {
    let mut viewer = Viewer::typed(SIX);
    let duct = viewer.id("D1");
    let mut press = |modifiers: Modifiers, key: Key| {
        viewer.input(key_events(modifiers, key));
        (viewer.clash_count(), viewer.offset(duct)[2])
    };
    press(Modifiers::NONE, Key::N);
    assert_eq!(press(Modifiers::SHIFT, Key::PageUp), (3, 50.0));
    assert_eq!(press(Modifiers::COMMAND, Key::Z), (2, 0.0));
    press(Modifiers::NONE, Key::L);
    assert_eq!(press(Modifiers::NONE, Key::PageUp), (2, 0.0));
    assert_eq!(press(Modifiers::NONE, Key::H), (2, 0.0));
    press(Modifiers::COMMAND, Key::Q);
    assert!(viewer.shows("Save your work?") && viewer.app.should_exit().is_none());
}

#[test]
fn every_command_runs_and_no_two_in_reach_share_a_shortcut() {
    for &command in Command::VARIANTS {
        assert_eq!(Menu::VARIANTS.iter().filter(|menu| menu.has(command)).count(), 1, "{command:?}");
        assert!(!command.tip().is_empty(), "{command:?}");
        if Menu::File.has(command) || Menu::Export.has(command) {
            continue;
        }
        let mut viewer = Viewer::typed(SIX);
        viewer.click("#1 ");
        let in_reach =
            |now: Situation| Vec::from_iter(Command::VARIANTS.iter().copied().filter(|&one| now.is_enabled(one)));
        let enabled = viewer.app.world_mut().run_system_cached(in_reach).unwrap();
        let rivals = enabled.iter().filter(|other| other.keys().iter().any(|keys| command.keys().contains(keys)));
        assert!(rivals.count() <= 1, "{command:?}");
        if enabled.contains(&command) {
            viewer.act(command);
        }
    }
}

#[test]
fn a_status_set_by_a_stray_key_is_undone() {
    let mut viewer = Viewer::typed(SIX);
    viewer.key(Key::N);
    viewer.key(Key::Num4);
    assert!(viewer.shows("Status: approved") && viewer.shows("1 open"));
    viewer.click("Undo");
    assert!(viewer.shows("Status: new") && viewer.shows("Undone: Mark 1 clash as approved"));
    viewer.click("Next");
    assert!(!viewer.shows("Undone"));
}

#[test]
fn text_left_in_a_field_stays_with_its_own_clash_and_runs_no_command() {
    let mut viewer = Viewer::typed(SIX);
    viewer.key(Key::N);
    viewer.click("Issue");
    viewer.click("Who is to fix it");
    viewer.input(key_events(Modifiers::NONE, Key::Num4).into_iter().chain([Event::Text("4th floor".into())]));
    viewer.click("#2 ");
    let records = &viewer.ledger().records;
    assert_eq!([records[0].decided.assignee.as_str(), &records[1].decided.assignee], ["4th floor", ""]);
    assert_eq!(records[0].status, Status::New);
}

#[test]
fn the_tree_opens_at_the_selected_element() {
    let mut viewer = Viewer::demo();
    viewer.click("Model");
    assert!(!viewer.shows("Hide Cable tray"));
    viewer.select("Cable tray");
    assert!(viewer.shows("Hide Cable tray"));
}

#[test]
fn the_tree_follows_when_one_box_is_deleted_and_another_added() {
    let mut viewer = Viewer::typed(SIX);
    viewer.click("Model");
    viewer.select("D1");
    assert!(viewer.has_label("Hide duct D1"));
    viewer.click("Clashes");
    viewer.key(Key::Delete);
    viewer.ctrl(Key::B);
    viewer.click("Model");
    assert!(viewer.has_label("Hide Box 1") && !viewer.has_label("Hide duct D1"));
}

#[test]
fn the_counts_lead_to_what_was_not_checked_and_why() {
    let mut viewer = Viewer::on(|folder| {
        vec![write(folder, "a.ifc", VOID.replace("(#30,#42,", "(#30,#999,")), write(folder, "far.ifc", surveyed(VOID))]
    });
    viewer.click("5 elements, 1 not checked");
    assert!(viewer.shows("refers to #999") && viewer.shows("far.ifc: its extent meets no other file's"));
    assert!(!viewer.shows("The extent of every file meets"));
}

#[test]
fn every_empty_panel_says_what_to_do() {
    let mut viewer = Viewer::empty();
    let tabs = [
        ("Clashes", "Open a model to see its clashes"),
        ("Model", "Open a model to see its elements"),
        ("Rules", "Add a rule"),
        ("Changes", "Nothing has been changed"),
        ("Openings", "Each one that does gets an opening"),
        ("Clash", "Click an issue in the list"),
        ("Element", "Click an element"),
    ];
    for (tab, words) in tabs {
        viewer.click(tab);
        assert!(viewer.shows(words), "{tab}");
    }
    assert!(["Open a model", "Try the demo", "Learn"].iter().all(|label| viewer.shows(label)));
}

#[test]
fn a_click_that_comes_with_the_moves_before_and_after_it_is_not_lost() {
    for frame_time in [0.01, 1.0] {
        let mut viewer = Viewer::typed(SIX);
        viewer.frame_time = frame_time;
        viewer.click("Issue");
        let at = viewer.find("Element");
        let away = at + egui::vec2(0.0, 200.0);
        viewer.input([Event::PointerMoved(at), button(at, true), button(at, false), Event::PointerMoved(away)]);
        assert_eq!(viewer.get::<Settings>().right, RightTab::Element);
    }
}

#[test]
fn f1_lists_every_shortcut_and_a_mac_gets_its_own_keys() {
    let mut viewer = Viewer::empty();
    viewer.context.set_os(egui::os::OperatingSystem::Mac);
    viewer.key(Key::F1);
    for command in Command::VARIANTS {
        for keys in command.keys() {
            assert!(!keys.modifiers.ctrl && viewer.shows(&viewer.context.format_shortcut(keys)), "{command:?}");
        }
    }
    assert!(viewer.shows("Cmd + click") && !viewer.shows("Ctrl"));
}

#[test]
fn a_short_name_puts_the_id_before_the_type() {
    let names = ["M_W-Wide Flange:W460X60:W460X60:1712", "Level: 2a", "1712"].map(short_name);
    assert_eq!(names, ["W-Wide Flange 1712: W460X60", "Level: 2a", "1712"]);
}

#[test]
fn a_status_for_a_group_leaves_an_approved_member_alone() {
    let mut viewer = Viewer::typed(SIX);
    viewer.act(SelectionAction::ShowClashes(vec![0]));
    viewer.act(Decision::Set(Choice::Status(Status::Approved)));
    viewer.act(SelectionAction::ShowClashes(vec![0, 1]));
    let mut after = |status: Status| {
        viewer.act(Decision::Set(Choice::Status(status)));
        [0, 1].map(|index| viewer.ledger().records[index].status)
    };
    assert_eq!(after(Status::Reviewed), [Status::Approved, Status::Reviewed]);
    assert_eq!(after(Status::Approved), [Status::Approved; 2]);
    assert_eq!(after(Status::Active), [Status::Active; 2]);
}

#[test]
fn an_element_outside_the_rules_is_counted_and_never_shown_as_fitting() {
    let rules = r#"{"rules": [{"a": {"classes": ["IfcDuctSegment"]}, "b": {"classes": ["IfcBeam"]}}],"#;
    let mut viewer = Viewer::typed(&SIX.replacen('{', rules, 1));
    viewer.select("P1");
    viewer.key(Key::W);
    assert!(viewer.shows("outside the rules") && viewer.shows("No rule checks this element"));
    assert!(!viewer.shows("Where it fits"));
}

#[test]
fn a_macs_delete_key_deletes() {
    let mut viewer = Viewer::typed(SIX);
    let duct = viewer.select("D1");
    viewer.key(Key::Backspace);
    assert!(viewer.layout().is_present(duct));
    viewer.context.set_os(egui::os::OperatingSystem::Mac);
    viewer.key(Key::Backspace);
    assert!(!viewer.layout().is_present(duct));
}

#[test]
fn typing_in_one_set_of_a_rule_leaves_the_other_alone() {
    let mut viewer = Viewer::typed(&SIX.replacen('{', r#"{"rules": [{"a": {}, "b": {}}],"#, 1));
    viewer.open_tab("Model");
    for heading in ["Rules", "Rule 1", "Set B", "+ file"] {
        viewer.click(heading);
    }
    viewer.enter("hvac");
    let files = viewer.layout().rules().rules[0].sets.clone().map(|set| set.files.concat());
    assert_eq!(files, ["", "hvac"]);
}

/// The harness fails any frame at rest in which a text is cut short.
#[test]
fn long_names_wrap_in_every_tab() {
    let name = "Supply air duct to the operating theatres on the second floor of the east wing, by the lifts";
    let model = held_duct(&[beam_at(6.0, 3.3), ("IFCWALL", "wall", [9.0, -4.0, 0.0], [0.2, 8.0, 4.0])]);
    let model = model.replace("'duct'", &format!("'{name}'")).replace("'beam'", &format!("'{}'", "W".repeat(70)));
    let mut viewer = Viewer::on(|folder| vec![write(folder, &format!("{name}.ifc"), model)]);
    viewer.key(Key::N);
    viewer.act(Decision::Set(Choice::Assignee(name.into())));
    viewer.click("Suggestion 1");
    for tab in ["Issue", "Element", "Changes", "Openings", "Model", "Clashes"] {
        viewer.open_tab(tab);
        assert!(viewer.shows(name), "{tab}");
    }
    viewer.key(Key::F2);
    assert!(viewer.shows(name));
}
