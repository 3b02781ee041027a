//! The panels, driven by their labels with no window.

use super::classroom::Classroom;
use super::session::Session;
use super::settings::Settings;
use super::shell::Viewer;
use crate::review::Status;
use crate::testing::*;
use bevy_egui::egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

fn harness(prepare: impl FnOnce(&mut Viewer)) -> Harness<'static, Viewer> {
    let mut viewer = Viewer::new(Settings::default(), Default::default());
    prepare(&mut viewer);
    let mut harness = Harness::builder()
        .with_size([1280.0, 720.0])
        .with_max_steps(100)
        .build_ui_state(|ui, viewer: &mut Viewer| viewer.show(ui, None), viewer);
    harness.run();
    harness
}

fn click(harness: &mut Harness<Viewer>, label: &str) {
    harness.get_all_by_label_contains(label).last().unwrap().click();
    harness.run();
}

fn shows(harness: &Harness<Viewer>, text: &str) -> bool {
    harness.query_all_by_label_contains(text).next().is_some()
}

fn lesson(index: usize) -> Harness<'static, Viewer> {
    harness(|viewer| viewer.classroom = Some(Classroom::new(index)))
}

#[test]
fn the_classroom_widget_shows_its_four_figures_unless_the_answer_is_hidden() {
    let mut harness = lesson(0);
    ["0.01 m", "0.58 m", "gap 0.09 m", "1.20 m"].into_iter().for_each(|figure| _ = harness.get_by_label(figure));
    assert!(shows(&harness, "Apart: the shadows on B1"));
    click(&mut harness, "Hide the answer");
    assert!(!shows(&harness, "gap 0.09") && !shows(&harness, "Apart"));
}

#[test]
fn switching_off_the_edge_axes_gives_the_false_clash() {
    let mut harness = lesson(1);
    click(&mut harness, "To the end");
    assert!(shows(&harness, "Ax × By have a gap of 0.51 m") && !shows(&harness, "False clash"));
    click(&mut harness, "Edge axes");
    assert!(shows(&harness, "False clash"));
}

#[test]
fn every_lesson_shows_what_the_engine_finds_and_saves_a_scene_that_opens() {
    let folder = tempfile::tempdir().unwrap();
    let findings = [
        "Apart",
        "Axis 1 of 15",
        "130 mm thick, and it takes a move of 850 mm",
        "5 tests instead of 15",
        "At depth 5",
        "False alarm",
        "The lines pass",
        "jumped through",
        "the solids do not",
    ];
    for (index, finding) in findings.into_iter().enumerate() {
        let (harness, path) = (lesson(index), folder.path().join(format!("{index}.plenum")));
        assert!(shows(&harness, finding), "{finding}");
        harness.state().classroom.as_ref().unwrap().save(&path).unwrap();
        assert!(open(&[path]).is_complete());
    }
}

#[test]
fn keys_nudge_lock_and_hide_without_changing_the_check() {
    let mut harness = harness(|viewer| viewer.session = Session::new(typed(SIX)));
    let mut press = |modifiers: Modifiers, key: Key| {
        harness.key_press_modifiers(modifiers, key);
        harness.run();
        let scene = &harness.state().session.workspace.scene;
        (scene.clashes().len(), (scene.edit(1).offset.z * 1000.0).round())
    };
    press(Modifiers::NONE, Key::N);
    assert_eq!(press(Modifiers::SHIFT, Key::PageUp), (3, 50.0));
    assert_eq!(press(Modifiers::COMMAND, Key::Z), (2, 0.0));
    press(Modifiers::NONE, Key::L);
    assert_eq!(press(Modifiers::NONE, Key::PageUp), (2, 0.0));
    assert_eq!(press(Modifiers::NONE, Key::H), (2, 0.0));
    press(Modifiers::COMMAND, Key::Q);
    assert!(shows(&harness, "Save your work?") && !harness.state().is_closing);
}

#[test]
fn every_command_runs_and_no_two_in_reach_share_a_shortcut() {
    use super::commands::{ALL, Menu};
    for command in ALL.iter().filter(|command| command.menu != Menu::File) {
        let mut harness = harness(|viewer| viewer.session = Session::new(typed(SIX)));
        click(&mut harness, "#1 ");
        let viewer = harness.state_mut();
        let rivals = ALL
            .iter()
            .filter(|other| other.is_enabled(viewer) && other.keys.iter().any(|keys| command.keys.contains(keys)));
        assert!(rivals.count() <= 1, "{}", command.label);
        if command.is_enabled(viewer) {
            (command.run)(viewer);
        }
        harness.run_steps(3);
    }
}

