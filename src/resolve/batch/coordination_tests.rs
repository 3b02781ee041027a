use super::board::carry_out;
use super::goal::GoalIndex;
use super::questions::Request;
use super::tests::{Block, conflicts, held_pipe, make, opened, order, solve};
use super::{Order, PlannedFix, Resolution, resolve};
use crate::formats::generate::Hospital;
use crate::geometry::Vec3;
use crate::model::network::{Graph, ends};
use crate::model::{Edit, ElementId, PartKind};
use crate::progress::Progress;
use crate::resolve::fixes::FixKind;
use crate::resolve::{AllowedKind, Cause, Mode, opened_joints};
use crate::scene::Layout;
use crate::testing::*;
use crate::workspace::Workspace;

const FLOOR: Block = ("IFCSLAB", "floor", [0.0, -4.0, -0.2], [12.0, 8.0, 0.2]);
const SOFFIT: Block = ("IFCSLAB", "soffit", [0.0, -4.0, 4.0], [12.0, 8.0, 0.2]);

fn resolved_with(workspace: &Workspace, mode: Mode, moves_terminals: bool) -> Resolution {
    let mut layout = workspace.layout().clone();
    layout.checker.rules.fixes.moves_terminals = moves_terminals;
    let goals = workspace.ledger().listed().filter_map(|(_, record)| record.goal(workspace.building())).collect();
    let order = Order::new(&layout, goals, mode, 1.0, AllowedKind::ALL.into());
    resolve(layout, &order, &Progress::default())
}

fn shift_of(workspace: &Workspace, name: &str) -> Vec3 {
    workspace.layout().edit(id(workspace, name)).offset
}

fn ceiling_at(top: f64) -> Block {
    ("IFCCOVERING", "ceiling", [0.0, -4.0, top - 0.02], [12.0, 8.0, 0.02])
}

#[test]
fn a_fix_is_taken_back_to_leave_another_run_the_only_gap_that_it_can_reach() {
    let held = |name, y: f64, width: f64| {
        [
            ("IFCDUCTSEGMENT", name, [0.5, y, 3.55], [11.0, width, 0.25]),
            ("IFCFAN", "fan", [0.2, y, 3.55], [0.3, width, 0.25]),
            ("IFCFAN", "fan", [11.5, y, 3.55], [0.3, width, 0.25]),
        ]
    };
    let piers =
        [(-4.0, 3.7), (0.3, 0.3), (1.2, 2.8)].map(|(y, width)| ("IFCCOLUMN", "pier", [6.0, y, 0.0], [0.3, width, 3.4]));
    let fabric = [FLOOR, SOFFIT, ceiling_at(3.06), beam_at(6.0, 3.4)];
    let mut workspace =
        opened(model_of(&[&held("large", 0.0, 0.5)[..], &held("small", -0.95, 0.35), &piers, &fabric].concat()));
    let (fixes, left) = solve(&workspace, &order(&workspace));
    assert_eq!(left, []);
    // The two are too far apart for a rack, and the larger is planned first.
    assert_eq!(Vec::from_iter(fixes.iter().map(|own| workspace.building().label(own.fix.element))), ["small", "large"]);
    assert!(fixes.iter().all(|own| own.making_way.is_empty()));
    make(&mut workspace, &fixes);
    assert_eq!(conflicts(&workspace), 0);
}

#[test]
fn undoing_fixes_in_a_fork_leaves_every_element_and_joint_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&Hospital::demo().write(folder.path()).unwrap());
    let order = order(&workspace);
    let index = GoalIndex::new(workspace.building(), &order.goals);
    let state = |layout: &Layout| {
        let of = |id: ElementId| {
            (id, layout.edit(id), Vec::from_iter(layout.neighbours(id)), layout.near(&layout.solid(id).reach()))
        };
        (layout.present_count(), Vec::from_iter(layout.present().map(of)))
    };
    let mut layout = workspace.layout().clone();
    let mut history = Vec::new();
    for planned in solve(&workspace, &order).0 {
        let before = layout.clone();
        let (goals, undo) = carry_out(&mut layout, &index, &planned.plan_in(&before).unwrap());
        assert!(!goals.is_empty() && layout.edits().count() > before.edits().count());
        history.push((before, undo));
    }
    for (before, undo) in history.into_iter().rev() {
        undo.apply(&mut layout);
        assert!(state(&layout) == state(&before));
    }
}

