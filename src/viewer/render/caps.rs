//! Filling the cuts that a section box makes.

use super::batch::{Builder, unlit};
use crate::geometry::cut::{Plane, trapezoids};
use crate::geometry::{Obb, Solid, Substance};
use bevy_egui::egui::Color32;

/// Caps stand this far inside the box, so that it does not cut them too.
const INSET: f64 = 3e-4;

/// Adds the faces in which the sides of `section` cut a solid.
pub fn add(builder: &mut Builder, solid: &Solid, section: &Obb, colour: Color32) {
    if !solid.obb.aabb().overlaps(&section.aabb()) || solid.shape.substance != Substance::Material {
        return;
    }
    let fill = unlit(colour.lerp_to_gamma(Color32::BLACK, 0.35));
    let rim = unlit(colour.lerp_to_gamma(Color32::BLACK, 0.7));
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let plane = Plane { frame: *section, axis, level: side * (section.half[axis] - INSET) };
        let sides = plane.cut(solid).closed;
        for ends in &sides {
            builder.line(ends.map(|end| plane.lift(end)), rim);
        }
        trapezoids(&sides, |corners| builder.quad(corners.map(|corner| plane.lift(corner)), fill));
    }
}
