//! Matching the provisions for voids in the models to the penetrations.

use super::sizing::{Cut, Hole};
use crate::geometry::{Solid, Vec3, across};
use crate::model::{Building, Side};
use crate::narrow_phase;
use crate::scene::Layout;
use std::f64::consts::TAU;

/// A provision may be this much short, since sizes are rounded and circles have facets.
const SLACK: f64 = 0.002;
/// An outline is tested at its furthest point in this many directions.
const DIRECTIONS: u32 = 16;

/// How the provisions serve an opening, or what becomes of a provision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Cover {
    /// The opening has no provision.
    None,
    Covered,
    TooSmall,
    /// The provision has nothing passing through it.
    Unused,
}

impl Cover {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::None => "no provision",
            Self::TooSmall => "too small",
            _ => self.name(),
        }
    }
}

/// The places that must be open for a service to have its gap all round, on both faces of the host.
fn needed(cut: &Cut, oversize: f64) -> Vec<Vec3> {
    let [side, up] = across(cut.faces.normal);
    let depth = cut.faces.normal * (cut.faces.thickness() / 2.0 - SLACK).max(0.0);
    let furthest = |step: u32| {
        let (sine, cosine) = (f64::from(step) * TAU / f64::from(DIRECTIONS)).sin_cos();
        let way = side * cosine + up * sine;
        let corner = cut.outline.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))?;
        Some(*corner + way * (cut.gap(oversize) - SLACK))
    };
    (0..DIRECTIONS).filter_map(furthest).flat_map(|point| [point - depth, point + depth]).collect()
}

/// With the indices of the provisions that its services pass through.
pub fn cover_of(hole: &Hole, layout: &Layout) -> (Cover, Vec<usize>) {
    let all = layout.building.provisions();
    let is_met = |provision: &Solid| {
        let is_used = |cut: &&Cut| narrow_phase::penetrates(provision, layout.solid(cut.service));
        provision.obb.aabb().overlaps(&hole.obb.aabb())
            && narrow_phase::penetrates(provision, &Solid::cuboid(hole.obb))
            && hole.cuts.iter().any(is_used)
    };
    let met: Vec<usize> = (0..all.len()).filter(|&index| is_met(&all[index].solid)).collect();
    let is_open = |point: Vec3| met.iter().any(|&index| all[index].solid.contains(point));
    let cover = if met.is_empty() {
        Cover::None
    } else if hole.cuts.iter().flat_map(|cut| needed(cut, layout.rules().openings.oversize)).all(is_open) {
        Cover::Covered
    } else {
        Cover::TooSmall
    };
    (cover, met)
}

/// For a provision that no penetration meets. If a service passes through it, its opening has been made already.
pub fn cover_alone(layout: &Layout, provision: &Solid) -> Cover {
    let building: &Building = &layout.building;
    let mut services = layout.near(&provision.obb.aabb()).into_iter().filter(|&id| building.side(id) == Side::Service);
    if services.any(|id| narrow_phase::penetrates(provision, layout.solid(id))) {
        Cover::Covered
    } else {
        Cover::Unused
    }
}
