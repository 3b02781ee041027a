use super::hole::Objection;
use super::{DEFAULT_REACH, FixKind, FixRequest, Ranking, Validator, rank};
use crate::formats::generate::Hospital;
use crate::geometry::{Aabb, Obb, Vec3};
use crate::model::rules::{Rule, Rules, Set};
use crate::model::{ElementId, Nature, Trade, pair};
use crate::resolve::batch::advise;
use crate::resolve::constraints::breach_of_move;
use crate::resolve::editing::go_on;
use crate::resolve::{Cause, MayMove, Mode, Plan, opened_joints, targets};
use crate::testing::*;
use crate::workspace::Workspace;
use std::sync::atomic::AtomicBool;

type Block = (&'static str, &'static str, [f64; 3], [f64; 3]);

fn ceiling(top: f64) -> Block {
    ("IFCCOVERING", "ceiling", [0.0, -4.0, top - 0.02], [12.0, 8.0, 0.02])
}

fn opened(model: String) -> Workspace {
    let folder = tempfile::tempdir().unwrap();
    open(&[write(folder.path(), "a.ifc", model)])
}

fn ranking_of(workspace: &Workspace, element: ElementId, reach: f64) -> Ranking {
    let layout = workspace.layout();
    let clashes = targets(layout, element).into_iter().map(|other| pair(element, other)).collect();
    rank(layout, &FixRequest::new(element, clashes, Mode::Connected, reach), &AtomicBool::new(false))
}

fn ranking(workspace: &Workspace, name: &str) -> Ranking {
    ranking_of(workspace, id(workspace, name), 2.0)
}

fn causes(ranking: &Ranking) -> Vec<Cause> {
    ranking.reasons.iter().map(|limit| limit.cause).collect()
}

#[test]
fn a_held_duct_dips_once_under_two_beams_and_keeps_the_gap_at_any_heading() {
    let model = held_duct(&[beam_at(5.0, 3.3), beam_at(6.5, 3.2), ceiling(2.5)]);
    for model in [surveyed(&model), model] {
        let mut workspace = opened(model);
        let best = ranking(&workspace, "duct").fixes.remove(0);
        assert_eq!((best.kind, best.fittings, best.cleared.len()), (FixKind::Offset, 4, 2));
        assert_near(best.plan.by.z, -0.325, 1e-6);
        assert_near(best.gap.unwrap(), 0.025, 1e-4);
        workspace.editor().propose_plan("Fix", &best.plan);
        workspace.settle();
        assert_eq!(workspace.clashes().len(), 0);
    }
}

#[test]
fn a_duct_is_flattened_where_the_void_is_too_low_and_never_leaves_it() {
    let best = ranking(&opened(held_duct(&[beam_at(6.0, 3.2), ceiling(2.88)])), "duct").fixes.remove(0);
    let FixKind::Resize(profile) = best.kind else { panic!("{best:?}") };
    assert!(profile.size().abs_diff_eq([0.7, 0.25].into(), 1e-9) && best.underside > 2.9, "{best:?}");

    let none = ranking(&opened(held_duct(&[beam_at(6.0, 2.9), ceiling(2.88)])), "duct");
    assert!(none.fixes.is_empty() && causes(&none).contains(&Cause::Jumps), "{none:?}");
    assert!(matches!(none.hole.unwrap().objection, Some(Objection::TooLarge(_))));
}

#[test]
fn with_no_ceiling_the_headroom_is_kept_and_that_is_a_setting() {
    let mut workspace = opened(held_duct(&[beam_at(6.0, 2.2)]));
    assert!(causes(&ranking(&workspace, "duct")).contains(&Cause::Headroom));
    let mut rules = workspace.layout().rules().clone();
    rules.fixes.headroom = 1.7;
    workspace.editor().change_rules("Limits", rules);
    assert_near(ranking(&workspace, "duct").fixes[0].underside, 1.775, 1e-6);
}

#[test]
fn a_fix_avoids_what_no_rule_checks() {
    let light = ("IFCLIGHTFIXTURE", "light", [5.0, -0.5, 2.9], [2.0, 1.4, 0.1]);
    let mut workspace = opened(held_duct(&[beam_at(6.0, 3.3), light, ceiling(2.88)]));
    let rule = Rule { sets: [Trade::Ducts, Trade::Structure].map(Set::of_trade), ..Rule::default() };
    workspace.editor().change_rules("Rules", Rules { rules: vec![rule], ..Rules::default() });
    let fixes = ranking(&workspace, "duct").fixes;
    assert!(!fixes.is_empty() && fixes.iter().all(|fix| fix.underside > 3.0), "{fixes:?}");
}

