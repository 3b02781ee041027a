use super::reason::Reason::{self, *};
use crate::geometry::modelling::boolean::{Operator, combine};
use crate::geometry::{Pose, Quat, Soup, Vec3};
use crate::model::rules::Rules;
use crate::model::{Building, Edit, ElementId, File, Nature, Operation, pair};
use crate::scene::{Highlight, Layout, Scene, SceneData};
use crate::testing::*;
use crate::workspace::Workspace;

/// It stands in the plane Y = 0, from X = 0 to 6, and is 200 mm thick.
pub(super) fn wall() -> String {
    boxed("wall", "Wall", [0.0, -0.1, 0.0], [6.0, 0.1, 3.0])
}

pub(super) fn duct(id: &str, min: [f64; 3], max: [f64; 3]) -> String {
    boxed(id, "DuctSegment", min, max)
}

pub(super) fn reason(workspace: &Workspace, a: &str, b: &str) -> Reason {
    let clash = workspace.clashes().get(pair(id(workspace, a), id(workspace, b)));
    clash.unwrap_or_else(|| panic!("{a} and {b} do not clash")).judgement.reason
}

/// The same scene turned and taken to survey coordinates, with some of its shapes replaced.
pub(super) fn elsewhere(workspace: &Workspace, shapes: &[(&str, Soup)]) -> Workspace {
    let building = workspace.building();
    let pose = Pose::from_parts(Vec3::new(5e5, 54e5, 90.0), Quat::from_rotation_z(0.6));
    let solid_of = |id: ElementId| match shapes.iter().find(|(name, _)| *name == building.facts(id).id) {
        Some((_, soup)) => solid(std::slice::from_ref(soup)).placed(&pose),
        None => building.element(id).solid.placed(&pose),
    };
    let placed = Building::new(vec![(File::clone(&building.files[0]), building.ids().map(solid_of).collect())]);
    checked(Layout::new(placed, workspace.layout().rules().clone()))
}

fn checked(layout: Layout) -> Workspace {
    let mut workspace = Workspace::over(Scene::of(SceneData::unchecked(layout, Default::default())));
    workspace.settle();
    workspace
}

#[track_caller]
pub(super) fn check(keys: &str, entries: &[String], expected: &[(&str, &str, Reason)]) {
    let workspace = typed(&scene_of(keys, entries));
    for workspace in [&elsewhere(&workspace, &[]), &workspace] {
        assert_eq!(Vec::from_iter(expected.iter().map(|&(a, b, _)| (a, b, reason(workspace, a, b)))), expected);
    }
}

#[test]
fn only_a_run_that_passes_right_through_a_wall_or_slab_is_a_penetration() {
    let entries = [
        wall(),
        duct("square", [0.3, -2.0, 2.0], [0.7, 2.0, 2.3]),
        piped("slanted", 0.05, [0.5, -1.0, 1.0], [2.5, 1.0, 1.0]),
        piped("grazing", 0.05, [1.0, -0.4, 0.4], [5.0, 0.4, 0.4]),
        duct("wider than it", [2.0, -0.3, 2.4], [4.0, 0.3, 2.7]),
        duct("over the top", [4.5, -2.0, 2.9], [4.9, 2.0, 3.2]),
        duct("flush with the top", [5.2, -2.0, 2.7], [5.6, 2.0, 3.0]),
        duct("blind", [3.0, -2.0, 1.5], [3.4, 0.0, 1.8]),
        duct("riser", [3.6, -0.2, 0.8], [4.0, 0.2, 1.8]),
        boxed("cap", "DuctFitting", [3.6, -0.2, 1.8], [4.0, 0.2, 1.825]),
        boxed("beam", "Beam", [0.0, 1.0, 1.9], [1.0, 1.2, 2.5]),
    ];
    let expected = [
        ("square", "wall", PassesThrough),
        ("slanted", "wall", PassesThrough),
        ("grazing", "wall", RunsAlong),
        ("wider than it", "wall", RunsAlong),
        ("over the top", "wall", ClipsEdge),
        ("flush with the top", "wall", PassesThrough),
        ("blind", "wall", StopsShort),
        ("cap", "wall", StopsShort),
        ("square", "beam", TakesNoOpening),
    ];
    check("", &entries, &expected);
}

