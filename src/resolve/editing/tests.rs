use super::{Freedom, Held, Line, Size, Stretch, bow, go_on, offset, resize};
use crate::broad_phase::Method;
use crate::geometry::Vec3;
use crate::model::{ElementId, Pair, PartKind, Placement, Profile, Role};
use crate::narrow_phase::{Kind, measure};
use crate::resolve::{Cause, Mode, Plan, opened_joints};
use crate::scene::{Clashes, Layout, Scene};
use crate::testing::*;
use crate::workspace::Workspace;
use fastrand::Rng;
use std::collections::BTreeSet;

const HELD: Freedom = Freedom { in_line: false, terminals: false, open_ends: true };

fn pairs(clashes: &Clashes) -> BTreeSet<Pair> {
    clashes.iter().map(|(pair, _)| pair).collect()
}

fn random_plan(layout: &Layout, random: &mut Rng) -> Option<Plan> {
    let is_long_straight = |&id: &ElementId| {
        layout.building.element(id).role == Role::Straight && layout.solid(id).obb.half.max_element() > 0.5
    };
    // Half of the picks are of new parts, so that fixes are edited again and laid over each other.
    let wants_part = random.bool();
    let id = random.choice(Vec::from_iter(
        layout.present().filter(is_long_straight).filter(|&id| layout.building.is_part(id) == wants_part),
    ))?;
    let mut stretch = Stretch::of(layout, id, &[])?;
    stretch.ends = stretch.ends.map(|end| end + stretch.axis() * (random.f64() - 0.5) * 0.2);
    let line = Line::of(layout, id)?;
    if line.is_duct(layout) && random.usize(..3) == 0 {
        let size = [Size::Width, Size::Height][random.usize(..2)](0.05 * f64::from(random.u8(3..12)));
        return Some(resize(layout, &stretch, size, [Held::Top, Held::Bottom][random.usize(..2)], HELD));
    }
    let by = line.sides()[random.usize(..2)] * (random.f64() - 0.5);
    Some(offset(layout, &stretch, &[], by, [None, Some(30.0), Some(45.0), Some(90.0)][random.usize(..4)], HELD))
}

fn assert_joints_are_shut_and_match(layout: &Layout) {
    assert!(opened_joints(layout, layout.present()).is_empty());
    for (id, part) in layout.present().filter_map(|id| Some((id, layout.part(id)?))) {
        assert!(layout.solid(id).shape.mesh().is_closed(), "{part:?}");
        for (_, joint) in layout.joints_of(id) {
            let other = joint.other(id);
            assert!(measure(layout.solid(id), layout.solid(other), Kind::Clearance).size() < 0.002, "the shapes meet");
            if joint.on_side {
                continue;
            }
            let point = layout.point(id, joint.point_on(id));
            let own = part.ports.into_iter().find(|port| port.center.distance(point) < 0.001).unwrap();
            let theirs = match (layout.part(other), layout.edit(other).spine(layout.building.element(other))) {
                (Some(part), _) => {
                    part.ports.into_iter().find(|port| port.center.distance(point) < 0.001).unwrap().profile
                }
                (None, Some(spine)) => Profile::of(layout.solid(other), spine.axis()).0,
                (None, None) => Line::of(layout, id).unwrap().original_profile(layout),
            };
            assert!(own.profile.matches(&theirs), "{own:?} {theirs:?}");
        }
        let origin = layout.building.origin(id);
        if layout.building.element(id).host.is_none() {
            assert_eq!(layout.riders(id).count(), layout.building.riders(origin).len(), "insulation follows");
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
fn random_offsets_and_resizes_keep_every_joint_and_survive_saving_exporting_and_undoing() {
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
        let mut made = 0;
        for _ in 0..50 {
            let Some(plan) = random_plan(workspace.layout(), &mut random).filter(|plan| !plan.changes_nothing()) else {
                continue;
            };
            let mut editor = workspace.editor();
            editor.preview_plan(&plan);
            editor.propose_plan("Offset", &plan);
            made += 1;
            workspace.settle();
            assert_joints_are_shut_and_match(workspace.layout());
        }
        assert!(made > 20, "{made}");
        assert_eq!(connections(workspace.layout()), connections_before);
        let mut fresh = Scene::new(workspace.layout().clone(), Method::Brute);
        fresh.settle();
        assert_eq!(pairs(fresh.clashes()), pairs(workspace.clashes()));

        let path = folder.path().join("job.plenum");
        workspace.save(&path).unwrap();
        let reopened = open(&[path]);
        assert_eq!(clash_names(&reopened), clash_names(&workspace));
        assert_eq!(reopened.ledger().last_number, workspace.ledger().last_number);
        assert_joints_are_shut_and_match(reopened.layout());
        let exported = open(&workspace.export_ifc(&folder.path().join("out")).unwrap());
        assert_eq!(exported.layout().present_count(), workspace.layout().present_count());
        assert_eq!(connections(exported.layout()), connections_before);
        assert_eq!(clash_names(&exported), clash_names(&workspace));

        for _ in 0..made {
            workspace.editor().undo();
        }
        workspace.settle();
        assert_eq!(pairs(workspace.clashes()), clashes_before);
        assert!(workspace.work().changes().is_empty());
        assert_eq!(workspace.ledger().open_count(), clashes_before.len());
    }
}

fn pulled(workspace: &mut Workspace, id: ElementId, by: Vec3, angle: Option<f64>) -> Vec<ElementId> {
    let layout = workspace.layout();
    let stretch = Stretch::of(layout, id, &layout.clashing_with(id)).unwrap();
    let plan = offset(layout, &stretch, &[], by, angle, HELD);
    let parts = workspace.editor().propose_plan("Offset", &plan);
    workspace.settle();
    parts
}

#[test]
fn an_offset_has_the_chosen_angle_and_pulling_it_back_brings_back_the_straight() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[beam_at(6.0, 3.3)]))]);
    let duct = id(&workspace, "duct");
    let parts = pulled(&mut workspace, duct, Vec3::NEG_Z * 0.5, Some(45.0));
    let elbows =
        parts.iter().map(|&id| workspace.layout().part(id).unwrap()).filter(|part| part.kind == PartKind::Elbow);
    let figures: Vec<_> =
        elbows.map(|part| [part.angle().to_degrees().round(), (part.radius() * 1000.0).round()]).collect();
    assert_eq!(figures, [[45.0, 600.0]; 4]);
    assert_eq!(workspace.clashes().len(), 0);

    assert!(pulled(&mut workspace, parts[4], Vec3::Z * 0.5, None).is_empty());
    assert!(workspace.work().proposals.is_empty() && workspace.layout().is_present(duct));
    assert_eq!(workspace.ledger().open_count(), 1);
}

