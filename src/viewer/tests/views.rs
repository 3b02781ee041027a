use super::harness::{Viewer, button};
use crate::formats::bcf;
use crate::formats::picture::png;
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::review::meeting::Holder;
use crate::review::viewpoint::{Picture, Viewpoint};
use crate::review::{Status, Topic};
use crate::viewer::camera::{CameraAction, View};
use crate::viewer::command::Command;
use crate::viewer::dialog::{DialogAction, Next, Purpose};
use crate::viewer::document::DocumentAction;
use crate::viewer::measure::Measures;
use crate::viewer::selection::{Cutaway, Hidden, Selection, SelectionAction};
use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, vec2};

/// All that a view keeps, to the tenth of a millimetre.
fn look(viewer: &Viewer) -> String {
    let (camera, cutaway) = (viewer.get::<View>().camera, viewer.get::<Cutaway>());
    let rounded = |point: Vec3| (point * 1e4).round().as_i64vec3();
    let section = cutaway.section.map(|section| section.aabb()).map(|bounds| [bounds.min, bounds.max].map(rounded));
    let mut hidden: Vec<&ElementId> = viewer.get::<Hidden>().0.iter().collect();
    hidden.sort();
    let spans = Vec::from_iter(viewer.get::<Measures>().spans.iter().map(|ends| ends.map(rounded)));
    let ways = (camera.orthographic, cutaway.ghosts, cutaway.is_solid, cutaway.plan.map(|plan| plan.storey));
    format!("{:?} {ways:?} {section:?} {hidden:?} {spans:?}", [camera.eye(), camera.target, camera.up()].map(rounded))
}

fn reopen(viewer: &mut Viewer) {
    let path = viewer.folder.path().join("job.plenum");
    viewer.act(DialogAction::Use(Purpose::Save(None), vec![path.clone()]));
    viewer.act(DocumentAction::GoTo(Next::Empty));
    viewer.act(DocumentAction::GoTo(Next::Open(vec![path])));
}

fn draw(viewer: &mut Viewer, pen: Command) {
    viewer.act(pen);
    viewer.pull(viewer.get::<View>().rect.center(), [80.0, 50.0]);
    viewer.key(Key::Escape);
}

fn bystander(viewer: &Viewer) -> ElementId {
    let pair = viewer.get::<Selection>().pair(viewer.ledger(), viewer.layout()).unwrap();
    viewer.layout().present().find(|id| !pair.contains(id)).unwrap()
}

#[test]
fn an_issue_is_found_as_it_was_left_and_one_that_was_only_seen_keeps_nothing() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    viewer.key(Key::N);
    let untouched = look(&viewer);
    viewer.key(Key::P);
    assert!(viewer.ledger().views.is_empty());
    let framed = look(&viewer);

    viewer.act(CameraAction::LookAlong(Vec3::new(0.3, -1.0, 0.2)));
    for command in [Command::SectionBox, Command::MeasureGap] {
        viewer.act(command);
    }
    // Clicking on what is in the way and hiding it leads back to the clash.
    viewer.act(SelectionAction::Select(vec![bystander(&viewer)]));
    viewer.key(Key::H);
    let left = look(&viewer);
    viewer.key(Key::N);
    assert_eq!(look(&viewer), untouched);
    viewer.key(Key::P);
    assert_eq!(look(&viewer), left);
    viewer.key(Key::N);
    assert_eq!(look(&viewer), untouched);

    reopen(&mut viewer);
    viewer.key(Key::N);
    assert_eq!(look(&viewer), left);
    viewer.act(Command::ResetView);
    assert_eq!(look(&viewer), framed);
}

#[test]
fn a_view_that_has_lost_sight_of_its_clash_is_not_kept() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    let target = viewer.get::<View>().camera.target;
    viewer.act(CameraAction::LookAt(target + Vec3::Z * 50.0));
    viewer.act(Command::Plan);
    assert!(viewer.ledger().views.is_empty());
}

#[test]
fn panning_away_and_a_glance_at_the_building_leave_the_view_and_a_mark_drawn_there_is_not_its_own() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    viewer.act(CameraAction::LookAlong(Vec3::new(0.3, -1.0, 0.2)));
    let prepared = viewer.ledger().views.clone();
    assert_eq!(prepared.len(), 1);

    let rect = viewer.get::<View>().rect;
    let from = rect.left_top() + vec2(60.0, 120.0);
    let middle =
        |pos, pressed| Event::PointerButton { pos, button: PointerButton::Middle, pressed, modifiers: Modifiers::NONE };
    viewer.input([Event::PointerMoved(from), middle(from, true)]);
    for share in [0.1, 0.3, 3.0, 30.0] {
        viewer.input([Event::PointerMoved(from + vec2(rect.width() * share, 0.0))]);
    }
    viewer.input([middle(from, false)]);
    draw(&mut viewer, Command::CloudTool);
    assert_eq!(viewer.ledger().meeting.marks[0].on, Holder::Nobody);

    viewer.key(Key::N);
    viewer.act(SelectionAction::FrameAll);
    assert_eq!(viewer.ledger().views, prepared);
}

