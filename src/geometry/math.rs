//! The vector types, and the few sums that every query needs.

pub use parry3d::glamx::DAffine3 as Affine;
pub use parry3d::math::{Mat3, Pose, Rot3 as Quat, Vec2, Vec3};

/// Surfaces closer than this coincide. Many exporters mesh in `f32`, which is good to about
/// 0.005 mm across a 50 m slab, so this leaves a factor of ten.
pub const SKIN: f64 = 5e-5;

/// The turn by `degrees` about the fixed X, then Y, then Z axes.
pub fn turn_from_degrees(degrees: [f64; 3]) -> Quat {
    let [x, y, z] = degrees.map(f64::to_radians);
    Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x)
}

/// The inverse of [`turn_from_degrees`].
pub fn degrees_from_turn(turn: Quat) -> [f64; 3] {
    // Where X is turned upright, the turn about Z is mere rounding. Taking the other two from what that one leaves
    // keeps the three in agreement there too.
    let ahead = turn * Vec3::X;
    let z = if ahead.truncate().length() > 1e-9 { ahead.y.atan2(ahead.x) } else { 0.0 };
    let rest = Mat3::from_quat(Quat::from_rotation_z(-z) * turn);
    let y = (-rest.x_axis.z).atan2(rest.x_axis.x);
    let x = (-rest.z_axis.y).atan2(rest.y_axis.y);
    [x, y, z].map(f64::to_degrees)
}

/// Two unit vectors across `axis`: one level, and one as near to straight up as it can be.
pub fn across(axis: Vec3) -> [Vec3; 2] {
    if axis.z.abs() > 0.999 {
        let side = Vec3::X.reject_from_normalized(axis).normalize();
        return [side, axis.cross(side) * axis.z.signum()];
    }
    let side = axis.cross(Vec3::Z).normalize();
    [side, side.cross(axis)]
}

/// The least and greatest value of `point · axis`.
#[inline]
pub fn shadow_of(points: &[Vec3], axis: Vec3) -> [f64; 2] {
    points.iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], point| {
        let along = point.dot(axis);
        [if along < low { along } else { low }, if along > high { along } else { high }]
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn degrees_give_back_their_turn_even_where_x_stands_upright() {
        let random = &mut fastrand::Rng::with_seed(1);
        for case in 0..300 {
            let nearly_upright = [random.f64() * 360.0, 90.0 - 0.1f64.powi(case % 16), random.f64() * 360.0];
            for turn in [testing::turn(random), turn_from_degrees(nearly_upright)] {
                let again = turn_from_degrees(degrees_from_turn(turn));
                assert!(Mat3::from_quat(again).abs_diff_eq(Mat3::from_quat(turn), 1e-8), "{turn}");
            }
        }
    }
}
