use super::harness::{Viewer, button};
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::testing::{assert_near, beam_at, boxed, held_duct, scene_of, surveyed, write};
use crate::viewer::camera::{CameraAction, View};
use crate::viewer::command::Command;
use crate::viewer::inspect::PairStudy;
use crate::viewer::markers::Markers;
use crate::viewer::measure::Measures;
use crate::viewer::paint::{Paint, Scheme};
use crate::viewer::selection::{Cutaway, Selection, SelectionAction, ShowAction};
use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, vec2};

/// A duct with its top at 3.5, in a beam that reaches down to 3.3, over a ceiling at 2.5.
fn at_the_beam(edit: fn(&str) -> String) -> Viewer {
    let ceiling = ("IFCCOVERING", "ceiling", [0.0, -4.0, 2.48], [12.0, 8.0, 0.02]);
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", edit(&held_duct(&[beam_at(6.0, 3.3), ceiling])))]);
    viewer.key(Key::N);
    viewer
}

fn click_at(viewer: &mut Viewer, point: Vec3) {
    let at = viewer.get::<View>().lens().project(point);
    viewer.input([Event::PointerMoved(at), button(at, true), button(at, false)]);
}

fn measured(viewer: &Viewer) -> Vec<f64> {
    viewer.get::<Measures>().spans.iter().map(|[from, to]| from.distance(*to)).collect()
}

#[test]
fn every_issue_has_one_marker_and_they_part_as_the_view_comes_nearer() {
    let mut viewer = Viewer::demo();
    let counts = |viewer: &Viewer| Vec::from_iter(viewer.get::<Markers>().shown.iter().map(|marker| marker.count));
    let near = counts(&viewer);
    viewer.act(CameraAction::Frame(viewer.layout().building.bounds().grown(150.0)));
    let far = counts(&viewer);
    assert!(far.len() < near.len() && far.iter().sum::<usize>() == 9 && near.iter().sum::<usize>() == 9);
    viewer.click("Marker of");
    assert!(counts(&viewer).len() > far.len());
    viewer.click("Marker of issue");
    assert!(viewer.shows("Hard conflict") && counts(&viewer).is_empty());
}

#[test]
fn a_plan_has_its_own_storeys_issues_and_stays_while_they_are_stepped_through() {
    let mut viewer = Viewer::demo();
    let before = viewer.get::<View>().camera;
    viewer.click("Plan of Level 1");
    let slice = viewer.get::<Cutaway>().section.unwrap().aabb();
    assert!(slice.min.z > 0.0 && (3.5..4.0).contains(&slice.max.z), "{slice:?}");
    assert_eq!(viewer.get::<Markers>().shown.iter().map(|marker| marker.count).sum::<usize>(), 4);
    viewer.key(Key::N);
    assert!(viewer.get::<View>().camera.orthographic && viewer.shows("Key plan: C-4  Level 2"));
    assert!(viewer.get::<Cutaway>().section.unwrap().center.z > 4.0);
    for _ in 0..3 {
        viewer.key(Key::Escape);
    }
    assert!(viewer.get::<View>().camera == before && viewer.get::<Cutaway>().section.is_none());
}

#[test]
fn a_section_gives_sizes_and_gaps_at_any_heading_and_an_offset_is_pulled_in_it() {
    for edit in [str::to_owned, surveyed] {
        let mut viewer = at_the_beam(edit);
        viewer.key(Key::K);
        assert!(
            ["Duct 400 × 400, underside", "500 mm to slab", "600 mm to ceiling"]
                .iter()
                .all(|words| viewer.shows(words))
        );
        viewer.click("Along");
        viewer.key(Key::J);
        let run = viewer.find("The run in the section");
        viewer.pull(run, [0.0, 45.0]);
        assert_eq!(viewer.clash_count(), 0);
        let gap = Units::Millimetres.show(viewer.get::<PairStudy>().explanation.measure.size());
        assert!(viewer.shows(&format!("{gap} to beam")), "{gap}");
    }
}