#[test]
fn an_issue_that_a_merge_renumbers_stays_in_view_with_its_marks() {
    let mut viewer = Viewer::demo();
    let path = viewer.folder.path().join("job.plenum");
    viewer.act(DialogAction::Use(Purpose::Save(None), vec![path.clone()]));
    viewer.shift(Key::I);
    viewer.enter("Ours");
    draw(&mut viewer, Command::CloudTool);
    let mut other = crate::testing::open(std::slice::from_ref(&path));
    other.ledger_mut().raise(Topic::raised("Other", "Theirs"));
    other.save(&path).unwrap();
    viewer.ctrl(Key::S);
    assert_eq!(viewer.get::<Selection>().topic_in_view(viewer.ledger()).unwrap().title, "Ours");
    assert!(viewer.shows("Issue 10 is now issue 11") && viewer.shows("Mark: cloud"));
}

#[test]
fn marks_stay_with_their_own_issue_and_can_be_undone() {
    let mut viewer = Viewer::demo();
    viewer.key(Key::N);
    draw(&mut viewer, Command::CloudTool);
    draw(&mut viewer, Command::ArrowTool);
    viewer.shift(Key::T);
    let at = viewer.get::<View>().rect.center() + vec2(30.0, -40.0);
    viewer.input([Event::PointerMoved(at), button(at, true), button(at, false)]);
    viewer.enter("Dip here");
    let place = viewer.find("Mark: cloud");
    viewer.key(Key::N);
    assert!(!viewer.shows("Mark: "));
    viewer.key(Key::P);
    assert!(
        viewer.find("Mark: cloud").distance(place) < 0.5 && viewer.shows("Mark: arrow") && viewer.shows("Dip here")
    );
    viewer.ctrl(Key::Z);
    viewer.act(Command::RubOut);
    assert!(viewer.shows("Mark: cloud") && !viewer.shows("Mark: arrow") && !viewer.shows("Dip here"));
}

#[test]
fn an_issue_is_raised_from_a_plan_and_a_view_is_saved_by_name() {
    let mut viewer = Viewer::demo();
    viewer.click("Plan of Level 1");
    draw(&mut viewer, Command::CloudTool);
    viewer.shift(Key::I);
    viewer.enter("No access to the damper");
    let raised = look(&viewer);
    viewer.key(Key::Num2);
    assert!(viewer.shows("Issue 10: No access to the damper: active") && viewer.shows("Mark: cloud"));

    viewer.key(Key::N);
    assert!(viewer.get::<Cutaway>().plan.is_none());
    viewer.key(Key::Escape);
    viewer.key(Key::I);
    viewer.key(Key::O);
    viewer.shift(Key::V);
    viewer.enter("Riser");
    let named = look(&viewer);

    reopen(&mut viewer);
    viewer.click("No access to the damper");
    assert_eq!(look(&viewer), raised);
    assert!(viewer.shows("Mark: cloud"));
    viewer.open_tab("Meeting");
    viewer.click("Views");
    viewer.click("Riser");
    assert_eq!(look(&viewer), named);
    assert!(!viewer.shows("Mark: cloud"));
}

#[test]
fn another_tools_topic_stands_in_the_list_with_its_snapshot_and_view() {
    let mut sender = Viewer::empty();
    let viewpoint = Viewpoint {
        guid: "22222222-2222-4222-8222-222222222222".into(),
        eye: [1.0, -6.0, 9.0],
        direction: [0.0, 1.0, 0.0],
        up: [0.0, 0.0, 1.0],
        field_of_view: Some(50.0),
        snapshot: Some(Picture::of(&png([300, 1], &[200; 900]))),
        ..Viewpoint::default()
    };
    let topic = Topic { viewpoints: vec![viewpoint], ..Topic::raised("Architect", "Move the door") };
    sender.app.world_mut().resource_mut::<crate::review::Ledger>().raise(topic);
    let path = sender.folder.path().join("sent.bcf");
    sender.act(DialogAction::Use(Purpose::Bcf(bcf::Version::V3_0), vec![path.clone()]));

    let mut viewer = Viewer::demo();
    viewer.act(DialogAction::Use(Purpose::ImportBcf, vec![path]));
    viewer.click("Move the door");
    assert!(viewer.shows("Its snapshot"));
    assert!(viewer.get::<View>().camera.eye().distance(Vec3::new(1.0, -6.0, 9.0)) < 1e-6);
    viewer.key(Key::Num3);
    assert_eq!(viewer.ledger().topics[0].standing(), Status::Reviewed);
}
