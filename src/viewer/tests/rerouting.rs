use super::harness::{Viewer, button};
use crate::model::{Part, PartKind, Proposals};
use crate::review::Status;
use crate::testing::{assert_near, beam_at, held_duct, model_of, write};
use crate::viewer::dialog::{DialogAction, Purpose};
use crate::viewer::edit::{Tool, ToolOptions};
use crate::viewer::inspect::OpenJoints;
use crate::viewer::selection::SelectionAction;
use bevy_egui::egui::{Event, Key, Pos2, vec2};

/// A duct that cannot move, with its clash in view.
fn at_the_beam() -> Viewer {
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", held_duct(&[beam_at(6.0, 3.3)]))]);
    viewer.key(Key::N);
    viewer
}

fn parts(viewer: &Viewer) -> Vec<Part> {
    viewer.layout().present().filter_map(|id| viewer.layout().part(id)).collect()
}

fn elbow_angles(viewer: &Viewer) -> Vec<f64> {
    parts(viewer).iter().filter(|part| part.is_bend()).map(|part| part.angle().to_degrees().round()).collect()
}

/// Leaves the button down, and returns where the pointer is.
fn pull(viewer: &mut Viewer, handle: &str, [right, down]: [f32; 2]) -> Pos2 {
    let from = viewer.find(handle);
    let to = from + vec2(right, down);
    viewer.input([Event::PointerMoved(from), button(from, true), Event::PointerMoved(to)]);
    to
}

fn enter(viewer: &mut Viewer, field: &str, text: &str) {
    viewer.click(field);
    viewer.ctrl(Key::A);
    viewer.text(text);
    viewer.key(Key::Enter);
}

#[test]
fn elbows_appear_during_a_pull_and_escape_takes_them_away() {
    let mut viewer = at_the_beam();
    viewer.key(Key::J);
    let at = pull(&mut viewer, "Offset along Z", [0.0, 15.0]);
    assert!(viewer.shows("1 remaining") && !viewer.shows("cleared"));
    viewer.input([Event::PointerMoved(at + vec2(0.0, 105.0))]);
    assert!(viewer.shows("1 fixed, 0 new, 0 remaining") && viewer.get::<Proposals>().is_empty());
    assert_eq!((elbow_angles(&viewer).len(), viewer.clash_count()), (4, 0));
    viewer.key(Key::Escape);
    viewer.input([button(at, false)]);
    assert_eq!((parts(&viewer).len(), viewer.clash_count()), (0, 1));
    assert_eq!(viewer.ledger().records.len(), 1);
}

#[test]
fn an_offset_is_typed_given_another_angle_lengthened_and_withdrawn() {
    let mut viewer = at_the_beam();
    viewer.key(Key::J);
    enter(&mut viewer, "by Z", "-400");
    assert_eq!((elbow_angles(&viewer), viewer.ledger().records[0].status), (vec![30.0; 4], Status::FixProposed));
    viewer.click("Any angle");
    viewer.click("45°");
    assert_eq!(elbow_angles(&viewer), [45.0; 4]);

    let lowered = |viewer: &Viewer| {
        let is_low = |part: &Part| part.ports.iter().all(|port| (port.center.z - 2.9).abs() < 1e-6);
        parts(viewer).into_iter().find(is_low).unwrap().length()
    };
    let before = lowered(&viewer);
    let outward = (viewer.find("End of the stretch") - viewer.find("Start of the stretch")).normalized() * 60.0;
    let at = pull(&mut viewer, "End of the stretch", outward.into());
    viewer.input([button(at, false)]);
    assert!(lowered(&viewer) > before + 0.05 && viewer.get::<OpenJoints>().0.is_empty());

    viewer.click("Changes");
    assert!(viewer.shows("Reroute it, with 4 new fittings") && viewer.shows("Clears clash #1"));
    let page = viewer.folder.path().join("changes.html");
    viewer.act(DialogAction::Use(Purpose::ChangePage, vec![page.clone()]));
    assert!(std::fs::read_to_string(page).unwrap().contains("then a new 45° elbow"));
    viewer.click("Withdraw");
    assert_eq!((parts(&viewer).len(), viewer.ledger().records[0].status), (0, Status::New));
}

