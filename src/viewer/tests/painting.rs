use super::harness::{Viewer, button};
use crate::viewer::command::Command;
use crate::viewer::paint::{Damage, Paint, Patch};
use bevy_egui::egui::{Event, Key, vec2};

/// Takes the damage, as the renderer would.
fn damage(viewer: &mut Viewer) -> Damage {
    std::mem::take(&mut *viewer.app.world_mut().resource_mut::<Damage>())
}

#[test]
fn an_added_element_is_a_patch_and_only_taking_it_away_redraws_the_chunks() {
    let mut viewer = Viewer::demo();
    assert!(damage(&mut viewer).is_new_building);
    viewer.act(Command::AddBox);
    let added = damage(&mut viewer);
    assert!(!added.is_new_building && !added.spoils_backdrop);
    assert!(added.patches.contains(&Patch { element: viewer.id("Box 1"), is_recolouring: false }));
    viewer.act(Command::Undo);
    assert!(damage(&mut viewer).spoils_backdrop);
}

#[test]
fn an_idle_frame_spoils_nothing_and_a_drag_spoils_the_backdrop_only_as_it_lifts_the_run() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    damage(&mut viewer);
    viewer.settle();
    let idle = damage(&mut viewer);
    assert!(!idle.spoils_backdrop && !idle.spoils_foreground && idle.patches.is_empty());

    let from = viewer.find("Move along Z");
    viewer.input([Event::PointerMoved(from), button(from, true), Event::PointerMoved(from + vec2(0.0, 10.0))]);
    assert!(damage(&mut viewer).spoils_backdrop);
    let to = from + vec2(0.0, 50.0);
    viewer.input([Event::PointerMoved(to), button(to, false)]);
    let rest = damage(&mut viewer);
    assert!(rest.spoils_foreground && !rest.spoils_backdrop);
}

#[test]
fn colours_kept_up_change_by_change_match_those_made_afresh() {
    use Command::*;
    let mut viewer = Viewer::demo();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..30 {
        viewer.act(
            random.choice([Next, Next, Delete, AddBox, MarkApproved, MarkActive, Undo, Redo, Hide, ShowAll]).unwrap(),
        );
        viewer.key(random.choice([Key::PageUp, Key::ArrowLeft]).unwrap());
        let kept = viewer.get::<Paint>().backdrop.clone();
        viewer.act(FileColours);
        viewer.act(FileColours);
        assert_eq!(kept, viewer.get::<Paint>().backdrop);
    }
}
