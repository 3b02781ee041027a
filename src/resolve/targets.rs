//! Which element of a clash is to move, and what it must come clear of.

use crate::model::{ElementId, Pair, pair};
use crate::scene::Layout;
use crate::scene::nature::judge;

/// The elements of a clash that may be moved to fix it, the better choice first. The fabric
/// moves only when both are fabric.
pub fn movable(layout: &Layout, clash: Pair) -> Vec<ElementId> {
    let both = layout.building.movable_first(clash);
    let is_fabric = |id: &ElementId| layout.building.element(*id).trade.is_fabric();
    let are_both_fabric = both.iter().all(is_fabric);
    both.into_iter().filter(|id| !layout.is_locked(*id) && (are_both_fabric || !is_fabric(id))).collect()
}

/// Whether two elements have a conflict or are duplicates, and that is not approved.
pub(super) fn needs_mending(layout: &Layout, clash: Pair) -> bool {
    let finding = (!layout.is_accepted(clash)).then(|| layout.clash(clash[0], clash[1])).flatten();
    finding.is_some_and(|finding| judge(layout, clash, &finding).reason.nature().needs_mending())
}

/// What an element should come clear of: its open conflicts and duplicates. A penetration is not to be cleared.
pub fn targets(layout: &Layout, element: ElementId) -> Vec<ElementId> {
    let near = layout.candidates(element, layout.solid(element));
    near.into_iter().filter(|&other| needs_mending(layout, pair(element, other))).collect()
}