#[test]
fn a_run_passes_with_whichever_of_its_parts_and_where_two_walls_meet() {
    let entries = [
        wall(),
        boxed("next wall", "Wall", [6.0, -0.1, 0.0], [9.0, 0.1, 3.0]),
        duct("at the seam", [5.8, -2.0, 2.0], [6.2, 2.0, 2.3]),
        duct("before", [1.0, -2.0, 2.0], [1.4, -0.05, 2.3]),
        boxed("coupling", "DuctFitting", [1.0, -0.05, 2.0], [1.4, 0.05, 2.3]),
        duct("after", [1.0, 0.05, 2.0], [1.4, 2.0, 2.3]),
        duct("to a grille", [3.0, -2.0, 2.0], [3.4, 0.05, 2.3]),
        boxed("grille", "AirTerminal", [3.0, 0.05, 2.0], [3.4, 0.12, 2.3]),
    ];
    let through = ["at the seam", "before", "coupling", "after", "to a grille"].map(|id| (id, "wall", PassesThrough));
    check(
        "",
        &entries,
        &[&through[..], &[("at the seam", "next wall", PassesThrough), ("grille", "wall", Sits)]].concat(),
    );
}

#[test]
fn a_run_that_ends_inside_a_wall_at_plant_does_not_pass_through() {
    let entries = [
        wall(),
        duct("to a unit", [3.0, -2.0, 2.0], [3.4, 0.0, 2.3]),
        boxed("unit", "UnitaryEquipment", [3.0, 0.0, 2.0], [3.4, 1.4, 2.3]),
    ];
    check("", &entries, &[("to a unit", "wall", StopsShort)]);
}

#[test]
fn a_wall_of_any_shape_is_judged_where_the_run_meets_it() {
    let entries = [
        wall(),
        duct("across", [1.0, -1.0, 2.0], [1.4, 1.0, 2.3]),
        duct("through the return", [5.0, 2.0, 2.0], [7.0, 2.4, 2.3]),
        duct("along the return", [5.7, 1.0, 1.0], [5.9, 3.0, 1.3]),
        duct("in a tight hole", [2.0, -1.0, 2.0], [2.4, 1.0, 2.3]),
        duct("at a big hole", [2.8, -1.0, 1.0], [3.2, 1.0, 1.3]),
    ];
    let others = [
        (Operator::Union, &block_soup([5.8, 0.0, 0.0], [6.0, 4.0, 3.0])),
        (Operator::Difference, &block_soup([2.05, -1.0, 1.95], [2.45, 1.0, 2.25])),
        (Operator::Difference, &block_soup([3.0, -1.0, 0.5], [5.0, 1.0, 2.5])),
    ];
    let shape = combine(&block_soup([0.0, -0.1, 0.0], [6.0, 0.1, 3.0]), &others).unwrap();
    let workspace = elsewhere(&typed(&scene_of("", &entries)), &[("wall", shape)]);
    let names = ["across", "through the return", "along the return", "in a tight hole", "at a big hole"];
    let expected = [PassesThrough, PassesThrough, RunsAlong, PassesThrough, ClipsEdge];
    assert_eq!(names.map(|name| reason(&workspace, name, "wall")), expected);

    let drum = |radius: f64, low: f64| {
        crate::geometry::primitives::Profile::circle(radius, 96).extrude(Vec3::Z * low, Vec3::Z * (3.0 - low))
    };
    let tower = combine(&drum(3.0, 0.0), &[(Operator::Difference, &drum(2.8, -1.0))]).unwrap();
    let entries = [
        wall(),
        duct("both sides", [-4.0, 0.5, 2.0], [4.0, 0.9, 2.3]),
        duct("tangent", [-2.0, 2.7, 1.0], [2.0, 3.1, 1.3]),
    ];
    let workspace = elsewhere(&typed(&scene_of("", &entries)), &[("wall", tower)]);
    assert_eq!(
        ["both sides", "tangent"].map(|name| reason(&workspace, name, "wall").nature()),
        [Nature::Penetration, Nature::Conflict]
    );
}

#[test]
fn a_damper_with_an_actuator_passes_with_the_ducts_that_butt_against_it() {
    let entries = [
        wall(),
        duct("before", [1.0, -2.0, 2.0], [1.4, -0.31, 2.3]),
        boxed("damper", "Damper", [1.0, -0.3, 2.0], [1.4, 0.15, 2.3]),
        duct("after", [1.0, 0.16, 2.0], [1.4, 2.0, 2.3]),
    ];
    let parts = [block_soup([1.0, -0.3, 2.0], [1.4, 0.15, 2.3]), block_soup([1.41, -0.28, 2.1], [1.5, -0.18, 2.2])];
    let workspace = elsewhere(&typed(&scene_of("", &entries)), &[("damper", Soup::of_all(&parts))]);
    assert_eq!(reason(&workspace, "damper", "wall"), PassesThrough);
}

