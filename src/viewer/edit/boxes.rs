//! The shapes of new, copied and resized typed-in elements.

use crate::formats::ifc::class_named;
use crate::geometry::{Form, Obb, Quat, Solid, Substance, Vec3};
use crate::model::{Class, Edit, ElementId};
use crate::scene::Layout;

const NEW_HALF_SIZE: Vec3 = Vec3::new(0.5, 0.3, 0.2);
/// A new box stands on a grid with this many lines to the metre, so that its figures are round.
const GRID_LINES: f64 = 10.0;
/// The gap between a copy and its original.
const COPY_GAP: f64 = 0.1;
const THINNEST: f64 = 0.001;

/// A typed-in element to add: the stem of its name, its class and its solid.
type NewElement = (String, Class, Solid);

pub(super) fn new_box(layout: &Layout, near: Vec3) -> NewElement {
    let obb = Obb::new((near * GRID_LINES).round() / GRID_LINES, NEW_HALF_SIZE, Quat::IDENTITY);
    // In a plan scene the new box is a rectangle like the others. Typed-in elements come last.
    let solid = match layout.building.loaded().last().map(|element| &element.solid) {
        Some(like) if like.shape.form == Form::Plan => {
            let flat =
                Obb { center: obb.center.with_z(like.obb.center.z), half: obb.half.with_z(like.obb.half.z), ..obb };
            Solid::of_box(flat, Form::Plan)
        }
        _ => Solid::cuboid(obb),
    };
    ("Box".into(), class_named("IfcBuildingElementProxy"), solid)
}

/// The copies stand just above their originals.
pub(super) fn copies(layout: &Layout, ids: &[ElementId]) -> Vec<NewElement> {
    let building = &layout.building;
    let up = Vec3::Z * (layout.bounds_of(ids.iter().copied()).size().z + COPY_GAP);
    let copy = |&id: &ElementId| {
        (format!("{} copy", building.label(id)), building.class(id).clone(), layout.solid(id).moved(up))
    };
    ids.iter().map(copy).collect()
}

/// The element as it stands, as an access zone or as material.
pub(super) fn refilled(layout: &Layout, id: ElementId, is_zone: bool) -> NewElement {
    let (stem, class, substance) = match is_zone {
        true => ("Access zone", "IfcVirtualElement", Substance::Zone),
        false => ("Box", "IfcBuildingElementProxy", Substance::Material),
    };
    (stem.into(), class_named(class), layout.solid(id).made_of(substance, None))
}

/// The edit that makes a box `size` long on one of its axes. `side` is the face that moves: 1, −1, or 0 for both.
pub fn resized(layout: &Layout, id: ElementId, axis: usize, size: f64, side: f64) -> Edit {
    let obb = layout.solid(id).obb;
    let mut half = obb.half;
    half[axis] = size.max(THINNEST) / 2.0;
    let center = obb.center + obb.axis(axis) * side * (half[axis] - obb.half[axis]);
    let offset = center - layout.building.element(id).solid.obb.center;
    Edit { half: Some(half), stretch: Vec3::ZERO, offset, ..layout.edit(id) }
}
