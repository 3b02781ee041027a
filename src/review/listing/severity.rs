//! How much a clash, or an issue, matters.

use crate::model::{Building, ElementId, Side};
use crate::narrow_phase::Kind;
use crate::review::Record;

/// Moving something with a section of this size is twice the work of moving a cable.
const USUAL_SECTION: f64 = 0.2;
/// Nothing counts as larger than this, and the building itself counts as this large.
const LARGEST_SECTION: f64 = 0.8;
/// Being too close weighs this share of being as far inside.
const GAP_WEIGHT: f64 = 0.25;
/// A record does not say how far an access zone is entered, so that weighs as this depth.
const IN_ZONE: f64 = 0.1;

fn sizes(building: &Building, id: ElementId) -> [f64; 3] {
    building.element(id).solid.obb.sorted_sizes()
}

/// The size that lists show and sort by: the distance, or else how much is shared. That is the depth, but no
/// more than the smaller element is wide, since the way out for a pipe through a slab can be metres long.
pub fn shared(building: &Building, record: &Record) -> f64 {
    let widths = record.elements.iter().flatten().map(|&id| sizes(building, id)[1]);
    if record.kind == Kind::Clearance { record.size } else { widths.fold(record.size, f64::min) }
}

/// Grows with how much is shared, how hard the easier element is to move, and how many clashes there are.
pub fn severity<'a>(building: &Building, records: impl IntoIterator<Item = &'a Record>) -> f64 {
    let weigh = |record: &Record| {
        let amount = match record.kind {
            Kind::Clearance if record.size == 0.0 && record.clearance() == 0.0 => IN_ZONE,
            Kind::Clearance => GAP_WEIGHT * (record.clearance() - record.size).max(0.0),
            _ => shared(building, record),
        };
        let services = record.elements.iter().flatten().filter(|&&id| building.side(id) != Side::Fabric);
        let section = services.map(|&id| sizes(building, id)).map(|[least, middle, _]| (least * middle).sqrt());
        amount * (1.0 + section.fold(LARGEST_SECTION, f64::min) / USUAL_SECTION)
    };
    let weights: Vec<f64> = records.into_iter().map(weigh).collect();
    weights.iter().copied().fold(0.0, f64::max) * (weights.len() as f64).sqrt()
}
