//! How much a clash, or an issue, matters.

use super::parties::{Tier, is_light_device, parties};
use crate::model::{Building, Construct, ElementId, Side};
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
/// No number of lights comes up to this severity, and whatever blocks a column or a door starts from it.
const WATERSHED: f64 = 1.5;
/// A service that is in by less than this, and by less than this share of its width, only grazes.
const GRAZE: f64 = 0.025;
const GRAZE_SHARE: f64 = 0.9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stake {
    /// One of the two is a light, a grille, a socket or the like.
    Device,
    Usual,
    /// A run or plant is in a column, a door, a window or a stair, which neither a hole nor a dip would settle.
    Blockage,
}

impl Stake {
    fn of(building: &Building, record: &Record) -> Self {
        let Some([own, other]) = record.both().map(|both| parties(building, both)) else { return Self::Usual };
        if is_light_device(building, own) || is_light_device(building, other) {
            return Self::Device;
        }
        let is_vital =
            Tier::of(building, other) == Tier::Passage || building.element(other).construct == Construct::Column;
        let is_deep = record.seen.kind == Kind::Hard
            && shared(building, record) >= GRAZE.min(GRAZE_SHARE * sizes(building, own)[1]);
        if is_vital && is_deep && building.side(own) == Side::Service { Self::Blockage } else { Self::Usual }
    }

    fn severity(self, weight: f64) -> f64 {
        match self {
            Self::Device => WATERSHED * weight / (weight + WATERSHED),
            Self::Usual => weight,
            Self::Blockage => WATERSHED + weight,
        }
    }
}

fn sizes(building: &Building, id: ElementId) -> [f64; 3] {
    building.element(id).solid.obb.sorted_sizes()
}

/// The size that lists show and sort by: the distance, or else how much is shared. That is the depth, but no
/// more than the smaller element is wide, since the way out for a pipe through a slab can be metres long.
pub fn shared(building: &Building, record: &Record) -> f64 {
    let widths = record.live.elements.iter().flatten().map(|&id| sizes(building, id)[1]);
    if record.seen.kind == Kind::Clearance { record.seen.size } else { widths.fold(record.seen.size, f64::min) }
}

/// Grows with how much is shared, and with how hard the easier element is to move.
fn weight(building: &Building, record: &Record) -> f64 {
    let amount = match record.seen.kind {
        Kind::Clearance if record.seen.size == 0.0 && record.clearance() == 0.0 => IN_ZONE,
        Kind::Clearance => GAP_WEIGHT * (record.clearance() - record.seen.size).max(0.0),
        _ => shared(building, record),
    };
    let services = record.live.elements.iter().flatten().filter(|&&id| building.side(id) != Side::Fabric);
    let section = services.map(|&id| sizes(building, id)).map(|[least, middle, _]| (least * middle).sqrt());
    amount * (1.0 + section.fold(LARGEST_SECTION, f64::min) / USUAL_SECTION)
}

/// That of the worst stake among the clashes, which grows with its heaviest clash and with how many it has.
pub fn severity<'a>(building: &Building, records: impl IntoIterator<Item = &'a Record>) -> f64 {
    let mut heaviest = [0.0_f64; 3];
    let mut counts = [0.0_f64; 3];
    for record in records {
        let stake = Stake::of(building, record) as usize;
        heaviest[stake] = heaviest[stake].max(weight(building, record));
        counts[stake] += 1.0;
    }
    let present =
        [Stake::Device, Stake::Usual, Stake::Blockage].into_iter().filter(|&stake| counts[stake as usize] > 0.0);
    present.map(|stake| stake.severity(heaviest[stake as usize] * counts[stake as usize].sqrt())).fold(0.0, f64::max)
}

/// The first of the worst.
pub fn worst<'a>(building: &Building, records: impl IntoIterator<Item = &'a Record>) -> Option<&'a Record> {
    records.into_iter().min_by_key(|&record| std::cmp::Reverse(severity(building, [record]).to_bits()))
}
