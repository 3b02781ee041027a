use super::harness::Viewer;
use crate::lessons::arithmetic_tests::{numbers_in, redo};
use crate::lessons::exercise_tests::value_of;
use crate::lessons::exercises::ExerciseSheet;
use crate::lessons::{LESSONS, index_of};
use crate::testing::{open, write};
use crate::viewer::classroom::{Classroom, LessonAction};
use crate::viewer::dialog::{DialogAction, Next, Purpose};
use crate::viewer::document::DocumentAction;
use bevy_egui::egui::Key;
use std::path::Path;

fn lesson(name: &str) -> Viewer {
    let mut viewer = Viewer::empty();
    viewer.act(LessonAction::Open(index_of(name).unwrap()));
    viewer
}

impl Viewer {
    fn type_into(&mut self, field: &str, text: &str) {
        self.click(field);
        self.enter(text);
    }

    fn open_file(&mut self, path: &Path) {
        self.act(DocumentAction::LeaveFor(Next::Open(vec![path.into()])));
    }

    /// No sum or comparison is worked out anywhere on the screen.
    fn works_nothing_out(&self) -> bool {
        self.labels().all(|label| redo(label) == Ok(0))
    }
}

#[test]
fn the_classroom_widget_shows_its_four_figures_unless_the_answer_is_hidden() {
    let mut viewer = lesson("shadows");
    for figure in ["0.01 m", "0.58 m", "gap 0.09 m", "1.20 m"] {
        assert!(viewer.has_label(figure), "{figure}");
    }
    assert!(viewer.find("Apart").y < viewer.find("Drag B").y && viewer.shows("The shadows on B1"));
    assert!(viewer.works_nothing_out() && !viewer.shows("have a gap?"));
    viewer.click("Show all");
    assert!(viewer.shows("Yes: 3.698 > 3.605"));
    viewer.click("Hide the answer");
    assert!(!viewer.shows("gap 0.09") && !viewer.shows("Apart") && viewer.has_label("Is |d · L| > rA + rB?"));

    viewer.click("Yes");
    assert!(!viewer.shows("Right"));
    viewer.key(Key::A);
    assert!(viewer.shows("✓ Right. 3.698 > 3.605"));
    viewer.click("Clashing");
    assert!(!viewer.shows("Right"));
}

#[test]
fn the_working_is_written_a_line_at_a_time_while_the_verdict_stays_hidden() {
    let mut viewer = lesson("shadows");
    viewer.key(Key::A);
    let picture = |viewer: &Viewer| viewer.find("Drag B");
    viewer.click("Next line");
    let before = picture(&viewer);
    for line in ["B: half sizes", "From A's centre", "= 3.698", "= 2.305", "rB = ", "= 3.605", "Yes: 3.698 > 3.605"] {
        assert!(!viewer.shows(line), "{line}");
        viewer.key(Key::Space);
        assert!(viewer.shows(line) && !viewer.shows("Apart"), "{line}");
    }
    assert!(picture(&viewer).distance(before) < 4.0);
    viewer.click("Axis A2");
    assert!(viewer.works_nothing_out());
    for key in [Key::Space, Key::Space, Key::Space, Key::Space, Key::A, Key::A] {
        viewer.key(key);
    }
    assert!(viewer.works_nothing_out());
}

#[test]
fn the_key_that_starts_a_slide_show_does_not_end_the_lesson() {
    let mut viewer = lesson("shadows");
    viewer.key(Key::F5);
    assert!(viewer.shows("The shadows on B1"));
}

#[test]
fn a_push_that_is_more_than_the_overlap_is_explained() {
    let mut viewer = lesson("axes");
    viewer.click("Show all");
    assert!(viewer.shows("= 2.652 m") && viewer.shows("more than the overlap of 1.3"));
    viewer.click("To the end");
    assert!(!viewer.shows("more than the overlap"));
}

#[test]
fn switching_off_the_edge_axes_gives_the_false_clash() {
    let mut viewer = lesson("axes");
    viewer.click("To the end");
    assert!(viewer.shows("Ax × By have a gap of 0.51 m") && !viewer.shows("False clash"));
    viewer.click("Edge axes");
    assert!(viewer.shows("False clash"));
}

#[test]
fn with_the_answer_hidden_the_steps_go_on_past_the_gap() {
    let mut viewer = lesson("axes");
    viewer.key(Key::A);
    for _ in 0..14 {
        viewer.click("Next axis");
    }
    assert!(viewer.shows("shadows on Az × Bz have a gap?") && !viewer.shows("0.51"));
}