#[test]
fn the_demos_corridor_gets_two_layers_with_the_tray_above_the_water() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&Hospital::demo().write(folder.path()).unwrap());
    let (fixes, _) = solve(&workspace, &order(&workspace));
    let of = |name: &str| {
        let own =
            Vec::from_iter(fixes.iter().filter(|own| workspace.building().label(own.fix.element).starts_with(name)));
        assert_eq!((own.len(), own[0].fix.fittings), (1, 4), "{name}");
        own[0].fix.underside
    };
    let [flow, back, tray] = ["Corridor flow", "Corridor return", "Corridor tray"].map(of);
    assert!(flow.max(back) + 0.1 < tray, "{flow} {back} {tray}");
}

#[test]
fn parallel_pipes_of_two_sizes_share_one_underside() {
    let mut thin = held_pipe("thin", 2.2, 3.4);
    thin.iter_mut().for_each(|block| block.3[2] = 0.05);
    let workspace = opened(model_of(&[&held_pipe("thick", 2.0, 3.4)[..], &thin, &[beam_at(6.0, 3.3)]].concat()));
    let (fixes, _) = solve(&workspace, &order(&workspace));
    assert_near(fixes[0].fix.underside, fixes[1].fix.underside, 1e-6);
}

/// A heat pump whose supply duct and whose open intake, which lacks its elbow, are all too high for the beams.
fn high_system() -> Workspace {
    opened(model_of(&[
        ("IFCUNITARYEQUIPMENT", "heat pump", [3.0, -0.2, 3.3], [1.0, 0.8, 0.5]),
        ("IFCDUCTSEGMENT", "supply", [4.0, 0.0, 3.4], [6.0, 0.4, 0.3]),
        ("IFCAIRTERMINAL", "grille", [10.0, 0.0, 3.4], [0.1, 0.4, 0.3]),
        ("IFCDUCTSEGMENT", "return", [1.45, 0.0, 3.4], [1.55, 0.4, 0.3]),
        ("IFCDUCTSEGMENT", "intake", [1.0, 0.45, 3.4], [0.4, 2.0, 0.3]),
        beam_at(3.3, 3.6),
        beam_at(6.0, 3.6),
        beam_at(9.5, 3.6),
        ("IFCBEAM", "edge beam", [0.0, 1.5, 3.6], [3.3, 0.3, 0.4]),
        FLOOR,
        SOFFIT,
    ]))
}

#[test]
fn a_system_that_is_too_high_is_lowered_once_with_its_plant_and_gets_the_elbow_that_it_lacked() {
    let mut workspace = high_system();
    let found = resolved_with(&workspace, Mode::WithEquipment, true);
    assert_eq!((found.fixes.len(), found.unresolved.len()), (1, 0));
    let fittings =
        Vec::from_iter(found.fixes[0].fix.plan.refit.bare_parts().filter(|part| part.kind != PartKind::Straight));
    assert!(
        fittings.len() <= 3 && fittings.iter().any(|part| (part.angle().to_degrees() - 90.0).abs() < 0.1),
        "{fittings:?}"
    );
    assert_eq!(make(&mut workspace, &found.fixes), [true]);
    assert_near(shift_of(&workspace, "heat pump").z, -0.225, 1e-6);
    assert!(conflicts(&workspace) == 0 && opened_joints(workspace.layout(), workspace.layout().present()).is_empty());
}

#[test]
fn plant_and_open_intakes_stay_put_unless_they_may_move() {
    for mode in [Mode::Connected, Mode::WithEquipment] {
        let mut workspace = high_system();
        let open_end = |workspace: &Workspace| {
            let layout = workspace.layout();
            layout.present().flat_map(|id| ends(layout, id)).find(|end| end.is_open()).unwrap().at
        };
        let before = open_end(&workspace);
        let found = resolved_with(&workspace, mode, false);
        make(&mut workspace, &found.fixes);
        assert!(open_end(&workspace).distance(before) < 1e-6 && shift_of(&workspace, "grille") == Vec3::ZERO);
        assert!(mode == Mode::WithEquipment || shift_of(&workspace, "heat pump") == Vec3::ZERO);
    }
}

