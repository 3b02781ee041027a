//! Drags and whole checks at up to 300,000 elements, with parry's `Bvh` as the peer.

use crate::{check, load, model_files, scene, spread, timed};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use plenum::internals::*;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DUCTS: usize = 100;
const STEPS: u32 = 20;
/// Measuring more clashes than this would take minutes, so what needs them measured is left out.
const MOST_TO_MEASURE: usize = 20_000;

fn hospital(elements: usize, folder: &Path) -> Vec<PathBuf> {
    Hospital::new(elements, 1, &Default::default()).write(&folder.join(elements.to_string())).unwrap()
}

/// Copies of a building side by side, sharing its shapes.
fn tiled(building: &Building, copies: u32) -> Building {
    let pitch = building.bounds().size() + 5.0;
    let tile = |copy: u32| {
        let by = Vec3::new(f64::from(copy % 8), f64::from(copy / 8), 0.0) * pitch;
        let solids = move |file: u32| {
            building
                .loaded()
                .iter()
                .filter(|element| element.file == file)
                .map(|element| element.solid.moved(by))
                .collect()
        };
        (0..).zip(&building.files).map(move |(index, file)| (File::clone(file), solids(index)))
    };
    Building::new((0..copies).flat_map(tile).collect())
}

pub fn drag() {
    let folder = tempfile::tempdir().unwrap();
    for elements in [10_000, 300_000] {
        drags("hospital", &load(&hospital(elements, folder.path())));
    }
    if let Some(clinic) = model_files("clinic").map(|files| load(&files)) {
        drags("clinic", &clinic);
        drags("clinic tiled", &tiled(&clinic, 32));
    }
}

/// Lowers straight ducts from all over the building in 15 mm steps.
fn drags(name: &str, building: &Building) {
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
        .filter(|&id| (building.element(id).role, building.element(id).trade) == (Role::Straight, Trade::Ducts))
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let ducts: Vec<ElementId> = (0..DUCTS).map(|_| ducts[random.usize(..ducts.len())]).collect();
    let offsets = || (1..=STEPS).chain([0]).map(|step| Vec3::NEG_Z * 0.015 * f64::from(step));
    let start = workspace.layout().clone();
    for mode in [Mode::Rigid, Mode::Connected] {
        let mut times = Vec::new();
        for &id in &ducts {
            for by in offsets() {
                let ((), time) = timed(|| {
                    workspace.editor().preview(&Plan::furthest(&start, &[id], by, mode).operations());
                    wait_for_verdicts(&mut workspace);
                });
                times.push(time);
            }
        }
        let [median, slow] = spread(times);
        println!("  drag step, {mode:?}: median {median:.3} ms, p99 {slow:.3} ms");
    }
    broad_phases(building, &ducts, &offsets().collect::<Vec<_>>());
    if clashes < MOST_TO_MEASURE {
        workspace.editor().end_preview();
        workspace.settle();
        let [idle, _] = spread((0..1000).map(|_| timed(|| workspace.scene.update(Duration::ZERO)).1).collect());
        println!("  a frame in which nothing moved: {idle:.4} ms");
        additions(&mut workspace, &ducts);
    }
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

pub fn whole() {
    let folder = tempfile::tempdir().unwrap();
    let [small, large] = [30_000, 300_000].map(|elements| {
        let files = hospital(elements, folder.path());
        let [cold, warm] = [(); 2].map(|()| check(&files, folder.path(), &[], "0"));
        let planted: Vec<serde_json::Value> =
            serde_json::from_slice(&std::fs::read(files[0].with_file_name("planted.txt")).unwrap()).unwrap();
        let found = cold.output["clashes"].as_array().unwrap().len();
        println!(
            "{elements}: {:.2} s, {} MB; {found} clashes for {} planted; {}",
            cold.seconds,
            cold.megabytes,
            planted.len(),
            cold.output["stats"]["seconds"]
        );
        println!("  from the cache: loading {:.2} s, whole {:.2} s", warm.stage("load"), warm.seconds);
        cold
    });
    println!(
        "ratio: {:.1} in time, {:.1} in memory",
        large.seconds / small.seconds,
        large.megabytes as f64 / small.megabytes as f64
    );
}
