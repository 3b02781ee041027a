//! Points, directions and frames, as IFC writes them.

use super::step::StepFile;
use super::value::{Value, members, parse_value};
use crate::geometry::{Affine, Mat3, Pose, Quat, Vec3};

/// The coordinates of the point or direction that `value` refers to.
pub fn vector(step: &StepFile, value: &Value) -> Option<Vec3> {
    let mut parts = members(step.body(value.reference()?).get(1..)?);
    let mut next = || parse_value(&mut parts.next()?).number();
    Some(Vec3::new(next()?, next()?, next().unwrap_or_default()))
}

/// The frame with the given Z, and X as near to the given one as it can be.
pub fn frame(origin: Vec3, z: Option<Vec3>, x: Option<Vec3>) -> Affine {
    let z = z.and_then(Vec3::try_normalize).unwrap_or(Vec3::Z);
    let across = |x: Vec3| Some(x.reject_from_normalized(z)).filter(|x| x.length() > 1e-9);
    let x = x.and_then(across).or_else(|| across(Vec3::X)).unwrap_or(Vec3::Y).normalize();
    Affine::from_mat3_translation(Mat3::from_cols(x, z.cross(x), z), origin)
}

/// An `IfcAxis2Placement2D` or `3D`, in metres. An absent one is the identity.
pub fn axes(step: &StepFile, unit: f64, value: &Value) -> Affine {
    let axes = step.follow(value);
    let origin = vector(step, axes.at(0)).unwrap_or_default() * unit;
    match axes.items().len() {
        2 => frame(origin, None, vector(step, axes.at(1))),
        _ => frame(origin, vector(step, axes.at(1)), vector(step, axes.at(2))),
    }
}

/// A frame that neither scales nor mirrors, as a pose.
pub fn pose_of(frame: &Affine) -> Pose {
    Pose::from_parts(frame.translation, Quat::from_mat3(&frame.matrix3))
}