#[test]
fn a_light_goes_by_whole_tiles_and_stays_level_and_in_its_room() {
    let light = ("IFCLIGHTFIXTURE", "light", [6.0, 0.0, 2.67], [0.6, 0.6, 0.15]);
    let partition = ("IFCWALL", "partition", [6.65, -4.0, 0.0], [0.1, 8.0, 2.68]);
    let beam = ("IFCBEAM", "beam", [5.7, -4.0, 2.75], [0.5, 8.0, 1.25]);
    for ceiling in [&[ceiling_at(2.7)][..], &[]] {
        let mut workspace = opened(model_of(&[&[light, partition, beam, FLOOR, SOFFIT], ceiling].concat()));
        assert!(resolved_with(&workspace, Mode::WithEquipment, false).fixes.is_empty());
        let found = resolved_with(&workspace, Mode::Connected, true);
        assert_eq!(make(&mut workspace, &found.fixes), [true]);
        assert!(shift_of(&workspace, "light").distance(Vec3::NEG_X * 1.2) < 1e-6, "{}", shift_of(&workspace, "light"));
    }
}

#[test]
fn a_downlight_in_a_bulkhead_goes_into_its_own_ceiling_and_not_into_the_higher_one_beyond() {
    for (own_from, shift) in [(0.0, Vec3::NEG_X * 0.6), (5.7, Vec3::ZERO)] {
        let mut workspace = opened(model_of(&[
            ("IFCLIGHTFIXTURE", "downlight", [5.92, 0.0, 2.68], [0.2, 0.2, 0.2]),
            ("IFCLIGHTFIXTURE", "troffer", [5.7, 1.2, 2.68], [0.6, 0.6, 0.1]),
            ("IFCCOVERING", "ceiling", [own_from, -4.0, 2.68], [6.0 - own_from, 8.0, 0.05]),
            ("IFCWALL", "bulkhead", [6.0, -4.0, 2.8], [0.13, 8.0, 1.2]),
            ("IFCCOVERING", "ceiling beyond", [6.13, -4.0, 2.8], [5.0, 8.0, 0.05]),
            FLOOR,
            SOFFIT,
        ]));
        let found = resolved_with(&workspace, Mode::Connected, true);
        make(&mut workspace, &found.fixes);
        assert!(shift_of(&workspace, "downlight").distance(shift) < 1e-6, "{}", shift_of(&workspace, "downlight"));
    }
}

#[test]
fn a_pendant_moves_only_as_far_as_takes_its_cord_out_of_the_beam() {
    let tube = ("IFCLIGHTFIXTURE", "pendant", [4.0, 0.0, 2.6], [2.5, 0.15, 0.1]);
    let cord = "#90=IFCCARTESIANPOINT((1.2,0.06,0.1));#91=IFCAXIS2PLACEMENT3D(#90,$,$);\
        #92=IFCBLOCK(#91,0.02,0.02,0.9);#93=IFCCSGSOLID(#92);";
    let model = model_of(&[tube, beam_at(5.0, 3.2), FLOOR, SOFFIT]);
    let mut workspace = opened(model.replace("(#103))", "(#103,#93))").replace("#100=", &format!("{cord}#100=")));
    assert_eq!(conflicts(&workspace), 1);
    let found = resolved_with(&workspace, Mode::Connected, true);
    assert_eq!(make(&mut workspace, &found.fixes), [true]);
    assert!(shift_of(&workspace, "pendant").distance(Vec3::X * 0.125) < 1e-6, "{}", shift_of(&workspace, "pendant"));
}

