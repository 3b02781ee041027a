use super::harness::Viewer;
use crate::testing::open;
use crate::viewer::classroom::LessonAction;
use crate::viewer::dialog::{DialogAction, Purpose};

fn lesson(index: usize) -> Viewer {
    let mut viewer = Viewer::empty();
    viewer.act(LessonAction::Open(index));
    viewer
}

#[test]
fn the_classroom_widget_shows_its_four_figures_unless_the_answer_is_hidden() {
    let mut viewer = lesson(0);
    for figure in ["0.01 m", "0.58 m", "gap 0.09 m", "1.20 m"] {
        assert!(viewer.has_label(figure), "{figure}");
    }
    assert!(viewer.shows("Apart: the shadows on B1"));
    viewer.click("Hide the answer");
    assert!(!viewer.shows("gap 0.09") && !viewer.shows("Apart"));
}

#[test]
fn switching_off_the_edge_axes_gives_the_false_clash() {
    let mut viewer = lesson(1);
    viewer.click("To the end");
    assert!(viewer.shows("Ax × By have a gap of 0.51 m") && !viewer.shows("False clash"));
    viewer.click("Edge axes");
    assert!(viewer.shows("False clash"));
}

#[test]
fn every_lesson_shows_what_the_engine_finds_and_saves_a_scene_that_opens() {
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
        let mut viewer = lesson(index);
        assert!(viewer.shows(finding), "{finding}");
        let path = viewer.folder.path().join("lesson.plenum");
        viewer.act(DialogAction::Use(Purpose::Lesson, vec![path.clone()]));
        assert!(open(&[path]).work().is_complete());
    }
}
