//! Which fixes stand where others have made room.

use crate::model::{ElementId, Proposal, Proposals};
use crate::narrow_phase::{Kind, Limits, verdict};
use crate::scene::Layout;
use std::collections::BTreeSet;

/// The numbers of the other proposals without which this one would be torn, or would make a clash.
pub fn rests_on(layout: &Layout, proposals: &Proposals, proposal: &Proposal) -> BTreeSet<u32> {
    let building = &layout.building;
    let mut numbers = proposal.rests_on.clone();
    for id in proposal.changed().filter(|&id| layout.is_present(id)) {
        let reach = layout.solid(id).reach();
        for other in building.search(|node| node.overlaps(&reach)) {
            let owner =
                proposals.number_of(other).filter(|&number| number != proposal.number && !numbers.contains(&number));
            if owner.is_some() && takes_place_of(layout, id, other) {
                numbers.extend(owner);
            }
        }
    }
    numbers
}

/// Whether `id` now stands in `other` as its file has that, and did not in its own file.
fn takes_place_of(layout: &Layout, id: ElementId, other: ElementId) -> bool {
    let building = &layout.building;
    let theirs = &building.element(other).solid;
    let is_in = |solid| verdict(solid, theirs, false, Limits::default()).is_some_and(|found| found.kind == Kind::Hard);
    is_in(layout.solid(id)) && !is_in(&building.element(building.origin(id)).solid)
}