#[test]
fn a_long_light_that_fits_between_no_beams_is_turned_and_keeps_away_from_the_next() {
    let light = |name, x: f64| ("IFCLIGHTFIXTURE", name, [x, 0.0, 3.5], [2.5, 0.2, 0.1]);
    let turned_already = ("IFCLIGHTFIXTURE", "next", [5.7, 0.3, 3.5], [0.2, 2.5, 0.1]);
    let beams = [2.9, 4.7, 6.5].map(|x| beam_at(x, 3.3));
    let mut workspace = opened(model_of(&[&[light("light", 3.7), turned_already, FLOOR, SOFFIT][..], &beams].concat()));
    assert!(resolved_with(&workspace, Mode::WithEquipment, false).fixes.is_empty());
    let found = resolved_with(&workspace, Mode::Connected, true);
    assert!(found.fixes[0].fix.kind == FixKind::Turn && make(&mut workspace, &found.fixes) == [true]);
    let [own, next] = ["light", "next"].map(|name| workspace.layout().solid(id(&workspace, name)).obb.aabb());
    assert!(own.size().abs_diff_eq(Vec3::new(0.2, 2.5, 0.1), 1e-6) && (own.min.z - 3.5).abs() < 1e-6, "{own:?}");
    assert!(own.gaps(&next).max_element() > 0.299 && conflicts(&workspace) == 0);
}

#[test]
fn a_building_that_is_turned_gets_the_same_fixes_for_its_lights_and_its_plant() {
    let light = |name, x: f64, y: f64| ("IFCLIGHTFIXTURE", name, [x, y, 3.5], [0.2, 2.5, 0.1]);
    let model = model_of(&[
        light("light", 3.15, -3.0),
        light("next", 3.9, -3.0),
        light("last", 2.6, -3.0),
        ("IFCUNITARYEQUIPMENT", "unit", [7.2, 1.0, 3.2], [1.0, 0.8, 0.5]),
        ("IFCDUCTSEGMENT", "supply", [7.5, 1.8, 3.3], [0.3, 0.6, 0.3]),
        ("IFCCOLUMN", "column", [6.9, 1.2, 0.0], [0.4, 0.4, 4.0]),
        beam_at(2.9, 3.3),
        FLOOR,
        SOFFIT,
    ]);
    let [square, turned] = [model.clone(), shifted(&model, "0.,0.,0.", "0.6,0.8")].map(|model| {
        let mut workspace = opened(model);
        let found = resolved_with(&workspace, Mode::WithEquipment, true);
        make(&mut workspace, &found.fixes);
        assert_eq!(conflicts(&workspace), 0);
        ["light", "unit"].map(|name| shift_of(&workspace, name))
    });
    for (own, other) in square.into_iter().zip(turned) {
        let wanted = Vec3::new(0.6, 0.8, 0.0) * own.x + Vec3::new(-0.8, 0.6, 0.0) * own.y;
        assert!(own.length() > 0.05 && other.distance(wanted) < 1e-6, "{own} and {other}");
    }
}

#[test]
fn a_pipe_that_is_half_sunk_into_a_floor_is_not_put_under_it() {
    let workspace = opened(model_of(&[
        ("IFCPIPESEGMENT", "pipe", [1.0, 0.0, -0.05], [10.0, 0.08, 0.08]),
        ("IFCPUMP", "pump", [0.7, 0.0, -0.05], [0.3, 0.08, 0.08]),
        ("IFCPUMP", "pump", [11.0, 0.0, -0.05], [0.3, 0.08, 0.08]),
        ("IFCSLAB", "floor", [3.0, -4.0, -0.2], [6.0, 8.0, 0.2]),
        ("IFCFURNITURE", "bench", [3.0, -4.0, 0.05], [6.0, 8.0, 1.5]),
    ]));
    assert_eq!(conflicts(&workspace), 1);
    assert!(resolved_with(&workspace, Mode::Connected, false).fixes.is_empty());
}

#[test]
fn a_wall_light_that_a_lining_buries_comes_forward_onto_its_face() {
    let mut workspace = opened(model_of(&[
        ("IFCLIGHTFIXTURE", "sconce", [5.3, 0.0, 1.9], [0.1, 0.4, 0.4]),
        ("IFCWALL", "wall", [5.0, -4.0, 0.0], [0.3, 8.0, 4.0]),
        ("IFCWALL", "lining", [5.2, -3.0, 0.0], [0.32, 6.0, 4.0]),
        FLOOR,
    ]));
    let found = resolved_with(&workspace, Mode::Connected, true);
    assert_eq!(make(&mut workspace, &found.fixes), [true]);
    assert!(shift_of(&workspace, "sconce").distance(Vec3::X * 0.22) < 1e-6, "{}", shift_of(&workspace, "sconce"));
}

