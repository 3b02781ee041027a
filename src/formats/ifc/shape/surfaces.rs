//! IFC's curved surfaces.

use super::curves::{knots, with_weights};
use super::entity::{Entity, Made};
use super::profiles;
use crate::geometry::modelling::curve::Curve;
use crate::geometry::modelling::piece::Piece;
use crate::geometry::modelling::spline::SplineSurface;
use crate::geometry::modelling::surface::{Kind, Surface};
use crate::geometry::{Affine, Mat3, Vec3, shadow_of};

/// A cylinder has no ends of its own, so it is made a little longer than what lies on it.
const SPARE_LENGTH: f64 = 0.01;
/// A cone whose tip is further off than this is as good as a cylinder.
const FARTHEST_TIP: f64 = 100.0;

/// The surface, long enough for all of `points` to lie on it.
pub fn curved(entity: &Entity, points: &[Vec3]) -> Made<Surface> {
    let frame = entity.axes(0);
    // These three are curves in the XZ plane, turned about Z.
    let turned = |curve: Curve| Kind::Revolved {
        curve: curve.mapped(&frame),
        origin: frame.translation,
        axis: frame.matrix3.z_axis,
    };
    let kind = match entity.kind {
        "IFCCYLINDRICALSURFACE" => {
            let axis = frame.matrix3.z_axis;
            let [low, high] = shadow_of(points, axis).map(|along| along - frame.translation.dot(axis));
            let radius = entity.size(1)?;
            let ends = [low - SPARE_LENGTH, high + SPARE_LENGTH].map(|z| Vec3::new(radius, 0.0, z));
            turned(entity.blame(Curve::polyline(&ends))?)
        }
        "IFCSPHERICALSURFACE" => {
            let radius = entity.size(1)?;
            turned(entity.blame(Curve::new([Piece::arc([Vec3::NEG_Z, Vec3::X, Vec3::Z].map(|axis| axis * radius))]))?)
        }
        "IFCTOROIDALSURFACE" => {
            let [major, minor] = entity.sizes([1, 2])?;
            let upright =
                Affine::from_mat3_translation(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y), Vec3::X * major);
            turned(entity.blame(Curve::ellipse(minor, minor))?.mapped(&upright))
        }
        "IFCSURFACEOFLINEAREXTRUSION" => {
            let frame = entity.axes(1);
            let depth = Some(entity.length_or(3, 0.0)).filter(|depth| *depth != 0.0).unwrap_or(1.0);
            let path = frame.transform_vector3(entity.direction(2)? * depth);
            // Where the line, slid along the path, passes through each point.
            let reach = |start: Vec3, heading: Vec3| {
                let across = heading.reject_from(path);
                points.iter().map(|&point| (point - start).dot(across) / across.length_squared()).collect()
            };
            Kind::Extruded { curve: swept_curve(&entity.follow(0)?, &frame, &reach)?, path }
        }
        "IFCSURFACEOFREVOLUTION" => {
            let frame = entity.axes(1);
            let placement = entity.follow(2)?;
            let origin = frame.transform_point3(placement.point(0)?);
            let axis = frame.transform_vector3(placement.optional_direction(1).unwrap_or(Vec3::Z));
            // Far enough each way for every point, and for the tip of a cone, which no edge need touch.
            let reach = |start: Vec3, heading: Vec3| {
                let outward = heading.reject_from(axis);
                let tip = (origin - start).dot(outward) / outward.length_squared();
                let distances = points.iter().map(|point| point.distance(start));
                let each_way = distances.flat_map(|distance| [-distance, distance]);
                each_way.chain((tip.abs() < FARTHEST_TIP).then_some(tip)).collect()
            };
            Kind::revolved(swept_curve(&entity.follow(0)?, &frame, &reach)?, origin, axis, points)
        }
        "IFCBSPLINESURFACEWITHKNOTS" | "IFCRATIONALBSPLINESURFACEWITHKNOTS" => Kind::Spline(spline(entity)?),
        _ => return Err(entity.unsupported()),
    };
    Ok(Surface::new(kind))
}

/// An endless line is cut to cover the distances along it that `reach` gives for its start and heading.
fn swept_curve(profile: &Entity, frame: &Affine, reach: &dyn Fn(Vec3, Vec3) -> Vec<f64>) -> Made<Curve> {
    let Some(line) = profile.follow(2).ok().filter(|curve| curve.kind == "IFCLINE") else {
        return Ok(profiles::line(profile)?.mapped(frame));
    };
    let start = frame.transform_point3(line.point(0)?);
    let heading = frame.transform_vector3(line.follow(1)?.direction(0)?);
    let distances = reach(start, heading);
    let low = distances.iter().copied().fold(f64::INFINITY, f64::min) - SPARE_LENGTH;
    let high = distances.iter().copied().fold(f64::NEG_INFINITY, f64::max) + SPARE_LENGTH;
    line.blame(Curve::polyline(&[start + heading * low, start + heading * high]))
}

fn spline(entity: &Entity) -> Made<SplineSurface> {
    let rows = entity.at(2).items();
    let width = rows.first().map_or(0, |row| row.items().len());
    if rows.iter().any(|row| row.items().len() != width) {
        return Err(entity.fault("has rows of points that differ in length"));
    }
    let knots = [knots(entity, [0, 7, 9], rows.len())?, knots(entity, [1, 8, 10], width)?];
    let points =
        rows.iter().flat_map(|row| row.items()).map(|point| entity.point_in(point)).collect::<Made<Vec<_>>>()?;
    Ok(SplineSurface { knots, rows: with_weights(entity, &points, 12)?.chunks(width).map(<[_]>::to_vec).collect() })
}
