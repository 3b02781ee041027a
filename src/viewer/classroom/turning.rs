//! A box's own axes in the picture, and the rings that turn it. A dragged turn goes in whole degrees.

use super::inputs::Block;
use super::stage::Stage;
use crate::geometry::{Quat, Vec3, degrees_from_turn};
use bevy_egui::egui::Color32;

/// Moves a rectangle by any part of it, and turns it by a ring at the end of its first axis.
pub fn handle_in_plan(stage: &mut Stage, name: &str, block: &mut Block, colour: Color32) {
    block.center += stage.drag(name, &block.solid(), colour).with_z(0.0);
    let end = block.center + block.obb().axis(0) * block.half.x;
    if let Some(pulled) = stage.ring(&format!("Turn {name}"), end, colour) {
        block.degrees.z = (pulled - block.center).truncate().to_angle().to_degrees().round();
    }
}

/// The end of a box's long axis that is further from `other`, and so has room for arrows.
pub fn free_end(block: &Block, other: Vec3) -> Vec3 {
    let long = block.half.max_position();
    let along = block.obb().axis(long) * block.half[long];
    block.center + if along.dot(other - block.center) > 1e-9 { -along } else { along }
}

/// One ring at each end of a box's long axis swings it, and one beside its middle rolls it about that axis.
pub fn turn_in_space(stage: &mut Stage, name: &str, block: &mut Block, colour: Color32) {
    /// The rolling ring keeps this many type sizes off the box, so that it does not cover the dot.
    const ROLL_EMS: f64 = 1.2;
    let obb = block.obb();
    let long = block.half.max_position();
    let axis = obb.axis(long);
    let mut change = None;
    for (ring, way) in [(format!("Turn {name}"), axis), (format!("Turn {name} by its other end"), -axis)] {
        let pulled = stage.ring(&ring, block.center + way * block.half[long], colour);
        let to = pulled.and_then(|pulled| (pulled - block.center).try_normalize());
        change = change.or(to.map(|to| Quat::from_rotation_arc(way, to)));
    }
    let short = (long + 2) % 3;
    let foot = block.center + axis * block.half[long] / 2.0;
    let ring = foot + obb.axis(short) * (block.half[short] + stage.ems(ROLL_EMS));
    stage.pen.dashed([foot, ring], 1.0, colour);
    let pulled = stage.ring(&format!("Roll {name}"), ring, colour);
    if let Some(to) = pulled.and_then(|pulled| (pulled - foot).reject_from_normalized(axis).try_normalize()) {
        let from = obb.axis(short);
        change = Some(Quat::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to))));
    }
    if let Some(change) = change {
        block.degrees = Vec3::from(degrees_from_turn((change * block.turn()).normalize())).round();
    }
}

/// An arrow for each named axis, from `origin`. The one that is `lit` is drawn heavier.
pub fn draw_axes(stage: &Stage, block: &Block, origin: Vec3, names: &[String], lit: Option<usize>, colour: Color32) {
    for (index, name) in names.iter().enumerate() {
        stage.direction(name, origin, block.obb().axis(index), if lit == Some(index) { 3.2 } else { 1.4 }, colour);
    }
}