/// A heat pump whose intake stops in the middle of a wall.
fn intake_in_wall(wall_at: f64, more: &[Block]) -> Workspace {
    let own = [
        ("IFCUNITARYEQUIPMENT", "heat pump", [wall_at + 3.0, -0.2, 3.3], [1.0, 0.8, 0.5]),
        ("IFCDUCTSEGMENT", "intake", [wall_at + 0.1, 0.0, 3.4], [2.9, 0.4, 0.3]),
        ("IFCWALL", "wall", [wall_at, -4.0, 0.0], [0.2, 8.0, 4.0]),
        FLOOR,
        SOFFIT,
    ];
    opened(model_of(&[&own, more].concat()))
}

#[test]
fn an_intake_that_stops_in_a_partition_is_drawn_through_it_and_under_a_beam_behind() {
    for (more, top) in [(&[][..], 3.7), (&[beam_at(3.6, 3.4)], 3.375)] {
        let mut workspace = intake_in_wall(4.0, more);
        assert!(resolved_with(&workspace, Mode::WithEquipment, false).fixes.is_empty());
        let found = resolved_with(&workspace, Mode::WithEquipment, true);
        assert_eq!(make(&mut workspace, &found.fixes), [true]);
        let layout = workspace.layout();
        let mouth = layout.present().flat_map(|id| ends(layout, id)).find(|end| end.is_open()).unwrap().at;
        assert!(mouth.distance(Vec3::new(4.0, 0.2, top - 0.15)) < 0.006 && conflicts(&workspace) == 0, "{mouth}");
    }
}

#[test]
fn an_intake_in_an_outer_wall_stays_listed() {
    let found = resolved_with(&intake_in_wall(0.0, &[]), Mode::WithEquipment, true);
    assert_eq!((found.fixes.len(), found.unresolved.len()), (0, 1));
}

#[test]
fn a_later_fix_may_take_out_the_offsets_of_an_earlier_one() {
    let mut workspace = opened(model_of(&[
        ("IFCUNITARYEQUIPMENT", "heat pump", [0.5, -0.2, 3.35], [1.0, 0.8, 0.4]),
        ("IFCDUCTSEGMENT", "supply", [1.5, 0.0, 3.4], [8.5, 0.4, 0.3]),
        ("IFCAIRTERMINAL", "grille", [10.0, 0.0, 3.4], [0.1, 0.4, 0.3]),
        beam_at(0.6, 3.6),
        beam_at(1.15, 3.6),
        ("IFCCOVERING", "raft", [4.0, -4.0, 3.08], [4.0, 8.0, 0.02]),
        beam_at(6.0, 3.55),
        beam_at(9.9, 3.55),
        FLOOR,
        SOFFIT,
    ]));
    let dip = resolved_with(&workspace, Mode::Connected, false);
    assert!(dip.fixes[0].fix.fittings == 4 && make(&mut workspace, &dip.fixes) == [true]);
    let lowered = resolved_with(&workspace, Mode::WithEquipment, true);
    assert!(make(&mut workspace, &lowered.fixes).into_iter().all(|is_made| is_made));
    let layout = workspace.layout();
    assert_eq!((conflicts(&workspace), layout.present().filter_map(|id| layout.part(id)).count()), (0, 0));
}

#[test]
fn a_duct_may_go_lower_in_a_partition_that_it_runs_along_only_above_a_ceiling() {
    let partition = ("IFCWALL", "partition", [5.0, 0.15, 0.0], [3.0, 0.1, 3.2]);
    for (ceiling, left) in [(&[ceiling_at(2.7)][..], 1), (&[], 4)] {
        let workspace =
            opened(held_duct(&[&[partition][..], &[5.3, 6.3, 7.3].map(|x| beam_at(x, 3.45)), ceiling].concat()));
        let order = Order { reach: 0.2, allowed_kinds: vec![AllowedKind::Offsets], ..order(&workspace) };
        assert_eq!(solve(&workspace, &order).1.len(), left);
    }
}