#[test]
fn a_resize_keeps_the_equivalent_diameter_and_the_held_face() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[]))]);
    let layout = workspace.layout();
    let stretch = Stretch::of(layout, id(&workspace, "duct"), &[]).unwrap();
    for (held, levels) in [(Held::Bottom, [3.1, 3.35]), (Held::Top, [3.25, 3.5])] {
        let parts = resize(layout, &stretch, Size::Height(0.25), held, HELD).refit.parts;
        assert_eq!(
            Vec::from_iter(parts.iter().map(|new| new.part.kind == PartKind::Transition)),
            [false, true, false, true, false]
        );
        assert_near(parts[2].part.ports[0].profile.width, 0.7, 1e-9);
        let bounds = parts[2].solid.tight_bounds();
        assert_near((bounds.min.z - levels[0]).abs() + (bounds.max.z - levels[1]).abs(), 0.0, 1e-6);
    }
    assert_eq!(resize(layout, &stretch, Size::Height(0.15), Held::Top, HELD).limit.unwrap().cause, Cause::TooFlat);
}

#[test]
fn parallel_runs_are_offset_together_and_a_held_move_can_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let layout = workspace.layout().clone();
    let level = |name: &str| {
        layout
            .present()
            .find(|&id| layout.building.label(id).starts_with(name) && layout.solid(id).obb.half.max_element() > 2.0)
            .unwrap()
    };
    let pipes = [level("Heating flow"), level("Heating return")];
    let plan = offset(&layout, &Stretch::of(&layout, pipes[0], &[]).unwrap(), &pipes, Vec3::NEG_Y * 0.4, None, HELD);
    assert_eq!(plan.refit.bare_parts().filter(|part| part.is_bend()).count(), 8);
    let parts = workspace.editor().propose_plan("Offset", &plan);
    workspace.settle();
    assert!(pairs(workspace.clashes()).iter().all(|pair| !pair.iter().all(|id| parts.contains(id))));

    let workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[beam_at(6.0, 3.3)]))]);
    let duct = [id(&workspace, "duct")];
    assert!(Plan::whole(workspace.layout(), &duct, Vec3::NEG_Z * 0.3, Mode::Connected).is_err());
    assert_eq!(
        go_on(workspace.layout(), &duct, Vec3::NEG_Z * 0.3, HELD)
            .refit
            .bare_parts()
            .filter(|part| part.is_bend())
            .count(),
        4
    );
}

#[test]
fn a_flexible_duct_bends_by_its_middle_and_its_ends_stay() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let duct = id(&workspace, "Flexible duct");
    let before = workspace.layout().solid(duct).tight_bounds();
    assert_eq!(bow(workspace.layout(), duct, Vec3::X).limit.unwrap().cause, Cause::OverBent);
    let plan = bow(workspace.layout(), duct, Vec3::X * 0.05);
    workspace.editor().propose_plan("Bend", &plan);
    let path = folder.path().join("job.plenum");
    workspace.save(&path).unwrap();
    let exported = open(&workspace.export_ifc(&folder.path().join("out")).unwrap());
    for bent in [&workspace, &open(&[path]), &exported] {
        let after = bent.layout().solid(id(bent, "Flexible duct")).tight_bounds();
        assert_near(after.max.x - before.max.x, 0.05, 0.005);
        assert_near(after.min.x, before.min.x, 0.001);
    }
    assert!(opened_joints(workspace.layout(), [duct]).is_empty());
}
