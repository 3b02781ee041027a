use super::harness::{Viewer, button, key_events};
use crate::geometry::Obb;
use crate::model::{ElementId, Proposals};
use crate::review::Status;
use crate::testing::SIX;
use crate::viewer::drag::Drag;
use crate::viewer::selection::Selection;
use crate::workspace::History;
use bevy_egui::egui::{Event, Key, Modifiers, vec2};

/// The demo, with its first clash in view: the extract duct in a beam.
fn at_the_beam() -> Viewer {
    let mut viewer = Viewer::demo();
    viewer.click("#1 Extract duct");
    viewer
}

fn selected(viewer: &Viewer) -> ElementId {
    viewer.get::<Selection>().single().unwrap()
}

fn is_dragging(viewer: &Viewer) -> bool {
    viewer.app.world().contains_resource::<Drag>()
}

#[test]
fn a_duct_is_dragged_out_of_a_beam_and_its_clash_comes_back_on_undo() {
    let mut viewer = at_the_beam();
    let duct = selected(&viewer);
    let before = viewer.layout().solid(duct).obb;
    let has_entity_at = |viewer: &mut Viewer, place: Obb| {
        let world = viewer.app.world_mut();
        world.query::<&Obb>().iter(world).any(|obb| *obb == place)
    };
    assert!(viewer.clash_count() == 12 && has_entity_at(&mut viewer, before));
    let from = viewer.find("Move along Z");
    let to = from + vec2(0.0, 50.0);
    viewer.input([Event::PointerMoved(from), button(from, true)]);

    // The one frame in which the pointer moves also moves the entity and drops its clash.
    viewer.frame([Event::PointerMoved(to)]);
    assert!(!has_entity_at(&mut viewer, before));
    assert_eq!(viewer.clash_count(), 11);
    viewer.settle();
    assert!(viewer.shows("1 fixed, 0 new, 0 remaining") && viewer.get::<Proposals>().is_empty());

    viewer.input([button(to, false)]);
    assert_eq!((viewer.clash_count(), viewer.ledger().records[0].status), (11, Status::FixProposed));
    assert_eq!(viewer.get::<Proposals>().iter().count(), 1);
    viewer.ctrl(Key::Z);
    assert_eq!((viewer.clash_count(), viewer.ledger().records[0].status), (12, Status::New));
    assert!(has_entity_at(&mut viewer, before) && viewer.get::<Proposals>().is_empty());
}

#[test]
fn a_press_on_an_arrow_as_the_pointer_reaches_it_moves_along_that_axis_alone() {
    for share in [0.0, 0.3, 0.6] {
        let mut viewer = at_the_beam();
        let duct = selected(&viewer);
        let tip = viewer.find("Move along Z");
        let from = tip + vec2(2.0, 60.0 * share);
        let to = from + vec2(30.0, 50.0);
        viewer.input([Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)]);
        let [x, y, z] = viewer.offset(duct);
        assert!([x, y] == [0.0; 2] && z < -50.0, "{x} {y} {z}");
    }
}

#[test]
fn escape_puts_a_drag_back_and_the_rest_of_the_press_does_nothing() {
    let mut viewer = at_the_beam();
    let from = viewer.find("Move along Z");
    viewer.input([Event::PointerMoved(from), button(from, true), Event::PointerMoved(from + vec2(0.0, 50.0))]);
    assert_eq!(viewer.clash_count(), 11);
    viewer.key(Key::Escape);
    let to = from + vec2(0.0, 90.0);
    viewer.input([Event::PointerMoved(to), button(to, false)]);
    assert!(viewer.clash_count() == 12 && viewer.get::<History>().next_undo().is_none());
    assert_eq!(viewer.find("Move along Z"), from);
}

#[test]
fn a_whole_typed_move_in_one_frame_is_the_same_as_a_slow_one() {
    let mut viewer = at_the_beam();
    let typed = "gz-150".chars().map(|letter| Event::Text(letter.into()));
    let events =
        key_events(Modifiers::NONE, Key::G).into_iter().chain(typed).chain(key_events(Modifiers::NONE, Key::Enter));
    viewer.input(events);
    assert_eq!((viewer.offset(selected(&viewer)), viewer.clash_count()), ([0.0, 0.0, -150.0], 11));
}

#[test]
fn undo_from_the_toolbar_during_a_grab_loses_no_step() {
    let mut viewer = Viewer::typed(SIX);
    let duct = viewer.select("D1");
    viewer.key(Key::PageUp);
    viewer.key(Key::PageUp);
    viewer.key(Key::G);
    viewer.text("z300");
    assert!(is_dragging(&viewer) && viewer.offset(duct) == [0.0, 0.0, 310.0]);
    let mut after = |label: &str| {
        viewer.click(label);
        assert!(!is_dragging(&viewer));
        viewer.offset(duct)[2]
    };
    assert_eq!(["Undo", "Undo", "Redo", "Redo"].map(&mut after), [5.0, 0.0, 5.0, 10.0]);
}

#[test]
fn a_click_on_the_map_makes_that_move() {
    let mut viewer = at_the_beam();
    viewer.key(Key::W);
    viewer.scroll_down("More fixes");
    let at = viewer.find("Where it fits") + vec2(0.0, 30.0);
    viewer.input([Event::PointerMoved(at), button(at, true), button(at, false)]);
    let [x, y, z] = viewer.offset(selected(&viewer));
    assert!([x, y] == [0.0; 2] && z < 0.0 && !is_dragging(&viewer), "{x} {y} {z}");
    assert_eq!(viewer.get::<History>().next_undo(), Some("Move"));
}
