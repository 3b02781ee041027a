//! IFC's profiles, as regions of the XY plane.

use super::curves::curve;
use super::entity::{Entity, Made};
use super::steel::{self, outline};
use crate::geometry::modelling::curve::Curve;
use crate::geometry::modelling::section::Region;
use crate::geometry::{Affine, Vec3};

/// A composite profile gives several regions, and any other gives one.
pub fn regions(profile: &Entity) -> Made<Vec<Region>> {
    let mapped = |map: Affine| Ok(regions(&profile.follow(2)?)?.iter().map(|region| region.mapped(&map)).collect());
    match profile.kind {
        "IFCCOMPOSITEPROFILEDEF" => {
            Ok(profile.follow_all(2).map(|part| regions(&part?)).collect::<Made<Vec<_>>>()?.concat())
        }
        "IFCDERIVEDPROFILEDEF" => mapped(profile.follow(3)?.operator()?),
        "IFCMIRROREDPROFILEDEF" => mapped(Affine::from_scale(Vec3::new(-1.0, 1.0, 1.0))),
        "IFCARBITRARYCLOSEDPROFILEDEF" | "IFCARBITRARYPROFILEDEFWITHVOIDS" => {
            let holes = profile.follow_all(3).map(|hole| curve(&hole?)).collect::<Made<Vec<_>>>()?;
            Ok(vec![Region::new(curve(&profile.follow(2)?)?, holes)])
        }
        "IFCCENTERLINEPROFILEDEF" => Ok(vec![centre_line(profile)?]),
        _ => Ok(vec![parametric(profile)?.mapped(&profile.axes(2))]),
    }
}

/// The line of an open profile, or the outline of a closed one, for sweeping into a surface.
pub fn line(profile: &Entity) -> Made<Curve> {
    match profile.kind {
        "IFCARBITRARYOPENPROFILEDEF" => curve(&profile.follow(2)?),
        _ => match regions(profile)?.first() {
            Some(region) => profile.blame(Curve::new(region.outer().pieces().iter().cloned())),
            None => Err(profile.unsupported()),
        },
    }
}

fn centre_line(profile: &Entity) -> Made<Region> {
    let line = curve(&profile.follow(2)?)?;
    let half = profile.size(3)? / 2.0;
    let [left, right] = [half, -half].map(|offset| profile.blame(line.beside(offset, profile.chord)));
    let polyline = |points: &[Vec3]| profile.blame(Curve::polyline(points));
    let [left, mut right] = [left?, right?];
    if line.is_closed() {
        let width = |points: &[Vec3]| crate::geometry::Aabb::of(points.iter().copied()).size().length();
        let [outer, inner] = if width(&left) > width(&right) { [left, right] } else { [right, left] };
        return Ok(Region::new(polyline(&outer)?, [polyline(&inner)?]));
    }
    right.reverse();
    Ok(Region::new(polyline(&[left, right].concat())?, []))
}

pub fn rectangle(entity: &Entity, [width, height]: [f64; 2], radius: f64) -> Made<Curve> {
    let [x, y] = [width / 2.0, height / 2.0];
    outline(entity, &[[-x, -y, radius], [x, -y, radius], [x, y, radius], [-x, y, radius]])
}

/// A disc, with a bore if `inner` is above zero.
pub fn disc(entity: &Entity, outer: f64, inner: f64) -> Made<Region> {
    let circle = |radius: f64| entity.blame(Curve::ellipse(radius, radius));
    Ok(Region::new(circle(outer)?, (inner > 1e-6).then(|| circle(inner)).transpose()?))
}

/// About its own origin.
fn parametric(profile: &Entity) -> Made<Region> {
    let solid = |outline: Made<Curve>| Ok(Region::new(outline?, []));
    match profile.kind {
        "IFCRECTANGLEPROFILEDEF" | "IFCROUNDEDRECTANGLEPROFILEDEF" => {
            solid(rectangle(profile, profile.sizes([3, 4])?, profile.length_or(5, 0.0)))
        }
        "IFCRECTANGLEHOLLOWPROFILEDEF" => {
            let [width, height, wall] = profile.sizes([3, 4, 5])?;
            let bore = Some([width - 2.0 * wall, height - 2.0 * wall]).filter(|bore| bore[0].min(bore[1]) > 1e-6);
            let hole = bore.map(|bore| rectangle(profile, bore, profile.length_or(6, 0.0))).transpose()?;
            Ok(Region::new(rectangle(profile, [width, height], profile.length_or(7, 0.0))?, hole))
        }
        "IFCCIRCLEPROFILEDEF" => disc(profile, profile.size(3)?, 0.0),
        "IFCCIRCLEHOLLOWPROFILEDEF" => disc(profile, profile.size(3)?, profile.size(3)? - profile.size(4)?),
        "IFCELLIPSEPROFILEDEF" => solid(profile.blame(Curve::ellipse(profile.size(3)?, profile.size(4)?))),
        "IFCTRAPEZIUMPROFILEDEF" => {
            let [bottom, top, height] = profile.sizes([3, 4, 5])?;
            let [x, y] = [bottom / 2.0, height / 2.0];
            let top_start = profile.length_or(6, 0.0) - x;
            solid(outline(profile, &[[-x, -y, 0.0], [x, -y, 0.0], [top_start + top, y, 0.0], [top_start, y, 0.0]]))
        }
        _ => solid(steel::section(profile)),
    }
}
