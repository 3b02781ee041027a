//! What the lessons on separating axes share.

use crate::geometry::sat::{Axis, Shadows};
use crate::geometry::{Obb, Vec3};
use crate::lessons::working::shadows::comparison;
use crate::viewer::camera::Camera;
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::rail::Rail;
use crate::viewer::{axis_table, theme};

/// Both boxes, with their shadows on each of these axes.
pub fn extent(boxes: &[Obb; 2], axes: impl Iterator<Item = Shadows>, camera: &Camera) -> Vec<Vec3> {
    let ends = axes.flat_map(|shadows| Rail::beside(boxes, shadows, camera).ends());
    boxes.iter().flat_map(Obb::corners).chain(ends).collect()
}

/// The axis, and with `reveal` the shadows on it.
pub fn draw_rail(stage: &Stage, rail: &Rail, boxes: &[Obb; 2], caption: &str, reveal: bool) {
    let pen = &stage.pen;
    pen.label(rail.draw_axis(pen), "L", pen.colours.text);
    if reveal {
        rail.draw_shadows(pen, [(&boxes[0], theme::SIDES[0]), (&boxes[1], theme::SIDES[1])], caption);
    }
}

pub fn caption(axis: &Axis, shadows: &Shadows, length: &dyn Fn(f64) -> String) -> String {
    let kind = if shadows.has_gap() { "" } else { "overlap " };
    format!("{}: {kind}{}", axis.label(), axis_table::figure(shadows, length))
}

pub fn question(boxes: &[Obb; 2], axis: &Axis) -> Question {
    let text = format!("Do the shadows on {} have a gap?", axis.label());
    let Some(shadows) = &axis.shadows else {
        return Question::yes_or_no(text, false, "Those edges are parallel, so there is no axis to cast shadows on.");
    };
    let sides = comparison(shadows, boxes.iter().map(|obb| obb.radius(shadows.direction)).sum());
    let meaning = if shadows.has_gap() { "One gap proves that they miss." } else { "An overlap proves nothing alone." };
    Question::yes_or_no(text, shadows.has_gap(), format!("{sides}. {meaning}"))
}
