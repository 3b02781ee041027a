use super::harness::Viewer;
use crate::model::{Edit, ElementId, Proposals};
use crate::resolve::AllowedKind;
use crate::testing::{beam_at, model_of, write};
use crate::viewer::advisor::{BatchResolve, ResolveAction, ResolveOptions, Scope};
use crate::viewer::camera::View;
use crate::viewer::command::Command;
use crate::viewer::inspect::OpenJoints;
use crate::viewer::meeting_mode::SetMeetingMode;
use crate::viewer::selection::SelectionAction;
use bevy_egui::egui::Key;

fn waiting(viewer: &Viewer) -> usize {
    viewer.get::<BatchResolve>().pending_fixes.waiting().len()
}

#[test]
fn accepting_all_tears_no_run_whatever_the_tools_say_and_is_one_undo_step() {
    let mut viewer = Viewer::demo();
    let before = viewer.clash_count();
    viewer.key(Key::C);
    viewer.act(Command::Resolve);
    let goals = viewer.get::<BatchResolve>().before;
    assert!(viewer.shows(&format!("{goals} before, 0 after")));
    let count = waiting(&viewer);
    let close_up = viewer.get::<View>().camera;
    viewer.click("Accept all");
    assert!(viewer.get::<View>().camera.distance > 1.5 * close_up.distance);
    assert!(viewer.get::<OpenJoints>().0.is_empty());
    assert_eq!(viewer.clash_count(), before - goals);
    viewer.act(Command::Undo);
    assert_eq!((viewer.clash_count(), waiting(&viewer)), (before, count));
    viewer.act(Command::Redo);
    assert!(waiting(&viewer) == 0 && viewer.shows(&format!("{count} accepted")));
}

#[test]
fn a_proposal_is_shown_before_and_after_and_is_gone_when_anything_else_is_done() {
    let mut viewer = Viewer::demo();
    let before = viewer.clash_count();
    viewer.act(Command::Resolve);
    viewer.key(Key::Y);
    assert!(viewer.clash_count() < before);
    viewer.click("Before");
    assert_eq!(viewer.clash_count(), before);
    viewer.key(Key::N);
    assert!(viewer.get::<BatchResolve>().current == Some(2) && viewer.clash_count() < before);
    viewer.click("Clashes");
    assert!(viewer.clash_count() == before && viewer.get::<Proposals>().is_empty());
}

#[test]
fn proposals_are_accepted_rejected_and_exchanged_one_by_one() {
    let mut viewer = Viewer::demo();
    viewer.act(Command::Resolve);
    let count = waiting(&viewer);
    let first = viewer.get::<BatchResolve>().pending_fixes.waiting()[0].step.clone();
    viewer.click("Proposal 1:");
    viewer.click("Another");
    let batch_resolve = viewer.get::<BatchResolve>();
    let other = &batch_resolve.pending_fixes.entry(batch_resolve.current.unwrap()).unwrap().step;
    assert!(!other.fix.is_like(&first.fix) && first.goals.contains(&other.goals[0]));
    viewer.click("Reject");
    viewer.scroll_down("Proposal 3:");
    assert!(waiting(&viewer) == count - 1 && viewer.shows("Its fix was turned down"));
    viewer.click("Accept");
    assert_eq!((waiting(&viewer), viewer.get::<Proposals>().iter().count()), (count - 2, 1));
    viewer.click("Done");
    assert!(viewer.shows("Withdraw"));
}

#[test]
fn only_the_selection_is_resolved_if_that_is_asked() {
    let mut viewer = Viewer::demo();
    viewer.act(ResolveAction::Choose(ResolveOptions { scope: Scope::Selection, ..ResolveOptions::default() }));
    viewer.act(Command::Resolve);
    assert!(viewer.shows("no open conflict of a duct, pipe or tray in the selection"));
    viewer.key(Key::N);
    viewer.act(Command::Resolve);
    assert_eq!(waiting(&viewer), 1);
}

#[test]
fn a_fix_that_is_found_during_a_meeting_moves_nothing() {
    let mut viewer = Viewer::demo();
    let before = viewer.clash_count();
    viewer.act(Command::Resolve);
    viewer.send(ResolveAction::SeekAnother(1));
    viewer.act(SetMeetingMode(true));
    assert_eq!((viewer.clash_count(), viewer.layout().edits().count()), (before, 0));
}

#[test]
fn a_proposal_is_drawn_from_the_side_and_in_plan_and_its_row_says_what_and_where_it_is() {
    let mut viewer = Viewer::demo();
    viewer.act(Command::Resolve);
    assert!(viewer.shows("The proposal from the side") && viewer.shows("The proposal in plan"));
    assert!(viewer.shows("× 300, Level ") && viewer.shows("issue "));
    viewer.click("Done");
    assert!(!viewer.shows("The proposal in plan"));
}

#[test]
fn a_question_is_raised_as_an_issue_once() {
    let pipe = [
        ("IFCPIPESEGMENT", "pipe", [1.0, 0.0, 3.45], [10.0, 0.08, 0.08]),
        ("IFCPUMP", "pump", [0.7, 0.0, 3.45], [0.3, 0.08, 0.08]),
        ("IFCPUMP", "pump", [11.0, 0.0, 3.45], [0.3, 0.08, 0.08]),
        beam_at(6.0, 3.0),
    ];
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", model_of(&pipe))]);
    viewer.act(ResolveAction::Choose(ResolveOptions {
        allowed_kinds: vec![AllowedKind::Moves],
        ..ResolveOptions::default()
    }));
    viewer.act(Command::Resolve);
    viewer.click("Raise");
    let topics = &viewer.ledger().topics;
    assert!(topics.len() == 1 && topics[0].title.starts_with("A 130 mm hole in a beam"), "{topics:?}");
    assert!(!viewer.shows("Raise"));
}

#[test]
fn any_run_of_a_corridor_is_dragged_in_its_cross_section() {
    let ducts = [
        ("IFCDUCTSEGMENT", "upper", [0.0, 0.0, 3.2], [8.0, 0.4, 0.3]),
        ("IFCDUCTSEGMENT", "lower", [0.0, 0.3, 2.8], [8.0, 0.3, 0.2]),
    ];
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", model_of(&ducts))]);
    let [upper, lower] = [0, 1].map(ElementId);
    viewer.act(SelectionAction::Select(vec![upper]));
    viewer.act(Command::SectionAcross);
    assert!(viewer.shows("Layer 1") && viewer.shows("Layer 2"));
    let [stays, held] = ["In the corridor: upper", "In the corridor: lower"].map(|words| viewer.find(words));
    viewer.pull(held, [0.0, 40.0]);
    assert!(viewer.layout().edit(lower).offset.z < -0.05 && viewer.layout().edit(upper) == Edit::NONE);
    assert!(viewer.find("In the corridor: upper").distance(stays) < 0.5);
}
