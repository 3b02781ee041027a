//! Whether a hole in a beam is worth asking the structural engineer for. It never counts as a fix.

use super::fix_request::Task;
use crate::geometry::{Soup, Vec3, silhouette};
use crate::model::length::Units;
use crate::model::{Construct, ElementId};
use crate::resolve::reroute::{Lane, Tracks};
use crate::scene::Layout;

/// The most of its depth that a hole may take in a steel beam (AISC), and in a concrete one.
const STEEL_SHARE: f64 = 0.7;
const CONCRETE_SHARE: f64 = 0.25;
/// A beam that fills less of its box than this is of steel.
const LEAST_SOLID: f64 = 0.5;
/// A hole in a concrete beam is at mid-depth when its middle is within this share of the depth from there.
const MID_DEPTH: f64 = 0.125;
/// The cosine of 45°. A straight that is nearer than that to the beam's own direction runs along it.
const ALONG: f64 = 0.707;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objection {
    /// With the most that the beam allows.
    TooLarge(f64),
    NearEnd,
    OffMiddle,
}

#[derive(Clone, Copy, Debug)]
pub struct Hole {
    pub beam: ElementId,
    pub center: Vec3,
    pub height: f64,
    pub objection: Option<Objection>,
}

impl Hole {
    /// `None` unless a straight crosses a level beam.
    pub(in crate::resolve) fn for_task(layout: &Layout, [mover, beam]: Task) -> Option<Self> {
        let solid = layout.solid(beam);
        let along = solid.obb.axis(solid.obb.half.max_position());
        let track = Tracks::of(layout).through(mover)?;
        let leg = &track.legs[track.leg_of(layout.building.host_or_self(mover))?];
        if leg.axis().dot(along).abs() >= ALONG || leg.axis().z.abs() >= ALONG {
            return None;
        }
        if layout.building.element(beam).construct != Construct::Beam || along.z.abs() > ALONG {
            return None;
        }
        let body = layout.solid(layout.building.host_or_self(mover)).obb;
        let crossing = body.world_point(silhouette(solid, &body.grown(leg.cover))?.center());
        let port = leg.port(leg.station(crossing), &Lane::default());
        let height = port.depth(Vec3::Z) + 2.0 * (leg.cover + layout.rules().openings.oversize);

        let bounds = solid.tight_bounds();
        let depth = bounds.size().z;
        let soup = Soup {
            vertices: solid.vertices().map(|at| at - solid.obb.center).collect(),
            triangles: solid.shape.triangles.to_vec(),
        };
        let is_steel = soup.volume().abs() < LEAST_SOLID * 8.0 * solid.obb.half.element_product();
        let most = depth * if is_steel { STEEL_SHARE } else { CONCRETE_SHARE };
        let from_end =
            solid.obb.half.max_element() - (port.center - solid.obb.center).dot(along).abs() - port.depth(along) / 2.0;
        // In steel, the hole must lie within that share of the depth which it may take, so that a tee is left on each side.
        let most_off = if is_steel { (most - height) / 2.0 } else { MID_DEPTH * depth };
        let objections = [
            (height > most, Objection::TooLarge(most)),
            (from_end < depth, Objection::NearEnd),
            ((port.center.z - bounds.center().z).abs() > most_off, Objection::OffMiddle),
        ];
        let objection = objections.into_iter().find(|(holds, _)| *holds).map(|(_, objection)| objection);
        Some(Self { beam, center: port.center, height, objection })
    }

    /// Two holes in one beam leave at least as much web between them as the larger takes.
    pub fn can_stand_beside(&self, other: &Self) -> bool {
        let web = self.center.distance(other.center) - (self.height + other.height) / 2.0;
        self.beam != other.beam || web >= self.height.max(other.height)
    }

    /// With the beam called `name`.
    pub fn describe(&self, name: &str, units: Units) -> String {
        let hole = format!("A hole {} high in {name}", units.show(self.height));
        match self.objection {
            None => format!("{hole} is worth asking the structural engineer for."),
            Some(Objection::TooLarge(most)) => {
                format!("{hole} is not worth asking for: it takes {} at most.", units.show(most))
            }
            Some(Objection::NearEnd) => format!("{hole} is not worth asking for: it would be too near the end."),
            Some(Objection::OffMiddle) => format!("{hole} is worth asking for only if the run can move to mid-depth."),
        }
    }
}