#[test]
fn a_plain_move_neither_jumps_through_the_ceiling_nor_deepens_a_clash_that_stays() {
    let duct = ("IFCDUCTSEGMENT", "duct", [1.0, 0.0, 3.1], [10.0, 0.4, 0.4]);
    let moves = |others: &[Block]| -> Vec<Vec3> {
        let workspace = opened(model_of(&[&[duct, beam_at(6.0, 3.3)], others].concat()));
        let duct = id(&workspace, "duct");
        let fix_request = FixRequest::new(duct, vec![pair(duct, id(&workspace, "beam"))], Mode::Connected, 0.8);
        let fixes = rank(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes;
        fixes.iter().filter(|fix| fix.is_plain && fix.is_complete()).map(|fix| fix.plan.by).collect()
    };
    assert!(!moves(&[]).is_empty());
    assert_eq!(moves(&[ceiling(3.05)]), []);
    assert_eq!(moves(&[("IFCBEAM", "lower", [3.0, -4.0, 2.0], [0.9, 8.0, 1.145])]), []);
}

#[test]
fn the_smaller_service_gives_way_unless_it_is_a_drain() {
    let crossing = [
        ("IFCPIPESEGMENT", "pipe", [6.0, -3.0, 3.4], [0.08, 6.0, 0.08]),
        ("IFCPUMP", "first pump", [6.0, -3.3, 3.4], [0.08, 0.3, 0.08]),
        ("IFCPUMP", "last pump", [6.0, 3.0, 3.4], [0.08, 0.3, 0.08]),
    ];
    let model = held_duct(&crossing);
    let workspace = opened(model.clone());
    let fixes = ranking(&workspace, "duct").fixes;
    assert_eq!(fixes[0].element, id(&workspace, "pipe"));
    assert!(fixes.iter().all(|fix| fix.is_out_of_turn == (fix.element == id(&workspace, "duct"))));

    let system = "#90=IFCSYSTEM('0System000000000000000',$,'Rainwater 1',$,$);#91=IFCRELASSIGNSTOGROUP('0Group0000000000000000',$,$,$,(#157),$,#90);";
    let workspace = opened(model.replace("#100=", &format!("{system}#100=")));
    let fixes = ranking(&workspace, "pipe").fixes;
    assert!(!fixes.is_empty() && fixes.iter().all(|fix| fix.element == id(&workspace, "duct") && !fix.is_out_of_turn));
}

#[test]
fn a_penetration_travels_along_its_wall_and_no_elbow_stands_in_one() {
    let wall = ("IFCWALL", "wall", [6.5, -4.0, 0.0], [0.2, 8.0, 4.0]);
    let mut workspace = opened(held_duct(&[beam_at(6.0, 3.3), wall]));
    let best = ranking(&workspace, "duct").fixes.remove(0);
    assert_eq!(best.cleared.len(), 1);
    workspace.editor().propose_plan("Fix", &best.plan);
    workspace.settle();
    let found: Vec<_> = workspace
        .clashes()
        .iter()
        .map(|([_, part], clash)| (clash.nature(), workspace.layout().part(part).unwrap().is_bend()))
        .collect();
    assert_eq!(found, [(Nature::Penetration, false)]);
}

#[test]
fn every_conflict_of_the_demo_outside_its_corridor_has_a_fix_that_a_fresh_check_confirms() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&Hospital::demo().write(folder.path()).unwrap());
    let mut kinds = Vec::new();
    // The corridor's runs fit only if they are planned together.
    let conflicts = |workspace: &Workspace| {
        let all = workspace.clashes().iter().filter(|(_, clash)| clash.nature() == Nature::Conflict);
        let mut pairs = Vec::from_iter(all.map(|(pair, _)| pair));
        pairs.retain(|pair| !pair.iter().any(|&id| workspace.building().label(id).starts_with("Corridor")));
        pairs
    };
    while let Some(&first) = conflicts(&workspace).iter().min() {
        let before = conflicts(&workspace).len();
        let found = ranking_of(&workspace, workspace.building().movable_first(first)[0], DEFAULT_REACH);
        let best = found.fixes.first().unwrap_or_else(|| panic!("{found:?}"));
        workspace.editor().propose_plan("Fix", &best.plan);
        workspace.settle();
        assert_eq!(conflicts(&workspace).len(), before - best.cleared.len());
        kinds.push(best.kind.name());
    }
    assert!(["move", "offset", "resize"].iter().all(|kind| kinds.contains(kind)), "{kinds:?}");
    assert!(workspace.clashes().iter().any(|(_, clash)| clash.nature() == Nature::Penetration));
}

