//! What is in the room that a rule keeps above or below something.

use super::reason::Reason;
use crate::model::network::{Onward, walk};
use crate::model::rules::Keep;
use crate::model::rules::checker::Finding;
use crate::model::{Construct, ElementId, Nature};
use crate::scene::layout::Layout;

/// What is joined to an element within its clearance and this much more service is its own pipe or riser.
const OWN_RUN: f64 = 0.5;

/// `if_touching` is what the two would be if the gap were closed. That excuses only what belongs there.
pub(super) fn judge(layout: &Layout, elements: &mut [ElementId; 2], finding: &Finding, if_touching: Reason) -> Reason {
    let is_ceiling = |id: &ElementId| layout.building.element(*id).construct == Construct::Ceiling;
    let belongs = match if_touching {
        Reason::PassesThrough | Reason::Anchored | Reason::Grips | Reason::LiesInTray | Reason::Buried => true,
        Reason::Sits => elements.iter().any(is_ceiling),
        other => other.nature() == Nature::Aside,
    };
    if belongs {
        return if_touching;
    }
    if are_of_one_run(layout, *elements, finding.limits.clearance + OWN_RUN) {
        return Reason::OwnRun;
    }
    let is_above = layout.checker.keeps(finding) == Keep::Above;
    elements.sort_by_key(|&id| (Some(id) == finding.lower) == is_above);
    if is_above { Reason::InRoomAbove } else { Reason::InRoomBelow }
}

fn are_of_one_run(layout: &Layout, both: [ElementId; 2], reach: f64) -> bool {
    let [own, other] = both.map(|id| layout.building.host_or_self(id));
    let near = walk(layout, [own], |next, _| if next.distance <= reach { Onward::Continue } else { Onward::Skip });
    near.iter().any(|reached| reached.element == other)
}
