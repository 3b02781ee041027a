use super::fit_map::{FitMap, Outcome, Subject};
use super::fixes::{FixRequest, Ranking, Validator, rank};
use super::{Cause, Limit, Mode, Plan, free_axes, opened_joints, route, slide};
use crate::broad_phase::Method;
use crate::formats::ifc::class_named;
use crate::geometry::{Obb, Solid, Vec3};
use crate::model::{ElementId, Role, pair};
use crate::narrow_phase::{Kind, measure};
use crate::scene::{Locks, Scene};
use crate::testing::*;
use crate::workspace::Workspace;
use std::sync::atomic::AtomicBool;

fn advice(workspace: &Workspace, id: ElementId, reach: f64) -> Ranking {
    let layout = workspace.layout();
    let clashes = layout.clashing_with(id).into_iter().map(|other| pair(id, other)).collect();
    rank(layout, &FixRequest::new(id, clashes, Mode::Connected, reach), &AtomicBool::new(false))
}

#[test]
fn no_connected_move_opens_a_joint() {
    let (folder, mut random, mut stretched) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1), 0);
    let mut workspace = demo(folder.path());
    let building = workspace.building().clone();
    let services: Vec<ElementId> = building.ids().filter(|&id| building.element(id).role != Role::Other).collect();
    for _ in 0..300 {
        let by = Vec3::AXES[random.usize(..3)] * (random.f64() - 0.5) * 0.4;
        let mode = if random.usize(..4) == 0 { Mode::WithEquipment } else { Mode::Connected };
        let plan = Plan::furthest(workspace.layout(), &[services[random.usize(..services.len())]], by, mode);
        stretched += plan.edits.iter().filter(|(_, edit)| edit.stretch != Vec3::ZERO).count();
        workspace.apply("Move", plan.edits);
        assert!(opened_joints(workspace.layout(), building.ids()).is_empty());
    }
    assert!(stretched > 200, "{stretched}");
    for joint in &building.network.joints {
        let [a, b] = joint.elements.map(|id| workspace.layout().solid(id));
        assert!(measure(a, b, Kind::Clearance).size() < 0.001, "the shapes themselves stay together");
    }
}

#[test]
fn each_limit_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let [main, extract, takeoff, branch] =
        ["Supply duct", "Extract duct", "Takeoff", "Supply branch"].map(|name| id(&workspace, name));
    let cause = |workspace: &Workspace, id, by| {
        Plan::furthest(workspace.layout(), &[id], by, Mode::Connected).limit.map(|limit| limit.cause)
    };
    assert_eq!(cause(&workspace, main, Vec3::NEG_Z * 0.2), None);
    assert_eq!(cause(&workspace, main, Vec3::NEG_Z * 0.9), Some(Cause::TooShort));
    assert_eq!(cause(&workspace, main, Vec3::X * 0.2), Some(Cause::Equipment));
    assert_eq!(cause(&workspace, extract, Vec3::Y * 0.5), Some(Cause::OverBent));
    let layout = workspace.layout();
    let taken = Plan::whole(layout, &[main], Vec3::X * 0.2, Mode::WithEquipment).unwrap();
    assert!(taken.moved().any(|id| layout.building.element(id).role == Role::Equipment));
    // Held along X, a slanting drag still goes down. Cut short, it ends on a whole step.
    let nearest = |by: Vec3| Plan::nearest(layout, &[main], by, Mode::Connected, &[Vec3::X, Vec3::Z], 0.05).by;
    assert_near(nearest(Vec3::new(0.2, 0.0, -0.1)).distance(Vec3::NEG_Z * 0.1), 0.0, 1e-9);
    let furthest = Plan::furthest(layout, &[main], Vec3::NEG_Z * 0.9, Mode::Connected).by.z;
    let held_at = |by: f64| Plan::furthest(layout, &[main], Vec3::NEG_Z * by, Mode::Connected).edits;
    assert_eq!(held_at(0.9), held_at(1.2345), "pulling further changes nothing that would need a new check");
    assert_near(nearest(Vec3::NEG_Z * 0.9).z, (furthest / 0.05).ceil() * 0.05, 1e-9);
    workspace.editor().change_locks("Lock", Locks { elements: [branch].into(), ..Locks::default() });
    assert_eq!(cause(&workspace, main, Vec3::NEG_Z * 0.2), Some(Cause::Locked));
    let rigid = Plan::furthest(workspace.layout(), &[takeoff], Vec3::Z * 0.1, Mode::Rigid);
    workspace.apply("Move", rigid.edits);
    assert_eq!(opened_joints(workspace.layout(), [takeoff]).len(), 2);
}

