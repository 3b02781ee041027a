//! The profiles of rolled and cold-formed steel, each about the middle of its bounding box.
//!
//! The thickness of a sloping flange is that halfway along it.

use super::entity::{Entity, Made};
use crate::geometry::Vec3;
use crate::geometry::modelling::curve::Curve;

/// X, Y, and the radius that rounds it.
type Corner = [f64; 3];

pub fn outline(entity: &Entity, corners: &[Corner]) -> Made<Curve> {
    let corners: Vec<(Vec3, f64)> = corners.iter().map(|&[x, y, radius]| (Vec3::new(x, y, 0.0), radius)).collect();
    entity.blame(Curve::outline(&corners))
}

pub fn section(profile: &Entity) -> Made<Curve> {
    let corners = match profile.kind {
        "IFCISHAPEPROFILEDEF" | "IFCASYMMETRICISHAPEPROFILEDEF" => i_shape(profile),
        "IFCLSHAPEPROFILEDEF" => l_shape(profile),
        "IFCUSHAPEPROFILEDEF" => u_shape(profile),
        "IFCTSHAPEPROFILEDEF" => t_shape(profile),
        "IFCCSHAPEPROFILEDEF" => c_shape(profile),
        "IFCZSHAPEPROFILEDEF" => z_shape(profile),
        _ => Err(profile.unsupported()),
    };
    outline(profile, &corners?)
}

fn mirrored_in_x(half: &[Corner]) -> Vec<Corner> {
    half.iter().copied().chain(half.iter().rev().map(|&[x, y, radius]| [-x, y, radius])).collect()
}

fn mirrored_in_y(half: &[Corner]) -> Vec<Corner> {
    half.iter().copied().chain(half.iter().rev().map(|&[x, y, radius]| [x, -y, radius])).collect()
}

/// A flange that runs along +X from a web.
struct Flange {
    /// The X of the web's face, and of the tip.
    root: f64,
    tip: f64,
    thickness: f64,
    /// The X at which it has that thickness.
    measured_at: f64,
    slope: f64,
    fillet: f64,
    edge_radius: f64,
}

impl Flange {
    /// From the tip's outer corner to the web, for an outer face at `y`.
    fn corners(&self, y: f64) -> [Corner; 3] {
        let inner = |x: f64| y - y.signum() * (self.thickness + (self.measured_at - x) * self.slope.tan()).max(0.0);
        [[self.tip, y, 0.0], [self.tip, inner(self.tip), self.edge_radius], [self.root, inner(self.root), self.fillet]]
    }
}

fn i_shape(profile: &Entity) -> Made<Vec<Corner>> {
    let [width, depth, web, thickness] = profile.sizes([3, 4, 5, 6])?;
    let flange = |width: f64, thickness: f64, [fillet, edge, slope]: [usize; 3]| Flange {
        root: web / 2.0,
        tip: width / 2.0,
        thickness,
        measured_at: (web + width) / 4.0,
        slope: profile.angle(slope),
        fillet: profile.length_or(fillet, 0.0),
        edge_radius: profile.length_or(edge, 0.0),
    };
    let [bottom, top] = if profile.kind == "IFCISHAPEPROFILEDEF" {
        [flange(width, thickness, [7, 8, 9]), flange(width, thickness, [7, 8, 9])]
    } else {
        // In IFC2X3 the twelfth attribute is a centre of gravity, and is the last.
        let edge = if profile.source.step.is_ifc2x3() { usize::MAX } else { 11 };
        [
            flange(width, thickness, [7, edge, 12]),
            flange(profile.size(8)?, profile.length_or(9, thickness), [10, 13, 14]),
        ]
    };
    let mut half = bottom.corners(-depth / 2.0).to_vec();
    half.extend(top.corners(depth / 2.0).iter().rev());
    Ok(mirrored_in_x(&half))
}

fn l_shape(profile: &Entity) -> Made<Vec<Corner>> {
    let [depth, thickness] = profile.sizes([3, 5])?;
    let width = profile.length_or(4, depth);
    let [fillet, edge] = [6, 7].map(|attribute| profile.length_or(attribute, 0.0));
    let [x, y] = [width / 2.0, depth / 2.0];
    // Each leg has its stated thickness at its tip, and thickens towards the heel.
    let rise = profile.angle(8).tan();
    let [level, upright] = [thickness + width * rise, thickness + depth * rise];
    let heel = [upright - level * rise, level - upright * rise].map(|part| part / (1.0 - rise * rise));
    Ok(vec![
        [-x, -y, 0.0],
        [x, -y, 0.0],
        [x, thickness - y, edge],
        [heel[0] - x, heel[1] - y, fillet],
        [thickness - x, y, edge],
        [-x, y, 0.0],
    ])
}

fn u_shape(profile: &Entity) -> Made<Vec<Corner>> {
    let [depth, width, web, thickness] = profile.sizes([3, 4, 5, 6])?;
    let flange = Flange {
        root: web - width / 2.0,
        tip: width / 2.0,
        thickness,
        measured_at: 0.0,
        slope: profile.angle(9),
        fillet: profile.length_or(7, 0.0),
        edge_radius: profile.length_or(8, 0.0),
    };
    Ok(mirrored_in_y(&[&[[-width / 2.0, -depth / 2.0, 0.0]], &flange.corners(-depth / 2.0)[..]].concat()))
}

fn t_shape(profile: &Entity) -> Made<Vec<Corner>> {
    let [depth, width, web, thickness] = profile.sizes([3, 4, 5, 6])?;
    let widening = profile.angle(10).tan();
    let flange = Flange {
        root: web / 2.0 + (depth / 2.0 - thickness) * widening,
        tip: width / 2.0,
        thickness,
        measured_at: width / 4.0,
        slope: profile.angle(11),
        fillet: profile.length_or(7, 0.0),
        edge_radius: profile.length_or(8, 0.0),
    };
    let foot = [(web - depth * widening).max(0.0) / 2.0, -depth / 2.0, profile.length_or(9, 0.0)];
    Ok(mirrored_in_x(&[&flange.corners(depth / 2.0)[..], &[foot]].concat()))
}

fn c_shape(profile: &Entity) -> Made<Vec<Corner>> {
    let [depth, width, wall, girth] = profile.sizes([3, 4, 5, 6])?;
    let inner = profile.length_or(7, 0.0);
    let outer = if inner > 0.0 { inner + wall } else { 0.0 };
    let [x, y] = [width / 2.0, depth / 2.0];
    Ok(mirrored_in_y(&[
        [-x, -y, outer],
        [x, -y, outer],
        [x, girth - y, 0.0],
        [x - wall, girth - y, 0.0],
        [x - wall, wall - y, inner],
        [wall - x, wall - y, inner],
    ]))
}

/// The bottom flange points along +X, and the top one along −X. A flange's width includes the web.
fn z_shape(profile: &Entity) -> Made<Vec<Corner>> {
    let [depth, width, web, thickness] = profile.sizes([3, 4, 5, 6])?;
    let flange = Flange {
        root: web / 2.0,
        tip: width - web / 2.0,
        thickness,
        measured_at: 0.0,
        slope: 0.0,
        fillet: profile.length_or(7, 0.0),
        edge_radius: profile.length_or(8, 0.0),
    };
    let half = [&[[-web / 2.0, -depth / 2.0, 0.0]], &flange.corners(-depth / 2.0)[..]].concat();
    Ok(half.iter().copied().chain(half.iter().map(|&[x, y, radius]| [-x, -y, radius])).collect())
}
