//! Random edits of centrelines, laid over each other.

use super::tests::HELD;
use super::*;
use crate::broad_phase::Method;
use crate::model::{ElementId, FixLimits, Pair, Part, PartKind, Placement, Profile, Role, Size, Trade, pair};
use crate::narrow_phase::{Kind, measure};
use crate::resolve::fixes::{FixRequest, rank};
use crate::resolve::{Mode, Plan, opened_joints, targets};
use crate::scene::{Clashes, Layout, Scene};
use crate::testing::*;
use crate::workspace::Workspace;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

const KINDS_OF_EDIT: usize = 7;

fn pairs(clashes: &Clashes) -> BTreeSet<Pair> {
    clashes.iter().map(|(pair, _)| pair).collect()
}

/// The conflicts that a check from nothing finds.
fn fresh_conflicts(layout: &Layout) -> BTreeSet<Pair> {
    let mut fresh = Scene::new(layout.clone(), Method::Brute);
    fresh.settle();
    let conflicts = fresh.clashes().iter().filter(|(_, clash)| clash.nature().needs_mending());
    conflicts.map(|(pair, _)| pair).collect()
}

/// Half of the picks are of new parts, so that fixes are edited again and laid over each other.
fn random_element(layout: &Layout, random: &mut Rng, role: Role) -> Option<ElementId> {
    let wants_part = random.bool();
    let fits = |&id: &ElementId| {
        let is_long = layout.solid(id).obb.half.max_element() > 0.5;
        layout.building.element(id).role == role
            && layout.building.is_part(id) == wants_part
            && (is_long || role != Role::Straight)
    };
    random.choice(Vec::from_iter(layout.present().filter(fits)))
}

fn random_plan(layout: &Layout, random: &mut Rng, kind: usize) -> Option<Plan> {
    let id = random_element(layout, random, Role::Straight)?;
    let mut stretch = Stretch::of(layout, id, &[])?;
    stretch.ends = stretch.ends.map(|end| end + stretch.axis() * (random.f64() - 0.5) * 0.2);
    let leg = stretch.leg(layout)?;
    let by = leg.sides()[random.usize(..2)] * (random.f64() - 0.5);
    let angle = [None, Some(45.0), Some(90.0)][random.usize(..3)];
    Some(match kind {
        0 => offset(layout, &stretch, &[], by, angle, HELD),
        1 => go_on(layout, &[id], by, angle, HELD),
        2 => go_on(layout, &[random_element(layout, random, Role::Fitting)?], by, angle, HELD),
        3 => remove_corner(layout, random_element(layout, random, Role::Fitting)?, HELD),
        4 => {
            let scope = if random.bool() { Scope::Stretch(&stretch) } else { Scope::Runs(&[id]) };
            let height = Height::World(Face::Top.level_of(&leg) + random.f64() - 0.7);
            level(layout, scope, Face::Top, height, angle, HELD).plan
        }
        5 => {
            let aside = by.normalize() * (0.5 + random.f64());
            let sketch = [(0.15, 0.0), (0.35, 1.0), (0.65, 1.0), (0.85, 0.0)];
            redraw(layout, id, &sketch.map(|(along, out)| leg.point(along * leg.length) + aside * out), HELD)
        }
        _ => {
            let size = [Size::Width, Size::Height][random.usize(..2)](0.05 * f64::from(random.u8(3..12)));
            let held = [Held::Top, Held::Bottom][random.usize(..2)];
            [resize, resize_run][random.usize(..2)](layout, &stretch, size, held, HELD)
        }
    })
}

fn assert_fittings_are_stock(layout: &Layout) {
    let limits = &layout.rules().fixes;
    for (id, part) in layout.present().filter_map(|id| Some((id, layout.part(id)?))) {
        let element = layout.building.element(id);
        if !part.is_bend() || element.host.is_some() {
            continue;
        }

        let mut angles = if element.trade == Trade::Pipes { &limits.pipe_angles } else { &limits.duct_angles }.clone();
        if element.trade == Trade::Ducts && part.ports[0].profile.is_circle() {
            angles.push(FixLimits::FLATTEST_ELBOW);
        }

        assert!(angles.iter().any(|stock| (stock - part.angle().to_degrees()).abs() <= 0.5), "{part:?}");
        if part.kind == PartKind::Elbow && element.trade == Trade::Ducts {
            let ratio = part.radius() / part.ports[0].depth(part.inward());
            assert!(
                [limits.bend_radius, limits.short_radius].iter().any(|stock| (stock - ratio).abs() < 0.01),
                "{part:?}"
            );
        }
    }
}

/// Each suggestion for a random conflict clears what it says, and makes nothing.
fn assert_claims_hold(layout: &Layout, random: &mut Rng) -> usize {
    let is_mover =
        |&id: &ElementId| layout.building.element(id).role == Role::Straight && !targets(layout, id).is_empty();
    let Some(element) = random.choice(Vec::from_iter(layout.present().filter(is_mover))) else { return 0 };
    let clashes = targets(layout, element).into_iter().map(|other| pair(element, other)).collect();
    let fixes = rank(layout, &FixRequest::new(element, clashes, Mode::Connected, 1.0), &AtomicBool::new(false)).fixes;
    let before = fresh_conflicts(layout);
    for fix in &fixes {
        let (after, _) = fix.plan.carried_out(layout);
        assert_joints_are_shut_and_match(&after);
        assert_fittings_are_stock(&after);
        let now = fresh_conflicts(&after);
        let origins =
            |clashes: &[Pair]| BTreeSet::from_iter(clashes.iter().map(|&clash| layout.building.origins(clash)));
        let staying = origins(&Vec::from_iter(before.iter().copied().filter(|clash| !fix.cleared.contains(clash))));
        assert!(now.iter().all(|&clash| staying.contains(&after.building.origins(clash))), "{fix:?}");
    }

    fixes.len()
}

