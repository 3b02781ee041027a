//! Checks on the real sets that have no reference answers: moves, points and inferred joints.

use crate::{load, model_files, scene};
use plenum::internals::*;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A point this close to a surface is on it.
const ON_SURFACE: f64 = 1e-4;

pub fn run() {
    for set in ["bcf-testcase", "duplex", "eneff", "schependomlaan", "clinic"] {
        let Some(files) = model_files(set) else { continue };
        let building = load(&files);
        let mut scene = scene(&building, Rules { ignore: IgnoreRules::NONE, ..Rules::default() });
        scene.settle();
        let clashes: Vec<_> = scene
            .clashes()
            .iter()
            .map(|(pair, clash)| (pair.map(|id| &building.element(id).solid), clash.measure.unwrap()))
            .collect();
        let stuck =
            clashes.par_iter().filter(|([a, b], measure)| penetrates(&a.moved(measure.escape.unwrap()), b)).count();
        let holds = |solid: &Solid, point: Vec3| {
            solid.contains(point) || solid.closest_surface_point(point).distance(point) < ON_SURFACE
        };
        let stray = clashes
            .par_iter()
            .filter(|(solids, measure)| !solids.iter().all(|solid| holds(solid, measure.point)))
            .count();
        println!(
            "{set}: of {} clashes, {stuck} are not freed by their move and {stray} have a point outside",
            clashes.len()
        );
        joints(&building);
        assert_eq!((stuck, stray), (0, 0));
    }
}

fn joints(building: &Building) {
    let ports: BTreeSet<_> = building
        .joints
        .all
        .iter()
        .filter(|joint| !joint.inferred)
        .map(|joint| pair(joint.elements[0], joint.elements[1]))
        .collect();
    if !ports.is_empty() {
        // Each file is taken alone, since the services files of a set can be alternatives for one room.
        let of_file = |file: u32| infer_joints(building, |id| building.element(id).file == file);
        let inferred: BTreeSet<_> = (0..building.files.len() as u32)
            .flat_map(of_file)
            .map(|joint| pair(joint.elements[0], joint.elements[1]))
            .collect();
        println!(
            "  inference recovers {} of {} port joints, and invents {}",
            inferred.intersection(&ports).count(),
            ports.len(),
            inferred.difference(&ports).count()
        );
    }
    for (role, name) in [
        (Role::Straight, ""),
        (Role::Flexible, ""),
        (Role::Fitting, "Takeoff"),
        (Role::Fitting, "Elbow"),
        (Role::Fitting, "Transition"),
        (Role::Fitting, "Flex"),
    ] {
        let ids: Vec<ElementId> = building
            .ids()
            .filter(|&id| building.element(id).role == role && building.label(id).contains(name))
            .collect();
        if !ids.is_empty() {
            println!(
                "  {role:?} {name}: {} of {} have two joints or more",
                ids.iter().filter(|&&id| building.joints.of(id).count() > 1).count(),
                ids.len()
            );
        }
    }
}
