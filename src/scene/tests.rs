use super::entities::Elements;
use super::{Added, Highlight, Layout, Moved, Removed, Scene};
use crate::broad_phase::Method;
use crate::formats::generate::Hospital;
use crate::geometry::{Obb, Vec3};
use crate::model::rules::{Ignore, IgnoreRules, Rule, Rules, Set};
use crate::model::{Edit, ElementId, Operation, Pair, Trade, pair};
use crate::narrow_phase::{Kind, Limits, verdict};
use crate::testing::*;
use bevy_ecs::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

fn kinds(scene: &Scene) -> BTreeMap<Pair, Kind> {
    scene.clashes().iter().map(|(pair, clash)| (pair, clash.kind())).collect()
}

fn component<C: Component + Copy>(scene: &Scene, id: ElementId) -> Option<C> {
    let world = scene.app.world();
    world.get::<C>(world.resource::<Elements>().entity(id)?).copied()
}

#[test]
fn the_incremental_result_equals_brute_force_after_moves_additions_and_removals() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut workspace = typed(r#"{"clearance": 0.1}"#);
    for _ in 0..250 {
        let layout = workspace.layout().clone();
        let present: Vec<ElementId> = layout.present().collect();
        if present.len() < 30 {
            let solid = random_hull(&mut random).moved(vector(&mut random) * 4.0);
            workspace.editor().add_typed("Add", vec![("hull".into(), Default::default(), solid)]);
        } else {
            let id = present[random.usize(..present.len())];
            let turned = layout.edit(id).turned(layout.building.element(id), turn(&mut random), Vec3::ZERO);
            match random.u8(..7) {
                0 => _ = workspace.editor().propose("Remove", &[Operation::Remove(id)]),
                1 => _ = workspace.apply("Turn", [(id, turned)]),
                2 => _ = workspace.editor().undo(),
                _ => _ = workspace.apply("Move", [(id, layout.edit(id).moved(vector(&mut random)))]),
            }
        }
        // With no time to spare, the next change arrives while tests are still pending.
        workspace.scene.update(Duration::ZERO);
        if random.bool() {
            workspace.settle();
            let layout = workspace.layout();
            let all = layout.present().flat_map(|a| layout.present().filter(move |&b| a < b).map(move |b| [a, b]));
            let test = |[a, b]: Pair| {
                Some(([a, b], verdict(layout.solid(a), layout.solid(b), true, layout.rules().limits)?.kind))
            };
            assert_eq!(kinds(&workspace.scene), all.filter_map(test).collect());
        }
    }
}

#[test]
fn entities_follow_the_layout_and_each_change_is_announced_once() {
    let mut workspace = typed(SIX);
    let [duct, pipe] = ["D1", "P1"].map(|name| id(&workspace, name));
    let start = component::<Obb>(&workspace.scene, duct).unwrap();
    workspace.apply("Move", [(duct, Edit::NONE.moved(Vec3::Z))]);
    workspace.apply("Move", [(duct, Edit::NONE.moved(Vec3::X))]);
    workspace.editor().propose("Remove", &[Operation::Remove(pipe)]);
    let added =
        workspace.editor().add_typed("Add", vec![("Box".into(), Default::default(), block([0.0; 3], [1.0; 3]))]);
    workspace.scene.update(Duration::ZERO);

    fn sent<M: Message>(scene: &Scene, id: fn(&M) -> ElementId) -> Vec<ElementId> {
        scene.app.world().resource::<Messages<M>>().iter_current_update_messages().map(id).collect()
    }
    let scene = &workspace.scene;
    assert_eq!(sent(scene, |Moved(id)| *id), [duct]);
    assert_eq!(sent(scene, |Removed(id)| *id), [pipe]);
    assert_eq!(sent(scene, |Added(id)| *id), added);
    assert_eq!(component::<Obb>(scene, duct), Some(start.moved(Vec3::X)));
    assert_eq!(component::<Obb>(scene, pipe), None);
    assert_eq!(component::<Obb>(scene, added[0]).unwrap().center, Vec3::splat(0.5));
}

