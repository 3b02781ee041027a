//! Points of some models that have a proper place in the fabric of others.

use super::fabric::{Fabric, Place};
use crate::geometry::{Aabb, Pose, Vec3};
use crate::model::naming::is_fixture;
use crate::model::{Building, Construct, ElementId, Role};
use rustc_hash::FxHashMap;

const MOST_PROBES: usize = 8000;
/// Along a level straight, and along a riser, whose hole in each slab must be hit.
const SPACING: f64 = 1.0;
const RISER_SPACING: f64 = 0.3;
const RISES: f64 = 0.7;
/// A thinner straight is often laid in a wall or a floor.
const THIN: f64 = 0.04;
/// A smaller device is often set in a wall.
const SMALL: f64 = 0.25;
const IN_OWN_STOREY: i32 = 3;
/// What belongs to a storey can lie this far under its floor.
const UNDER_FLOOR: f64 = 0.1;
/// A storey is at least this tall, and the top one is taken to be this tall.
const LOWEST_STOREY: f64 = 2.0;
const TOP_STOREY: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Run,
    Riser,
    ThinRun,
    /// A WC, a basin or the like.
    Fixture,
    Device,
    SmallDevice,
    /// A column, a wall or a slab, which two disciplines both draw.
    Fabric,
}

impl Kind {
    /// How well it speaks for a placement that a probe is in this place. A level run in a beam says nothing: that is the usual
    /// clash, and counting it would push the services down from where they were drawn.
    fn worth(self, place: Place) -> i32 {
        match (self, place) {
            (_, Place::Outdoors) => 0,
            (Self::Fabric, Place::Slab | Place::Column | Place::Beam | Place::Wall) => 8,
            (Self::Fabric, _) => 2,
            (Self::Run | Self::Device | Self::Fixture, Place::Slab) => -12,
            (Self::Riser, Place::Slab | Place::Beam) => -6,
            (_, Place::Column) => -12,
            (Self::Fixture, Place::Low) => 12,
            (Self::SmallDevice, Place::Wall) => 8,
            (Self::Run | Self::Device | Self::Fixture, Place::Wall) => 0,
            (Self::ThinRun | Self::SmallDevice, Place::Slab) | (Self::Run, Place::Low) => 0,
            (Self::Run | Self::ThinRun, Place::Void | Place::Beam) => 3,
            _ => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub at: Vec3,
    pub kind: Kind,
    /// The heights of the fabric's storey that has the same name as its own, if there is one.
    pub storey: Option<[f64; 2]>,
}

impl Probe {
    pub fn is_in_storey(&self, height: f64) -> bool {
        self.storey.is_some_and(|[floor, next]| (floor - UNDER_FLOOR..next).contains(&height))
    }

    /// How well it speaks for a motion.
    pub fn worth(&self, fabric: &Fabric, motion: &Pose) -> i32 {
        let at = *motion * self.at;
        self.kind.worth(fabric.place_of(at)) + if self.is_in_storey(at.z) { IN_OWN_STOREY } else { 0 }
    }
}

/// By name, the heights of the storeys that these elements have slabs in: from the top of the largest to the next such.
fn storeys<'a>(building: &'a Building, ids: &[ElementId]) -> FxHashMap<&'a str, [f64; 2]> {
    let mut largest = FxHashMap::<&str, Aabb>::default();
    let area = |bounds: &Aabb| bounds.size().truncate().element_product();
    for &id in ids.iter().filter(|&&id| building.element(id).construct == Construct::Slab) {
        let bounds = building.element(id).solid.obb.aabb();
        let known = largest.entry(building.storey_name(id)).or_insert(bounds);
        if area(&bounds) > area(known) {
            *known = bounds;
        }
    }
    largest.remove("");
    let heights = |own: &Aabb| {
        let above = largest.values().map(|other| other.max.z).filter(|top| *top > own.max.z + LOWEST_STOREY);
        [own.max.z, above.reduce(f64::min).unwrap_or(own.max.z + TOP_STOREY)]
    };
    largest.iter().map(|(name, bounds)| (*name, heights(bounds))).collect()
}

/// An even sample of the guests, of which every part is an even sample too.
pub(super) fn probes(building: &Building, guests: &[ElementId], hosts: &[ElementId]) -> Vec<Probe> {
    let storeys = storeys(building, hosts);
    let mut all = Vec::new();
    for &id in guests {
        let storey = storeys.get(building.storey_name(id)).copied();
        let element = building.element(id);
        let obb = &element.solid.obb;
        match (element.role, element.spine.zip(element.size)) {
            (Role::Straight, Some((spine, size))) => {
                let (kind, spacing) = match size.width.max(size.height) {
                    size if size < THIN => (Kind::ThinRun, SPACING),
                    _ if spine.axis().z.abs() > RISES => (Kind::Riser, RISER_SPACING),
                    _ => (Kind::Run, SPACING),
                };
                let count = (spine.length() / spacing).ceil();
                let at = |step: u32| spine.ends[0].lerp(spine.ends[1], (f64::from(step) + 0.5) / count);
                all.extend((0..count as u32).map(|step| Probe { at: at(step), kind, storey }));
            }
            (Role::Equipment, _) => {
                let kind = match obb.sorted_sizes() {
                    [_, _, length] if length < SMALL => Kind::SmallDevice,
                    _ if is_fixture(building, id) => Kind::Fixture,
                    _ => Kind::Device,
                };
                all.push(Probe { at: obb.center, kind, storey });
            }
            _ if matches!(
                element.construct,
                Construct::Column | Construct::Wall | Construct::Slab | Construct::Beam
            ) =>
            {
                all.push(Probe { at: obb.center, kind: Kind::Fabric, storey: None });
            }
            _ => {}
        }
    }
    fastrand::Rng::with_seed(0).shuffle(&mut all);
    all.truncate(MOST_PROBES);
    all
}