fn assert_any_fix_can_be_withdrawn(workspace: &mut Workspace) {
    let numbers = Vec::from_iter(workspace.work().proposals.iter().map(|proposal| proposal.number));
    let joined = connections(workspace.layout());
    assert!(numbers.len() > 1);
    for &number in &numbers {
        let going = workspace.work().proposals.with_dependents(&[number]).len();
        workspace.editor().withdraw("Withdraw", &[number]);
        assert_eq!(workspace.work().proposals.iter().count(), numbers.len() - going);
        assert_joints_are_shut_and_match(workspace.layout());
        assert_eq!(connections(workspace.layout()), joined);
        workspace.editor().undo();
    }

    workspace.settle();
}

fn assert_joints_are_shut_and_match(layout: &Layout) {
    assert_eq!(opened_joints(layout, layout.present()), []);
    for (id, part) in layout.present().filter_map(|id| Some((id, layout.part(id)?))) {
        assert!(layout.solid(id).shape.mesh().is_closed(), "{part:?}");
        for (_, joint) in layout.intact_joints(id) {
            let other = joint.other(id);
            let gap = measure(layout.solid(id), layout.solid(other), Kind::Clearance).size();
            assert!(gap < 0.002, "{part:?} is {gap} from {}", layout.building.label(other));
            if joint.on_side || layout.building.element(other).role == Role::Flexible {
                continue;
            }
            let point = layout.point(id, joint.point_on(id));
            let port_of = |part: Part| {
                let port = part.ports.into_iter().find(|port| port.center.distance(point) < 0.001);
                port.unwrap_or_else(|| panic!("{part:?} has no port at {point}"))
            };
            let own = port_of(part);
            let theirs = match (layout.part(other), layout.edit(other).spine(layout.building.element(other))) {
                (Some(part), _) => port_of(part).profile,
                (None, Some(spine)) => Profile::of(layout.solid(other), spine.axis()).0,
                (None, None) => continue,
            };
            assert!(own.profile.matches(&theirs), "{own:?} {theirs:?}");
        }
        let origin = layout.building.origin(id);
        if layout.building.element(id).host.is_none() {
            assert_eq!(
                layout.insulation_on(id).count(),
                layout.building.insulation_on(origin).len(),
                "insulation follows"
            );
        }
    }
}

/// How many terminals and machines each of them is joined to.
fn connections(layout: &Layout) -> Vec<usize> {
    let is_equipment = |id: &ElementId| layout.building.element(*id).role == Role::Equipment;
    layout
        .present()
        .filter(is_equipment)
        .map(|id| joined_to(layout, id).into_iter().filter(is_equipment).count())
        .collect()
}

#[test]
fn random_edits_keep_every_joint_and_survive_saving_exporting_and_undoing() {
    let mut made = [0; KINDS_OF_EDIT];
    let mut suggestions = 0;
    for seed in 0..fuzz_rounds(3) as u64 {
        let folder = tempfile::tempdir().unwrap();
        let mut random = Rng::with_seed(seed);
        let mut workspace = demo(folder.path());
        for file in 0..5 {
            workspace.editor().place(file, Some(Placement { turn: 37.0 * seed as f64, ..Placement::default() }));
        }
        workspace.settle();
        let clashes_before = pairs(workspace.clashes());
        let connections_before = connections(workspace.layout());
        let made_before: usize = made.iter().sum();
        for round in 0..12 * KINDS_OF_EDIT {
            let kind = round % KINDS_OF_EDIT;
            let plan = random_plan(workspace.layout(), &mut random, kind);
            let Some(plan) = plan.filter(|plan| !plan.changes_nothing()) else { continue };
            let mut editor = workspace.editor();
            editor.preview_plan(&plan);
            editor.propose_plan("Edit", &plan);
            made[kind] += 1;
            workspace.settle();
            assert_joints_are_shut_and_match(workspace.layout());
            assert_fittings_are_stock(workspace.layout());
            if round % 12 == 0 {
                suggestions += assert_claims_hold(workspace.layout(), &mut random);
            }
        }

        assert_any_fix_can_be_withdrawn(&mut workspace);
        assert_eq!(connections(workspace.layout()), connections_before);
        let mut fresh = Scene::new(workspace.layout().clone(), Method::Brute);
        fresh.settle();
        assert_eq!(pairs(fresh.clashes()), pairs(workspace.clashes()));

        let path = folder.path().join("job.plenum");
        workspace.save(&path).unwrap();
        let mut reopened = open(&[path]);
        assert_eq!(clash_names(&reopened), clash_names(&workspace));
        assert_eq!(reopened.ledger().last_number, workspace.ledger().last_number);
        assert_joints_are_shut_and_match(reopened.layout());
        assert_any_fix_can_be_withdrawn(&mut reopened);
        let exported = open(&workspace.export_ifc(&folder.path().join("out")).unwrap());
        assert_eq!(exported.layout().present_count(), workspace.layout().present_count());
        assert_eq!(connections(exported.layout()), connections_before);
        assert_eq!(clash_names(&exported), clash_names(&workspace));

        for _ in made_before..made.iter().sum() {
            workspace.editor().undo();
        }
        workspace.settle();
        assert_eq!(pairs(workspace.clashes()), clashes_before);
        assert!(workspace.work().changes().is_empty());
        assert_eq!(workspace.ledger().open_count(), clashes_before.len());
    }

    assert!(made.iter().all(|&count| count > 0) && suggestions > 3, "{made:?} {suggestions}");
}
