use super::harness::{Viewer, button};
use crate::geometry::Vec3;
use crate::model::Trade;
use crate::narrow_phase::Kind;
use crate::scene::Clashes;
use crate::testing::*;
use crate::viewer::camera::View;
use crate::viewer::selection::Selection;
use crate::viewer::settings::{RightTab, SettingsAction};
use bevy_egui::egui::{Event, Key, vec2};

/// The beam and the ducts in two files, with the ducts' site at `origin` and turned so that X lies along `x`.
fn parted(origin: &str, x: &str) -> Viewer {
    let ducts = VOID.replace("#19,#25,'1001'", "#19,$,'1001'");
    let beam = VOID.replace("#19,#35", "#19,$").replace("#19,#45", "#19,$");
    Viewer::on(|folder| vec![write(folder, "beam.ifc", beam), write(folder, "ducts.ifc", shifted(&ducts, origin, x))])
}

#[test]
fn a_model_far_above_is_placed_by_its_storeys_and_that_is_undone() {
    let mut viewer = parted("0.,0.,31.", "1.,0.");
    assert!(viewer.shows("ducts.ifc meets no other model") && viewer.shows("the check is incomplete"));
    viewer.click("Place it");
    assert!(viewer.shows("levels 1 storey with beam.ifc"));
    viewer.click("Place it so");
    assert!(viewer.clash_count() == 1 && !viewer.shows("incomplete") && !viewer.has_label("Place it so"));
    viewer.click("Done");
    viewer.ctrl(Key::Z);
    assert_eq!((viewer.clash_count(), viewer.ledger().listed().count()), (0, 0));
    viewer.click("It belongs there");
    assert!(viewer.has_label("0 clashes"));
    viewer.key(Key::F2);
    assert!(viewer.shows("ducts.ifc: in its own coordinates, and confirmed there"));
}

#[test]
fn two_pairs_of_picked_corners_move_and_turn_a_model() {
    let mut viewer = parted("40.,10.,0.", "0.,1.");
    viewer.click("Place it");
    viewer.click("Pick points");
    // The ducts' upper edge on one side goes onto the beam's, which runs along X.
    let own = [Vec3::new(41.0, 10.8, 7.1), Vec3::new(36.0, 10.8, 7.1)];
    let others = [Vec3::new(3.0, -0.15, 7.5), Vec3::new(-3.0, -0.15, 7.5)];
    for (label, corner) in
        [("Show it", own[1]), ("Show the others", others[0]), ("Show it", own[0]), ("Show the others", others[1])]
    {
        viewer.click(label);
        let near = viewer.get::<View>().lens().project(corner) + vec2(1.0, -1.0);
        viewer.input([Event::PointerMoved(near), button(near, true), button(near, false)]);
    }
    let placement = viewer.layout().building.files[1].placing.by_hand.unwrap();
    assert_near(placement.turn.abs(), 180.0, 1e-6);
    let duct = viewer.layout().solid(viewer.id("second"));
    assert!(duct.vertices().any(|corner| corner.distance(others[0]) < 1e-6));
}

#[test]
fn a_drawn_box_becomes_an_access_zone_and_back() {
    let mut viewer = Viewer::typed(
        r#"{"elements": [{"id": "a", "min": [0,0,0], "max": [2,2,2]}, {"id": "b", "min": [1,1,1], "max": [3,3,3]}]}"#,
    );
    viewer.select("a");
    viewer.act(SettingsAction::Right(RightTab::Element));
    for kind in [Kind::Clearance, Kind::Hard, Kind::Clearance] {
        viewer.click("Access zone");
        assert_eq!((viewer.get::<Clashes>().count(kind), viewer.ledger().listed().count()), (1, 1));
    }
    viewer.ctrl(Key::S);
    let saved = open(&[viewer.folder.path().join("scene.plenum")]);
    assert_eq!(clash_names(&saved), ["Access zone 2 / b: clearance"]);
}

#[test]
fn the_trade_of_a_family_is_set_from_the_element_tab() {
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", VOID)]);
    let second = viewer.select("second");
    viewer.act(SettingsAction::Right(RightTab::Element));
    viewer.click("Trade: Ducts");
    viewer.click_beside("Family second", "Not set");
    viewer.click("Pipes");
    assert_eq!(viewer.layout().building.element(viewer.id("second")).trade, Trade::Pipes);
    assert!(viewer.shows("Trade: Pipes") && viewer.get::<Selection>().elements == [second]);
}
