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
            Kind::Extruded { curve: profiles::line(&entity.follow(0)?)?.mapped(&frame), path }
        }
        "IFCSURFACEOFREVOLUTION" => {
            let frame = entity.axes(1);
            let axis = entity.follow(2)?;
            Kind::Revolved {
                curve: profiles::line(&entity.follow(0)?)?.mapped(&frame),
                origin: frame.transform_point3(axis.point(0)?),
                axis: frame.transform_vector3(axis.optional_direction(1).unwrap_or(Vec3::Z)),
            }
        }
        "IFCBSPLINESURFACEWITHKNOTS" | "IFCRATIONALBSPLINESURFACEWITHKNOTS" => Kind::Spline(spline(entity)?),
        _ => return Err(entity.unsupported()),
    };
    Ok(Surface::new(kind))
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