#[test]
fn a_held_move_goes_on_with_an_offset_during_the_drag_or_after_it() {
    let mut viewer = at_the_beam();
    let at = pull(&mut viewer, "Move along Z", [0.0, 120.0]);
    assert_eq!(viewer.clash_count(), 1);
    viewer.text("j");
    viewer.input([button(at, false)]);
    assert_eq!((elbow_angles(&viewer).len(), viewer.clash_count()), (4, 0));
    assert_eq!(viewer.get::<ToolOptions>().tool, Tool::Move);

    let mut viewer = at_the_beam();
    let at = pull(&mut viewer, "Move along Z", [0.0, 120.0]);
    viewer.input([button(at, false)]);
    viewer.click("Go on with an offset");
    assert_eq!((elbow_angles(&viewer).len(), viewer.clash_count()), (4, 0));
    assert!(!viewer.shows("Go on with an offset"));
}

#[test]
fn a_section_is_typed_or_dragged_and_the_other_size_follows() {
    let flattest = |viewer: &Viewer| {
        let sizes = parts(viewer).into_iter().map(|part| part.ports[0].profile.size());
        sizes.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap()
    };
    let mut viewer = at_the_beam();
    viewer.key(Key::S);
    enter(&mut viewer, "Duct height", "250");
    assert_near(flattest(&viewer).distance([0.7, 0.25].into()), 0.0, 1e-9);
    assert_eq!(parts(&viewer).iter().filter(|part| part.kind == PartKind::Transition).count(), 2);

    viewer.ctrl(Key::Z);
    let at = pull(&mut viewer, "Top face", [0.0, 25.0]);
    viewer.input([button(at, false)]);
    assert!(flattest(&viewer).y < 0.39 && flattest(&viewer).x > 0.41, "{}", flattest(&viewer));
}

#[test]
fn a_suggested_offset_says_what_it_does_and_follows_the_limits() {
    let mut viewer = at_the_beam();
    viewer.key(Key::W);
    assert!(viewer.shows("Suggestion 1: Offset down 225 mm"));
    viewer.click("Limits on fixes");
    enter(&mut viewer, "Kept round a run", "60");
    viewer.click("Limits on fixes");
    viewer.click("Suggestion 1: Offset down 260 mm");
    assert!(viewer.clash_count() == 0 && viewer.shows("No open conflict to clear"));
}

#[test]
fn a_corner_is_picked_by_its_dot_and_removed() {
    let mut viewer = at_the_beam();
    viewer.key(Key::J);
    enter(&mut viewer, "by Z", "-400");
    viewer.click("Corner 2");
    viewer.click("Remove corner");
    assert!(parts(&viewer).is_empty() && viewer.shows("0 fixed, 1 new"));
}

#[test]
fn a_run_is_aligned_with_another_and_that_is_repeated_on_the_floor_above() {
    let duct = |name, y, z| ("IFCDUCTSEGMENT", name, [0.0, y, z], [6.0, 0.4, 0.3]);
    let model = model_of(&[duct("high", 0.0, 3.2), duct("low", 1.0, 2.9), duct("upstairs", 0.0, 7.2)]);
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", &model)]);
    let [high, low, upstairs] = ["high", "low", "upstairs"].map(|name| viewer.id(name));
    viewer.act(SelectionAction::Select(vec![high, low]));
    viewer.key(Key::J);
    viewer.click("Align");
    viewer.click("Changes");
    viewer.click("Repeat");
    for (id, rise) in [(high, -300.0), (low, 0.0), (upstairs, -300.0)] {
        assert_near(viewer.offset(id)[2], rise, 1e-6);
    }
}

#[test]
fn the_lights_of_an_issue_are_selected_together_and_go_to_the_next_tile() {
    let light = |name, y| ("IFCLIGHTFIXTURE", name, [5.0, y, 2.7], [0.6, 0.6, 0.15]);
    let ceiling = ("IFCCOVERING", "ceiling", [0.0, -4.0, 2.7], [12.0, 8.0, 0.02]);
    let duct = ("IFCDUCTSEGMENT", "duct", [5.1, -4.0, 2.8], [0.3, 8.0, 0.3]);
    let model = model_of(&[light("first", 0.0), light("second", 1.2), ceiling, duct]);
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", &model)]);
    viewer.key(Key::N);
    viewer.click("■ B");
    viewer.click("Select all 2");
    viewer.click("+X");
    assert!(viewer.shows("2 fixed, 0 new"));
    for name in ["first", "second"] {
        assert_near(viewer.offset(viewer.id(name))[0], 600.0, 1e-6);
    }
}
