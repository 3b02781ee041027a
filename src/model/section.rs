//! The cross-section of a straight.

use crate::geometry::{Form, Solid, Vec3};

/// The facets of a round section, and the rounding of some exports, stay within this of its circle.
const OUT_OF_ROUND: f64 = 0.0015;
/// A coarse polygon that stands for a circle can be this share narrower one way than the other.
const MOST_OVAL: f64 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// Of a level straight, the side that lies flat; of a riser, the longer side.
    pub width: f64,
    pub height: f64,
    pub is_round: bool,
    /// The direction of the width.
    pub across: Vec3,
}

impl Section {
    /// `axis` is one of the axes of the solid's box.
    pub fn of(solid: &Solid, axis: Vec3) -> Self {
        let obb = &solid.obb;
        let along = obb.local_direction(axis).abs().max_position();
        let mut sides = [(along + 1) % 3, (along + 2) % 3];
        let is_riser = axis.z.abs() > 0.9;
        let rank = |side: usize| if is_riser { -obb.half[side] } else { obb.axis(side).z.abs() };
        sides.sort_by(|&a, &b| rank(a).total_cmp(&rank(b)));
        let [width, height] = sides.map(|side| 2.0 * obb.half[side]);

        let radius = width.max(height) / 2.0;
        let from_axis = |vertex: &Vec3| vertex[sides[0]].hypot(vertex[sides[1]]);
        let reach = || solid.shape.vertices.iter().map(from_axis).fold(0.0, f64::max);
        let is_even = (width - height).abs() <= MOST_OVAL * width;
        let round = Some(solid).filter(|solid| solid.shape.form == Form::Mesh && is_even).map(|_| reach());
        match round.filter(|&reach| reach <= radius * (1.0 + MOST_OVAL) + OUT_OF_ROUND) {
            Some(reach) => Self { width: 2.0 * reach, height: 2.0 * reach, is_round: true, across: obb.axis(sides[0]) },
            None => Self { width, height, is_round: false, across: obb.axis(sides[0]) },
        }
    }
}
