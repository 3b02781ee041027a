use super::harness::Viewer;
use crate::model::network::Evidence;
use crate::testing::{beam_at, model_of, write};
use crate::viewer::paint::Paint;
use crate::viewer::selection::Hidden;
use crate::viewer::theme;
use bevy_egui::egui::Key;

/// A duct from a heat pump, through a beam, to an open end that faces a grille.
fn on_a_heat_pump() -> Viewer {
    let model = model_of(&[
        ("IFCDUCTSEGMENT", "duct", [1.0, 0.0, 3.1], [10.0, 0.4, 0.4]),
        ("IFCBUILDINGELEMENTPROXY", "heat pump", [0.0, -0.3, 2.9], [1.0, 0.9, 0.7]),
        ("IFCAIRTERMINAL", "grille", [11.1, -0.1, 3.0], [0.1, 0.6, 0.6]),
        beam_at(9.0, 3.4),
    ]);
    Viewer::on(|folder| vec![write(folder, "a.ifc", model)])
}

#[test]
fn a_run_shows_its_joints_and_an_open_end_is_joined_by_hand() {
    let mut viewer = on_a_heat_pump();
    let duct = viewer.select("duct");
    viewer.click("Element");
    assert!(viewer.shows("Run: air") && viewer.shows("Open end of duct 400 × 400") && viewer.shows("It faces grille"));
    viewer.click("1 joint");
    assert!(viewer.shows("By shape: one ends on or in the other."));
    viewer.click("Join…");
    viewer.click("Join these two");
    let grille = viewer.id("grille");
    assert_eq!(viewer.layout().building.network.between(duct, grille).unwrap().evidence, Evidence::User);
    assert!(viewer.shows("2 joints") && !viewer.shows("Open end of"));
    viewer.ctrl(Key::Z);
    assert!(viewer.shows("Open end of"));
}

#[test]
fn the_plant_stays_visible_with_its_run() {
    let mut viewer = on_a_heat_pump();
    viewer.key(Key::N);
    let pump = viewer.id("heat pump");
    assert!(viewer.get::<Paint>().is_in_front(pump));
    viewer.key(Key::I);
    assert!(!viewer.get::<Hidden>().0.contains(&pump) && viewer.get::<Hidden>().0.contains(&viewer.id("grille")));
}

#[test]
fn a_drag_that_tears_a_joint_says_so_and_never_shows_green() {
    let mut viewer = on_a_heat_pump();
    viewer.key(Key::N);
    viewer.key(Key::C);
    viewer.key(Key::G);
    for text in ["z", "-700"] {
        viewer.text(text);
    }
    assert!(viewer.shows("1 fixed, 0 new, 0 remaining; 2 joints torn"));
    assert!(viewer.shows("It moves 1 open end and leaves the air terminal behind."));
    viewer.key(Key::Enter);
    assert_eq!(viewer.get::<Paint>().colour_in_front(viewer.id("duct")), Some(theme::DUPLICATE));
}