#[test]
fn every_broad_phase_finds_exactly_the_planted_clashes() {
    let (folder, hospital) = (tempfile::tempdir().unwrap(), Hospital::new(3000, 1, &Default::default()));
    let workspace = open(&hospital.write(folder.path()).unwrap());
    let planted: BTreeSet<Pair> =
        hospital.planted.iter().map(|clash| pair(id(&workspace, &clash.a), id(&workspace, &clash.b))).collect();
    assert_eq!((workspace.building().id_count(), planted.len() > 3), (3000, true));
    for method in Method::ALL {
        let mut scene = Scene::new(Layout::new(workspace.building().clone(), Rules::default()), method);
        scene.settle();
        assert_eq!(kinds(&scene).into_keys().collect::<BTreeSet<_>>(), planted, "{method:?}");
    }
}

#[test]
fn an_element_is_pending_until_its_tests_are_done() {
    let mut workspace = typed(SIX);
    let (pipe, duct) = (id(&workspace, "P1"), id(&workspace, "D1"));
    workspace.settle();
    assert_eq!([pipe, duct].map(|id| component(&workspace.scene, id)), [Some(Highlight::None), Some(Highlight::Hard)]);
    workspace.apply("Move", [(pipe, Edit::NONE.moved(Vec3::NEG_Z * 0.3))]);
    let scene = &mut workspace.scene;
    scene.update(Duration::ZERO);
    assert!(scene.is_pending() && component::<Highlight>(scene, pipe).unwrap() != Highlight::None);
    scene.settle();
    assert_eq!((scene.clashes().of(pipe).count(), scene.stats().candidates), (2, 2));
}

#[test]
fn sets_select_by_every_field() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&[write(folder.path(), "void.ifc", VOID)]);
    let count = |json: &str| {
        set_of(json).members(workspace.building(), &Default::default()).iter().filter(|&&member| member).count()
    };
    let cases = [
        ("{}", 3),
        (r#"{"classes": ["IfcDuctSegment"]}"#, 2),
        (r#"{"classes": ["IfcPipeSegment"]}"#, 0),
        (r#"{"classes": ["ifcbuildingelement"]}"#, 1),
        (r#"{"files": ["VOID.ifc"], "storeys": ["Level 2"], "names": ["träger", "first"]}"#, 2),
        (r#"{"properties": ["Pset_BeamCommon.LoadBearing=true"]}"#, 1),
        (r#"{"properties": ["LoadBearing=false"]}"#, 0),
        (r#"{"systems": ["Supply"]}"#, 0),
    ];
    cases.into_iter().for_each(|(set, wanted)| assert_eq!(count(set), wanted, "{set}"));
}

#[test]
fn rules_narrow_the_check_and_ignore_rules_count_what_they_drop() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let mut check = |rules: Rules| {
        workspace.editor().change_rules("Rules", rules);
        workspace.settle();
        (
            workspace.clashes().len(),
            Ignore::ALL.map(|rule| workspace.clashes().dropped(rule)),
            workspace.work().is_complete(),
        )
    };
    assert_eq!(check(Rules::default()), (12, [0, 12, 0, 0, 0], true));
    assert_eq!(check(Rules { ignore: IgnoreRules::NONE, ..Rules::default() }), (24, [0; 5], true));
    let between =
        |a, b| Rules { rules: vec![Rule { sets: [a, b].map(Set::of_trade), ..Rule::default() }], ..Rules::default() };
    assert_eq!(check(between(Trade::Ducts, Trade::Structure)), (5, [0; 5], true));
    assert_eq!(check(between(Trade::Ducts, Trade::Other)), (0, [0; 5], false));
    let (_, [joined, _, fillers, ..], _) =
        check(Rules { limits: Limits { tolerance: 0.001, clearance: 0.01 }, ..Rules::default() });
    assert_eq!((joined >= workspace.building().network.joints.len(), fillers), (true, 4));
}

#[test]
fn thousands_of_coincident_elements_give_one_duplicate_each() {
    let workspace =
        typed(&format!(r#"{{"elements": [{}]}}"#, vec![r#"{"min": [0, 0, 0], "max": [1, 1, 1]}"#; 3000].join(",")));
    assert_eq!((workspace.clashes().count(Kind::Duplicate), workspace.work().is_complete()), (2999, false));
}
