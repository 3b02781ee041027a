use super::lettering::{LEADING, width, wrapped};
use super::storey::Storey;
use super::tags::Tags;
use super::*;
use crate::geometry::{Aabb, Vec2, Vec3};
use crate::model::length::Units;
use crate::resolve::Mode;
use crate::resolve::fixes::{FixRequest, rank};
use crate::review::instructions::Handover;
use crate::review::listing::Scope;
use crate::testing::*;
use crate::workspace::Workspace;
use std::sync::atomic::AtomicBool;

const UNITS: Units = Units::Millimetres;

fn handover(workspace: &Workspace) -> Handover {
    workspace.work().handover(&Scope::all(workspace.ledger()), UNITS)
}

/// The duct is 10 m long, and dips by 325 mm under a beam.
fn dipped() -> Workspace {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[beam_at(6.0, 3.2)]))]);
    let [duct, beam] = ["duct", "beam"].map(|name| id(&workspace, name));
    let fix_request = FixRequest::new(duct, vec![crate::model::pair(duct, beam)], Mode::Connected, 1.0);
    let best = rank(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes.remove(0);
    workspace.editor().propose_plan("Fix", &best.plan);
    workspace.settle();
    workspace
}

fn texts(drawing: &Drawing) -> Vec<&str> {
    drawing.labels.iter().map(|label| label.text.as_str()).collect()
}

fn bounds_of(label: &Label) -> Aabb {
    let size = Vec2::new(width(&label.text, label.size, label.is_bold), label.size * LEADING);
    let low = label.at - Vec2::Y * size.y / 2.0;
    Aabb { min: low.extend(0.0), max: (low + size).extend(1.0) }.grown(-0.01)
}

#[test]
fn the_views_of_a_dip_have_its_lengths_and_levels_and_are_to_the_scale_that_they_state() {
    let handover = handover(&dipped());
    let StepViews { plan, side } =
        StepViews::of(&handover.layout, &handover.list.fixes().next().unwrap().steps[0], UNITS);
    for wanted in ["563", "A2", "A5", "to A1"] {
        assert!(texts(&plan).contains(&wanted) && texts(&side).contains(&wanted), "{wanted}");
    }
    for wanted in ["u/s 3100", "u/s 2775", "↓ 325", "↑ 325", "beam, u/s 3200"] {
        assert!(texts(&side).contains(&wanted), "{wanted}: {:?}", texts(&side));
    }
    let scale: f64 = side.labels[0].text.split(['.', ':']).nth(1).unwrap().parse().unwrap();
    let (_, line) = side.lines.iter().find(|(ink, _)| *ink == Ink::Centreline).unwrap();
    assert_near((line[2].y - line[1].y) * 0.0254 / 72.0 * scale, 0.325, 1e-6);
}

/// From the side and in plan, the best fix for all the conflicts of an element.
fn proposal_for(boxes: &[(&str, &str, [f64; 3], [f64; 3])], name: &str) -> [Drawing; 2] {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&[write(folder.path(), "a.ifc", model_of(boxes))]);
    let mut layout = workspace.layout().clone();
    layout.checker.rules.fixes.moves_terminals = true;
    let own = id(&workspace, name);
    let obstacles = crate::resolve::targets(&layout, own);
    let clashes = obstacles.iter().map(|&other| crate::model::pair(own, other)).collect();
    let fix =
        rank(&layout, &FixRequest::new(own, clashes, Mode::Connected, 1.0), &AtomicBool::new(false)).fixes.remove(0);
    views_of(&layout, &fix, &fix.plan, &obstacles, UNITS).map(|sketch| sketch.drawn(Vec2::new(400.0, 300.0)))
}

/// The size of each outline in one ink.
fn sizes_of(drawing: &Drawing, wanted: Ink) -> Vec<Vec3> {
    let lines = drawing.lines.iter().filter(|(ink, _)| *ink == wanted);
    lines.map(|(_, line)| Aabb::of(line.iter().map(|point| point.extend(0.0))).size()).collect()
}

#[test]
fn a_light_that_is_turned_is_drawn_whole_both_ways_round_with_the_beams_that_it_was_in() {
    let light = ("IFCLIGHTFIXTURE", "light", [3.7, 0.0, 3.5], [2.5, 0.2, 0.1]);
    let [_, plan] = proposal_for(&[light, beam_at(2.9, 3.3), beam_at(4.7, 3.3), beam_at(6.5, 3.3)], "light");
    let [before, after] = [Ink::Before, Ink::After].map(|ink| sizes_of(&plan, ink)[0]);
    assert_near(before.max_element() / before.truncate().min_element(), 12.5, 1e-6);
    assert!(before.abs_diff_eq(Vec3::new(after.y, after.x, 0.0), 1e-6), "{before} and {after}");
    assert_eq!(sizes_of(&plan, Ink::Obstacle).len(), 1);
}

