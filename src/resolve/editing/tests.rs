use super::*;
use crate::geometry::Vec3;
use crate::model::network::Graph;
use crate::model::{ElementId, Nature, Part, PartKind, Size};
use crate::resolve::{Cause, MayMove, Mode, Plan, opened_joints};
use crate::testing::*;
use crate::workspace::Workspace;

pub(super) const HELD: MayMove = MayMove { equipment: false, terminals: false, open_ends: true };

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
    assert!(workspace.clashes().iter().all(|(pair, _)| !pair.iter().all(|id| parts.contains(id))));

    let workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[beam_at(6.0, 3.3)]))]);
    let duct = [id(&workspace, "duct")];
    assert!(Plan::whole(workspace.layout(), &duct, Vec3::NEG_Z * 0.3, Mode::Connected).is_err());
    assert_eq!(
        go_on(workspace.layout(), &duct, Vec3::NEG_Z * 0.3, None, HELD)
            .refit
            .bare_parts()
            .filter(|part| part.is_bend())
            .count(),
        4
    );
}

#[test]
fn a_move_that_has_used_up_the_drop_of_a_branch_goes_on_whole_and_that_branch_gets_the_fittings() {
    let folder = tempfile::tempdir().unwrap();
    let model = model_of(&[
        ("IFCDUCTSEGMENT", "first", [0.0, 0.0, 3.0], [3.0, 0.4, 0.4]),
        ("IFCDUCTFITTING", "coupling", [3.0, 0.0, 3.0], [0.1, 0.4, 0.4]),
        ("IFCDUCTSEGMENT", "second", [3.1, 0.0, 3.0], [6.0, 0.4, 0.4]),
        ("IFCDUCTSEGMENT", "branch", [1.0, 0.4, 3.1], [0.2, 3.0, 0.2]),
        ("IFCDUCTFITTING", "elbow", [1.0, 3.4, 3.1], [0.2, 0.2, 0.2]),
        ("IFCDUCTSEGMENT", "drop", [1.0, 3.4, 2.8], [0.2, 0.2, 0.3]),
        ("IFCAIRTERMINAL", "diffuser", [0.8, 3.2, 2.7], [0.6, 0.6, 0.1]),
    ]);
    let workspace = open(&[write(folder.path(), "a.ifc", model)]);
    let [first, second, branch] = ["first", "second", "branch"].map(|name| id(&workspace, name));
    let by = Vec3::NEG_Z * 0.5;
    assert_eq!(Plan::whole(workspace.layout(), &[second], by, Mode::Connected).unwrap_err().cause, Cause::TooShort);
    let plan = go_on(workspace.layout(), &[second], by, None, HELD);
    for main in [first, second] {
        let (_, edit) = plan.edits.iter().find(|(id, _)| *id == main).unwrap();
        assert_near(edit.offset.distance(by), 0.0, 1e-9);
    }
    assert_eq!(plan.refit.removed, [branch]);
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

fn opened(model: String) -> Workspace {
    let folder = tempfile::tempdir().unwrap();
    open(&[write(folder.path(), "a.ifc", model)])
}

fn make(workspace: &mut Workspace, plan: &Plan) -> Vec<ElementId> {
    assert_eq!(plan.limit, None);
    let parts = workspace.editor().propose_plan("Edit", plan);
    workspace.settle();
    assert!(opened_joints(workspace.layout(), workspace.layout().present()).is_empty());
    parts
}

/// The angles of all the new elbows, in whole degrees.
fn elbows(workspace: &Workspace) -> Vec<f64> {
    let layout = workspace.layout();
    let parts = layout.present().filter_map(|id| layout.part(id)).filter(Part::is_bend);
    parts.map(|part| part.angle().to_degrees().round()).collect()
}

fn lowest(workspace: &Workspace, ids: &[ElementId]) -> f64 {
    ids.iter().map(|&id| workspace.layout().solid(id).tight_bounds().min.z).fold(f64::MAX, f64::min)
}

#[test]
fn levelling_a_run_with_two_dips_leaves_one_drop_and_levelling_it_back_leaves_nothing() {
    let mut workspace = opened(held_duct(&[beam_at(3.5, 3.3), beam_at(8.0, 3.2)]));
    for drop in [0.25, 0.35] {
        let conflicts = workspace.clashes().iter().map(|(pair, _)| pair);
        let [beam, duct] =
            conflicts.min().map(|clash| workspace.building().movable_first(clash)).map(|[a, b]| [b, a]).unwrap();
        let stretch = Stretch::of(workspace.layout(), duct, &[beam]).unwrap();
        let plan = offset(workspace.layout(), &stretch, &[], Vec3::NEG_Z * drop, Some(45.0), HELD);
        make(&mut workspace, &plan);
    }

    assert_eq!(elbows(&workspace).len(), 8);

    for (underside, count) in [(2.7, 4), (3.1, 0)] {
        let piece = workspace.layout().neighbours(id(&workspace, "first fan")).next().unwrap();
        let height = Height::World(underside);
        let Levelled { plan, .. } =
            level(workspace.layout(), Scope::Runs(&[piece]), Face::Underside, height, None, HELD);
        make(&mut workspace, &plan);
        let run = joined_to(workspace.layout(), id(&workspace, "first fan"));
        assert_eq!(elbows(&workspace).len(), count);
        assert_near(lowest(&workspace, &run), underside, 1e-6);
    }

    assert!(workspace.work().proposals.is_empty());
}

#[test]
fn a_sketch_is_drawn_with_stock_angles_and_a_corner_can_be_done_without() {
    let column = ("IFCCOLUMN", "column", [6.0, -0.2, 0.0], [0.4, 0.8, 4.0]);
    let mut workspace = opened(held_duct(&[column]));
    let sketch = [[3.0, 0.2], [4.1, 1.2], [8.0, 1.25], [9.1, 0.2]].map(|[x, y]| Vec3::new(x, y, 3.3));
    let so_far = snapped(workspace.layout(), id(&workspace, "duct"), &sketch[..3]);
    assert!(so_far.iter().zip(sketch).all(|(corner, drawn)| corner.distance(drawn) < 0.1), "{so_far:?}");
    let plan = redraw(workspace.layout(), id(&workspace, "duct"), &sketch, HELD);
    let parts = make(&mut workspace, &plan);
    assert_eq!((elbows(&workspace), workspace.clashes().count_of(Nature::Conflict)), (vec![45.0; 4], 0));

    let elbow = parts.into_iter().filter(|&id| workspace.layout().part(id).unwrap().is_bend()).nth(1).unwrap();
    let plan = remove_corner(workspace.layout(), elbow, HELD);
    make(&mut workspace, &plan);
    assert!(workspace.work().proposals.is_empty());
}

#[test]
fn a_whole_run_is_resized_between_two_transitions_even_at_its_beam() {
    let mut workspace = opened(held_duct(&[beam_at(2.0, 3.4), beam_at(9.5, 3.4)]));
    let duct = id(&workspace, "duct");
    let stretch = Stretch::of(workspace.layout(), duct, &workspace.layout().clashing_with(duct)).unwrap();
    let plan = resize_run(workspace.layout(), &stretch, Size::Height(0.25), Held::Bottom, HELD);
    assert_eq!(plan.refit.bare_parts().filter(|part| part.kind != PartKind::Straight).count(), 2);
    make(&mut workspace, &plan);
    assert_eq!(workspace.clashes().len(), 0);
}

#[test]
fn a_diffuser_moves_by_a_tile_and_its_takeoff_slides() {
    let mut workspace = opened(held_duct(&[
        ("IFCDUCTFITTING", "takeoff", [5.2, 0.1, 3.0], [0.2, 0.2, 0.1]),
        ("IFCDUCTSEGMENT", "drop", [5.2, 0.1, 2.6], [0.2, 0.2, 0.4]),
        ("IFCAIRTERMINAL", "diffuser", [5.0, -0.1, 2.48], [0.6, 0.6, 0.12]),
        ("IFCCOVERING", "ceiling", [0.0, -4.0, 2.48], [12.0, 8.0, 0.02]),
    ]));
    let [diffuser, takeoff] = ["diffuser", "takeoff"].map(|name| id(&workspace, name));
    let steps = crate::resolve::tile_steps(workspace.layout(), diffuser).unwrap();
    assert_near(steps[0].distance(Vec3::X * 0.6) + steps[1].distance(Vec3::Y * 0.6), 0.0, 1e-9);
    let plan = move_terminals(workspace.layout(), &[diffuser], steps[0], HELD);
    assert!(make(&mut workspace, &plan).is_empty());
    assert_near(workspace.layout().edit(takeoff).offset.distance(steps[0]), 0.0, 1e-9);
    assert_eq!(crate::resolve::tile_steps(workspace.layout(), takeoff), None);
}

#[test]
fn a_fix_is_repeated_only_on_floors_with_the_same_run() {
    let mut blocks = vec![beam_at(6.0, 3.3)];
    for (level, length) in [(4.2, 10.0), (8.4, 9.0)] {
        blocks.extend([
            ("IFCDUCTSEGMENT", "upper duct", [1.0, 0.0, 3.1 + level], [length, 0.4, 0.4]),
            ("IFCFAN", "fan", [0.5, 0.0, 3.1 + level], [0.5, 0.4, 0.4]),
            ("IFCFAN", "fan", [1.0 + length, 0.0, 3.1 + level], [0.5, 0.4, 0.4]),
            ("IFCBEAM", "upper beam", [6.0, -4.0, 3.3 + level], [0.3, 8.0, 0.7]),
        ]);
    }

    let mut workspace = opened(held_duct(&blocks));
    let duct = id(&workspace, "duct");
    pulled(&mut workspace, duct, Vec3::NEG_Z * 0.3, None);
    let plans = on_like_floors(workspace.layout(), workspace.work().proposals.iter().next().unwrap());
    assert_eq!((plans.len(), workspace.clashes().len()), (1, 2));
    make(&mut workspace, &plans[0]);
    assert_eq!((workspace.work().proposals.iter().count(), workspace.clashes().len()), (2, 1));
}