#[test]
fn a_device_is_seated_only_in_the_one_wall_or_slab_that_carries_it() {
    let entries = [
        wall(),
        boxed("ceiling", "Covering", [0.0, -3.0, 2.6], [6.0, 3.0, 2.65]),
        boxed("slab", "Slab", [0.0, -3.0, 2.85], [6.0, 3.0, 3.1]),
        boxed("floor", "Slab", [0.0, -3.0, -0.2], [6.0, 3.0, 0.02]),
        boxed("lining", "Covering", [0.0, 0.1, 0.0], [6.0, 0.115, 2.5]),
        boxed("socket", "Outlet", [1.0, 0.06, 0.3], [1.08, 0.125, 0.38]),
        boxed("tall can", "LightFixture", [2.0, 0.08, 2.59], [2.15, 0.23, 2.9]),
        boxed("batten", "LightFixture", [3.0, 0.05, 2.0], [3.1, 1.25, 2.08]),
        boxed("unit", "UnitaryEquipment", [4.0, 0.05, 0.0], [5.5, 1.5, 1.5]),
        boxed("basin", "SanitaryTerminal", [0.2, -0.695, 0.7], [0.8, -0.095, 0.85]),
        boxed("buried", "SpaceHeater", [1.5, -0.04, 0.5], [2.5, 0.04, 1.1]),
        boxed("pan", "SanitaryTerminal", [2.8, -0.5, 0.1], [3.2, 0.2, 0.5]),
        boxed("in the slab", "AirTerminal", [1.0, -2.0, 2.84], [1.6, -1.4, 3.12]),
        boxed("terminal box", "AirTerminalBox", [4.0, 2.0, 2.55], [5.0, 2.5, 2.8]),
    ];
    let expected = [
        ("socket", "wall", Sits),
        ("socket", "lining", Sits),
        ("tall can", "ceiling", Sits),
        ("tall can", "wall", CarriedElsewhere),
        ("tall can", "slab", CarriedElsewhere),
        ("batten", "wall", NotCarried),
        ("unit", "floor", Sits),
        ("unit", "wall", NotCarried),
        ("basin", "wall", Sits),
        ("buried", "wall", NotCarried),
        ("pan", "wall", NotCarried),
        ("in the slab", "slab", NotCarried),
        ("terminal box", "ceiling", NotCarried),
    ];
    check("", &entries, &expected);
}