#[test]
fn a_riser_does_not_step_far_out_into_a_room() {
    for (width, count) in [(0.2, 1), (1.0, 0)] {
        let workspace = opened(model_of(&[
            ("IFCPIPESEGMENT", "riser", [5.975, 0.0, 0.2], [0.05, 0.05, 3.5]),
            ("IFCPUMP", "pump", [5.975, 0.0, 0.0], [0.05, 0.05, 0.2]),
            ("IFCPUMP", "pump", [5.975, 0.0, 3.7], [0.05, 0.05, 0.2]),
            ("IFCBEAM", "beam", [6.0 - width / 2.0, -4.0, 1.7], [width, 8.0, 0.2]),
            FLOOR,
        ]));
        assert_eq!(solve(&workspace, &order(&workspace)).0.len(), count);
    }
}

#[test]
fn a_drop_that_is_drawn_right_through_its_register_stays_listed() {
    let register = ("IFCAIRTERMINAL", "register", [6.0, 0.0, 2.67], [0.6, 0.6, 0.1]);
    let drop = ("IFCDUCTSEGMENT", "drop", [6.15, 0.15, 2.2], [0.3, 0.3, 1.5]);
    let workspace = opened(model_of(&[register, drop, ceiling_at(2.7), FLOOR, SOFFIT]));
    assert_eq!(conflicts(&workspace), 1);
    let found = resolved_with(&workspace, Mode::WithEquipment, true);
    assert_eq!((found.fixes.len(), found.unresolved.len()), (0, 1));
}

#[test]
fn a_duct_may_be_lowered_within_a_curtain_panel_that_it_passes_through() {
    let panel = ("IFCPLATE", "glass", [3.0, -2.0, 1.0], [0.02, 4.4, 3.0]);
    let mut boxes = vec![panel, FLOOR, SOFFIT, beam_at(5.0, 3.3), beam_at(7.0, 3.3), beam_at(9.0, 3.3)];
    boxes.extend([
        ("IFCUNITARYEQUIPMENT", "heat pump", [1.0, 0.0, 3.1], [1.0, 0.4, 0.4]),
        ("IFCDUCTSEGMENT", "duct", [2.0, 0.0, 3.1], [8.0, 0.4, 0.4]),
        ("IFCAIRTERMINAL", "grille", [10.0, 0.0, 3.1], [0.1, 0.4, 0.4]),
        ("IFCWALL", "wall", [0.0, 3.0, 0.0], [12.0, 0.2, 4.0]),
    ]);
    let found = resolved_with(&opened(model_of(&boxes)), Mode::WithEquipment, true);
    assert_eq!((found.fixes[0].fix.fittings, found.fixes[0].goals.len(), found.unresolved.len()), (0, 3, 1));
}

#[test]
fn a_sprinkler_head_never_moves() {
    let head = ("IFCFIRESUPPRESSIONTERMINAL", "head", [6.1, 0.0, 3.35], [0.05, 0.05, 0.1]);
    let workspace = opened(model_of(&[head, beam_at(6.0, 3.4), FLOOR, SOFFIT]));
    let found = resolved_with(&workspace, Mode::WithEquipment, true);
    assert!(found.fixes.is_empty() && found.unresolved[0].why.limits()[0].cause == Cause::Terminal);
}

#[test]
fn a_level_soil_branch_is_lowered_whole_between_its_drop_and_its_stack() {
    let mut workspace = opened(model_of(&[
        ("IFCSANITARYTERMINAL", "WC", [1.85, -0.15, 4.6], [0.4, 0.4, 0.4]),
        ("IFCPIPESEGMENT", "soil drop", [2.0, 0.0, 3.7], [0.1, 0.1, 0.9]),
        ("IFCPIPEFITTING", "soil bend", [2.0, 0.0, 3.6], [0.1, 0.1, 0.1]),
        ("IFCPIPESEGMENT", "soil branch", [2.1, 0.0, 3.6], [6.9, 0.1, 0.1]),
        ("IFCPIPEFITTING", "soil bend", [9.0, 0.0, 3.6], [0.1, 0.1, 0.1]),
        ("IFCPIPESEGMENT", "soil stack", [9.0, 0.0, 0.0], [0.1, 0.1, 3.6]),
        beam_at(6.0, 3.5),
        FLOOR,
    ]));
    let (fixes, _) = solve(&workspace, &order(&workspace));
    assert!(fixes[0].fix.kind == FixKind::Move && make(&mut workspace, &fixes) == [true]);
    assert_near(shift_of(&workspace, "soil branch").z, -0.225, 1e-6);
    assert!(conflicts(&workspace) == 0 && workspace.layout().edit(id(&workspace, "WC")) == Edit::NONE);
}