#[test]
fn a_status_set_by_a_stray_key_is_undone() {
    let mut harness = harness(|viewer| viewer.session = Session::new(typed(SIX)));
    for key in [Key::N, Key::Num4] {
        harness.key_press(key);
        harness.run();
    }
    assert!(shows(&harness, "Status: approved") && shows(&harness, "1 open"));
    click(&mut harness, "Undo");
    assert!(shows(&harness, "Status: new") && shows(&harness, "Undone: Mark 1 clash as approved"));
    click(&mut harness, "Next");
    assert!(!shows(&harness, "Undone"));
}

#[test]
fn the_tree_opens_at_the_selected_element() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = harness(|viewer| viewer.session = Session::new(demo(folder.path())));
    click(&mut harness, "Model");
    assert!(!shows(&harness, "Hide Cable tray"));
    let tray = id(&harness.state().session.workspace, "Cable tray");
    harness.state_mut().session.select(&[tray], false);
    harness.run();
    assert!(shows(&harness, "Hide Cable tray"));
}

#[test]
fn the_counts_lead_to_what_was_not_checked_and_why() {
    let folder = tempfile::tempdir().unwrap();
    let broken = write(folder.path(), "a.ifc", VOID.replace("(#30,#42,", "(#30,#999,"));
    let far = write(folder.path(), "far.ifc", surveyed(VOID));
    let mut harness = harness(|viewer| viewer.session = Session::new(open(&[broken, far])));
    click(&mut harness, "5 elements, 1 not checked");
    assert!(shows(&harness, "refers to #999") && shows(&harness, "far.ifc: its extent meets no other file's"));
    assert!(!shows(&harness, "The extent of every file meets"));
}

#[test]
fn every_empty_panel_says_what_to_do() {
    let mut harness = harness(|_| {});
    let tabs = [
        ("Clashes", "Open a model to see its clashes"),
        ("Model", "Open a model to see its elements"),
        ("Rules", "With no rules"),
        ("Changes", "Nothing has been moved"),
        ("Clash", "Click a clash in the list"),
        ("Fix", "Select one duct"),
        ("Shadows", "click any two elements"),
        ("Element", "Click an element"),
        ("Route", "Select one element"),
    ];
    for (tab, words) in tabs {
        harness.get_by_label(tab).click();
        harness.run();
        assert!(shows(&harness, words), "{tab}");
    }
    assert!(["Open a model", "Try the demo", "Learn"].iter().all(|label| shows(&harness, label)));
}

#[test]
fn f1_lists_every_shortcut_and_a_mac_gets_its_own_keys() {
    let mut harness = harness(|_| {});
    harness.ctx.set_os(bevy_egui::egui::os::OperatingSystem::Mac);
    harness.key_press(Key::F1);
    harness.run();
    for command in super::commands::ALL {
        for keys in command.keys {
            assert!(!keys.modifiers.ctrl && shows(&harness, &harness.ctx.format_shortcut(keys)), "{}", command.label);
        }
    }
    assert!(shows(&harness, "Cmd + click") && !shows(&harness, "Ctrl"));
}

#[test]
fn a_short_name_puts_the_id_before_the_type() {
    let names = ["M_W-Wide Flange:W460X60:W460X60:1712", "Level: 2a", "1712"].map(super::widgets::short_name);
    assert_eq!(names, ["W-Wide Flange 1712: W460X60", "Level: 2a", "1712"]);
}

#[test]
fn a_status_for_a_group_leaves_an_approved_member_alone() {
    let mut session = Session::new(typed(SIX));
    session.chosen = vec![0];
    session.set_status(Status::Approved);
    session.chosen = vec![0, 1];
    let mut after = |status: Status| {
        session.set_status(status);
        [0, 1].map(|index| session.workspace.ledger.records[index].status)
    };
    assert_eq!(after(Status::Reviewed), [Status::Approved, Status::Reviewed]);
    assert_eq!(after(Status::Approved), [Status::Approved; 2]);
    assert_eq!(after(Status::Active), [Status::Active; 2]);
}

#[test]
fn an_element_outside_the_rules_is_counted_and_never_shown_as_fitting() {
    let ruled =
        SIX.replacen('{', r#"{"rules": [{"a": {"classes": ["IfcDuctSegment"]}, "b": {"classes": ["IfcBeam"]}}],"#, 1);
    let mut harness = harness(|viewer| viewer.session = Session::new(typed(&ruled)));
    let pipe = id(&harness.state().session.workspace, "P1");
    harness.state_mut().session.select(&[pipe], false);
    harness.key_press(Key::W);
    harness.run();
    while harness.state().is_busy() {
        harness.step();
    }
    harness.run();
    assert!(shows(&harness, "outside the rules") && shows(&harness, "No rule checks this element"));
    assert!(!shows(&harness, "Where it fits"));
}