#[test]
fn parts_that_meet_end_to_end_are_a_joint_until_they_go_too_far_or_are_torn() {
    let along_x = |id: &str, y: f64, [from, to]: [f64; 2]| piped(id, 0.05, [from, y, 0.0], [to, y, 0.0]);
    let entries = [
        along_x("a", 0.0, [0.0, 2.0]),
        along_x("pushed in", 0.0, [1.97, 4.0]),
        along_x("b", 1.0, [0.0, 2.0]),
        along_x("telescoped", 1.0, [1.85, 4.0]),
        along_x("c", 2.0, [0.0, 2.0]),
        along_x("beside", 2.08, [1.97, 4.0]),
        along_x("d", 3.0, [0.0, 2.0]),
        along_x("joined", 3.0, [2.0, 4.0]),
        piped("tap", 0.02, [1.0, 0.0, 0.0], [1.0, 0.6, 0.0]),
    ];
    let expected =
        [("a", "pushed in", Meets), ("a", "tap", Meets), ("b", "telescoped", PushedTooFar), ("c", "beside", Unrelated)];
    check(r#""ignore": {"joined": false},"#, &entries, &expected);
    check("", &entries, &expected[2..]);
    let mut workspace = typed(&scene_of("", &entries));
    let nudged = ["joined", "pushed in"].map(|name| (id(&workspace, name), Edit::NONE.moved(Vec3::NEG_X * 0.015)));
    workspace.apply("Move", nudged);
    workspace.settle();
    assert_eq!([reason(&workspace, "d", "joined"), reason(&workspace, "a", "pushed in")], [Torn; 2]);
}

#[test]
fn fabric_is_a_conflict_only_in_a_doorway_or_on_a_stair() {
    let ramp = r#"{"id": "flight", "class": "IfcStairFlight", "hull": [[0,5,0],[0,6.2,0],[4,5,0],[4,6.2,0],[4,5,2],[4,6.2,2]]}"#;
    let entries = [
        boxed("door", "Door", [0.0, -0.05, 0.0], [1.0, 0.05, 2.1]),
        boxed("nib", "Wall", [-1.0, -0.1, 0.0], [0.06, 0.1, 3.0]),
        boxed("screed", "Slab", [-2.0, -2.0, -0.1], [2.0, 2.0, 0.03]),
        boxed("post", "Column", [0.8, -0.1, 0.0], [1.1, 0.1, 3.0]),
        ramp.into(),
        boxed("flank", "Wall", [0.0, 4.85, 0.0], [4.0, 5.05, 5.0]),
        boxed("landing", "Slab", [3.95, 5.0, 1.8], [6.0, 6.2, 2.0]),
        boxed("pillar", "Column", [2.0, 5.5, 0.0], [2.06, 5.56, 5.0]),
        boxed("prop", "Column", [3.0, 5.5, 0.0], [3.2, 5.7, 1.3]),
    ];
    let expected = [
        ("door", "nib", LapsFrame),
        ("door", "screed", LapsFrame),
        ("door", "post", BlocksOpening),
        ("nib", "screed", BothFabric),
        ("flight", "flank", BothFabric),
        ("flight", "landing", BothFabric),
        ("flight", "pillar", BlocksStair),
        ("flight", "prop", BothFabric),
    ];
    check("", &entries, &expected);
}

#[test]
fn a_clearance_clash_is_judged_as_if_hard_and_a_zone_is_always_a_conflict() {
    let entries = [
        wall(),
        boxed("switch", "SwitchingDevice", [1.0, 0.12, 1.0], [1.08, 0.15, 1.08]),
        duct("beside it", [2.0, 0.12, 2.0], [5.0, 0.52, 2.3]),
        boxed("column", "Column", [6.02, -0.1, 0.0], [6.3, 0.1, 3.0]),
        r#"{"id": "zone", "zone": true, "min": [6.1, -1, 0], "max": [7, 1, 2]}"#.into(),
        r#"{"id": "box", "min": [0, -1, 0], "max": [0.5, 0, 1]}"#.into(),
    ];
    let expected = [
        ("switch", "wall", Sits),
        ("beside it", "wall", RunsAlong),
        ("column", "wall", BothFabric),
        ("column", "zone", EntersZone),
        ("box", "wall", Unknown),
    ];
    check(r#""clearance": 0.05,"#, &entries, &expected);
}

#[test]
fn only_conflicts_are_highlighted_and_a_nature_set_for_two_families_needs_no_new_check() {
    let entries = [wall(), duct("through", [1.0, -2.0, 2.0], [1.4, 2.0, 2.3])];
    let mut workspace = typed(&scene_of("", &entries));
    let highlights = |workspace: &mut Workspace| {
        workspace.settle();
        let world = workspace.scene.app.world_mut();
        Vec::from_iter(world.query::<&Highlight>().iter(world).copied())
    };
    assert_eq!(highlights(&mut workspace), [Highlight::None; 2]);
    let mut rules = Rules::default();
    rules.set_nature(["ifcwall", "IfcDuctSegment"], Some(Nature::Conflict));
    workspace.editor().change_rules("Nature", rules);
    assert!(!workspace.scene.is_pending());
    assert_eq!(highlights(&mut workspace), [Highlight::Hard; 2]);
    assert_eq!(workspace.ledger().records[0].issue_now(), Some(1));
}

#[test]
fn natures_kept_up_move_by_move_are_those_of_a_fresh_check() {
    let entries = [
        wall(),
        boxed("next wall", "Wall", [6.0, -0.1, 0.0], [9.0, 0.1, 3.0]),
        boxed("ceiling", "Covering", [4.0, 0.1, 2.6], [8.0, 3.0, 2.65]),
        duct("at the seam", [5.8, -2.0, 2.0], [6.2, 2.0, 2.3]),
        duct("before", [5.0, -2.0, 2.0], [5.4, -0.05, 2.3]),
        boxed("coupling", "DuctFitting", [5.0, -0.05, 2.0], [5.4, 0.05, 2.3]),
        duct("after", [5.0, 0.05, 2.0], [5.4, 2.0, 2.3]),
        boxed("can", "LightFixture", [4.5, 0.08, 2.59], [4.65, 0.23, 2.9]),
    ];
    let mut workspace = typed(&scene_of("", &entries));
    let reasons = |workspace: &Workspace| {
        std::collections::BTreeMap::from_iter(
            workspace.clashes().iter().map(|(pair, clash)| (pair, clash.judgement.reason)),
        )
    };
    let mut random = fastrand::Rng::with_seed(17);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..fuzz_rounds(300) {
        let id = ElementId(random.u32(..entries.len() as u32));
        let by = Vec3::AXES[random.usize(..3)] * [-0.5, -0.1, 0.1, 0.5][random.usize(..4)];
        match random.u8(..8) {
            0 => _ = workspace.editor().propose("Remove", &[Operation::Remove(id)]),
            1 | 2 if workspace.layout().is_present(id) => _ = workspace.apply("Move", [(id, Edit::NONE.moved(by))]),
            _ => _ = workspace.editor().undo(),
        }
        workspace.settle();
        let mut fresh = Layout::new(workspace.building().clone(), Rules::default());
        fresh.assume(&Vec::from_iter(workspace.layout().edits()));
        assert_eq!(reasons(&workspace), reasons(&checked(fresh)));
        let counted: usize = Nature::ALL.iter().map(|&nature| workspace.clashes().count_of(nature)).sum();
        assert_eq!(counted, workspace.clashes().len());
        seen.extend(reasons(&workspace).values().map(|reason| format!("{reason:?}")));
    }
    assert!(seen.len() >= 6, "{seen:?}");
}
