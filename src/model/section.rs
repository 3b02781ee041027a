//! The cross-section of a straight.

use super::length::Units;
use crate::geometry::lines::sides;
use crate::geometry::{Aabb, Form, Solid, Vec3};

/// The facets of a round section, and the rounding of some exports, stay within this of its circle.
const OUT_OF_ROUND: f64 = 0.0015;
/// A coarse polygon that stands for a circle can be this share narrower one way than the other.
const MOST_OVAL: f64 = 0.08;
/// Vertices have not been rounded if this many, of both ends together, are as near as this to one circle.
const FEWEST_EXACT: usize = 12;
const EXACT: f64 = 2e-5;
/// Rounding vertices to a millimetre changes a measured size by no more than this.
pub(super) const ROUNDING: f64 = 0.0012;
/// Ducts and trays come in steps of this, from four steps up.
const STEP: f64 = 0.025;
/// Where a straight is cut to see its section, as shares of its half length. No spacing of rungs fits them all.
pub(super) const STATIONS: [f64; 5] = [0.013, -0.31, 0.37, -0.59, 0.61];

/// The size by which a straight is ordered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NominalSize {
    pub width: f64,
    pub height: f64,
    pub is_round: bool,
}

impl NominalSize {
    /// A side that is within rounding of a usual size is given that size.
    pub(super) fn on_steps(self) -> Self {
        let on_step = |size: f64| {
            let nearest = (size / STEP).round() * STEP;
            if nearest >= 4.0 * STEP && (nearest - size).abs() <= ROUNDING { nearest } else { size }
        };
        Self { width: on_step(self.width), height: on_step(self.height), ..self }
    }

    /// `400 × 300` or `Ø200`.
    pub fn words(&self, units: Units) -> String {
        units.show_section(self.width, (!self.is_round).then_some(self.height))
    }
}

/// It leaves out any flanges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// Of a level straight, the side that lies flat; of a riser, the longer side.
    pub width: f64,
    pub height: f64,
    pub is_round: bool,
    /// The direction of the width.
    pub across: Vec3,
    /// A point of the centre line at which there is no rung.
    pub middle: Vec3,
    /// Its vertices show that they have not been rounded. Only those of a round section can.
    pub is_exact: bool,
}

/// In the frame of its box, the points at which a solid's edges cross a plane square to one of the box's axes.
pub(super) fn cut_across(solid: &Solid, along: usize, station: f64) -> Vec<Vec3> {
    let level = station * solid.obb.half[along];
    let mut points = Vec::new();
    for triangle in solid.shape.local_triangles() {
        for [from, to] in sides(&triangle).filter(|[from, to]| from[along] < level && to[along] >= level) {
            points.push(from.lerp(to, (level - from[along]) / (to[along] - from[along])));
        }
    }
    points
}

/// Whether each vertex of a solid is at one of its ends, so that its box and its vertices give its section.
fn is_plain(solid: &Solid, along: usize) -> bool {
    let least = solid.obb.half[along] - 2.0 * ROUNDING;
    solid.shape.vertices.iter().all(|vertex| vertex[along].abs() >= least)
}

impl Section {
    /// `axis` is one of the axes of the solid's box.
    pub fn of(solid: &Solid, axis: Vec3) -> Self {
        let obb = &solid.obb;
        let along = obb.local_direction(axis).abs().max_position();
        let mut cut = Vec::new();
        if !is_plain(solid, along) {
            let cuts = STATIONS.map(|station| cut_across(solid, along, station));
            cut = cuts.into_iter().filter(|cut| !cut.is_empty()).min_by_key(Vec::len).unwrap_or_default();
        }
        let outline = if cut.is_empty() { &solid.shape.vertices[..] } else { &cut };
        let size = if cut.is_empty() { 2.0 * obb.half } else { Aabb::of(cut.iter().copied()).size() };
        let middle = obb.center + obb.axis(along) * cut.first().map_or(0.0, |point| point[along]);
        let mut sides = [(along + 1) % 3, (along + 2) % 3];
        let is_riser = axis.z.abs() > 0.9;
        let rank = |side: usize| if is_riser { -size[side] } else { obb.axis(side).z.abs() };
        sides.sort_by(|&a, &b| rank(a).total_cmp(&rank(b)));
        let [width, height] = sides.map(|side| size[side]);
        let section = Self { width, height, is_round: false, across: obb.axis(sides[0]), middle, is_exact: false };
        if solid.shape.form != Form::Mesh || (width - height).abs() > MOST_OVAL * width + ROUNDING {
            return section;
        }
        let radii = || outline.iter().map(|point| point[sides[0]].hypot(point[sides[1]]));
        let reach = radii().fold(0.0, f64::max);
        if reach > width.max(height) / 2.0 * (1.0 + MOST_OVAL) + OUT_OF_ROUND {
            return section;
        }
        let within = |slack: f64| radii().filter(move |radius| *radius >= reach - slack);
        let is_whole = |length: f64| (length * 1000.0 - (length * 1000.0).round()).abs() < EXACT * 1000.0;
        let is_on_grid =
            || outline.iter().all(|point| sides.iter().all(|&side| is_whole(point[side] - outline[0][side])));
        let is_exact = within(EXACT).count() >= FEWEST_EXACT && !is_on_grid();
        // Rounding scatters the vertices of the outside, and the furthest is then too far.
        let mean = || within(OUT_OF_ROUND).sum::<f64>() / within(OUT_OF_ROUND).count() as f64;
        let diameter = 2.0 * if is_exact || !cut.is_empty() { reach } else { mean() };
        Self { width: diameter, height: diameter, is_round: true, is_exact, ..section }
    }

    pub fn size(&self) -> NominalSize {
        NominalSize { width: self.width, height: self.height, is_round: self.is_round }
    }
}