#[test]
fn the_section_box_follows_a_turned_run_and_its_sides_move_along_its_own_axes() {
    let mut viewer = at_the_beam(surveyed);
    viewer.key(Key::B);
    let before = viewer.get::<Cutaway>().section.unwrap();
    assert_near(before.axis(1).dot(Vec3::new(0.6, 0.8, 0.0)).abs(), 1.0, 1e-9);
    viewer.act(ShowAction::MoveSectionSide { axis: 1, is_upper: true, to: before.center });
    let after = viewer.get::<Cutaway>().section.unwrap();
    assert!(after.world_point(-after.half).distance(before.world_point(-before.half)) < 1e-6);
    assert_near(after.half.y, before.half.y / 2.0, 1e-6);
}

#[test]
fn a_measurement_snaps_and_follows_a_move() {
    let entries = [
        boxed("duct", "DuctSegment", [0.0; 3], [1.0; 3]),
        boxed("tray", "CableCarrierSegment", [1.5, 0.0, 0.0], [2.5, 1.0, 2.0]),
    ];
    let mut viewer = Viewer::typed(&scene_of("", &entries));
    viewer.key(Key::D);
    for point in [[0.01, 0.0, 0.99], [1.51, 0.0, 1.99], [0.5, 0.5, 1.0], [2.0, 0.4, 2.0]] {
        click_at(&mut viewer, point.into());
    }
    viewer.key(Key::Escape);
    viewer.act(SelectionAction::Select(vec![viewer.id("duct"), viewer.id("tray")]));
    viewer.act(Command::MeasureGap);
    viewer.act(SelectionAction::Select(vec![viewer.id("duct")]));
    let before = measured(&viewer);
    viewer.key(Key::PageUp);
    let wanted = [1.5f64.hypot(1.0), 1.0, 0.5, 1.5f64.hypot(0.995), 0.995, 0.5];
    assert_eq!(before.len(), 3);
    for (found, wanted) in before.into_iter().chain(measured(&viewer)).zip(wanted) {
        assert_near(found, wanted, 1e-9);
    }
    viewer.act(Command::ClearMeasures);
    assert!(!viewer.shows("Measured"));
}

#[test]
fn nothing_hides_the_clash_in_view_and_its_run_stays_solid() {
    let mut viewer = at_the_beam(str::to_owned);
    assert!(viewer.get::<Paint>().is_in_front(viewer.id("last fan")));
    assert!(viewer.shows("Shadows of their boxes") && viewer.shows("Axis Up and down") && !viewer.shows("parallel"));
    viewer.key(Key::U);
    let is_drawn = |viewer: &Viewer, name: &str| viewer.get::<Paint>().backdrop[viewer.id(name).index()].is_some();
    viewer.act(Command::FromTop);
    assert!(!is_drawn(&viewer, "soffit") && is_drawn(&viewer, "ceiling"));
    viewer.act(CameraAction::LookAlong(Vec3::Z));
    assert!(is_drawn(&viewer, "soffit") && !is_drawn(&viewer, "ceiling"));
}

#[test]
fn the_palette_and_the_context_menu_run_commands_and_one_that_cannot_act_says_why() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::K);
    assert!(viewer.shows("Section across: select an element first."));
    viewer.ctrl(Key::K);
    viewer.text("by sys");
    viewer.key(Key::Enter);
    assert!(viewer.get::<Scheme>().legend.as_ref().unwrap().entries.iter().any(|(name, _)| name == "Extract air"));

    viewer.key(Key::N);
    let duct = viewer.get::<Selection>().single().unwrap();
    let pos = viewer.find("3D view") + vec2(-250.0, 100.0);
    let right =
        |pressed| Event::PointerButton { pos, button: PointerButton::Secondary, pressed, modifiers: Modifiers::NONE };
    viewer.act(Command::Isolate);
    viewer.input([Event::PointerMoved(pos), right(true), right(false)]);
    viewer.click("Lock L");
    assert!(viewer.layout().is_locked(duct) && viewer.shows("The selection is locked"));
}
