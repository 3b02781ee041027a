//! The clinic, all pairs at 1 mm, against ifc-lite's own loader and clash engine.

use crate::{check, model_files, timed, watch};
use plenum::internals::{Aabb, Vec3};
use std::collections::BTreeMap;

/// The word that makes this program run the peer, so that its memory can be watched from outside.
pub const CHILD: &str = "peer-process";

pub fn child(files: &[String]) {
    let mut elements = BTreeMap::<(usize, u32), (Vec<f32>, Vec<u32>)>::new();
    let ((), load) = timed(|| {
        for (index, file) in files.iter().enumerate() {
            let (bytes, request) = (std::fs::read(file).unwrap(), ifc_lite_processing::ProcessingRequest::full_pass());
            let result =
                ifc_lite_processing::run_on_geometry_pool(|| ifc_lite_processing::process(&bytes, &request, &mut ()))
                    .unwrap();
            for mesh in result.meshes.into_iter().filter(|mesh| mesh.geometry_class == 0 && mesh.ifc_type != "IfcSpace")
            {
                let (positions, indices) = elements.entry((index, mesh.express_id)).or_default();
                indices.extend(mesh.indices.iter().map(|i| i + positions.len() as u32 / 3));
                let place = |p: &[f32]| {
                    result.frame.to_world([0, 1, 2].map(|k| f64::from(p[k]) + mesh.origin[k])).map(|part| part as f32)
                };
                positions.extend(mesh.positions.chunks(3).flat_map(place));
            }
        }
    });
    let count = elements.len() as u32;
    let (mut positions, mut position_ranges, mut indices, mut index_ranges, mut boxes) =
        (vec![], vec![], vec![], vec![], vec![]);
    for (own_positions, own_indices) in elements.into_values() {
        let bounds = Aabb::of(own_positions.chunks(3).map(|p| Vec3::new(p[0].into(), p[1].into(), p[2].into())));
        boxes.extend([bounds.min, bounds.max].into_iter().flat_map(|corner| corner.as_vec3().to_array()));
        position_ranges.extend([positions.len() as u32, own_positions.len() as u32]);
        index_ranges.extend([indices.len() as u32, own_indices.len() as u32]);
        positions.extend(own_positions);
        indices.extend(own_indices);
    }
    let (_, clash) = timed(|| {
        let mut session = ifc_lite_clash::ClashSession::new();
        session.ingest(&positions, &position_ranges, &indices, &index_ranges, &boxes);
        session.run_rule(&(0..count).collect::<Vec<_>>(), None, 0, 0.001, 0.0, false)
    });
    println!(
        "{}",
        serde_json::json!({"stats": {"elements": count, "seconds": {"load": load.as_secs_f64(), "clash": clash.as_secs_f64()}}})
    );
}

pub fn run() {
    let Some(files) = model_files("clinic") else { return };
    let home = tempfile::tempdir().unwrap();
    let peer = watch(std::process::Command::new(std::env::current_exe().unwrap()).arg(CHILD).args(&files));
    let (load, clash) = (peer.stage("load"), peer.stage("clash"));
    println!(
        "ifc-lite: {} elements, load {load:.2} s, clash {clash:.2} s, {} MB",
        peer.output["stats"]["elements"], peer.megabytes
    );
    let [cold, warm, single] = ["0", "0", "1"].map(|threads| check(&files, home.path(), &["--all-pairs"], threads));
    for (name, run) in [("all cores", &cold), ("one thread", &single)] {
        let verdicts = run.stage("broad") + run.stage("narrow");
        println!("verdicts, {name}: {verdicts:.2} s, {:.1} times as fast", clash / verdicts);
    }
    let share = cold.seconds / (load + clash);
    println!(
        "whole check: {:.2} s ({share:.2} of ifc-lite's), of which measuring {:.2} s; {} MB",
        cold.seconds,
        cold.stage("measure"),
        cold.megabytes
    );
    println!(
        "loading: {:.2} s, then {:.2} s from the cache, {:.1} times as fast",
        cold.stage("load"),
        warm.stage("load"),
        cold.stage("load") / warm.stage("load")
    );
    println!("whole check from the cache: {:.2} s", warm.seconds);
}
