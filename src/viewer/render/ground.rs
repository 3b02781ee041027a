//! The grid under the building.

use super::batch::{Batch, Builder, unlit};
use crate::geometry::{Aabb, Vec3};
use bevy_egui::egui::Color32;

/// The building spans at least this many squares of the grid, and at most this many.
const FEWEST_SQUARES: f64 = 8.0;
const MOST_SQUARES: f64 = 40.0;
/// The grid reaches this share of the building's span beyond it, and lies this share below it.
const MARGIN: f64 = 0.25;
const DROP: f64 = 0.002;
const SMALLEST_SPAN: f64 = 2.0;

pub fn grid(bounds: &Aabb, colour: Color32, device: &wgpu::Device) -> Option<Batch> {
    let span = bounds.size().truncate().max_element().max(SMALLEST_SPAN);
    let decade = 10f64.powf((span / FEWEST_SQUARES).log10().floor());
    let step = if span / decade > MOST_SQUARES { decade * 5.0 } else { decade };
    let low = ((bounds.min - span * MARGIN) / step).floor();
    let high = ((bounds.max + span * MARGIN) / step).ceil();
    let at = |x: f64, y: f64| Vec3::new(x * step, y * step, bounds.min.z - span * DROP);
    let lines = |from: f64, to: f64| (0..=(to - from) as u32).map(move |line| from + f64::from(line));
    let mut builder = Builder::new(bounds.center());
    for x in lines(low.x, high.x) {
        builder.line([at(x, low.y), at(x, high.y)], unlit(colour));
    }
    for y in lines(low.y, high.y) {
        builder.line([at(low.x, y), at(high.x, y)], unlit(colour));
    }
    builder.upload(device)
}