fn questions_of(workspace: &Workspace, allowed_kinds: &[AllowedKind]) -> Resolution {
    resolve(
        workspace.layout().clone(),
        &Order { allowed_kinds: allowed_kinds.into(), ..order(workspace) },
        &Progress::default(),
    )
}

#[test]
fn a_hole_is_asked_for_only_at_mid_depth() {
    for (z, count) in [(3.45, 1), (3.1, 0)] {
        let workspace =
            opened(model_of(&[&held_pipe("pipe", 0.0, z)[..], &[beam_at(6.0, 3.0), FLOOR, SOFFIT]].concat()));
        let questions = questions_of(&workspace, &[AllowedKind::Moves]).questions;
        assert_eq!(questions.len(), count);
        for question in questions {
            assert_eq!(
                (question.addressee(), question.gist(Default::default()).as_str()),
                ("structure", "A 130 mm hole in a beam")
            );
        }
    }
}

#[test]
fn a_ceiling_is_asked_to_come_down_by_as_much_as_lets_the_duct_pass() {
    let resolved =
        |top: f64| questions_of(&opened(held_duct(&[beam_at(6.0, 3.35), ceiling_at(top)])), &[AllowedKind::Offsets]);
    let question = &resolved(3.0).questions[0];
    assert_eq!(question.request, Request::LowerCeiling);
    assert_near(question.figure, 0.1, 1e-9);
    assert_eq!([0.0, 0.02].map(|less| resolved(3.0 - question.figure + less).unresolved.len()), [0, 1]);
}

#[test]
fn a_shaft_is_asked_to_be_widened_where_a_riser_grazes_its_wall() {
    let workspace = opened(model_of(&[
        ("IFCDUCTSEGMENT", "riser", [0.0, 0.0, 0.5], [0.4, 0.4, 3.0]),
        ("IFCFAN", "fan", [0.0, 0.0, 0.0], [0.4, 0.4, 0.5]),
        ("IFCFAN", "fan", [0.0, 0.0, 3.5], [0.4, 0.4, 0.5]),
        ("IFCWALL", "wall", [0.38, -1.0, 0.6], [0.2, 3.0, 2.8]),
    ]));
    let question = &questions_of(&workspace, &[AllowedKind::Moves]).questions[0];
    assert_eq!(question.gist(Default::default()), "Widen a shaft by 50 mm");
}

#[test]
fn what_is_left_is_not_blamed_on_the_floor_above() {
    let column = ("IFCCOLUMN", "column", [6.0, 0.3, 0.0], [0.4, 2.0, 4.0]);
    let wall = ("IFCWALL", "wall", [0.0, -0.23, 0.0], [12.0, 0.2, 4.0]);
    let workspace = opened(held_duct(&[column, wall]));
    let left = questions_of(&workspace, &[AllowedKind::Offsets]).unresolved;
    assert_eq!(left[0].why.limits()[0].element, id(&workspace, "wall"), "{left:?}");
}

#[test]
fn another_fix_is_found_several_times_over() {
    let workspace = opened(held_duct(&[("IFCBEAM", "beam", [6.0, -0.2, 3.35], [0.3, 0.5, 0.65])]));
    let mut refused: Vec<PlannedFix> = Vec::new();
    for _ in 0..3 {
        let (fixes, _) = solve(&workspace, &Order { refused: refused.clone(), ..order(&workspace) });
        assert!(refused.iter().all(|earlier| !earlier.fix.is_like(&fixes[0].fix)));
        refused.extend(fixes);
    }
}
