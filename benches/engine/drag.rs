//! Drags among up to a million elements, with parry's `Bvh` as the peer of the broad phase.

use crate::{CLINIC, hospital, load, model_files, scene, spread, tiled, timed};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use plenum::internals::*;
use std::time::Duration;

const DUCTS: usize = 100;
const STEPS: u32 = 20;
const STEP: f64 = 0.015;
/// Measuring more clashes than this would take minutes, so what needs them measured is left out.
const MOST_TO_MEASURE: usize = 20_000;

pub fn in_hospitals() {
    let medians = [10_000, 300_000, 1_000_000].map(|elements| {
        let folder = tempfile::tempdir().unwrap();
        drags("hospital", &load(&hospital(elements, folder.path())), Trade::Ducts)
    });
    println!("a step that moves its run, among 1,000,000 against 10,000: {:.2} times", medians[2] / medians[0]);
}

pub fn in_the_clinic() {
    if let Some(clinic) = model_files(CLINIC).map(|files| load(&files)) {
        let medians =
            [drags("clinic", &clinic, Trade::Ducts), drags("clinic tiled", &tiled(&clinic, 32), Trade::Ducts)];
        println!("a step that moves its run, in 32 clinics against one: {:.2} times", medians[1] / medians[0]);
    }
}

/// Steps from end to end of the way that a duct's run can follow it, and back, so that every one moves the run.
/// It goes down, or else up, or else sideways. Empty for a duct that is held every way.
fn moving_offsets(layout: &Layout, duct: ElementId) -> Vec<Vec3> {
    let along = layout.building.element(duct).spine.map_or(Vec3::X, |spine| spine.axis());
    let ways = [Vec3::NEG_Z, Vec3::Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
    for way in ways.into_iter().filter(|way| way.dot(along).abs() < 0.5) {
        let offset = |step: u32| way * STEP * f64::from(step);
        let is_free = |step: &u32| Plan::whole(layout, &[duct], offset(*step), Mode::Connected).is_ok();
        if let Some(furthest) = (1..=STEPS).take_while(is_free).last() {
            let there_and_back = (1..=furthest).chain((0..furthest).rev()).cycle();
            return there_and_back.take(STEPS as usize).map(offset).collect();
        }
    }
    Vec::new()
}

type Planner = fn(&Layout, ElementId, Vec3) -> Plan;

const RIGID: Planner = |layout, duct, by| Plan::furthest(layout, &[duct], by, Mode::Rigid);
const CONNECTED: Planner = |layout, duct, by| Plan::furthest(layout, &[duct], by, Mode::Connected);
const REROUTING: Planner = |layout, duct, by| go_on(layout, &[duct], by, None, MayMove::of(layout, false));

/// Times each step from its plan to its exact verdicts and natures. Returns the median.
fn time_steps(name: &str, workspace: &mut Workspace, planner: Planner, drags: &[(ElementId, Vec<Vec3>)]) -> f64 {
    let start = workspace.layout().clone();
    let mut times = Vec::new();
    let mut most_moved = 0;
    let mut still = 0;
    for (duct, offsets) in drags {
        let mut before = Vec3::ZERO;
        for &by in offsets {
            let (plan, time) = timed(|| {
                let plan = planner(&start, *duct, by);
                workspace.editor().preview_plan(&plan);
                wait_for_verdicts(workspace);
                plan
            });
            times.push(time);
            most_moved = most_moved.max(plan.edits.len());
            still += usize::from(plan.by.distance(before) < STEP / 2.0);
            before = plan.by;
        }
        workspace.editor().end_preview();
        wait_for_verdicts(workspace);
    }
    let steps = times.len();
    let [median, slow] = spread(times);
    println!(
        "  {name}: median {median:.3} ms, p99 {slow:.3} ms; {still} of {steps} steps held still, up to {most_moved} moved"
    );
    median
}

/// Drags the straights of a trade from all over the building. Returns the median of the steps that move a run.
pub fn drags(name: &str, building: &Building, trade: Trade) -> f64 {
    let mut first = scene(building, Rules::default());
    let ((), checking) = timed(|| first.update(Duration::from_secs(3600)));
    let clashes = first.clashes().len();
    println!(
        "{name}, {} elements: all verdicts in {:.2} s, {clashes} clashes",
        building.id_count(),
        checking.as_secs_f64()
    );
    let data = SceneData::take(first.app.world_mut());
    let (mut arrived, spawning) = timed(|| Scene::of(data));
    println!("  spawning the checked scene in another world: {:.1} ms", spawning.as_secs_f64() * 1000.0);
    arrived.update(Duration::ZERO);
    let mut workspace = Workspace::over(arrived);

    let ducts: Vec<ElementId> = building
        .ids()
        .filter(|&id| (building.element(id).role, building.element(id).trade) == (Role::Straight, trade))
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut picks = std::iter::repeat_with(|| ducts[random.usize(..ducts.len())]);
    let ducts: Vec<ElementId> = picks.by_ref().take(DUCTS).collect();
    let offsets = || (1..=STEPS).chain([0]).map(|step| Vec3::NEG_Z * STEP * f64::from(step));
    let lowered: Vec<_> = ducts.iter().map(|&duct| (duct, offsets().collect())).collect();
    time_steps("rigid", &mut workspace, RIGID, &lowered);
    time_steps("connected, lowered", &mut workspace, CONNECTED, &lowered);
    time_steps("lowered with new fittings", &mut workspace, REROUTING, &lowered);
    let free = ducts.iter().copied().chain(picks).map(|duct| (duct, moving_offsets(workspace.layout(), duct)));
    let free: Vec<_> = free.filter(|(_, offsets)| !offsets.is_empty()).take(DUCTS).collect();
    let median = time_steps("connected, always moving", &mut workspace, CONNECTED, &free);
    broad_phases(building, &ducts, &offsets().collect::<Vec<_>>());
    if clashes < MOST_TO_MEASURE {
        workspace.settle();
        let [idle, _] = spread((0..1000).map(|_| timed(|| workspace.scene.update(Duration::ZERO)).1).collect());
        println!("  a frame in which nothing moved: {idle:.4} ms");
        additions(&mut workspace, &ducts);
    }
    median
}

fn wait_for_verdicts(workspace: &mut Workspace) {
    while workspace.scene.is_pending() {
        workspace.scene.update(Duration::from_secs(1));
    }
}

/// Adds a box across each duct, and times it from the proposal to its verdicts and its place in the review.
fn additions(workspace: &mut Workspace, ducts: &[ElementId]) {
    let mut times = Vec::new();
    for &duct in ducts {
        let solid =
            Solid::cuboid(Obb::aligned(Aabb::around(workspace.layout().solid(duct).obb.center, Vec3::splat(0.3))));
        let element = ("Box".to_owned(), class_named("IfcDuctFitting"), solid);
        let ((), time) = timed(|| {
            workspace.editor().add_typed("Add", vec![element]);
            wait_for_verdicts(workspace);
        });
        times.push(time);
        workspace.settle();
    }
    let slowest = times.iter().max().map_or(0.0, |time| time.as_secs_f64() * 1000.0);
    println!("  adding one element: median {:.3} ms, slowest {slowest:.3} ms", spread(times)[0]);
}

fn broad_phases(building: &Building, ducts: &[ElementId], offsets: &[Vec3]) {
    let boxes: Vec<(u32, Aabb)> =
        building.ids().map(|id| (id.0, search_box(building.element(id).solid.reach(), 0.0))).collect();
    let theirs = |bounds: Aabb| parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max);
    let mut grid = BroadPhase::new(Method::Grid);
    let (found, ours) = timed(|| grid.update(&boxes).pairs.len());
    let ((mut tree, pairs), parry) = timed(|| {
        let (tree, mut pairs) = (
            Bvh::from_iter(BvhBuildStrategy::Binned, boxes.iter().map(|&(id, bounds)| (id as usize, theirs(bounds)))),
            Vec::new(),
        );
        tree.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut |a, b| pairs.push([a, b]));
        (tree, pairs)
    });
    println!(
        "  broad phase, cold: {:.1} ms for {found} pairs; parry {:.1} ms for {}",
        ours.as_secs_f64() * 1000.0,
        parry.as_secs_f64() * 1000.0,
        pairs.len()
    );
    let steps = || {
        ducts
            .iter()
            .flat_map(|&id| offsets.iter().map(move |&by| (id, by)))
            .map(|(id, by)| (id.0, boxes[id.index()].1.moved(by)))
    };
    let ours = spread(steps().map(|change| timed(|| grid.update(&[change])).1).collect());
    let mut step = |(id, bounds): (u32, Aabb)| {
        tree.insert(theirs(bounds), id);
        tree.intersect_aabb(&theirs(bounds)).collect::<Vec<u32>>()
    };
    let parry = spread(steps().map(|change| timed(|| step(change)).1).collect());
    println!("  broad phase, one step: median {:.2} µs; parry {:.2} µs", ours[0] * 1000.0, parry[0] * 1000.0);
}
