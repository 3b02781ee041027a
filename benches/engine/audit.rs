//! Checks on the real sets that have no reference answers: moves and points.

use crate::{load, model_files, scene};
use plenum::internals::*;
use rayon::prelude::*;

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

        assert_eq!((stuck, stray), (0, 0));
    }
}