#[test]
fn a_long_riser_that_only_gets_longer_leaves_the_picture_to_the_run_that_moves() {
    let [side, _] = proposal_for(
        &[
            ("IFCDUCTSEGMENT", "duct", [6.0, 0.0, 3.1], [1.0, 0.4, 0.4]),
            ("IFCDUCTFITTING", "elbow", [7.0, 0.0, 3.1], [0.4, 0.4, 0.4]),
            ("IFCDUCTSEGMENT", "riser", [7.0, 0.0, 3.5], [0.4, 0.4, 20.0]),
            ("IFCFAN", "fan", [7.0, 0.0, 23.5], [0.4, 0.4, 0.5]),
            beam_at(6.4, 3.4),
        ],
        "duct",
    );
    assert!(texts(&side).contains(&"125 mm"), "{:?}", texts(&side));
    assert!(sizes_of(&side, Ink::After).iter().any(|size| size.x > 100.0), "{:?}", sizes_of(&side, Ink::After));
}

#[test]
fn a_run_is_tagged_once_for_each_level_and_marked_where_it_drops() {
    let workspace = dipped();
    let storey = Storey { level: 0.5, ..Storey::of(workspace.layout(), 0) };
    let Tags { tags, level_changes } = Tags::of(workspace.layout(), &storey, UNITS);
    assert_eq!(Vec::from_iter(tags.iter().map(|tag| tag.text.as_str())), ["400 × 400  u/s 2600"]);
    assert_eq!(Vec::from_iter(level_changes.iter().map(|change| change.text.as_str())), ["↓ 325"; 2]);
    // Both point down toward the beam.
    assert!(level_changes.iter().all(|change| (change.foot.x - 6.15).abs() < (change.top.x - 6.15).abs()));
}

#[test]
fn on_the_sheets_of_the_demo_no_label_covers_another_or_leaves_the_paper() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let ducts =
        workspace.ledger().listed().filter_map(|(_, record)| record.goal(workspace.building()).and(record.both()));
    for [duct, other] in Vec::from_iter(ducts.take(4)) {
        let fix_request = FixRequest::new(duct, vec![crate::model::pair(duct, other)], Mode::Connected, 1.0);
        if workspace.layout().is_present(duct)
            && let Some(best) = rank(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes.first()
        {
            workspace.editor().propose_plan("Fix", &best.plan);
            workspace.settle();
        }
    }
    let handover = handover(&workspace);
    let sheets = sheets(&handover);
    assert!(handover.list.fixes().count() >= 2);
    for fix in handover.list.fixes() {
        let number = 1 + sheets.iter().position(|sheet| sheet.fixes.contains(&fix.title())).unwrap();
        let cloud = format!("{} (sheet {number})", fix.fix.unwrap());
        assert!(sheets.iter().any(|sheet| texts(&sheet.drawing).contains(&cloud.as_str())), "{cloud}");
    }
    for Sheet { drawing, .. } in &sheets {
        let paper = Aabb { min: Vec3::ZERO, max: drawing.size.extend(1.0) };
        for (index, label) in drawing.labels.iter().enumerate() {
            assert!(paper.holds(&bounds_of(label)), "{label:?}");
            let covered = drawing.labels[..index].iter().find(|other| bounds_of(other).overlaps(&bounds_of(label)));
            assert!(covered.is_none(), "{label:?} {covered:?}");
        }
    }
}

#[test]
fn tiles_are_drawn_only_where_the_terminals_agree_on_them() {
    let joints_with = |second_light: f64| {
        let light = |name: &str, x: f64| boxed(name, "LightFixture", [x, 0.9, 2.69], [x + 0.6, 1.5, 2.8]);
        let ceiling = boxed("ceiling", "Covering", [0.0, 0.0, 2.7], [3.0, 2.0, 2.72]);
        let workspace = typed(&scene_of("", &[ceiling, light("first", 0.2), light("second", second_light)]));
        tiles::joints(workspace.layout(), &workspace.building().bounds())
    };
    let joints = joints_with(2.0);
    let mut across =
        Vec::from_iter(joints.iter().filter(|[a, b]| (a.x - b.x).abs() < 1e-9).map(|[a, _]| (a.x * 10.0).round()));
    across.sort_by(f64::total_cmp);
    assert_eq!((across, joints.len()), (vec![2.0, 8.0, 14.0, 20.0, 26.0], 8));
    assert!(joints_with(1.75).is_empty());
}

#[test]
fn wrapped_words_fit_their_line_and_lose_no_letter() {
    let text = format!("To A2: 1400 mm +X, {} 風管 underside 2726 mm.", "W".repeat(60));
    let lines = wrapped(&text, 8.0, false, 90.0);
    assert!(lines.iter().all(|line| width(line, 8.0, false) <= 90.0 && !line.starts_with("mm")), "{lines:?}");
    assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
}

#[test]
fn the_cloud_round_an_l_keeps_to_its_arms() {
    let corner = Vec2::new(20.0, 20.0);
    let arms = [Vec2::X, Vec2::Y].map(|way| vec![corner, corner + way * 300.0]);
    let mut drawing = Drawing::blank(Vec2::splat(400.0));
    cloud::draw(&mut drawing, &arms);
    let distances = drawing.lines.iter().flat_map(|(_, line)| line).map(|&point| {
        let from_arms = arms.iter().map(|arm| point.distance(point.clamp(arm[0], arm[1])));
        from_arms.fold(f64::MAX, f64::min)
    });
    let distances = Vec::from_iter(distances);
    assert!(distances.len() > 100 && distances.iter().all(|distance| (2.0..16.0).contains(distance)), "{distances:?}");
}