#[test]
fn a_slide_stops_at_the_obstacle_or_its_clearance_and_goes_on_along_it() {
    for (clearance, top) in [(0.0, 2.0), (0.05, 1.95)] {
        let scene = r#""elements": [{"id": "box", "min": [0, 0, 0], "max": [1, 1, 1]}, {"id": "sheet", "min": [-9, -9, 3], "max": [9, 9, 3.002]}, {"id": "stuck", "min": [0.5, 0, -1], "max": [2, 1, 0.2]}]"#;
        let workspace = typed(&format!(r#"{{"clearance": {clearance}, {scene}}}"#));
        let layout = workspace.layout();
        let (plan, contact) =
            slide::slide(layout, &[ElementId(0)], Mode::Connected, [Vec3::ZERO, Vec3::new(4.0, 0.0, 80.0)], |normal| {
                normal
            });
        assert!(plan.by.distance(Vec3::new(4.0, 0.0, top)) < 1e-6, "{}", plan.by);
        assert_eq!(contact.unwrap().obstacle, ElementId(1));
        assert_near(slide::headroom(layout, ElementId(0), Vec3::Z, 10.0).unwrap().1, 2.0, 1e-9);
    }
}

#[test]
fn a_route_adds_up_its_legs() {
    let workspace = typed(SIX);
    let hits = route::hits(workspace.layout(), id(&workspace, "P1"), &[Vec3::X * 6.0, Vec3::NEG_Z, Vec3::NEG_X * 3.0]);
    let found: Vec<_> = hits.iter().map(|hit| (hit.element, (hit.impact.distance * 1000.0).round())).collect();
    assert_eq!(found, [(id(&workspace, "B2"), 6100.0), (id(&workspace, "C1"), 8800.0)]);
}

#[test]
fn d1_gets_the_diagonal_and_a_vertical_fix_but_never_the_move_into_the_pipe() {
    let workspace = typed(SIX);
    let duct = id(&workspace, "D1");
    let moves: Vec<Vec3> = advice(&workspace, duct, 1.0).fixes.iter().map(|found| found.plan.by).collect();
    assert!(moves[0].distance(Vec3::new(0.2, 0.0, 0.3)) < 1e-9, "{moves:?}");
    assert!(
        moves.iter().any(|by| by.abs().distance(Vec3::Z * 0.6) < 1e-9)
            && moves.iter().all(|by| by.y == 0.0 && by.distance(Vec3::Z * 0.3) > 0.1)
    );
    let short = advice(&workspace, duct, 0.32);
    assert!(short.fixes.iter().all(|fix| !fix.is_complete()));
    assert_eq!(short.reasons[0], Limit { element: id(&workspace, "P1"), cause: Cause::InTheWay });

    let layout = workspace.layout();
    let mut map = FitMap::new(free_axes(layout, duct).try_into().unwrap(), 1.0);
    map.fill(&mut Subject::new(layout, duct, layout.clashing_with(duct), Mode::Connected), |_| true);
    assert_eq!(
        [[0, 0], [0, 12], [8, 12]].map(|cell| map.outcome(cell).unwrap()),
        [Outcome::Blocked(ElementId(0)), Outcome::Blocked(ElementId(2)), Outcome::Free]
    );
}

#[test]
fn a_fresh_check_confirms_every_suggestion_in_random_scenes() {
    let (mut random, mut confirmed) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..10 {
        let mut workspace = typed(r#"{"clearance": 0.02}"#);
        let duct = solid(&[pipe(0.15, [-2.0, 0.0, 0.0], [2.0, 0.1, 0.0])]);
        let clutter = (0..9)
            .map(|_| random_box(&mut random))
            .map(|obb| ("IfcBeam", Solid::cuboid(Obb { half: obb.half * 0.35, ..obb })));
        let elements = [("IfcDuctSegment", duct)]
            .into_iter()
            .chain(clutter)
            .map(|(class, solid)| (class.into(), class_named(class), solid));
        workspace.editor().add_typed("Add", elements.collect());
        workspace.settle();
        let before = workspace.clashes().of(ElementId(0)).count();
        for suggestion in advice(&workspace, ElementId(0), 1.0).fixes {
            let mut moved = workspace.layout().clone();
            moved.assume(&suggestion.plan.edits);
            let mut fresh = Scene::new(moved, Method::Brute);
            fresh.settle();
            assert_eq!(fresh.clashes().of(ElementId(0)).count(), before - suggestion.cleared.len());
            assert_eq!(suggestion.is_complete(), fresh.clashes().of(ElementId(0)).count() == 0);
            confirmed += 1;
        }
    }
    assert!(confirmed >= 10, "{confirmed}");
}

#[test]
fn a_sunken_takeoff_drawn_twice_over_joins_its_duct_and_its_branch() {
    let square = |from: f64, to: f64| block_soup([1.0, from, 0.05], [1.3, to, 0.35]);
    let round = |from: f64, to: f64| pipe(0.1, [1.0, from, 0.2], [1.0, to, 0.2]);
    for (takeoff, branch) in [
        ([square(0.394, 0.5), square(0.394, 0.5)], square(0.5, 2.0)),
        ([round(0.394, 0.5), round(0.4, 0.5)], round(0.5, 2.0)),
    ] {
        let parts = [
            ("IfcDuctSegment", block([0.0; 3], [4.0, 0.4, 0.4])),
            ("IfcDuctFitting", solid(&takeoff)),
            ("IfcDuctSegment", solid(&[branch])),
        ];
        let entries = parts.each_ref().map(|(class, _)| {
            boxed(class, &class[3..], [0.0; 3], [1.0; 3]).replacen(&format!(r#""id": "{class}","#), "", 1)
        });
        let file = crate::model::File::clone(&typed(&scene_of("", &entries)).building().files[0]);
        let building = crate::model::Building::new(vec![(file, parts.map(|(_, solid)| solid).into())]);
        let joints =
            Vec::from_iter(building.network.joints.iter().map(|joint| (joint.elements.map(|id| id.0), joint.on_side)));
        assert_eq!(joints, [([1, 2], false), ([1, 0], true)]);
    }
}

#[test]
fn a_duct_pushed_into_its_own_elbow_clashes_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let duct = id(&workspace, "Supply duct");
    let layout = workspace.layout().clone();
    let (_, joint) = layout.joints_of(duct).find(|(_, joint)| !joint.on_side).unwrap();
    let neighbour = joint.other(duct);
    let toward = (joint.point_on(duct) - layout.solid(duct).obb.center).normalize();
    let push = |workspace: &mut Workspace, length: f64| {
        workspace.apply("Move", Plan::whole(&layout, &[duct], toward * length, Mode::Rigid).unwrap().edits);
        workspace.settle();
        workspace.clashes().get(pair(duct, neighbour)).map(|clash| clash.kind())
    };
    assert_eq!(push(&mut workspace, 0.004), None, "a joint has some play");
    assert_eq!(push(&mut workspace, 0.2), Some(Kind::Hard));

    let pushed = Plan::whole(&layout, &[duct], toward * 0.2, Mode::Rigid).unwrap();
    assert!(
        Validator::new(&layout).of(&pushed).violations.iter().any(|violation| violation.limit.element == neighbour)
    );

    workspace.editor().undo();
    workspace.settle();
    assert!(
        workspace
            .ledger()
            .listed()
            .all(|(_, record)| record.both().is_some_and(|[a, b]| pair(a, b) != pair(duct, neighbour)))
    );
}