#[test]
fn every_lesson_shows_what_the_engine_finds_hides_it_and_reopens_from_its_scene() {
    let findings = [
        "one gap is proof enough",
        "Axis 1 of 15",
        "overlap is 0.13 m. The depth is the least push, 0.85 m",
        "made 3 tests, and found B1–D1",
        "A1 and B1 meet",
        "False alarm",
        "The lines pass",
        "jumped through",
        "the solids do not",
        "45 pairs",
        "outside the grown beam",
        "The working appears",
    ];
    assert_eq!(findings.len(), LESSONS.len());
    let mut viewer = Viewer::demo();
    let clashes = viewer.clash_count();
    for (index, finding) in findings.into_iter().enumerate() {
        viewer.act(LessonAction::Open(index));
        assert!(viewer.shows(finding), "{finding}");
        viewer.key(Key::A);
        let has_no_answer_yet = LESSONS[index].name == "exercises";
        assert!(viewer.shows(finding) == has_no_answer_yet && viewer.works_nothing_out(), "{finding}");

        let path = viewer.folder.path().join("lesson.plenum");
        viewer.act(DialogAction::Use(Purpose::Lesson, vec![path.clone()]));
        assert!(open(std::slice::from_ref(&path)).work().is_complete());
        viewer.key(Key::Escape);
        viewer.open_file(&path);
        assert!(viewer.shows(finding) && viewer.get::<Classroom>().index() == Some(index), "{finding}");
    }
    assert_eq!(viewer.clash_count(), clashes);
}

#[test]
fn a_typed_scene_is_worked_saved_and_reset_to() {
    let mut viewer = lesson("shadows");
    viewer.click("Type the scene");
    for (field, text) in [("B centre X", "7"), ("B centre Y", "4600 mm"), ("B turn", "60°"), ("A half size X", "-1")] {
        viewer.type_into(field, text);
    }
    assert!(viewer.shows("The shadows on A1 have a gap of 0.28 m"));
    let path = viewer.folder.path().join("mine.plenum");
    viewer.act(DialogAction::Use(Purpose::Lesson, vec![path.clone()]));

    viewer.open_file(&path);
    viewer.click("Show all");
    viewer.pull(viewer.find("Drag B"), [-80.0, 40.0]);
    let offset = numbers_in(&viewer.row("From A's centre"));
    assert!(
        viewer.has_label("Clash")
            && offset[..2].iter().all(|part| (part * 100.0 - (part * 100.0).round()).abs() < 1e-9)
    );
    viewer.key(Key::Backspace);
    assert!(viewer.shows("The shadows on A1 have a gap of 0.28 m"));

    // Once its elements are edited, it is a project like any other.
    let edited = std::fs::read_to_string(&path).unwrap().replacen("\"center\": [7.0", "\"center\": [6.0", 1);
    viewer.open_file(&write(viewer.folder.path(), "edited.plenum", edited));
    assert!(viewer.clash_count() == 1 && !viewer.has_label("Type the scene"));
}

#[test]
fn a_scene_saved_in_version_2_opens_and_a_faulty_one_is_named() {
    let mut viewer = Viewer::empty();
    let saved = include_str!("../../../tests/fixtures/lesson.plenum");
    viewer.open_file(&write(viewer.folder.path(), "bad.plenum", saved.replace("\"moving\"", "\"flying\"")));
    assert!(viewer.shows("bad.plenum: this Plenum has no lesson `flying`"));
    viewer.open_file(&write(viewer.folder.path(), "good.plenum", saved));
    assert!(viewer.shows("first touches the wall in a patch"));
}

#[test]
fn either_box_is_turned_by_its_rings() {
    for ring in ["Turn A", "Roll A", "Turn B", "Roll B"] {
        let mut viewer = lesson("axes");
        viewer.click("Show all");
        let frames = |viewer: &Viewer| ["A: half", "B: half"].map(|start| viewer.row(start));
        let before = frames(&viewer);
        viewer.pull(viewer.find(ring), [35.0, 30.0]);
        let after = frames(&viewer);
        assert_eq!([0, 1].map(|side| before[side] != after[side]), [ring.ends_with('A'), ring.ends_with('B')]);
    }
}

#[test]
fn each_preset_of_the_clearance_lesson_is_what_it_is_called() {
    let mut viewer = lesson("clearance");
    for (preset, sentence) in [
        ("Touching", "Touching:"),
        ("Close", "Too close:"),
        ("Hard", "Clash:"),
        ("Copy", "Duplicate:"),
        ("Three gaps", "√(30² + 20² + 25²) = 43.875"),
    ] {
        viewer.click(preset);
        assert!(viewer.shows(sentence), "{preset}");
    }
}

