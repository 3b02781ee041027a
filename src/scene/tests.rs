use super::{Highlight, Scene};
use crate::broad_phase::Method;
use crate::formats::generate::Hospital;
use crate::geometry::Vec3;
use crate::model::rules::{Ignore, IgnoreRules, Rule, Rules, Set};
use crate::model::{Edit, Pair, Trade, pair};
use crate::narrow_phase::{Kind, Limits, verdict};
use crate::testing::*;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

fn kinds(scene: &Scene) -> BTreeMap<Pair, Kind> {
    scene.clashes().iter().map(|(pair, clash)| (pair, clash.kind())).collect()
}

#[test]
fn the_incremental_result_equals_brute_force_after_moves_additions_and_removals() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut workspace = typed(r#"{"clearance": 0.1}"#);
    for _ in 0..250 {
        let (count, scene) = (workspace.scene.building().elements.len() as u32, &mut workspace.scene);
        let id = random.u32(..count.max(1));
        match random.u8(..6) {
            _ if count < 30 => {
                let solid = random_hull(&mut random).moved(vector(&mut random) * 4.0);
                workspace.add_typed("Add", vec![("hull".into(), Default::default(), solid)]);
            }
            0 => scene.request([(id, Edit { removed: !scene.edit(id).removed, ..scene.edit(id) })]),
            1 => scene
                .request([(id, scene.edit(id).turned(scene.building().element(id), turn(&mut random), Vec3::ZERO))]),
            _ => scene.request([(id, scene.edit(id).moved(vector(&mut random)))]),
        }
        let scene = &mut workspace.scene;
        // With no time to spare, the next change arrives while tests are still pending.
        scene.update(Duration::ZERO);
        if random.bool() {
            scene.settle();
            let present: Vec<u32> = scene.building().ids().filter(|&id| !scene.edit(id).removed).collect();
            let all = present.iter().flat_map(|&a| present.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
            let test = |[a, b]: Pair| {
                Some(([a, b], verdict(&scene.solid(a), &scene.solid(b), true, scene.rules().limits)?.kind))
            };
            assert_eq!(kinds(scene), all.filter_map(test).collect());
        }
    }
}

#[test]
fn every_broad_phase_finds_exactly_the_planted_clashes() {
    let (folder, hospital) = (tempfile::tempdir().unwrap(), Hospital::new(3000, 1, &Default::default()));
    let mut workspace = open(&hospital.write(folder.path()).unwrap());
    let planted: BTreeSet<Pair> =
        hospital.planted.iter().map(|clash| pair(id(&workspace, &clash.a), id(&workspace, &clash.b))).collect();
    assert_eq!((workspace.scene.building().elements.len(), planted.len() > 3), (3000, true));
    for method in Method::ALL {
        workspace.scene.set_method(method);
        workspace.scene.settle();
        assert_eq!(kinds(&workspace.scene).into_keys().collect::<BTreeSet<_>>(), planted, "{method:?}");
    }
}

#[test]
fn an_element_is_pending_until_its_tests_are_done() {
    let mut workspace = typed(SIX);
    let (pipe, duct) = (id(&workspace, "P1"), id(&workspace, "D1"));
    let scene = &mut workspace.scene;
    assert_eq!([scene.highlight(pipe), scene.highlight(duct)], [Highlight::None, Highlight::Hard]);
    scene.request([(pipe, Edit::NONE.moved(Vec3::NEG_Z * 0.3))]);
    scene.update(Duration::ZERO);
    assert!(scene.is_pending() && scene.highlight(pipe) != Highlight::None);
    scene.settle();
    assert_eq!((scene.clashes().of(pipe).count(), scene.stats().candidates), (2, 2));
}

#[test]
fn sets_select_by_every_field() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&[write(folder.path(), "void.ifc", VOID)]);
    let count = |json: &str| {
        serde_json::from_str::<Set>(json)
            .unwrap()
            .members(workspace.scene.building())
            .iter()
            .filter(|&&member| member)
            .count()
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
        workspace.scene.set_rules(rules);
        workspace.settle();
        (
            workspace.scene.clashes().len(),
            Ignore::ALL.map(|rule| workspace.scene.clashes().dropped(rule)),
            workspace.is_complete(),
        )
    };
    assert_eq!(check(Rules::default()), (12, [0, 12, 0, 0], true));
    assert_eq!(check(Rules { ignore: IgnoreRules::NONE, ..Rules::default() }), (24, [0; 4], true));
    let between =
        |a, b| Rules { rules: vec![Rule { sets: [a, b].map(Set::of_trade), ..Rule::default() }], ..Rules::default() };
    assert_eq!(check(between(Trade::Ducts, Trade::Structure)), (5, [0; 4], true));
    assert_eq!(check(between(Trade::Ducts, Trade::Other)), (0, [0; 4], false));
    let (_, [joined, _, fillers, _], _) =
        check(Rules { limits: Limits { tolerance: 0.001, clearance: 0.01 }, ..Rules::default() });
    assert_eq!((joined >= workspace.scene.building().joints.all.len(), fillers), (true, 4));
}

#[test]
fn thousands_of_coincident_elements_give_one_duplicate_each() {
    let workspace =
        typed(&format!(r#"{{"elements": [{}]}}"#, vec![r#"{"min": [0, 0, 0], "max": [1, 1, 1]}"#; 3000].join(",")));
    assert_eq!((workspace.scene.clashes().count(Kind::Duplicate), workspace.is_complete()), (2999, false));
}
