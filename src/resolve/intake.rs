//! The open end at which a machine draws its air: from the void, or through a partition from the next room.

use super::device::Device;
use super::seating::SQUARE_ON;
use crate::geometry::Vec3;
use crate::model::network::{End, Onward, ends, walk};
use crate::model::{Construct, ElementId, Trade};
use crate::scene::Layout;

/// An intake is at most this far along the duct from its machine, and has this much free space before it.
const FURTHEST: f64 = 10.0;
pub(super) const FREE_BEFORE: f64 = 0.25;
/// An end that rises by more than this is not level.
const LEVEL: f64 = 0.1;
/// One that stands no further than this out of a wall is in that wall.
const PROUD: f64 = 0.03;
/// A room has a slab or a roof within this above its ducts.
const HIGHEST_DECK: f64 = 6.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Intake {
    pub at: Vec3,
    pub outward: Vec3,
    pub partition: Option<Partition>,
}

/// The wall between two rooms that an intake is let into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Partition {
    pub wall: ElementId,
    /// From the intake to the wall's far face. Less than zero where it is through.
    pub short_by: f64,
}

/// The level, open ends of a short duct from a machine, which has no terminal on it. One that points at a wall, or is let into
/// an outer one, probably has a louvre that the model does not show, and is none.
pub(super) fn intakes(layout: &Layout, id: ElementId) -> Vec<Intake> {
    if layout.building.element(id).trade != Trade::Ducts {
        return Vec::new();
    }
    let mut found = Vec::from_iter(ends(layout, id).iter().filter_map(|end| Intake::of(layout, end)));
    if !found.is_empty() && !leads_only_to_machines(layout, id) {
        found.clear();
    }
    found
}

impl Intake {
    fn of(layout: &Layout, end: &End) -> Option<Self> {
        if !end.is_open() || end.outward.z.abs() > LEVEL {
            return None;
        }
        let is_envelope = |other: ElementId| {
            let element = layout.building.element(other);
            element.trade.is_fabric()
                && !matches!(element.construct, Construct::Beam | Construct::Column | Construct::Slab)
        };
        let partition = partition_at(layout, end);
        let is_in_void = || layout.cast(end.at, end.outward, [0.0, FREE_BEFORE], is_envelope).is_none();
        (partition.is_some() || is_in_void()).then_some(Self { at: end.at, outward: end.outward, partition })
    }
}

fn partition_at(layout: &Layout, end: &End) -> Option<Partition> {
    let construct = |id: ElementId| layout.building.element(id).construct;
    let beyond = end.at + end.outward * FREE_BEFORE;
    let looked_at = [0.0, FREE_BEFORE + PROUD];
    let (wall, distance) = layout.cast(beyond, -end.outward, looked_at, |id| construct(id) == Construct::Wall)?;
    let short_by = FREE_BEFORE - distance;
    let solid = layout.solid(wall);
    let is_let_in = short_by <= 0.0 || solid.contains(end.at);
    let is_square_on = end.outward.dot(solid.obb.axis(solid.obb.half.min_position())).abs() > SQUARE_ON;
    let is_deck = |id: ElementId| matches!(construct(id), Construct::Slab | Construct::Roof);
    let is_indoors = || layout.cast(beyond + end.outward, Vec3::Z, [0.0, HIGHEST_DECK], is_deck).is_some();
    (is_let_in && is_square_on && !solid.contains(beyond) && is_indoors()).then_some(Partition { wall, short_by })
}

fn leads_only_to_machines(layout: &Layout, id: ElementId) -> bool {
    let near = walk(layout, [id], |next, _| match Device::of(layout, next.element) {
        _ if next.distance > FURTHEST => Onward::Skip,
        Some(_) => Onward::Stop,
        None => Onward::Continue,
    });
    let devices = Vec::from_iter(near.iter().filter_map(|reached| Device::of(layout, reached.element)));
    !devices.is_empty() && devices.iter().all(|device| *device == Device::Machine)
}