#[test]
fn a_bent_shape_loses_contacts_until_its_tree_is_refitted() {
    let mut viewer = lesson("hierarchies");
    viewer.click("Bend and refit");
    let stale = numbers_in(&viewer.row("With the boxes that B had"));
    viewer.click("Refit");
    assert!(stale[0] < stale[1]);
    assert_eq!(numbers_in(&viewer.row("With its boxes refitted")), [stale[1]; 2]);

    viewer.click("Descend the trees");
    viewer.click("Type the scene");
    viewer.type_into("Depth", "0");
    viewer.click("Lesson");
    viewer.click("To the end");
    assert!(viewer.shows("At depth 0, 1 box test and 19,600 exact tests"));
}

#[test]
fn the_phases_are_counted_on_a_model_that_is_opened_from_the_lesson() {
    let mut viewer = lesson("phases");
    viewer.click("A real building");
    assert!(viewer.shows("Open a model, and"));
    viewer.open_file(&write(viewer.folder.path(), "six.json", include_str!("../../../tests/fixtures/six.json")));
    viewer.click("Narrow: real shapes");
    assert!(viewer.shows("6 × 5 / 2 = 15") && viewer.shows("have shapes that overlap?  2,"));
}

#[test]
fn an_exercise_is_marked_and_a_worksheet_is_saved_with_the_same_seed() {
    let mut viewer = lesson("exercises");
    viewer.type_into("The seed", "7");
    viewer.click("Next exercise");
    let exercise = ExerciseSheet { seed: 7, ..ExerciseSheet::default() }.exercise(2);
    viewer.type_into("Your answer", &format!("{:.2}", -value_of(&exercise)));
    assert!(viewer.shows("✗ Not right. The size is right") && viewer.works_nothing_out());
    viewer.click("Next exercise");
    viewer.click("Back");
    viewer.type_into("Your answer", &format!("{:.2}", value_of(&exercise)));
    assert!(viewer.shows("✓ Right.") && viewer.shows(&exercise.working[2].full));

    let path = viewer.folder.path().join("sheet.html");
    viewer.act(DialogAction::Use(Purpose::Worksheet, vec![path.clone()]));
    assert!(
        std::fs::read_to_string(path).unwrap().contains(&format!("An edge axis in space: {}", exercise.answer.key()))
    );
}

#[test]
fn the_shadows_of_a_real_pair_can_be_hidden_from_a_class() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    viewer.click("Show to a class");
    assert_eq!(viewer.labels().filter(|label| label.starts_with("Axis ")).count(), 3);
    let sentence = viewer.row("Clash: the");
    viewer.click("Hide the answer");
    assert!(!viewer.shows(&sentence) && !viewer.shows(" mm") && viewer.works_nothing_out());
    assert!(viewer.shows("On Ax, L =") && !viewer.has_label("Clashes"));

    viewer.key(Key::F11);
    viewer.key(Key::A);
    assert!(viewer.shows(&sentence) && !viewer.works_nothing_out() && viewer.ledger().meeting.agenda.is_empty());
    assert!(!viewer.context.global_style().visuals.dark_mode);
    viewer.key(Key::X);
    viewer.key(Key::Escape);
    assert!(!viewer.has_label("Clashes"));
    viewer.key(Key::Escape);
    assert!(viewer.has_label("Clashes") && viewer.context.global_style().visuals.dark_mode);
}

#[test]
fn the_sweep_comes_to_boxes_that_start_together_one_by_one() {
    let mut viewer = lesson("sweep-and-prune");
    viewer.click("To the start");
    for name in ["B1", "D1", "P1", "C1", "B2", "D2"] {
        assert!(!viewer.shows("whole sweep") && !viewer.shows("How many boxes"));
        viewer.key(Key::A);
        assert!(viewer.shows(&format!("comes to {name} next")));
        viewer.key(Key::A);
        viewer.click("Next box");
    }
    assert!(viewer.shows("makes 5 tests instead of 15, and finds B1–D1, B2–D2"));
}

#[test]
fn a_box_that_only_touches_or_starts_inside_has_not_jumped() {
    let mut viewer = lesson("moving");
    viewer.click("Face first");
    viewer.click("Type the scene");
    viewer.type_into("Box ends at X", "-0.3");
    assert!(viewer.shows("Both ends are clear, and so is the way."));
    viewer.type_into("Box centre X", "0");
    viewer.click("Lesson");
    viewer.click("7. Take");
    assert!(viewer.shows("The box starts in the wall. Swept edges need"));
}