#[test]
fn a_plan_that_leaves_a_joined_element_behind_is_not_harmless() {
    let workspace = opened(held_duct(&[]));
    let duct = id(&workspace, "duct");
    let torn = Plan::whole(workspace.layout(), &[duct], Vec3::Z * -0.5, Mode::Rigid).unwrap();
    let violations = Validator::new(workspace.layout())
        .of(&torn)
        .violations
        .iter()
        .map(|violation| violation.limit.cause)
        .collect::<Vec<_>>();
    assert_eq!(violations, [Cause::Unjoined; 2]);
}

#[test]
fn a_second_dip_joins_the_first_and_adds_no_fitting() {
    let mut workspace = opened(held_duct(&[beam_at(4.0, 3.2), beam_at(7.5, 3.3)]));
    let duct = id(&workspace, "duct");
    let first = FixRequest::new(duct, vec![pair(duct, id(&workspace, "beam"))], Mode::Connected, 1.0);
    let fix = rank(workspace.layout(), &first, &AtomicBool::new(false)).fixes.remove(0);
    workspace.editor().propose_plan("Fix", &fix.plan);
    workspace.settle();
    let ([_, piece], _) = workspace.clashes().iter().next().unwrap();
    let second = ranking_of(&workspace, piece, 1.0).fixes.remove(0);
    assert_eq!((second.fittings, second.fittings_saved), (0, 0));
    assert_near(second.plan.by.distance(fix.plan.by), 0.0, 1e-9);
}

#[test]
fn a_drop_that_would_get_too_short_pushes_on_what_hangs_from_it() {
    let run = [
        ("IFCDUCTSEGMENT", "duct", [1.0, 0.0, 3.1], [2.0, 0.4, 0.4]),
        ("IFCDUCTFITTING", "upper elbow", [3.0, 0.0, 3.1], [0.4, 0.4, 0.4]),
        ("IFCDUCTSEGMENT", "drop", [3.0, 0.0, 2.6], [0.4, 0.4, 0.5]),
        ("IFCDUCTFITTING", "cap", [3.0, 0.0, 2.5], [0.4, 0.4, 0.1]),
    ];
    let workspace = opened(model_of(&run));
    let layout = workspace.layout();
    let plan = go_on(layout, &[id(&workspace, "upper elbow")], Vec3::Z * -0.6, None, MayMove::of(layout, false));
    let (after, _) = plan.carried_out(layout);
    assert_near(after.edit(id(&workspace, "cap")).offset.z, -0.125, 1e-9);
    assert!(opened_joints(&after, after.present()).is_empty());
}

#[test]
fn no_fix_pulls_a_pipe_out_of_its_wall_or_pushes_one_in() {
    let entries = [
        boxed("wall", "Wall", [0.0, -0.1, 0.0], [6.0, 0.1, 3.0]),
        piped("laid", 0.02, [0.5, 0.0, 1.0], [2.0, 0.0, 1.0]),
        piped("half out", 0.02, [0.5, 0.1, 2.0], [2.0, 0.1, 2.0]),
    ];
    let workspace = typed(&scene_of("", &entries));
    let violations = |name: &str, by: Vec3| -> Vec<Cause> {
        let plan = Plan::furthest(workspace.layout(), &[id(&workspace, name)], by, Mode::Rigid);
        Validator::new(workspace.layout()).of(&plan).violations.iter().map(|violation| violation.limit.cause).collect()
    };
    assert_eq!(violations("laid", Vec3::Y * 0.3), [Cause::Unburies]);
    assert_eq!(violations("half out", Vec3::Y * -0.1), [Cause::Deeper]);
    assert_eq!([violations("laid", Vec3::Z * 0.3), violations("half out", Vec3::Y * 0.1)], [[], []]);
}

