//! IFC's swept solids, and its primitives, which are sweeps too.

use super::directrix::directrix;
use super::entity::{Entity, Made};
use super::profiles::{disc, rectangle, regions};
use super::surfaces;
use crate::geometry::modelling::curve::Curve;
use crate::geometry::modelling::piece::Piece;
use crate::geometry::modelling::section::{Region, Section};
use crate::geometry::modelling::{Flaw, solids};
use crate::geometry::{Affine, Soup, Vec3};
use std::f64::consts::TAU;

/// Makes each of a solid's sections into a shell, and puts that in the solid's position.
fn swept(solid: &Entity, make: impl Fn(&Section) -> Result<Soup, Flaw>) -> Made<Soup> {
    /// The attribute of a tapered solid that holds the profile at its far end.
    const END_PROFILE: usize = 4;
    let starts = regions(&solid.follow(0)?)?;
    let sections: Result<Vec<Section>, Flaw> = if solid.kind.ends_with("TAPERED") {
        let ends = regions(&solid.follow(END_PROFILE)?)?;
        if ends.len() != starts.len() {
            return Err(solid.fault("tapers between profiles whose parts do not pair up"));
        }
        starts.iter().zip(&ends).map(|(start, end)| Section::tapered(start, end, solid.chord)).collect()
    } else {
        starts.iter().map(|region| Section::new(region, solid.chord)).collect()
    };
    let shells = solid.blame(sections.and_then(|sections| sections.iter().map(make).collect::<Result<Vec<_>, _>>()))?;
    Ok(Soup::of_all(&shells).mapped(&solid.axes(1)))
}

pub fn extrusion(solid: &Entity) -> Made<Soup> {
    let path = solid.direction(2)? * solid.length_or(3, 0.0);
    swept(solid, |section| solids::extrude(section, path, solid.chord))
}

pub fn revolution(solid: &Entity) -> Made<Soup> {
    let axis = solid.follow(2)?;
    let origin = axis.point(0)?;
    let direction = axis.optional_direction(1).unwrap_or(Vec3::Z);
    swept(solid, |section| solids::revolve(section, origin, direction, solid.angle(3), solid.chord))
}

/// The profile's X points along a fixed direction, or along the normal of the surface that the path lies on.
pub fn along_curve(solid: &Entity) -> Made<Soup> {
    let path = directrix(solid, 2, 3)?;
    let reference = solid.follow(5)?;
    let along =
        |side: &dyn Fn(Vec3) -> Option<Vec3>| swept(solid, |section| solids::sweep(section, &path, side, solid.chord));
    match reference.kind {
        "IFCDIRECTION" => along(&|_| solid.optional_direction(5)),
        "IFCPLANE" => along(&|_| Some(reference.axes(0).matrix3.z_axis)),
        _ => {
            let surface = surfaces::curved(&reference, &solid.blame(path.points(solid.chord))?)?;
            along(&|point| surface.normal_near(point))
        }
    }
}

pub fn disk(solid: &Entity) -> Made<Soup> {
    let mut path = directrix(solid, 0, 3)?;
    let fillet = solid.length_or(5, 0.0);
    if fillet > 0.0 {
        let mut corners: Vec<(Vec3, f64)> = path.pieces().iter().map(|piece| (piece.point(0.0), fillet)).collect();
        corners.extend((!path.is_closed()).then_some((path.ends()[1], fillet)));
        path = solid.blame(Curve::rounded(&corners, path.is_closed()))?;
    }
    let region = disc(solid, solid.size(1)?, solid.length_or(2, 0.0))?;
    solid.blame(
        Section::new(&region, solid.chord).and_then(|section| solids::sweep(&section, &path, |_| None, solid.chord)),
    )
}

pub fn primitive(solid: &Entity) -> Made<Soup> {
    let chord = solid.chord;
    let prism = |base: Region, height: f64| solids::extrude(&Section::new(&base, chord)?, Vec3::Z * height, chord);
    let pointed = |base: Region, height: f64| {
        let apex = base.mapped(&Affine::from_scale(Vec3::ZERO));
        solids::extrude(&Section::tapered(&base, &apex, chord)?, Vec3::Z * height, chord)
    };
    // A pyramid stands on its corner like a block, as ISO 10303-42 and IfcOpenShell have it. IFC's own prose
    // puts it on the middle of its base.
    let from_corner = |make: &dyn Fn(Region, f64) -> Result<Soup, Flaw>| {
        let [x, y, height] = solid.sizes([1, 2, 3])?;
        let centred = make(Region::new(rectangle(solid, [x, y], 0.0)?, []), height);
        Ok(centred.map(|soup| soup.mapped(&Affine::from_translation(Vec3::new(x, y, 0.0) / 2.0))))
    };
    let soup = match solid.kind {
        "IFCBLOCK" => from_corner(&prism)?,
        "IFCRECTANGULARPYRAMID" => from_corner(&pointed)?,
        "IFCRIGHTCIRCULARCYLINDER" => prism(disc(solid, solid.size(2)?, 0.0)?, solid.size(1)?),
        "IFCRIGHTCIRCULARCONE" => pointed(disc(solid, solid.size(2)?, 0.0)?, solid.size(1)?),
        "IFCSPHERE" => sphere(solid.size(1)?, chord),
        _ => return Err(solid.unsupported()),
    };
    Ok(solid.blame(soup)?.mapped(&solid.axes(0)))
}

fn sphere(radius: f64, chord: f64) -> Result<Soup, Flaw> {
    let half = Curve::new([Piece::arc([Vec3::NEG_Y, Vec3::X, Vec3::Y].map(|axis| axis * radius))])?;
    solids::revolve(&Section::new(&Region::new(half, []), chord)?, Vec3::ZERO, Vec3::Y, TAU, chord)
}