#[test]
fn a_drop_whose_top_is_in_a_beam_is_shortened_by_lowering_its_elbow() {
    let workspace = opened(model_of(&[
        ("IFCAIRTERMINAL", "register", [5.85, -0.15, 2.1], [0.6, 0.6, 0.1]),
        ("IFCDUCTSEGMENT", "drop", [6.0, 0.0, 2.2], [0.3, 0.3, 1.3]),
        ("IFCDUCTFITTING", "elbow", [6.0, 0.0, 3.5], [0.3, 0.3, 0.3]),
        ("IFCDUCTSEGMENT", "branch", [6.3, 0.0, 3.5], [5.0, 0.3, 0.3]),
        ("IFCFAN", "fan", [11.3, 0.0, 3.5], [0.5, 0.3, 0.3]),
        ("IFCBEAM", "beam", [4.5, -4.0, 3.4], [3.3, 8.0, 0.6]),
    ]));
    let [drop, beam] = ["drop", "beam"].map(|name| id(&workspace, name));
    let fix_request = FixRequest::new(drop, vec![pair(drop, beam)], Mode::Connected, 1.0);
    let best = advise(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes.remove(0);
    assert!(best.is_complete() && best.plan.by.z < -0.4, "{best:?}");
}

#[test]
fn a_stretch_may_slide_through_a_wall_only_along_a_run_that_passes_through_that() {
    let across = ("IFCWALL", "across", [6.5, -4.0, 0.0], [0.2, 8.0, 4.0]);
    let beside = ("IFCWALL", "beside", [0.0, 0.5, 0.0], [6.5, 0.1, 4.0]);
    let beyond = ("IFCWALL", "beyond", [11.6, -4.0, 0.0], [0.1, 8.0, 4.0]);
    let workspace = opened(held_duct(&[across, beside, beyond]));
    let jumped = |x: f64, by: Vec3| {
        let stretch = Obb::aligned(Aabb::around(Vec3::new(x, 0.2, 3.3), Vec3::splat(0.2)));
        breach_of_move(workspace.layout(), id(&workspace, "duct"), &stretch, by).map(|limit| limit.element)
    };
    assert_eq!(jumped(6.2, Vec3::new(0.8, 0.0, -0.3)), None);
    assert_eq!(jumped(6.2, Vec3::new(0.8, -0.5, 0.0)), Some(id(&workspace, "across")));
    assert_eq!(jumped(6.2, Vec3::Y * 0.8), Some(id(&workspace, "beside")));
    assert_eq!(jumped(10.8, Vec3::X), Some(id(&workspace, "beyond")));
}

#[test]
fn a_short_dip_is_drawn_out_under_a_joist_that_runs_on_far_beyond_it() {
    let joist = ("IFCBEAM", "joist", [4.6, -1.0, 3.3], [4.4, 2.4, 0.7]);
    let mut workspace = opened(held_duct(&[beam_at(2.8, 3.3), joist, ceiling(2.5)]));
    let [duct, beam, joist] = ["duct", "beam", "joist"].map(|name| id(&workspace, name));
    let first = FixRequest::new(duct, vec![pair(duct, beam)], Mode::Connected, 1.0);
    let dip = rank(workspace.layout(), &first, &AtomicBool::new(false)).fixes.remove(0);
    workspace.editor().propose_plan("Dip", &dip.plan);
    workspace.settle();
    let rest = targets(workspace.layout(), joist)[0];
    let best = ranking_of(&workspace, rest, 1.0).fixes.remove(0);
    workspace.editor().propose_plan("Longer", &best.plan);
    workspace.settle();
    let layout = workspace.layout();
    let bends = layout.present().filter(|&id| layout.part(id).is_some_and(|part| part.is_bend()));
    assert_eq!((workspace.clashes().len(), bends.count()), (0, 4));
}

#[test]
fn no_new_elbow_stands_in_a_beam_that_was_not_asked_about() {
    let other: Block = ("IFCBEAM", "other", [5.5, -4.0, 3.3], [0.6, 8.0, 0.7]);
    let workspace = opened(held_duct(&[beam_at(5.0, 3.3), other]));
    let [duct, beam] = ["duct", "beam"].map(|name| id(&workspace, name));
    let fix_request = FixRequest::new(duct, vec![pair(duct, beam)], Mode::Connected, 1.0);
    let fixes = rank(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes;
    assert!(!fixes.is_empty());
    for fix in fixes {
        let (after, mut parts) = fix.plan.carried_out(workspace.layout());
        parts.retain(|&id| after.building.element(id).role == crate::model::Role::Fitting);
        assert!(!parts.is_empty() && parts.iter().all(|&id| targets(&after, id).is_empty()));
    }
}
